/** A dialog that holds a form. Closing it calls off whatever it has asked for. */
/** @import { Json } from "../types.js" */
/** @import { Widget } from "./form.js" */
/** @import { App } from "./app.js" */
import { el, icon, setText } from "../dom.js";
import { Form } from "./form.js";

const CROSS = icon("M3.4 2 8 6.6 12.6 2 14 3.4 9.4 8l4.6 4.6-1.4 1.4L8 9.4 3.4 14 2 12.6 6.6 8 2 3.4z");

export class Dialog {
  /**
   * @param {App} app
   * @param {"small" | "medium" | "large"} size
   * @param {(change: Json) => unknown} act
   * @param {Record<string, Widget>} [slots]
   */
  constructor(app, size, act, slots) {
    this.app = app;
    this.title = el("h2");
    this.form = new Form(el("div", { className: "dm-box" }), (change) => app.attempt(() => act(change)), slots);
    const close = el("button", { type: "button", name: "close", className: "dm-look-icon", innerHTML: CROSS, onclick: () => this.close() });
    close.title = close.ariaLabel = app.client.words.mine.close;
    const inside = el("div", {}, el("header", {}, this.title, close), this.form.element);
    /** @type {HTMLDialogElement} */
    this.element = el("dialog", { className: `dm-dialog dm-form dm-${size}`, role: "dialog" }, inside);
    this.life = new AbortController();
    this.asking = new AbortController();
    this.element.addEventListener("close", () => this.close());
    // Only the backdrop is the dialog itself. The click that opened it may have been a double one.
    this.element.addEventListener("mousedown", ({ target, detail }) => target === this.element && detail < 2 && this.close());
    app.dialog?.close();
    app.dialog = this;
    app.main.append(this.element);
    this.element.showModal();
  }

  /**
   * A newer question calls this one off.
   * @param {string} ask
   * @param {() => Json} given
   * @param {(text: string) => void} [progress]
   */
  async ask(ask, given, progress) {
    this.callOff();
    this.element.ariaBusy = "true";
    const signal = AbortSignal.any([this.life.signal, this.asking.signal]);
    try {
      return await this.app.client.fetch(ask, given, signal, progress);
    } catch (error) {
      if (!signal.aborted && !this.title.textContent) this.close();
      throw error;
    } finally {
      if (!signal.aborted) this.element.ariaBusy = "false";
    }
  }

  callOff() {
    this.asking.abort();
    this.asking = new AbortController();
    this.element.ariaBusy = "false";
  }

  /**
   * @param {string} title
   * @param {(Json | null)[]} parts
   * @param {boolean} [keep]
   */
  show(title, parts, keep) {
    setText(this.title, (this.element.ariaLabel = title));
    this.form.draw(parts, keep);
  }

  /** @param {string} name */
  field(name) {
    return /** @type {HTMLInputElement} */ (this.element.querySelector(`[name="${name}"]`));
  }

  close() {
    this.life.abort();
    this.element.close();
    this.element.remove();
    if (this.app.dialog === this) this.app.dialog = undefined;
  }
}

/**
 * A line of text in a form.
 * @param {string | undefined} label
 * @param {string} [tone]
 */
export function saying(label, tone = "plain") {
  return label ? { kind: "text", name: tone, label } : null;
}
