// Playing the board. Nothing of the solution shows until it is asked for, or the game is won.

/** @import {Step} from "./grid.js" */
/** @import {Session} from "./session.js" */
/** @import {Mode} from "./workspace.js" */
import * as api from "./api.js";
import { byId, counted, plural, setUsable } from "./dom.js";
import { confetti } from "./effects.js";
import { BLANK, after, isWon, moveOf, spokenStep, stepOf } from "./grid.js";
import { causeOf } from "./notice.js";
import * as stage from "./stage.js";
import { refill, swatch } from "./swatch.js";

/**
 * @param {Session} session
 * @returns {Mode}
 */
export function playing(session) {
  const { grid: opening, played } = session;
  const positions = [opening];
  const position = () => positions[positions.length - 1];
  for (const step of played) positions.push(after(position(), step));
  let brush = 0;
  let showsPar = isWon(position());
  let awaitsConfetti = false;
  /** @type {{text: string, step?: Step} | undefined} For this position only. */
  let hint;
  let isActive = true;

  /** @param {Step} step */
  function play(step) {
    const was = position().cells[step.cell];
    if (isWon(position()) || was === BLANK || step.color === BLANK || was === step.color) return;
    played.push(step);
    positions.push(after(position(), step));
    hint = undefined;
    if (isWon(position())) {
      awaitsConfetti = showsPar = true;
      session.solve();
    }
    render(step);
  }

  /** @param {number} color */
  function pickColor(color) {
    if (color >= opening.colors.length) return;
    if (!opening.free) return play({ cell: opening.start, color });
    brush = color;
    render();
  }

  /** @param {number} cell */
  const tap = (cell) =>
    play(opening.free ? { cell, color: brush } : { cell: opening.start, color: position().cells[cell] });

  /** @param {number} count */
  function goBackTo(count) {
    played.length = Math.max(0, count);
    positions.length = played.length + 1;
    hint = undefined;
    render();
  }

  function restart() {
    session.hints = 0;
    goBackTo(0);
  }

  async function askForHint() {
    if (hint || isWon(position())) return;
    const asked = { text: "Thinking…" };
    hint = asked;
    render();
    try {
      const moves = played.map((step) => moveOf(opening, step));
      const { moves: best, length, lower_bound: bound } = await api.hint(session.board, moves, opening.free);
      const move = best.find((move) => move.reason) ?? best.at(0);
      if (hint !== asked || !move) return;
      const step = stepOf(opening, move);
      const outlook = showsPar ? ` You can still finish in ${played.length + length}.` : "";
      const advice = `${length === bound ? "Play" : "Try"} ${spokenStep(opening, step)}`;
      hint = { text: `${advice}${move.reason ? `: it ${move.reason}` : ""}.${outlook}`, step };
      brush = step.color;
      session.hints += 1;
    } catch (error) {
      if (hint === asked) hint = { text: causeOf(error) };
    }
    if (isActive) render();
    if (!hint?.step) hint = undefined;
  }

  function verdict() {
    const { moves, lower_bound: bound = 0, status } = session.outcome ?? {};
    const feat = `Flooded in ${counted(played.length, "move")}${session.hints ? `, with ${counted(session.hints, "hint")}` : ""}`;
    if (!moves) return `${feat}.`;
    if (played.length <= bound) return `Perfect! ${feat}, and nobody can do better.`;
    if (played.length <= moves.length) return `${feat}: as good as the best that the solver found.`;
    const best = status === "optimal" ? "the optimum" : "the best found";
    return `${feat}: ${played.length - moves.length} more than ${best}. Undo or restart to close the gap.`;
  }

  function advice() {
    if (isWon(position())) return verdict();
    if (hint) return hint.text;
    if (opening.free) return "Pick a color, then tap a region to recolor it. End with one color.";
    return "Pick a color to flood from the ring. Fill the board in as few moves as you can.";
  }

  function par() {
    const { moves, lower_bound: bound, status } = session.outcome ?? {};
    if (!moves) return session.isSearching ? "Searching…" : (session.problem ?? "No solution found");
    return status === "optimal" ? `Optimum: ${moves.length}` : `Optimum: ${bound} to ${moves.length}`;
  }

  function colorButtons() {
    return opening.colors.map((color, index) => {
      const button = swatch(color, () => pickColor(index));
      if (opening.free) button.ariaPressed = String(index === brush);
      else button.ariaDisabled = String(index === position().cells[opening.start]);
      button.classList.toggle("hinted", index === hint?.step?.color);
      return button;
    });
  }

  /** @param {Step} [step] The move just made. */
  function render(step) {
    const won = isWon(position());
    const { quota } = session.board;
    stage.show({ grid: position(), marks: { step: hint?.step }, tap }, step);
    refill(byId("colors"), colorButtons());
    byId("play-count").textContent = String(played.length);
    byId("play-unit").textContent = quota === undefined ? plural(played.length, "move") : `of ${quota} allowed`;
    byId("play-advice").textContent = advice();
    byId("play-advice").classList.toggle("won", won);
    byId("par").textContent = showsPar ? par() : "";
    byId("par").classList.toggle("proven", session.outcome?.status === "optimal");
    byId("show-par").hidden = showsPar;
    setUsable("undo", played.length > 0);
    setUsable("restart", played.length > 0);
    setUsable("hint", !won);
    if (awaitsConfetti && won && session.outcome?.moves) {
      if (played.length <= session.outcome.moves.length) confetti(opening);
      awaitsConfetti = false;
    }
  }

  const undo = () => goBackTo(played.length - 1);
  byId("undo").onclick = undo;
  byId("restart").onclick = restart;
  byId("hint").onclick = askForHint;
  byId("show-par").onclick = () => {
    showsPar = true;
    session.solve();
    render();
  };
  if (showsPar) session.solve();
  const leave = () => {
    isActive = false;
  };
  return { render, pickColor, keys: { u: undo, h: askForHint, r: restart }, leave };
}
