/** Every lesson's result on one data set, filled in as each is ready. compare.py is the other end. */
/** @import { Json } from "../../types.js" */
/** @import { App } from "../app.js" */
import { el, setHtml, setText } from "../../dom.js";
import { noteElements } from "../../notes.js";
import { facts } from "./side.js";

export class Overview {
  /** @param {App} app */
  constructor({ client, room }) {
    this.client = client;
    this.lead = el("p");
    this.back = el("button", { type: "button", name: "form", onclick: () => client.propose({ name: "with", value: "" }) });
    this.notes = el("div", { className: "dm-notes" });
    this.grid = el("div", { className: "dm-tiles" });
    this.unfit = el("div", { className: "dm-unfit" });
    const bar = el("div", { className: "dm-overview-bar" }, this.lead, this.back);
    this.root = room.appendChild(el("div", { className: "dm-overview dm-palette" }, bar, this.notes, this.grid, this.unfit));
    /** @type {Map<string, {card: HTMLElement, isFilled: boolean}>} */
    this.cards = new Map();
  }

  async show() {
    const { head, notes } = this.client;
    const [words, runs] = [this.client.words.compare, head.runs];
    const cards = head.cards.map((/** @type {Json} */ about, /** @type {number} */ at) => ({ ...about, key: runs[at] }));
    this.notes.replaceChildren(...noteElements(notes, undefined));
    setText(this.back, words.pair);
    if (runs.join() !== [...this.cards.keys()].join()) {
      this.cards = new Map(cards.map((/** @type {Json} */ about) => [about.key, { card: this.card(about), isFilled: false }]));
      this.grid.replaceChildren(...[...this.cards.values()].map(({ card }) => card));
      this.unfit.replaceChildren();
    }
    await Promise.all(cards.map((/** @type {Json} */ about) => this.fill(about)));
  }

  showBusy() {
    this.root.ariaBusy = String(this.client.isBusy);
    setText(this.lead, this.client.progress || this.client.words.compare.lead);
  }

  /** @param {Json} about */
  card({ lesson, title, settings }) {
    const card = el(
      "button",
      { type: "button", name: lesson, className: "dm-tile", ariaBusy: "true", onclick: () => this.client.propose({ name: "peer", lesson }) },
      el("span", { className: "dm-tile-picture", ariaHidden: "true" }),
      el("strong", {}, title),
      el("small", {}, ...facts(settings)),
    );
    card.classList.toggle("dm-here", lesson === this.client.head.page);
    return card;
  }

  /** @param {Json} about */
  async fill({ key, title }) {
    const entry = this.cards.get(key);
    if (!entry || entry.isFilled || !this.client.has(key)) return;
    entry.isFilled = true;
    const { card } = entry;
    const run = await this.client.run(key);
    if (!run) return;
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
    this.root.remove();
  }
}
