/** What the two forms of comparison share: the switch between them, and an address that holds them. */
/** @import { Json } from "../player/types.js" */
import { el } from "../player/dom.js";
import { Feed } from "./feed.js";

export class Comparing extends Feed {
  /** @param {Json} before */
  async restore(before) {
    this.isWaiting = false;
    this.ask({ name: "restore", query: before.query });
    return true;
  }

  /**
   * @param {string} label
   * @param {string} lesson
   */
  turn(label, lesson) {
    return el("button", { type: "button", name: "form", onclick: () => this.ask({ name: "choose", lesson }) }, label);
  }

  /** @param {string} [more] */
  writeAddress(more = "") {
    const { query, lesson } = this.head;
    if (!query || !this.parent.isConnected || !location.pathname.endsWith(`/${lesson}`)) return;
    const search = `?${query}${more}${new URLSearchParams(location.search).has("embed") ? "&embed=true" : ""}`;
    if (search !== location.search) history.replaceState(history.state, "", search);
  }
}
