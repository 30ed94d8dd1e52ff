/** The questions that the learner has tried or has been shown, so that none is scored twice, even after a reload. */
/** @import { Recording } from "../types.js" */
import { store } from "../store.js";

/** @typedef {"tried" | "shown"} How */

/** For each lesson. */
const KEPT = 600;

/**
 * @param {Recording} recording
 * @returns {Map<string | undefined, How>} By the question's key, the newest last.
 */
function all({ lesson }) {
  return new Map(store.get(`met/${lesson}`));
}

/**
 * @param {Recording} recording
 * @param {number} step
 */
export function met(recording, step) {
  return all(recording).get(recording.keys[step]);
}

/**
 * @param {Recording} recording
 * @param {number} step
 * @param {How} how
 */
export function meet(recording, step, how) {
  if (met(recording, step) === "shown") return;
  store.set(`met/${recording.lesson}`, [...all(recording).set(recording.keys[step], how)].slice(-KEPT));
}

/**
 * @param {Recording} recording
 * @param {number[]} [steps] By default, every question of the lesson.
 */
export function forget(recording, steps) {
  const kept = steps ? all(recording) : new Map();
  for (const step of steps ?? []) kept.delete(recording.keys[step]);
  store.set(`met/${recording.lesson}`, [...kept]);
}
