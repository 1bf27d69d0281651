// Join the parts that both pages share, and follow the connection.

import { byId } from "./dom.js";
import "./hold.js";
import { connect, on } from "./link.js";
import { showNews, showProblem } from "./notices.js";
import { stopSource, useCamera } from "./sources.js";
import { showCurtain } from "./stage.js";

function setConnected(connected) {
  byId("tools").disabled = byId("sources").inert = !connected;
}

function takeOver() {
  showCurtain("Starting…");
  connect(true);
}

export function start() {
  on("news", showNews);
  on("problem", showProblem);
  on("hello", () => {
    setConnected(true);
    useCamera();
  });
  on("closed", ({ inAnotherTab }) => {
    stopSource();
    setConnected(false);
    if (inAnotherTab) {
      const text = "Moving it here saves and ends a recording that is running there.";
      showCurtain("mien is open in another tab", text, { "Use it here": takeOver });
    } else {
      showCurtain("mien has stopped", "Its terminal says what was saved. You can close this tab.");
    }
  });
  setConnected(false);
  connect();
}
