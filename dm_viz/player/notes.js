/** What the screen must say about the data and the settings, with one-click fixes. */
/** @import { Note, Settings } from "./types.js" */
import { el } from "./dom.js";

/**
 * @param {Note[]} notes
 * @param {((settings: Settings) => void) | undefined} fix Absent when there is no server to ask.
 */
export function noteElements(notes, fix) {
  return notes.map(({ text, tone, fixes }) =>
    el(
      "p",
      { className: `dm-${tone}`, role: tone === "problem" ? "alert" : null },
      text,
      ...(fix ? fixes.map(([label, settings]) => el("button", { type: "button", onclick: () => fix(settings) }, label)) : []),
    ),
  );
}
