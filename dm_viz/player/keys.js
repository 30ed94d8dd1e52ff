/** The keyboard, and a presenter's clicker. */
/** @import { Driven } from "./transport.js" */

const TYPING = "input:not([type=checkbox], [type=radio]), textarea, select, [contenteditable], [role=slider], [role=grid], [role=listbox], [role=dialog], [role=radiogroup], [role=tablist]";
const PRESSED = "button, a, summary, input, [role=button]";

/**
 * @param {Driven} player
 * @param {HTMLElement} root
 * @param {KeyboardEvent} event
 */
export function onKey(player, root, event) {
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || !(event.target instanceof Element)) return;
  const action = {
    ArrowRight: () => player.nudge(1),
    PageDown: () => player.nudge(1),
    ArrowLeft: () => player.nudge(-1),
    PageUp: () => player.nudge(-1),
    Home: () => player.jump(0),
    End: () => player.jump(Infinity),
    " ": () => player.toggle(),
  }[event.key];
  if (!action) return;
  const { target } = event;
  // A clicker's keys must still work after the lecturer has touched one of the player's own sliders or menus.
  const ours = root.contains(target) && target.matches("[type=range], select");
  const fromClicker = event.key.startsWith("Page") && (ours || !target.closest("textarea, [role=grid], [role=listbox]"));
  const isTaken = event.key === " " ? target.closest(`${PRESSED}, ${TYPING}`) && !target.matches("[type=range]") : target.closest(TYPING);
  if (isTaken && !fromClicker) return;
  event.preventDefault();
  action();
}
