// Starts the page. One dropped request would leave it blank, so it loads again a few times before it says so.

const MAX_RELOADS = 2;

async function start() {
  for (const link of document.querySelectorAll("link"))
    if (link.rel === "stylesheet" && !link.sheet?.cssRules.length) throw new Error(`${link.href} did not load`);
  await import("./main.js");
}

/** The history counts the reloads, since storage may be forbidden. */
const { reloads = 0, ...state } = history.state ?? {};
const message = document.getElementById("loading");
try {
  history.replaceState(state, "");
  await start();
  message?.remove();
} catch (error) {
  // Following one of the page's own links would cancel a reload that is under way.
  addEventListener("hashchange", () => location.reload());
  if (reloads < MAX_RELOADS) {
    history.replaceState({ ...state, reloads: reloads + 1 }, "");
    setTimeout(() => location.reload(), 500 * reloads);
  } else {
    message?.classList.add("failed");
    // A plain link would lose the part of the address that names the board.
    message?.addEventListener("click", (event) => {
      event.preventDefault();
      location.reload();
    });
    console.error(error);
  }
}

export {};
