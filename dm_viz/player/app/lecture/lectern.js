/** The lecture page: the player that goes through the scenes, and what the sidebar does to them. */
/** @import { Json } from "../../types.js" */
/** @import { App } from "../app.js" */
import { el } from "../../dom.js";
import { createPlayer } from "../../index.js";
import { Lecture } from "../../present/lecture.js";
import { store } from "../../store.js";
import { saying } from "../dialog.js";
import { Form } from "../form.js";
import { addScenes, changeLecture, lecture, lectureGiven, undoLecture } from "./kept.js";

export class Lectern {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    const client = (this.client = app.client);
    this.messages = new Form(app.room.appendChild(el("div", { className: "dm-box dm-form" })), () => {});
    /** @type {Json | null} About the last file that was opened. */
    this.message = null;
    const player = (this.player = createPlayer(app.room, Reflect.get(window, "Plotly"), { keys: document }));
    player.addEventListener("step", () => client.moveTo({ scene: this.lecture?.at, place: player.place }));
    /** @type {Lecture | undefined} */
    this.lecture = undefined;
    /** @type {Json[]} */
    this.scenes = [];
    this.moves = 0;
    /** @type {string | undefined} The scene to turn to, once it is in its place. */
    this.wanted = undefined;
    this.isWaiting = false;
    this.arrived = new EventTarget();
  }

  async show() {
    const { head, moves, address, words } = this.client;
    const refused = store.isRefused ? saying(words.mine.refused, "problem") : null;
    this.messages.draw([refused, this.message, head.scenes.length ? null : saying(head.empty, "empty")]);
    this.player.root.style.display = head.scenes.length ? "" : "none";
    this.arrived.dispatchEvent(new Event("runs"));
    const isMoved = moves !== this.moves;
    if (!isMoved && JSON.stringify(head.scenes) === JSON.stringify(this.scenes)) return;

    const { scene = 0, place } = address.position;
    const shown = isMoved ? head.scenes[scene]?.id : this.scenes[this.lecture?.at ?? 0]?.id;
    [this.moves, this.scenes] = [moves, head.scenes];
    const found = this.scenes.findIndex(({ id }) => id === (this.wanted ?? shown));
    this.lecture?.remove();
    const scenes = this.scenes.map(({ key, place: own, caption }, at) => ({ place: own, caption, recording: () => this.recording(key, at) }));
    this.lecture = new Lecture(this.player, scenes, document);
    void this.lecture.open(found < 0 ? Math.min(scene, scenes.length - 1) : found, found < 0 || this.wanted ? undefined : place);
    if (found >= 0) this.wanted = undefined;
    if (!scenes.length) this.client.moveTo({ scene: undefined, place: undefined });
  }

  /**
   * Never settles for a run that cannot be made: the player says why instead.
   * @param {string} key
   * @param {number} at
   * @returns {Promise<any>}
   */
  async recording(key, at) {
    const { client, player, lecture: shown } = this;
    this.isWaiting = true;
    if (!client.has(key) && at !== client.address.position.scene) {
      // The runs come in turn, from the scene that the address names.
      client.moveTo({ scene: at, place: undefined });
      client.refresh();
    }
    while (!client.has(key) && shown === this.lecture) {
      await new Promise((resolve) => this.arrived.addEventListener("runs", resolve, { once: true }));
    }
    const run = await client.run(key);
    if (shown !== this.lecture || shown?.at !== at) return new Promise(() => {});
    this.isWaiting = false;
    // The caller loads the run first.
    setTimeout(() => this.app.showBusy());
    if (!Array.isArray(run)) return run;
    player.refuse(run, false);
    shown.menu.selectedIndex = at;
    shown.lesson.textContent = "";
    shown.caption.textContent = shown.scenes[at]?.caption ?? "";
    return new Promise(() => {});
  }

  /** @param {Json} change From the sidebar. */
  async act({ name, id, value }) {
    const { scenes } = lecture();
    const at = scenes.findIndex((scene) => scene.id === id);
    const shown = this.scenes.findIndex((scene) => scene.id === id);
    if (id && at < 0) return;
    if (name === "show") return this.lecture?.open(shown);
    if (name === "visit") return this.client.propose({ name: "visit", page: scenes[at].lesson, query: this.scenes[shown].query });
    this.message = null;
    if (name === "open-lecture") await this.openFile(value);
    if (name === "undo") undoLecture();
    if (name === "title") changeLecture({ title: value }, name);
    if (name === "clear") changeLecture({ title: "", scenes: [] });
    if (name === "caption") changeLecture({ scenes: scenes.with(at, { ...scenes[at], caption: value }) }, id);
    if (name === "remove") changeLecture({ scenes: scenes.toSpliced(at, 1) });
    if (name === "up" || name === "down") {
      this.wanted = id;
      changeLecture({ scenes: scenes.toSpliced(at, 1).toSpliced(Math.max(0, at + (name === "up" ? -1 : 1)), 0, scenes[at]) });
    }
    return this.client.refresh();
  }

  /** @param {File} file */
  async openFile(file) {
    const { app, client } = this;
    const offered = app.offer(file);
    const head = await client.fetch("open-lecture", () => ({ file: offered, ...lectureGiven() }), this.player.life.signal);
    app.files.delete(offered.id);
    this.message = head.refusal ? saying(head.refusal, "problem") : saying(head.message, "doubt");
    if (head.page) {
      for (const { digest, text } of head.data) store.setData(digest, text);
      client.propose({ name: "visit", page: head.page, query: head.query });
    } else if (!head.refusal) {
      this.wanted = head.scenes[0]?.id;
      addScenes(head);
    }
  }

  showBusy() {
    const isWaiting = this.isWaiting && this.scenes.length > 0;
    this.player.working(isWaiting || this.client.isBehind, isWaiting ? this.client.progress : "");
  }

  restyle() {
    this.player.stage.restyle();
  }

  remove() {
    this.lecture = undefined;
    this.messages.element.remove();
    this.player.remove();
  }
}
