/** Draws the forms that dm_viz/app/forms.py describes. Drawing again changes only what differs, so the focus stays. */
/** @import { Json } from "../types.js" */
import { el, icon, setHtml, setText } from "../dom.js";
import { FIELDS } from "./fields.js";

/**
 * @typedef {object} Widget
 * @property {HTMLElement} element
 * @property {(part: Json, keep: boolean) => void} update With `keep`, its value is left as the learner has set it.
 *
 * @typedef {(value?: unknown, more?: Json) => void} Report
 */

/** @type {Record<string, string>} */
const ICONS = {
  download: "M7 2h2v5.6l2-2L12.4 7 8 11.4 3.6 7 5 5.6l2 2zM2 12.5h12v2H2z",
  print: "M4 1.5h8V4H4zM1 5h14v7h-2.5V9h-9v3H1zM4.7 10.2h6.6v4.3H4.7z",
  forward: "m9 3 5 5-5 5V9H2V7h7z",
  up: "M3 7l5-5 5 5H9v7H7V7z",
  down: "M3 9l5 5 5-5H9V2H7v7z",
  visit: "M2 3h5v1.6H3.6v7.8h7.8V9H13v5H2zM9 1h6v6l-2.3-2.3L8.2 9.2 6.8 7.8l4.5-4.5z",
  remove: "M6 1h4l.5 1H14v1.6H2V2h3.5zM3 5h10l-.8 10H3.8z",
};

export class Form {
  /**
   * @param {HTMLElement} element
   * @param {(change: Json) => void} propose
   * @param {Record<string, Widget>} [slots] Parts that the browser draws itself, by name.
   */
  constructor(element, propose, slots = {}) {
    this.element = element;
    this.propose = propose;
    this.slots = slots;
    /** @type {Map<string, {widget: Widget, part: Json}>} */
    this.drawn = new Map();
  }

  /**
   * @param {(Json | null)[]} parts
   * @param {boolean} [keep] The learner has made changes that these parts do not yet show.
   */
  draw(parts, keep = false) {
    const before = this.drawn;
    this.drawn = new Map();
    for (const part of parts) {
      if (!part) continue;
      let key = `${part.kind} ${part.id ?? part.name}`;
      while (this.drawn.has(key)) key += "+";
      const old = before.get(key);
      const entry = Object.assign(old ?? this.create(part), { part });
      entry.widget.update(part, keep && Boolean(old));
      this.drawn.set(key, entry);
    }
    for (const [key, { widget }] of before) if (!this.drawn.has(key)) widget.element.remove();
    for (const [at, { widget }] of [...this.drawn.values()].entries()) {
      const there = this.element.children[at] ?? null;
      if (there !== widget.element) this.element.insertBefore(widget.element, there);
    }
  }

  /** @param {Json} part */
  create(part) {
    /** @type {Report} */
    const report = (value, more) => {
      const { name, change = { name } } = entry.part;
      if (value === undefined) this.propose(change);
      else this.propose({ ...change, ...more, ...(change.name === "set" ? { settings: { [name]: value } } : { value }) });
    };
    /** @param {HTMLElement} element */
    const inner = (element) => new Form(element, this.propose, this.slots);
    const make = PARTS[part.kind] ?? FIELDS[part.kind];
    const entry = { part, widget: part.kind === "slot" ? this.slots[part.name] : make(part, report, inner) };
    return entry;
  }
}

/** @type {Record<string, (part: Json, report: Report, inner: (element: HTMLElement) => Form) => Widget>} */
const PARTS = {
  box({ name }, _, inner) {
    const form = inner(el("div", { className: `dm-box dm-${name}` }));
    return { element: form.element, update: ({ parts }, keep) => form.draw(parts, keep) };
  },

  fold(_, __, inner) {
    const [title, form] = [el("summary"), inner(el("div", { className: "dm-box" }))];
    const update = (/** @type {Json} */ { label, parts }, /** @type {boolean} */ keep) => {
      setText(title, label);
      form.draw(parts, keep);
    };
    return { element: el("details", { className: "dm-fold" }, title, form.element), update };
  },

  menu({ name }, _, inner) {
    const form = inner(el("div", { className: "dm-popup", popover: "auto" }));
    const button = el("button", { type: "button", name, popoverTargetElement: form.element });
    form.element.addEventListener("beforetoggle", () => {
      const { left, bottom } = button.getBoundingClientRect();
      form.element.style.setProperty("--left", `${left}px`);
      form.element.style.setProperty("--top", `${bottom + 4}px`);
    });
    form.element.addEventListener("click", ({ target }) => target instanceof Element && target.closest("button") && form.element.hidePopover());
    const update = (/** @type {Json} */ { label, parts }, /** @type {boolean} */ keep) => {
      setText(button, label);
      form.draw(parts, keep);
    };
    return { element: el("div", { className: "dm-opener" }, button, form.element), update };
  },

  heading() {
    const element = el("h2", { className: "dm-section" });
    return { element, update: ({ label }) => setText(element, label) };
  },

  text({ name }) {
    const element = el("p", { className: `dm-say dm-${name}`, role: ["problem", "doubt"].includes(name) ? "alert" : null });
    return { element, update: ({ label }) => setText(element, label) };
  },

  html({ name }) {
    const element = el("div", { className: `dm-${name}` });
    return { element, update: ({ html }) => setHtml(element, html) };
  },

  button({ name, look = "plain", icon: symbol, once }, report) {
    const text = el("span");
    const element = el("button", { type: "button", name, className: `dm-look-${look}`, innerHTML: symbol ? icon(ICONS[symbol]) : "" });
    element.append(text);
    // The second half of a double click would do it again, or land on whatever has taken this button's place.
    element.addEventListener("click", (event) => (once && event.detail > 1) || report());
    const update = (/** @type {Json} */ { label, help, disabled = false }) => {
      setText(text, label);
      Object.assign(element, { disabled, title: help ?? (look === "icon" ? label : "") });
    };
    return { element, update };
  },
};
