/** Scenes from patches. Nothing here touches the page. */
/** @import { Json, Recording, Scene } from "./types.js" */

/**
 * The patched value. It shares with `value` all that did not change.
 * @param {any} value
 * @param {any} patch
 * @returns {any}
 */
export function apply(value, patch) {
  if (typeof patch !== "object" || patch === null || Array.isArray(patch)) return patch;
  if (patch.$) {
    const [length, positions, values] = patch.$;
    const list = value.slice(0, length);
    for (let i = 0; i < positions.length; i++) list[positions[i]] = values[i];
    return list;
  }
  /** @type {Json} */
  const result = typeof value === "object" && !Array.isArray(value) ? { ...value } : {};
  for (const [key, change] of Object.entries(patch)) {
    if (change === null) delete result[key];
    else result[key] = apply(result[key], change);
  }
  return result;
}

/**
 * @param {any} a
 * @param {any} b
 * @returns {boolean}
 */
export function same(a, b) {
  if (a === b) return true;
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return false;
  if (Array.isArray(a)) return a.length === b.length && a.every((item, i) => same(item, b[i]));
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => same(a[key], b[key]));
}

/** A recording's scenes, each worked out once. */
export class Reel {
  /** @param {Recording} recording */
  constructor(recording) {
    this.recording = recording;
    /** @type {Scene[]} */
    this.scenes = [];
  }

  /**
   * @param {number} step
   * @returns {Scene | undefined} Nothing for a step that a preview lacks.
   */
  at(step) {
    const { first, frames } = this.recording;
    while (this.scenes.length < Math.min(step - first + 1, frames.length)) {
      this.scenes.push(apply(this.scenes.at(-1), frames[this.scenes.length]));
    }
    return this.scenes[step - first];
  }
}

/**
 * @param {BlobPart} gzipped
 * @returns {Promise<any>}
 */
export function inflate(gzipped) {
  return new Response(new Blob([gzipped]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}
