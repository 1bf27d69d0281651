// The browser's camera, as a source of pixels.

import { watchFrames } from "./frames.js";

const LONGEST_SIDE = 1280;

export class Camera {
  #context = new OffscreenCanvas(1, 1).getContext("2d", { alpha: false, willReadFrequently: true });
  #track;
  #frame;
  #stopWatching;

  /** When the newest frame was captured, on the clock of `performance.now`. */
  newest = 0;

  static async open(deviceId) {
    const size = { width: { ideal: 640 }, height: { ideal: 480 }, frameRate: { ideal: 30 } };
    const which = deviceId ? { deviceId: { exact: deviceId } } : { facingMode: "user" };
    const stream = await navigator.mediaDevices.getUserMedia({ video: { ...size, ...which } });
    return new Camera(stream.getVideoTracks()[0]);
  }

  constructor(track) {
    this.#track = track;
    this.deviceId = track.getSettings().deviceId;
  }

  start(onFrame, onLost) {
    this.#track.onended = onLost;
    this.#stopWatching = watchFrames(this.#track, (picture, width, height, captured) => {
      this.#frame = { picture, sides: [width, height] };
      this.newest = Math.max(captured, this.newest + 0.01);
      onFrame();
    });
  }

  /** The newest frame, as `ImageData`. */
  grab() {
    const { picture, sides } = this.#frame;
    const scale = Math.min(1, LONGEST_SIDE / Math.max(...sides));
    const [width, height] = sides.map((side) => Math.round(side * scale));
    const { canvas } = this.#context;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.#context.drawImage(picture, 0, 0, width, height);
    return this.#context.getImageData(0, 0, width, height);
  }

  close() {
    this.#stopWatching?.();
    this.#track.stop();
  }
}
