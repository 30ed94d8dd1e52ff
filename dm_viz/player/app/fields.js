/** The parts of a form that show a value and propose another. */
/** @import { Control, Json } from "../types.js" */
/** @import { Report, Widget } from "./form.js" */
import { el, setText } from "../dom.js";
import { Sliders } from "../sliders.js";

/** @typedef {[unknown, string] | [string, [unknown, string][]]} Option A value and its label, or a group of them. */

/**
 * Puts a label above the controls, with a mark that shows the help.
 * @param {Json} part
 * @param {HTMLElement[]} controls The first is the one that is labelled.
 * @param {Widget["update"]} show
 * @returns {Widget}
 */
function labelled({ kind, name, look = "plain" }, controls, show) {
  const [title, tip] = [el("span", { onclick: () => (kind === "switch" ? controls[0].click() : controls[0].focus()) }), el("small")];
  const mark = el("i", { tabIndex: -1, ariaHidden: "true" }, "?");
  const top = el("div", { className: "dm-top", hidden: look === "bare" }, title, mark, tip);
  const element = el("div", { className: `dm-field dm-kind-${kind}` }, top, ...controls);
  element.dataset.name = name;
  const update = (/** @type {Json} */ part, /** @type {boolean} */ keep) => {
    setText(title, part.label);
    setText(tip, part.help ?? "");
    mark.hidden = !part.help;
    if (controls[0].ariaLabel !== part.label) controls[0].ariaLabel = part.label;
    if (part.help) controls[0].ariaDescription = part.help;
    show(part, keep);
  };
  return { element, update };
}

/**
 * @param {string} name
 * @param {(value: any) => void} chosen
 */
function menu(name, chosen) {
  const select = el("select", { name, onchange: () => chosen(values[select.selectedIndex]) });
  let [values, listed] = [/** @type {unknown[]} */ ([]), ""];
  /** @type {(option: Option) => HTMLElement} */
  const item = ([value, label]) => {
    if (Array.isArray(label)) return el("optgroup", { label: String(value) }, ...label.map(item));
    values.push(value);
    return new Option(label, String(value));
  };
  /** @type {(options: Option[], value: unknown, keep: boolean) => void} */
  const show = (options, value, keep) => {
    const shown = keep ? values[select.selectedIndex] : value;
    if (listed !== JSON.stringify(options)) {
      [values, listed] = [[], JSON.stringify(options)];
      select.replaceChildren(...options.map(item));
    }
    if (select.selectedIndex !== values.indexOf(shown)) select.selectedIndex = values.indexOf(shown);
  };
  return { select, show };
}

/**
 * What is being typed is never overwritten.
 * @template {HTMLInputElement | HTMLTextAreaElement} Input
 * @param {Input} input
 * @param {boolean} live It reports each keystroke, and otherwise only when it is left.
 * @param {(text: string) => void} typed
 * @returns {(text: string | null, keep: boolean) => void}
 */
function typing(input, live, typed) {
  let isTouched = false;
  input.addEventListener("input", () => (isTouched = true));
  input.addEventListener("blur", () => (isTouched = false));
  input.addEventListener(live ? "input" : "change", () => {
    isTouched = live;
    typed(input.value);
  });
  return (text, keep) => {
    if (text !== null && !keep && !isTouched && input.value !== text) input.value = text;
  };
}

/** @type {(part: Json, report: Report) => Widget} */
function textField(part, report) {
  const { kind, name, live = false, longest } = part;
  const input = kind === "area" ? el("textarea", { name, rows: 8, spellcheck: false }) : el("input", { name, autocomplete: "off" });
  if (kind === "number") Object.assign(input, { inputMode: "decimal" });
  if (longest) input.maxLength = longest;
  const show = typing(input, live, (text) => report(kind === "number" ? text.trim() || null : text));
  return labelled(part, [input], ({ value, placeholder = "" }, keep) => {
    input.placeholder = placeholder;
    show(value, keep);
  });
}

/** @type {Record<string, (part: Json, report: Report) => Widget>} */
export const FIELDS = {
  line: textField,
  area: textField,
  number: textField,

  select(part, report) {
    const { select, show } = menu(part.name, report);
    return labelled(part, [select], ({ options, value }, keep) => show(options, value, keep));
  },

  typed(part, report) {
    /** The learner has asked for the field, and not yet typed in it. */
    let isOpen = false;
    const input = el("input", { name: `${part.name}-text`, autocomplete: "off" });
    const showText = typing(input, false, (text) => report(text.trim() || null));
    const { select, show } = menu(part.name, (option) => {
      isOpen = option === null;
      input.hidden = !isOpen;
      if (isOpen) input.focus();
      else report(option);
    });
    return labelled(part, [select, input], ({ options, value, other, label, help }, keep) => {
      const isNamed = options.some((/** @type {Option} */ [option]) => option === value);
      isOpen &&= isNamed;
      show([...options, [null, other]], isNamed && !isOpen ? value : null, keep);
      Object.assign(input, { ariaLabel: label, placeholder: help, hidden: select.selectedIndex < options.length });
      showText(isNamed ? "" : value, keep);
    });
  },

  /** With too many ticks the oldest gives way, and the last few cannot be taken off. */
  several(part, report) {
    const list = el("div", { className: "dm-ticks", role: "group" });
    let [chosen, listed] = [/** @type {string[]} */ ([]), ""];
    const tick = () => list.querySelectorAll("input").forEach((box) => (box.checked = chosen.includes(box.value)));
    list.addEventListener("change", ({ target }) => {
      const { value, checked } = /** @type {HTMLInputElement} */ (target);
      const next = checked ? [...chosen, value].slice(-part.most) : chosen.filter((name) => name !== value);
      if (next.length >= part.least) report((chosen = next));
      tick();
    });
    return labelled(part, [list], (fresh, keep) => {
      part = fresh;
      if (listed !== JSON.stringify(part.options)) {
        listed = JSON.stringify(part.options);
        list.replaceChildren(...part.options.map((/** @type {string[]} */ [value, label]) => el("label", {}, el("input", { type: "checkbox", value }), label)));
      }
      if (!keep) chosen = part.value;
      tick();
    });
  },

  switch(part, report) {
    const input = el("input", { type: "checkbox", role: "switch", name: part.name, onchange: () => report(input.checked) });
    return labelled(part, [input], ({ value }, keep) => keep || (input.checked = value));
  },

  slider(part, report) {
    const sliders = new Sliders((settings, dragging) => report(settings[part.name], { dragging }));
    sliders.load([/** @type {Control} */ (part)], false);
    const input = /** @type {HTMLElement} */ (sliders.element.querySelector("input"));
    const widget = labelled(part, [input], (fresh, keep) => sliders.load([/** @type {Control} */ (fresh)], keep));
    widget.element.append(/** @type {HTMLElement} */ (sliders.element.querySelector("b")));
    return widget;
  },

  tabs({ name }, report) {
    const element = el("div", { className: "dm-tabs", role: "group" });
    element.dataset.name = name;
    /** @param {string} value */
    const press = (value) => element.querySelectorAll("button").forEach((tab) => (tab.ariaPressed = String(tab.value === value)));
    /** @param {string} value */
    const choose = (value) => {
      press(value);
      report(value);
    };
    const update = (/** @type {Json} */ { label, options, value }, /** @type {boolean} */ keep) => {
      element.ariaLabel = label;
      for (const [at, [option, text]] of options.entries()) {
        setText(element.children[at] ?? element.appendChild(el("button", { type: "button", value: option, onclick: () => choose(option) })), text);
      }
      if (!keep) press(value);
    };
    return { element, update };
  },

  /** The browser's own button would be in the browser's language. The input lies over ours, and takes drops too. */
  file(part, report) {
    const [input, face] = [el("input", { type: "file", name: part.name }), el("b", { className: "dm-drop", ariaHidden: "true" })];
    input.addEventListener("change", () => {
      const [file] = input.files ?? [];
      if (file) report(file);
      // The same file can then be chosen again, after it has been mended.
      input.value = "";
    });
    return labelled(part, [input, face], ({ button }) => setText(face, button));
  },
};
