// Passing messages, at the foot of the page.

/** @import {Action} from "./dom.js" */
import { button, byId } from "./dom.js";
import { causeOf } from "./words.js";

const notice = byId("notice");
let timer = 0;

/**
 * @param {string} text
 * @param {"news" | "working" | "problem"} kind
 * @param {Action[]} actions A message with buttons stays until it is tapped.
 */
export function tell(text, kind = "news", actions = []) {
  clearTimeout(timer);
  notice.className = kind;
  /** @type {Action[]} */
  const closing = actions.length > 0 ? [["Close", () => {}]] : [];
  notice.replaceChildren(text, ...[...actions, ...closing].map((action) => button(action)));
  if (kind !== "working" && actions.length === 0) timer = setTimeout(dismiss, kind === "problem" ? 12000 : 4000);
}

export function dismiss() {
  notice.className = "";
  notice.textContent = "";
}

/** @type {(error: unknown, actions?: Action[]) => void} */
export const complain = (error, actions) => tell(causeOf(error), "problem", actions);

// Before a button's own handler, which may show the next message.
notice.addEventListener("click", dismiss, { capture: true });
