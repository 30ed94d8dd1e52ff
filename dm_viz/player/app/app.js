/** The page around the player: its heading, its sidebar, the view on display and the dialogs. */
/** @import { Player } from "../player.js" */
/** @import { Json } from "../types.js" */
/** @import { Address } from "./address.js" */
import { el, setText } from "../dom.js";
import { newId, store } from "../store.js";
import { Client } from "./client.js";
import { Overview } from "./compare/overview.js";
import { Pair } from "./compare/pair.js";
import { Dialog } from "./dialog.js";
import { download } from "./download.js";
import { Form } from "./form.js";
import { Keeper } from "./keeper.js";
import { Lectern } from "./lecture/lectern.js";
import { Line } from "./line.js";
import { Intake } from "./own/intake.js";
import { MyData, withMyData } from "./own/mydata.js";
import { Homework } from "./practise/homework.js";
import { Share } from "./share.js";
import { Watch } from "./watch.js";

/**
 * @typedef {object} View
 * @property {() => Promise<void>} show Draws what the client has. It is called again at each piece of news.
 * @property {() => void} showBusy
 * @property {() => void} remove
 * @property {() => void} [restyle]
 * @property {(change: Json) => unknown} [act] Takes the changes that the sidebar proposes.
 * @property {Player} [player]
 * @property {Json} [given] What a request needs to know of the step on display, besides the address.
 */

/** @type {Record<string, new (app: App) => View>} */
const VIEWS = { watch: Watch, pair: Pair, overview: Overview, lecture: Lectern };

/** @type {Record<string, (app: App, change: Json) => unknown>} What the browser does itself. Other changes go to the server. */
const ACTS = {
  about: (app) => new Dialog(app, "large", () => {}).show(app.client.head.about.title, app.client.head.about.form),
  share: (app) => new Share(app).open(),
  homework: (app) => new Homework(app).open(),
  download: (app, { file }) => download(app, file),
  "own-open": (app) => new Intake(app).open(),
  "own-edit": (app) => new Intake(app).open("table"),
  "my-data": (app) => new MyData(app).show(),
  example: (app, { value }) => app.client.propose(value.startsWith("mine/") ? { name: "mine", id: value.slice(5) } : { name: "example", value }),
};

export class App {
  /**
   * @param {Address} address
   * @param {Record<string, Record<string, string>>} lineWords By language.
   * @param {Promise<unknown>} plotly Settles when Plotly has loaded, which only a view has to wait for.
   */
  constructor(address, lineWords, plotly) {
    this.plotly = plotly;
    this.lineWords = lineWords;
    /** @type {Map<string, Blob>} Files and pasted text that the server may ask for. */
    this.files = new Map();
    const line = new Line(new URL("_dmviz/reply", address.root), (name) => this.find(name), (trouble) => this.tell(this.say(trouble), "trouble"));
    this.client = new Client(address, line, this);
    /** @param {Json} change */
    const act = (change) => this.attempt(() => this.act(change));
    this.language = new Form(el("div", { className: "dm-language dm-form" }), act);
    this.heading = new Form(el("div", { className: "dm-heading dm-form" }), act);
    this.sidebar = new Form(el("div", { className: "dm-sidebar dm-form dm-box dm-palette" }), act);
    this.room = el("div");
    this.toast = el("p", { className: "dm-toast", role: "status", popover: "manual", onclick: () => this.toast.hidePopover() });
    this.main = el("div", { className: "dm-app dm-palette" }, this.language.element, this.heading.element, this.room, this.toast);
    /** @type {View | undefined} */
    this.view = undefined;
    this.viewName = "";
    /** @type {Dialog | undefined} */
    this.dialog = undefined;
    Keeper.tidy();
    store.addEventListener("change", () => this.storeChanged());
  }

  /** Call it at the start, and whenever the address has been changed from outside. */
  open() {
    this.dialog?.close();
    this.view?.player?.pause();
    this.client.open();
  }

  storeChanged() {
    if (this.client.head.view === "lecture") this.client.refresh();
    else if (this.client.head.view) void this.show();
  }

  async show() {
    if (this.client.head.view) await this.plotly;
    const { head, isBehind, address } = this.client;
    if (document.documentElement.lang !== head.lang) document.documentElement.lang = head.lang;
    const name = `${head.page} ${head.view}`;
    if (name !== this.viewName) {
      this.view?.remove();
      [this.view, this.viewName] = [head.view ? new VIEWS[head.view](this) : undefined, name];
    }
    const options = Object.entries(this.lineWords).map(([lang, words]) => [lang, words.name]);
    this.language.draw([{ kind: "tabs", name: "language", label: this.say("language"), options, value: address.lang }], isBehind);
    this.heading.draw(head.heading, isBehind);
    this.sidebar.draw(head.sidebar.map((/** @type {Json | null} */ part) => (part?.kinds ? withMyData(part, this.client) : part)), isBehind);
    await this.view?.show();
    this.showBusy();
  }

  showBusy() {
    this.main.ariaBusy = String(this.client.isBusy);
    this.view?.showBusy();
  }

  /** @param {Json} change */
  act(change) {
    this.tell("", "problem");
    if (ACTS[change.name]) return ACTS[change.name](this, change);
    return this.view?.act && change.name !== "language" ? this.view.act(change) : this.client.propose(change);
  }

  /** @param {() => unknown} act Its failure is told to the learner. */
  async attempt(act) {
    try {
      await act();
    } catch (error) {
      if (!(error instanceof DOMException && error.name === "AbortError")) this.fail(error);
    }
  }

  /** @param {unknown} error */
  fail(error) {
    this.tell(this.say("failed"), "problem");
    reportError(error);
  }

  /** @param {string} key */
  say(key) {
    return this.lineWords[this.client.address.lang][key] ?? "";
  }

  /**
   * No text takes away the last one of that tone.
   * @param {string} text
   * @param {"trouble" | "problem" | "plain"} tone
   */
  tell(text, tone) {
    const { toast } = this;
    if (!toast.isConnected || (!text && toast.dataset.tone !== tone)) return;
    setText(toast, text);
    toast.dataset.tone = tone;
    // Shown afresh, it lies over any dialog or full screen.
    toast.togglePopover(false);
    toast.togglePopover(Boolean(text));
  }

  /**
   * @param {Blob} file
   * @returns {{id: string, size: number}} How a request names it.
   */
  offer(file) {
    const id = newId();
    this.files.set(id, file);
    return { id, size: file.size };
  }

  /** @param {string} name */
  async find(name) {
    const file = this.files.get(name);
    // A file that has changed on disk since it was chosen can no longer be read, so it is copied.
    const found = new Blob([file ? await file.arrayBuffer() : ((await store.getData(name)) ?? "")]);
    if (file) this.files.set(name, found);
    return found;
  }
}
