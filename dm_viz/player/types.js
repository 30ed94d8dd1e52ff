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
 * @typedef {{answer: Answer, options: string[], ties: string[], slips: [Answer, string][], tolerance: number}} Blank
 * @typedef {{prompt: string, head: string[], rows: (string | Blank)[][], hint: string, use: string, hide: string[]}} Question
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
 * @property {{key: string, statement: string} | null} worksheet For a run that can be done by hand.
 * @property {[string, string][]} scores
 * @property {Record<string, string>} words
 */

export const STAGE = { width: 660, height: 550 };
/** Steps of this grain and above are shown round by round. */
export const ROUND = 2;
