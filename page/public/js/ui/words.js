// Numbers, times and the backend's messages, as the page writes them.

/** @type {(count: number, noun: string) => string} */
export const plural = (count, noun) => (count === 1 ? noun : `${noun}s`);

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count} ${plural(count, noun)}`;

/** @param {string} text One of the backend's messages, which begin in lower case and have no full stop. */
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");

/** @param {unknown} error */
export const causeOf = (error) => sentence(error instanceof Error ? error.message : String(error));

/** @param {string} name Such as `hexagon-columns`. */
export const titled = (name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("-", " ");

/** @param {number} seconds */
export const spokenTime = (seconds) =>
  seconds < 0.001
    ? "under 1\u00a0ms"
    : seconds < 1
      ? `${Math.round(seconds * 1000)}\u00a0ms`
      : `${seconds.toFixed(1)} s`;

/** @param {string | number} time */
export const spokenDate = (time) =>
  new Date(time).toLocaleString([], { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });

/** @param {string | number} time */
export const spokenDay = (time) =>
  new Date(time).toLocaleDateString([], { weekday: "long", month: "long", day: "numeric" });
