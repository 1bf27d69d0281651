// The capture page: who is there, and which of their labels are saved.

import { button, byId, element, onSubmit, path, refill, setText } from "./dom.js";
import { command, on } from "./link.js";
import { start } from "./start.js";

const nameField = byId("add").elements[0];
let shownId = null;

onSubmit(byId("add"), (name) => {
  command("add", name);
  byId("add").reset();
});

function participantRow({ id, name, done }, { chosen, labels }) {
  const choice = element(
    "button",
    { className: "choice", onclick: () => command("choose", id), "aria-current": id === chosen },
    element("b", {}, id),
    element("span", { className: "grow" }, name),
    element("span", { className: "hint" }, `${done.length} of ${labels.length}`),
  );
  const question = `Delete every picture of ${name || id}? This cannot be undone.`;
  const remove = () => confirm(question) && command("remove", id);
  return element("li", {}, choice, button("✕", "quiet", remove, `Delete ${id}`));
}

function labelRow(label, person) {
  const done = person?.done.includes(label);
  const name = element("span", { className: "grow" }, label);
  const row = element("li", { className: done ? "done" : "" }, name);
  const redo = () => command("capture", label);
  if (done) row.append(button("Redo", "quiet", redo, `${label} is saved. Redo it`));
  return row;
}

function nextParticipant() {
  command("choose");
  nameField.focus();
}

/** What to say, and the buttons to offer. The first is the main one. */
function nextStep(person, { labels, samples, holding }) {
  const practise = () => command("practise");
  const capture = () => command("capture");
  if (!person) return [`Add a participant. Each gives ${samples} pictures of every label.`, {}];
  if (holding) return ["Follow the words on the picture.", { Stop: () => command("cancel") }];
  if (person.done.length === labels.length) {
    const again = () => command("add sitting");
    return ["All saved. Thank you!", { "Next participant": nextParticipant, "New sitting": again }];
  }
  if (person.done.length) {
    return ["What is ticked is saved.", { "Go on": capture, Practise: practise }];
  }
  if (person.practised) {
    return ["Now the pictures are saved.", { "Start capture": capture, Practise: practise }];
  }
  const advice = "First, a practice round. Nothing of it is kept.";
  return [advice, { "Start practice": practise, "Skip to capture": capture }];
}

on("state", (state) => {
  const { participants, chosen, labels } = state;
  const person = participants.find(({ id }) => id === chosen);
  refill(byId("participants"), [participants, chosen], () =>
    participants.map((one) => participantRow(one, state)).reverse(),
  );
  const consent = "Get each person's consent first. Their pictures are saved in ";
  refill(byId("folder"), state.folder, () => [consent, path(state.folder)]);
  const sitting = person?.sittings > 1 && `sitting ${person.sittings}`;
  const title = person ? [person.id, person.name, sitting].filter(Boolean).join(" · ") : "Labels";
  setText(byId("who"), title);
  const [advice, actions] = nextStep(person, state);
  setText(byId("advice"), advice);
  refill(byId("actions"), Object.keys(actions), () =>
    Object.entries(actions).map(([words, act], at) => button(words, at ? "" : "primary", act)),
  );
  refill(byId("labels"), [labels, person?.done], () => labels.map((one) => labelRow(one, person)));
  if (chosen !== shownId) byId("actions").firstChild?.focus({ preventScroll: true });
  shownId = chosen;
});

document.addEventListener("frame", ({ detail: { hold } }) => {
  for (const row of byId("labels").children) {
    const current = String(row.firstChild.textContent === hold?.label);
    if (row.ariaCurrent !== current) row.ariaCurrent = current;
  }
});
start();
