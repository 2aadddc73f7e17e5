// The search for an open board's answer. It runs only while the board is open, and goes on when it is opened again.

/** @import {Bounds, JobName, Outcome} from "../types.js" */
/** @import {BoardDocument} from "./document.js" */
import { Refusal, Unreachable } from "../backend/errors.js";
import { backend } from "../backend/index.js";
import { causeOf } from "../ui/words.js";
import { jobOf } from "./doubts.js";

/** In seconds. The short one gives an answer to show during the other. */
const FIRST_SEARCHES = [1, 10];
const AS_LONG_AS_ALLOWED = 0;
const RECONNECT_MS = 1500;

/**
 * @typedef {object} Run
 * @property {JobName} [ownJob] The pending job that this page started. Another's job is only watched.
 * @property {boolean} [isCancelled] The user wants what has been found so far.
 * @property {string} [merged] The last outcome that went into the answer, as JSON.
 * @property {boolean} [isLeft] Its news no longer matters.
 */

export class Search {
  /** @type {Bounds | undefined} */
  progress;
  /** Whether the job is pending, and no search of it is known to have begun. */
  isWaiting = false;
  /** @type {string | undefined} Why the search is held up, or has ended with no outcome. */
  problem;
  /** @type {Run | undefined} */
  #run;
  #document;

  /** @param {BoardDocument} document */
  constructor(document) {
    this.#document = document;
    document.addEventListener("replace", () => this.leave());
  }

  get isRunning() {
    return this.#run !== undefined;
  }

  /** A word for the user. */
  get activity() {
    return this.isWaiting ? "Waiting for a solver" : "Searching";
  }

  /** Searches a board that has had no search, and otherwise catches up with its job. */
  resume() {
    const { job, answer, searches } = this.#document.version;
    if (answer?.status !== "optimal") this.#start(searches ?? (job ? [] : FIRST_SEARCHES));
  }

  /** As `resume`, but also searches if the job has ended with no solution. */
  needSolution() {
    const { answer, searches } = this.#document.version;
    if (answer?.moves) this.resume();
    else this.#start(searches?.length ? searches : FIRST_SEARCHES);
  }

  searchLonger() {
    this.#start([AS_LONG_AS_ALLOWED]);
  }

  cancel() {
    const [run, { job }] = [this.#run, this.#document.version];
    if (!run) return;
    run.isCancelled = true;
    this.#document.update({ searches: [] });
    if (job) backend.stop(job).catch(() => {});
  }

  /** Frees the backend's thread. If the request is lost, the server notices that nobody waits. */
  leave() {
    if (this.#run) this.#run.isLeft = true;
    if (this.#run?.ownJob) backend.stop(this.#run.ownJob).catch(() => {});
    this.#run = this.progress = this.problem = undefined;
  }

  /** @param {number[]} searches */
  async #start(searches) {
    if (this.#run || !this.#document.isSolvable) return;
    /** @type {Run} */
    const run = {};
    this.#run = run;
    this.isWaiting = false;
    this.problem = undefined;
    if (searches.length > 0) this.#document.update({ searches });
    try {
      await this.#searchInTurn(run);
    } catch (error) {
      if (!run.isLeft) this.problem = causeOf(error);
    }
    if (run.isLeft) return;
    this.#run = this.progress = undefined;
    this.#announce();
  }

  /** @param {Run} run */
  async #searchInTurn(run) {
    const { job } = this.#document.version;
    let outcome = job ? await this.#follow(run, () => backend.get(job), false).catch(ignoreMissing) : undefined;
    while (!run.isLeft && !run.isCancelled) {
      const { searches: [seconds, ...rest] = [], answer } = this.#document.version;
      if (seconds === undefined) return;
      if (answer?.status === "optimal" || outcome?.status === "invalid") return this.#document.update({ searches: [] });
      const known = outcome;
      const begin = () => (known ? backend.retry(known, seconds || undefined) : this.#submit(seconds));
      outcome = await this.#follow(run, begin, true);
      if (!run.isLeft && !run.isCancelled) this.#document.update({ searches: rest });
    }
  }

  /** @param {number} seconds */
  #submit(seconds) {
    const { version } = this.#document;
    const time_limit_ms = seconds * 1000 || undefined;
    return backend.submit({ ...jobOf(version), time_limit_ms, known_moves: version.answer?.moves });
  }

  /**
   * Passes on a job's news until it has an outcome, and waits for a server that is away.
   * @param {Run} run
   * @param {() => Promise<Outcome>} request
   * @param {boolean} isOwn
   * @returns {Promise<Outcome | undefined>}
   */
  async #follow(run, request, isOwn) {
    while (!run.isLeft) {
      const news = await request().catch((error) => {
        if (!(error instanceof Unreachable) || run.isCancelled) throw error;
        if (!run.isLeft) this.problem = `${causeOf(error)} Trying again…`;
        this.#announce();
      });
      if (!news) {
        await new Promise((resume) => setTimeout(resume, RECONNECT_MS));
        continue;
      }
      const isPending = news.status === "pending";
      run.ownJob = isOwn && isPending ? news : undefined;
      // The user may have left or cancelled before the job had an id.
      if (run.ownJob && (run.isLeft || run.isCancelled)) await backend.stop(news).catch(() => {});
      if (!run.isLeft) await this.#record(run, news);
      if (!isPending) return news;
      request = () => backend.get(news, true);
    }
  }

  /** @type {(run: Run, news: Outcome) => Promise<void>} */
  async #record(run, news) {
    const { job, answer: known } = this.#document.version;
    const found = news.status === "pending" ? news.best : news;
    const isNew = found && JSON.stringify(found) !== run.merged;
    const answer = !isNew ? known : known ? await backend.call("merge", { outcomes: [known, found] }) : found;
    if (run.isLeft) return;
    if (isNew) run.merged = JSON.stringify(found);
    this.progress = news.progress;
    this.isWaiting = news.status === "pending" && !news.progress;
    this.problem = undefined;
    if (job?.id !== news.id || JSON.stringify(answer) !== JSON.stringify(known))
      this.#document.update({ job: { id: news.id, batch: news.batch }, answer });
    else this.#announce();
  }

  #announce() {
    this.#document.dispatchEvent(new Event("change"));
  }
}

/** @param {unknown} error A job that the archive has dropped is simply submitted again. */
function ignoreMissing(error) {
  if (!(error instanceof Refusal && error.kind === "missing")) throw error;
  return undefined;
}
