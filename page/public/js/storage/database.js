// The page's IndexedDB database. Every record has an `id`.
//
//   boards   one document for each board
//   inputs   the picture or text that a board was read from, under the board's id
//   jobs     the static page's results

import { tell } from "../ui/notice.js";
import { UPGRADES } from "./upgrade.js";

/** @typedef {"boards" | "inputs" | "jobs"} Store */

/** @type {Store[]} */
export const STORES = ["boards", "inputs", "jobs"];
export const VERSION = 2;

/** @param {IDBDatabase} database */
function createStores(database) {
  const [boards, , jobs] = STORES.map((name) => database.createObjectStore(name, { keyPath: "id" }));
  for (const field of ["origin", "listed"]) boards.createIndex(field, field);
  jobs.createIndex("queued", "queued");
}

/** @param {IDBTransaction} transaction */
function upgradeRecords(transaction) {
  for (const [name, upgraded] of Object.entries(UPGRADES)) {
    const request = transaction.objectStore(name).openCursor();
    request.onsuccess = () => {
      request.result?.update(upgraded(request.result.value));
      request.result?.continue();
    };
  }
}

/** @type {Promise<IDBDatabase | undefined>} Nothing if the browser forbids storage. */
const opened = new Promise((resolve, reject) => {
  const request = indexedDB.open("floodq", VERSION);
  request.onupgradeneeded = ({ oldVersion }) => {
    if (oldVersion === 0) createStores(request.result);
    else if (request.transaction) upgradeRecords(request.transaction);
  };
  request.onsuccess = () => {
    // A later version of the page, in another tab, must be able to upgrade it.
    request.result.onversionchange = () => request.result.close();
    resolve(request.result);
  };
  request.onerror = () => reject(request.error);
}).catch(() => void tell("This browser does not let the page store anything, so a reload loses your game.", "problem"));

/** @type {Record<Store, Map<string, any>>} Stands in for a database that is forbidden. */
const memory = { boards: new Map(), inputs: new Map(), jobs: new Map() };

export const isAvailable = async () => Boolean(await opened);

/** @type {Promise<boolean> | undefined} */
let persistence;

/** Asks the browser, once a visit, not to clear the database when space is short. Says whether it agreed. */
export function persist() {
  persistence ??= navigator.storage?.persist().catch(() => false) ?? Promise.resolve(false);
  return persistence;
}

/** An id of random hexadecimal digits. */
export const freshId = (bytes = 6) =>
  Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (byte) => byte.toString(16).padStart(2, "0")).join("");

/**
 * Runs one transaction, and gives what its `work` gave once it has been committed.
 * @param {Store} name
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => {result: any} | void} work
 * @param {(records: Map<string, any>) => any} workInMemory
 * @returns {Promise<any>}
 */
async function transact(name, mode, work, workInMemory) {
  const database = await opened;
  if (!database) return workInMemory(memory[name]);
  return new Promise((resolve, reject) => {
    const transaction = database.transaction(name, mode);
    const request = work(transaction.objectStore(name));
    transaction.oncomplete = () => resolve(request?.result);
    transaction.onabort = () => reject(new Error(`this device could not store that (${transaction.error?.name})`));
  });
}

/** @type {(name: Store, id: string) => Promise<any>} */
export const get = (name, id) =>
  transact(
    name,
    "readonly",
    (store) => store.get(id),
    (records) => records.get(id),
  );

/**
 * The records of a store. With `index`, only those that have that field, in its order.
 * @param {Store} name
 * @param {{index?: string, equals?: string, count?: number, descending?: boolean}} query
 * @returns {Promise<any[]>}
 */
export function all(name, { index, equals, count = Infinity, descending = false } = {}) {
  /** @param {IDBObjectStore} store */
  const collect = (store) => {
    if (!index) return store.getAll();
    const result = /** @type {any[]} */ ([]);
    const request = store.index(index).openCursor(equals, descending ? "prev" : "next");
    request.onsuccess = () => {
      if (request.result && result.push(request.result.value) < count) request.result.continue();
    };
    return { result };
  };
  const field = index ?? "id";
  return transact(name, "readonly", collect, (records) =>
    [...records.values()]
      .filter((record) => record[field] !== undefined && (equals === undefined || record[field] === equals))
      .sort((a, b) => (a[field] < b[field] === descending ? 1 : -1))
      .slice(0, count),
  );
}

/** @type {(name: Store, ...added: ({id: string} & Record<string, unknown>)[]) => Promise<void>} */
export const put = (name, ...added) =>
  transact(
    name,
    "readwrite",
    (store) => {
      for (const record of added) store.put(record);
      // Without this, a reload in the next moment would abort the write.
      store.transaction.commit();
    },
    (records) => {
      for (const record of added) records.set(record.id, record);
    },
  );

/** @type {(name: Store, id: string, change: (record: any) => {id: string}) => Promise<void>} With no write between. */
export const update = (name, id, change) =>
  transact(
    name,
    "readwrite",
    (store) => {
      const request = store.get(id);
      request.onsuccess = () => request.result && store.put(change(request.result));
    },
    (records) => records.has(id) && records.set(id, change(records.get(id))),
  );

/** @type {(name: Store, id: string) => Promise<void>} */
export const remove = (name, id) =>
  transact(
    name,
    "readwrite",
    (store) => store.delete(id),
    (records) => records.delete(id),
  );
