/** Joins the player to the server, and keeps the address bar up to date. watch.py is the other end. */
/** @import { Note, Place, Recording, Settings } from "../player/types.js" */
import { createPlayer, inflate } from "../player/index.js";
import { Practise } from "./practise.js";

/**
 * @typedef {object} Head
 * @property {string} session
 * @property {string} lesson
 * @property {number} serial The latest request that this reply takes into account.
 * @property {"whole" | "preview" | "pending" | "nothing"} content
 * @property {string} working How far a long run has got.
 * @property {string} move
 * @property {Place} place
 * @property {boolean} play
 * @property {Note[]} notes
 * @property {string} query
 * @property {object} offer What the drawing tools can do.
 * @property {object | null} practise What the Practise view needs, if it is on display.
 * @property {string} [keep] Data too large for the address, to give back if the server forgets it.
 *
 * @typedef {{data: Uint8Array<ArrayBuffer>, parentElement: HTMLElement, setStateValue: (name: string, value: unknown) => void}} Component
 */

/** After a held slider has been still for this many milliseconds, the rest of its run is asked for. */
const SETTLE = 150;
/** Between asking for a run that is not ready and asking again. */
const [SHORTEST_PAUSE, LONGEST_PAUSE] = [40, 2500];
/** A request that has waited this long no longer holds back a newer one. */
const PATIENCE = 400;

/** What outlives a player: the learner may look at another view and come back. */
const memory = { session: "", lesson: "", move: "", query: "", kept: "", serial: 0, place: /** @type {Place} */ (0) };

class Bridge {
  /** @param {Component} component */
  constructor({ parentElement, setStateValue }) {
    this.setStateValue = setStateValue;
    this.player = createPlayer(parentElement, Reflect.get(window, "Plotly"), { live: true, keys: document });
    new Practise(this.player).attach();
    /** @type {Settings} Changes that the server has not yet answered. */
    this.settings = {};
    /** @type {object[]} */
    this.actions = [];
    /** @type {"preview" | "whole" | undefined} What to ask for as soon as the server is free. */
    this.wanted = undefined;
    this.askedAt = 0;
    this.pause = SHORTEST_PAUSE;
    this.isToPlay = false;
    this.timers = { settle: 0, retry: 0, address: 0 };
    this.received = Promise.resolve();
    /** @type {Uint8Array | undefined} */
    this.data = undefined;

    this.player.addEventListener("change", (event) => {
      const { settings, dragging } = /** @type {CustomEvent} */ (event).detail;
      Object.assign(this.settings, settings);
      this.want(dragging ? "preview" : "whole");
    });
    this.player.addEventListener("action", (event) => {
      const { dragging, ...action } = /** @type {CustomEvent} */ (event).detail;
      this.actions.push(action);
      this.want(dragging ? "preview" : "whole");
    });
    this.player.addEventListener("step", () => {
      memory.place = this.player.place;
      this.timers.address ||= window.setTimeout(() => this.writeAddress(), 120);
    });
  }

  /** @param {"preview" | "whole"} what */
  want(what) {
    this.wanted = what;
    clearTimeout(this.timers.settle);
    this.flush();
  }

  /** One request is out at a time, so the newest value never queues behind old ones. */
  flush() {
    clearTimeout(this.timers.retry);
    if (!this.wanted) return;
    const wait = this.askedAt ? this.askedAt + PATIENCE - performance.now() : 0;
    if (wait > 0) this.timers.retry = window.setTimeout(() => this.flush(), wait);
    else this.send({ whole: this.wanted === "whole" });
  }

  /** @param {object} request */
  send(request) {
    const { settings, actions } = this;
    [this.wanted, this.askedAt] = [undefined, performance.now()];
    this.actions = [];
    this.player.working(true);
    this.setStateValue("request", { serial: ++memory.serial, lesson: memory.lesson, settings: { ...settings }, actions, place: memory.place, ...request });
  }

  /** @param {Uint8Array<ArrayBuffer>} data */
  async receive(data) {
    const end = data.indexOf(10);
    /** @type {Head} */
    const head = JSON.parse(new TextDecoder().decode(data.subarray(0, end)));
    const body = data.subarray(end + 1);
    const forgotten = memory.session !== head.session && memory.lesson === head.lesson && memory.query;
    if (memory.lesson !== head.lesson) [this.settings, this.wanted, this.askedAt] = [{}, undefined, 0];
    Object.assign(memory, { session: head.session, lesson: head.lesson, kept: head.keep ?? memory.kept });
    if (forgotten) return this.send({ whole: true, restore: memory.query.replace(/^data=kept/, `data=${memory.kept}`) });

    /** @type {Recording | undefined} */
    const recording = !body.length ? undefined : head.content === "whole" ? await inflate(body) : JSON.parse(new TextDecoder().decode(body));
    const moved = head.move !== memory.move;
    if (head.serial >= memory.serial || moved) this.askedAt = 0;
    const behind = Boolean(this.wanted || this.askedAt);
    if (!behind) this.settings = {};
    this.flush();
    const unfinished = head.content === "preview" || head.content === "pending";
    this.pause = head.content === "pending" ? Math.min(1.8 * this.pause, LONGEST_PAUSE) : SHORTEST_PAUSE;
    const held = this.player.root.querySelector(":active");
    if (!behind && unfinished) this.timers.settle = window.setTimeout(() => this.want("whole"), held ? Math.max(SETTLE, this.pause) : this.pause);
    this.player.working(behind || unfinished, head.working);

    if (moved) {
      this.player.pause();
      Object.assign(memory, { move: head.move, place: head.place });
    }
    memory.query = head.query;
    this.player.dispatchEvent(new CustomEvent("offer", { detail: head.offer }));
    this.player.dispatchEvent(new CustomEvent("practise", { detail: head.practise }));
    if (recording) this.player.load({ ...recording, notes: [...head.notes, ...recording.notes] }, memory.place, behind);
    else if (!unfinished) this.player.refuse(head.notes, moved);
    if (moved) this.isToPlay = head.play;
    if (this.isToPlay && head.content === "whole") this.player.play(true);
    this.isToPlay &&= unfinished;
    if (!behind) this.timers.address ||= window.setTimeout(() => this.writeAddress(), unfinished ? 120 : 0);
    return undefined;
  }

  writeAddress() {
    this.timers.address = 0;
    if (!this.player.root.isConnected || !location.pathname.endsWith(`/${memory.lesson}`) || !memory.query) return;
    const embedded = new URLSearchParams(location.search).has("embed") ? "&embed=true" : "";
    const search = `?${memory.query}&step=${this.player.step + 1}${embedded}`;
    if (search !== location.search) history.replaceState(history.state, "", search);
  }

  remove() {
    for (const timer of Object.values(this.timers)) clearTimeout(timer);
    this.player.remove();
  }
}

/** @type {WeakMap<HTMLElement, Bridge>} */
const bridges = new WeakMap();

/**
 * Streamlit calls this again, on the same element, whenever the data or the theme changes.
 * @param {Component} component
 */
export default function mount(component) {
  const { parentElement, data, setStateValue } = component;
  const bridge = bridges.get(parentElement) ?? new Bridge(component);
  bridges.set(parentElement, bridge);
  bridge.setStateValue = setStateValue;
  if (bridge.data === data) requestAnimationFrame(() => bridge.player.stage.restyle());
  else bridge.received = bridge.received.then(() => bridge.receive(data)).catch(reportError);
  bridge.data = data;
  return () => {
    bridges.delete(parentElement);
    bridge.remove();
  };
}
