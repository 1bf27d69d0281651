// The card that records tables.

import { byId, element, path, refill, setText } from "./dom.js";
import { command, on } from "./link.js";

let running = false;

const clock = (seconds) =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

function row([name, frames, seconds], at) {
  const extent = `${clock(seconds)} · ${frames.toLocaleString("en")} frame${frames > 1 ? "s" : ""}`;
  const label = element("span", { className: "grow", title: name }, `Table ${at + 1} · ${extent}`);
  const link = { href: `download/${name}`, download: "", "aria-label": `Download ${name}` };
  return element("li", {}, label, element("a", link, "Download"));
}

byId("record").onclick = () => command(running ? "stop recording" : "record");

on("state", ({ recording: { seconds, tables, folder } }) => {
  running = seconds !== null;
  setText(byId("record"), running ? "Stop" : "Record");
  byId("record").classList.toggle("running", running);
  byId("badge").hidden = !running;
  setText(byId("badge"), `Recording ${clock(seconds)}`);
  refill(byId("tables"), tables, () => tables.map(row).reverse());
  refill(byId("tables-folder"), folder, () => ["Measures only, saved in ", path(folder)]);
});
on("closed", () => (byId("badge").hidden = true));
