// The card that alters the picture.

import { byId, setText } from "./dom.js";
import { command, on } from "./link.js";

const kinds = byId("effect");
const options = Object.fromEntries(["swap", "amplify", "anonymize"].map((id) => [id, byId(id)]));
const TAKE = { swap: "Take the face in view", amplify: "Take my resting face" };

kinds.onchange = () => command("effect", kinds.value);
for (const [kind, control] of Object.entries(options)) {
  control.oninput = () => command("effect", `${kind} ${control.value}`);
}
byId("take").onclick = () => command("take face");

on("state", ({ effect }) => {
  kinds.value = effect.kind;
  options.swap.value = effect.face;
  options.anonymize.value = effect.style;
  // While the slider is being dragged, the answers lag behind it.
  if (options.amplify !== document.activeElement) options.amplify.value = effect.gain;
  for (const [kind, control] of Object.entries(options)) control.hidden = kind !== effect.kind;
  options.swap.lastElementChild.disabled = !effect.taken;
  byId("take").hidden = !(effect.kind in TAKE);
  setText(byId("take"), TAKE[effect.kind] ?? "");
  const hints = {
    amplify: `Gain ${effect.gain}, from ${effect.neutral ? "your resting face" : "the mean face"}.`,
    anonymize: "Only this picture is hidden; tables and OSC are not.",
  };
  setText(byId("effect-state"), hints[effect.kind] ?? "");
});
