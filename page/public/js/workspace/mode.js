// What the workspace asks of each of its tabs.

/**
 * @typedef {object} Mode
 * @property {() => void} render
 * @property {Record<string, () => void>} keys By the key's name in lower case.
 * @property {(index: number) => void} [pickColor] For the keys 1 to 9.
 * @property {() => void} [undo]
 * @property {() => void} [redo]
 * @property {() => void} [enter] Called when the tab shows.
 * @property {() => void} [leave]
 */

/** @typedef {"edit" | "play" | "solution"} ModeName */

/** @type {ModeName[]} */
export const MODE_NAMES = ["edit", "play", "solution"];

/** @type {(name: string | undefined) => ModeName} */
export const modeNamed = (name) => MODE_NAMES.find((known) => known === name) ?? "edit";
