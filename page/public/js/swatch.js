// Buttons in the colors of a board.

/** @import {Color} from "./colors.js" */
import { make } from "./dom.js";
import { showsSymbols } from "./settings.js";

/**
 * @param {Color} color
 * @param {() => void} pressed
 * @param {string} text
 */
export function swatch(color, pressed, text = "") {
  // A name of one character is the user's own for the color, which the instructions will use.
  const isTerse = color.name === color.character && !text;
  const button = make("button", "swatch", showsSymbols() ? `${text}${color.symbol}` : isTerse ? color.name : text);
  button.style.setProperty("--shade", color.shade);
  button.style.setProperty("--on-shade", color.ink);
  button.title = button.ariaLabel = text ? `${text}: ${color.name}` : color.name;
  button.addEventListener("click", pressed);
  return button;
}

/**
 * Puts new children in `parent`, leaving the focus at the same place among them.
 * @param {HTMLElement} parent
 * @param {HTMLElement[]} children
 */
export function refill(parent, children) {
  const focused = [...parent.children].indexOf(document.activeElement ?? parent);
  parent.replaceChildren(...children);
  children[focused]?.focus({ preventScroll: true });
}
