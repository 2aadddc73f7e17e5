// Solving every board of a text that holds several.

/** @import {BoardDocument} from "../board/document.js" */
import { backend } from "../backend/index.js";
import { complain } from "../ui/notice.js";

/** @param {BoardDocument} document The first of them. */
export async function solveAll({ input, version }) {
  if (!input) return;
  const batch = `Boards of ${new Date().toLocaleString()}`;
  try {
    await backend.submitBatch(input, version.options ?? {}, batch);
    location.hash = `#/results?${new URLSearchParams({ batch, sort: "index" })}`;
  } catch (error) {
    complain(error);
  }
}
