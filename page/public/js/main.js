// Shows the view that the address names, and opens new boards.

/** @import {Offer} from "./intake/listen.js" */
import { boardAddress } from "./address.js";
import { Refusal, Unreachable } from "./backend/errors.js";
import { isStatic } from "./backend/index.js";
import { offerTokenPrompt, useTokenOfLink } from "./backend/token.js";
import { BoardDocument } from "./board/document.js";
import { isInDoubt } from "./board/doubts.js";
import { create, migrateLocalStorage, storeInput } from "./board/saved.js";
import { listenForInput, takeShared } from "./intake/listen.js";
import { readOffer } from "./intake/read.js";
import { boardAt } from "./routes.js";
import { setUpSettings } from "./storage/settings.js";
import { byId, setText } from "./ui/dom.js";
import { complain, tell } from "./ui/notice.js";
import { causeOf, spokenDate } from "./ui/words.js";
import { workOffline } from "./updates.js";
import { closeResults, openResults } from "./views/results.js";
import { renderStart } from "./views/start.js";
import { modeNamed } from "./workspace/mode.js";
import * as stage from "./workspace/stage.js";
import * as workspace from "./workspace/workspace.js";

const VIEWS = ["start", "workspace", "results", "unopened"];

/** Counts changes of address, so that slow work can tell that the user has moved on. */
let visits = 0;

/** @param {string} view */
function show(view) {
  if (!byId(view).hidden) return;
  for (const other of VIEWS) byId(other).hidden = other !== view;
  for (const other of ["start", "results"]) byId(`to-${other}`).ariaCurrent = other === view ? "page" : null;
  document.title = view === "results" ? "Results · floodq" : "floodq";
  scrollTo(0, 0);
  byId(view).querySelector("h1")?.focus({ preventScroll: true });
}

/**
 * Reads a board, stores it and opens it. If the user is busy with something else by then, it only offers to.
 * @param {Offer} offer
 */
function receive(offer) {
  const visit = visits;
  return readOffer(offer, async (read, input) => {
    const name = read.board.name ?? `${read.corners ? "Screenshot" : "Board"} of ${spokenDate(Date.now())}`;
    const mode = isInDoubt(read) ? "edit" : "solution";
    const { id } = await create({ ...read, board: { ...read.board, name } }, { listed: Date.now(), mode });
    await storeInput(id, input);
    const open = () => location.assign(boardAddress(id, mode));
    if (visit === visits && !workspace.isMidGame()) open();
    else tell("A new board is ready. It is kept under New.", "news", [["Open it", open]]);
  });
}

async function showStart() {
  history.replaceState(null, "", "#/");
  show("start");
  // The prompt for the token, or its banner, already says why the examples have no pictures.
  const isAboutToken = (/** @type {unknown} */ error) => error instanceof Refusal && error.kind === "token";
  await renderStart().catch((error) => isAboutToken(error) || complain(error));
}

/** @type {(view: string, rest: string, visit: number) => Promise<void>} */
async function showAddressed(view, rest, visit) {
  if (view === "results") {
    show("results");
    return openResults();
  }
  if (view === "token") {
    history.replaceState(null, "", "#/");
    await useTokenOfLink(rest);
  }
  const destination = await boardAt(view, rest);
  const board = destination && (await BoardDocument.open(destination.saved));
  if (visit !== visits) return board?.close();
  if (board) {
    byId("workspace").inert = false;
    show("workspace");
    scrollTo(0, 0);
    return workspace.open(board, modeNamed(destination.mode), destination.address);
  }
  await Promise.all([showStart(), view === "shared" && takeShared().then(receive)]);
}

async function route() {
  const visit = ++visits;
  workspace.close();
  closeResults();
  byId("workspace").inert = true;
  const [, view = "", rest = ""] = location.hash.match(/^#\/?([a-z]+)[/=?]?(.*)$/) ?? [];
  try {
    await showAddressed(view, rest, visit);
  } catch (error) {
    if (visit !== visits) return;
    // The address stays, so that it still opens once the server is back or has its token.
    show("unopened");
    setText("unopened-cause", causeOf(error));
    byId("reopen").hidden = !(error instanceof Unreachable);
  }
}

function redraw() {
  if (!workspace.openBoard()) return route();
  workspace.render();
  stage.draw();
}

history.scrollRestoration = "manual";
setUpSettings(redraw);
listenForInput(receive);
offerTokenPrompt(route);
byId("reopen").onclick = route;
byId("privacy").hidden = !isStatic;
await migrateLocalStorage().catch(complain);
addEventListener("hashchange", route);
route();
if (isStatic) workOffline();
