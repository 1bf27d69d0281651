// The card that teaches gestures.

import { Bar } from "./bars.js";
import { button, byId, element, onSubmit, path, refill } from "./dom.js";
import { command, on } from "./link.js";

const REST = "rest";

let bars = new Map();
let column = null;

onSubmit(byId("teach"), (name) => {
  command("teach", name);
  byId("teach").reset();
});

function row(label) {
  const name = label === REST ? "resting face" : label;
  bars.set(label, new Bar(name));
  const remove = () => confirm(`Remove “${label}”?`) && command("unteach", label);
  const actions = [button("Redo", "quiet", () => command("teach", label), `Redo ${name}`)];
  if (label !== REST) actions.unshift(button("✕", "quiet", remove, `Remove ${label}`));
  return element("li", {}, bars.get(label).element, ...actions);
}

on("state", ({ teaching }) => {
  column = teaching.column;
  const labels = [...teaching.gestures, ...(teaching.rest ? [REST] : [])];
  refill(byId("gestures"), labels, () => {
    bars = new Map();
    return labels.map(row);
  });
  refill(byId("taught-file"), teaching, () => {
    if (!teaching.file) return ["Saved as you go, in ", path(teaching.path)];
    const link = element("a", { href: `download/${teaching.file}`, download: "" }, "Download");
    link.setAttribute("aria-label", `Download ${teaching.file}`);
    return ["Saved as ", path(teaching.path), " ", link];
  });
});

/** Fill each gesture's bar, for one face or none. */
export function showGestures(face) {
  const taught = face?.taught[column];
  const chances = new Map(taught?.chances);
  for (const [label, bar] of bars) bar.show(chances.get(label), label === taught?.label);
}
