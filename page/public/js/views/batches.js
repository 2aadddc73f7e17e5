// The batches among the results: how far each has come, and what can be done with it.

/** @import {Batch, Outcome} from "../types.js" */
import { backend } from "../backend/index.js";
import { button, make } from "../ui/dom.js";
import { complain } from "../ui/notice.js";

/** @type {[Outcome["status"], string][]} */
const COUNTED = [
  ["optimal", "proven"],
  ["bounded", "not proven"],
  ["pending", "pending"],
  ["invalid", "invalid"],
  ["failed", "failed"],
  ["cancelled", "cancelled"],
];
/** Long enough for any browser to have begun the download. */
const DOWNLOAD_MS = 60000;

/** @type {(batch: string, format: string) => Promise<void>} */
async function download(batch, format) {
  const href = URL.createObjectURL(await backend.exportBatch(batch, format));
  Object.assign(make("a", ""), { href, download: `${batch}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}

/**
 * @param {Batch} batch
 * @param {() => void} changed
 */
export function batchItem({ name, total, counts }, changed) {
  const { pending = 0, bounded = 0, failed = 0, cancelled = 0 } = counts;
  const link = Object.assign(make("a", "", name), { href: `#/results?${new URLSearchParams({ batch: name })}` });
  const bar = Object.assign(make("progress", ""), {
    max: total,
    value: total - pending,
    ariaLabel: `Progress of ${name}`,
  });
  const tally = COUNTED.flatMap(([status, word]) => (counts[status] ? `${counts[status]} ${word}` : [])).join(" · ");
  /** @type {[boolean, string, string, () => Promise<unknown>][]} Whether each applies, its name, its text and its work. */
  const actions = [
    [pending > 0, "cancel", "Cancel", () => backend.cancelBatch(name)],
    [
      bounded + failed + cancelled > 0,
      "retry",
      `Retry ${bounded + failed + cancelled}`,
      () => backend.retryBatch(name),
    ],
    [true, "csv", "Export CSV", () => download(name, "csv")],
    [true, "jsonl", "JSON Lines", () => download(name, "jsonl")],
  ];
  const buttons = actions
    .filter(([applies]) => applies)
    .map(([, id, text, work]) => Object.assign(button([text, () => work().then(changed, complain)]), { name: id }));
  const heading = make("div", "batch-name", link, make("span", "muted", `${total - pending} of ${total} done`));
  return make("li", "card", heading, bar, make("p", "muted", tally), make("div", "links", ...buttons));
}
