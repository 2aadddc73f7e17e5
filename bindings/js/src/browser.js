// The package in a page or a worker. Bundlers look for exactly these two forms of `new URL`.

import { usePlatform } from "./pool.js";

export * from "./operations.js";

usePlatform({
  cores: navigator.hardwareConcurrency,
  async load() {
    const response = await fetch(new URL("./floodq.wasm", import.meta.url));
    if (!response.ok) throw new Error(`status ${response.status}`);
    return response.arrayBuffer();
  },
  start(received, failed) {
    const worker = new Worker(new URL("./browser-worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => received(data);
    worker.onerror = (event) => {
      event.preventDefault();
      failed(event.message ?? "its worker did not load");
    };
    return worker;
  },
});
