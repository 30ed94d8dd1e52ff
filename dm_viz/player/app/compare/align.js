/** One timeline for two runs. Nothing here touches the page. */

/** @typedef {{rounds: number[], grains: number[]}} Run */

/**
 * A run's steps, by phase: 0 before the first round, then each round, then Infinity for all that follows the last.
 * @param {number[]} rounds
 */
function phases(rounds) {
  const last = rounds.findLastIndex(Boolean);
  /** @type {Map<number, number[]>} */
  const found = new Map();
  let reached = 0;
  for (const [step, round] of rounds.entries()) {
    reached = step > last && step ? Infinity : Math.max(reached, round);
    found.set(reached, [...(found.get(reached) ?? []), step]);
  }
  return found;
}

/**
 * Both runs go through each round together, the one with fewer steps more slowly. No step of either is skipped.
 * @param {Run[]} runs
 * @returns {Run & {steps: number[][]}} For each place on the timeline, also the step of each run.
 */
export function align(runs) {
  const phased = runs.map(({ rounds }) => phases(rounds));
  const order = [...new Set(phased.flatMap((found) => [...found.keys()]))].toSorted((a, b) => a - b);
  /** @type {Run & {steps: number[][]}} */
  const line = { steps: [], rounds: [], grains: [] };
  for (const phase of order) {
    const parts = phased.map((found) => found.get(phase) ?? []);
    const length = Math.max(...parts.map((part) => part.length));
    for (let i = 0; i < length; i++) {
      const before = line.steps.at(-1) ?? [];
      const steps = parts.map((part, side) => part[Math.ceil(((i + 1) * part.length) / length) - 1] ?? before[side] ?? 0);
      line.steps.push(steps);
      line.rounds.push(Number.isFinite(phase) ? phase : 0);
      line.grains.push(Math.max(...steps.map((step, side) => (step === before[side] ? 0 : (runs[side]?.grains[step] ?? 0)))));
    }
  }
  return line;
}
