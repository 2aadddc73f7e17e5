// What a page's elements look like to a person: where they are, what they are called, and which could be a board.

/** @typedef {{x: number, y: number, width: number, height: number}} Rect In the top window's pixels. */
/** @typedef {{element: Element, rect: Rect, size: [number, number] | null}} Area A grid has rows and columns. */

const CONTROL = "button, a, label, summary, input, [role=button], [role=radio], [onclick]";
const DIALOG = "dialog, [role=dialog], [role=alertdialog], [aria-modal=true], [popover]";

/**
 * Every element, those in open shadow trees and in frames of the same origin too.
 * @param {Document | ShadowRoot} root
 * @returns {Element[]}
 */
function everything(root = document) {
  return [...root.querySelectorAll("*")].flatMap((element) => {
    const inner = element.shadowRoot ?? /** @type {HTMLIFrameElement} */ (element).contentDocument;
    return inner ? [element, ...everything(inner)] : [element];
  });
}

/**
 * The element and all that hold it, innermost first.
 * @param {Element | null | undefined} element
 * @returns {Element[]}
 */
function ancestors(element) {
  if (!element) return [];
  const host = /** @type {ShadowRoot | null} */ (element.parentNode)?.host;
  return [element, ...ancestors(element.parentElement ?? host ?? element.ownerDocument.defaultView?.frameElement)];
}

/**
 * @param {Element} element
 * @returns {Rect}
 */
function rectOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  const frame = element.ownerDocument.defaultView?.frameElement;
  if (!frame) return { x, y, width, height };
  const outer = rectOf(frame);
  return { x: x + outer.x + frame.clientLeft, y: y + outer.y + frame.clientTop, width, height };
}

/**
 * Whether an element is a frame of another origin, which only a probe of its own can see into.
 * @param {Element} element
 * @returns {boolean}
 */
function isForeignFrame(element) {
  return element.matches("iframe, frame") && !(/** @type {HTMLIFrameElement} */ (element).contentDocument);
}

/**
 * @param {Rect} rect
 * @returns {{x: number, y: number}}
 */
function centerOf(rect) {
  return { x: rect.x + rect.width / 2, y: rect.y + rect.height / 2 };
}

/**
 * @param {Element} element
 * @returns {boolean}
 */
function isShown(element) {
  const { width, height } = element.getBoundingClientRect();
  return width > 1 && height > 1 && element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
}

/**
 * The element that a click at this point would reach.
 * @param {{x: number, y: number}} point
 * @param {Document | ShadowRoot} root
 * @returns {Element | null}
 */
function elementAt({ x, y }, root = document) {
  const element = root.elementFromPoint(x, y);
  if (element?.shadowRoot && element.shadowRoot !== root) return elementAt({ x, y }, element.shadowRoot) ?? element;
  const framed = /** @type {HTMLIFrameElement | null} */ (element)?.contentDocument;
  if (!element || !framed) return element;
  const frame = element.getBoundingClientRect();
  return elementAt({ x: x - frame.x - element.clientLeft, y: y - frame.y - element.clientTop }, framed) ?? element;
}

/**
 * @param {Element} element
 * @returns {boolean}
 */
function isReachable(element) {
  return ancestors(elementAt(centerOf(rectOf(element)))).includes(element);
}

/**
 * @param {Element} element
 * @returns {boolean}
 */
function isControl(element) {
  return isShown(element) && (element.matches(CONTROL) || getComputedStyle(element).cursor === "pointer");
}

/**
 * The accessible name, in lower case and without the punctuation around it.
 * @param {Element} element
 * @returns {string}
 */
function nameOf(element) {
  const label = element.ownerDocument.getElementById(element.getAttribute("aria-labelledby") ?? "");
  const names = [
    label?.textContent,
    element.getAttribute("aria-label"),
    /** @type {HTMLElement} */ (element).innerText ?? element.textContent,
    element.matches("input") ? element.getAttribute("value") : null,
    element.querySelector("[alt]")?.getAttribute("alt") ?? element.getAttribute("alt"),
    element.querySelector("[aria-label]")?.getAttribute("aria-label") ?? element.getAttribute("title"),
  ];
  return plain(names.find((name) => name?.trim()) ?? "");
}

/**
 * Whether the markup calls an element a start button. One that is only a picture or an icon has no other name.
 * @param {Element} element
 * @returns {boolean}
 */
function isMarkedAsStarter(element) {
  const file = element.matches("img") ? element.getAttribute("src")?.slice(-80).split("/").pop() : "";
  const markup = `${element.id} ${element.getAttribute("class")} ${file}`.replace(/([a-z])([A-Z])/g, "$1 $2");
  return /(^|[^a-z])(start|play)([^a-z]|$)/i.test(markup);
}

/**
 * @param {string} name
 * @returns {string}
 */
function plain(name) {
  const words = name.slice(0, 200).toWellFormed().toLowerCase().replace(/\s+/g, " ").replace(/’/g, "'").trim();
  return words.replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{N}]+$/gu, "") || words;
}

/**
 * @param {Element} element
 * @returns {boolean}
 */
function isDialog(element) {
  const markup = `${element.id} ${element.getAttribute("class")}`;
  const isNamedSo = /modal|dialog|overlay|popup|backdrop|consent|cookie/i.test(markup);
  return element.matches(DIALOG) || (isNamedSo && /absolute|fixed/.test(getComputedStyle(element).position));
}

/**
 * @param {Element} element
 * @returns {boolean}
 */
function isFloating(element) {
  return isDialog(element) || /fixed|sticky/.test(getComputedStyle(element).position);
}

/**
 * The number of evenly spaced lines that these positions lie on, or 0.
 * @param {number[]} positions
 * @param {number} side A cell's extent along them.
 * @returns {number}
 */
function countLines(positions, side) {
  const lines = positions.sort((a, b) => a - b).filter((at, i) => i === 0 || at - positions[i - 1] > side / 2);
  const pitch = (lines[lines.length - 1] - lines[0]) / (lines.length - 1);
  return pitch < 2 * side && lines.every((at, i) => Math.abs(at - lines[0] - i * pitch) < side / 4) ? lines.length : 0;
}

/**
 * The grid that those of `parts` with the usual size make, if they make one.
 * @param {Element} element
 * @param {Element[]} parts
 * @returns {Area | null}
 */
function gridOf(element, parts) {
  if (parts.length < 9 || !element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return null;
  const rects = parts.map(rectOf).sort((a, b) => a.width * a.height - b.width * b.height);
  const { width, height } = rects[rects.length >> 1];
  if (Math.min(width, height) < 3 || width > 2 * height || height > 2 * width) return null;
  const cells = rects.filter((rect) => Math.hypot(rect.width - width, rect.height - height) < 2 + width / 4);
  const [xs, ys] = [cells.map((cell) => centerOf(cell).x), cells.map((cell) => centerOf(cell).y)];
  const [rows, cols] = [countLines(ys, height), countLines(xs, width)];
  if (rows < 3 || cols < 3 || rows * cols !== cells.length) return null;
  const [across, down] = [(xs[xs.length - 1] - xs[0]) / (cols - 1), (ys[ys.length - 1] - ys[0]) / (rows - 1)];
  const rect = { x: xs[0] - across / 2, y: ys[0] - down / 2, width: cols * across, height: rows * down };
  return { element, rect, size: [rows, cols] };
}

/**
 * Where a board could be, largest first: grids of elements, and surfaces that are drawn on.
 * @returns {Area[]}
 */
function areas() {
  const found = everything().flatMap((element) => {
    const children = [...element.children];
    const grid = gridOf(element, children) ?? gridOf(element, children.flatMap((row) => [...row.children]));
    if (grid) return [grid];
    if (!element.matches("canvas, svg, img, iframe, embed, object") || !isShown(element)) return [];
    const rect = rectOf(element);
    return Math.min(rect.width, rect.height) >= 80 ? [{ element, rect, size: null }] : [];
  });
  /** @type {(outer: Area) => boolean} */
  const wraps = (outer) => found.some((inner) => inner !== outer && ancestors(inner.element).includes(outer.element));
  const innermost = found.filter((area) => !wraps(area));
  return innermost.sort((a, b) => b.rect.width * b.rect.height - a.rect.width * a.rect.height);
}
