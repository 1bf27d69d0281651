// Hear of a camera's frames as they come: `onFrame(picture, width, height, captured)`.
// The picture can be drawn until the next one comes. `captured` is on `performance.now`'s clock.

const CLOCK_JUMP = 1000; // In ms. A frame later than this means that a clock was set or paused.

/** Gives a function that stops it. */
export function watchFrames(track, onFrame) {
  return ("MediaStreamTrackProcessor" in window ? straight : throughVideo)(track, onFrame);
}

/** Quicker, since a video element holds each frame back for the screen. Some browsers lack it. */
function straight(track, onFrame) {
  const reader = new MediaStreamTrackProcessor({ track, maxBufferSize: 1 }).readable.getReader();
  let held;
  (async () => {
    let offset = Infinity; // From the camera's clock to ours, by the frame that came soonest.
    for (let frame; (frame = (await reader.read()).value); ) {
      held?.close();
      held = frame;
      const gap = performance.now() - frame.timestamp / 1000;
      if (gap < offset || gap > offset + CLOCK_JUMP) offset = gap;
      onFrame(frame, frame.displayWidth, frame.displayHeight, frame.timestamp / 1000 + offset);
    }
  })();
  return () => {
    reader.cancel();
    held?.close();
  };
}

function throughVideo(track, onFrame) {
  const video = Object.assign(document.createElement("video"), { muted: true, playsInline: true });
  const arrived = (time) => onFrame(video, video.videoWidth, video.videoHeight, time);
  const watch = (_, { captureTime, presentationTime }) => {
    video.requestVideoFrameCallback(watch);
    arrived(captureTime ?? presentationTime);
  };
  video.requestVideoFrameCallback(watch);
  // A hidden tab is told of no frames, but OSC and recordings must go on behind other windows.
  const ticker = new Worker("ticker.js");
  ticker.onmessage = () => document.hidden && video.videoWidth && arrived(performance.now());
  video.srcObject = new MediaStream([track]);
  video.play().catch(() => {}); // It is refused only if the camera has been closed meanwhile.
  return () => {
    ticker.terminate();
    video.srcObject = null;
  };
}
