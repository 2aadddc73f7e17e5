// Settings that the browser remembers between visits. Storage may be forbidden, and then a setting lasts for this visit.

import { byId } from "../ui/dom.js";

/** @type {Map<string, string>} */
const thisVisit = new Map();

/**
 * @param {string} name
 * @param {string} value
 */
export function remember(name, value) {
  thisVisit.set(name, value);
  try {
    localStorage.setItem(`floodq.${name}`, value);
  } catch {
    // Kept for this visit only.
  }
}

/** @param {string} name */
export function recall(name) {
  try {
    return localStorage.getItem(`floodq.${name}`) ?? thisVisit.get(name) ?? null;
  } catch {
    return thisVisit.get(name) ?? null;
  }
}

export const showsSymbols = () => recall("symbols") === "on";

/** @param {() => void} changed Called when boards must be drawn again. */
export function setUpSettings(changed) {
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => (recall("theme") ? recall("theme") === "dark" : systemIsDark.matches);
  const apply = () => {
    document.documentElement.dataset.theme = isDark() ? "dark" : "light";
    byId("dark").setAttribute("aria-pressed", String(isDark()));
    byId("symbols").setAttribute("aria-pressed", String(showsSymbols()));
  };
  byId("dark").addEventListener("click", () => {
    // Going back to the system's theme follows the system again.
    const wanted = isDark() ? "light" : "dark";
    remember("theme", (wanted === "dark") === systemIsDark.matches ? "" : wanted);
    apply();
  });
  byId("symbols").addEventListener("click", () => {
    remember("symbols", showsSymbols() ? "off" : "on");
    apply();
    changed();
  });
  systemIsDark.addEventListener("change", apply);
  apply();
}
