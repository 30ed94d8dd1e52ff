/** Files are made from what is on display at the click. dm_viz/app/downloads.py is the other end. */
/** @import { Json } from "../types.js" */
/** @import { App } from "./app.js" */
import { saveAs } from "../dom.js";
import { lectureGiven } from "./lecture/kept.js";

/** @type {Set<string>} A second click does not make a second file. */
const underWay = new Set();

/**
 * @param {App} app
 * @param {string} file
 */
export async function download(app, file) {
  if (underWay.has(file)) return;
  const { client } = app;
  const given = () => ({ file, remarks: client.keeper.set?.remarks[client.head.lang], ...app.view?.given, ...lectureGiven() });
  underWay.add(file);
  try {
    const head = await client.fetch("download", given, new AbortController().signal, (text) => app.tell(text || app.say("making"), "plain"));
    const refusal = refusalOf(head);
    app.tell("", "plain");
    app.tell(refusal, "problem");
    if (!refusal) await save(head);
  } finally {
    underWay.delete(file);
  }
}

/**
 * @param {Json} head
 * @returns {string} Why there is no file, if there is none.
 */
export function refusalOf({ refusal, result }) {
  return refusal ?? result.notes?.at(-1).text ?? "";
}

/** @param {Json} head */
export async function save({ name, result }) {
  saveAs(await new Response(new Blob([result.body]).stream().pipeThrough(new DecompressionStream("gzip"))).blob(), name);
}
