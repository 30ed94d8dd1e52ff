/** The one grader, for questions in the player and for an exam's tables. It touches no page and runs no typed text. */
/** @import { Answer, Blank, Question } from "../types.js" */

/**
 * @typedef {string | string[]} Given What was typed, the option chosen or the options ticked.
 * @typedef {"right" | "tie" | "wrong" | "coarse" | "unreadable" | "empty"} Outcome "coarse" needs more digits.
 * @typedef {{outcome: Outcome, slip?: string}} Verdict
 * @typedef {{value: number, unit: number, fine: boolean}} Reading `unit` is the last decimal place, or 0 if it is exact.
 */

const LONGEST = 40;
/** Floating point's own error, as a share. */
const DUST = 1e-9;
const DECIMAL = String.raw`(?:\d+\.?\d*|\.\d+)`;
const PLAIN = new RegExp(`^(${DECIMAL})(?:e([-+]?\\d{1,3}))?$`);
const ROOT = new RegExp(`^(${DECIMAL})?\\*?(?:√|sqrt)(?:(${DECIMAL})|\\((${DECIMAL})\\))$`);

/**
 * Each number that the text could mean. Only a comma is in doubt: 1,250 has two readings.
 * @param {string} typed
 * @returns {Reading[]}
 */
export function readings(typed) {
  // Normalising would turn 3² into 32.
  if (typed.length > LONGEST || /[²³¹⁰-₟]/.test(typed)) return [];
  const text = typed
    .replace(/[¼-¾⅐-⅞]/g, " $&")
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[−‐-―]/g, "-")
    .replace(/[⁄∕÷]/g, "/")
    .replaceAll("。", ".")
    .replace(/\s*([^\d\s.,])\s*/g, "$1")
    .trim();
  const [, sign, body = "", percent] = /^[=≈]?([-+]?)(.*?)(%?)$/s.exec(text) ?? [];
  const spellings = [body.replaceAll(",", ".")];
  if (/^[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(body)) spellings.push(body.replaceAll(",", ""));
  const scale = (sign === "-" ? -1 : 1) * (percent ? 0.01 : 1);
  return spellings
    .map(unsigned)
    .filter(({ value }) => Number.isFinite(value))
    .map(({ value, unit, fine }) => ({ value: scale * value, unit: unit * Math.abs(scale), fine: fine || Boolean(percent) }));
}

/**
 * @param {string} text
 * @returns {Reading}
 */
function unsigned(text) {
  const [, digits, power] = PLAIN.exec(text) ?? [];
  if (digits) {
    const places = (digits.split(".")[1] ?? "").length - Number(power ?? 0);
    return { value: Number(text), unit: 10 ** -places, fine: places >= 2 || digits.replace(".", "").replace(/^0+/, "").length >= 2 };
  }
  const [, whole = "0", fraction = text] = /^(\d+)\s+(\d+\/\d+)$/.exec(text) ?? [];
  const [top = "", bottom = "1", ...more] = fraction.split("/");
  return { value: more.length ? NaN : Number(whole) + term(top) / term(bottom), unit: 0, fine: true };
}

/** @param {string} text A decimal, or a multiple of a square root. */
function term(text) {
  if (PLAIN.test(text)) return Number(text);
  const [, factor = "1", bare, bracketed] = ROOT.exec(text) ?? [];
  return Number(factor) * Math.sqrt(Number(bare ?? bracketed));
}

/**
 * @param {Blank} blank
 * @param {Given} given
 * @returns {Verdict}
 */
export function grade(blank, given) {
  if (typeof blank.answer === "number") return gradeNumber(blank, blank.answer, String(given));
  if (matches(blank.answer, given)) return { outcome: "right" };
  if (!given.length) return { outcome: "empty" };
  if (blank.ties.some((tie) => matches(tie, given))) return { outcome: "tie" };
  return { outcome: "wrong", slip: blank.slips.find(([wrong]) => matches(wrong, given))?.[1] };
}

/**
 * @param {Answer} answer
 * @param {Given} given
 */
function matches(answer, given) {
  if (!Array.isArray(answer) || !Array.isArray(given)) return answer === given;
  return answer.length === given.length && answer.every((option) => given.includes(option));
}

/**
 * @param {Blank} blank
 * @param {number} answer
 * @param {string} typed
 * @returns {Verdict}
 */
function gradeNumber({ slips, tolerance }, answer, typed) {
  if (!typed.trim()) return { outcome: "empty" };
  const read = readings(typed);
  if (!read.length) return { outcome: "unreadable" };
  /** @type {(reading: Reading, target: Answer, room: number) => boolean} */
  const near = ({ value }, target, room) => Math.abs(value - Number(target)) <= room + DUST * Math.abs(Number(target)) + 1e-12;
  if (read.some((reading) => near(reading, answer, tolerance))) return { outcome: "right" };

  const isCount = !tolerance && Number.isInteger(answer);
  const rounded = isCount ? undefined : read.find((reading) => near(reading, answer, reading.unit / 2));
  if (rounded) return { outcome: rounded.fine && !slips.some(([wrong]) => near(rounded, wrong, 0)) ? "right" : "coarse" };

  // A slip that gives a larger number carries its rounding with it.
  const room = (/** @type {Answer} */ wrong) => (tolerance ? tolerance + 0.003 * Math.abs(Number(wrong)) : 0);
  const gap = (/** @type {Answer} */ wrong) => Math.min(...read.map(({ value }) => Math.abs(value - Number(wrong))));
  const met = slips.filter(([wrong]) => read.some((one) => near(one, wrong, Math.max(room(wrong), one.fine ? one.unit / 2 : 0))));
  return { outcome: "wrong", slip: met.toSorted(([a], [b]) => gap(a) - gap(b))[0]?.[1] };
}

/**
 * In reading order.
 * @param {Question} question
 */
export function blanksOf({ rows }) {
  return rows.flat().filter((cell) => typeof cell !== "string");
}

/**
 * A whole table. `fault` is the first blank that is filled in but not right, and `gap` the first empty one, or −1.
 * @param {Question} question
 * @param {Given[]} given One for each blank.
 */
export function mark(question, given) {
  const verdicts = blanksOf(question).map((blank, i) => grade(blank, given[i] ?? ""));
  const fault = verdicts.findIndex(({ outcome }) => ["wrong", "coarse", "unreadable"].includes(outcome));
  const gap = verdicts.findIndex(({ outcome }) => outcome === "empty");
  // What follows a tied choice may be right for that choice, which the run cannot tell.
  const afterTie = verdicts.slice(0, Math.max(0, fault)).some(({ outcome }) => outcome === "tie");
  return { verdicts, fault, gap, solved: fault < 0 && gap < 0, missed: verdicts[fault]?.outcome === "wrong" && !afterTie };
}
