/** The address, which says what is on display. Nothing else writes it. */
/** @import { Place } from "../types.js" */

/** Milliseconds between writes while the player runs or a slider is dragged. Safari refuses more than ten a second. */
const PAUSE = 120;
/** These belong to the page around the app, and stay whatever is shown. */
const STAYING = ["embed", "embed_options"];
const { pushState, replaceState } = History.prototype;

/** @typedef {{id: string, digest: string}} Version The entry of My data on display, and the data that it then held. */

/** Sends "write". */
export class Address extends EventTarget {
  /**
   * @param {URL} root The gallery's address, which ends in a slash.
   * @param {string[]} pages Those below it.
   */
  constructor(root, pages) {
    super();
    this.root = root;
    this.pages = pages;
    /** A lesson's name, "lecture", or "" for the gallery. */
    this.page = "";
    /** All but the position. */
    this.query = "";
    /** @type {{scene?: number, place?: Place}} Both count from 0. They move without the server being asked. */
    this.position = {};
    /** @type {Version | undefined} Kept with the history's entry. */
    this.version = undefined;
    /** The language of an address that names none. */
    this.usual = navigator.language.toLowerCase().startsWith("zh") ? "zh" : "en";
    this.timer = 0;
  }

  get lang() {
    const named = new URLSearchParams(this.query).get("lang")?.toLowerCase().slice(0, 2);
    return named === "en" || named === "zh" ? named : this.usual;
  }

  /** The query with the position. */
  get search() {
    const { scene, place } = this.position;
    const step = typeof place === "number" ? place + 1 : place;
    return [this.query, scene !== undefined && `scene=${scene + 1}`, step && `step=${step}`].filter(Boolean).join("&");
  }

  /** Until the server has read it, the query is as it was typed, with any position still in it. */
  read() {
    this.cancel();
    const path = location.pathname.slice(this.root.pathname.length).replace(/\/$/, "");
    this.page = this.pages.includes(path) ? path : "";
    this.query = location.search.slice(1);
    this.position = {};
    this.version = history.state?.version;
  }

  /** @param {Record<string, string | undefined>} changes No value removes a parameter. */
  set(changes) {
    this.query = changed(this.query, changes);
  }

  /** @param {boolean} [isNew] Makes a new entry, so that Back returns to the last. */
  write(isNew = false) {
    this.cancel();
    const staying = [...new URLSearchParams(location.search)].filter(([name]) => STAYING.includes(name));
    const kept = this.query.includes("embed=") ? "" : String(new URLSearchParams(staying));
    const url = new URL(`${this.page}?${[this.search, kept].filter(Boolean).join("&")}`, this.root);
    const state = { version: this.version };
    if (url.href === location.href && JSON.stringify(state) === JSON.stringify(history.state)) return;
    (isNew && url.href !== location.href ? pushState : replaceState).call(history, state, "", url);
    this.usual = this.lang;
    this.dispatchEvent(new Event("write"));
  }

  writeSoon() {
    this.timer ||= window.setTimeout(() => this.write(), PAUSE);
  }

  /** Before the learner leaves this entry. */
  flush() {
    if (this.timer) this.write();
  }

  cancel() {
    clearTimeout(this.timer);
    this.timer = 0;
  }
}

/**
 * @param {string} query
 * @param {Record<string, string | undefined>} changes
 */
export function changed(query, changes) {
  const parameters = new URLSearchParams(query);
  for (const [name, value] of Object.entries(changes)) {
    if (value === undefined) parameters.delete(name);
    else parameters.set(name, value);
  }
  return String(parameters);
}
