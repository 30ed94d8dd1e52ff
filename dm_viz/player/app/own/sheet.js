/** Editing the data on display as a table. dm_viz/app/sheet.py is the other end. */
/** @import { Json } from "../../types.js" */
/** @import { App } from "../app.js" */
/** @import { Dialog } from "../dialog.js" */
import { store } from "../../store.js";
import { Grid } from "./grid.js";

/** Milliseconds from the last keystroke to the verdict. */
const TYPING = 300;
const DEPTH = 30;

export class Sheet {
  /**
   * @param {App} app
   * @param {() => Dialog} dialog
   */
  constructor(app, dialog) {
    this.app = app;
    this.dialog = dialog;
    this.grid = new Grid(app.client.words["own.grid"], (sheet, cell) => this.typed(sheet, cell), (name) => app.attempt(() => this.act({ name })));
    /** @type {Json | undefined} */
    this.editor = undefined;
    /** @type {Json[]} */
    this.past = [];
    /** The cell in which the last change was typed. Its letters are undone together. */
    this.cell = "";
    this.timer = 0;
    this.turn = Promise.resolve(false);
  }

  /** What the editor began from. What was typed and not used is offered again only over the same data. */
  get source() {
    const { page, example, digest } = this.app.client.keeper.run;
    return `${page} ${example} ${digest}`;
  }

  open() {
    return this.ask({});
  }

  /**
   * Each question waits for the last, which may have changed the editor.
   * @param {Json} given
   * @returns {Promise<boolean>} Whether the table can be used.
   */
  ask(given) {
    clearTimeout(this.timer);
    /** @returns {Promise<boolean>} */
    const asking = async () => {
      const { editor } = this;
      const head = await this.dialog().ask("sheet", () => ({ editor, ...given }));
      // More has been typed meanwhile.
      if (editor !== this.editor) return asking();
      if (head.editor) this.change(head.editor);
      this.dialog().show(head.title, head.form);
      this.draw();
      return head.isUsable;
    };
    return (this.turn = this.turn.then(asking, asking));
  }

  /**
   * @param {Json} editor
   * @param {string} [cell]
   */
  change(editor, cell = "") {
    if (this.editor && (!cell || cell !== this.cell)) this.past = [...this.past, this.editor].slice(-DEPTH);
    [this.editor, this.cell] = [editor, cell];
  }

  draw() {
    const canRestore = !this.past.length && store.get("typed")?.source === this.source;
    this.grid.show(this.editor?.sheet ?? [], { undo: this.past.length > 0, restore: canRestore });
  }

  /**
   * @param {string[][]} sheet
   * @param {string} cell
   */
  typed(sheet, cell) {
    this.change({ ...this.editor, sheet }, cell);
    this.draw();
    this.dialog().element.ariaBusy = "true";
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => this.grid.element.isConnected && this.app.attempt(() => this.ask({})), TYPING);
  }

  /** @param {Json} change */
  async act({ name, value }) {
    if (name === "restore") this.change(store.get("typed").editor);
    if (name === "undo") [this.editor, this.cell] = [this.past.pop() ?? this.editor, ""];
    const isUsable = await this.ask(name === "blank" || name === "titles" ? { [name]: value } : {});
    if (name !== "use" || !isUsable) return;
    this.app.client.propose({ name: "sheet", editor: this.editor });
    this.past = [];
    store.set("typed", undefined);
    this.dialog().close();
  }

  /** What was typed and not used is put aside. The next time, the table starts from the data again. */
  leave() {
    clearTimeout(this.timer);
    if (this.past.length) store.set("typed", { source: this.source, editor: this.editor });
  }
}
