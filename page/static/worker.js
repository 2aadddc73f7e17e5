// Runs floodq.wasm. bindings/wasm describes what goes in and comes out.

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} reserve_input
 * @property {() => void} run
 */

/** @type {Exports | undefined} */
let floodq;

/** @type {(address: number, length: number) => Uint8Array} Addresses above 2 GiB arrive as negative numbers. */
const bytesAt = (address, length) =>
  new Uint8Array(floodq?.memory.buffer ?? new ArrayBuffer(0), address >>> 0, length >>> 0);

const host = {
  now: () => performance.now(),
  /** @type {(address: number, length: number) => void} */
  send(address, length) {
    const message = JSON.parse(new TextDecoder().decode(bytesAt(address, length)));
    postMessage({ ...message, memory: floodq?.memory.buffer.byteLength });
  },
};

/**
 * imageproc links a source of random numbers that floodq never calls, and with it imports of wasm-bindgen's.
 * @param {WebAssembly.Module} module
 */
function importsOf(module) {
  /** @type {WebAssembly.Imports} */
  const imports = {};
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    imports[from] ??= {};
    imports[from][name] = () => {
      throw new Error(`${name} is not available`);
    };
  }
  return { ...imports, host };
}

addEventListener(
  "message",
  async (/** @type {MessageEvent<{module: WebAssembly.Module, bytes: ArrayBuffer}>} */ { data }) => {
    try {
      floodq ??= /** @type {Exports} */ ((await WebAssembly.instantiate(data.module, importsOf(data.module))).exports);
      const { byteLength } = data.bytes;
      bytesAt(floodq.reserve_input(byteLength), byteLength).set(new Uint8Array(data.bytes));
      floodq.run();
    } catch (error) {
      postMessage({ crash: String(error) });
    }
  },
);
