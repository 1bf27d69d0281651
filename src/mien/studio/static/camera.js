// The browser's camera, as a source of pixels.

const LONGEST_SIDE = 1280;

export class Camera {
  #video = Object.assign(document.createElement("video"), { muted: true, playsInline: true });
  #context = new OffscreenCanvas(1, 1).getContext("2d", { alpha: false, willReadFrequently: true });
  #stream;
  #ticker = new Worker("ticker.js");

  /** When the newest frame was captured, on the clock of `performance.now`. */
  newest = 0;

  static async open(deviceId) {
    const size = { width: { ideal: 640 }, height: { ideal: 480 }, frameRate: { ideal: 30 } };
    const which = deviceId ? { deviceId: { exact: deviceId } } : { facingMode: "user" };
    return new Camera(await navigator.mediaDevices.getUserMedia({ video: { ...size, ...which } }));
  }

  constructor(stream) {
    this.#stream = stream;
    this.deviceId = stream.getVideoTracks()[0].getSettings().deviceId;
  }

  start(onFrame, onLost) {
    const video = this.#video;
    const arrived = (time) => {
      this.newest = Math.max(time, this.newest + 0.01);
      onFrame();
    };
    const watch = (_, { captureTime, presentationTime }) => {
      video.requestVideoFrameCallback(watch);
      arrived(captureTime ?? presentationTime);
    };
    video.requestVideoFrameCallback(watch);
    // A hidden tab is told of no frames, but OSC and recordings must go on behind other windows.
    this.#ticker.onmessage = () => document.hidden && video.videoWidth && arrived(performance.now());
    this.#stream.getVideoTracks()[0].onended = onLost;
    video.srcObject = this.#stream;
    video.play().catch(() => this.#stream.active && onLost());
  }

  /** The newest frame, as `ImageData`. */
  grab() {
    const { videoWidth, videoHeight } = this.#video;
    const scale = Math.min(1, LONGEST_SIDE / Math.max(videoWidth, videoHeight));
    const [width, height] = [videoWidth, videoHeight].map((side) => Math.round(side * scale));
    const { canvas } = this.#context;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.#context.drawImage(this.#video, 0, 0, width, height);
    return this.#context.getImageData(0, 0, width, height);
  }

  close() {
    this.#ticker.terminate();
    for (const track of this.#stream.getTracks()) track.stop();
    this.#video.srcObject = null;
  }
}
