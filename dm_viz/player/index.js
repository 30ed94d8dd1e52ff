/** The player with all its parts, as every host uses it. */
import { attachCapture } from "./capture/capture.js";
import { Drawing } from "./draw/draw.js";
import { Player } from "./player.js";
import { Present } from "./present/present.js";
import { Quiz } from "./quiz/quiz.js";

export { inflate } from "./patch.js";

/**
 * @param {HTMLElement} parent
 * @param {any} Plotly
 * @param {ConstructorParameters<typeof Player>[2]} [options]
 */
export function createPlayer(parent, Plotly, options) {
  const player = new Player(parent, Plotly, options);
  attachCapture(player);
  new Present(player).attach();
  if (player.live) new Drawing(player).attach();
  new Quiz(player).attach();
  return player;
}
