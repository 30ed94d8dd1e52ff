/** Gathers the several runs that a component shows. feed.py is the other end. */
/** @import { Component } from "../bridge.js" */
/** @import { Json, Note } from "../../player/types.js" */
import { inflate } from "../../player/index.js";

const PAUSE = 60;
/** A request that has waited this long no longer holds back a newer one. */
const PATIENCE = 1500;
let serial = 0;

export class Feed {
  /** @param {Component} component */
  constructor({ parentElement, setStateValue }) {
    this.parent = parentElement;
    this.setStateValue = setStateValue;
    /** @type {Map<string, Uint8Array<ArrayBuffer> | Note[]>} Each run, gzipped, or why there is none. */
    this.held = new Map();
    /** @type {Json} */
    this.head = {};
    /** @type {object[]} */
    this.actions = [];
    this.isWaiting = false;
    this.timer = 0;
  }

  /** The server has answered all that the learner has done. */
  get isCurrent() {
    return !this.isWaiting && !this.actions.length;
  }

  get isComplete() {
    return this.head.runs.every((/** @type {string} */ key) => this.held.has(key));
  }

  /**
   * @param {string} key
   * @returns {Promise<any>} The run, or an array of notes, or nothing yet.
   */
  async run(key) {
    const held = this.held.get(key);
    return held instanceof Uint8Array ? inflate(held) : held;
  }

  /** @param {object} action */
  ask(action) {
    this.actions.push(action);
    if (!this.isWaiting) this.send();
  }

  send() {
    clearTimeout(this.timer);
    this.isWaiting = true;
    this.setStateValue("request", { serial: ++serial, held: [...this.held.keys()], actions: this.actions.splice(0) });
    this.timer = window.setTimeout(() => (this.actions.length ? this.send() : (this.isWaiting = false)), PATIENCE);
  }

  /** @param {Uint8Array<ArrayBuffer>} data */
  async receive(data) {
    let at = data.indexOf(10) + 1;
    const before = this.head;
    const head = (this.head = JSON.parse(new TextDecoder().decode(data.subarray(0, at))));
    if (before.session && before.session !== head.session && (await this.restore(before))) return;
    for (const [key, length] of head.parts ?? []) this.held.set(key, data.slice(at, (at += length)));
    for (const [key, notes] of Object.entries(head.refused ?? {})) this.held.set(key, notes);
    for (const key of this.held.keys()) if (!head.runs.includes(key)) this.held.delete(key);
    if (head.serial >= serial) this.isWaiting = false;
    await this.show();
    if (this.isWaiting) return;
    clearTimeout(this.timer);
    if (this.actions.length) this.send();
    else if (!this.isComplete) this.timer = window.setTimeout(() => this.send(), PAUSE);
  }

  /**
   * The server has been restarted, or has forgotten the learner.
   * @param {Json} _before The last reply from before that.
   * @returns {Promise<boolean>} Whether it has been told what to show.
   */
  async restore(_before) {
    return false;
  }

  async show() {}

  remove() {
    clearTimeout(this.timer);
  }
}

/**
 * A component's default export. Streamlit calls it again, on the same element, whenever the data or the theme changes.
 * @param {new (component: Component) => Feed} Kind
 */
export function mounter(Kind) {
  /** @type {WeakMap<HTMLElement, {feed: Feed, received: Promise<void>}>} */
  const mounted = new WeakMap();
  return (/** @type {Component} */ component) => {
    const { parentElement, data, setStateValue } = component;
    const { feed, received } = mounted.get(parentElement) ?? { feed: new Kind(component), received: Promise.resolve() };
    feed.setStateValue = setStateValue;
    mounted.set(parentElement, { feed, received: received.then(() => feed.receive(data)).catch(reportError) });
    return () => {
      mounted.delete(parentElement);
      feed.remove();
    };
  };
}
