/** Two runs under one timeline. compare.py is the other end. */
/** @import { Recording } from "../../types.js" */
/** @import { App } from "../app.js" */
import { el, setText } from "../../dom.js";
import { Player } from "../../player.js";
import { Present } from "../../present/present.js";
import { Form } from "../form.js";
import { align } from "./align.js";
import { Side } from "./side.js";

/** The player's keys, pace and transport, driving two sides in place of its own picture. */
class PairPlayer extends Player {
  /** @type {Side[]} */
  sides = [];
  /** @type {number[][]} */
  line = [];

  /**
   * @param {number} step
   * @param {number} glide
   */
  show(step, glide) {
    const at = Math.max(0, Math.min(step, this.line.length - 1));
    const steps = this.line[at] ?? [];
    const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.sides.forEach((side, i) => side.show(steps[i] ?? 0, isCalm ? 0 : glide));
    Object.assign(this.root.dataset, { step: at + 1, steps: this.line.length });
    super.show(step, glide);
  }
}

export class Pair {
  /** @param {App} app */
  constructor({ client, room }) {
    this.client = client;
    const Plotly = Reflect.get(window, "Plotly");
    const player = (this.player = new PairPlayer(room, Plotly, { keys: document }));
    new Present(player).attach();
    player.sides = [0, 1].map((side) => new Side(Plotly, (settings) => client.propose({ name: "set", side, settings, dragging: true })));
    player.root.classList.add("dm-pair");
    player.transport.element.before(el("div", { className: "dm-rivals" }, ...player.sides.map((side) => side.element)));
    this.title = el("h2");
    this.all = el("button", { type: "button", name: "form", onclick: () => client.propose({ name: "with", value: "all" }) });
    player.sides[0].top.append(this.title, this.all);
    this.choices = new Form(player.sides[1].top, (change) => client.propose(change));
    this.choices.element.classList.add("dm-form");
    this.shown = { moves: 0, runs: "" };
    player.addEventListener("step", () => this.shown.moves === client.moves && client.moveTo({ place: player.place }));
  }

  /** A file or a scene holds the first run, at its own step. */
  get given() {
    const { place, line, step } = this.player;
    return { first: place === "end" ? place : (line[step]?.[0] ?? 0) };
  }

  async show() {
    const { player, client } = this;
    const { head, moves, isBehind, notes } = client;
    const words = client.words.compare;
    setText(this.title, head.sides[0].title);
    setText(this.all, words.all);
    const rival = { kind: "select", name: "with", label: words.with, look: "bare", options: head.lessons, value: head.sides[1].lesson };
    const more = head.fields.length ? { kind: "menu", name: "more", label: words.settings, parts: head.fields } : null;
    this.choices.draw([rival, more], isBehind);

    const runs = JSON.stringify([head.runs, head.sides, notes, moves, isBehind]);
    if (!client.isComplete || runs === this.shown.runs) return;
    const loaded = await Promise.all(head.runs.map((/** @type {string} */ key) => client.run(key)));
    if (head !== client.head) return;
    const sides = [{ ...head.sides[0], notes }, head.sides[1]];
    player.sides.forEach((side, i) => side.load(loaded[i], sides[i], words.result, client.isBehind));
    const { steps, rounds, grains } = align(loaded.map((run) => (Array.isArray(run) ? { rounds: [0], grains: [0] } : run)));
    const bare = { id: head.runs.join(""), lang: head.lang, title: "", words: head.playerWords, controls: [], notes: [], code: [], frames: [], first: 0 };
    player.line = steps;
    player.load(/** @type {Recording} */ (/** @type {unknown} */ ({ ...bare, rounds, grains, kinds: rounds.map(String) })), client.address.position.place);
    this.shown = { moves, runs };
  }

  showBusy() {
    this.player.working(this.client.isBusy, this.client.progress);
  }

  restyle() {
    for (const { stage } of this.player.sides) stage.restyle();
  }

  remove() {
    for (const { stage } of this.player.sides) stage.remove();
    this.player.remove();
  }
}
