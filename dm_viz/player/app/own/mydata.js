/** The list of the learner's data sets, and the way to clear all that the browser keeps. */
/** @import { Json } from "../../types.js" */
/** @import { App } from "../app.js" */
/** @import { Client } from "../client.js" */
/** @import { DataSet } from "./sets.js" */
import { fill } from "../../dom.js";
import { store } from "../../store.js";
import { Dialog, saying } from "../dialog.js";
import { drafts } from "./intake.js";
import { allSets, changeSet, listedSets } from "./sets.js";

const LONGEST_NAME = 80;
/** @type {(() => void) | undefined} */
let undoClearing;

/**
 * @param {Json} part The menu of examples.
 * @param {Client} client
 * @returns {Json} The same with the data sets that the lesson can take.
 */
export function withMyData(part, { keeper, words }) {
  const sets = listedSets().filter(({ kind }) => part.kinds.includes(kind));
  const mine = sets.map(({ id, name }) => [`mine/${id}`, name]);
  const value = part.value || `mine/${keeper.set?.id ?? ""}`;
  if (value === "mine/") mine.unshift([value, words.mine.unlisted]);
  return mine.length ? { ...part, value, options: [[words.mine.title, mine], [words.mine.examples, part.options]] } : part;
}

export class MyData {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.words = app.client.words.mine;
    this.dialog = new Dialog(app, "medium", (change) => this.act(change));
    store.addEventListener("change", () => this.show(), { signal: this.dialog.life.signal });
  }

  /**
   * @param {string} name
   * @param {string} label
   * @param {Json} [more]
   */
  button(name, label, { id, ...more } = {}) {
    return { kind: "button", name, label, change: { name, id }, once: true, ...more };
  }

  show() {
    const { words } = this;
    const sets = allSets();
    const clearing = undoClearing && !sets.length
      ? [saying(words.cleared), this.button("unclear", words.undo)]
      : [saying(words.shared), this.button("clear", words.clear)];
    this.dialog.show(words.title, [
      store.isRefused ? saying(words.refused, "problem") : saying(words.lead, "lead"),
      ...(sets.length ? sets.map((set) => this.entry(set)) : [saying(words.none, "empty")]),
      { kind: "box", name: "clearing", parts: clearing },
    ]);
  }

  /** @param {DataSet} set */
  entry({ id, name, kind, removed }) {
    const { words } = this;
    const isTaken = this.app.client.head.sidebar.some((/** @type {Json | null} */ part) => part?.kinds?.includes(kind));
    const parts = removed
      ? [saying(fill(words.removed, { name })), this.button("restore", words.undo, { id })]
      : [
          { kind: "line", name: "name", label: words.name, value: name, look: "bare", live: true, longest: LONGEST_NAME, change: { name: "rename", id } },
          this.button("show", words.show, { id, disabled: !isTaken, help: isTaken ? "" : words.unsuited }),
          this.button("remove", words.remove, { id }),
        ];
    return { kind: "box", name: "entry", id, parts };
  }

  /** @param {Json} change */
  async act({ name, id, value }) {
    const { client } = this.app;
    const isShown = client.head.data && (name === "clear" || (name === "remove" && id === client.keeper.set?.id));
    if (name === "show") {
      client.propose({ name: "mine", id });
      return this.dialog.close();
    }
    if (name === "rename" && value.trim()) changeSet(id, { name: value.trim() });
    if (name === "remove" || name === "restore") changeSet(id, { removed: name === "remove" ? Date.now() : undefined });
    if (name === "clear") await this.clear();
    if (name === "unclear") undoClearing = void undoClearing?.();
    // The entry that showed it is replaced, so that Back does not bring it up again.
    if (isShown) client.propose({ name: "example", value: "", isInPlace: true });
    store.dispatchEvent(new Event("change"));
    return undefined;
  }

  async clear() {
    const { client, files } = this.app;
    undoClearing = await store.clear();
    for (const kept of [drafts, files, client.keeper.visits]) kept.clear();
  }
}
