// A named bar for a value from 0 to 1.

import { element } from "./dom.js";

export class Bar {
  #fill = element("div", { className: "fill" });
  #percent = 0;

  constructor(name, title = name) {
    const meter = { role: "meter", "aria-label": title, "aria-valuenow": 0 };
    const label = element("span", {}, name);
    const track = element("div", { className: "track" }, this.#fill);
    this.element = element("div", { className: "bar", title, ...meter }, label, track);
  }

  /** With no value, it is empty and struck out, as 0 is a value. */
  show(value, high = value >= 0.5) {
    const percent = Math.round((value ?? 0) * 100);
    this.element.classList.toggle("high", high);
    this.element.classList.toggle("unmeasured", value == null);
    if (percent === this.#percent) return;
    this.#percent = percent;
    this.#fill.style.transform = `scaleX(${percent / 100})`;
    this.element.setAttribute("aria-valuenow", percent);
  }
}
