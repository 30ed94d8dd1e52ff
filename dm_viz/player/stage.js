/** The picture: a scene's panels on a stage that is scaled to fit, or stacked on a narrow screen. */
/** @import { Json, Panel } from "./types.js" */
import { el, setHtml } from "./dom.js";
import { Palette } from "./palette.js";
import { Plot } from "./plot.js";
import { STAGE } from "./types.js";

const STACKED_BELOW = 480;
/** On a phone, a table and the text of a chart shrink no further than this. A diagram fits, whatever that takes. */
const LEAST_SCALE = 0.72;

/** @typedef {{frame: HTMLElement, inner: HTMLElement, head: HTMLElement, sheet: HTMLElement, plot: Plot}} Slot */

export class Stage {
  /** @param {any} Plotly */
  constructor(Plotly) {
    this.Plotly = Plotly;
    this.board = el("div", { className: "dm-board" });
    this.element = el("div", { className: "dm-stage", role: "group" }, this.board);
    this.palette = new Palette(this.element);
    /** @type {Map<string, Slot>} */
    this.slots = new Map();
    /** @type {Record<string, Panel>} */
    this.panels = {};
    /** @type {Record<string, string[]>} */
    this.layers = {};
    this.tween = 0;
    /** The stage's width when its panels are stacked, and otherwise 0. */
    this.stacked = 0;
    this.observer = new ResizeObserver(() => this.fit());
    this.observer.observe(this.element);
  }

  /**
   * @param {Record<string, Panel>} panels
   * @param {Record<string, string[]>} layers
   * @param {number} glide Milliseconds for marks to move from where they are.
   */
  show(panels, layers, glide = 0) {
    cancelAnimationFrame(this.tween);
    const [from, start] = [this.panels, performance.now()];
    const isNewRun = layers !== this.layers;
    [this.panels, this.layers] = [panels, layers];
    const advance = () => {
      const done = glide ? Math.min(1, (performance.now() - start + 16) / glide) : 1;
      const eased = 1 - (1 - done) ** 3;
      for (const [at, [id, panel]] of Object.entries(panels).entries()) {
        // Under a dragged slider, the main picture does not wait for the small charts.
        this.place(id, done < 1 ? between(from[id], panel, eased) : panel, isNewRun && at > 0);
      }
      if (done < 1) this.tween = requestAnimationFrame(advance);
    };
    for (const [id, slot] of this.slots) slot.frame.hidden = !(id in panels);
    advance();
  }

  /** @returns {Promise<void>} Settles when the plots are drawn. */
  drawn() {
    const drawings = [...this.slots.values()].flatMap(({ plot }) => plot.drawing ?? []);
    return drawings.length ? Promise.all(drawings).then(() => this.drawn()) : Promise.resolve();
  }

  /** Draws again if the theme has changed. */
  restyle() {
    if (this.palette.refresh()) this.redraw();
  }

  remove() {
    cancelAnimationFrame(this.tween);
    this.observer.disconnect();
    for (const { plot } of this.slots.values()) void plot.remove();
  }

  redraw() {
    for (const { plot } of this.slots.values()) plot.forget();
    this.show(this.panels, this.layers);
  }

  fit() {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (!width) return;
    const stacked = width < STACKED_BELOW && innerWidth < 2 * width ? width : 0;
    this.element.classList.toggle("dm-stacked", stacked > 0);
    this.board.style.scale = stacked ? "" : String(Math.min(width / STAGE.width, height / STAGE.height));
    if (stacked === this.stacked) return;
    this.stacked = stacked;
    this.redraw();
  }

  /**
   * @param {string} id
   * @param {Panel} panel
   * @param {boolean} mayWait
   */
  place(id, panel, mayWait) {
    const { frame, inner, head, sheet, plot } = this.slots.get(id) ?? this.add(id);
    const [left, top, wide, height] = panel.box;
    const width = this.stacked && panel.html !== undefined ? Math.min(wide, this.stacked / LEAST_SCALE) : wide;
    const hasAxes = panel.layout && panel.layout.xaxis.visible !== false;
    const scale = this.stacked ? Math.min(1.1, this.stacked / width) : 1;
    plot.boost = hasAxes ? Math.max(1, LEAST_SCALE / scale) : 1;
    const geometry = `${panel.box} ${width} ${scale} ${Object.keys(this.panels).indexOf(id)}`;
    if (frame.dataset.geometry !== geometry) {
      frame.dataset.geometry = geometry;
      frame.style.cssText = `left:${left}px;top:${top}px;width:${width * scale}px;height:${height * scale}px;order:${Object.keys(this.panels).indexOf(id)}`;
      inner.style.cssText = `width:${width}px;height:${height}px;scale:${scale};--boost:${plot.boost};--head:${Math.max(1, LEAST_SCALE / scale)}`;
    }
    setHtml(head, panel.head);
    setHtml(sheet, panel.html ?? "");
    sheet.hidden = panel.html === undefined;
    plot.element.hidden = !sheet.hidden;
    if (sheet.hidden) plot.draw(panel, this.layers[id] ?? [], mayWait);
  }

  /** @param {string} id */
  add(id) {
    const [head, sheet] = [el("div", { className: "dm-head" }), el("div", { className: "dm-sheet", tabIndex: 0 })];
    const plot = new Plot(this.Plotly, this.palette);
    const inner = el("div", { className: "dm-inner" }, plot.element, sheet, head);
    const frame = this.board.appendChild(el("div", { className: "dm-panel" }, inner));
    frame.dataset.panel = id;
    const slot = { frame, inner, head, sheet, plot };
    this.slots.set(id, slot);
    return slot;
  }
}

/**
 * The panel `to`, with its gliding marks only part of the way from where they were.
 * @param {Panel | undefined} from
 * @param {Panel} to
 * @param {number} share
 * @returns {Panel}
 */
export function between(from, to, share) {
  if (!from?.traces || !to.traces) return to;
  const traces = { ...to.traces };
  for (const [id, trace] of Object.entries(traces)) {
    const old = from.traces[id];
    if (!trace.meta.glide || !old || (old.x === trace.x && old.y === trace.y) || old.x.length !== trace.x.length) continue;
    /** @type {(starts: Json, ends: (number | null)[]) => (number | null)[]} */
    const along = (starts, ends) => ends.map((end, i) => (end === null || starts[i] === null ? end : starts[i] + share * (end - starts[i])));
    traces[id] = { ...trace, x: along(old.x, trace.x), y: along(old.y, trace.y) };
  }
  return { ...to, traces };
}
