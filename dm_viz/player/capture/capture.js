/** The menu that saves the picture as PNG or SVG, and the run as an animated GIF. */
/** @import { Player } from "../player.js" */
import { Camera } from "./camera.js";
import { el, fill, icon, saveAs, setText } from "../dom.js";

const FORMATS = /** @type {const} */ (["png", "svg", "gif"]);
const ICON = icon("M7 2h2v5.6l2-2L12.4 7 8 11.4 3.6 7 5 5.6l2 2zM2 12.5h12v2H2z");

/** @param {Player} player */
export const attachCapture = (player) => new Capture(player);

class Capture {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.choices = FORMATS.map((format) => el("button", { type: "button", name: format, onclick: () => this.save(format) }));
    this.menu = el("div", { className: "dm-capture", popover: "auto" }, ...this.choices);
    this.button = el("button", { type: "button", name: "capture", innerHTML: ICON, popoverTargetElement: this.menu });
    this.menu.addEventListener("beforetoggle", () => {
      const { right, top } = this.button.getBoundingClientRect();
      const { clientWidth } = document.documentElement;
      this.menu.style.inset = `auto ${Math.max(4, Math.min(clientWidth - right, clientWidth - 280))}px ${innerHeight - top + 6}px auto`;
    });
    this.heading = el("b");
    this.bar = el("progress");
    this.count = el("span");
    this.cancel = el("button", { type: "button", name: "cancel", onclick: () => this.dialog.close() });
    /** @type {HTMLDialogElement} */
    this.dialog = el("dialog", { className: "dm-capturing", role: "dialog" }, this.heading, this.bar, this.count, this.cancel);
    player.transport.tools.append(this.button, this.menu, this.dialog);
    player.addEventListener("load", () => {
      this.button.title = this.button.ariaLabel = this.say("");
      for (const button of [...this.choices, this.cancel]) setText(button, this.say(`.${button.name}`));
      this.heading.textContent = this.dialog.ariaLabel = this.bar.ariaLabel = this.say(".making");
    });
  }

  /** @param {string} key */
  say(key) {
    return this.player.recording?.words[`capture${key}`] ?? "";
  }

  /** @param {typeof FORMATS[number]} format */
  async save(format) {
    const { player } = this;
    this.menu.hidePopover();
    if (!player.recording) return;
    const download = `${player.recording.lesson}${format === "gif" ? "" : `-step-${player.step + 1}`}.${format}`;
    const camera = new Camera(player);
    try {
      saveAs(await (format === "gif" ? this.film(camera) : camera[format]()), download);
    } catch (error) {
      if (error instanceof DOMException && error.name === "AbortError") return;
      player.tell([...player.recording.notes, { text: this.say(".failed"), tone: "problem", fixes: [] }]);
      reportError(error);
    } finally {
      camera.remove();
    }
  }

  /**
   * Closing the dialog, by its button or by Escape, gives up.
   * @param {Camera} camera
   */
  film(camera) {
    const stop = new AbortController();
    this.dialog.addEventListener("close", () => stop.abort(), { once: true });
    this.player.pause();
    this.bar.value = 0;
    setText(this.count, "");
    this.dialog.showModal();
    /** @type {(done: number, count: number) => void} */
    const progress = (done, count) => {
      if (stop.signal.aborted) return;
      this.bar.value = done / count;
      setText(this.count, fill(this.say(".progress"), { done, count }));
    };
    return camera.gif(progress, AbortSignal.any([stop.signal, this.player.life.signal])).finally(() => {
      if (!stop.signal.aborted) this.dialog.close();
    });
  }
}
