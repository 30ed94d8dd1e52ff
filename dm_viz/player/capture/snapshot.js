/** A stage as one SVG of plain shapes and text. Slide and drawing programs show neither HTML in an SVG nor text shadows. */
/** @import { Stage } from "../stage.js" */
import { STAGE } from "../types.js";

export const MARGIN = 10;

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * A computed colour, which may be rgb(), rgba() or color(srgb), as SVG 1.1 attributes.
 * @param {"fill" | "stroke"} part
 * @param {string} colour
 * @returns {Record<string, string | number>}
 */
function paint(part, colour) {
  const [red, green, blue, opacity = 1] = (colour.match(/[\d.]+(e-\d+)?/g) ?? [0, 0, 0, 0]).map(Number);
  if (!opacity) return { [part]: "none" };
  const unit = colour.startsWith("color(") ? 255 : 1;
  return { [part]: `rgb(${[red, green, blue].map((value) => Math.round(unit * value))})`, [`${part}-opacity`]: opacity };
}

/**
 * The page's own typeface, which an image cannot borrow from it. Chinese is set in the system's.
 * @returns {Promise<string>} CSS.
 */
export async function typeface() {
  const rule = [...document.styleSheets]
    .filter(({ href }) => !href || href.startsWith(`${location.origin}/`) && location.protocol !== "file:")
    .flatMap((sheet) => [...sheet.cssRules])
    .find((each) => /^@font-face.*"Source Sans";/s.test(each.cssText) && !each.cssText.includes("font-style: italic"));
  const address = rule?.cssText.match(/url\("(.*?)"\)/)?.[1];
  if (!address) return "";
  const font = await (await fetch(new URL(address, rule.parentStyleSheet?.href ?? location.href))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(font), (byte) => String.fromCharCode(byte)).join(""));
  return `@font-face{font-family:"Source Sans";font-weight:200 900;src:url("data:font/woff2;base64,${base64}")}`;
}

/**
 * @param {Stage} stage At its natural size, and drawn.
 * @param {string} css
 * @param {string} title
 */
export function snapshot(stage, css, title) {
  const origin = stage.board.getBoundingClientRect();
  const [width, height] = [STAGE.width + 2 * MARGIN, STAGE.height + 2 * MARGIN];
  const root = shape(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": getComputedStyle(stage.board).fontFamily },
    shape("title", {}, title),
    shape("style", {}, css),
    shape("rect", { width, height, fill: String(stage.palette.paint("paper")) }),
  );
  for (const id of Object.keys(stage.panels)) {
    const slot = stage.slots.get(id);
    if (!slot) continue;
    for (const part of [slot.sheet.hidden ? slot.plot.element : slot.sheet, slot.head]) {
      const box = part.getBoundingClientRect();
      const inside = part === slot.plot.element ? figure(part) : [...part.childNodes].flatMap((node) => traced(node, box));
      const place = { x: MARGIN + box.x - origin.x, y: MARGIN + box.y - origin.y, width: box.width, height: box.height };
      root.append(shape("svg", place, ...inside));
    }
  }
  // XML has no way to write control characters, which a user's names may hold.
  return new XMLSerializer().serializeToString(root).replace(/\p{Cc}/gu, " ");
}

/**
 * Plotly draws in layers of SVG, with every style written out.
 * @param {Element} plot
 */
function figure(plot) {
  const layers = [...plot.querySelectorAll(".main-svg")].flatMap((layer) => [...layer.children]);
  const copy = shape("g", {}, ...layers.map((layer) => layer.cloneNode(true)));
  for (const unseen of copy.querySelectorAll(".draglayer, .hoverlayer, .zoomlayer")) unseen.remove();
  for (const text of copy.querySelectorAll("text")) {
    const halo = text.style.textShadow.match(/rgba?\(.*?\)/)?.[0];
    text.style.removeProperty("text-shadow");
    text.removeAttribute("data-unformatted");
    if (!halo || !text.textContent) continue;
    const under = /** @type {SVGElement} */ (text.cloneNode(true));
    Object.assign(under.style, { fill: halo, stroke: halo, strokeWidth: 3, strokeLinejoin: "round" });
    text.before(under);
  }
  return [copy];
}

/**
 * A heading or a table, as shapes where the browser has laid it out.
 * @param {Node} node
 * @param {DOMRect} origin
 * @returns {Element[]}
 */
function traced(node, origin) {
  if (node instanceof Text) return lines(node, origin);
  if (!(node instanceof Element)) return [];
  const [box, style] = [node.getBoundingClientRect(), getComputedStyle(node)];
  const [x, y, width, height] = [box.x - origin.x, box.y - origin.y, box.width, box.height];
  if (node instanceof SVGSVGElement) {
    const paths = [...node.children].map((path) => {
      const { fill, stroke, strokeWidth, strokeDasharray } = getComputedStyle(path);
      const line = { "stroke-width": strokeWidth, "stroke-dasharray": strokeDasharray };
      return shape("path", { d: path.getAttribute("d") ?? "", ...paint("fill", fill), ...paint("stroke", stroke), ...line });
    });
    return [shape("svg", { x, y, width, height, viewBox: node.getAttribute("viewBox") ?? "" }, ...paths)];
  }
  const shade = paint("fill", style.backgroundColor);
  const rule = Number.parseFloat(style.borderBottomWidth);
  const inside = [...node.childNodes].flatMap((child) => traced(child, origin));
  return [
    ...(shade.fill === "none" ? [] : [shape("rect", { x, y, width, height, ...shade })]),
    ...(rule ? [shape("rect", { x, y: y + height - rule, width, height: rule, ...paint("fill", style.borderBottomColor) })] : []),
    // A title too long for its place is cut off there, as on screen.
    ...(node.scrollWidth > node.clientWidth + 1 && style.overflowX === "hidden"
      ? [shape("svg", { x, y, width, height, viewBox: `${x} ${y} ${width} ${height}` }, ...inside)]
      : inside),
  ];
}

/**
 * @param {Text} node
 * @param {DOMRect} origin
 */
function lines(node, origin) {
  const style = getComputedStyle(/** @type {Element} */ (node.parentElement));
  const range = new Range();
  /** @type {(start: number, end: number) => DOMRect[]} */
  const boxes = (start, end) => {
    range.setStart(node, start);
    range.setEnd(node, end);
    return [...range.getClientRects()];
  };
  const found = [];
  for (let start = 0, end = node.length; start < node.length; [start, end] = [end, node.length]) {
    const box = boxes(start, end).find(({ width }) => width > 0);
    if (!box) break;
    while (end > start + 1 && (boxes(start, end).at(-1)?.y ?? 0) > box.y + 1) end--;
    const baseline = box.y + box.height / 2 + 0.33 * Number.parseFloat(style.fontSize);
    const font = { "font-size": style.fontSize, "font-weight": style.fontWeight, "text-decoration": style.textDecorationLine };
    const place = { x: (box.x - origin.x).toFixed(1), y: (baseline - origin.y).toFixed(1) };
    found.push(shape("text", { ...place, ...font, ...paint("fill", style.color) }, node.data.slice(start, end)));
  }
  return found;
}
