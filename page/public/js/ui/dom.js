// Finding and making elements. Text only ever enters the page as text nodes.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function find(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no #${id}`);
  return element;
}

/** @param {string} id */
export const byId = (id) => find(id, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * Grays a button out. Unlike `disabled`, this leaves the keyboard's focus where it is.
 * @param {string} id
 * @param {boolean} usable
 */
export function setUsable(id, usable) {
  byId(id).setAttribute("aria-disabled", String(!usable));
}

/** @typedef {[string, () => unknown]} Action A button's text, and what it does. */

/** @type {(action: Action, className?: string) => HTMLButtonElement} */
export const button = ([text, pressed], className = "link") =>
  Object.assign(make("button", className, text), { type: "button", onclick: () => pressed() });

/**
 * Puts new children in `parent`, unless they look like the old ones: a button that is replaced while it is pressed
 * loses the click. The focus stays at the same place among them.
 * @param {HTMLElement} parent
 * @param {HTMLElement[]} children
 */
export function refill(parent, children) {
  const [before, after] = [[...parent.children], children].map((elements) =>
    elements.flatMap((element) =>
      element instanceof HTMLButtonElement ? element : [...element.querySelectorAll("button")],
    ),
  );
  const isSame =
    parent.children.length === children.length &&
    children.every((child, index) => child.isEqualNode(parent.children[index]));
  if (isSame) {
    for (const [index, old] of before.entries()) old.onclick = after[index].onclick;
    return;
  }
  const focused = /** @type {unknown[]} */ (before).indexOf(document.activeElement);
  parent.replaceChildren(...children);
  after[focused]?.focus({ preventScroll: true });
}

/** @type {(id: string, text: string) => void} Screen readers repeat a live region that is set, even to the same text. */
export function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/** @type {(id: string, choices: [string, string][], chosen: string) => void} Each choice is a value and its text. */
export function fillSelect(id, choices, chosen) {
  const select = find(id, HTMLSelectElement);
  const options = choices.map(([value, text]) => new Option(text, value));
  refill(select, options);
  select.value = chosen;
}

/**
 * Shows a dialog, and says whether its form was sent.
 * @param {string} id
 * @returns {Promise<boolean>}
 */
export function ask(id) {
  const dialog = find(id, HTMLDialogElement);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "ok"), { once: true });
  });
}

/** @type {(title: string, cause: string, value: string) => Promise<string | undefined>} Nothing if it is closed. */
export async function askForText(title, cause, value) {
  const input = find("value", HTMLInputElement);
  setText("value-title", title);
  setText("value-cause", cause);
  input.value = value;
  const isSent = ask("value-dialog");
  input.select();
  return (await isSent) ? input.value.trim() : undefined;
}

/** @param {Record<string, () => unknown>} actions By the id of their button. */
export function onClicks(actions) {
  for (const [id, action] of Object.entries(actions)) byId(id).onclick = () => action();
}

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
