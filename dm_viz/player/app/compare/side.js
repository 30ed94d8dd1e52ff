/** One run of a comparison: its sliders, its picture, its sentence and its scores. */
/** @import { Json, Note, Recording, Settings } from "../../types.js" */
import { el, setText } from "../../dom.js";
import { noteElements } from "../../notes.js";
import { Reel } from "../../patch.js";
import { Sliders } from "../../sliders.js";
import { Stage } from "../../stage.js";

/** @param {[string, string][]} pairs */
export function facts(pairs) {
  return pairs.map(([name, value]) => el("span", { title: `${name}: ${value}` }, `${name}: `, el("b", {}, value)));
}

export class Side {
  /**
   * @param {any} Plotly
   * @param {(settings: Settings) => void} change
   */
  constructor(Plotly, change) {
    this.change = change;
    this.stage = new Stage(Plotly);
    this.sliders = new Sliders(change);
    this.top = el("div", { className: "dm-rival-top" });
    this.notes = el("div", { className: "dm-notes" });
    this.heading = el("b");
    this.text = el("span");
    this.differences = el("div", { className: "dm-differences" });
    this.scores = el("div", { className: "dm-scores" });
    this.element = el(
      "section",
      { className: "dm-rival" },
      el("div", { className: "dm-rival-bar" }, this.top, this.sliders.element, this.differences),
      this.notes,
      this.stage.element,
      el("p", { className: "dm-said", ariaLive: "polite", tabIndex: 0 }, this.heading, this.text),
      this.scores,
    );
    /** @type {Reel | undefined} */
    this.reel = undefined;
  }

  /**
   * @param {Recording | Note[]} run
   * @param {Json} about What compare.py says of this side.
   * @param {string} result The title of the scores.
   * @param {boolean} stale
   */
  load(run, about, result, stale) {
    const isRefused = Array.isArray(run);
    const notes = [...about.notes, ...(isRefused ? run : run.notes)];
    this.element.ariaLabel = about.name;
    this.element.classList.toggle("dm-runless", isRefused);
    this.notes.replaceChildren(...noteElements(notes, this.change));
    this.differences.replaceChildren(...facts(about.differences));
    this.sliders.load(about.controls, stale);
    for (const input of this.sliders.element.querySelectorAll("[name]")) {
      input.parentElement?.classList.toggle("dm-differs", about.differing.includes(input.getAttribute("name")));
    }
    this.reel = isRefused ? undefined : new Reel(run);
    if (isRefused) return;
    this.stage.element.ariaLabel = run.words.picture ?? "";
    this.scores.replaceChildren(el("i", {}, result), ...facts(run.scores));
  }

  /**
   * @param {number} step
   * @param {number} glide
   */
  show(step, glide) {
    const scene = this.reel?.at(step);
    if (!this.reel || !scene) return;
    this.stage.show(scene.panels, this.reel.recording.layers, glide);
    setText(this.heading, scene.heading);
    setText(this.text, scene.text);
    this.element.dataset.step = String(step + 1);
  }
}
