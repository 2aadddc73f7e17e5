// A flood game that takes its board, looks and faults from the address, and tells the server each move that it takes.
//
//   rows=ab/ba             the board, in the letters a to f
//   draw=table|canvas|svg|webgl|hexagons   how it is drawn; side=PX a cell; fade=MS for each change
//   tint, pale             dim the flood, or the rest
//   input=buttons|words|drawn|cells|brush|none
//   start=INDEX            the cell that floods
//   ignore=N, swap=N, redeal=N   the Nth click is dropped, plays another color, or mirrors the board too
//   spill=N, churn         the first N moves paint the last cell too, or each move deals the first board again
//   limit=N                the game is lost after N moves; counter shows the limit
//   target=LETTER          the board must end in this color
//   streak                 counts the wins in a cookie and in storage, and tells the server both
//   menu                   the board shows once "Daily" is chosen in a list
//   end=text|alert|cover|veil   how a win shows; an alert is followed by a new board, and a veil is for a canvas
//   above=PX, gap=PX       space before the board, and before the palette
//   push=PX                the board moves down this far when two colors are left
//   dialog=NAME            a dialog with such a button; gate=NAME a button that shows the board,
//                          which has the class btnStart if it has no name
//   boxed                  a box hides the space below a canvas's cells
//   shuffle=MS             random boards flash for this long first
"use strict";

const query = new URLSearchParams(location.search);
/** @type {(name: string, otherwise?: number) => number} */
const number = (name, otherwise = 0) => Number(query.get(name) ?? otherwise);
/** @type {(id: string) => HTMLElement} */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Record<string, [string, string]>} */
const COLORS = {
  a: ["Red", "#d9423a"],
  b: ["Blue", "#3a70d9"],
  c: ["Green", "#3fa653"],
  d: ["Yellow", "#f0d040"],
  e: ["Purple", "#8a3fb0"],
  f: ["Orange", "#f08a24"],
};
const rows = (query.get("rows") ?? "abc/bca/cab").split("/");
const [cols, side, start] = [rows[0].length, number("side", 40), number("start")];
const input = query.get("input") ?? "buttons";
const letters = [...new Set(rows.join("") + (query.get("target") ?? ""))].sort();
let cells = [...rows.join("")];
let [clicks, played, brush, isOver] = [0, "", "", false];

/**
 * @param {number} index
 * @returns {Set<number>}
 */
function region(index) {
  const found = new Set([index]);
  for (const at of found) {
    const beside = [at - cols, at + cols, at % cols > 0 ? at - 1 : -1, (at + 1) % cols > 0 ? at + 1 : -1];
    const lean = Math.floor(at / cols) % 2 ? 1 : -1;
    if (query.get("draw") === "hexagons" && beside[lean > 0 ? 3 : 2] >= 0) beside.push(at - cols + lean, at + cols + lean);
    for (const next of beside) if (cells[next] === cells[index]) found.add(next);
  }
  return found;
}

/** @returns {(shades: string[]) => void} */
function makeCanvas() {
  const canvas = part("board").appendChild(document.createElement("canvas"));
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  [canvas.width, canvas.height] = [cols * side, (rows.length + (input === "drawn" ? 2 : 0)) * side];
  canvas.onclick = ({ offsetX, offsetY }) => {
    const [row, col] = [Math.floor(offsetY / side), Math.floor(offsetX / side)];
    if (row < rows.length) touch(row * cols + col);
    else if (row > rows.length && letters[col]) play(letters[col], start);
  };
  letters.forEach((letter, col) => {
    pen.fillStyle = COLORS[letter][1];
    pen.beginPath();
    pen.arc((col + 0.5) * side, (rows.length + 1.5) * side, side * 0.35, 0, 2 * Math.PI);
    pen.fill();
  });
  let timer = 0;
  return (shades) => {
    // A canvas fades by painting over itself, where no animation of the browser's can be seen.
    let steps = played ? Math.ceil(number("fade") / 50) : 0;
    const paint = () => {
      pen.globalAlpha = 1 / (steps + 1);
      shades.forEach((shade, index) => {
        pen.fillStyle = shade;
        pen.fillRect((index % cols) * side, Math.floor(index / cols) * side, side, side);
      });
      if (steps-- > 0) timer = setTimeout(paint, 50);
    };
    clearTimeout(timer);
    paint();
  };
}

/** @returns {(shades: string[]) => void} */
function makeWebgl() {
  const canvas = part("board").appendChild(document.createElement("canvas"));
  [canvas.width, canvas.height] = [cols * side, rows.length * side];
  const pen = canvas.getContext("webgl", { preserveDrawingBuffer: true });
  pen?.enable(pen.SCISSOR_TEST);
  return (shades) =>
    shades.forEach((shade, index) => {
      const [red, green, blue] = [1, 3, 5].map((at) => parseInt(shade.slice(at, at + 2), 16) / 255);
      pen?.scissor((index % cols) * side, (rows.length - 1 - Math.floor(index / cols)) * side, side, side);
      pen?.clearColor(red, green, blue, 1);
      pen?.clear(pen.COLOR_BUFFER_BIT);
    });
}

/**
 * A hexagon with its point up. Odd rows lie half a cell to the right.
 * @param {number} index
 * @returns {string}
 */
function hexagon(index) {
  const [row, radius] = [Math.floor(index / cols), side / Math.sqrt(3)];
  const [x, y] = [((index % cols) + 0.5 + (row % 2) / 2) * side, (1.5 * row + 1) * radius];
  const angles = [0, 1, 2, 3, 4, 5].map((corner) => (corner * Math.PI) / 3);
  return `<polygon points="${angles.map((angle) => [x + radius * Math.sin(angle), y + radius * Math.cos(angle)]).join(" ")}"/>`;
}

/**
 * @param {string} kind
 * @returns {(shades: string[]) => void}
 */
function makeElements(kind) {
  const size = `width="${side}" height="${side}"`;
  const rects = cells.map((_, at) => `<rect x="${(at % cols) * side}" y="${Math.floor(at / cols) * side}" ${size}/>`);
  const shapes = kind === "hexagons" ? cells.map((_, at) => hexagon(at)) : rects;
  const width = (cols + (kind === "hexagons" ? 0.5 : 0)) * side;
  part("board").innerHTML =
    kind === "table"
      ? `<table>${`<tr>${`<td ${size}></td>`.repeat(cols)}</tr>`.repeat(rows.length)}</table>`
      : `<svg width="${width}" height="${rows.length * side}">${shapes.join("")}</svg>`;
  const tiles = /** @type {HTMLElement[]} */ ([...part("board").querySelectorAll("rect, polygon, td")]);
  for (const [index, tile] of tiles.entries()) tile.onclick = () => touch(index);
  return (shades) =>
    tiles.forEach((tile, index) => {
      tile.style.transition = played ? `all ${number("fade")}ms linear` : "";
      tile.style.fill = tile.style.background = shades[index];
    });
}

const kind = query.get("draw") ?? "table";
const paint = kind === "canvas" ? makeCanvas() : kind === "webgl" ? makeWebgl() : makeElements(kind);

function draw() {
  if (query.has("counter")) part("status").innerHTML = `Moves <b>${played.length}</b>/${number("limit")}`;
  const flood = region(start);
  /** @type {(index: number) => boolean} */
  const isDim = (index) => (flood.has(index) ? query.has("tint") && played !== "" : query.has("pale"));
  paint(cells.map((letter, index) => COLORS[letter][1] + (isDim(index) ? "d0" : "")));
}

/**
 * @param {string} text
 * @param {string} name
 */
function showDialog(text, name) {
  const cover = document.body.appendChild(document.createElement("div"));
  cover.className = "cover";
  cover.innerHTML = `<div><p>${text}</p><button aria-label="${name}">★</button></div>`;
  cover.querySelector("button")?.addEventListener("click", () => cover.remove());
}

/** @param {number} index */
function touch(index) {
  if (input === "cells") play(cells[index], start);
  if (input === "brush" && brush) play(brush, index);
}

/**
 * @param {string} letter
 * @param {number} index
 */
function play(letter, index) {
  if (isOver || letter === cells[index] || ++clicks === number("ignore")) return;
  const color = clicks === number("swap") ? letters.find((other) => ![letter, cells[index]].includes(other)) : letter;
  for (const at of region(index)) cells[at] = color ?? letter;
  if (clicks <= number("spill")) cells[cells.length - 1] = letter;
  if (clicks === number("redeal")) cells.reverse();
  if (query.has("churn")) cells = clicks % 2 ? [...rows.join("")].reverse() : [...rows.join("")];
  if (query.has("push") && new Set(cells).size === 2) part("above").style.height = `${number("push")}px`;
  played += color;
  const isWon = cells.every((other) => other === (query.get("target") ?? cells[0]));
  isOver = isWon || played.length === number("limit");
  fetch(`played?${played}${isWon ? "!" : ""}`, { keepalive: true });
  part("status").textContent = `Moves: ${played.length}`;
  draw();
  if (isWon) celebrate();
  else if (isOver) part("board").textContent = "Out of moves";
}

function celebrate() {
  if (query.has("streak")) {
    const [inCookie, inStorage] = [document.cookie.split("=")[1], localStorage.streak].map((wins) => Number(wins ?? 0) + 1);
    [document.cookie, localStorage.streak] = [`streak=${inCookie}; max-age=3600`, inStorage];
    fetch(`streak?${inCookie},${inStorage}`, { keepalive: true });
  }
  if (query.get("end") === "alert") {
    alert("You win!");
    [cells, isOver] = [[...rows.join("")].reverse(), false];
    draw();
  } else if (query.get("end") === "cover") {
    showDialog("Hienoa!", "Uudestaan");
  } else if (query.get("end") === "veil") {
    const pen = /** @type {CanvasRenderingContext2D} */ (document.querySelector("canvas")?.getContext("2d"));
    pen.fillStyle = "#000b";
    pen.fillRect(0, 0, pen.canvas.width, pen.canvas.height);
    [pen.fillStyle, pen.font] = ["white", "bold 50px sans-serif"];
    pen.fillText("Hienoa!", 10, 2.5 * side);
  } else {
    part("status").textContent = "Hienoa!";
  }
}

for (const letter of ["buttons", "words", "brush", "none"].includes(input) ? letters : []) {
  const button = part("palette").appendChild(document.createElement("button"));
  if (input === "words") button.textContent = COLORS[letter][0];
  else button.style.background = COLORS[letter][1];
  button.onclick = () => {
    brush = letter;
    if (input === "buttons" || input === "words") play(letter, start);
  };
}
part("above").style.height = `${number("above")}px`;
part("palette").style.paddingTop = `${number("gap")}px`;
if (query.has("dialog")) showDialog("How to play", query.get("dialog") ?? "");
if (query.has("boxed")) {
  part("board").style.cssText = `overflow: clip; height: ${rows.length * side + 20}px`;
  part("board").querySelector("canvas")?.style.setProperty("padding-bottom", "60px");
}
if (query.has("gate")) {
  const gate = part("above").appendChild(document.createElement("button"));
  [gate.id, gate.textContent, part("board").hidden] = ["gate", query.get("gate"), true];
  if (!gate.textContent) [gate.className, gate.style.padding] = ["btnStart", "20px"];
  gate.onclick = () => {
    [gate.hidden, part("board").hidden] = [true, false];
  };
}
if (query.has("menu")) {
  const menu = part("above").appendChild(document.createElement("select"));
  [menu.id, menu.innerHTML, part("board").hidden] = ["mode", "<option>Choose<option value=d>Daily", true];
  menu.onchange = () => {
    part("board").hidden = menu.value !== "d";
  };
}
(function shuffle() {
  if (performance.now() >= number("shuffle")) return draw();
  paint(cells.map(() => COLORS[letters[Math.floor(Math.random() * letters.length)]][1]));
  setTimeout(shuffle, 150);
})();
