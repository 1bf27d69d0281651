// Build the page. Text only ever goes in as text, never as markup.

export const byId = (id) => document.getElementById(id);

/** Properties with a hyphen are set as attributes. */
export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-")) made.setAttribute(name, value);
    else made[name] = value;
  }
  made.append(...children);
  return made;
}

/** `label` is the name that a screen reader gives, where the words alone do not say enough. */
export function button(words, className, onclick, label = words) {
  return element("button", { type: "button", className, onclick, "aria-label": label }, words);
}

export const path = (text) => element("code", {}, text);

/** Writing the same text again would cost a layout, and have it read out again. */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

const built = new WeakMap();

/** Fill `parent` from `build` if `data` has changed. The keyboard keeps its place. */
export function refill(parent, data, build) {
  const key = JSON.stringify(data);
  if (built.get(parent) === key) return;
  built.set(parent, key);
  const controls = () => [...parent.querySelectorAll("button, a")];
  const place = controls().indexOf(document.activeElement);
  parent.replaceChildren(...build());
  if (place >= 0) (controls()[place] ?? controls().at(-1))?.focus({ preventScroll: true });
}

/** Call `act` with a form's text. */
export function onSubmit(form, act) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    act(form.elements[0].value);
  });
}
