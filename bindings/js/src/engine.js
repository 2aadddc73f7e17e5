// Runs floodq.wasm in a worker. wasm/src/lib.rs describes what goes in and comes out.

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} reserve_input
 * @property {() => void} run
 */

/** @param {Pick<MessagePort, "postMessage" | "onmessage">} port The way to the thread that started this one. */
export function serve(port) {
  /** @type {Exports} */
  let floodq;
  /** @type {(address: number, length: number) => Uint8Array} Addresses above 2 GiB arrive as negative numbers. */
  const bytesAt = (address, length) => new Uint8Array(floodq.memory.buffer, address >>> 0, length >>> 0);
  const host = {
    now: () => performance.now(),
    /** @type {(address: number, length: number) => void} */
    send(address, length) {
      const reply = JSON.parse(new TextDecoder().decode(bytesAt(address, length)));
      port.postMessage({ ...reply, memory: floodq.memory.buffer.byteLength });
    },
  };
  port.onmessage = async (/** @type {MessageEvent<{module: WebAssembly.Module, bytes: Uint8Array}>} */ { data }) => {
    try {
      floodq ??= /** @type {Exports} */ ((await WebAssembly.instantiate(data.module, { host })).exports);
      bytesAt(floodq.reserve_input(data.bytes.length), data.bytes.length).set(data.bytes);
      floodq.run();
    } catch (error) {
      port.postMessage({ crash: String(error) });
    }
  };
}
