/** The dialog that makes a set of homework. dm_viz/app/homework.py is the other end. */
/** @import { Json } from "../../types.js" */
/** @import { App } from "../app.js" */
import { Dialog, saying } from "../dialog.js";
import { refusalOf, save } from "../download.js";

const FIELDS = ["count", "seed", "size", "lang"];

export class Homework {
  /** @param {App} app */
  constructor(app) {
    this.dialog = new Dialog(app, "small", ({ name }) => this.act(name));
    /** @type {Json} */
    this.head = {};
    /** @type {Json} The reply that holds the zip. */
    this.made = {};
    // The zip on offer is always the one that the fields describe.
    this.dialog.element.addEventListener("input", () => {
      this.dialog.callOff();
      this.show(null);
    });
  }

  async open() {
    this.head = await this.dialog.ask("homework", () => ({}));
    this.show(null);
  }

  /** @param {Json | null} outcome */
  show(outcome) {
    this.dialog.show(this.head.title, [...this.head.form, outcome], true);
  }

  /** @param {string} name */
  async act(name) {
    if (name === "homework-zip") await save(this.made);
    if (name !== "homework-make") return;
    const values = Object.fromEntries(FIELDS.map((field) => [field, this.dialog.field(field).value]));
    this.show(null);
    this.made = await this.dialog.ask("homework", () => ({ values }), (text) => this.show(saying(text)));
    const offer = { kind: "button", name: "homework-zip", label: this.made.label, look: "primary", icon: "download", once: true };
    this.show(saying(refusalOf(this.made), "problem") ?? offer);
  }
}
