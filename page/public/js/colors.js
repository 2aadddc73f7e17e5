// How each color of a board looks, and what it is called.

/** @import {Board} from "./types.js" */

/**
 * @typedef {object} Color
 * @property {string} character What stands for it in the board's rows.
 * @property {string} name
 * @property {string} shade As `#rrggbb`.
 * @property {string} ink Readable on the shade.
 * @property {string} symbol Tells it from the others without color.
 */

/** In the order that they are handed out. */
export const SHADES = new Map([
  ["teal", "#43b8b0"],
  ["amber", "#f3b052"],
  ["lavender", "#bda6e3"],
  ["coral", "#ea7468"],
  ["blue", "#5288cf"],
  ["olive", "#b4c45e"],
  ["pink", "#f5b3cd"],
  ["brown", "#96684b"],
  ["green", "#4a9e5c"],
  ["purple", "#8455b5"],
  ["yellow", "#f5dc55"],
  ["gray", "#949aa5"],
  ["red", "#d9433f"],
  ["cyan", "#8adfee"],
  ["orange", "#f08432"],
  ["black", "#3b3d45"],
  ["white", "#ddd8cb"],
]);

/** @type {Record<string, string>} */
const EMOJI = {
  red: "🟥🔴",
  orange: "🟧🟠",
  yellow: "🟨🟡",
  green: "🟩🟢",
  blue: "🟦🔵",
  purple: "🟪🟣",
  brown: "🟫🟤",
  black: "⬛⚫",
  white: "⬜⚪",
};

/** @type {Record<string, string>} */
const INITIALS = { r: "red", o: "orange", y: "yellow", g: "green", b: "blue", p: "purple", k: "black", w: "white" };

const SYMBOLS = [..."●▲■◆★✚○▽□◇☆✕"];

/**
 * @param {Board} board
 * @param {string[]} characters
 * @returns {Color[]}
 */
export function colorsOf(board, characters) {
  const areInitials = characters.every((character) => character.toLowerCase() in INITIALS);
  const wanted = characters.map((character) => {
    const { name, rgb } = board.palette?.[character] ?? {};
    const meant = areInitials
      ? INITIALS[character.toLowerCase()]
      : Object.keys(EMOJI).find((name) => EMOJI[name].includes(character));
    return longHex(rgb) ?? SHADES.get(name?.toLowerCase() ?? meant ?? "");
  });
  const spare = [...SHADES.values()].filter((shade) => !wanted.includes(shade));
  return characters.map((character, index) => {
    const isOwn = wanted[index] && wanted.indexOf(wanted[index]) === index;
    const shade = (isOwn ? wanted[index] : spare.shift()) ?? farShade(index);
    const symbol = characters.length <= SYMBOLS.length ? SYMBOLS[index] : character;
    const ink = luminance(shade) > 0.2 ? "#1d1b18" : "#ffffff";
    return { character, name: board.palette?.[character]?.name ?? character, shade, ink, symbol };
  });
}

/** @param {string | undefined} rgb A user's text, of which only a hex code is used. */
function longHex(rgb) {
  if (rgb && /^#[0-9a-f]{3}$/i.test(rgb)) return rgb.replace(/\w/g, "$&$&");
  return rgb && /^#[0-9a-f]{6}$/i.test(rgb) ? rgb : undefined;
}

/** @param {number} index Steps of the golden angle keep hues apart, however many there are. */
function farShade(index) {
  const channel = (/** @type {number} */ phase) => 120 + 30 * (index % 3) + 70 * Math.cos(2.4 * index + phase);
  return `#${[0, 2.09, 4.19].map((phase) => Math.round(channel(phase)).toString(16)).join("")}`;
}

/** @param {string} shade */
export function luminance(shade) {
  const [red, green, blue] = [1, 3, 5].map((at) => (parseInt(shade.slice(at, at + 2), 16) / 255) ** 2.2);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}
