// The static page's service worker, which keeps it working offline, and the offer of a new build.

import { byId } from "./ui/dom.js";

/** Only pages on HTTPS or on this machine may have a service worker. The others work, but not offline. */
export async function workOffline() {
  const workers = navigator.serviceWorker;
  const registration = await workers?.register("service-worker.js").catch(() => undefined);
  if (!registration) return;
  let isControlled = Boolean(workers.controller);
  const offer = () => {
    byId("update-ready").hidden = !(registration.waiting && registration.active);
  };
  const watch = () => registration.installing?.addEventListener("statechange", offer);
  registration.addEventListener("updatefound", watch);
  watch();
  offer();
  byId("update").onclick = () => registration.waiting?.postMessage("take over");
  // Every tab loads again, so that none mixes the files of two builds. Each game is stored, and goes on.
  workers.addEventListener("controllerchange", () => {
    if (isControlled) location.reload();
    isControlled = true;
  });
  // An installed app can stay open for weeks.
  document.addEventListener("visibilitychange", () => document.hidden || registration.update().catch(() => {}));
}
