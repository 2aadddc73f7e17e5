// A board in a photo is a quadrilateral. This maps the upright board onto it.

/** @import {Pair} from "../types.js" */

const MAX_SIDE = 1400;

/**
 * @param {Pair[]} corners Clockwise from the top left.
 * @returns {(across: number, down: number) => Pair} From shares of the board's width and height to the picture's pixels.
 */
export function perspective([[x0, y0], [x1, y1], [x2, y2], [x3, y3]]) {
  const [skewX, skewY] = [x0 - x1 + x2 - x3, y0 - y1 + y2 - y3];
  const determinant = (x1 - x2) * (y3 - y2) - (x3 - x2) * (y1 - y2) || 1;
  const g = (skewX * (y3 - y2) - (x3 - x2) * skewY) / determinant;
  const h = ((x1 - x2) * skewY - skewX * (y1 - y2)) / determinant;
  return (across, down) => {
    const depth = g * across + h * down + 1;
    return [
      ((x1 - x0 + g * x1) * across + (x3 - x0 + h * x3) * down + x0) / depth,
      ((y1 - y0 + g * y1) * across + (y3 - y0 + h * y3) * down + y0) / depth,
    ];
  };
}

/**
 * The part of a picture between `corners`, made upright.
 * @param {ImageBitmap} picture
 * @param {Pair[]} corners
 */
export function straightened(picture, corners) {
  const scale = Math.min(1, MAX_SIDE / Math.max(picture.width, picture.height));
  /** @type {(width: number, height: number) => CanvasRenderingContext2D} */
  const penOf = (width, height) => {
    const side = (/** @type {number} */ length) => Math.min(2 * MAX_SIDE, Math.ceil(length * scale) || 1);
    const canvas = Object.assign(document.createElement("canvas"), { width: side(width), height: side(height) });
    return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
  };
  const distance = (/** @type {Pair} */ [x, y]) => Math.hypot(x - corners[0][0], y - corners[0][1]);
  const [source, target] = [penOf(picture.width, picture.height), penOf(distance(corners[1]), distance(corners[3]))];
  source.drawImage(picture, 0, 0, picture.width * scale, picture.height * scale);
  const from = source.getImageData(0, 0, source.canvas.width, source.canvas.height);
  const to = target.createImageData(target.canvas.width, target.canvas.height);
  const [fromPixels, toPixels] = [new Uint32Array(from.data.buffer), new Uint32Array(to.data.buffer)];
  const [inPicture, { width, height }] = [perspective(corners), to];
  for (let pixel = 0; pixel < toPixels.length; pixel++) {
    const place = inPicture(((pixel % width) + 0.5) / width, (Math.floor(pixel / width) + 0.5) / height);
    const [x, y] = [Math.floor(place[0] * scale), Math.floor(place[1] * scale)];
    if (x >= 0 && x < from.width) toPixels[pixel] = fromPixels[y * from.width + x];
  }
  target.putImageData(to, 0, 0);
  return target.canvas;
}
