/** What the two forms of comparison share: the switch between them, and an address that holds them. */
/** @import { Json } from "../../player/types.js" */
import { el } from "../../player/dom.js";
import { Feed } from "./feed.js";

export class Comparing extends Feed {
  /** The part of the address that only the browser knows. */
  get placed() {
    return "";
  }

  /** @param {Json} before */
  async restore(before) {
    this.isWaiting = false;
    this.ask({ name: "restore", query: before.query + this.placed });
    return true;
  }

  /**
   * @param {string} label
   * @param {string} lesson
   */
  turn(label, lesson) {
    return el("button", { type: "button", name: "form", onclick: () => this.ask({ name: "choose", lesson }) }, label);
  }

  writeAddress() {
    const { query, lesson } = this.head;
    if (!query || !this.parent.isConnected || !location.pathname.endsWith(`/${lesson}`)) return;
    const search = `?${query}${this.placed}${new URLSearchParams(location.search).has("embed") ? "&embed=true" : ""}`;
    if (search !== location.search) history.replaceState(history.state, "", search);
  }
}
