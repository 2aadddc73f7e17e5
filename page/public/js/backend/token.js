// The server's token. It is stored only once the server has accepted it.

import { recall, remember } from "../storage/settings.js";
import { ask, byId, find } from "../ui/dom.js";
import { tell } from "../ui/notice.js";

/** @type {Promise<boolean> | undefined} Shared by all the requests that wait for the user. */
let openPrompt;
let isDeclined = false;

/**
 * @param {string | null} token
 * @returns {Record<string, string>}
 */
export const authorization = (token = recall("token")) =>
  token && /^[ -~]+$/.test(token) ? { Authorization: `Bearer ${token}` } : {};

/** @param {string} token */
async function storeIfAccepted(token) {
  const { ok } = await fetch("api/jobs?limit=1", { headers: authorization(token) });
  if (ok) remember("token", token);
  return ok;
}

async function promptUntilAccepted() {
  const input = find("token", HTMLInputElement);
  byId("token-cause").textContent = recall("token") ? "The token that was saved here is no longer accepted." : "";
  input.value = "";
  while (await ask("token-dialog")) {
    const isAccepted = await storeIfAccepted(input.value.trim()).catch(() => undefined);
    if (isAccepted) return true;
    byId("token-cause").textContent = isAccepted === false ? "That token is wrong." : "The server is out of reach.";
    input.select();
  }
  return false;
}

/** Asks for the token, unless the user has closed the prompt before. Says whether there now is a good one. */
export async function obtainToken() {
  if (isDeclined) return false;
  openPrompt ??= promptUntilAccepted().then((isAccepted) => {
    openPrompt = undefined;
    isDeclined = !isAccepted;
    byId("token-needed").hidden = isAccepted;
    return isAccepted;
  });
  return openPrompt;
}

/** @param {() => void} accepted Called when the user has reopened the prompt and given the token. */
export function offerTokenPrompt(accepted) {
  byId("enter-token").onclick = async () => {
    isDeclined = false;
    if (await obtainToken()) accepted();
  };
}

/** @param {string} text What follows `#token=`. Its writer may or may not have percent-encoded it. */
export async function useTokenOfLink(text) {
  /** @param {RegExp} escapes */
  const decoded = (escapes) => text.replace(escapes, (code) => String.fromCharCode(parseInt(code.slice(1), 16)));
  // Browsers encode the five characters of the second pattern themselves.
  for (const token of new Set([decoded(/%[0-9a-f]{2}/gi), decoded(/%(20|22|3C|3E|60)/g), text])) {
    if (!(await storeIfAccepted(token))) continue;
    isDeclined = false;
    byId("token-needed").hidden = true;
    return;
  }
  tell("The token in that link is wrong.", "problem");
}
