/**
 * The recording, as dm_viz/recording/record.py writes it.
 *
 * @typedef {Record<string, any>} Json
 * @typedef {Record<string, string | null>} Settings By name, as text; null puts one back to its default.
 * @typedef {number | "end"} Place A step's position, from 0, or the last step however many there are.
 *
 * @typedef {object} Panel
 * @property {[number, number, number, number]} box
 * @property {string} head
 * @property {string} [html] A table, in place of a plot.
 * @property {Json} layout
 * @property {Record<string, Json>} traces
 * @property {boolean} [canvas]
 *
 * @typedef {object} Scene
 * @property {string} heading
 * @property {string} text
 * @property {string} formulas
 * @property {string} grid
 * @property {Record<string, Panel>} panels
 *
 * @typedef {object} Control
 * @property {string} name
 * @property {string} label
 * @property {string} help
 * @property {number | string} value
 * @property {number} min
 * @property {number} max
 * @property {number} step
 * @property {[string, string][]} [stops]
 * @property {[string, string][]} [options]
 *
 * @typedef {{text: string, tone: string, fixes: [string, Settings][]}} Note
 * @typedef {number | string | string[]} Answer
 * @typedef {{prompt: string, head: string[], rows: (string | Blank)[][], hint: string, use: string, hide: string[], isResult: boolean}} Question
 *
 * @typedef {object} Blank
 * @property {Answer} answer
 * @property {string[]} options
 * @property {string[]} ties
 * @property {[Answer, string][]} slips
 * @property {[number, number]} [room] The least and the greatest number that working by hand can give.
 * @property {number} [reach] How far from the answer it could be if no wrong number were near.
 * @property {number[]} [rivals] The nearest wrong numbers.
 * @property {number[]} [excused] Figures that can come of rounding, but are far out or are a slip's too.
 *
 * @typedef {object} Worksheet
 * @property {string} statement
 * @property {string[]} keys Its own, then those of the shorter sheets whose working it takes over.
 * @property {number[]} further The steps of the tables that may be skipped.
 *
 * @typedef {object} Recording
 * @property {string} id
 * @property {string} lesson
 * @property {string} lang
 * @property {string} title
 * @property {Control[]} controls
 * @property {Note[]} notes
 * @property {{html: string, depth: number, kinds: string[]}[]} code
 * @property {string[]} kinds One for each step, as are `grains` and `rounds`.
 * @property {number[]} grains
 * @property {number[]} rounds
 * @property {number} first The step of the first frame. A preview has that frame alone.
 * @property {Json[]} frames
 * @property {Record<string, string[]>} layers
 * @property {Record<string, Question>} questions
 * @property {Record<string, string>} keys Of the questions, by step.
 * @property {Worksheet | {refusal: string} | null} worksheet A preview has none.
 * @property {[string, string][]} scores
 * @property {Record<string, string>} words
 */

export const STAGE = { width: 660, height: 550 };
/** Steps of this grain and above are shown round by round. */
export const ROUND = 2;
