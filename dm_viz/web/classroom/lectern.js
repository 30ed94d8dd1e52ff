/** The lecture in the app. Its runs are fetched ahead, starting from the scene on display. lecture_page.py is the other end. */
/** @import { Component } from "../bridge.js" */
/** @import { Place } from "../../player/types.js" */
import { createPlayer } from "../../player/index.js";
import { Lecture } from "../../player/present/lecture.js";
import { Feed, mounter } from "./feed.js";
import { keepLecture } from "./keep.js";

/** Outlives the player, so that the lecturer comes back to the same scene. */
const memory = { move: 0, at: 0 };

class Lectern extends Feed {
  /** @param {Component} component */
  constructor(component) {
    super(component);
    this.player = createPlayer(this.parent, Reflect.get(window, "Plotly"), { keys: document });
    /** @type {Lecture | undefined} */
    this.lecture = undefined;
    this.listed = "";
    this.player.addEventListener("scene", () => (memory.at = this.lecture?.at ?? 0));
    this.arrived = new EventTarget();
  }

  async show() {
    keepLecture(this);
    this.player.stage.restyle();
    this.arrived.dispatchEvent(new Event("runs"));
    /** @type {{key: string, place: Place, caption: string}[]} */
    const scenes = this.head.scenes;
    const [listed, moved] = [JSON.stringify(scenes), this.head.move > 0 && memory.move !== this.head.move];
    this.player.root.style.display = scenes.length ? "" : "none";
    if (listed === this.listed && !moved) return;
    const at = Math.min(moved ? this.head.at : memory.at, scenes.length - 1);
    [this.listed, memory.move] = [listed, this.head.move];
    this.lecture?.remove();
    const opened = scenes.map((scene, position) => ({ ...scene, recording: () => this.recording(scene.key, position) }));
    this.lecture = new Lecture(this.player, opened, document);
    void this.lecture.open(at);
  }

  /**
   * Never settles for a run that cannot be made: the player says why instead.
   * @param {string} key
   * @param {number} at
   * @returns {Promise<any>}
   */
  async recording(key, at) {
    const { player, lecture } = this;
    player.working(true);
    if (!this.held.has(key)) this.ask({ name: "scene", at });
    await new Promise((resolve) => {
      const look = () => (this.held.has(key) ? resolve(0) : this.arrived.addEventListener("runs", look, { once: true }));
      look();
    });
    const run = await this.run(key);
    if (lecture !== this.lecture) return new Promise(() => {});
    player.working(false);
    if (!Array.isArray(run)) return run;
    if (lecture?.at === at) {
      player.refuse(run, false);
      lecture.menu.selectedIndex = at;
      lecture.lesson.textContent = "";
      lecture.caption.textContent = lecture.scenes[at]?.caption ?? "";
    }
    return new Promise(() => {});
  }

  remove() {
    super.remove();
    this.player.remove();
  }
}

export default mounter(Lectern);
