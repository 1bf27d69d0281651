// The card that enrols and forgets people.

import { button, byId, element, onSubmit, path, refill } from "./dom.js";
import { command, on } from "./link.js";
import { showNews } from "./notices.js";

let anybody = false;

onSubmit(byId("enrol"), (name) => {
  if (!anybody) showNews("Getting ready. The very first time, this downloads a network of 11 MB.");
  command("enrol", name);
  byId("enrol").reset();
});

function row(name) {
  const forget = () => confirm(`Forget ${name}?`) && command("forget", name);
  const label = element("span", { className: "grow" }, name);
  return element("li", {}, label, button("Forget", "quiet", forget, `Forget ${name}`));
}

on("state", ({ people }) => {
  anybody = people.names.length > 0;
  refill(byId("people"), people.names, () => people.names.map(row));
  refill(byId("people-file"), [people.kept, people.path, anybody], () => {
    if (people.kept) return ["Stored, without pictures, in ", path(people.path)];
    if (!anybody) return ["Ask them first. Nobody is stored unless you say so."];
    const keep = button(`Store in ${people.path}`, "quiet", () => command("keep people"));
    return ["Not stored: forgotten when mien stops. ", keep];
  });
});
