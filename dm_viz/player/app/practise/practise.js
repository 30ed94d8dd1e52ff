/** The Practise view: the problem and an exam's tables, in place of the player's picture. */
/** @import { Player } from "../../player.js" */
/** @import { Question, Recording } from "../../types.js" */
import { el, fill, setHtml, setText } from "../../dom.js";
import { Form } from "../../quiz/form.js";
import { forget, meet, met } from "../../quiz/met.js";
import { store } from "../../store.js";

/**
 * @typedef {{words: Record<string, string>, data: string}} Offer
 * @typedef {{typed: string[], done?: boolean, helped?: boolean, shown?: number[], skipped?: boolean}} Work
 *   What the learner did on one table. `shown` are the blanks that were filled in for them.
 */

export class Practise {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    /** @type {Offer | null} */
    this.offer = null;
    this.problem = el("section", { className: "dm-task", tabIndex: 0 });
    this.parts = el("section", { className: "dm-parts" });
    this.element = el("div", { className: "dm-worksheet" }, this.problem, this.parts);
    this.statement = el("div");
    this.data = el("div");
    this.back = el("button", { type: "button", name: "working", className: "dm-primary dm-back", onclick: () => this.resume() });
    this.fresh = el("div", { className: "dm-fresh" });
    /** The run and language on display. */
    this.shown = "";
    this.key = "";
    /** @type {string[]} Its own, then those of the sheets whose working it takes over. */
    this.keys = [];
    /** What was last read or written, which tells when another tab has worked on the same sheet. */
    this.known = "";
    /** @type {Record<string, Work>} By step. */
    this.work = {};
    /** @type {[number, Question][]} */
    this.tables = [];
    /** @type {number[]} The steps of a long run's later rounds, which the learner may skip. */
    this.further = [];
    /** @type {Form | undefined} The table whose step is being looked at. */
    this.left = undefined;
  }

  attach() {
    const { player } = this;
    player.notes.after(this.element);
    player.switches.append(this.fresh, this.back);
    player.addEventListener("practise", (event) => this.turn(/** @type {CustomEvent} */ (event).detail));
    player.addEventListener("load", () => this.load());
    store.addEventListener("change", () => this.follow(), { signal: player.life.signal });
    // These keys scroll the tables, and must not step the player behind them.
    this.element.addEventListener("keydown", (event) => event.stopPropagation());
  }

  /** @param {Offer | null} offer */
  turn(offer) {
    const { root } = this.player;
    const wasOn = Boolean(this.offer);
    this.offer = offer;
    if (offer && !wasOn) this.resume();
    if (!offer && wasOn) {
      delete root.dataset.practise;
      this.shown = "";
      this.player.stage.redraw();
    }
  }

  /**
   * @param {string} key
   * @param {Record<string, number>} [values]
   */
  say(key, values = {}) {
    return fill(this.offer?.words[key] ?? "", values);
  }

  /**
   * @param {string} name
   * @param {() => void} act
   */
  button(name, act) {
    // The second half of a double click would land on the next table's button.
    const onclick = (/** @type {MouseEvent} */ event) => event.detail > 1 || act();
    return el("button", { type: "button", name, onclick }, this.say(name));
  }

  exercises() {
    /** @param {boolean} large */
    const ask = (large) => this.player.dispatchEvent(new CustomEvent("action", { detail: { name: "exercise", large } }));
    return [this.button("exercise-small", () => ask(false)), this.button("exercise-large", () => ask(true))];
  }

  load() {
    const { recording } = this.player;
    if (!this.offer || !recording) return;
    const { worksheet, questions, lang } = recording;
    // The tables come with the whole run, which follows its first frame.
    this.element.inert = !worksheet;
    if (!worksheet || recording.id === this.shown) return;
    this.shown = recording.id;
    if (this.fresh.lang !== lang) this.fresh.replaceChildren(...this.exercises());
    this.fresh.lang = lang;
    setText(this.back, this.say("back"));
    const [key = ""] = "keys" in worksheet ? worksheet.keys : [];
    this.problem.hidden = !key;
    if (!key || key !== this.key) this.player.root.dataset.practise = "sheet";
    this.key = key;
    if ("refusal" in worksheet) return this.parts.replaceChildren(this.notice(worksheet.refusal));

    setHtml(this.statement, worksheet.statement);
    setHtml(this.data, this.offer.data);
    this.problem.ariaLabel = this.say("problem");
    this.problem.replaceChildren(el("h2", { className: "dm-label" }, this.say("problem")), this.statement, this.data);
    this.tables = Object.entries(questions).flatMap(([step, asked]) => (asked.use === "quiz" ? [] : [[Number(step), asked]]));
    this.further = worksheet.further;
    this.keys = worksheet.keys;
    this.work = this.stored;
    return this.begin();
  }

  get recording() {
    return /** @type {Recording} */ (this.player.recording);
  }

  /** @returns {Record<string, Work>} */
  get stored() {
    return this.keys.map((key) => store.get(`working/${key}`)).find(Boolean) ?? {};
  }

  /** @param {number} step Only its table is written, and never over one that another tab has finished. */
  save(step) {
    const stored = this.stored;
    if (this.work[step].done || !stored[step]?.done) stored[step] = this.work[step];
    store.set(`working/${this.key}`, stored);
    this.known = JSON.stringify(stored);
  }

  follow() {
    if (!this.shown || !this.key || this.known === JSON.stringify(this.stored)) return;
    this.work = this.stored;
    this.begin();
  }

  begin() {
    this.known = JSON.stringify(this.stored);
    const lead = el("p", { className: "dm-aside" }, this.say("forms"));
    this.parts.replaceChildren(el("h2", { className: "dm-label" }, this.say("working")), lead);
    const form = this.extend(0);
    this.parts.scrollTop = this.parts.children.length > 3 ? this.parts.scrollHeight : 0;
    return form;
  }

  /**
   * Adds the tables from this one to the first that is not done. A later one would give answers away.
   * Of a long run's later rounds, only those that the learner goes on to are added.
   * @param {number} from
   */
  extend(from) {
    let isSkipping = false;
    for (const [index, [step, question]] of [...this.tables.entries()].slice(from)) {
      const isSkipped = this.work[step] ? this.work[step].skipped : step === this.further[0];
      if (this.further.includes(step) && (isSkipping || isSkipped)) {
        if (!isSkipping) this.parts.append(this.fork(step));
        isSkipping = true;
        continue;
      }
      const form = this.part(index, step, question);
      this.parts.append(form.element);
      if (!this.work[step]?.done) return form;
    }
    this.parts.append(this.ending());
    return undefined;
  }

  /** @param {number} step Of the first table that is skipped. */
  fork(step) {
    const further = this.button("further", () => this.skip(step, false));
    return el("div", { className: "dm-fork" }, el("p", {}, this.say("long")), further);
  }

  /**
   * @param {number} step
   * @param {boolean} skipped
   */
  skip(step, skipped) {
    this.work[step] = { ...(this.work[step] ?? { typed: [] }), skipped };
    this.save(step);
    this.begin()?.fields[0]?.focus();
  }

  ending() {
    const done = this.tables.map(([step]) => this.work[step]).filter((work) => work?.done);
    const again = this.button("again", () => {
      store.set(`working/${this.key}`, (this.work = {}));
      forget(this.recording, this.tables.map(([step]) => step));
      this.begin()?.fields[0]?.focus();
    });
    const end = this.notice(this.say("tally", { right: done.filter((work) => !work?.helped).length, count: done.length }), again);
    end.prepend(el("h3", {}, this.say("finished")));
    end.dataset.finished = "";
    return end;
  }

  /**
   * @param {string} text
   * @param {HTMLElement[]} more
   */
  notice(text, ...more) {
    const buttons = el("div", { className: "dm-actions" }, ...this.exercises(), ...more);
    return el("div", { className: "dm-notice", tabIndex: -1 }, el("p", {}, text), buttons);
  }

  /**
   * @param {number} index
   * @param {number} step
   * @param {Question} question
   */
  part(index, step, question) {
    const work = (this.work[step] ??= { typed: [] });
    const keep = (/** @type {Partial<Work>} */ changes = {}) => {
      Object.assign(work, changes, { typed: form.fields.map(({ state }) => state) });
      this.save(step);
    };
    /** @param {number[]} shown */
    const finish = (shown) => {
      keep({ done: true, shown, helped: work.helped || met(this.recording, step) === "shown" });
      meet(this.recording, step, "tried");
      form.settle(shown);
      const next = this.extend(index + 1);
      (next?.fields[0] ?? /** @type {HTMLElement} */ (this.parts.lastElementChild)).focus();
      this.parts.lastElementChild?.scrollIntoView({ block: "nearest" });
    };
    const check = () => {
      const { solved, missed } = form.check();
      if (missed) keep({ helped: true });
      if (solved) finish([]);
      else form.verdict.scrollIntoView({ block: "nearest" });
    };
    const look = this.button("step", () => {
      if (!work.done) keep({ helped: true });
      meet(this.recording, step, "shown");
      this.look(step, form);
    });
    const give = this.button("fill", () => {
      meet(this.recording, step, "shown");
      finish(form.solve());
    });
    const skip = this.further.includes(step) ? [this.button("skip", () => this.skip(step, true))] : [];
    /** @type {Form} */
    const form = new Form(question, this.recording.words, check, [look, give, ...skip]);
    form.element.dataset.part = String(step + 1);
    form.element.firstElementChild?.prepend(el("b", {}, `${this.parts.querySelectorAll("form").length + 1}. `));
    form.fields.forEach((field, i) => (field.state = work.typed[i] ?? ""));
    form.table.addEventListener("input", () => keep());
    if (work.done) form.settle(work.shown ?? []);
    return form;
  }

  /**
   * @param {number} step
   * @param {Form} form
   */
  look(step, form) {
    this.left = form;
    this.player.root.dataset.practise = "step";
    this.player.jump(step);
    // Plotly cannot measure text while it is out of sight.
    this.player.stage.redraw();
    this.back.focus();
  }

  resume() {
    this.player.pause();
    this.player.show(this.player.step, 0);
    this.player.root.dataset.practise = "sheet";
    const { left } = this;
    left?.element.scrollIntoView({ block: "nearest" });
    if (left?.table.disabled) left.buttons.querySelectorAll("button")[1]?.focus();
    else (left?.fields.find(({ element }) => element.dataset.outcome !== "right") ?? left?.fields[0])?.focus();
    this.left = undefined;
  }
}
