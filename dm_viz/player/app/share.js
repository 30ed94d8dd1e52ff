/** The Share dialog: the link and its QR code, the files, and the way into a lecture. dm_viz/app/share.py is the other end. */
/** @import { Json } from "../types.js" */
/** @import { App } from "./app.js" */
import { el, setHtml, setText } from "../dom.js";
import { store } from "../store.js";
import { Dialog, saying } from "./dialog.js";
import { download } from "./download.js";
import { addScenes, lecture, lectureGiven } from "./lecture/kept.js";

export class Share {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.words = app.client.words.share;
    /** @type {Json[]} */
    this.links = [];
    this.isAdding = false;
    this.code = el("button", { type: "button", className: "dm-qr", onclick: () => this.enlarge() });
    this.hosts = el("select", { name: "host", onchange: () => this.fill() });
    this.host = el("label", {}, this.words.host, this.hosts);
    this.fields = ["link", "frame"].map((name) => this.field(name));
    this.note = el("p");
    const rest = el("div", {}, ...this.fields.map(({ element }) => element), this.host, this.note);
    this.root = el("div", { className: "dm-share" }, this.code, rest);
    this.dialog = new Dialog(app, "medium", (change) => this.act(change), { links: { element: this.root, update: () => this.show() } });
    this.dialog.element.addEventListener("keydown", ({ key, target, isComposing }) => {
      if (key === "Enter" && !isComposing && target === this.dialog.field("caption")) void app.attempt(() => this.addScene());
    });
    app.view?.player?.pause();
  }

  /** @param {(Json | null)[]} messages */
  async open(...messages) {
    const head = await this.dialog.ask("share", () => ({ address: location.href, scenes: lecture().scenes.length }));
    this.links = head.links;
    this.dialog.show(head.title, [{ kind: "slot", name: "links" }, ...head.form, ...messages], true);
  }

  /** @param {Json} change */
  async act({ name, file }) {
    if (name === "download") await download(this.app, file);
    if (name === "add-scene") await this.addScene();
    if (name !== "lecture") return;
    this.dialog.close();
    this.app.client.propose({ name: "visit", page: "lecture", query: "" });
  }

  /** It goes on if the dialog is closed meanwhile. */
  async addScene() {
    if (this.isAdding) return;
    const [{ client, view }, field] = [this.app, this.dialog.field("caption")];
    const given = { caption: field.value, ...view?.given };
    this.isAdding = true;
    const head = await client.fetch("add-scene", () => ({ ...given, ...lectureGiven() }), new AbortController().signal).finally(() => (this.isAdding = false));
    if (!head.refusal) {
      addScenes(head);
      field.value = "";
    }
    await store.written;
    await this.open(saying(head.refusal, "problem"), saying(head.message), saying(store.isRefused ? client.words.mine.refused : "", "problem"));
  }

  /** @param {string} name */
  field(name) {
    const input = el("input", { name, readOnly: true, onfocus: () => input.select() });
    const [title, status] = [el("span"), el("span", { ariaLive: "polite" })];
    const copy = () => {
      input.select();
      // The newer clipboard interface is missing on plain http, which is how a classroom reaches the server.
      if (document.execCommand("copy")) setText(status, this.words.copied);
    };
    const button = el("button", { type: "button", name: `copy-${name}`, onclick: copy }, status);
    return { input, title, status, element: el("div", { className: "dm-copy" }, el("label", {}, title, input), button) };
  }

  enlarge() {
    if (document.fullscreenElement) void document.exitFullscreen();
    else if (document.fullscreenEnabled) void this.code.requestFullscreen();
  }

  show() {
    const { links, words } = this;
    this.root.classList.toggle("dm-linkless", !links.length);
    this.hosts.replaceChildren(...links.map(({ link }) => new Option(new URL(link).host)));
    this.host.hidden = links.length < 2;
    this.code.title = this.code.ariaLabel = words.code;
    this.fill();
  }

  fill() {
    const { links, words } = this;
    const chosen = links[this.hosts.selectedIndex] ?? { note: words.kept };
    for (const { input, title, status } of this.fields) {
      input.value = chosen[input.name] ?? "";
      setText(title, words[input.name]);
      setText(status, words.copy);
    }
    setHtml(this.code, chosen.code ?? "");
    this.code.hidden = !chosen.code;
    setText(this.note, chosen.note);
  }
}
