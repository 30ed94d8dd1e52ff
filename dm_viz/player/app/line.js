/** Asks the server, and goes on asking while it cannot be reached. web/wire.py is the other end. */
/** @import { Json } from "../types.js" */
import { newId } from "../store.js";

/**
 * @typedef {object} Asked
 * @property {string} page
 * @property {string} query
 * @property {string} lang
 * @property {string} ask
 * @property {Json} given
 * @property {string[]} wants Of each piece of work: its "preview", its "whole" result, or both.
 * @property {string[]} held The keys of results that need not be sent.
 *
 * @typedef {Json & {body: Uint8Array<ArrayBuffer>}} Message
 * @typedef {"lost" | "slow" | ""} Trouble
 */

/** Milliseconds after which a reply is slow, and between attempts to reach the server. */
const [SLOW, RETRY] = [2500, 1000];
/** What is answered while the server is away or full. */
const AWAY = [502, 503, 504];

const pause = () => new Promise((resolve) => setTimeout(resolve, RETRY));

/** The reply broke off after its head. */
export class BrokenOff extends Error {}

export class Line {
  /**
   * @param {URL} url
   * @param {(name: string) => Promise<Blob>} find A thing that the server asks for. It is empty if there is none.
   * @param {(trouble: Trouble) => void} report
   */
  constructor(url, find, report) {
    this.url = url;
    this.find = find;
    this.report = report;
    /** What this page has sent is given to no one who lacks this. */
    this.secret = newId();
  }

  /**
   * @param {Asked} asked
   * @param {AbortSignal} signal Calls the work off.
   * @returns {AsyncGenerator<Message>} The head, and then news of each piece of work.
   */
  async *ask(asked, signal) {
    const { head, rest } = await this.begin(asked, signal);
    yield head;
    for await (const message of rest) {
      if (message.content === "failed") throw new Error("The server could not finish the work.");
      if (message.content === "end") return;
      yield message;
    }
    signal.throwIfAborted();
    await pause();
    throw new BrokenOff();
  }

  /**
   * @param {Asked} asked
   * @param {AbortSignal} signal
   */
  async begin(asked, signal) {
    /** @type {Map<string, Blob>} */
    const attached = new Map();
    const slow = setTimeout(() => this.report("slow"), SLOW);
    try {
      for (;;) {
        const response = await this.post(asked, attached, signal);
        const rest = messages(response?.ok ? response.body : null);
        const { value: head } = await rest.next();
        signal.throwIfAborted();
        if (head && !head.missing) return { head, rest };
        for (const name of head?.missing ?? []) attached.set(name, await this.find(name));
        if (head) continue;
        clearTimeout(slow);
        this.report(response?.headers.has("Retry-After") ? "slow" : "lost");
        await pause();
      }
    } finally {
      clearTimeout(slow);
      this.report("");
    }
  }

  /**
   * @param {Asked} asked
   * @param {Map<string, Blob>} attached
   * @param {AbortSignal} signal
   * @returns {Promise<Response | undefined>} Nothing if the server cannot be reached.
   */
  async post(asked, attached, signal) {
    const sizes = [...attached].map(([name, { size }]) => [name, size]);
    const line = `${JSON.stringify({ ...asked, secret: this.secret, attached: sizes })}\n`;
    // A blob takes a detour through another of the browser's processes.
    const body = attached.size ? new Blob([line, ...attached.values()]) : line;
    const headers = { "Content-Type": "application/x-dmviz" };
    const response = await fetch(this.url, { method: "POST", headers, body, signal }).catch(() => undefined);
    if (response && !response.ok && !AWAY.includes(response.status)) throw new Error(`The server answered ${response.status}.`);
    return response;
  }
}

/**
 * They end where the stream ends or breaks.
 * @param {ReadableStream<Uint8Array> | null} stream
 * @returns {AsyncGenerator<Message, void>}
 */
async function* messages(stream) {
  const reader = stream?.getReader();
  let buffer = new Uint8Array();
  /** @param {number} length Reads until there are so many bytes, and joins them once. */
  const fill = async (length) => {
    const chunks = /** @type {Uint8Array[]} */ ([buffer]);
    let size = buffer.length;
    while (size < length) {
      const { value } = (await reader?.read().catch(() => undefined)) ?? {};
      if (!value) return false;
      chunks.push(value);
      size += value.length;
    }
    if (chunks.length > 1) buffer = joined(chunks, size);
    return true;
  };
  for (;;) {
    while (!buffer.includes(10)) if (!(await fill(buffer.length + 1))) return;
    const start = buffer.indexOf(10) + 1;
    const message = JSON.parse(new TextDecoder().decode(buffer.subarray(0, start)));
    const end = start + (message.length ?? 0);
    if (!(await fill(end))) return;
    const body = buffer.slice(start, end);
    buffer = buffer.subarray(end);
    yield { ...message, body };
  }
}

/**
 * @param {Uint8Array[]} chunks
 * @param {number} size
 */
function joined(chunks, size) {
  const whole = new Uint8Array(size);
  let at = 0;
  for (const chunk of chunks) {
    whole.set(chunk, at);
    at += chunk.length;
  }
  return whole;
}
