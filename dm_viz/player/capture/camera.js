/** Pictures and animations of a run, taken on an unseen stage so that they are the same on every screen. */
/** @import { Reel } from "../patch.js" */
/** @import { Player } from "../player.js" */
/** @import { Panel, Scene } from "../types.js" */
import { el } from "../dom.js";
import { Gif } from "./gif.js";
import { MARGIN, snapshot, typeface } from "./snapshot.js";
import { between, Stage } from "../stage.js";
import { ROUND, STAGE } from "../types.js";

const [WIDTH, HEIGHT] = [STAGE.width + 2 * MARGIN, STAGE.height + 2 * MARGIN];
const SCALES = { png: 3, gif: 1.5 };
const LINE = 20;
/** Marks glide through these shares of their way, in a run of no more steps than GLIDING. */
const GLIDE = [0.3, 0.58, 0.8, 0.94];
const GLIDING = 60;

export class Camera {
  /** @param {Player} player With a run on display. */
  constructor(player) {
    this.reel = /** @type {Reel} */ (player.reel);
    this.step = player.step;
    this.byRound = player.transport.detail.value === "rounds";
    this.speed = Number(player.transport.speed.value);
    this.stage = new Stage(player.stage.Plotly);
    this.stage.element.className += " dm-unseen";
    this.stage.element.inert = true;
    player.root.append(this.stage.element);
    this.typeface = typeface();
  }

  async svg() {
    return new Blob([await this.take()], { type: "image/svg+xml" });
  }

  async png() {
    const pen = this.pen(SCALES.png, HEIGHT);
    await develop(await this.take(), pen);
    return pen.canvas.convertToBlob();
  }

  /**
   * Each step has its heading and sentence underneath. The player's detail and speed apply.
   * @param {(done: number, count: number) => void} progress
   * @param {AbortSignal} signal
   */
  async gif(progress, signal) {
    const { grains } = this.reel.recording;
    const scenes = grains.flatMap((grain, at) =>
      !this.byRound || grain >= ROUND || at === 0 || at === grains.length - 1 ? (this.reel.at(at) ?? []) : [],
    );
    const measure = this.pen(1, 1);
    const sentences = scenes.map(({ text }) => wrap(text, measure));
    const height = 2 * Math.ceil((HEIGHT + LINE * (2 + Math.max(...sentences.map((lines) => lines.length)))) / 2);
    const pen = this.pen(SCALES.gif, height);
    const gif = new Gif(pen.canvas.width, pen.canvas.height);
    const cruising = Math.max(150, Math.min(1600, 40_000 / scenes.length));
    for (const [at, scene] of scenes.entries()) {
      const before = scenes[at - 1]?.panels ?? {};
      const moves = scenes.length <= GLIDING && Object.entries(scene.panels).some(([id, panel]) => glides(before[id], panel));
      const stay = at === scenes.length - 1 ? 3000 : Math.max(cruising, 1600 * 0.85 ** at) / this.speed;
      for (const share of [...(moves ? GLIDE : []), 1]) {
        signal.throwIfAborted();
        const panels = Object.entries(scene.panels).map(([id, panel]) => [id, share < 1 ? between(before[id], panel, share) : panel]);
        // oxlint-disable-next-line no-await-in-loop -- The frames share one stage and one canvas.
        await this.take({ ...scene, panels: Object.fromEntries(panels) }).then((svg) => develop(svg, pen));
        this.caption(pen, height, scene.heading, sentences[at], (at + 1) / scenes.length);
        gif.add(pen.getImageData(0, 0, pen.canvas.width, pen.canvas.height), share < 1 ? 60 : Math.max(40, stay));
      }
      progress(at + 1, scenes.length);
    }
    signal.throwIfAborted();
    return gif.blob();
  }

  remove() {
    this.stage.remove();
    this.stage.element.remove();
  }

  /** @param {Scene} scene */
  async take(scene = /** @type {Scene} */ (this.reel.at(this.step))) {
    this.stage.show(scene.panels, this.reel.recording.layers);
    await this.stage.drawn();
    return snapshot(this.stage, await this.typeface, scene.text);
  }

  /**
   * @param {number} scale
   * @param {number} height
   */
  pen(scale, height) {
    const canvas = new OffscreenCanvas(WIDTH * scale, height * scale);
    const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
    pen.scale(scale, scale);
    pen.font = this.font(400);
    return pen;
  }

  /** @param {number} weight */
  font(weight) {
    return `${weight} 15px ${getComputedStyle(this.stage.board).fontFamily}`;
  }

  /**
   * @param {OffscreenCanvasRenderingContext2D} pen
   * @param {number} height
   * @param {string} heading
   * @param {string[]} lines
   * @param {number} done The share of the run so far.
   */
  caption(pen, height, heading, lines, done) {
    /** @param {string} name */
    const use = (name) => (pen.fillStyle = String(this.stage.palette.paint(name)));
    use("panel");
    pen.fillRect(0, HEIGHT, WIDTH, height - HEIGHT);
    use("accent");
    pen.fillRect(0, height - 4, 2 * Math.round((WIDTH * done) / 2), 4);
    pen.font = this.font(700);
    pen.fillText(heading, 2 * MARGIN, HEIGHT + 22, WIDTH - 4 * MARGIN);
    use("ink");
    pen.font = this.font(400);
    lines.forEach((line, at) => pen.fillText(line, 2 * MARGIN, HEIGHT + 22 + LINE * (at + 1), WIDTH - 3 * MARGIN));
  }
}

/**
 * @param {Panel | undefined} from
 * @param {Panel} to
 */
function glides(from, to) {
  return Object.entries(between(from, to, 0).traces ?? {}).some(([id, trace]) => trace !== to.traces[id]);
}

/**
 * @param {string} svg
 * @param {OffscreenCanvasRenderingContext2D} pen
 */
async function develop(svg, pen) {
  const image = el("img", { src: URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" })) });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  pen.drawImage(image, 0, 0, WIDTH, HEIGHT);
}

/**
 * Breaks after a space or between Chinese characters, but not before their punctuation.
 * @param {string} text
 * @param {OffscreenCanvasRenderingContext2D} pen
 */
function wrap(text, pen) {
  const lines = [""];
  for (const piece of text.split(/(?<=[\s\p{sc=Han}，。；：、])(?![，。；：、）”])/u)) {
    if (lines.at(-1) && pen.measureText(lines.at(-1) + piece).width > WIDTH - 4 * MARGIN) lines.push("");
    lines[lines.length - 1] += piece;
  }
  return lines;
}
