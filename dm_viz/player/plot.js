/** One Plotly figure, redrawing only the traces that changed. */
/** @import { Json, Panel } from "./types.js" */
/** @import { Palette } from "./palette.js" */
import { el } from "./dom.js";
import { same } from "./patch.js";

const CONFIG = { displayModeBar: false, showSendToCloud: false, showTips: false, doubleClick: false };
const AT_ONCE = { mode: "immediate", transition: { duration: 0 }, frame: { duration: 0, redraw: false } };

export class Plot {
  /**
   * @param {any} Plotly
   * @param {Palette} palette
   */
  constructor(Plotly, palette) {
    this.Plotly = Plotly;
    this.palette = palette;
    this.element = el("div", { className: "dm-plot" });
    /** @type {string[]} The traces in the figure, of which some may be empty. */
    this.ids = [];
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
   */
  draw(panel, layers) {
    this.wanted = [panel, layers];
    this.drawing ??= this.catchUp().finally(() => (this.drawing = undefined));
  }

  /** Makes the next drawing start afresh. */
  forget() {
    this.shown = undefined;
  }

  async remove() {
    this.wanted = undefined;
    await this.drawing;
    this.Plotly.purge(this.element);
  }

  /** @returns {Promise<void>} */
  async catchUp() {
    if (!this.wanted) return;
    const [[panel, layers], before] = [this.wanted, this.shown];
    [this.wanted, this.shown] = [undefined, panel];
    if (before && same(before.layout, panel.layout) && layers.every((id) => this.ids.includes(id))) {
      await this.update(before, panel);
    } else {
      this.ids = layers;
      this.holdOrder(false);
      await this.Plotly.react(this.element, layers.map((id) => this.trace(panel, id)), this.layout(panel), CONFIG);
    }
    return this.catchUp();
  }

  /**
   * @param {Panel} before
   * @param {Panel} panel
   */
  update(before, panel) {
    const changed = this.ids.filter((id) => !same(before.traces[id], panel.traces[id]));
    if (!changed.length) return undefined;
    this.holdOrder(true);
    const frame = { data: changed.map((id) => this.trace(panel, id)), traces: changed.map((id) => this.ids.indexOf(id)) };
    return this.Plotly.animate(this.element, frame, AT_ONCE);
  }

  /**
   * When it redraws some traces, Plotly moves them together, over or under those that it leaves alone.
   * @param {boolean} held
   */
  holdOrder(held) {
    const layer = this.element.querySelector(".scatterlayer");
    if (layer) layer.insertBefore = held ? (node) => node : Node.prototype.insertBefore;
  }

  /**
   * @param {Panel} panel
   * @param {string} id
   * @returns {Json}
   */
  trace(panel, id) {
    const source = panel.traces[id];
    const uid = `t${this.ids.indexOf(id)}`;
    if (!source) return { uid, x: [null], y: [null], mode: "lines", fill: "none", hoverinfo: "skip", hovertemplate: "" };
    const { paint } = this.palette;
    const { marker, line, fillcolor, textfont } = source;
    return {
      hovertemplate: "",
      fill: "none",
      ...source,
      uid,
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
    const font = { family: getComputedStyle(this.palette.probe).fontFamily, size: 12 * this.boost, color: paint("soft") };
    /** @param {Json} axis */
    const styled = (axis) => ({
      ...structuredClone(axis),
      title: { ...axis.title, font: { size: 13 * this.boost } },
      type: "linear",
      fixedrange: true,
      zeroline: false,
      tickangle: 0,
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
