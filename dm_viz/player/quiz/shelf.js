/** What the learner has done, kept in their browser. Where storage is refused or full, it lasts until the page closes. */

const KEPT = 60;

export class Shelf {
  /** @param {string} name */
  constructor(name) {
    this.name = `dmviz.${name}`;
    /** @type {Map<string, any>} The newest last. */
    this.entries = new Map();
    this.isStored = true;
  }

  read() {
    try {
      // Read each time, as another tab may have written.
      if (this.isStored) this.entries = new Map(JSON.parse(localStorage.getItem(this.name) ?? "[]"));
    } catch {
      this.isStored = false;
    }
    return this.entries;
  }

  /** @param {string} key */
  get(key) {
    return this.read().get(key);
  }

  /** @param {string[]} keys What the first of these that is on the shelf holds. */
  first(keys) {
    const entries = this.read();
    return structuredClone(entries.get(keys.find((key) => entries.has(key)) ?? ""));
  }

  /**
   * @param {string} key
   * @param {unknown} value
   */
  set(key, value) {
    this.read().delete(key);
    this.entries.set(key, value);
    try {
      localStorage.setItem(this.name, JSON.stringify([...this.entries].slice(-KEPT)));
    } catch {
      this.isStored = false;
    }
  }
}
