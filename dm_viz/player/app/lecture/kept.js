/** The lecture, as the browser keeps it. Every change to it can be undone. */
/** @import { Json } from "../../types.js" */
import { store } from "../../store.js";

/**
 * @typedef {{title: string, scenes: Json[]}} Kept Its scenes are as dm_viz/app/lectures.py lists them.
 * @typedef {{lecture: Kept, subject?: string}} Earlier
 */

const DEPTH = 30;

/** @returns {Kept} */
export function lecture() {
  return store.get("lecture") ?? { title: "", scenes: [] };
}

/** @returns {Earlier[]} The latest last. */
function earlier() {
  return store.get("lecture-undo") ?? [];
}

export function lectureGiven() {
  return { lecture: lecture(), undo: earlier().length > 0 };
}

/** @returns {string[]} The digests of all the data that it needs, or would need after an undo. */
export function lectureData() {
  return [lecture(), ...earlier().map((one) => one.lecture)].flatMap(({ scenes }) => scenes.flatMap(({ data }) => data ?? []));
}

/**
 * @param {Partial<Kept>} changes
 * @param {string} [subject] Changes in a row to one subject, such as the letters of a caption, are undone together.
 */
export function changeLecture(changes, subject) {
  const [before, past] = [lecture(), earlier()];
  if (!subject || subject !== past.at(-1)?.subject) store.set("lecture-undo", [...past, { lecture: before, subject }].slice(-DEPTH));
  store.set("lecture", { ...before, ...changes });
}

/** @param {Json} head Scenes to go after the others, and their data. */
export function addScenes({ scenes, data, title }) {
  if (!scenes.length) return;
  for (const { digest, text } of data) store.setData(digest, text);
  changeLecture({ scenes: [...lecture().scenes, ...scenes], title: title ?? lecture().title });
}

export function undoLecture() {
  const past = earlier();
  const last = past.pop();
  if (!last) return;
  store.set("lecture", last.lecture);
  store.set("lecture-undo", past);
}
