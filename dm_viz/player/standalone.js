/**
 * Starts the player in a page that dm_viz/export wrote: an offline file, a notebook's frame or a page of the site.
 * The end of the address holds the place, as in #scene=2&step=5, and #play starts the run.
 */
/** @import { Place } from "./types.js" */
import { el } from "./dom.js";
import { createPlayer, inflate } from "./index.js";
import { Lecture } from "./present/lecture.js";

/** @param {string} base64 */
function bytes(base64) {
  const text = atob(base64);
  const content = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) content[i] = text.charCodeAt(i);
  return content;
}

/** A single file holds Plotly compressed. The site has loaded its shared copy by now. */
async function plotly() {
  const packed = document.getElementById("dm-plotly")?.textContent;
  if (packed) {
    const source = new Blob([bytes(packed)]).stream().pipeThrough(new DecompressionStream("gzip"));
    document.head.append(el("script", {}, await new Response(source).text()));
  }
  return Reflect.get(window, "Plotly");
}

/** @type {{scenes: {run: number, place: Place, caption: string}[], runs: string[]}} */
const show = await inflate(bytes(document.getElementById("dm-show")?.textContent ?? ""));
const scenes = show.scenes.map((scene) => ({ ...scene, recording: () => inflate(bytes(show.runs[scene.run] ?? "")) }));
const [Plotly] = await Promise.all([plotly(), document.fonts.load('1em "Source Sans"')]);
const player = createPlayer(/** @type {HTMLElement} */ (document.getElementById("dm-host")), Plotly, { keys: document });
const lecture = scenes.length > 1 || scenes[0].caption ? new Lecture(player, scenes, document) : undefined;

async function follow() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const [scene, step] = ["scene", "step"].map((name) => Math.floor(Number(asked.get(name))) - 1);
  const place = asked.get("step") === "end" ? "end" : step >= 0 ? step : undefined;
  if (lecture) await lecture.open(scenes[scene] ? scene : 0, place);
  else player.load(await scenes[0].recording(), place ?? scenes[0].place);
  if (asked.has("play")) player.play(true);
}

let writing = 0;

function writeAddress() {
  writing = 0;
  const hash = `#${lecture ? `scene=${lecture.at + 1}&` : ""}step=${player.step + 1}`;
  history.replaceState(null, "", hash);
  for (const link of /** @type {NodeListOf<HTMLAnchorElement>} */ (document.querySelectorAll("a[hreflang]"))) link.hash = hash;
}

// A notebook's frame has no address of its own.
if (location.protocol !== "about:") player.addEventListener("step", () => (writing ||= window.setTimeout(writeAddress, 350)));
addEventListener("hashchange", follow);
await follow();
