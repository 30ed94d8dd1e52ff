/** The player with all its parts, as every host uses it. */
import { Player } from "./player.js";

export { inflate } from "./patch.js";

/**
 * @param {HTMLElement} parent
 * @param {any} Plotly
 * @param {ConstructorParameters<typeof Player>[2]} [options]
 */
export function createPlayer(parent, Plotly, options) {
  const player = new Player(parent, Plotly, options);
  return player;
}
