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

/**
 * @param {string} id
 * @param {string[]} lines
 */
export function fillList(id, lines) {
  byId(id).replaceChildren(...lines.map((line) => make("li", "", sentence(line))));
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

/**
 * @param {number} count
 * @param {string} noun
 */
export const plural = (count, noun) => (count === 1 ? noun : `${noun}s`);

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count} ${plural(count, noun)}`;

/** @param {string} text One of the server's messages, which begin in lower case and have no full stop. */
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
