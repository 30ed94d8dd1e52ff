/** Every lesson's result on one data set, filled in as each is ready. compare.py is the other end. */
/** @import { Component } from "../bridge.js" */
/** @import { Json } from "../../player/types.js" */
import { el, setHtml, setText } from "../../player/dom.js";
import { Comparing } from "./comparing.js";
import { mounter } from "./feed.js";
import { facts } from "./side.js";

class Overview extends Comparing {
  /** @param {Component} component */
  constructor(component) {
    super(component);
    this.lead = el("p");
    this.back = this.turn("", "");
    this.grid = el("div", { className: "dm-tiles" });
    this.unfit = el("div", { className: "dm-unfit" });
    const bar = el("div", { className: "dm-overview-bar" }, this.lead, this.back);
    this.root = this.parent.appendChild(el("div", { className: "dm-overview dm-palette" }, bar, this.grid, this.unfit));
    /** @type {Map<string, {card: HTMLElement, isFilled: boolean}>} */
    this.cards = new Map();
  }

  async show() {
    const { words, cards, runs } = this.head;
    setText(this.lead, words.lead);
    setText(this.back, words.pair);
    if (runs.join() !== [...this.cards.keys()].join()) {
      this.cards = new Map(cards.map((/** @type {Json} */ about) => [about.key, { card: this.card(about), isFilled: false }]));
      this.grid.replaceChildren(...[...this.cards.values()].map(({ card }) => card));
      this.unfit.replaceChildren();
    }
    await Promise.all(cards.map((/** @type {Json} */ about) => this.fill(about)));
    this.root.ariaBusy = String(!this.isComplete);
    this.writeAddress();
  }

  /** @param {Json} about */
  card({ lesson, title, settings }) {
    const card = el(
      "button",
      { type: "button", name: lesson, className: "dm-tile", ariaBusy: "true", onclick: () => this.ask({ name: "open", lesson }) },
      el("span", { className: "dm-tile-picture", ariaHidden: "true" }),
      el("strong", {}, title),
      el("small", {}, ...facts(settings)),
    );
    card.classList.toggle("dm-here", lesson === this.head.lesson);
    return card;
  }

  /** @param {Json} about */
  async fill({ key, title }) {
    const entry = this.cards.get(key);
    if (!entry || entry.isFilled || !this.held.has(key)) return;
    entry.isFilled = true;
    const { card } = entry;
    const run = await this.run(key);
    if (Array.isArray(run)) {
      card.remove();
      this.unfit.append(el("p", {}, el("b", {}, title), run.at(-1).text));
      return;
    }
    card.ariaBusy = "false";
    setHtml(/** @type {Element} */ (card.firstElementChild), run.svg.replace(/<style>.*?<\/style>/, ""));
    card.append(el("span", { className: "dm-scores" }, ...facts(run.scores)));
  }

  remove() {
    super.remove();
    this.root.remove();
  }
}

export default mounter(Overview);
