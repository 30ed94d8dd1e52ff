/**
 * The learner's things, in the browser's IndexedDB: one record for each, under a key such as quiz/kmeans.
 * Records are read from a copy in memory, which follows other tabs. Data sets may be large, and are read when needed.
 * Where storage is refused or full, everything lasts until the page closes.
 */

const NAME = "dmviz";
const TABLES = /** @type {const} */ (["records", "data"]);
/** What format 1 kept in localStorage, as dmviz.NAME: a list of keys and values. */
const SHELVES = ["quiz", "working", "met"];

/** @typedef {[table: typeof TABLES[number], key: string, value: any]} Write No value deletes. */

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function result(request) {
  return new Promise((resolve, reject) => {
    request.addEventListener("success", () => resolve(request.result));
    request.addEventListener("error", () => reject(request.error));
  });
}

/**
 * @param {string} shelf
 * @param {(name: string) => void} use
 */
function withShelf(shelf, use) {
  try {
    use(`${NAME}.${shelf}`);
  } catch {
    // localStorage is refused, or holds something that is not ours.
  }
}

/** Sends "change" when another tab has written, or when storage turns out to be refused. */
class Store extends EventTarget {
  /** @type {Map<string, any>} */
  records = new Map();
  /** @type {Map<string, string | undefined>} Each data set's text by its digest, until it is safely stored. */
  data = new Map();
  /** @type {IDBDatabase | undefined} */
  database;
  /** @type {BroadcastChannel | undefined} */
  tabs;
  /** @type {Write[]} What is written together, or not at all. */
  batch = [];
  written = Promise.resolve();
  isRefused = false;

  async open() {
    try {
      const opening = indexedDB.open(NAME, 1);
      opening.addEventListener("upgradeneeded", () => TABLES.map((table) => opening.result.createObjectStore(table)));
      this.database = await result(opening);
      this.tabs = new BroadcastChannel(NAME);
      const reading = this.database.transaction(TABLES);
      const [records, data] = TABLES.map((table) => reading.objectStore(table));
      const [keys, values, digests] = await Promise.all([records.getAllKeys(), records.getAll(), data.getAllKeys()].map(result));
      this.records = new Map(keys.map((key, at) => [key, values[at]]));
      this.data = new Map(digests.map((digest) => [digest, undefined]));
      this.tabs.addEventListener("message", (event) => this.hear(event.data));
    } catch {
      this.isRefused = true;
    }
    for (const shelf of SHELVES) withShelf(shelf, (name) => this.takeOver(shelf, JSON.parse(localStorage.getItem(name) ?? "[]")));
    return this;
  }

  /**
   * The shelf stays as it is, since a player that was exported earlier still reads it.
   * @param {string} shelf
   * @param {[string, unknown][]} entries
   */
  takeOver(shelf, entries) {
    for (const [key, value] of entries) if (!this.records.has(`${shelf}/${key}`)) this.set(`${shelf}/${key}`, value);
  }

  /** @param {string} key */
  get(key) {
    return structuredClone(this.records.get(key));
  }

  /**
   * @param {string} kind
   * @returns {any[]} The records whose keys are kind/ID, each with its `id`.
   */
  all(kind) {
    const found = [...this.records].filter(([key]) => key.startsWith(`${kind}/`));
    return found.map(([key, value]) => ({ ...value, id: key.slice(kind.length + 1) }));
  }

  /**
   * @param {string} key
   * @param {unknown} value None deletes the record.
   */
  set(key, value) {
    this.write(["records", key, structuredClone(value)]);
  }

  /**
   * @param {string} digest
   * @returns {Promise<string | undefined>}
   */
  async getData(digest) {
    return this.data.get(digest) ?? (this.database && result(this.database.transaction("data").objectStore("data").get(digest)));
  }

  /**
   * @param {string} digest
   * @param {string | undefined} text None deletes it.
   */
  setData(digest, text) {
    const isStored = this.data.has(digest) && !this.data.get(digest);
    if (!text || !isStored) this.write(["data", digest, text]);
  }

  /** @returns {Promise<() => void>} Puts back all that has not been written again since. */
  async clear() {
    const data = await Promise.all([...this.data.keys()].map(async (digest) => /** @type {const} */ ([digest, await this.getData(digest)])));
    const records = [...this.records];
    for (const shelf of SHELVES) withShelf(shelf, (name) => localStorage.removeItem(name));
    for (const [digest] of data) this.setData(digest, undefined);
    for (const [key] of records) this.set(key, undefined);
    return () => {
      for (const [digest, text] of data) this.setData(digest, text);
      for (const [key, value] of records) if (!this.records.has(key)) this.set(key, value);
    };
  }

  /** @param {Write} write */
  write(write) {
    this.copy(write);
    if (this.batch.push(write) === 1) this.written = Promise.resolve().then(() => this.commit(this.batch.splice(0)));
  }

  /** @param {Write} write */
  copy([table, key, value]) {
    if (value === undefined) this[table].delete(key);
    else this[table].set(key, value);
  }

  /** @param {Write[]} writes */
  async commit(writes) {
    try {
      const writing = /** @type {IDBDatabase} */ (this.database).transaction(TABLES, "readwrite");
      for (const [table, key, value] of writes) {
        if (value === undefined) writing.objectStore(table).delete(key);
        else writing.objectStore(table).put(value, key);
      }
      // Otherwise it would wait to hear that each write has succeeded, and be lost to a reload meanwhile.
      writing.commit();
      await new Promise((resolve, reject) => {
        writing.addEventListener("complete", resolve);
        writing.addEventListener("abort", reject);
      });
      this.release(writes);
      this.tabs?.postMessage(writes);
    } catch {
      this.isRefused = true;
      this.dispatchEvent(new Event("change"));
    }
  }

  /** @param {Write[]} writes Data sets among these are now stored, and need not stay in memory. */
  release(writes) {
    for (const [table, key] of writes) if (table === "data" && this.data.has(key)) this.data.set(key, undefined);
  }

  /** @param {Write[]} writes */
  hear(writes) {
    for (const write of writes) this.copy(write);
    this.release(writes);
    this.dispatchEvent(new Event("change"));
  }
}

export const store = await new Store().open();

export function newId() {
  return crypto.getRandomValues(new BigUint64Array(2)).reduce((id, part) => id + part.toString(36), "");
}
