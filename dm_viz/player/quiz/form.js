/** A question as a table to fill in, with the grader's verdict under it. */
/** @import { Blank, Question } from "../types.js" */
/** @import { Given } from "./grade.js" */
import { el, fill } from "../dom.js";
import { mark } from "./grade.js";

/** More options than this, go in a menu. So do those in a table of many rows, if they are long or the screen is narrow. */
const [MOST_CHIPS, SHORT_CHIPS] = [12, 22];
const narrow = matchMedia("(width < 720px)");
let groups = 0;

/** One blank. A choice's state is its options' positions, which are the same in every language. */
class Field {
  /**
   * @param {Blank} blank
   * @param {string} label
   * @param {boolean} cramped
   */
  constructor(blank, label, cramped) {
    const { answer, options } = blank;
    this.blank = blank;
    this.label = label;
    this.many = Array.isArray(answer);
    /** @type {HTMLInputElement[]} */
    this.boxes = [];
    /** @type {HTMLInputElement | HTMLSelectElement | undefined} */
    this.control = undefined;
    if (typeof answer === "number") {
      this.control = el("input", { type: "text", autocomplete: "off", spellcheck: false, maxLength: 40, ariaLabel: label });
    } else if (!this.many && (options.length > MOST_CHIPS || (cramped && (narrow.matches || options.join("   ").length > SHORT_CHIPS)))) {
      this.control = el("select", { ariaLabel: label }, new Option("", ""), ...options.map((text, i) => new Option(text, String(i))));
    } else {
      const name = `dm-choice-${groups++}`;
      this.boxes = options.map(() => el("input", { type: this.many ? "checkbox" : "radio", name }));
    }
    const chips = this.boxes.map((box, i) => el("label", {}, box, options[i] ?? ""));
    const group = { className: "dm-chips", role: this.many ? "group" : "radiogroup", ariaLabel: label };
    this.element = el("div", { className: "dm-blank" }, this.control ?? el("div", group, ...chips));
  }

  get state() {
    return this.control?.value ?? this.boxes.flatMap((box, i) => (box.checked ? [i] : [])).join();
  }

  set state(text) {
    if (this.control) this.control.value = text;
    this.boxes.forEach((box, i) => (box.checked = text.split(",").includes(String(i))));
  }

  /** @returns {Given} */
  get given() {
    if (typeof this.blank.answer === "number") return this.state;
    const places = this.state.split(",");
    const chosen = this.blank.options.filter((_, i) => places.includes(String(i)));
    return this.many ? chosen : (chosen[0] ?? "");
  }

  /** @param {string[]} options */
  choose(options) {
    this.state = options.map((option) => this.blank.options.indexOf(option)).join();
  }

  solve() {
    const { answer } = this.blank;
    if (typeof answer === "number") this.state = figure(answer);
    else this.choose([answer].flat());
  }

  focus() {
    (this.control ?? this.boxes.find((box) => box.checked) ?? this.boxes[0])?.focus();
    if (this.control instanceof HTMLInputElement) this.control.select();
  }
}

/** @param {number} value */
function figure(value) {
  return String(Number(Math.abs(value) < 0.01 && Math.abs(value) > 1e-12 ? value.toPrecision(3) : value.toFixed(4))).replace("-", "−");
}

export class Form {
  /**
   * @param {Question} question
   * @param {Record<string, string>} words
   * @param {() => void} submit Called by the Check button and by Enter.
   * @param {HTMLElement[]} buttons More, to go beside Check.
   */
  constructor(question, words, submit, buttons) {
    this.question = question;
    this.words = words;
    /** @type {Field[]} */
    this.fields = [];
    const head = el("tr", {}, ...question.head.map((text) => (text ? el("th", { scope: "col" }, text) : el("td"))));
    const body = el("tbody", {}, ...question.rows.map((row) => this.row(row)));
    this.table = el("fieldset", {}, el("table", {}, ...(question.head.length ? [el("thead", {}, head)] : []), body));
    this.verdict = el("div", { className: "dm-verdict", role: "status" });
    const check = el("button", { name: "check", className: "dm-primary" }, this.say("check"));
    this.buttons = el("div", { className: "dm-actions" }, check, ...buttons);
    const prompt = el("p", { className: "dm-prompt" }, question.prompt);
    this.element = el("form", { className: "dm-question", ariaLabel: question.prompt }, prompt, this.table, this.verdict, this.buttons);
    this.element.addEventListener("submit", (event) => {
      event.preventDefault();
      submit();
    });
    this.table.addEventListener("input", ({ target }) => {
      if (target instanceof Element) target.closest(".dm-blank")?.removeAttribute("data-outcome");
    });
  }

  /** @param {Question["rows"][number]} cells */
  row(cells) {
    const { head, rows, prompt } = this.question;
    const name = typeof cells[0] === "string" ? cells[0] : "";
    const made = cells.map((cell, i) => {
      if (typeof cell === "string") return i || !cell ? el("td", {}, cell) : el("th", { scope: "row" }, cell);
      const field = new Field(cell, [name, head[i]].filter(Boolean).join(" · "), rows.length > 3 && cells.length > 2);
      if (!field.label) field.element.firstElementChild?.setAttribute("aria-label", prompt);
      this.fields.push(field);
      return el("td", {}, field.element);
    });
    return el("tr", {}, ...made);
  }

  /**
   * @param {string} key
   * @param {Record<string, string | number>} [values]
   */
  say(key, values = {}) {
    return fill(this.words[`ask.${key}`] ?? "", values);
  }

  /**
   * Ticks what is right, and points to the first blank that is not.
   * @param {boolean} [move] Whether the cursor goes there.
   */
  check(move = true) {
    const marked = mark(this.question, this.fields.map((field) => field.given));
    const { verdicts, fault, gap, solved } = marked;
    this.fields.forEach(({ element, control }, i) => {
      const outcome = verdicts[i]?.outcome ?? "";
      element.dataset.outcome = i === fault || outcome === "right" || outcome === "tie" ? outcome : "";
      control?.setAttribute("aria-invalid", String(i === fault));
    });
    const ties = this.fields
      .filter((_, i) => verdicts[i]?.outcome === "tie")
      .map((field) => this.say("tie", { given: String(field.given), answer: String(field.blank.answer) }));
    const [field, verdict] = [this.fields[fault], verdicts[fault]];
    if (field && verdict) {
      const where = this.fields.length > 1 && field.label ? this.say("at", { blank: field.label }) : "";
      const advice = verdict.slip ? [verdict.slip] : [verdict.rough ? this.say("rough") : "", this.question.hint];
      this.tell(verdict.outcome, where + this.say(verdict.outcome), ...(verdict.outcome === "wrong" ? advice : []), ...ties);
    } else if (solved) this.tell("right", this.say("right"), ...ties);
    else this.tell("empty", this.say(this.fields.some(({ state }) => state) ? "so-far" : "empty"), ...ties);
    if (move) this.fields[fault < 0 ? gap : fault]?.focus();
    return marked;
  }

  /**
   * @param {string} outcome
   * @param {string} headline
   * @param {string[]} more
   */
  tell(outcome, headline, ...more) {
    this.verdict.dataset.outcome = outcome;
    this.verdict.replaceChildren(el("b", {}, headline), ...[...new Set(more)].filter(Boolean).map((text) => el("span", {}, text)));
  }

  /** Fills in whatever is not right yet, and returns the positions of those blanks. */
  solve() {
    const { verdicts } = this.check(false);
    const shown = verdicts.flatMap(({ outcome }, i) => (outcome === "right" ? [] : [i]));
    for (const i of shown) this.fields[i]?.solve();
    return shown;
  }

  /**
   * Marks a finished table: the learner's own answers are ticked, and those that were filled in are not.
   * @param {number[]} shown
   */
  settle(shown) {
    if (!this.check(false).solved) this.tell("right", "");
    this.fields.forEach(({ element, control }, i) => {
      element.dataset.outcome = shown.includes(i) ? "shown" : "right";
      control?.removeAttribute("aria-invalid");
    });
    if (shown.length) this.tell("shown", this.say("shown"));
    this.table.disabled = true;
    this.element.dataset.done = "";
  }

  /** The first few answers in a line. */
  answers() {
    const lines = this.fields.map(({ label, blank: { answer } }) => {
      const text = typeof answer === "number" ? figure(answer) : [answer].flat().join(", ") || "∅";
      return label ? `${label}: ${text}` : text;
    });
    return [...lines.slice(0, 4), ...(lines.length > 4 ? ["…"] : [])].join("; ");
  }
}
