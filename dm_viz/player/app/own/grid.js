/** A table of text to type over, a page of rows at a time. It never changes a sheet, but reports a new one. */
/** @import { Json } from "../../types.js" */
import { el, fill, setText } from "../../dom.js";

/** At most so many rows and cells are on one page. */
const [ROWS, CELLS] = [100, 2000];
/** @type {Record<string, number>} */
const MOVES = { Enter: 1, ArrowDown: 1, ArrowUp: -1 };

export class Grid {
  /**
   * @param {Record<string, string>} words
   * @param {(sheet: string[][], cell: string) => void} changed `cell` names the one that was typed in, if one was.
   * @param {(name: string) => void} pressed
   */
  constructor(words, changed, pressed) {
    this.words = words;
    this.changed = changed;
    /** @type {string[][]} A header, then the rows. */
    this.sheet = [];
    /** @type {Json} */
    this.part = { header: [] };
    /** The first row on the page. */
    this.first = 1;
    this.shape = "";
    this.table = el("table");
    this.range = el("span");
    /** @type {(name: string, act: () => void) => HTMLButtonElement} */
    const button = (name, act) => el("button", { type: "button", name, onclick: act }, words[name]);
    this.buttons = {
      add: button("add", () => this.addRow()),
      undo: button("undo", () => pressed("undo")),
      restore: button("restore", () => pressed("restore")),
      earlier: button("earlier", () => this.turnTo(this.first - this.pageSize)),
      later: button("later", () => this.turnTo(this.first + this.pageSize)),
    };
    const tools = el("div", { className: "dm-box dm-wrap" }, ...Object.values(this.buttons), this.range);
    this.element = el("div", { className: "dm-box" }, el("div", { className: "dm-cells" }, this.table), tools);
  }

  get pageSize() {
    return Math.min(ROWS, Math.ceil(CELLS / (this.part.header.length || 1)));
  }

  /** @param {Json} part */
  update(part) {
    this.part = part;
  }

  /**
   * @param {string[][]} sheet
   * @param {{undo: boolean, restore: boolean}} able
   */
  show(sheet, able) {
    this.sheet = sheet;
    this.buttons.undo.disabled = !able.undo;
    this.buttons.restore.hidden = !able.restore;
    this.buttons.add.hidden = this.part.isFixed;
    this.turnTo(this.first);
  }

  /** @param {number} row The page that holds it is shown. */
  turnTo(row) {
    const { sheet, pageSize, buttons } = this;
    const count = sheet.length - 1;
    this.first = 1 + pageSize * Math.floor(Math.max(0, Math.min(row, count) - 1) / pageSize);
    const rows = sheet.slice(this.first, this.first + pageSize);
    const shape = JSON.stringify([this.part, this.first, rows.length]);
    if (shape !== this.shape) {
      const titles = el("tr", {}, ...this.part.header.map((/** @type {string} */ title) => el("th", {}, title)), el("td"));
      this.table.replaceChildren(el("thead", {}, titles), el("tbody", {}, ...rows.map((_, at) => this.line(this.first + at))));
      this.shape = shape;
    }
    const texts = rows.flat();
    this.table.querySelectorAll("input").forEach((input, at) => input.value === texts[at] || (input.value = texts[at] ?? ""));
    buttons.earlier.hidden = buttons.later.hidden = this.range.hidden = count <= pageSize;
    [buttons.earlier.disabled, buttons.later.disabled] = [this.first === 1, this.first + pageSize > count];
    setText(this.range, fill(this.words.range, { first: this.first, last: this.first + rows.length - 1, count }));
  }

  /** @param {number} row */
  line(row) {
    const cells = this.part.header.map((/** @type {string} */ title, /** @type {number} */ column) => {
      const input = el("input", { name: `cell-${row}-${column}`, autocomplete: "off", ariaLabel: fill(this.words.cell, { column: title, row }) });
      input.addEventListener("input", () => this.changed(this.sheet.with(row, this.sheet[row].with(column, input.value)), input.name));
      input.addEventListener("paste", (event) => this.paste(event, row, column));
      input.addEventListener("keydown", (event) => this.key(event, row, column));
      return el("td", {}, input);
    });
    const label = fill(this.words.delete, { row });
    const remove = el("button", { type: "button", className: "dm-look-icon", title: label, ariaLabel: label, hidden: this.part.isFixed }, "×");
    remove.addEventListener("click", ({ detail }) => detail > 1 || this.changed(this.sheet.toSpliced(row, 1), ""));
    return el("tr", {}, ...cells, el("td", {}, remove));
  }

  blankRow() {
    return this.sheet[0].map(() => "");
  }

  /** @param {number} [column] */
  addRow(column = 0) {
    this.changed([...this.sheet, this.blankRow()], "");
    this.focus(this.sheet.length - 1, column);
  }

  /**
   * @param {number} row
   * @param {number} column
   */
  focus(row, column) {
    this.turnTo(row);
    const input = /** @type {HTMLInputElement | null} */ (this.table.querySelector(`[name=cell-${row}-${column}]`));
    input?.focus();
    input?.select();
  }

  /**
   * @param {KeyboardEvent} event
   * @param {number} row
   * @param {number} column
   */
  key(event, row, column) {
    if (!MOVES[event.key] || event.isComposing) return;
    event.preventDefault();
    const isPastTheEnd = event.key === "Enter" && row === this.sheet.length - 1 && !this.part.isFixed;
    if (isPastTheEnd) this.addRow();
    else this.focus(row + MOVES[event.key], column);
  }

  /**
   * A block from a spreadsheet goes in from this cell, and adds the rows that it needs.
   * @param {ClipboardEvent} event
   * @param {number} row
   * @param {number} column
   */
  paste(event, row, column) {
    const text = (event.clipboardData?.getData("text/plain") ?? "").replace(/\r?\n$/, "");
    if (!/[\t\n]/.test(text)) return;
    event.preventDefault();
    const sheet = [...this.sheet];
    for (const [at, line] of text.split(/\r?\n/).entries()) {
      if (this.part.isFixed && row + at >= sheet.length) break;
      const cells = line.split("\t");
      sheet[row + at] = (sheet[row + at] ?? this.blankRow()).map((old, place) => cells[place - column] ?? old);
    }
    this.changed(sheet, "");
  }
}
