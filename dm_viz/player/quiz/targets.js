/** Makes the things in the picture that are named in a question's options answer to a click. */
/** @import { Stage } from "../stage.js" */
/** @import { Json } from "../types.js" */
import { el } from "../dom.js";
import { Surface, distance } from "../draw/surface.js";

/** @type {Record<string, string>} What dm_viz/views/traces.py did to the names. */
const ESCAPES = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&#37;": "%", "&#36;": "$", "<br>": "\n" };

/** @param {string} text */
function unescaped(text) {
  return text.replace(/&(?:amp|lt|gt|#37|#36);|<br>/g, (code) => ESCAPES[code] ?? code);
}

export class Targets {
  /**
   * A name is looked for among the points, then among the labels, then in the tables' margins.
   * @param {Stage} stage
   * @param {string[]} names
   * @param {string[]} covered Panels that cannot be seen.
   * @param {(name: string) => void} picked
   */
  constructor(stage, names, covered, picked) {
    /** @type {Map<HTMLElement, string>} */
    this.names = new Map();
    const wanted = new Set(names);
    const panels = Object.entries(stage.panels).filter(([id]) => !covered.includes(id));
    for (const source of ["customdata", "text", "html"]) {
      for (const [id, panel] of panels) {
        const slot = stage.slots.get(id);
        if (slot && source === "html") this.addCells(slot.sheet, wanted);
        else if (slot && panel.html === undefined) this.addMarks(new Surface(slot.inner, panel), source, wanted);
      }
      for (const name of this.names.values()) wanted.delete(name);
    }
    for (const element of this.names.keys()) {
      // Rings can overlap, so the nearest wins, whichever is on top.
      element.onclick = (event) => picked(element.matches(".dm-ring") ? this.nearest(event) : (this.names.get(element) ?? ""));
    }
  }

  /**
   * @param {Surface} surface
   * @param {string} source
   * @param {Set<string>} wanted
   */
  addMarks(surface, source, wanted) {
    for (const trace of Object.values(surface.panel.traces)) {
      /** @type {string[]} */ (trace[source] ?? []).map(unescaped).forEach((name, i) => {
        const pixel = surface.pixelOf([trace.x[i], trace.y[i]]);
        if (!wanted.has(name) || trace.x[i] === null || !surface.holds(pixel)) return;
        const target = source === "text" ? wordTarget(trace, name) : ring(trace, i);
        Object.assign(target.style, { left: `${pixel[0]}px`, top: `${pixel[1]}px` });
        Object.assign(target, { title: name, ariaHidden: "true" });
        this.names.set(surface.element.appendChild(target), name);
      });
    }
  }

  /**
   * @param {HTMLElement} sheet
   * @param {Set<string>} wanted
   */
  addCells(sheet, wanted) {
    for (const cell of /** @type {NodeListOf<HTMLElement>} */ (sheet.querySelectorAll("th, td:first-child"))) {
      if (!wanted.has(cell.textContent)) continue;
      cell.classList.add("dm-target");
      this.names.set(cell, cell.textContent);
    }
  }

  /** @param {MouseEvent} event */
  nearest({ clientX, clientY }) {
    const gaps = [...this.names].map(([element, name]) => {
      const { left, top, width, height } = element.getBoundingClientRect();
      return { name, gap: distance([clientX, clientY], [left + width / 2, top + height / 2]) };
    });
    return gaps.reduce((best, one) => (one.gap < best.gap ? one : best)).name;
  }

  /** @param {string[]} chosen */
  light(chosen) {
    for (const [element, name] of this.names) element.classList.toggle("dm-chosen", chosen.includes(name));
  }

  remove() {
    for (const element of this.names.keys()) {
      if (element.matches("span")) element.remove();
      element.classList.remove("dm-target", "dm-chosen");
      element.onclick = null;
    }
  }
}

/**
 * @param {Json} trace
 * @param {number} i
 */
function ring({ marker: { size } }, i) {
  const target = el("span", { className: "dm-target dm-ring" });
  target.style.width = target.style.height = `${Math.max(26, (Array.isArray(size) ? size[i] : size) + 12)}px`;
  return target;
}

/**
 * A frame around a label, sized by an unseen copy of its text.
 * @param {Json} trace
 * @param {string} name
 */
function wordTarget({ textposition, textfont }, name) {
  const target = el("span", { className: "dm-target dm-word" }, name);
  target.style.fontSize = `calc(${textfont.size}px * var(--boost))`;
  target.dataset.side = textposition.split(" ")[1];
  return target;
}
