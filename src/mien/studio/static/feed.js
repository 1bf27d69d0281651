// Keep exactly one frame on its way, always the newest, so that no backlog can build.

import { askForFileFrame, on, sendFrame } from "./link.js";

let source = null; // { camera } or { still }.
let waiting = null; // The request that has no answer yet.
let lastSent = 0;
let stale = false; // A photo is asked for again only when something has changed.

/** Null stops the feed. */
export function feedFrom(next) {
  source = next;
  stale = true;
  pump();
}

export function pump() {
  if (waiting || !source) return;
  const { camera, still } = source;
  if (camera) {
    if (camera.newest <= lastSent) return;
    lastSent = camera.newest;
    waiting = { source, captured: lastSent, pixels: camera.grab() };
    sendFrame(waiting.pixels, lastSent / 1000);
  } else if (stale || !still) {
    stale = false;
    waiting = { source };
    askForFileFrame();
  }
}

/**
 * `frame` events on the document carry an answer with the very picture that was measured:
 * the page's own pixels, unless the answer brings one.
 */
on("answer", async (answer) => {
  const request = waiting;
  const picture = answer.jpeg ? await createImageBitmap(answer.jpeg) : request.pixels;
  waiting = null;
  if (request.source === source) {
    const { camera, still } = source;
    const detail = { ...answer, picture, still, captured: request.captured, selfView: !!camera };
    document.dispatchEvent(new CustomEvent("frame", { detail }));
  }
  picture.close?.();
  pump();
});

on("skipped", () => {
  waiting = null;
  setTimeout(pump, 100);
});
on("state", () => feedFrom(source));
on("closed", () => (source = waiting = null));
