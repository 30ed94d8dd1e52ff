/** My data: named data sets. Each names its present data by a digest, under which the store has the data itself. */
/** @import { Json } from "../../types.js" */
import { newId, store } from "../../store.js";

/**
 * @typedef {object} DataSet
 * @property {string} id
 * @property {string} name
 * @property {string} kind
 * @property {string} digest
 * @property {Record<string, string[]>} remarks How it was read, in each language.
 * @property {number} added
 * @property {number} [removed] When. It can be brought back for a day.
 */

const DAY = 86_400_000;

/** @returns {DataSet[]} The newest first, with those that were removed. */
export function allSets() {
  return store.all("set").toSorted((a, b) => b.added - a.added);
}

export function listedSets() {
  return allSets().filter(({ removed }) => !removed);
}

/** @param {string | undefined} id */
export function setOf(id) {
  return listedSets().find((set) => set.id === id);
}

/**
 * @param {string} id
 * @param {Partial<DataSet>} changes
 */
export function changeSet(id, changes) {
  store.set(`set/${id}`, { ...store.get(`set/${id}`), ...changes });
}

/**
 * A name that is taken gets a number.
 * @param {string} name
 * @param {Json} data
 * @param {DataSet["remarks"]} remarks
 */
export function addSet(name, { digest, kind }, remarks) {
  const taken = new Set(allSets().map((set) => set.name));
  let free = name;
  for (let number = 2; taken.has(free); number++) free = `${name} ${number}`;
  const id = newId();
  changeSet(id, { name: free, kind, digest, remarks, added: Date.now() });
  return id;
}

/** @returns {string[]} The ids of those that have been removed for long enough, and are now gone. */
export function forgetRemoved() {
  const gone = allSets().filter(({ removed }) => removed && removed < Date.now() - DAY);
  for (const { id } of gone) store.set(`set/${id}`, undefined);
  return gone.map(({ id }) => id);
}
