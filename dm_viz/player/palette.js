/** Gives colour names, such as "c1", "c1/0.2" and "c1*30+c2", their values in the page's theme. */
import { el } from "./dom.js";

export class Palette {
  /** @param {HTMLElement} root An element inside which palette.css applies. */
  constructor(root) {
    this.probe = root.appendChild(el("span", { hidden: true }));
    /** @type {Map<string, string>} */
    this.known = new Map();
  }

  get font() {
    if (!this.known.has("font")) this.known.set("font", getComputedStyle(this.probe).fontFamily);
    return this.known.get("font");
  }

  /** Whether the theme has changed since colours were last given out. */
  refresh() {
    const before = this.known.get("paper");
    const changed = before !== undefined && before !== this.compute("paper");
    if (changed) this.known.clear();
    return changed;
  }

  /**
   * @param {string | string[]} name
   * @returns {string | string[]}
   */
  paint = (name) => {
    if (Array.isArray(name)) return /** @type {string[]} */ (name.map(this.paint));
    if (!this.known.has(name)) this.known.set(name, this.compute(name));
    return /** @type {string} */ (this.known.get(name));
  };

  /** @param {string} name */
  compute(name) {
    const [colour = "", opacity = "1"] = name.split("/");
    const [one = "", percent, other = ""] = colour.split(/[*+]/);
    if (name === one) {
      this.probe.style.color = `var(--${name})`;
      return getComputedStyle(this.probe).color;
    }
    const share = Number(percent ?? 100) / 100;
    const [a = [], b = []] = [one, other || one].map((part) => String(this.paint(part)).match(/[\d.]+/g) ?? []);
    const mixed = [0, 1, 2].map((i) => Math.round(share * Number(a[i]) + (1 - share) * Number(b[i])));
    return `rgba(${mixed.join(",")},${opacity})`;
  }
}
