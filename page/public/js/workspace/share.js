// Links to give to others.

/** @import {BoardDocument} from "../board/document.js" */
import { pack, sharedAddress } from "../address.js";
import { ask, find } from "../ui/dom.js";
import { tell } from "../ui/notice.js";

/**
 * Copies a link that holds the board. Where the browser forbids that, as over plain HTTP, it shows the link.
 * @param {BoardDocument} document
 * @param {"play" | "solution"} mode The tab that it opens in.
 */
export async function share(document, mode) {
  const link = new URL(sharedAddress(mode, await pack(document.version)), location.href).href;
  const input = find("link", HTMLInputElement);
  input.value = link;
  try {
    await navigator.clipboard.writeText(link);
    tell(mode === "play" ? "Link copied. It shows the board and no solution." : "Link copied.");
  } catch {
    ask("link-dialog");
    input.select();
  }
}
