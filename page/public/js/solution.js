// The solver's answer, a move at a time.

/** @import {Step} from "./grid.js" */
/** @import {Session} from "./session.js" */
/** @import {Outcome} from "./types.js" */
/** @import {Mode} from "./workspace.js" */
import * as api from "./api.js";
import { byId, counted, fillList, find, make, plural, sentence, setUsable } from "./dom.js";
import { after, spokenStep, stepOf } from "./grid.js";
import { complain, tell } from "./notice.js";
import * as stage from "./stage.js";
import { swatch } from "./swatch.js";

/** Only every so many positions are kept, as a large board has thousands. */
const CHECKPOINT_SPACING = 16;
const AUTOPLAY_MS = 650;

/**
 * @param {Session} session
 * @returns {Mode}
 */
export function solving(session) {
  /** @type {Outcome | undefined} */
  let shown;
  /** @type {Step[]} */
  let steps = [];
  let checkpoints = [session.grid];
  let done = 0;
  let autoplay = 0;

  /** @param {number} count */
  function positionAfter(count) {
    const nearest = Math.min(checkpoints.length - 1, Math.floor(count / CHECKPOINT_SPACING));
    let position = checkpoints[nearest];
    for (let played = nearest * CHECKPOINT_SPACING + 1; played <= count; played++) {
      position = after(position, steps[played - 1]);
      if (played % CHECKPOINT_SPACING === 0) checkpoints[played / CHECKPOINT_SPACING] = position;
    }
    return position;
  }

  /** @param {number} count */
  function advanceTo(count) {
    const step = count === done + 1 ? steps[done] : undefined;
    done = Math.max(0, Math.min(steps.length, count));
    if (done === steps.length) pause();
    renderStep(step);
  }

  /** @param {number} count */
  function goTo(count) {
    pause();
    advanceTo(count);
  }

  function pause() {
    clearInterval(autoplay);
    autoplay = 0;
  }

  function toggleAutoplay() {
    if (autoplay) return goTo(done);
    if (done === steps.length) done = 0;
    autoplay = setInterval(() => advanceTo(done + 1), AUTOPLAY_MS);
    renderStep();
  }

  /** @param {Step} [step] The move just made. */
  function renderStep(step) {
    const coming = steps.at(done);
    stage.show({ grid: positionAfter(done), marks: { step: coming }, tap: next, anyCell: true }, step);
    byId("step").textContent = coming
      ? `Move ${done + 1} of ${steps.length}: ${spokenStep(session.grid, coming)}`
      : `Flooded in ${counted(steps.length, "move")}.`;
    const list = byId("moves");
    list.querySelectorAll("button").forEach((button, index) => {
      button.classList.toggle("played", index < done);
      button.ariaCurrent = index === done ? "step" : null;
      if (index === done) list.scrollTop = button.offsetTop - list.clientHeight / 2;
    });
    for (const id of ["first", "previous"]) setUsable(id, done > 0);
    for (const id of ["next", "last"]) setUsable(id, done < steps.length);
    byId("autoplay").textContent = autoplay ? "Pause" : "Watch it";
  }

  /** @param {Outcome} outcome */
  function renderSolved(outcome) {
    const isProven = outcome.status === "optimal";
    byId("length").textContent = String(steps.length);
    byId("length-unit").textContent = plural(steps.length, "move");
    byId("verdict").textContent = isProven
      ? "✓ Proven optimal"
      : `At most ${steps.length - (outcome.lower_bound ?? 0)} from optimal`;
    byId("verdict").classList.toggle("proven", isProven);
    byId("proof").textContent = proofOf(outcome, steps.length);
    byId("longer").hidden = isProven;
    fillList("solution-warnings", outcome.warnings ?? []);
    const button = (/** @type {Step} */ step, /** @type {number} */ index) =>
      make(
        "li",
        "",
        swatch(session.grid.colors[step.color], () => goTo(index), String(index + 1)),
      );
    byId("moves").replaceChildren(...steps.map(button));
    offerLink("share", `#/jobs/${encodeURIComponent(outcome.id)}`, "Link copied.");
    offerLink(
      "challenge",
      `#/play/${encodeURIComponent(outcome.id)}`,
      "Link copied. It shows the board and no solution.",
    );
  }

  function render() {
    const { outcome, problem, isSearching } = session;
    if (outcome !== shown) {
      [shown, done, checkpoints] = [outcome, 0, [session.grid]];
      steps = outcome?.moves?.map((move) => stepOf(session.grid, move)) ?? [];
    }
    byId("searching").hidden = !isSearching;
    byId("solved").hidden = isSearching || !outcome?.moves;
    byId("unsolved").hidden = isSearching || Boolean(outcome?.moves);
    byId("unsolved-cause").textContent = isSearching
      ? ""
      : (problem ?? sentence(outcome?.error ?? "the search was cancelled"));
    if (outcome?.moves) renderSolved(outcome);
    renderStep();
  }

  function searchAgain() {
    session.solveAgain();
    render();
  }

  const next = () => goTo(done + 1);
  const [previous, first, last] = [() => goTo(done - 1), () => goTo(0), () => goTo(steps.length)];
  for (const [id, action] of Object.entries({ next, previous, first, last })) byId(id).onclick = action;
  byId("autoplay").onclick = toggleAutoplay;
  byId("longer").onclick = byId("retry").onclick = searchAgain;
  byId("cancel").onclick = () => session.outcome && api.cancel(session.outcome.id).catch(complain);
  session.solve();
  return { render, keys: { arrowright: next, arrowleft: previous, home: first, end: last }, leave: pause };
}

/**
 * @param {Outcome} outcome
 * @param {number} length
 */
function proofOf({ status, lower_bound: bound = 0, stats, board }, length) {
  const seconds = stats?.seconds ?? 0;
  const time =
    seconds < 0.001 ? "under 1 ms" : seconds < 1 ? `${Math.round(seconds * 1000)} ms` : `${seconds.toFixed(1)} s`;
  const proof =
    status === "optimal"
      ? `No shorter solution exists. The proof took ${time}.`
      : `After ${time}, the optimum is known to lie between ${bound} and ${length}.`;
  if (board?.quota === undefined) return proof;
  const prospect =
    length <= board.quota ? "which is enough" : bound > board.quota ? "which cannot be done" : "which may be enough";
  return `${proof} The game allows ${board.quota}, ${prospect}.`;
}

/**
 * A link that copies itself. Where the browser forbids that, it is followed, and the address bar has it.
 * @param {string} id
 * @param {string} address
 * @param {string} confirmation
 */
function offerLink(id, address, confirmation) {
  const link = find(id, HTMLAnchorElement);
  link.href = address;
  link.onclick = (event) => {
    event.preventDefault();
    const copy = async () => navigator.clipboard.writeText(link.href);
    copy().then(
      () => tell(confirmation),
      () => {
        location.hash = address;
        tell("The link is in the address bar.");
      },
    );
  };
}
