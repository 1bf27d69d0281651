// Choose between the camera and a file, and explain when there is neither.

import { Camera } from "./camera.js";
import { byId, element } from "./dom.js";
import { feedFrom, pump } from "./feed.js";
import { command } from "./link.js";
import { clearNotices, showNews, showProblem } from "./notices.js";
import { showSource } from "./pace.js";
import { showCurtain } from "./stage.js";

const CAMERA_TROUBLE = {
  NotAllowedError: [
    "The camera is blocked",
    "Allow it beside the address bar, or in your system's privacy settings.",
  ],
  NotFoundError: ["No camera was found", "Plug one in and try again."],
  NotReadableError: ["The camera is busy", "Close the other program that uses it, and try again."],
};

let camera = null;
let turn = 0; // Counts choices, so that a slow one cannot undo a later one.

const chooseFile = () => byId("file").click();
const useSample = () => upload("sample", "sample.jpg");
const otherSources = { "Open a photo or clip": chooseFile, "Try the sample": useSample };

export function stopSource() {
  turn++;
  camera?.close();
  camera = null;
  feedFrom(null);
  showSource("");
  byId("use-camera").setAttribute("aria-pressed", false);
  byId("cameras").hidden = true;
}

function offerSources(title, text, cameraWords = "Try the camera again") {
  stopSource();
  command("camera"); // Ends a recording, and lets go of a file.
  const actions = { [cameraWords]: () => useCamera(), ...otherSources };
  showCurtain(title, `${text} You can also drop a photo or a clip here.`, actions);
}

export async function useCamera(deviceId) {
  stopSource();
  const mine = turn;
  command("camera");
  const advice = "If your browser asks, allow it. The pictures stay on this computer.";
  showCurtain("Waiting for the camera", advice, otherSources);
  try {
    const opened = await Camera.open(deviceId);
    if (mine !== turn) return opened.close();
    camera = opened;
    camera.start(pump, () => offerSources("The camera has stopped", "Was it unplugged?"));
  } catch (error) {
    const trouble = CAMERA_TROUBLE[error.name] ?? ["The camera did not open", `${error.message}.`];
    if (mine === turn) offerSources(...trouble);
    return;
  }
  feedFrom({ camera });
  byId("use-camera").setAttribute("aria-pressed", true);
  listCameras(camera.deviceId);
}

async function listCameras(current) {
  const devices = await navigator.mediaDevices.enumerateDevices();
  const options = devices
    .filter(({ kind }) => kind === "videoinput")
    .map(({ deviceId: value, label }) =>
      element("option", { value, selected: value === current }, label),
    );
  byId("cameras").replaceChildren(...options);
  byId("cameras").hidden = !camera || options.length < 2;
}

function useFile(file) {
  const limit = Number(byId("sources").dataset.largestUpload);
  if (file.size > limit) {
    showProblem(`${file.name}: the studio takes files of up to ${limit / 1e9} GB; use mien analyze`);
  } else {
    upload(`upload?name=${encodeURIComponent(file.name)}`, file.name, file);
  }
}

/** The source that is running goes on until the file has opened. */
async function upload(address, name, body) {
  showNews(`Opening ${name}…`);
  const reply = await fetch(address, { method: "POST", body }).then(
    (response) => response.json(),
    () => ({ problem: `${name}: cannot be read; is it a folder?` }),
  );
  if (reply.problem) return showProblem(reply.problem);
  clearNotices();
  if (byId("sources").inert) return;
  stopSource();
  showSource(name);
  feedFrom({ still: reply.still });
}

byId("use-camera").onclick = () =>
  camera ? offerSources("The camera is off", "", "Turn the camera on") : useCamera();
byId("cameras").onchange = ({ target }) => useCamera(target.value);
byId("use-file").onclick = chooseFile;
byId("file").onchange = ({ target }) => {
  if (target.files.length) useFile(target.files[0]);
  target.value = "";
};

// Left to itself, the browser would leave the page to show the file.
document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  byId("drop").hidden = byId("sources").inert;
});
document.addEventListener("dragleave", (event) => event.relatedTarget || (byId("drop").hidden = true));
document.addEventListener("drop", (event) => {
  byId("drop").hidden = true;
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  if (!byId("sources").inert) useFile(event.dataTransfer.files[0]);
});
