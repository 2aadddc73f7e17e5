// Buttons in the colors of a board.

/** @import {Color} from "../board/grid.js" */
import { make } from "./dom.js";
import { showsSymbols } from "../storage/settings.js";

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
  button.onclick = pressed;
  return button;
}
