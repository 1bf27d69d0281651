// Frames a second, and the time from the camera to the marks.

import { byId, setText } from "./dom.js";

let name = "";
let since = 0;
let delays = [];

/** Begin counting for a source. */
export function showSource(words) {
  [name, since, delays] = [words, 0, []];
  setText(byId("pace"), words);
}

document.addEventListener("frame", ({ detail: { captured, still } }) => {
  const now = performance.now();
  if (since) delays.push(now - captured);
  else since = now;
  if (still || now - since < 1000) return;
  const rate = `${Math.round((delays.length * 1000) / (now - since))} frames/s`;
  const median = delays.sort((a, b) => a - b)[delays.length >> 1];
  const parts = [name, rate, captured && `${Math.round(median)} ms`];
  setText(byId("pace"), parts.filter(Boolean).join(" · "));
  [since, delays] = [now, []];
});
