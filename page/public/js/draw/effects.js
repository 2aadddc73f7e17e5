// Motion. None of it runs for someone who asked for less.

/** @import {Grid, Step} from "../board/grid.js" */
import { byId, make, prefersStillness } from "../ui/dom.js";
import { painted, regionOf } from "../board/grid.js";

const MAX_ANIMATED_CELLS = 5000;

/**
 * Shows `step` spreading through its region, a frame at a time.
 * @param {Grid} before
 * @param {Step} step
 * @param {(frame: Grid) => void} show
 * @returns {() => void} Stops it where it is.
 */
export function ripple(before, step, show) {
  const region = regionOf(before, step.cell);
  const isStill = prefersStillness() || before.cells.length > MAX_ANIMATED_CELLS;
  const duration = Math.min(340, 60 * Math.sqrt(region.length));
  const began = performance.now();
  let request = 0;
  const frame = () => {
    const progress = isStill ? 1 : Math.min(1, (performance.now() - began) / duration);
    show(painted(before, region.slice(0, Math.ceil(region.length * progress ** 1.5)), step.color));
    if (progress < 1) request = requestAnimationFrame(frame);
  };
  frame();
  return () => cancelAnimationFrame(request);
}

/** @param {Grid} grid */
export function confetti({ colors }) {
  if (prefersStillness()) return;
  for (let count = 0; count < 70; count++) {
    const piece = make("i", "");
    piece.style.background = colors[count % colors.length].shade;
    byId("confetti").append(piece);
    const [x, y] = [Math.random() * 80 - 40, -Math.random() * 36];
    const flight = [
      { translate: "0 0", easing: "ease-out" },
      { translate: `${x * 0.7}vw ${y}vh`, opacity: 1, offset: 0.3, easing: "ease-in" },
      { translate: `${x}vw ${y + 70}vh`, rotate: `${x / 10}turn`, opacity: 0 },
    ];
    piece.animate(flight, 1400 + Math.random() * 900).onfinish = () => piece.remove();
  }
}
