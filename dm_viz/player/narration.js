/** Beside the picture: the pseudocode with its current line lit, the sentence and the working. */
/** @import { Recording, Scene } from "./types.js" */
import { el, setHtml, setText } from "./dom.js";

export class Narration {
  constructor() {
    this.label = el("h2", { className: "dm-label" });
    this.lines = el("ol");
    this.code = el("div", { className: "dm-code" }, this.label, this.lines);
    this.heading = el("h2", { className: "dm-label" });
    this.text = el("p", { className: "dm-text", ariaLive: "polite" });
    this.formulas = el("div");
    this.grid = el("div");
    this.working = el("div", { className: "dm-working" }, this.formulas, this.grid);
    this.story = el("div", { className: "dm-story", tabIndex: 0 }, this.heading, this.text, this.working);
    this.element = el("div", { className: "dm-side" }, this.code, this.story);
    /** @type {string[][]} */
    this.kinds = [];
  }

  /** @param {Recording} recording */
  load({ code, words }) {
    setText(this.label, words.pseudocode ?? "");
    setHtml(this.lines, code.map(({ html, depth }) => `<li style="--depth:${depth}">${html}</li>`).join(""));
    this.kinds = code.map((line) => line.kinds);
  }

  /**
   * @param {Scene} scene
   * @param {string} kind
   */
  show(scene, kind) {
    this.light(kind);
    setText(this.heading, scene.heading);
    setText(this.text, scene.text);
    setHtml(this.formulas, scene.formulas);
    setHtml(this.grid, scene.grid);
  }

  /** @param {string} kind */
  light(kind) {
    this.kinds.forEach((kinds, i) => this.lines.children[i]?.classList.toggle("lit", kinds.includes(kind)));
  }
}
