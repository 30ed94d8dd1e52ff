/** Two runs under one timeline. compare.py is the other end. */
/** @import { Component } from "../bridge.js" */
/** @import { Json, Recording } from "../../player/types.js" */
import { el, setText } from "../../player/dom.js";
import { Player } from "../../player/player.js";
import { Present } from "../../player/present/present.js";
import { align } from "./align.js";
import { Comparing } from "./comparing.js";
import { mounter } from "./feed.js";
import { Side } from "./side.js";

/** The player's keys, pace and transport, driving two sides in place of its own picture. */
class PairPlayer extends Player {
  /** @type {Side[]} */
  sides = [];
  /** @type {number[][]} */
  line = [];

  /**
   * @param {number} step
   * @param {number} glide
   */
  show(step, glide) {
    const at = Math.max(0, Math.min(step, this.line.length - 1));
    const steps = this.line[at] ?? [];
    const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.sides.forEach((side, i) => side.show(steps[i] ?? 0, isCalm ? 0 : glide));
    Object.assign(this.root.dataset, { step: at + 1, steps: this.line.length, first: (steps[0] ?? 0) + 1 });
    super.show(step, glide);
  }
}

class Pair extends Comparing {
  /** @param {Component} component */
  constructor(component) {
    super(component);
    const Plotly = Reflect.get(window, "Plotly");
    const player = (this.player = new PairPlayer(this.parent, Plotly, { keys: document }));
    new Present(player).attach();
    player.sides = [0, 1].map((side) => new Side(Plotly, (settings) => this.change(side, settings)));
    player.root.classList.add("dm-pair");
    player.transport.element.before(el("div", { className: "dm-rivals" }, ...player.sides.map((side) => side.element)));
    this.menu = el("select", { name: "with", onchange: () => this.ask({ name: "choose", lesson: this.menu.value }) });
    this.fields = el("div", { className: "dm-fields", popover: "auto" });
    this.more = el("button", { type: "button", name: "more", popoverTargetElement: this.fields });
    this.fields.addEventListener("beforetoggle", () => {
      const { right, bottom } = this.more.getBoundingClientRect();
      this.fields.style.inset = `${bottom + 4}px ${innerWidth - right}px auto auto`;
    });
    this.title = el("h2");
    this.all = this.turn("", "all");
    player.sides[0]?.top.append(this.title, this.all);
    player.sides[1]?.top.append(this.menu, this.more, this.fields);
    this.shown = { move: "", runs: "", fields: "", menu: "" };
    this.writing = 0;
    player.addEventListener("step", () => (this.writing ||= window.setTimeout(() => this.writeAddress(), 120)));
    document.addEventListener("dm-hold", () => player.pause(), { signal: player.life.signal });
  }

  /**
   * @param {number} side
   * @param {object} settings
   */
  change(side, settings) {
    this.player.working(true);
    // While a slider is dragged, only its newest value need be sent.
    const last = /** @type {Json | undefined} */ (this.actions.at(-1));
    if (last?.side === side) Object.assign(last.settings, settings);
    else this.ask({ name: "change", side, settings });
  }

  get placed() {
    return `&step=${this.player.step + 1}`;
  }

  writeAddress() {
    this.writing = 0;
    super.writeAddress();
  }

  async show() {
    const { player, head, shown } = this;
    for (const { stage } of player.sides) stage.restyle();
    this.showChoices();
    const runs = JSON.stringify([head.sides, head.move]);
    if (this.isComplete && runs !== shown.runs) {
      const loaded = await Promise.all(head.sides.map((/** @type {Json} */ side) => this.run(side.key)));
      player.sides.forEach((side, i) => side.load(loaded[i], head.sides[i], head.words.result, !this.isCurrent));
      const { steps, rounds, grains } = align(loaded.map((run) => (Array.isArray(run) ? { rounds: [0], grains: [0] } : run)));
      const id = head.runs.join("");
      const bare = { id, lang: head.lang, title: "", words: head.playerWords, controls: [], notes: [], code: [], frames: [], first: 0 };
      const line = /** @type {Recording} */ (/** @type {unknown} */ ({ ...bare, rounds, grains, kinds: rounds.map(String) }));
      player.line = steps;
      player.load(line, head.move === shown.move ? player.place : head.place);
      Object.assign(shown, { move: head.move, runs: this.isCurrent ? runs : "" });
    }
    player.working(!this.isComplete || !this.isCurrent);
    if (this.isComplete) this.writeAddress();
  }

  showChoices() {
    const { words, sides, lessons, fields } = this.head;
    setText(this.title, sides[0].title);
    setText(this.all, words.all);
    setText(this.more, words.settings);
    this.menu.title = this.menu.ariaLabel = words.with;
    if (this.shown.menu !== JSON.stringify(lessons)) {
      this.shown.menu = JSON.stringify(lessons);
      /** @type {(group: [string, [string, string][]]) => HTMLElement} */
      const group = ([label, pages]) => el("optgroup", { label }, ...pages.map(([name, title]) => new Option(title, name)));
      this.menu.replaceChildren(...lessons.map(group));
    }
    if (this.isCurrent) this.menu.value = sides[1].lesson;
    this.more.hidden = !fields.length;
    if (this.shown.fields === JSON.stringify(fields)) return;
    this.shown.fields = JSON.stringify(fields);
    const focused = this.fields.querySelector(":focus")?.getAttribute("name");
    this.fields.replaceChildren(...fields.map((/** @type {Json} */ field) => this.field(field)));
    /** @type {HTMLElement | null} */ (this.fields.querySelector(`[name="${focused}"]`))?.focus();
  }

  /** @param {Json} field A setting of the second run that has no slider. */
  field({ name, label, help, text, options, isOpen }) {
    const choices = options.map((/** @type {string[]} */ [value, shown]) => new Option(shown, value, false, value === text));
    const list = el("datalist", { id: `dm-choices-${name}` }, ...(isOpen ? choices : []));
    const input = isOpen ? el("input", { name, value: text }) : el("select", { name }, ...choices);
    if (isOpen) input.setAttribute("list", list.id);
    input.addEventListener("change", () => this.change(1, { [name]: input.value.trim() || null }));
    return el("label", { title: help }, el("span", {}, label), input, list);
  }

  remove() {
    super.remove();
    clearTimeout(this.writing);
    for (const { stage } of this.player.sides) stage.remove();
    this.player.remove();
  }
}

export default mounter(Pair);
