// The JavaScript package, which page/build-static puts beside the page.

import { Refusal } from "./errors.js";

/** @type {typeof import("../../../../bindings/js/src/index.js")} */
export const floodq = await import(new URL("../../../floodq/browser.js", import.meta.url).href);

/** @type {(error: unknown) => never} The package's own message is for a programmer. */
export function inPlainWords(error) {
  throw error instanceof floodq.FloodqError ? new Refusal(error.refusal.message, error.fault, error.cures) : error;
}
