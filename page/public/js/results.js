// The archive, newest first.

/** @import {Outcome} from "./types.js" */
import * as api from "./api.js";
import { byId, counted, find, make } from "./dom.js";
import { thumbnail } from "./draw.js";
import { gridOf, summaryOf } from "./grid.js";
import { complain } from "./notice.js";

const PAGE_SIZE = "24";
let latestRequest = 0;

/** @param {string} [cursor] Where the last page ended. Without it the list starts afresh. */
export async function renderResults(cursor) {
  const request = ++latestRequest;
  try {
    const { jobs, next } = await api.list({ ...filters(), limit: PAGE_SIZE, cursor });
    if (request !== latestRequest) return;
    const cards = byId("result-cards");
    if (!cursor) cards.replaceChildren();
    cards.append(...jobs.map(card));
    byId("no-results").hidden = cards.childElementCount > 0;
    byId("more").hidden = !next;
    byId("more").onclick = () => renderResults(next);
  } catch (error) {
    complain(error);
  }
}

function filters() {
  const day = find("filter-day", HTMLInputElement).value;
  const midnight = (/** @type {number} */ daysLater) => {
    const time = new Date(`${day}T00:00`);
    time.setDate(time.getDate() + daysLater);
    return time.toJSON() ?? undefined;
  };
  const [status, batch] = [
    find("filter-status", HTMLSelectElement).value,
    find("filter-batch", HTMLInputElement).value,
  ];
  return { status, batch, since: midnight(0), until: midnight(1) };
}

/** @param {Outcome} job */
function card(job) {
  const grid = job.board && gridOf(job.board);
  const received = new Date(job.received_at ?? 0).toLocaleString([], {
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
  });
  const link = make(
    "a",
    "card",
    grid ? thumbnail(grid) : make("span", "muted boardless", job.error ?? ""),
    make("strong", "", job.board?.name ?? job.id.replace(/^([0-9a-f]{4})[0-9a-f]{28}/, "Board $1")),
    make("span", "muted", grid ? summaryOf(grid) : "No board"),
    make("time", "muted", received),
    make("span", job.status === "optimal" ? "badge proven" : "badge", verdict(job)),
  );
  link.href = `#/jobs/${encodeURIComponent(job.id)}`;
  return make("li", "", link);
}

/** @param {Outcome} job */
function verdict({ status, moves, lower_bound: bound }) {
  if (!moves) return status;
  return status === "optimal" ? `✓ ${counted(moves.length, "move")}` : `${bound} to ${moves.length} moves`;
}

byId("filters").onchange = () => renderResults();
byId("filters").onsubmit = (event) => event.preventDefault();
