/** The link and its QR code. Only the browser knows the step on display, so it tells share.py the address first. */
/** @import { Component } from "../bridge.js" */
import { el, setHtml, setText } from "../../player/dom.js";
import { Feed, mounter } from "./feed.js";
import { keepLecture } from "./keep.js";

class Share extends Feed {
  /** @param {Component} component */
  constructor(component) {
    super(component);
    this.code = el("button", { type: "button", className: "dm-qr", onclick: () => this.enlarge() });
    this.hosts = el("select", { name: "host", onchange: () => this.fill() });
    this.hostLabel = el("span");
    this.host = el("label", {}, this.hostLabel, this.hosts);
    this.fields = ["link", "frame"].map((name) => this.field(name));
    this.note = el("p");
    const rest = el("div", {}, ...this.fields.map(({ element }) => element), this.host, this.note);
    this.root = this.parent.appendChild(el("div", { className: "dm-share dm-palette", ariaBusy: "true" }, this.code, rest));

    document.dispatchEvent(new Event("dm-hold"));
    const { step = "1", first = step, steps } = /** @type {HTMLElement | null} */ (document.querySelector("[data-player]"))?.dataset ?? {};
    const address = location.href.replace(/([?&]step=)\w+/, `$1${step}`);
    this.ask({ name: "here", address, place: step === steps && step !== "1" ? "end" : Number(first) - 1 });
  }

  /** @param {string} name */
  field(name) {
    const input = el("input", { name, readOnly: true, onfocus: () => input.select() });
    const [title, told] = [el("span"), el("span", { ariaLive: "polite" })];
    const copy = () => {
      input.select();
      // The newer clipboard interface is missing on plain http, which is how a classroom reaches the server.
      if (document.execCommand("copy")) setText(told, this.head.words.copied);
    };
    const button = el("button", { type: "button", name: `copy-${name}`, onclick: copy }, told);
    return { input, title, told, element: el("div", { className: "dm-copy" }, el("label", {}, title, input), button) };
  }

  enlarge() {
    if (document.fullscreenElement) void document.exitFullscreen();
    else if (document.fullscreenEnabled) void this.code.requestFullscreen();
  }

  async show() {
    keepLecture(this);
    const { links, words } = this.head;
    if (!links || this.root.ariaBusy !== "true") return;
    this.root.ariaBusy = "false";
    this.root.classList.toggle("dm-linkless", !links.length);
    this.hosts.replaceChildren(...links.map((/** @type {{link: string}} */ { link }) => new Option(new URL(link).host)));
    this.host.hidden = links.length < 2;
    setText(this.hostLabel, words.host);
    this.code.title = this.code.ariaLabel = words.code;
    this.fill();
  }

  fill() {
    const { links, words } = this.head;
    const chosen = links[this.hosts.selectedIndex] ?? { note: words.kept };
    for (const { input, title, told } of this.fields) {
      input.value = chosen[input.name] ?? "";
      setText(title, words[input.name]);
      setText(told, words.copy);
    }
    setHtml(this.code, chosen.code ?? "");
    this.code.hidden = !chosen.code;
    setText(this.note, chosen.note);
  }

  remove() {
    super.remove();
    this.root.remove();
  }
}

export default mounter(Share);
