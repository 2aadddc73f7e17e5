// Shows the view that the address names: #/, #/results, #/board/MODE, #/jobs/ID or #/play/ID.

/** @import {ModeName} from "./workspace.js" */
import * as api from "./api.js";
import { byId } from "./dom.js";
import { listenForInput, readAgain, readBoard } from "./intake.js";
import { complain } from "./notice.js";
import { renderResults } from "./results.js";
import { Session } from "./session.js";
import { recall, remember, setUpSettings } from "./settings.js";
import { renderStart } from "./start.js";
import * as workspace from "./workspace.js";

/** @param {"start" | "workspace" | "results"} view */
function show(view) {
  if (view !== "workspace") workspace.close();
  if (!byId(view).hidden) return;
  for (const other of ["start", "workspace", "results"]) byId(other).hidden = other !== view;
  for (const other of ["start", "results"]) byId(`to-${other}`).ariaCurrent = other === view ? "page" : null;
  document.title = view === "results" ? "Results · floodq" : "floodq";
  scrollTo(0, 0);
  byId(view).querySelector("h1")?.focus({ preventScroll: true });
}

/**
 * @param {Session} session
 * @param {ModeName} mode
 */
function work(session, mode) {
  show("workspace");
  workspace.open(session, mode);
}

/**
 * Opens a new board, with a place of its own in the browser's history.
 * @param {Session | undefined} session
 * @param {ModeName} mode
 */
function begin(session, mode) {
  if (!session) return;
  history.pushState(null, "", "#/board");
  work(session, mode);
}

/** @param {string} id */
async function sessionOfJob(id) {
  const known = workspace.currentSession();
  if (known?.outcome?.id === id) return known;
  const outcome = await api.getJob(id);
  if (!outcome.board) throw new Error(outcome.error ?? `that job is ${outcome.status}, and has no board`);
  const session = new Session(outcome.board);
  await new Promise((resolve) => {
    session.addEventListener("change", resolve, { once: true });
    session.follow(async () => outcome);
  });
  return session;
}

function lastSession() {
  const saved = recall("board");
  return workspace.currentSession() ?? (saved ? new Session(JSON.parse(saved)) : undefined);
}

function showStart() {
  history.replaceState(null, "", "#/");
  show("start");
  renderStart((board) => begin(new Session(board), "play"));
}

async function route() {
  const address = location.hash;
  const [, view, rest = ""] = address.match(/^#\/?(\w+)[/=]?(.*)$/) ?? [];
  try {
    const detail = decodeURIComponent(rest);
    const session =
      view === "board" ? lastSession() : view === "jobs" || view === "play" ? await sessionOfJob(detail) : undefined;
    if (location.hash !== address) return;
    if (view === "token") remember("token", detail);
    const mode = view === "board" ? detail : view === "jobs" ? "solution" : view;
    if (session) return work(session, mode === "play" || mode === "solution" ? mode : "edit");
    if (view !== "results") return showStart();
    show("results");
    await renderResults();
  } catch (error) {
    showStart();
    complain(error);
  }
}

setUpSettings(() => (byId("workspace").hidden ? route() : workspace.render()));
listenForInput(async (input) => begin(await readBoard(input), "edit"));
byId("reread").onclick = async () => {
  const picture = workspace.currentSession()?.picture;
  if (picture) begin(await readAgain(picture.file), "edit");
};
addEventListener("hashchange", route);
route();
