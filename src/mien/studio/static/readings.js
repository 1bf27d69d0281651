// The measures of one face, which the user can choose.

import { Bar } from "./bars.js";
import { button, byId, element, refill, setText } from "./dom.js";
import { colourOf, nameOf } from "./overlay.js";

const EYES = {
  "eye contact": (face) => face.eye_contact,
  "left eye open": (face) => face.eye_open?.left,
  "right eye open": (face) => face.eye_open?.right,
  smile: (face) => face.smile,
};
const EXPRESSIONS = "neutral happiness surprise sadness anger disgust fear contempt".split(" ");
const UNITS = {
  au01: "inner brow", au02: "outer brow", au04: "brow down", au05: "lid up", au06: "cheek up",
  au07: "lid tight", au09: "nose", au10: "upper lip", au12: "corners up", au14: "dimple",
  au15: "mouth down", au17: "chin up", au18: "pucker", au20: "lip stretch", au23: "lip tight",
  au24: "lip press", au25: "lips part", au26: "jaw drop", au43: "eyes shut",
};
const SIGNATURE_REACH = 3; // Standard deviations that fill a bar.

function addBars(id, names, make = (name) => new Bar(name)) {
  const bars = names.map((name) => [name, make(name)]);
  byId(id).append(...bars.map(([, bar]) => bar.element));
  return bars;
}

const eyes = addBars("eyes", Object.keys(EYES));
const expressions = addBars("expression", EXPRESSIONS);
const units = addBars("units", Object.keys(UNITS), (unit) => {
  return new Bar(`${Number(unit.slice(2))} ${UNITS[unit]}`, `${unit}, ${UNITS[unit]}`);
});
const signature = Array.from({ length: 24 }, () => element("div"));
byId("signature").append(...signature);

let chosenId = null;

/** Gives the face that is shown: the chosen one, or else the one that came first. */
export function showReadings(faces, redraw) {
  const face = faces.find(({ id }) => id === chosenId) ?? faces[0];
  setText(byId("face-title"), face ? nameOf(face) : "No face in view");
  showChoice(faces.length > 1 ? faces : [], face, redraw);
  for (const angle of ["yaw", "pitch", "roll"]) {
    const degrees = face?.pose?.[angle];
    setText(byId(angle), degrees == null ? "–" : `${Math.round(degrees)}°`.replace("-", "−"));
  }
  for (const [name, bar] of eyes) bar.show(face && EYES[name](face));
  byId("readings").classList.toggle("with-face", !!face);
  const label = face?.expression?.label ?? "";
  setText(byId("expression-label"), label);
  for (const [name, bar] of expressions) bar.show(face?.expression?.[name], name === label);
  for (const [unit, bar] of units) bar.show(face?.action_units?.[unit]);
  signature.forEach((bar, at) => {
    const share = (face?.signature?.[at] ?? 0) / SIGNATURE_REACH;
    bar.style.transform = `scaleY(${Math.max(-1, Math.min(share, 1)).toFixed(2)})`;
    bar.classList.toggle("below", share < 0);
  });
  return face;
}

function showChoice(faces, shown, redraw) {
  refill(byId("face-choice"), [faces.map(({ id }) => id), shown?.id], () =>
    faces.map((face) => {
      const choose = () => {
        chosenId = face.id;
        redraw();
      };
      const chip = button(String(face.id), "", choose, `Face ${face.id}`);
      chip.setAttribute("aria-pressed", face === shown);
      chip.style.setProperty("--colour", colourOf(face));
      return chip;
    }),
  );
}
