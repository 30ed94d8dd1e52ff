/** The headline settings. A slider reports while it is dragged. */
/** @import { Control, Settings } from "./types.js" */
import { el, setText } from "./dom.js";

export class Sliders {
  /** @param {(settings: Settings, dragging: boolean) => void} report */
  constructor(report) {
    this.report = report;
    this.element = el("div", { className: "dm-sliders" });
    /** @type {Map<string, (control: Control, keep: boolean) => void>} */
    this.updates = new Map();
  }

  /**
   * @param {Control[]} controls
   * @param {boolean} keep Leave the values alone, as the learner has moved on since this run was asked for.
   */
  load(controls, keep) {
    const names = controls.map(({ name, options }) => name + Boolean(options)).join();
    const rebuilt = names !== this.element.dataset.names;
    if (rebuilt) {
      this.element.dataset.names = names;
      this.element.replaceChildren(...controls.map((control) => (control.options ? this.menu(control) : this.slider(control))));
    }
    for (const control of controls) this.updates.get(control.name)?.(control, keep && !rebuilt);
  }

  /** @param {Control} control */
  slider(control) {
    const [title, figure] = [el("span"), el("b")];
    const input = el("input", { type: "range", name: control.name });
    const label = el("label", {}, title, input, figure);
    /** @param {string} value */
    const display = (value) => {
      const [text, shown] = control.stops?.[Number(value) - control.min] ?? [value, value];
      setText(figure, shown);
      input.ariaValueText = shown;
      input.style.setProperty("--done", `${(100 * (Number(value) - control.min)) / (control.max - control.min || 1)}%`);
      return text;
    };
    input.oninput = () => this.report({ [control.name]: display(input.value) }, true);
    this.updates.set(control.name, (fresh, keep) => {
      setText(title, fresh.label);
      [label.title, input.ariaLabel] = [fresh.help, fresh.label];
      // A range that changed under the hand would throw the thumb about.
      if (keep || input.matches(":active")) return;
      control = fresh;
      Object.assign(input, { min: fresh.min, max: fresh.max, step: fresh.step, value: fresh.value });
      display(String(fresh.value));
    });
    return label;
  }

  /** @param {Control} control */
  menu({ name }) {
    const title = el("span");
    const select = el("select", { name, onchange: () => this.report({ [name]: select.value }, true) });
    const label = el("label", {}, title, select);
    this.updates.set(name, ({ label: text, help, options = [], value }, keep) => {
      setText(title, text);
      label.title = help;
      if (!keep) select.replaceChildren(...options.map(([option, shown]) => new Option(shown, option, false, option === value)));
    });
    return label;
  }
}
