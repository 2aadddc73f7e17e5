// The batches among the results: how far each has come, and what can be done with it.

/** @import {Batch, Outcome} from "../types.js" */
import { backend } from "../backend/index.js";
import { button, make } from "../ui/dom.js";
import { download } from "../ui/give.js";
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

/** @type {(batch: string, format: string) => Promise<void>} */
const save = async (batch, format) => download(await backend.exportBatch(batch, format), `${batch}.${format}`);

/**
 * @param {Batch} batch
 * @param {() => void} changed
 */
export function batchItem({ name, total, counts }, changed) {
  const { pending = 0, bounded = 0, failed = 0, cancelled = 0 } = counts;
  const done = total - pending - cancelled;
  const link = Object.assign(make("a", "", name), { href: `#/results?${new URLSearchParams({ batch: name })}` });
  const bar = Object.assign(make("progress", ""), {
    max: total,
    value: done,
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
    [true, "csv", "Export CSV", () => save(name, "csv")],
    [true, "jsonl", "JSON Lines", () => save(name, "jsonl")],
  ];
  const buttons = actions
    .filter(([applies]) => applies)
    .map(([, id, text, work]) => Object.assign(button([text, () => work().then(changed, complain)]), { name: id }));
  const heading = make("div", "batch-name", link, make("span", "muted", `${done} of ${total} done`));
  return make("li", "card", heading, bar, make("p", "muted", tally), make("div", "links", ...buttons));
}
