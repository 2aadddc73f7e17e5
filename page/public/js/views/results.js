// The results: batches, and a card for each job. The filters live in the address.

/** @import {Options, Outcome} from "../types.js" */
import { jobAddress } from "../address.js";
import { Unreachable } from "../backend/errors.js";
import { backend } from "../backend/index.js";
import { doubtsOfOutcome, isBlocked, isInDoubt } from "../board/doubts.js";
import { spokenScore } from "../board/duel.js";
import { recall, remember } from "../storage/settings.js";
import { byId, find, make, refill, setText } from "../ui/dom.js";
import { complain } from "../ui/notice.js";
import { causeOf, counted, spokenDate, spokenTime } from "../ui/words.js";
import { batchItem } from "./batches.js";
import { card, preview } from "./card.js";

const CARDS_A_PAGE = 24;
const BATCHES_A_PAGE = 4;
const LARGEST_REQUEST = 1000;
const REFRESH_MS = 1000;
const FIELDS = ["search", "status", "day", "sort"];

/** @typedef {{cards: number, batches: number, scroll: number}} Place How much shows. It is kept in the history, for Back. */

/** @type {Map<string, HTMLElement>} The cards on show, by all that they say. */
let cards = new Map();
let latestRequest = 0;
let refreshTimer = 0;

const parameters = () => new URLSearchParams(location.hash.split("?")[1]);
const field = (/** @type {string} */ name) => /** @type {HTMLInputElement} */ (byId(`filter-${name}`));
const hidesOptimum = () => recall("optimum") === "hidden";
/** @param {Outcome} job A daily puzzle is there to be played. */
const hidesAnswerOf = (job) => hidesOptimum() || Boolean(job.meta?.floodq_source);
/** @type {() => Place} */
const place = () => ({ cards: CARDS_A_PAGE, batches: BATCHES_A_PAGE, scroll: 0, ...history.state });
const keepPlace = (/** @type {Partial<Place>} */ changes) => history.replaceState({ ...place(), ...changes }, "");

export async function openResults() {
  const { scroll } = place();
  for (const name of FIELDS) field(name).value = parameters().get(name) ?? "";
  find("hide-optimum", HTMLInputElement).checked = hidesOptimum();
  cards.clear();
  if (await refresh()) scrollTo(0, scroll);
}

export function closeResults() {
  latestRequest += 1;
  clearTimeout(refreshTimer);
}

/** @returns {Options} */
function filters() {
  const { search, status, batch, sort, day } = Object.fromEntries(parameters());
  const midnight = (/** @type {number} */ daysLater) => {
    const time = new Date(`${day}T00:00`);
    time.setDate(time.getDate() + daysLater);
    return day ? (time.toJSON() ?? undefined) : undefined;
  };
  return { search, status, batch, sort, since: midnight(0), until: midnight(1) };
}

/** @type {(wanted: Options, count: number) => Promise<{jobs: Outcome[], next?: string}>} */
async function firstJobs(wanted, count) {
  const { jobs, next } = await backend.list({ ...wanted, limit: String(Math.min(count, LARGEST_REQUEST)) });
  if (!next || jobs.length >= count) return { jobs, next };
  const rest = await firstJobs({ ...wanted, cursor: next }, count - jobs.length);
  return { jobs: [...jobs, ...rest.jobs], next: rest.next };
}

/** Shows the results as they are now, and again shortly if any is pending. Says whether it still had the page. */
async function refresh() {
  closeResults();
  const [request, wanted] = [latestRequest, filters()];
  try {
    const [page, found] = await Promise.all([
      firstJobs(wanted, place().cards),
      backend.batches(
        wanted.batch ?? wanted.search ?? "",
        wanted.batch ? LARGEST_REQUEST : Math.min(place().batches, LARGEST_REQUEST),
      ),
    ]);
    if (request !== latestRequest) return false;
    const batches = found.batches.filter(({ name }) => !wanted.batch || name === wanted.batch);
    refill(
      byId("batches"),
      batches.map((batch) => batchItem(batch, refresh)),
    );
    byId("more-batches").hidden = !found.next || Boolean(wanted.batch);
    byId("all-batches").hidden = !wanted.batch;
    renderCards(page.jobs);
    const isFiltered = Object.entries(wanted).some(([name, value]) => value && name !== "sort");
    byId("no-results").hidden = page.jobs.length > 0 || isFiltered;
    byId("no-match").hidden = page.jobs.length > 0 || !isFiltered;
    byId("more").hidden = !page.next;
    setText("results-problem", "");
    const isBusy =
      page.jobs.some(({ status }) => status === "pending") || found.batches.some(({ counts }) => counts.pending);
    if (isBusy) refreshTimer = setTimeout(refresh, REFRESH_MS);
  } catch (error) {
    if (request !== latestRequest) return false;
    if (error instanceof Unreachable) {
      setText("results-problem", `${causeOf(error)} Trying again…`);
      refreshTimer = setTimeout(refresh, 2 * REFRESH_MS);
    } else complain(error);
  }
  return true;
}

/** @param {Outcome[]} jobs A card that has not changed stays in the page, and keeps the focus. */
function renderCards(jobs) {
  const keyOf = (/** @type {Outcome} */ job) =>
    JSON.stringify([job.id, job.batch, job.board?.name, verdictOf(job), job.stats?.seconds, hidesOptimum()]);
  cards = new Map(jobs.map((job) => [keyOf(job), cards.get(keyOf(job)) ?? jobCard(job)]));
  const [list, wanted] = [byId("result-cards"), new Set(/** @type {Iterable<Element>} */ (cards.values()))];
  for (const old of [...list.children]) if (!wanted.has(old)) old.remove();
  [...wanted].forEach((item, index) => {
    if (list.children[index] !== item) list.insertBefore(item, list.children[index] ?? null);
  });
}

/** @param {string} id One that floodq made up is cut to what tells it apart. */
const nameOfId = (id) => id.replace(/^[0-9a-f]{32}:(\d+)$|^([0-9a-f]{4})[0-9a-f]{28}$/, "Board $1$2");

/** @param {Outcome} job */
function jobCard(job) {
  const { picture, summary } = preview(job.board, job.error);
  const name = job.board?.name ?? nameOfId(job.id);
  const inBatch = job.batch ? [`${job.index === undefined ? "In" : `#${job.index} of`} ${job.batch}`] : [];
  const when = [spokenDate(job.received_at ?? 0), ...(job.stats ? [spokenTime(job.stats.seconds)] : [])].join(" · ");
  const isSure = job.status === "optimal" && !isInDoubt({ doubts: doubtsOfOutcome(job) });
  return card(
    jobAddress(job, hidesAnswerOf(job)),
    picture,
    make("strong", "", name),
    summary,
    ...[...inBatch, when].map((line) => make("span", "muted", line)),
    make("span", isSure ? "badge proven" : "badge", verdictOf(job)),
  );
}

/** @param {Outcome} job */
function verdictOf(job) {
  const { status, moves, lower_bound: bound, score, progress } = job;
  const doubts = doubtsOfOutcome(job);
  if (isBlocked({ doubts })) return "needs a look";
  if (!moves) return status !== "pending" ? status : progress ? "searching" : "waiting";
  const isHidden = hidesAnswerOf(job);
  const caveat = isInDoubt({ doubts }) ? " if read right" : "";
  if (status !== "optimal")
    return isHidden || score !== undefined ? "not proven" : `${bound} to ${moves.length} moves${caveat}`;
  const result = isHidden ? "proven" : score === undefined ? counted(moves.length, "move") : spokenScore(score);
  return caveat ? result + caveat : `✓ ${result}`;
}

byId("filters").oninput = ({ target }) => {
  if (target === byId("hide-optimum")) {
    remember("optimum", find("hide-optimum", HTMLInputElement).checked ? "hidden" : "");
  } else {
    const chosen = parameters();
    for (const name of FIELDS) chosen.set(name, field(name).value);
    const query = new URLSearchParams([...chosen].filter(([, value]) => value)).toString();
    history.replaceState(null, "", query ? `#/results?${query}` : "#/results");
  }
  refresh();
};
byId("filters").onsubmit = (event) => event.preventDefault();
byId("more").onclick = () => {
  keepPlace({ cards: place().cards + CARDS_A_PAGE });
  refresh();
};
byId("more-batches").onclick = () => {
  keepPlace({ batches: place().batches * 4 });
  refresh();
};
// Browsers limit how often the history may be written, so the place is kept when a link is followed, not on scrolling.
byId("results").addEventListener("click", () => keepPlace({ scroll: scrollY }), { capture: true });
addEventListener("pagehide", () => byId("results").hidden || keepPlace({ scroll: scrollY }));
