// Show each frame with its marks, or else a curtain that says why there is none.

import { button, byId, setText } from "./dom.js";
import { on } from "./link.js";
import { drawFaces } from "./overlay.js";

const picture = byId("picture").getContext("2d", { alpha: false });
const pen = byId("overlay").getContext("2d");

let hello;
let room = { width: 640, height: 480 };

on("hello", (content) => (hello = content));
new ResizeObserver(([{ contentRect }]) => (room = contentRect)).observe(byId("stage"));

function resize(canvas, width, height) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

document.addEventListener("frame", ({ detail: frame }) => {
  resize(picture.canvas, frame.picture.width, frame.picture.height);
  if (frame.picture instanceof ImageData) picture.putImageData(frame.picture, 0, 0);
  else picture.drawImage(frame.picture, 0, 0);
  // A self-view is flipped for the eye alone. With --mirror, the faces come flipped already.
  picture.canvas.classList.toggle("flipped", frame.selfView || hello.mirror);
  const flipped = frame.selfView && !hello.mirror;

  const [width, height] = frame.size;
  const scale = Math.min(room.width / width, room.height / height) * devicePixelRatio;
  resize(pen.canvas, Math.round(width * scale), Math.round(height * scale));
  drawFaces(pen, frame.marks ? frame : { ...frame, faces: [] }, { ...hello, flipped, pixelRatio: devicePixelRatio });
  if (!byId("curtain").hidden) byId("curtain").hidden = true;
});

/** `actions` maps words to what they do; the first is the main one. */
export function showCurtain(title, text = "", actions = {}) {
  setText(byId("curtain-title"), title);
  setText(byId("curtain-text"), text);
  const choices = Object.entries(actions);
  const buttons = choices.map(([words, act], at) => button(words, at ? "dark" : "primary", act));
  byId("curtain-actions").replaceChildren(...buttons);
  byId("curtain").hidden = false;
  byId("hold").hidden = true;
  document.dispatchEvent(new Event("curtain"));
}
