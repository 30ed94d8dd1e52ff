/** What can be undone: each drag, stroke or edited table, as the run before it and the run after it. */
import { newId, store } from "../../store.js";

/**
 * @typedef {{page: string, query: string, example: string, digest: string}} Run One of `example` and `digest` is empty.
 * @typedef {{id: string, from: Run, to: Run, set?: string, isUndone: boolean, at: number}} Edit
 */

const KEPT = 100;

/** @returns {Edit[]} The latest done or undone first. */
export function allEdits() {
  return store.all("edit").toSorted((a, b) => b.at - a.at);
}

/**
 * An edit of own data can be taken back in any lesson. Any other belongs to the lesson that it was made in.
 * @param {Run} run
 * @param {boolean} isUndone
 * @returns {Edit[]} Those that ended at this run's data, or were undone to it.
 */
function reaching(run, isUndone) {
  return allEdits().filter((edit) => {
    const [here, there] = isUndone ? [edit.from, edit.to] : [edit.to, edit.from];
    const isOfData = Boolean(here.digest && there.digest) && here.digest !== there.digest;
    const isHere = here.digest === run.digest && here.example === run.example && (isOfData || here.page === run.page);
    return edit.isUndone === isUndone && isHere;
  });
}

/**
 * @param {Run} run
 * @param {string} way "undo" or "redo".
 */
export function nextEdit(run, way) {
  return reaching(run, way === "redo").at(0);
}

/** @param {Edit} edit */
function put({ id, ...edit }) {
  store.set(`edit/${id}`, { ...edit, at: Math.max(Date.now(), (allEdits()[0]?.at ?? 0) + 1) });
}

/**
 * @param {Run} from
 * @param {Run} to
 * @param {string | undefined} set
 */
export function recordEdit(from, to, set) {
  forgetEdits([...reaching(from, true), ...allEdits().slice(KEPT - 1)]);
  put({ id: newId(), from, to, set, isUndone: false, at: 0 });
}

/** @param {Edit} edit It has been undone, or done again. */
export function turnEdit(edit) {
  put({ ...edit, isUndone: !edit.isUndone });
}

/** @param {Edit[]} edits */
export function forgetEdits(edits) {
  for (const { id } of edits) store.set(`edit/${id}`, undefined);
}
