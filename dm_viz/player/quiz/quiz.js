/** "Ask me before each step": holds the player on the step before a question, and keeps the score. */
/** @import { Player } from "../player.js" */
/** @import { Question } from "../types.js" */
import { el, fill, setText } from "../dom.js";
import { Form } from "./form.js";
import { GLIDE } from "../player.js";
import { store } from "../store.js";
import { forget, meet, met } from "./met.js";
import { Targets } from "./targets.js";

/** An option such as "A + B" is chosen by clicking both. */
const PAIR = " + ";
/** A question with more rows than this takes the pseudocode's room too. */
const FEW_ROWS = 4;
/** Like the score, the switch outlives a player. It is off when a page opens, as a projector may be showing it. */
let isOn = false;

/** @typedef {{step: number, form: Form, targets: Targets, half: string, isOld: boolean}} Asking `half` is the first click of a pair. */

export class Quiz {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.box = el("input", { type: "checkbox", name: "ask", role: "switch", checked: isOn, onchange: () => this.turn() });
    this.label = el("span");
    this.score = el("button", { type: "button", name: "score", onclick: () => this.reset() });
    this.element = el("div", { className: "dm-quiz" }, this.score, el("label", {}, this.box, this.label));
    this.card = el("div", { className: "dm-card", hidden: true });
    this.outcome = el("div", { className: "dm-outcome", role: "status" });
    /** @type {Asking | undefined} */
    this.asking = undefined;
    /** @type {Set<number>} Not asked again until the run starts over. */
    this.passed = new Set();
  }

  attach() {
    const { player } = this;
    player.switches.append(this.element);
    player.narration.story.before(this.card, this.outcome);
    player.gate = (step) => !isOn || this.lets(step);
    player.addEventListener("load", () => this.load());
    player.addEventListener("step", () => isOn && this.moved());
    store.addEventListener("change", () => this.showScore(), { signal: player.life.signal });
    this.card.addEventListener("keydown", (event) => this.key(event));
    // While a question is open, a press on the picture is an answer and never a drag.
    const hold = (/** @type {Event} */ event) => this.asking && event.stopPropagation();
    player.stage.element.parentElement?.addEventListener("pointerdown", hold, { capture: true });
  }

  /**
   * @param {string} key
   * @param {Record<string, string | number>} [values]
   */
  say(key, values = {}) {
    return fill(this.player.recording?.words[`ask.${key}`] ?? "", values);
  }

  /** @param {number} step */
  question(step) {
    const question = this.player.recording?.questions[step];
    return question?.use === "sheet" ? undefined : question;
  }

  load() {
    this.close();
    this.passed.clear();
    setText(this.label, this.say("switch"));
    this.showScore();
  }

  turn() {
    isOn = this.box.checked;
    this.close();
    this.showScore();
    if (!isOn) return;
    this.player.pause();
    const steps = Object.keys(this.player.recording?.questions ?? {}).map(Number).filter((step) => this.question(step));
    if (this.question(this.player.step + 1)) this.lets(this.player.step + 1);
    else this.announce(this.say(steps.some((step) => step > this.player.step) ? "ready" : steps.length ? "behind" : "none"));
  }

  /** @param {string} text */
  announce(text) {
    this.outcome.replaceChildren(el("div", { className: "dm-verdict" }, text));
  }

  moved() {
    this.close();
    if (!this.player.step) this.passed.clear();
  }

  /** @param {number} target Round by round, it may be several steps ahead. */
  lets(target) {
    const { player } = this;
    // The questions come with the whole run, which follows its first frame.
    if (player.recording?.frames.length !== player.steps) return false;
    for (let step = player.step + 1; step <= target && !this.asking; step++) {
      const question = this.question(step);
      if (!question || this.passed.has(step)) continue;
      if (step - 1 > player.step) player.seek(step - 1);
      this.open(step, question);
    }
    this.asking?.form.fields[0]?.focus();
    return !this.asking;
  }

  /**
   * @param {number} step
   * @param {Question} question
   */
  open(step, question) {
    const { stage, root, recording } = this.player;
    const give = el("button", { type: "button", name: "reveal", onclick: () => this.giveUp() }, this.say("reveal"));
    const form = new Form(question, recording?.words ?? {}, () => this.check(), [give]);
    const names = form.fields.flatMap(({ blank }) => blank.options.flatMap((option) => [option, ...option.split(PAIR)]));
    const targets = new Targets(stage, names, question.hide, (name) => this.pick(name));
    this.asking = { step, form, targets, half: "", isOld: Boolean(recording && met(recording, step)) };
    form.table.addEventListener("input", () => this.light());
    if (targets.names.size) form.buttons.append(el("small", {}, this.say("click")));
    this.outcome.replaceChildren();
    this.card.replaceChildren(el("h2", { className: "dm-label" }, this.say("heading")), form.element);
    this.card.hidden = false;
    for (const [panel = "", mark] of question.hide.map((name) => name.split("/"))) {
      const slot = stage.slots.get(panel);
      if (!mark) slot?.frame.classList.add("dm-covered");
      else if (slot) this.card.append(el("style", {}, `[data-asking] [data-panel=${panel}] .trace${slot.plot.uid(mark)} { display: none; }`));
    }
    root.dataset.asking = question.rows.length > FEW_ROWS ? "long" : "short";
  }

  close() {
    if (this.outcome.firstChild) this.outcome.replaceChildren();
    if (!this.asking) return;
    const { stage, root, transport } = this.player;
    const next = transport.buttons.find(({ name }) => name === "next");
    if (this.card.contains(document.activeElement)) next?.focus({ preventScroll: true });
    this.asking.targets.remove();
    this.asking = undefined;
    this.card.hidden = true;
    this.card.replaceChildren();
    for (const { frame } of stage.slots.values()) frame.classList.remove("dm-covered");
    delete root.dataset.asking;
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    if (event.key !== "PageUp") event.stopPropagation();
    if (event.key === "Escape") this.close();
    // A presenter's clicker has no other key for going on.
    if (event.key === "PageDown") {
      event.preventDefault();
      this.reveal(false);
    }
  }

  /** @param {string} name Of what was clicked in the picture. */
  pick(name) {
    if (!this.asking) return;
    const { form, half } = this.asking;
    const spellings = [name, half + PAIR + name, name + PAIR + half];
    const takers = form.fields.filter(({ blank }) => blank.options.some((option) => spellings.includes(option)));
    const field = takers.find(({ state }) => !state) ?? takers.at(-1);
    const option = spellings.find((spelling) => field?.blank.options.includes(spelling));
    this.asking.half = option || half === name ? "" : name;
    if (field && option) {
      const kept = field.many ? [field.given].flat() : [];
      field.choose(kept.includes(option) ? kept.filter((other) => other !== option) : [...kept, option]);
      delete field.element.dataset.outcome;
      (form.fields.find(({ state }) => !state) ?? field).focus();
    }
    this.light();
    if (field && !field.many && form.fields.length === 1) this.check();
  }

  light() {
    if (!this.asking) return;
    const { form, targets, half } = this.asking;
    const chosen = form.fields.flatMap((field) => (field.blank.options.length ? field.given : []));
    targets.light(half ? [half] : chosen.flatMap((option) => [option, ...option.split(PAIR)]));
  }

  check() {
    if (!this.asking) return;
    const { solved, missed } = this.asking.form.check();
    if (solved || missed) this.count(solved);
    if (solved) this.reveal(true);
  }

  giveUp() {
    this.count(false);
    this.reveal(false);
  }

  /** @param {boolean} solved */
  reveal(solved) {
    if (!this.asking) return;
    const { step, form, isOld } = this.asking;
    const { recording } = this.player;
    if (solved && isOld) form.verdict.append(el("span", {}, this.say("again")));
    if (!solved) form.tell("shown", this.say("answer"), form.answers());
    if (!solved && recording) meet(recording, step, "shown");
    this.passed.add(step);
    this.player.seek(step, GLIDE);
    form.verdict.role = null;
    this.outcome.replaceChildren(form.verdict);
  }

  /** @returns {[number, number]} Right at the first try, and asked, in this lesson. */
  get tally() {
    return store.get(`quiz/${this.player.recording?.lesson}`) ?? [0, 0];
  }

  /** @param {boolean} solved Only a question's first try is scored. */
  count(solved) {
    const { recording } = this.player;
    if (!recording || !this.asking || met(recording, this.asking.step)) return;
    meet(recording, this.asking.step, "tried");
    const [right, asked] = this.tally;
    store.set(`quiz/${recording.lesson}`, [right + Number(solved), asked + 1]);
    this.showScore();
  }

  reset() {
    const { recording } = this.player;
    if (!recording) return;
    store.set(`quiz/${recording.lesson}`, [0, 0]);
    forget(recording);
    this.showScore();
    this.box.focus();
  }

  showScore() {
    const [right, asked] = isOn ? this.tally : [0, 0];
    this.score.hidden = !asked;
    setText(this.score, `✓ ${right} / ${asked}`);
    this.score.title = this.say("score", { right, asked });
  }
}
