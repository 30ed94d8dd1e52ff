/** Drawing and dragging on the picture. It only reports gestures: dm_viz/app/gestures.py changes the data. */
/** @import { Player } from "../player.js" */
/** @import { XY } from "./surface.js" */
/** @import { Json } from "../types.js" */
import { el } from "../dom.js";
import { distance, hasHandles, isNominal, Surface } from "./surface.js";
import { Toolbar } from "./toolbar.js";

/**
 * @typedef {object} Gesture
 * @property {number} id Seeds a spray.
 * @property {string} tool
 * @property {XY[]} [path] Where it began and where it is; or each place sprayed; or each point erased.
 * @property {[XY, XY]} [frame] The plot's corners, which the server holds still so that points stay under the pointer.
 * @property {string} [drag] What the dragged point stands for.
 * @property {number} [index] Its place among its like.
 * @property {number} [label] The class of new points.
 * @property {XY} [spread] Of a spray, as shares of the plot's width and height.
 * @property {XY[]} [nodes] Where a graph's nodes are drawn.
 *
 * @typedef {{gesture: Gesture & {path: XY[]}, surface: Surface, start: XY, last: XY, begun: boolean}} Stroke
 */

/** In the panel's pixels: how near counts as on a point, how far a press must move to be a drag, and a spray's width. */
const [REACH, SLACK, SPRAY] = [11, 4, 15];

export class Drawing {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.toolbar = new Toolbar((name) => player.dispatchEvent(new CustomEvent("action", { detail: { name } })));
    /** @type {Stroke | undefined} */
    this.stroke = undefined;
    this.ghost = el("div", { className: "dm-ghost" });
  }

  attach() {
    const { player } = this;
    player.switches.prepend(this.toolbar.toggle);
    player.notes.before(this.toolbar.element);

    player.addEventListener("load", () => this.load());
    player.addEventListener("offer", (event) => {
      this.toolbar.offer = /** @type {CustomEvent} */ (event).detail;
      this.toolbar.render();
    });
    const { element } = player.stage;
    element.addEventListener("pointerdown", (event) => this.press(event), { capture: true });
    element.addEventListener("pointermove", (event) => this.stroke || this.hover(event));
    const { signal } = player.life;
    // On a press Plotly covers the whole page, so the moves that follow never reach the stage.
    addEventListener("pointermove", (event) => this.stroke && event.isPrimary && this.move(this.stroke, event), { signal });
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => this.release(), { signal });
    // A finger scrolls the page unless it has taken hold of something.
    element.addEventListener("touchstart", (event) => this.stroke && event.preventDefault(), { passive: false });
    addEventListener("keydown", (event) => this.key(event), { signal });
  }

  load() {
    const { toolbar, player } = this;
    const { frames = [], words = {} } = player.recording ?? {};
    /** @type {Json[]} */
    const panels = frames.flatMap((frame) => Object.values(frame.panels ?? {})).filter(Boolean);
    const drag = panels.some((panel) => panel.layout && !isNominal(panel.layout) && hasHandles(panel));
    // A preview is one frame, which says nothing about the others.
    if (frames.length === player.steps) toolbar.able = { drag, add: panels.some((panel) => panel.canvas === true) };
    toolbar.words = words;
    toolbar.render();
  }

  /**
   * @param {Gesture} gesture
   * @param {boolean} isUnderWay
   */
  send(gesture, isUnderWay) {
    this.player.dispatchEvent(new CustomEvent("action", { detail: { name: "draw", gesture, isUnderWay } }));
  }

  /**
   * What a press here would begin.
   * @param {PointerEvent} event
   */
  intent(event) {
    const { stage } = this.player;
    const id = /** @type {HTMLElement | null} */ (/** @type {Element} */ (event.target).closest("[data-panel]"))?.dataset.panel ?? "";
    const [slot, panel] = [stage.slots.get(id), stage.panels[id]];
    if (!slot || !panel?.traces || panel.html !== undefined) return undefined;
    const surface = new Surface(slot.inner, panel);
    const pixel = surface.pixel(event);
    const [hit] = surface.hits(pixel, event.pointerType === "touch" ? 2 * REACH : REACH);
    let tool = this.toolbar.active;
    const onRows = surface.holds(pixel) && !isNominal(panel.layout) && hasHandles(panel);
    if (tool === "query" && onRows) return { surface, pixel, tool: "move", hit: { drag: "query", index: 0, at: surface.place(pixel) } };
    if (hit && (tool === "add" || tool === "node")) tool = "move";
    const scrolling = event.pointerType === "touch" && !this.toolbar.isOpen && hit?.drag === "data";
    const possible = { move: Boolean(hit) && !scrolling, link: Boolean(hit), erase: onRows }[tool] ?? (onRows && panel.canvas);
    return possible ? { surface, pixel, tool, hit } : undefined;
  }

  /** @param {PointerEvent} event */
  hover(event) {
    const tool = this.intent(event)?.tool ?? "";
    const { dataset } = this.player.stage.element;
    if (dataset.tool !== tool) dataset.tool = tool;
  }

  /** @param {PointerEvent} event */
  press(event) {
    const intent = event.isPrimary && !event.button ? this.intent(event) : undefined;
    if (!intent) return;
    const { surface, pixel, tool, hit } = intent;
    const { frame, area } = surface;
    const isPicking = tool === "spray" || tool === "erase";
    const gesture = {
      id: Date.now(),
      tool,
      frame,
      path: isPicking ? [] : [hit?.at ?? surface.place(pixel)],
      label: this.toolbar.label,
      spread: /** @type {XY} */ ([SPRAY / area.width, SPRAY / area.height]),
      ...(hit && { drag: hit.drag, index: hit.index }),
      ...(this.toolbar.offer.graph && { nodes: surface.places() }),
    };
    this.stroke = { gesture, surface, start: pixel, last: [-99, -99], begun: false };
    // Until it moves, a press on a point may still be a click that another part is waiting for.
    if (tool !== "move" || this.toolbar.active === "query") this.move(this.stroke, event, true);
  }

  /**
   * @param {Stroke} stroke
   * @param {PointerEvent} event
   * @param {boolean} [atOnce]
   */
  move(stroke, event, atOnce = false) {
    const { gesture, surface, start } = stroke;
    const { tool, path } = gesture;
    const pixel = surface.pixel(event);
    if (!stroke.begun) {
      if (!atOnce && distance(pixel, start) < SLACK) return;
      stroke.begun = true;
      this.player.pause();
      this.player.stage.element.setPointerCapture(event.pointerId);
      this.player.stage.element.classList.add("dm-drawing");
      surface.element.append(this.ghost);
      this.ghost.dataset.tool = tool;
    }
    const angle = Math.atan2(start[1] - pixel[1], start[0] - pixel[0]);
    this.ghost.style.cssText = `left:${pixel[0]}px;top:${pixel[1]}px;--length:${distance(pixel, start)}px;--angle:${angle}rad`;
    const count = path.length;
    if (tool === "erase") {
      const under = surface.hits(pixel, REACH).filter(({ drag, at }) => drag === "data" && !path.some((done) => !distance(done, at)));
      path.push(...under.map(({ at }) => at));
      if (this.toolbar.offer.graph && !count && !under.length && atOnce) path.push(surface.place(pixel));
    } else if (tool === "spray") {
      if (distance(pixel, stroke.last) < SPRAY / 2 || !surface.holds(pixel)) return;
      stroke.last = pixel;
      path.push(...Array.from({ length: count ? 1 : 5 }, () => surface.place(pixel)));
    } else if (tool === "link") {
      // A link from a node to itself must go out and come back, so that a mere click makes none.
      if (count > 1 || distance(pixel, start) > 2 * REACH) path[1] = surface.place(pixel);
    } else path[tool === "add" || tool === "node" ? 0 : 1] = surface.place(pixel);
    if (tool !== "link" && (tool !== "erase" || path.length > count)) this.send(gesture, true);
  }

  release() {
    const { stroke } = this;
    this.stroke = undefined;
    if (!stroke?.begun) return;
    this.ghost.remove();
    this.player.stage.element.classList.remove("dm-drawing");
    if (stroke.gesture.path.length > Number(stroke.gesture.tool === "link")) this.send(stroke.gesture, false);
    if (!this.toolbar.isOpen && stroke.gesture.drag === "data") this.toolbar.open(true);
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const key = event.key.toLowerCase();
    const isTyping = /** @type {Element} */ (event.target).closest?.("input:not([type=range]), textarea, [role=dialog]");
    if (!(event.ctrlKey || event.metaKey) || isTyping || (key !== "z" && key !== "y")) return;
    event.preventDefault();
    this.toolbar.travel(key === "y" || event.shiftKey ? "redo" : "undo");
  }
}
