/**
 * All that the player knows of Plotly's insides. For any change, Plotly checks every trace against its whole schema, and
 * restyles every point of a trace. These spare it that. A browser test compares what they give with a fresh plot.
 */
/** @import { Json } from "./types.js" */

const AT_ONCE = { mode: "immediate", transition: { duration: 0 }, frame: { duration: 0, redraw: false } };
/** The attributes that dm_viz/views/traces.py can give a value for each point. */
const PER_POINT = {
  x: true,
  y: true,
  text: true,
  hovertext: true,
  textfont: { color: true },
  marker: { color: true, symbol: true, size: true, opacity: true, line: { color: true } },
};

/**
 * Makes `traces` all that Plotly knows of, and draws the first `count` of them. Other traces stay on the screen.
 * @param {any} Plotly
 * @param {any} figure
 * @param {Json[]} traces
 * @param {number} count
 * @returns {Promise<void>}
 */
export function redraw(Plotly, figure, traces, count) {
  const { _module } = figure._fullData[0];
  figure.data = traces;
  figure._fullData = traces.map(({ uid }) => ({ _module, uid, _input: { uid } }));
  return Plotly.animate(figure, { data: traces.slice(0, count).map(() => ({})) }, AT_ONCE);
}

/** @param {Element | null} group A trace's. */
const marks = (group) => group?.querySelectorAll(":scope > .points > *, :scope > .text > *") ?? [];

/**
 * @typedef {object} Plan
 * @property {number[]} drawn The points for Plotly to draw.
 * @property {Map<number, number>} copies For each point that changed, which of those it now looks like.
 */

/**
 * Many points often change in the same way, such as to one cluster's colour, and then only one of them need be drawn.
 * @param {Json | undefined} before
 * @param {Json} after
 * @param {Element | null} group
 * @returns {Plan | undefined} Nothing if the whole trace may as well be drawn.
 */
export function plan(before, after, group) {
  const { x, y, mode, marker } = after;
  if (mode === "lines" || before?.x.length !== x.length || marks(group).length !== x.length) return undefined;
  /** @type {Set<number>} */
  const changed = new Set();
  /** @type {(a: any, b: any) => boolean} Whether they differ only point by point. */
  const compare = (a, b) => {
    if (a === b) return true;
    if (Array.isArray(a) || Array.isArray(b)) {
      for (let i = 0; i < x.length; i++) if (item(a, i) !== item(b, i)) changed.add(i);
      return true;
    }
    return a?.constructor === Object && b?.constructor === Object && Object.keys({ ...a, ...b }).every((key) => compare(a[key], b[key]));
  };
  const looks = ["x", "y", "mode", "marker", "text", "textfont", "textposition"];
  if (x.includes(null) || y.includes(null) || !looks.every((key) => compare(before?.[key], after[key]))) return undefined;
  const styles = marker && [marker.color, marker.symbol, marker.size, marker.opacity, marker.line.color].filter(Array.isArray);
  /** @type {Plan} */
  const found = { drawn: [], copies: new Map() };
  const first = new Map();
  for (const i of changed) {
    const look = styles && x[i] === before?.x[i] && y[i] === before?.y[i] ? styles.map((/** @type {any[]} */ all) => all[i]).join() : i;
    if (!first.has(look)) first.set(look, found.drawn.push(i) - 1);
    found.copies.set(i, first.get(look));
  }
  return found.drawn.length < 0.7 * x.length ? found : undefined;
}

/** @type {(value: any, i: number) => unknown} */
const item = (value, i) => (Array.isArray(value) ? value[i] : value);

/**
 * A trace, or a part of one, with only these points.
 * @param {any} value
 * @param {number[]} points
 * @returns {any}
 */
export function only(value, points) {
  if (Array.isArray(value)) return points.map((i) => value[i]);
  return value?.constructor === Object ? Object.fromEntries(Object.entries(value).map(([key, part]) => [key, only(part, points)])) : value;
}

/**
 * Copies the points that Plotly drew as a trace of their own to their places in the whole trace.
 * @param {Element | null} few
 * @param {Element | null} whole
 * @param {Plan} planned
 */
export function graft(few, whole, { drawn, copies }) {
  const [fresh, old] = [marks(few), marks(whole)];
  for (const [at, from] of copies) {
    const [stale, copy] = /** @type {Element[]} */ ([old[at], fresh[from]?.cloneNode(true)]);
    if (drawn[from] !== at) copy.setAttribute("transform", stale.getAttribute("transform") ?? "");
    stale.replaceWith(copy);
  }
  few?.remove();
}

/** @type {WeakSet<object>} */
const narrowed = new WeakSet();

/**
 * Plotly looks for per-point values under each of some 300 attributes. This leaves it only those that we use.
 * @param {any} figure
 */
export function narrowSchema(figure) {
  const scatter = figure._fullData[0]?._module;
  if (!scatter || narrowed.has(scatter)) return;
  narrowed.add(scatter);
  scatter.attributes = picked(scatter.attributes, PER_POINT);
}

/**
 * @param {Json} attributes
 * @param {Json} wanted
 * @returns {Json}
 */
function picked(attributes, wanted) {
  return Object.fromEntries(Object.entries(wanted).map(([key, inner]) => [key, inner === true ? attributes[key] : picked(attributes[key], inner)]));
}
