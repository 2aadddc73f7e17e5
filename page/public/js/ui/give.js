// Handing text and files to the user.

import { ask, find, make } from "./dom.js";
import { tell } from "./notice.js";

/** Long enough for any browser to have begun the download. */
const DOWNLOAD_MS = 60000;

/** @type {(content: Blob, fileName: string) => void} */
export function download(content, fileName) {
  const href = URL.createObjectURL(content);
  Object.assign(make("a", ""), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}

/**
 * Where the browser forbids copying, as over plain HTTP, it shows the text to be copied by hand.
 * @param {string} text
 * @param {string} confirmation
 */
export async function copy(text, confirmation) {
  const field = find("link", HTMLTextAreaElement);
  field.value = text;
  try {
    await navigator.clipboard.writeText(text);
    tell(confirmation);
  } catch {
    ask("link-dialog");
    field.select();
  }
}
