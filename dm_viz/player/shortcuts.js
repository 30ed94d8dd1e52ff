/**
 * All that the player knows of Plotly's insides. For any change, Plotly checks every trace against its whole schema, and
 * restyles every point of a trace. These spare it that. A browser test compares what they give with a fresh plot.
 */
/** @import { Json } from "./types.js" */
import { same } from "./patch.js";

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
 * The positions of the points or labels that look different, if they are few and all else is the same.
 * @param {Json | undefined} before
 * @param {Json} after
 * @param {Element | null} group
 * @returns {number[] | undefined}
 */
export function fewChanged(before, after, group) {
  const { length } = after.x;
  if (after.mode === "lines" || before?.x.length !== length || marks(group).length !== length) return undefined;
  /** @type {Set<number>} */
  const changed = new Set();
  /** @type {(a: any, b: any) => boolean} Whether they differ only point by point. */
  const compare = (a, b) => {
    if (a === b) return true;
    if (Array.isArray(a) && Array.isArray(b)) {
      b.forEach((value, i) => value === a[i] || changed.add(i));
      return !b.includes(null);
    }
    return a?.constructor === Object && b?.constructor === Object && Object.keys({ ...a, ...b }).every((key) => compare(a[key], b[key]));
  };
  const looks = ["x", "y", "mode", "marker", "text", "textfont", "textposition"];
  const isFew = same(before?.meta, after.meta) && looks.every((key) => compare(before?.[key], after[key])) && changed.size < 0.7 * length;
  return isFew ? [...changed] : undefined;
}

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
 * Moves the points that Plotly drew as a trace of their own to their places in the whole trace.
 * @param {Element | null} few
 * @param {Element | null} whole
 * @param {number[]} points
 */
export function graft(few, whole, points) {
  const [fresh, old] = [marks(few), marks(whole)];
  points.forEach((at, i) => old[at]?.replaceWith(/** @type {Element} */ (fresh[i])));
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
