// The countdown, the cue and the progress of a face that is being held.

import { byId, setText } from "./dom.js";
import { command, on } from "./link.js";

const panel = byId("hold");

document.addEventListener("frame", ({ detail: { hold } }) => {
  if (panel.hidden !== !hold) {
    panel.hidden = !hold;
    if (hold) byId("viewer").scrollIntoView({ block: "nearest" });
  }
  if (!hold) return;
  setText(byId("hold-step"), `${hold.step} · ${hold.countdown ? "get ready" : "hold it"}`);
  setText(byId("hold-label"), hold.label);
  setText(byId("hold-cue"), hold.obstacle ? `${hold.obstacle}.` : hold.cue);
  setText(byId("countdown"), String(hold.countdown || ""));
  byId("hold-cue").classList.toggle("obstacle", !!hold.obstacle);
  Object.assign(byId("hold-progress"), { max: hold.needed, value: hold.have });
});

on("state", ({ holding }) => holding || (panel.hidden = true));

byId("cancel").onclick = () => command("cancel");
document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape" && !panel.hidden) command("cancel");
});
