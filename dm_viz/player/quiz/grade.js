/** The one grader, for questions in the player and for an exam's tables. It touches no page and runs no typed text. */
/** @import { Answer, Blank, Question } from "../types.js" */

/**
 * @typedef {string | string[]} Given What was typed, the option chosen or the options ticked.
 * @typedef {"right" | "tie" | "wrong" | "coarse" | "unreadable" | "empty"} Outcome "coarse" needs more digits.
 * @typedef {{outcome: Outcome, slip?: string, rough?: boolean}} Verdict `rough` could come from working with two decimals.
 * @typedef {{value: number, unit: number, fine: boolean}} Reading `unit` is the last decimal place, or 0 if it is exact.
 *   A `fine` one has two decimals or two significant digits.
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
function gradeNumber(blank, answer, typed) {
  if (!typed.trim()) return { outcome: "empty" };
  const read = readings(typed);
  if (!read.length) return { outcome: "unreadable" };
  const outcomes = read.map((reading) => judge(blank, answer, reading));
  if (outcomes.includes("right")) return { outcome: "right" };
  if (outcomes.includes("coarse")) return { outcome: "coarse" };

  const spread = 2 * (blank.reach ?? 0);
  // A slip is rounded on the way too, and more so if it gives a larger number.
  const fits = (/** @type {Reading} */ one, /** @type {number} */ wrong) =>
    near(one, wrong, spread && Math.max(spread + 0.003 * Math.abs(wrong), one.fine ? one.unit / 2 : 0));
  const gap = (/** @type {Answer} */ wrong) => Math.min(...read.map(({ value }) => Math.abs(value - Number(wrong))));
  const met = blank.slips.filter(([wrong]) => read.some((one) => fits(one, Number(wrong))));
  const slip = met.toSorted(([a], [b]) => gap(a) - gap(b))[0]?.[1];
  return { outcome: "wrong", slip, rough: read.some((one) => one.fine && decimals(one) === 2 && near(one, answer, Math.min(10 * spread, 0.03 * Math.max(1, Math.abs(answer))))) };
}

/**
 * @param {Blank} blank
 * @param {number} answer
 * @param {Reading} reading
 * @returns {Outcome}
 */
function judge({ slips, room, reach = 0, rivals = [], excused = [] }, answer, reading) {
  const [low, high] = room ?? [answer, answer];
  const places = decimals(reading);
  const rounds = (/** @type {number} */ target) => near(reading, target, reading.unit / 2);
  const isCount = low === high;
  if (near(reading, answer, 0) || (places >= 3 && !isCount && rounds(answer))) return "right";

  const wrongs = slips.map(([wrong]) => Number(wrong));
  const isSlip = wrongs.some(rounds);
  const fitsAnother = isSlip || rivals.some(rounds);
  const isGuess = places < 3 && [0, 1].includes(reading.value);
  if (near(reading, (low + high) / 2, (high - low) / 2)) {
    // More digits can tell apart what three decimals cannot.
    if (places > 3 && fitsAnother) return places > 4 ? "wrong" : "coarse";
    if (isSlip && excused.some((figure) => near(reading, figure, 0))) return "coarse";
    return isGuess && !near(reading, answer, 0.0005) ? "coarse" : "right";
  }
  if (places >= 3 && near(reading, answer, reach) && !(places > 3 ? fitsAnother : isSlip)) return "coarse";
  if (places <= 3 && !isGuess && excused.some((figure) => near(reading, figure, isSlip ? 0 : reach))) return "coarse";
  if (isCount || !rounds(answer) || wrongs.some((wrong) => near(reading, wrong, 0))) return "wrong";
  if (isGuess ? places < 2 : places < 1 && !reading.fine) return "wrong";
  return reading.fine && places > 0 && !isGuess && !fitsAnother ? "right" : "coarse";
}

/**
 * @param {Reading} reading
 * @param {number} target
 * @param {number} room
 */
function near({ value }, target, room) {
  return Math.abs(value - target) <= room + DUST * Math.abs(target) + 1e-12;
}

/** @param {Reading} reading A fraction or a root has endless decimals. */
function decimals({ unit }) {
  return Math.round(-Math.log10(unit));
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
