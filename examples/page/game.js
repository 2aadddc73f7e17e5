// A playable Color Flood. `?seed=TEXT` in the address chooses the board; without it each load deals a new one.
"use strict";

const SIZE = 10;
const COLORS = [
  { name: "teal", shade: "#5bbfba" },
  { name: "lavender", shade: "#c9bbde" },
  { name: "blue", shade: "#91b2d1" },
  { name: "amber", shade: "#ecb061" },
  { name: "olive", shade: "#b8c26c" },
];

/**
 * Each cell's color number, row by row: an FNV-1a hash of the seed drives a linear congruential generator.
 * @param {string} seed
 * @returns {number[]}
 */
function deal(seed) {
  let state = new TextEncoder().encode(seed).reduce((hash, byte) => Math.imul(hash ^ byte, 16777619), 2166136261);
  return Array.from({ length: SIZE * SIZE }, () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * COLORS.length);
  });
}

/**
 * Recolors the patch at the top left.
 * @param {number[]} cells
 * @param {number} color A color that the patch does not have.
 */
function flood(cells, color) {
  const old = cells[0];
  const pending = [0];
  for (const index of pending) {
    if (cells[index] !== old) continue;
    cells[index] = color;
    pending.push(index - SIZE, index + SIZE);
    if (index % SIZE > 0) pending.push(index - 1);
    if (index % SIZE < SIZE - 1) pending.push(index + 1);
  }
}

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

const seed = new URLSearchParams(location.search).get("seed") ?? String(Math.floor(Math.random() * 1e9));
const cells = deal(seed);
const tiles = cells.map(() => part("board").appendChild(document.createElement("div")));
let moves = 0;

/** @returns {boolean} */
function isWon() {
  return cells.every((color) => color === cells[0]);
}

function draw() {
  for (const [index, tile] of tiles.entries()) tile.style.backgroundColor = COLORS[cells[index]].shade;
  part("status").textContent = isWon() ? `You won in ${moves} moves!` : `Moves: ${moves}`;
}

COLORS.forEach(({ name, shade }, color) => {
  const button = part("palette").appendChild(document.createElement("button"));
  button.id = button.textContent = name;
  button.style.backgroundColor = shade;
  button.addEventListener("click", () => {
    if (color === cells[0] || isWon()) return;
    flood(cells, color);
    moves += 1;
    draw();
  });
});
part("again").setAttribute("href", `?${new URLSearchParams({ seed })}`);
draw();
document.querySelector("dialog")?.showModal();
