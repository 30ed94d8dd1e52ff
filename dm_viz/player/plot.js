/** One Plotly figure, redrawing only the traces that changed. */
/** @import { Json, Panel } from "./types.js" */
/** @import { Palette } from "./palette.js" */
import { el } from "./dom.js";
import { same } from "./patch.js";
import { graft, narrowSchema, only, plan, redraw } from "./shortcuts.js";

const CONFIG = { displayModeBar: false, showSendToCloud: false, showTips: false, doubleClick: false };

export class Plot {
  /**
   * @param {any} Plotly
   * @param {Palette} palette
   */
  constructor(Plotly, palette) {
    this.Plotly = Plotly;
    this.palette = palette;
    this.element = el("div", { className: "dm-plot" });
    /** @type {Map<string, string>} Plotly's name for each trace. */
    this.uids = new Map();
    /** @type {string[]} Back to front. */
    this.layers = [];
    /** Plotly knows only the traces that it last drew, which is not enough for hovering. */
    this.isPartial = false;
    /** @type {(() => void)[]} */
    this.grafts = [];
    this.arrivals = new MutationObserver(() => this.arrange());
    for (const type of ["pointermove", "pointerdown"]) this.element.addEventListener(type, () => this.complete());
    /** @type {Panel | undefined} */
    this.shown = undefined;
    /** @type {[Panel, string[]] | undefined} */
    this.wanted = undefined;
    /** @type {Promise<void> | undefined} Settles when the figure shows what was last asked for. */
    this.drawing = undefined;
    /** How much larger the text is than designed, to stay legible on a shrunken stage. */
    this.boost = 1;
  }

  /**
   * Plotly draws once a display frame, so of the panels asked for meanwhile only the newest is drawn.
   * @param {Panel} panel
   * @param {string[]} layers
   * @param {boolean} mayWait New axes are slow to draw, so they can follow the next paint.
   */
  draw(panel, layers, mayWait) {
    this.wanted = [panel, layers];
    if (this.drawing) return;
    const waits = mayWait && this.shown && !same(this.shown.layout, panel.layout);
    this.run(waits ? new Promise((done) => requestAnimationFrame(() => setTimeout(done, 4))) : this.catchUp());
  }

  /** @param {Promise<void>} work */
  run(work) {
    this.drawing = work.finally(() => {
      this.drawing = undefined;
      if (this.wanted) this.run(this.catchUp());
    });
  }

  /** Makes the next drawing start afresh. */
  forget() {
    this.shown = undefined;
  }

  async remove() {
    this.wanted = undefined;
    await this.drawing;
    this.arrivals.disconnect();
    this.Plotly.purge(this.element);
  }

  /** @returns {Promise<void>} */
  async catchUp() {
    if (!this.wanted) return;
    const [[panel, layers], before] = [this.wanted, this.shown];
    [this.wanted, this.shown, this.layers] = [undefined, panel, layers];
    const { layer } = this;
    if (before && layer && same(before.layout, panel.layout)) await this.update(before, panel, layer);
    else await this.replot(panel);
  }

  get layer() {
    return this.element.querySelector(".scatterlayer");
  }

  /** @param {string} id Of a mark, whose group Plotly gives the class `trace` followed by this. */
  uid(id) {
    if (!this.uids.has(id)) this.uids.set(id, `t${this.uids.size}`);
    return this.uids.get(id);
  }

  /** @param {Panel} panel */
  traces(panel) {
    return this.layers.filter((id) => id in panel.traces).map((id) => this.trace(id, /** @type {Json} */ (panel.traces[id])));
  }

  /** @param {Panel} panel */
  async replot(panel) {
    this.isPartial = false;
    await this.Plotly.react(this.element, this.traces(panel), { ...this.layout(panel), datarevision: performance.now() }, CONFIG);
    narrowSchema(this.element);
    this.arrange();
  }

  /**
   * @param {Panel} before
   * @param {Panel} panel
   * @param {Element} layer
   */
  update(before, panel, layer) {
    for (const id of Object.keys(before.traces)) {
      if (id in panel.traces) continue;
      layer.querySelector(`.trace${this.uids.get(id)}`)?.remove();
      this.isPartial = true;
    }
    const traces = [];
    for (const [id, trace] of Object.entries(panel.traces)) {
      if (same(before.traces[id], trace)) continue;
      this.isPartial = true;
      const uid = this.uids.get(id);
      const planned = plan(before.traces[id], trace, layer.querySelector(`.trace${uid}`));
      if (!planned) traces.push(this.trace(id, trace));
      else if (planned.drawn.length) {
        traces.push({ ...this.trace(id, only(trace, planned.drawn)), uid: `few${uid}` });
        this.grafts.push(() => graft(layer.querySelector(`.tracefew${uid}`), layer.querySelector(`.trace${uid}`), planned));
      }
    }
    if (!traces.length) return undefined;
    // Plotly would move the traces that it redraws together, over or under those that it leaves alone.
    layer.insertBefore = (node) => node;
    this.arrivals.takeRecords();
    this.arrivals.observe(layer, { childList: true });
    return redraw(this.Plotly, this.element, traces, traces.length);
  }

  complete() {
    const traces = this.isPartial && !this.drawing && this.shown ? this.traces(this.shown) : [];
    if (!traces.length) return;
    this.isPartial = false;
    this.run(redraw(this.Plotly, this.element, traces, 1));
  }

  /** Puts what Plotly has just drawn where it belongs: a few points in their trace, and a new trace at its depth. */
  arrange() {
    for (const finish of this.grafts.splice(0)) finish();
    const { layer } = this;
    /** @type {Element | null} */
    let above = null;
    for (const id of this.layers.toReversed()) {
      const group = layer?.querySelector(`:scope > .trace${this.uids.get(id)}`);
      if (!group) continue;
      if (group.nextElementSibling !== above) Node.prototype.insertBefore.call(layer, group, above);
      above = group;
    }
    this.arrivals.takeRecords();
  }

  /**
   * @param {string} id
   * @param {Json} source
   * @returns {Json}
   */
  trace(id, source) {
    const { paint } = this.palette;
    const { marker, line, fillcolor, textfont } = source;
    return {
      ...source,
      uid: this.uid(id),
      ...(marker && { marker: { ...marker, color: paint(marker.color), line: { ...marker.line, color: paint(marker.line.color) } } }),
      ...(line && { line: { ...line, color: paint(line.color) } }),
      ...(fillcolor && { fillcolor: paint(fillcolor) }),
      ...(textfont && {
        textfont: {
          ...textfont,
          color: paint(textfont.color),
          size: textfont.size * this.boost,
          shadow: source.meta.halo ? ["1px 1px", "-1px 1px", "1px -1px", "-1px -1px"].map((at) => `${at} 1px ${paint("paper")}`).join() : "none",
        },
      }),
    };
  }

  /** @param {Panel} panel */
  layout({ layout }) {
    const { paint } = this.palette;
    const font = { family: this.palette.font, size: 12 * this.boost, color: paint("soft") };
    /** @param {Json} axis */
    const styled = (axis) => ({
      ...structuredClone(axis),
      title: { ...axis.title, font: { size: 13 * this.boost } },
      type: "linear",
      fixedrange: true,
      zeroline: false,
      tickangle: 0,
      // Otherwise Plotly lays out the whole page to measure each label.
      ticklabeloverflow: "allow",
      gridcolor: paint("line"),
    });
    return {
      ...layout,
      margin: { ...layout.margin, autoexpand: false },
      xaxis: styled(layout.xaxis),
      yaxis: styled(layout.yaxis),
      font,
      showlegend: false,
      dragmode: false,
      hovermode: "closest",
      hoverlabel: { bgcolor: paint("ink"), bordercolor: paint("ink"), align: "left", font: { ...font, size: 13, color: paint("paper") } },
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
    };
  }
}
