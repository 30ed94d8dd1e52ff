/**
 * Sends the learner's changes to the app one at a time, each with the address that the last one led to, and passes the
 * replies to the screen. dm_viz/app is the other end.
 */
/** @import { Address } from "./address.js" */
/** @import { Line, Message } from "./line.js" */
/** @import { Json, Note, Place } from "../types.js" */
import { inflate } from "../patch.js";
import { store } from "../store.js";
import { changed } from "./address.js";
import { Keeper } from "./keeper.js";
import { lectureGiven } from "./lecture/kept.js";
import { BrokenOff } from "./line.js";

/** After a held slider has been still for this many milliseconds, the rest of its run is asked for. */
const SETTLE = 150;
/** A change has this long for its whole run, before a newer one calls that off. */
const PATIENCE = 300;

/**
 * @typedef {object} Screen
 * @property {() => Promise<void>} show Draws the client's head and runs.
 * @property {() => void} showBusy
 * @property {(error: unknown) => void} fail
 *
 * @typedef {{stop: AbortController, change?: Json, began: number, hasHead: boolean, wantsWhole: boolean}} Exchange
 */

export class Client {
  /**
   * @param {Address} address
   * @param {Line} line
   * @param {Screen} screen
   */
  constructor(address, line, screen) {
    this.line = line;
    this.screen = screen;
    this.address = address;
    this.keeper = new Keeper(this.address);
    /** @type {Json} The latest reply. */
    this.head = { runs: [] };
    /** @type {Record<string, Record<string, string>>} By the part of the page that says them. */
    this.words = {};
    /** @type {Map<string, Message>} The latest news of each of the head's runs. */
    this.runs = new Map();
    this.progress = "";
    /** Goes up when the reply has put the player at another position. */
    this.moves = 0;
    /** @type {Json[]} Changes that have not been sent. */
    this.queue = [];
    /** @type {Exchange | undefined} */
    this.exchange = undefined;
    /** @type {"opening" | "stale" | "shown" | "drawing" | "failed"} How the head stands to the address. */
    this.state = "opening";
    this.isNewAddress = false;
    this.timer = 0;
  }

  /** The learner has done something that the head does not yet answer. */
  get isBehind() {
    return this.queue.length > 0 || Boolean(this.exchange?.change && !this.exchange.hasHead) || ["opening", "stale"].includes(this.state);
  }

  get isComplete() {
    return this.head.runs.every((/** @type {string} */ key) => this.has(key));
  }

  get isBusy() {
    return this.state !== "failed" && (this.isBehind || !this.isComplete || this.state === "drawing");
  }

  /** @param {string} key */
  has(key) {
    return ["whole", "nothing"].includes(this.runs.get(key)?.content);
  }

  /**
   * @param {string} key
   * @returns {Promise<any>} The run or its preview, or the notes that say why there is none, or nothing yet.
   */
  async run(key) {
    const news = this.runs.get(key);
    if (news?.content === "whole") return inflate(news.body);
    return news?.content === "preview" ? JSON.parse(new TextDecoder().decode(news.body)) : news?.notes;
  }

  /** @returns {Note[]} What the screen must say, besides the run's own notes. */
  get notes() {
    const remarks = this.keeper.set?.remarks[this.head.lang] ?? [];
    const refused = store.isRefused && this.head.data ? [{ text: this.words.mine.refused, tone: "problem", fixes: [] }] : [];
    return [...refused, ...this.head.notes, ...remarks.map((text) => ({ text, tone: "plain", fixes: [] }))];
  }

  /** Shows what the address bar says. Changes that were meant for the last address are dropped. */
  open() {
    this.address.read();
    this.queue = [];
    this.exchange?.stop.abort();
    this.enter(!history.state, false);
  }

  /**
   * @param {boolean} isNew The address is not one that this page has written before.
   * @param {boolean} mayBring
   */
  enter(isNew, mayBring) {
    const change = this.keeper.entering(mayBring);
    if (change) this.queue.unshift(change);
    [this.state, this.isNewAddress] = ["opening", isNew];
    this.next();
  }

  /** Asks again, since the lecture has changed. */
  refresh() {
    if (this.state !== "opening") this.state = "stale";
    this.next();
  }

  /** @param {Json} change One of those in dm_viz/app/changes.py, or visit, language, undo or redo. */
  propose(change) {
    const last = this.queue.at(-1);
    if (last?.name === "set" && change.name === "set" && last.side === change.side) {
      this.queue[this.queue.length - 1] = { ...change, settings: { ...last.settings, ...change.settings } };
    } else if (last?.gesture && last.gesture === change.gesture) this.queue[this.queue.length - 1] = change;
    else this.queue.push(change);
    this.next();
  }

  /** @param {{scene?: number, place?: Place}} position Where the player has gone. */
  moveTo(position) {
    if (this.state === "opening") return;
    Object.assign(this.address.position, position);
    this.address.writeSoon();
  }

  /**
   * Does whatever is next, unless an exchange has to end first.
   * @returns {void}
   */
  next() {
    clearTimeout(this.timer);
    this.screen.showBusy();
    const { exchange } = this;
    if (exchange) return this.interrupt(exchange);
    const change = this.queue.shift();
    if (change?.name === "visit") return this.visit(change);
    if (change?.name === "language") {
      this.address.set({ lang: change.value });
      this.address.write();
      return this.refresh();
    }
    if (change && ["undo", "redo", "mine"].includes(change.name)) {
      const filled = change.name === "mine" ? this.keeper.turnTo(change.id) : this.keeper.travel(change.name);
      if (filled) return void this.send(filled);
      // There was nothing to do, but the fields have been waiting for it.
      if (this.head.lang) void this.screen.show();
      return this.next();
    }
    if (change || this.isBehind || (this.state === "shown" && !this.isComplete)) void this.send(change);
    return undefined;
  }

  /** @param {Exchange} exchange Is called off if the learner has moved on, but never before its change is made. */
  interrupt({ stop, change, began, hasHead, wantsWhole }) {
    const isOutdated = this.queue.length > 0 || this.state === "stale";
    if (!isOutdated || !wantsWhole || (change && !hasHead)) return;
    if (change) this.timer = window.setTimeout(() => stop.abort(), began + PATIENCE - performance.now());
    else stop.abort();
  }

  /** @param {Json} change Without a `query`, the lesson is as it was left. */
  visit({ page, query, play }) {
    const { address } = this;
    address.flush();
    const last = query === undefined ? this.keeper.lastVisit(page) : { query, version: undefined };
    Object.assign(address, { page, version: last.version, position: {}, query: changed(last.query, { lang: address.lang, play }) });
    address.write(true);
    this.enter(true, query === undefined);
  }

  /** @param {Json} [change] */
  async send(change) {
    const wantsWhole = !(change?.isUnderWay || (change?.dragging && this.head.view === "watch"));
    const exchange = (this.exchange = { stop: new AbortController(), change, began: performance.now(), hasHead: false, wantsWhole });
    const isFresh = Boolean(change) || this.state !== "shown";
    if (this.state === "stale") this.state = "shown";
    const given = { change, spoken: this.head.lang, ...(this.address.page === "lecture" && lectureGiven()) };
    const wants = [...(isFresh ? ["preview"] : []), ...(wantsWhole ? ["whole"] : [])];
    const held = [...this.runs.keys()].filter((key) => this.has(key));
    try {
      for await (const message of this.line.ask({ ...this.asked("screen", given), wants, held }, exchange.stop.signal)) {
        exchange.stop.signal.throwIfAborted();
        if (exchange.hasHead) this.hear(message);
        else this.adopt(message, exchange, isFresh);
        await this.screen.show();
        this.interrupt(exchange);
      }
    } catch (error) {
      const isCalledOff = exchange.stop.signal.aborted;
      if (isCalledOff && !exchange.hasHead && this.state === "shown" && isFresh) this.state = "stale";
      if (!isCalledOff && !(error instanceof BrokenOff)) this.fail(error);
    }
    this.exchange = undefined;
    if (this.isBehind || wantsWhole || !document.querySelector("[type=range]:active")) this.next();
    else this.timer = window.setTimeout(() => this.next(), SETTLE);
  }

  /** @param {unknown} error */
  fail(error) {
    this.state = "failed";
    this.screen.fail(error);
    // The fields go back to what is on display.
    this.exchange = undefined;
    if (this.head.lang) void this.screen.show();
  }

  /** @param {Message} news */
  hear(news) {
    this.progress = news.working ?? "";
    if (news.content !== "pending") this.runs.set(news.key, news);
  }

  /**
   * @param {Json} head
   * @param {Exchange} exchange
   * @param {boolean} isFresh Otherwise only the rest of the runs was asked for, and the last change's notes still hold.
   */
  adopt(head, exchange, isFresh) {
    if (head.refusal) throw new Error(head.refusal);
    const { address, keeper } = this;
    const { change } = exchange;
    const isOpening = this.state === "opening";
    this.words = head.words ?? this.words;
    this.head = isFresh ? head : { ...head, notes: this.head.notes, play: this.head.play };
    for (const key of this.runs.keys()) if (!head.runs.includes(key)) this.runs.delete(key);
    [exchange.hasHead, this.progress] = [true, ""];
    if (this.state !== "stale") this.state = change?.isUnderWay ? "drawing" : "shown";
    if (change?.isUnderWay) return;

    const isElsewhere = head.isElsewhere && !isOpening;
    if (isElsewhere) address.flush();
    keeper.note(head, change, (isOpening && this.isNewAddress) || isElsewhere || change?.edit ? this.words.mine.linked : undefined);
    Object.assign(address, { page: head.page, query: head.query });
    if (isOpening || isElsewhere) {
      address.position = { scene: head.scene ?? undefined, place: head.place ?? undefined };
      this.moves++;
    }
    if (change?.dragging) address.writeSoon();
    else address.write(isElsewhere && !change?.isInPlace);
  }

  /**
   * A request about what is on display.
   * @param {string} ask
   * @param {Json} given
   */
  asked(ask, given) {
    const { page, search, lang } = this.address;
    return { page, query: search, lang, ask, given, wants: ["whole"], held: [] };
  }

  /** Settles once the address holds every change that has been proposed. */
  async caughtUp() {
    while (this.isBehind && this.state !== "failed") await new Promise((resolve) => setTimeout(resolve, 20));
    this.address.flush();
  }

  /**
   * Asks for anything but the screen.
   * @param {string} ask
   * @param {() => Json} given
   * @param {AbortSignal} signal
   * @param {(text: string) => void} [progress]
   * @returns {Promise<Json>} The head, with the `result` of its work if it has any.
   */
  async fetch(ask, given, signal, progress) {
    await this.caughtUp();
    /** @type {Json | undefined} */
    let head;
    try {
      for await (const message of this.line.ask(this.asked(ask, given()), signal)) {
        if (!head) head = message;
        else if (message.content === "pending") progress?.(message.working);
        else head.result = message;
      }
    } catch (error) {
      if (error instanceof BrokenOff) return this.fetch(ask, given, signal, progress);
      throw error;
    }
    signal.throwIfAborted();
    return head ?? {};
  }
}
