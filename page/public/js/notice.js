// Passing messages, at the foot of the page.

import { byId, sentence } from "./dom.js";

const notice = byId("notice");
let timer = 0;

/**
 * @param {string} text
 * @param {"news" | "working" | "problem"} kind
 */
export function tell(text, kind = "news") {
  clearTimeout(timer);
  notice.className = kind;
  notice.textContent = text;
  if (kind !== "working") timer = setTimeout(dismiss, kind === "problem" ? 12000 : 4000);
}

export function dismiss() {
  notice.className = "";
  notice.textContent = "";
}

/** @param {unknown} error */
export const causeOf = (error) => sentence(error instanceof Error ? error.message : String(error));

/** @param {unknown} error */
export const complain = (error) => tell(causeOf(error), "problem");

notice.addEventListener("click", dismiss);
