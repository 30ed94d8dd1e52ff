/** For a projector: the whole screen, the sentence in large type, and pseudocode and working that can be put away. */
/** @import { Player } from "../player.js" */
import { el, setText } from "../dom.js";

const PARTS = /** @type {const} */ (["code", "working"]);
const TYPING = "input:not([type=range], [type=checkbox], [type=radio]), textarea, [contenteditable], [role=dialog], [role=listbox]";

export class Present {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.button = el("button", { type: "button", name: "present", onclick: () => this.toggle() });
    this.title = el("b", { className: "dm-presented", hidden: true });
    this.caption = el("div", { className: "dm-caption", hidden: true, tabIndex: 0 });
    this.boxes = PARTS.map((name) => el("input", { type: "checkbox", name, checked: true, onchange: () => this.arrange() }));
    this.labels = PARTS.map(() => el("span"));
    const pairs = this.boxes.map((box, at) => el("label", { title: box.name.charAt(0).toUpperCase() }, box, this.labels[at] ?? ""));
    this.parts = el("div", { className: "dm-shown", hidden: true }, ...pairs);
    this.isOn = false;
    this.isFirst = true;
  }

  attach() {
    const { player } = this;
    const { signal } = player.life;
    player.transport.tools.append(this.button);
    player.transport.element.before(this.caption);
    player.sliders.element.before(this.title);
    player.switches.append(this.parts);
    player.addEventListener("load", () => this.label());
    player.root.addEventListener("fullscreenchange", () => this.set(document.fullscreenElement === player.root));
    player.keys.addEventListener("keydown", (event) => this.onKey(/** @type {KeyboardEvent} */ (event)), { capture: true, signal });
  }

  label() {
    const { words = {}, title = "" } = this.player.recording ?? {};
    setText(this.title, title);
    setText(this.button, words[this.isOn ? "present.leave" : "present"] ?? "");
    this.button.title = this.isOn ? "Esc" : (words["present.help"] ?? "");
    this.labels.forEach((label, at) => setText(label, words[`present.${PARTS[at]}`] ?? ""));
  }

  /** Where the browser refuses the screen, as in some frames and on some phones, the player fills the window. */
  toggle() {
    const { root } = this.player;
    if (document.fullscreenElement === root) return void document.exitFullscreen();
    this.set(!this.isOn);
    if (this.isOn && document.fullscreenEnabled) root.requestFullscreen().catch(() => {});
    return undefined;
  }

  /** @param {boolean} on */
  set(on) {
    if (on === this.isOn) return;
    const { root, narration } = this.player;
    this.isOn = on;
    root.classList.toggle("dm-presenting", on);
    for (const part of [this.title, this.caption, this.parts]) part.hidden = !on;
    (on ? this.caption : narration.story).prepend(narration.heading, narration.text);
    // A squarer screen has no room for a large picture and legible working together.
    if (this.isFirst && this.boxes[1]) this.boxes[1].checked = innerWidth > 1.5 * innerHeight;
    this.isFirst = false;
    this.arrange();
    this.label();
    // Space must play, and not press the button again.
    (on ? root : this.button).focus();
  }

  arrange() {
    const { classList } = this.player.root;
    for (const box of this.boxes) classList.toggle(`dm-no-${box.name}`, this.isOn && !box.checked);
    classList.remove("dm-dark");
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const { target, ctrlKey, metaKey, altKey } = event;
    if (ctrlKey || metaKey || altKey || !this.player.recording || (target instanceof Element && target.closest(TYPING))) return;
    const { classList } = this.player.root;
    const key = event.key.toLowerCase();
    const blank = () => classList.toggle("dm-dark");
    /** @type {Record<string, () => unknown>} A clicker's other buttons send F5, Escape, and B or a full stop. */
    const actions = !this.isOn ? {} : {
      c: () => this.boxes[0]?.click(),
      w: () => this.boxes[1]?.click(),
      b: blank,
      ".": blank,
      f5: () => {},
      escape: () => this.toggle(),
    };
    actions.f = () => this.toggle();
    if (!Object.hasOwn(actions, key)) return classList.contains("dm-dark") ? classList.remove("dm-dark") : undefined;
    event.preventDefault();
    actions[key]?.();
  }
}
