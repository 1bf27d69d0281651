// The main page.

import { byId } from "./dom.js";
import "./effects.js";
import "./osc.js";
import "./people.js";
import { showReadings } from "./readings.js";
import "./recording.js";
import { start } from "./start.js";
import { showGestures } from "./teach.js";

function show(faces) {
  showGestures(showReadings(faces, () => show(faces)));
}

/** These do nothing without a picture. */
function setShowing(showing) {
  for (const id of ["teach", "enrol"]) byId(id).elements[1].disabled = !showing;
  byId("record").disabled = byId("take").disabled = !showing;
}

document.addEventListener("frame", ({ detail }) => {
  show(detail.faces);
  if (byId("record").disabled) setShowing(true);
});
document.addEventListener("curtain", () => {
  show([]);
  setShowing(false);
});
start();
