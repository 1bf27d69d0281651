// The card that turns OSC on and off.

import { byId, onSubmit, setText } from "./dom.js";
import { command, on } from "./link.js";

const [address, toggle] = byId("osc").elements;

onSubmit(byId("osc"), (text) => command(address.disabled ? "stop osc" : "osc", text));

on("state", ({ osc }) => {
  if (osc && document.activeElement === address) toggle.focus();
  address.disabled = !!osc;
  toggle.setAttribute("aria-checked", !!osc);
  setText(byId("osc-state"), osc ? `Sending to ${osc}.` : "FaceOSC's messages, and mien's own.");
});
