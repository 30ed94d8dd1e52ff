/** Keeps the learner's data in step with what the replies say is on display. */
/** @import { Address, Version } from "./address.js" */
/** @import { Run } from "./own/edits.js" */
/** @import { Json } from "../types.js" */
import { store } from "../store.js";
import { changed } from "./address.js";
import { lectureData } from "./lecture/kept.js";
import { allEdits, forgetEdits, nextEdit, recordEdit, turnEdit } from "./own/edits.js";
import { addSet, allSets, changeSet, forgetRemoved, listedSets, setOf } from "./own/sets.js";

const EDITS = ["draw", "sheet"];

export class Keeper {
  /** @param {Address} address */
  constructor(address) {
    this.address = address;
    /** @type {Run} */
    this.run = { page: "", query: "", example: "", digest: "" };
    /** @type {string | undefined} The data set that follows the learner to other lessons, until they choose an example. */
    this.brought = undefined;
    /** @type {Map<string, {query: string, version?: Version}>} Where each lesson was left. */
    this.visits = new Map();
  }

  /** The entry of My data that is on display. */
  get set() {
    return setOf(this.address.version?.id);
  }

  /** Deletes the data that nothing needs any more. */
  static tidy() {
    const gone = forgetRemoved();
    forgetEdits(allEdits().filter(({ set }) => set && gone.includes(set)));
    const edited = allEdits().flatMap(({ from, to }) => [from.digest, to.digest]);
    const needed = new Set([...allSets().map(({ digest }) => digest), ...edited, ...lectureData()]);
    for (const digest of store.data.keys()) if (!needed.has(digest)) store.setData(digest, undefined);
  }

  /**
   * Brings the address up to date if its data set has been edited since it was written.
   * @param {boolean} mayBring The learner chose the lesson, and not what it shows.
   * @returns {Json | undefined} The change that the server has to make on entering.
   */
  entering(mayBring) {
    const { address, set } = this;
    const brought = mayBring && this.brought !== set?.id ? setOf(this.brought) : undefined;
    const isEdited = Boolean(set) && set?.digest !== address.version?.digest;
    if (set && isEdited) address.set({ data: `kept.${set.digest}` });
    if (!mayBring && !isEdited) return undefined;
    return { name: "enter", isEdited, brought: brought && { id: brought.id, digest: brought.digest, kind: brought.kind } };
  }

  /**
   * @param {string} page
   * @returns {{query: string, version?: Version}} Its data and settings as they were left, unless that data was removed.
   */
  lastVisit(page) {
    const { query = "", version } = this.visits.get(page) ?? {};
    if (version && !setOf(version.id)) return { query: "" };
    const viewing = [...new URLSearchParams(query).keys()].filter((name) => /^(view|try|with(\..*)?)$/.test(name));
    return { query: changed(query, Object.fromEntries(viewing.map((name) => [name, undefined]))), version };
  }

  /**
   * @param {string} id
   * @returns {Json | undefined} The change that shows this data set.
   */
  turnTo(id) {
    const set = setOf(id);
    return set && { name: "mine", id, digest: set.digest };
  }

  /**
   * @param {string} way "undo" or "redo".
   * @returns {Json | undefined} The change that does it.
   */
  travel(way) {
    const edit = nextEdit(this.run, way);
    if (!edit) return undefined;
    const [wanted, left] = edit.isUndone ? [edit.to, edit.from] : [edit.from, edit.to];
    return { name: "travel", lesson: wanted.page, wanted: wanted.query, left: left.query, edit };
  }

  get offer() {
    return { undo: Boolean(nextEdit(this.run, "undo")), redo: Boolean(nextEdit(this.run, "redo")) };
  }

  /**
   * @param {Json} head
   * @param {Json | undefined} change What it answers.
   * @param {string} [linked] The name for data that has come by a link, if the address is a new one.
   */
  note(head, change, linked) {
    const { page, query, example = "", data, made } = head;
    const [before, run] = [this.run, { page, query, example, digest: data?.digest ?? "" }];
    if (data?.text) store.setData(data.digest, data.text);
    const id = data && this.holder(head, change, linked);
    this.address.version = id && { id, digest: data.digest };
    const isEdit = EDITS.includes(change?.name) && (!made || made.is_edit) && query !== before.query;
    if (isEdit) recordEdit(before, run, id);
    if (change?.edit) turnEdit(change.edit);
    if (id) this.brought = id;
    else if (example && change?.name !== "enter" && (example !== before.example || page !== before.page)) this.brought = undefined;
    this.visits.set(page, { query, version: this.address.version });
    this.run = run;
  }

  /**
   * The data set that holds the data now on display. An edit moves a set on only from the data that the set still
   * has, so an edit in another tab is never overwritten.
   * @param {Json} head
   * @param {Json | undefined} change
   * @param {string} [linked]
   * @returns {string | undefined}
   */
  holder({ data, made }, change, linked) {
    const { set, run } = this;
    const chosen = setOf(change?.id ?? change?.brought?.id);
    if (chosen?.digest === data.digest) return chosen?.id;
    if (set && data.digest === this.address.version?.digest) return set.id;
    if ((made?.is_edit || change?.edit) && set?.digest === run.digest) {
      changeSet(set.id, { digest: data.digest });
      return set.id;
    }
    const same = [set, ...listedSets()].find((one) => one?.digest === data.digest);
    const name = made?.name ?? linked;
    return same?.id ?? (name && addSet(name, data, made?.remarks ?? (made?.is_edit && set ? set.remarks : {})));
  }
}
