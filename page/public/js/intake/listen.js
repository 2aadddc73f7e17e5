// The ways in which a picture or a text reaches the page: picked, typed, pasted, dropped or shared.

import { byId, find } from "../ui/dom.js";

/** @typedef {{file?: Blob, text?: string}} Offer The clipboard can hold both. */

/** @param {(offer: Offer) => void} received */
export function listenForInput(received) {
  /** @type {(data: DataTransfer | null, event: Event) => void} */
  const take = (data, event) => {
    const isTyping = event.target instanceof Element && event.target.closest("input, textarea");
    const [file, text] = [data?.files[0], data?.getData("text/plain")];
    if (text ? isTyping : !file) return;
    event.preventDefault();
    received({ file, text });
  };
  document.addEventListener("paste", (event) => take(event.clipboardData, event));
  document.addEventListener("drop", (event) => take(event.dataTransfer, event));
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.toggle("dragging", event.dataTransfer?.types.includes("Files") ?? false);
  });
  for (const name of ["dragleave", "drop"])
    document.addEventListener(name, () => document.body.classList.remove("dragging"));

  const picker = find("file", HTMLInputElement);
  byId("pick").onclick = () => picker.click();
  picker.onchange = () => {
    if (picker.files?.[0]) received({ file: picker.files[0] });
    picker.value = "";
  };
  byId("text-form").onsubmit = (event) => {
    event.preventDefault();
    received({ text: find("text", HTMLTextAreaElement).value });
  };
}

/**
 * What the service worker has taken from the system's share sheet.
 * @returns {Promise<Offer>}
 */
export async function takeShared() {
  const cache = await caches.open("floodq-shared");
  const form = await (await cache.match("share"))?.formData();
  await cache.delete("share");
  const [file, text] = [form?.get("file"), form?.get("text")];
  return {
    file: file instanceof Blob && file.size > 0 ? file : undefined,
    text: typeof text === "string" ? text : undefined,
  };
}
