// Mark the faces: mesh, head direction, gaze and name. The marks are those of `--render`.

const COLOURS = ["#56ccf2", "#ffb830", "#5ee6a8", "#ff8abe", "#f0e85a", "#b0a0ff", "#ff8060"];
const LOOKING_AWAY = "#ffec6e";
const EYE_CONTACT = "#46ff8c";

export const colourOf = (face) => COLOURS[face.id % COLOURS.length];
export const nameOf = (face) => face.person ?? `Face ${face.id}`;

/**
 * `view` has the mesh's `contours` and `irises`, the canvas's `pixelRatio`, and whether to draw
 * the faces `flipped`, as in a mirror.
 */
export function drawFaces(pen, { faces, size: [width] }, view) {
  const scale = pen.canvas.width / width;
  const side = view.flipped ? -1 : 1;
  const place = (x, y) => [(view.flipped ? width - x : x) * scale, y * scale];
  pen.clearRect(0, 0, pen.canvas.width, pen.canvas.height);
  pen.lineCap = pen.lineJoin = "round";
  for (const face of faces) {
    const [x0, top] = place(face.box.left, face.box.top);
    const [x1, bottom] = place(face.box.right, face.box.bottom);
    const size = Math.max(Math.abs(x1 - x0), bottom - top);
    const pad = size * 0.08;
    const frame = [Math.min(x0, x1) - pad, top - pad, Math.max(x0, x1) + pad, bottom + pad];
    corners(pen, frame, colourOf(face), size);
    if (face.mesh) {
      const point = (index) => place(face.mesh[2 * index] / 10, face.mesh[2 * index + 1] / 10);
      mesh(pen, face, point, view.contours, size);
      if (face.nose) pin(pen, point(face.nose.point), face.nose.towards, side, size);
      if (face.looking) gaze(pen, face, view.irises.map(point), side, size);
    }
    tags(pen, face, frame, view.pixelRatio);
  }
}

function lines(pen, runs, colour, width) {
  pen.beginPath();
  for (const [first, ...rest] of runs) {
    pen.moveTo(...first);
    for (const point of rest) pen.lineTo(...point);
  }
  pen.strokeStyle = colour;
  pen.lineWidth = Math.max(width, 1);
  pen.stroke();
}

function circle(pen, [x, y], radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

function corners(pen, [left, top, right, bottom], colour, size) {
  const arm = size * 0.14;
  const runs = [[left, arm], [right, -arm]].flatMap(([x, across]) =>
    [[top, arm], [bottom, -arm]].map(([y, down]) => [[x + across, y], [x, y], [x, y + down]]),
  );
  lines(pen, runs, colour, size / 110);
}

function mesh(pen, face, point, contours, size) {
  const dot = Math.max(size / 130, 1.3);
  pen.fillStyle = colourOf(face);
  for (let index = 0; index < face.mesh.length / 2; index++) {
    const [x, y] = point(index);
    pen.fillRect(x - dot / 2, y - dot / 2, dot, dot);
  }
  // In a turned head, the jaw's line would cross the cheek.
  const turned = Math.abs(face.pose?.yaw ?? 0) > 25;
  const runs = Object.entries(contours).filter(([name]) => !(turned && name === "jaw"));
  lines(pen, runs.map(([, run]) => run.map(point)), colourOf(face), size / 200);
}

function pin(pen, [x, y], [across, down], side, size) {
  const head = [x + (side * across * size) / 2, y + (down * size) / 2];
  lines(pen, [[[x, y], head]], "white", size / 150);
  circle(pen, head, Math.max(size / 70, 1.5));
  pen.fillStyle = "white";
  pen.fill();
}

function gaze(pen, face, irises, side, size) {
  const opening = [face.eye_open.right, face.eye_open.left];
  const [dx, dy] = [side * face.looking[0] * size * 0.7, face.looking[1] * size * 0.7];
  const share = Math.min(0.5, (size * 0.06) / (Math.hypot(dx, dy) || 1));
  for (const [x, y] of irises.filter((_, eye) => opening[eye] > 0.3)) {
    if (face.eye_contact >= 0.5) {
      circle(pen, [x, y], size * 0.06);
      pen.strokeStyle = EYE_CONTACT;
      pen.lineWidth = size / 110;
      pen.stroke();
    } else {
      const tip = [x + dx, y + dy];
      const barb = (way) => [tip[0] - share * (dx + way * dy), tip[1] - share * (dy - way * dx)];
      lines(pen, [[[x, y], tip], [barb(0.5), tip, barb(-0.5)]], LOOKING_AWAY, size / 130);
    }
  }
}

function tags(pen, face, [left, top, right, bottom], pixelRatio) {
  const middle = (left + right) / 2;
  const small = 13 * pixelRatio;
  const large = Math.max(small, Math.min((bottom - top) / 10, 24 * pixelRatio));
  tag(pen, nameOf(face), middle, top - small, small, colourOf(face));
  const taught = Object.values(face.taught).map(({ label }) => label);
  const shown = taught.filter((label) => label && label !== "rest");
  if (shown.length) tag(pen, shown.join(" · "), middle, bottom + large * 0.6, large, "white");
}

function tag(pen, text, centreX, centreY, fontSize, colour) {
  const words = text.length > 40 ? `${text.slice(0, 39)}…` : text;
  pen.font = `600 ${fontSize}px "Segoe UI", "Helvetica Neue", Inter, Arial, sans-serif`;
  const [width, height] = [pen.measureText(words).width + fontSize * 1.2, fontSize * 1.7];
  const x = Math.max(Math.min(centreX - width / 2, pen.canvas.width - width), 0);
  const y = Math.max(Math.min(centreY - height / 2, pen.canvas.height - height), 0);
  pen.beginPath();
  pen.roundRect(x, y, width, height, height / 2);
  pen.fillStyle = colour;
  pen.fill();
  pen.fillStyle = "#1d2733";
  pen.textBaseline = "middle";
  pen.fillText(words, x + fontSize * 0.6, y + height * 0.53);
}
