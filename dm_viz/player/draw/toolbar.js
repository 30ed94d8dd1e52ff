/** The drawing tools: a button beside the sliders, and the row that it opens. */
import { el, icon } from "../dom.js";

/**
 * @typedef {object} Offer What can be done.
 * @property {boolean} undo
 * @property {boolean} redo
 * @property {boolean} graph
 * @property {boolean} query
 * @property {string[]} classes
 */

/** @type {Record<string, string>} */
const ICONS = {
  draw: "M1.5 11.5v3h3l7.8-7.8-3-3zM10.3 2.7l3 3L15 4l-3-3z",
  move: "M3 1v12.5l3.3-3 2 4.7 2.2-1-2-4.5H13z",
  add: "M7 2h2v5h5v2H9v5H7V9H2V7h5z",
  node: "M7 2h2v5h5v2H9v5H7V9H2V7h5z",
  spray: "M6.5 6.5h3v3h-3zM2 3h2.5v2.5H2zM8 1h2.5v2.5H8zM12.5 5H15v2.5h-2.5zM2 10h2.5v2.5H2zM9.5 12H12v2.5H9.5z",
  erase: "M9.5 1.5 15 7l-4 4-5.5-5.5zM4.5 6.5 10 12l-1 1h5v1.5H5.5L1 10z",
  query: "M8 .8l2.1 4.8 5.2.5-3.9 3.5 1.1 5.1L8 12l-4.5 2.7 1.1-5.1L.7 6.1l5.2-.5z",
  link: "M1.5 13l8.3-8.3L7 2h7v7l-2.7-2.8L3 14.5z",
};

export class Toolbar {
  /** @param {(tool: string) => void} travel Asks to undo or redo. */
  constructor(travel) {
    this.travel = travel;
    this.toggle = el("button", { type: "button", name: "draw", hidden: true, onclick: () => this.open(!this.isOpen) });
    this.element = el("div", { className: "dm-toolbar", role: "group", hidden: true });
    this.isOpen = false;
    this.tool = "";
    this.label = 0;
    /** @type {Offer} */
    this.offer = { undo: false, redo: false, graph: false, query: false, classes: [] };
    /** @type {Record<string, string>} */
    this.words = {};
    /** Whether any step's picture has points to drag, and whether points can be added to it. */
    this.able = { drag: false, add: false };
    this.drawn = "";
  }

  get tools() {
    const { graph, query } = this.offer;
    if (graph) return ["link", "node", "erase"];
    return [...(this.able.add ? ["add", "spray"] : ["move"]), "erase", ...(query ? ["query"] : [])];
  }

  /** With the row closed, points can still be dragged. */
  get active() {
    return this.isOpen ? this.tool : "move";
  }

  /** @param {boolean} isOpen */
  open(isOpen) {
    this.isOpen = isOpen;
    this.render();
  }

  render() {
    const { offer, words, tools } = this;
    if (!tools.includes(this.tool)) this.tool = tools[0] ?? "";
    if (this.label >= offer.classes.length) this.label = 0;
    const state = JSON.stringify([offer, words.draw, this.able, this.isOpen, this.tool, this.label]);
    if (state === this.drawn) return;
    this.drawn = state;
    this.toggle.hidden = !this.able.drag && !offer.undo && !offer.redo;
    this.toggle.ariaPressed = String(this.isOpen);
    this.toggle.innerHTML = icon(ICONS.draw ?? "");
    this.toggle.append(words.draw ?? "");
    this.element.hidden = !this.isOpen || this.toggle.hidden;
    this.element.ariaLabel = words["draw.tools"] ?? "";
    const focused = this.element.querySelector(":focus")?.getAttribute("name");
    const adds = this.tool === "add" || this.tool === "spray";
    const classes = (adds ? offer.classes : []).map((name, at) => {
      const chip = this.button(`class-${at}`, name, () => (this.label = at), at === this.label);
      chip.style.setProperty("--class", `var(--c${at})`);
      return chip;
    });
    const history = /** @type {const} */ (["undo", "redo"]).map((name) =>
      Object.assign(this.button(name, words[`draw.${name}`], () => this.travel(name)), { disabled: !offer[name] }),
    );
    const offered = this.able.drag ? tools : [];
    this.element.replaceChildren(
      ...offered.map((tool) => this.button(tool, words[`draw.${tool}`], () => (this.tool = tool), tool === this.tool)),
      el("span", { className: "dm-classes", role: "group", ariaLabel: words["draw.class"] ?? "", hidden: !classes.length }, ...classes),
      el("span", { className: "dm-how" }, this.able.drag ? (words[`draw.${this.tool}.hint`] ?? "") : ""),
      ...history,
    );
    /** @type {HTMLElement | null} */ (this.element.querySelector(`[name="${focused}"]`))?.focus();
  }

  /**
   * @param {string} name
   * @param {string | undefined} text
   * @param {() => unknown} pressed
   * @param {boolean} [isOn]
   */
  button(name, text, pressed, isOn) {
    const button = el("button", { type: "button", name, ariaPressed: isOn === undefined ? null : String(isOn) });
    button.innerHTML = ICONS[name] ? icon(ICONS[name]) : "";
    button.append(el("span", {}, text ?? ""));
    button.addEventListener("click", () => {
      pressed();
      this.render();
    });
    return button;
  }
}
