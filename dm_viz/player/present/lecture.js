/** An ordered list of scenes in one player: a caption above it, and controls that a clicker drives. */
/** @import { Player } from "../player.js" */
/** @import { Place, Recording } from "../types.js" */
import { el, icon, setText } from "../dom.js";

/**
 * @typedef {object} LectureScene
 * @property {string} caption Plain text.
 * @property {Place} place
 * @property {() => Recording | Promise<Recording>} recording Called each time that the scene is opened.
 */

const ARROWS = { previous: icon("M7 3 2 8l5 5V9h7V7H7z"), next: icon("m9 3 5 5-5 5V9H2V7h7z") };
const TURNS = /** @type {Record<string, 1 | -1>} */ ({ PageDown: 1, PageUp: -1 });

/** Nothing is shown until `open` is called. The player's root then has `data-scene`, from 1, and the player sends "scene". */
export class Lecture {
  /**
   * @param {Player} player
   * @param {LectureScene[]} scenes
   * @param {EventTarget} [keys] Where the player hears its keys.
   */
  constructor(player, scenes, keys = player.root) {
    this.player = player;
    this.scenes = scenes;
    this.at = 0;
    /** The step at which the scene on display opened. */
    this.opening = 0;
    /** @type {(name: keyof typeof ARROWS, by: number) => HTMLButtonElement} */
    const button = (name, by) =>
      el("button", { type: "button", name: `${name}-scene`, innerHTML: ARROWS[name], onclick: () => this.open(this.at + by) });
    this.buttons = { previous: button("previous", -1), next: button("next", 1) };
    const options = scenes.map(({ caption }, at) => new Option(`${at + 1} / ${scenes.length}\u2003${caption.slice(0, 60)}`));
    this.menu = el("select", { name: "scene", onchange: () => this.open(this.menu.selectedIndex) }, ...options);
    this.stepwise = el("input", { type: "checkbox", name: "stepwise" });
    this.label = el("span");
    this.lesson = el("b");
    this.caption = el("span");
    this.element = el(
      "nav",
      { className: "dm-lecture" },
      el("p", { ariaLive: "polite" }, this.lesson, this.caption),
      el("div", {}, el("label", {}, this.stepwise, this.label), this.buttons.previous, this.menu, this.buttons.next),
    );
    player.root.prepend(this.element);
    this.life = new AbortController();
    const signal = AbortSignal.any([this.life.signal, player.life.signal]);
    keys.addEventListener("keydown", (event) => this.onKey(/** @type {KeyboardEvent} */ (event)), { capture: true, signal });
  }

  /**
   * @param {number} at From 0. Beyond either end, nothing happens.
   * @param {Place} [place] In place of the scene's own.
   */
  async open(at, place) {
    const scene = this.scenes[at];
    if (!scene) return;
    this.at = at;
    const recording = await scene.recording();
    if (at !== this.at) return;
    const { player, buttons } = this;
    const { words, title, kinds } = recording;
    player.pause();
    player.load(recording, place ?? scene.place);
    this.opening = Math.min(scene.place === "end" ? Infinity : scene.place, kinds.length - 1);
    setText(this.lesson, title);
    setText(this.caption, scene.caption);
    setText(this.label, words["lecture.steps"] ?? "");
    this.label.title = words["lecture.help"] ?? "";
    this.element.ariaLabel = words.lecture ?? "";
    this.menu.ariaLabel = words["lecture.choose"] ?? "";
    this.menu.selectedIndex = at;
    for (const [name, button] of Object.entries(buttons)) button.title = button.ariaLabel = words[`lecture.${name}`] ?? "";
    // A disabled button would drop the focus, and with it the keys.
    buttons.previous.ariaDisabled = String(at === 0);
    buttons.next.ariaDisabled = String(at === this.scenes.length - 1);
    player.root.dataset.scene = String(at + 1);
    player.dispatchEvent(new Event("scene"));
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const by = TURNS[event.key];
    if (!by || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target instanceof Element && event.target.closest("textarea, [role=dialog], [role=grid], [role=listbox]")) return;
    const { step, steps } = this.player;
    if (this.stepwise.checked && (by > 0 ? step < steps - 1 : step > this.opening)) return;
    event.preventDefault();
    void this.open(this.at + by);
  }

  remove() {
    this.life.abort();
    this.element.remove();
    delete this.player.root.dataset.scene;
  }
}
