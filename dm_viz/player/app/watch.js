/** Watch and Practise: one run in the player. */
/** @import { Note } from "../types.js" */
/** @import { App } from "./app.js" */
import { createPlayer } from "../index.js";
import { Practise } from "./practise/practise.js";

export class Watch {
  /** @param {App} app */
  constructor({ client, room }) {
    this.client = client;
    const player = (this.player = createPlayer(room, Reflect.get(window, "Plotly"), { live: true, keys: document }));
    new Practise(player).attach();
    player.addEventListener("change", (event) => client.propose({ name: "set", .../** @type {CustomEvent} */ (event).detail }));
    player.addEventListener("action", (event) => client.propose(/** @type {CustomEvent} */ (event).detail));
    player.addEventListener("step", () => this.isPlaced && client.moveTo({ place: player.place }));
    /** @type {unknown} The news of the run that the player has. */
    this.loaded = undefined;
    /** @type {Note[]} */
    this.runNotes = [];
    this.moves = 0;
    this.isToPlay = false;
    /** The player has followed the address's last move, so that its steps are the learner's own. */
    this.isPlaced = false;
    this.mode = "";
  }

  async show() {
    const { client, player } = this;
    const { head, moves } = client;
    const [key] = head.runs;
    if (moves !== this.moves) {
      player.pause();
      [this.moves, this.isToPlay, this.isPlaced] = [moves, head.play, false];
    }
    const news = client.runs.get(key);
    const mode = JSON.stringify([head.practise]);
    const isNew = news && (news !== this.loaded || !this.isPlaced || mode !== this.mode);
    const run = isNew ? await client.run(key) : undefined;
    if (head !== client.head) return;

    player.dispatchEvent(new CustomEvent("offer", { detail: { ...head.tools, ...client.keeper.offer } }));
    if (run) {
      [this.loaded, this.mode] = [news, mode];
      this.load(run);
    } else if (news && !client.isBehind && !player.root.classList.contains("dm-refused")) {
      player.sliders.load(player.recording?.controls ?? [], false);
    }
    if (news) player.tell([...client.notes, ...this.runNotes]);
    if (this.isToPlay && client.isComplete) {
      this.isToPlay = false;
      if (news?.content === "whole") player.play(true);
    }
  }

  /** @param {any} run */
  load(run) {
    const { client, player } = this;
    const { practise } = client.head;
    const place = client.address.position.place ?? 0;
    player.place = place;
    player.dispatchEvent(new CustomEvent("practise", { detail: practise && { ...practise, words: client.words.practise } }));
    this.runNotes = Array.isArray(run) ? run : run.notes;
    if (Array.isArray(run)) player.refuse(run, !this.isPlaced);
    else player.load({ ...run, notes: [...client.notes, ...run.notes] }, place, client.isBehind);
    this.isPlaced = true;
  }

  showBusy() {
    this.player.working(this.client.isBusy, this.client.progress);
  }

  restyle() {
    this.player.stage.restyle();
  }

  remove() {
    this.player.remove();
  }
}
