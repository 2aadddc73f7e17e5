// Keeps the page working offline, and takes pictures from the system's share sheet.
// page/build-static puts BUILD before this: the list of files, and a hash of them all.

const worker = /** @type {ServiceWorkerGlobalScope & {BUILD: {hash: string, files: string[]}}} */ (
  /** @type {unknown} */ (self)
);
const { scope } = worker.registration;
/** Another copy of the page may live in another folder of the same site. */
const CACHE_PREFIX = `floodq ${scope} `;
const CACHE = CACHE_PREFIX + worker.BUILD.hash;

worker.addEventListener("install", (event) => {
  const requests = worker.BUILD.files.map((file) => new Request(file, { cache: "no-cache" }));
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(requests)));
});

// A new build waits until the user takes the offer to update, or every tab of the old one has closed.
worker.addEventListener("message", () => worker.skipWaiting());

worker.addEventListener("activate", (event) => {
  const dropOldBuilds = async () => {
    for (const name of await caches.keys())
      if (name.startsWith(CACHE_PREFIX) && name !== CACHE) await caches.delete(name);
  };
  event.waitUntil(dropOldBuilds().then(() => worker.clients.claim()));
});

worker.addEventListener("fetch", (event) => {
  const { request } = event;
  event.respondWith(
    request.method === "POST" && request.url === `${scope}share` ? keepShared(request) : cached(request),
  );
});

/** @param {Request} request */
async function cached(request) {
  const address = request.url.replace(/(\/)index\.html(?=$|[?#])/, "$1");
  return (await caches.match(address, { cacheName: CACHE, ignoreSearch: true })) ?? fetch(request);
}

/** @param {Request} request The page collects it from the cache. It never reaches the network. */
async function keepShared(request) {
  await (await caches.open("floodq-shared")).put("share", new Response(await request.formData()));
  return Response.redirect(`${scope}#/shared`, 303);
}
