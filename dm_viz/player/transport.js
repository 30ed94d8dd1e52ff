/** The buttons and the timeline under the picture. */
/** @import { Recording } from "./types.js" */
import { el, fill, icon, setHtml, setText } from "./dom.js";

const ICONS = {
  first: icon("M3 3h2v10H3zM13 3v10L5.5 8z"),
  back: icon("M10.6 2.6 12 4 8 8l4 4-1.4 1.4L5.2 8z"),
  next: icon("M5.4 2.6 4 4l4 4-4 4 1.4 1.4L10.8 8z"),
  last: icon("M11 3h2v10h-2zM3 3v10l7.5-5z"),
  play: icon("M4 2.5v11L13.5 8z"),
  pause: icon("M4 3h3v10H4zM9 3h3v10H9z"),
};
const SPEEDS = [0.5, 1, 2, 4, 10, 30];
const MARKS = 5;

/**
 * @typedef {object} Driven
 * @property {(step: number) => void} jump
 * @property {(direction: 1 | -1) => void} nudge
 * @property {() => void} toggle
 */

export class Transport {
  /** @param {Driven} player */
  constructor(player) {
    /** @type {(name: keyof typeof ICONS, onclick: () => void) => HTMLButtonElement} */
    const button = (name, onclick) => el("button", { type: "button", name, onclick, innerHTML: ICONS[name] });
    this.play = button("play", () => player.toggle());
    this.play.className = "dm-primary";
    this.buttons = [
      button("first", () => player.jump(0)),
      button("back", () => player.nudge(-1)),
      this.play,
      button("next", () => player.nudge(1)),
      button("last", () => player.jump(Infinity)),
    ];
    this.timeline = el("input", { type: "range", min: "1", oninput: () => player.jump(this.timeline.valueAsNumber - 1) });
    this.marks = el("div", { className: "dm-marks", ariaHidden: "true" });
    this.count = el("span", { className: "dm-count" });
    this.detail = el("select", { name: "detail" }, new Option("", "all"), new Option("", "rounds"));
    this.speed = el("select", { name: "speed" }, ...SPEEDS.map((speed) => new Option(`${speed}×`, String(speed), speed === 1, speed === 1)));
    /** Where other parts add their buttons. */
    this.tools = el("div", { className: "dm-tools" }, this.detail, this.speed);
    this.element = el(
      "div",
      { className: "dm-transport" },
      el("div", { className: "dm-buttons" }, ...this.buttons),
      el("div", { className: "dm-timeline" }, this.timeline, this.marks),
      this.count,
      this.tools,
    );
    /** @type {Record<string, string>} */
    this.words = {};
  }

  /** @param {Pick<Recording, "words" | "rounds">} recording */
  load({ words, rounds }) {
    this.words = words;
    for (const control of [...this.buttons, this.detail, this.speed]) control.title = control.ariaLabel = words[control.name] ?? "";
    for (const option of this.detail.options) setText(option, words[`detail.${option.value}`] ?? "");
    this.timeline.ariaLabel = words.timeline ?? "";
    this.timeline.max = String(rounds.length);
    const marks = [];
    let free = 0;
    for (const [step, round] of rounds.entries()) {
      const at = step / Math.max(1, rounds.length - 1);
      if (!round || round === rounds[step - 1] || at < free || at > 0.86) continue;
      marks.push(el("span", {}, fill(words.round ?? "", { n: round })));
      marks.at(-1)?.style.setProperty("left", `${100 * at}%`);
      free = at + 1 / MARKS;
    }
    this.marks.replaceChildren(...marks);
  }

  /**
   * @param {number} step
   * @param {boolean} playing
   */
  show(step, playing) {
    const steps = Number(this.timeline.max);
    this.timeline.value = String(step + 1);
    this.timeline.style.setProperty("--done", `${(100 * step) / Math.max(1, steps - 1)}%`);
    setText(this.count, `${step + 1} / ${steps}`);
    const name = playing ? "pause" : step === steps - 1 ? "replay" : "play";
    this.play.title = this.play.ariaLabel = this.words[name] ?? "";
    setHtml(this.play, `${ICONS[playing ? "pause" : "play"]}<span>${this.play.title}</span>`);
  }
}
