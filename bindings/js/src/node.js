// The package in Node.

// @ts-expect-error Node's types are not installed.
import { readFile } from "node:fs/promises";
// @ts-expect-error
import { availableParallelism } from "node:os";
// @ts-expect-error
import { Worker } from "node:worker_threads";
import { usePlatform } from "./pool.js";

export * from "./operations.js";

usePlatform({
  cores: availableParallelism(),
  load: () => readFile(new URL("./floodq.wasm", import.meta.url)),
  // A worker refuses some of the flags that Node itself may have been started with, such as --input-type.
  start: (received, failed) =>
    new Worker(new URL("./node-worker.js", import.meta.url), { execArgv: [] })
      .on("message", received)
      .on("error", failed),
});
