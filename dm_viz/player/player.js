/**
 * Plays a recording. It sends the events "load", "step", and "change", whose detail {settings, dragging} asks the
 * host for another run. Its parts may send "action", with {name, ...}, to ask the host for anything else.
 */
/** @import { Note, Place, Recording, Settings } from "./types.js" */
import { el, setText } from "./dom.js";
import { onKey } from "./keys.js";
import { Narration } from "./narration.js";
import { noteElements } from "./notes.js";
import { Reel } from "./patch.js";
import { Sliders } from "./sliders.js";
import { Stage } from "./stage.js";
import { Transport } from "./transport.js";
import { ROUND } from "./types.js";

export const GLIDE = 450;
const calm = matchMedia("(prefers-reduced-motion: reduce)");

export class Player extends EventTarget {
  /**
   * @param {HTMLElement} parent
   * @param {any} Plotly
   * @param {object} [options]
   * @param {boolean} [options.live] A server will answer "change" events.
   * @param {EventTarget} [options.keys] Where key presses are heard, if not only inside the player.
   */
  constructor(parent, Plotly, { live = false, keys } = {}) {
    super();
    this.live = live;
    this.stage = new Stage(Plotly);
    this.narration = new Narration();
    this.transport = new Transport(this);
    this.sliders = new Sliders((settings, dragging) => this.change(settings, dragging));
    /** Where other parts add their switches, beside the sliders. */
    this.switches = el("div", { className: "dm-switches" });
    this.notes = el("div", { className: "dm-notes" });
    this.shownNotes = "";
    this.progress = el("span");
    this.root = el(
      "div",
      { className: "dm-player dm-palette", tabIndex: -1 },
      el("div", { className: "dm-bar" }, this.sliders.element, this.switches),
      el("div", { className: "dm-progress", role: "status" }, this.progress),
      this.notes,
      el("div", { className: "dm-body" }, this.stage.element, this.narration.element),
      this.transport.element,
    );
    this.root.dataset.player = "";
    this.root.classList.toggle("dm-live", live);
    parent.append(this.root);
    this.stage.fit();

    /** @type {Reel | undefined} */
    this.reel = undefined;
    this.step = 0;
    /** @type {Place} Where the learner asked to be, which a shorter run in between does not change. */
    this.place = 0;
    this.timer = 0;
    /** @type {(step: number) => boolean} Asked before going on to the next step. It may hold the player back. */
    this.gate = () => true;
    /** Ends with the player. Pass its signal to any listener outside `root`. */
    this.life = new AbortController();
    const { signal } = this.life;
    this.keys = keys ?? this.root;
    this.keys.addEventListener("keydown", (event) => onKey(this, this.root, /** @type {KeyboardEvent} */ (event)), { signal });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.stage.restyle(), { signal });
  }

  get recording() {
    return this.reel?.recording;
  }

  get steps() {
    return this.recording?.kinds.length ?? 0;
  }

  /**
   * @param {Recording} recording
   * @param {Place} place
   * @param {boolean} [stale] The sliders have moved on since this run was asked for.
   */
  load(recording, place = this.place, stale = false) {
    this.reel = new Reel(recording);
    // Setting it, even to the same value, restyles every element inside.
    if (this.root.lang !== recording.lang) this.root.lang = recording.lang;
    this.root.classList.remove("dm-refused");
    this.stage.element.ariaLabel = recording.words.picture ?? "";
    this.sliders.load(recording.controls, stale);
    for (const input of this.sliders.element.querySelectorAll("input, select")) input.toggleAttribute("disabled", !this.live);
    this.tell(recording.notes);
    this.narration.load(recording);
    this.transport.load(recording);
    this.dispatchEvent(new Event("load"));
    this.place = place;
    this.show(place === "end" ? Infinity : place, 0);
    this.root.dataset.run = recording.id;
  }

  /**
   * @param {boolean} busy More of the run is on its way.
   * @param {string} [progress]
   */
  working(busy, progress) {
    this.root.ariaBusy = String(busy);
    if (progress !== undefined) setText(this.progress, busy ? progress : "");
  }

  /**
   * Says why there is no run. The last one fades but stays, with its sliders, unless it is of other data.
   * @param {Note[]} notes
   * @param {boolean} clear
   */
  refuse(notes, clear) {
    this.pause();
    this.tell(notes);
    this.root.classList.add("dm-refused");
    if (clear) delete this.root.dataset.run;
  }

  /** @param {Note[]} notes */
  tell(notes) {
    if (this.shownNotes === JSON.stringify(notes)) return;
    this.shownNotes = JSON.stringify(notes);
    this.notes.replaceChildren(...noteElements(notes, this.live ? (settings) => this.change(settings, false) : undefined));
  }

  /**
   * @param {Settings} settings
   * @param {boolean} dragging
   */
  change(settings, dragging) {
    this.dispatchEvent(new CustomEvent("change", { detail: { settings, dragging } }));
  }

  /**
   * @param {number} step
   * @param {number} [glide] Milliseconds.
   */
  seek(step, glide = 0) {
    this.place = step > 0 && step >= this.steps - 1 ? "end" : step;
    this.show(step, glide);
  }

  /**
   * @param {number} step
   * @param {number} glide
   */
  show(step, glide) {
    if (!this.reel) return;
    const { kinds, layers } = this.reel.recording;
    this.step = Math.max(0, Math.min(step, kinds.length - 1));
    const scene = this.reel.at(this.step);
    if (scene) {
      this.stage.show(scene.panels, layers, calm.matches ? 0 : glide);
      this.narration.show(scene, kinds[this.step] ?? "");
      Object.assign(this.root.dataset, { step: this.step + 1, steps: kinds.length });
    }
    this.transport.show(this.step, this.timer !== 0);
    this.dispatchEvent(new Event("step"));
  }

  /** @param {number} step */
  jump(step) {
    this.pause();
    this.seek(step);
  }

  /** @param {1 | -1} direction */
  nudge(direction) {
    this.pause();
    this.advance(direction, GLIDE);
  }

  /**
   * @param {1 | -1} direction
   * @param {number} glide
   * @returns {boolean} Whether it moved.
   */
  advance(direction, glide) {
    const grains = this.recording?.grains ?? [];
    const least = this.transport.detail.value === "rounds" ? ROUND : 0;
    let step = this.step + direction;
    while (step > 0 && step < grains.length - 1 && (grains[step] ?? 0) < least) step += direction;
    if (step < 0 || step >= grains.length || (direction > 0 && !this.gate(step))) return false;
    this.seek(step, glide);
    return true;
  }

  toggle() {
    if (this.timer) this.pause();
    else this.play();
  }

  /** @param {boolean} [linger] Leave time to take in the step on display first. */
  play(linger = false) {
    this.pause();
    const ended = this.step >= this.steps - 1;
    if (ended) this.seek(0);
    if (ended || linger) this.wait();
    else this.tick();
  }

  pause() {
    clearTimeout(this.timer);
    this.timer = 0;
    if (this.reel) this.transport.show(this.step, false);
  }

  tick() {
    if (this.advance(1, Math.min(GLIDE, 0.8 * this.pace)) && this.step < this.steps - 1) this.wait();
    else this.pause();
  }

  wait() {
    this.timer = window.setTimeout(() => this.tick(), this.pace);
    this.transport.show(this.step, true);
  }

  /** Milliseconds for a step. The opening steps are slow enough to read, and a long run then gathers speed. */
  get pace() {
    const cruising = Math.max(70, Math.min(1400, 30_000 / this.steps));
    return Math.max(cruising, 1400 * 0.85 ** this.step) / Number(this.transport.speed.value);
  }

  remove() {
    this.pause();
    this.life.abort();
    this.stage.remove();
    this.root.remove();
  }
}
