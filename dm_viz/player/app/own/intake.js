/** The dialog by which data comes in: as a file, as pasted text or in a table. dm_viz/app/intake.py is the other end. */
/** @import { Json } from "../../types.js" */
/** @import { App } from "../app.js" */
import { store } from "../../store.js";
import { Dialog } from "../dialog.js";
import { Sheet } from "./sheet.js";

/** Milliseconds from the last keystroke to the preview. */
const TYPING = 250;

/** @type {Map<string, Json>} By the way in. They outlast the dialog, so that closing it loses nothing. */
export const drafts = new Map();
let lastWay = "upload";

export class Intake {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.sheet = new Sheet(app, () => this.dialog);
    /** @type {Dialog} */
    this.dialog = new Dialog(app, "large", (change) => this.act(change), { grid: this.sheet.grid });
    this.dialog.life.signal.addEventListener("abort", () => this.sheet.leave());
    this.way = lastWay;
    /** @type {Json[]} Those that are not yet in the draft. */
    this.corrections = [];
    this.timer = 0;
  }

  /** @param {string} [way] */
  async open(way = lastWay) {
    [this.way, this.corrections] = [way, []];
    if (way === "table") return this.sheet.open();
    lastWay = way;
    const text = store.get("pasted") ?? "";
    if (way === "paste" && text && !drafts.has(way)) this.take(new Blob([text]), "");
    await this.preview();
    const area = this.dialog.field("text");
    if (area && !area.value) area.value = text;
    return area?.focus();
  }

  /**
   * New content is read with none of the last one's corrections.
   * @param {Blob} content
   * @param {string} name
   */
  take(content, name) {
    this.app.files.delete(drafts.get(this.way)?.id);
    this.corrections = [];
    if (content.size || name) drafts.set(this.way, { ...this.app.offer(content), name, options: {} });
    else drafts.delete(this.way);
  }

  /** @returns {Promise<boolean>} Whether the draft can be used. */
  async preview() {
    clearTimeout(this.timer);
    const { way } = this;
    const draft = drafts.get(way);
    const head = await this.dialog.ask("intake", () => ({ way, draft, corrections: this.corrections }));
    if (draft) draft.options = head.options;
    this.corrections = [];
    this.dialog.show(head.title, head.form);
    return head.isUsable;
  }

  /** @param {Json} change */
  async act(change) {
    const { name, value } = change;
    if (name === "way") return this.open(value);
    if (this.way === "table") return this.sheet.act(change);
    if (name === "use") return this.use();
    if (name === "text") return this.typed(value);
    if (name === "file") this.take(value, value.name);
    else this.corrections.push(change);
    return this.preview();
  }

  /** @param {string} text */
  typed(text) {
    store.set("pasted", text || undefined);
    this.take(new Blob([text]), "");
    this.dialog.callOff();
    this.dialog.element.ariaBusy = "true";
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => this.way === "paste" && this.app.attempt(() => this.preview()), TYPING);
  }

  async use() {
    if (this.dialog.element.ariaBusy === "true" && !(await this.preview())) return;
    this.app.client.propose({ name: "read", draft: drafts.get(this.way) });
    this.dialog.close();
  }
}
