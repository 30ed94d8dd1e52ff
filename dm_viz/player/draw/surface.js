/** A plot as something to point at: where the pointer is, and which marks are under it. */
/** @import { Json, Panel } from "../types.js" */

/**
 * @typedef {[number, number]} XY
 * @typedef {{drag: string, index: number, at: XY}} Hit A point that can be dragged. `drag` says what that changes.
 */

export class Surface {
  /**
   * @param {HTMLElement} element The panel's, at its own size but perhaps scaled.
   * @param {Panel} panel
   */
  constructor(element, panel) {
    this.element = element;
    this.panel = panel;
    const { xaxis, yaxis, margin, width, height } = panel.layout;
    /** @type {[XY, XY]} The corners at the bottom left and top right, in the plot's units. */
    this.frame = [[xaxis.range[0], yaxis.range[0]], [xaxis.range[1], yaxis.range[1]]];
    this.area = { left: margin.l, top: margin.t, width: width - margin.l - margin.r, height: height - margin.t - margin.b };
  }

  /**
   * In the panel's own pixels.
   * @param {{clientX: number, clientY: number}} pointer
   * @returns {XY}
   */
  pixel({ clientX, clientY }) {
    const { left, top, width } = this.element.getBoundingClientRect();
    const scale = width / this.panel.layout.width;
    return [(clientX - left) / scale, (clientY - top) / scale];
  }

  /** @param {XY} pixel */
  holds([x, y]) {
    const { left, top, width, height } = this.area;
    return x >= left && x <= left + width && y >= top && y <= top + height;
  }

  /**
   * @param {XY} pixel
   * @returns {XY}
   */
  place([x, y]) {
    const [{ left, top, width, height }, [low, high]] = [this.area, this.frame];
    return [low[0] + ((x - left) / width) * (high[0] - low[0]), high[1] - ((y - top) / height) * (high[1] - low[1])];
  }

  /**
   * @param {XY} place
   * @returns {XY}
   */
  pixelOf([x, y]) {
    const [{ left, top, width, height }, [low, high]] = [this.area, this.frame];
    return [left + ((x - low[0]) / (high[0] - low[0])) * width, top + ((high[1] - y) / (high[1] - low[1])) * height];
  }

  /**
   * The nearest first, but a centre or a query before the rows that it may sit on.
   * @param {XY} pixel
   * @param {number} reach Pixels. A larger mark is hit anywhere inside it.
   */
  hits(pixel, reach) {
    /** @type {[number, Hit][]} */
    const found = [];
    for (const trace of isNominal(this.panel.layout) ? [] : Object.values(this.panel.traces)) {
      const { drag } = trace.meta;
      if (!drag) continue;
      /** @type {(number | null)[]} */ (trace.x).forEach((x, i) => {
        const at = /** @type {XY} */ ([x, trace.y[i]]);
        const gap = x === null || at[1] === null ? Infinity : distance(pixel, this.pixelOf(at));
        if (gap <= Math.max(reach, radius(trace, i))) found.push([gap + (drag === "data" ? 1000 : 0), { drag, index: i, at }]);
      });
    }
    return found.toSorted((a, b) => a[0] - b[0]).map(([, hit]) => hit);
  }

  /** Where all the rows or nodes are drawn. */
  places() {
    const traces = Object.values(this.panel.traces).filter((trace) => trace.meta.drag === "data");
    return traces.flatMap((trace) => trace.x.map((/** @type {number} */ x, /** @type {number} */ i) => [x, trace.y[i]]));
  }
}

/**
 * Categories are scattered around their ticks, so their places mean nothing.
 * @param {Json} layout
 */
export function isNominal({ xaxis, yaxis }) {
  return Boolean(xaxis?.tickvals?.length || yaxis?.tickvals?.length);
}

/** @param {Json} panel Or a patch to one. */
export function hasHandles({ traces }) {
  return Object.values(traces ?? {}).some((trace) => trace?.meta?.drag);
}

/**
 * @param {XY} a
 * @param {XY} b
 */
export function distance(a, b) {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}

/**
 * @param {Json} trace
 * @param {number} i
 */
function radius({ marker: { size } }, i) {
  return (Array.isArray(size) ? size[i] : size) / 2;
}
