// What the scraper asks of a page, sent along with elements.js.
// Colors never come from here: only the screenshot says what a player sees.

/** @typedef {{x: number, y: number}} Point */

/** Names that close a dialog wherever they stand. */
const CLOSERS =
  /^(close( (dialog|modal|window|popup|help|instructions))?|ok(ay)?|(ok,? |i )?got it|dismiss|×|✕|✖️?)$/;
/** Names that do so inside a dialog, in the order preferred: cookies are refused where they can be. */
const ANSWERS = [
  /^(reject|decline|refuse)( all| optional| non-?essential)?( cookies)?$/,
  /^((only )?(necessary|essential)( cookies)?( only)?|no,? thanks|not now)$/,
  /^(x|skip\b.*|close\b.*|done|continue|next|understood|i understand|schlie(ß|ss)en|fermer|cerrar|chiudi|fechar)$/,
  /^((i )?(accept|agree|allow)( all)?( cookies)?)$/,
];
const STARTERS =
  /^((let's|(click|tap|press) to) )?(play|start|begin|go)( (now|game|playing|the game|puzzle))?$|^new game$/;

/** @type {{pressed: WeakMap<Element, number>, board?: Element}} What lasts from one call to the next. */
const memory = Reflect.get(window, Symbol.for("floodq")) ?? { pressed: new WeakMap() };
Reflect.set(window, Symbol.for("floodq"), memory);

/**
 * @returns {{status: number, has_arrived: boolean}} The document's HTTP status, and whether it has been parsed.
 */
function arrival() {
  const [entry] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  const has_arrived = location.href !== "about:blank" && !!document.body && document.readyState !== "loading";
  return { status: entry?.responseStatus ?? 0, has_arrived };
}

/**
 * @returns {Element[]} The frames of other origins that are large enough to hold a button.
 */
function foreignFrames() {
  const frames = everything().filter((element) => isForeignFrame(element) && isShown(element));
  return frames.filter((frame) => frame.clientWidth >= 40 && frame.clientHeight >= 20);
}

/**
 * @returns {boolean}
 */
function hasForeignFrames() {
  return foreignFrames().length > 0;
}

/**
 * @param {number} place
 * @returns {Element | undefined}
 */
function foreignFrame(place) {
  return foreignFrames()[place];
}

/**
 * @returns {{offset: Point, is_dialog: boolean, is_reachable: boolean}[]} One for each of the foreign frames.
 */
function describeForeignFrames() {
  return foreignFrames().map((frame) => {
    const [{ x, y, width, height }, style] = [rectOf(frame), getComputedStyle(frame)];
    const offset = {
      x: x + frame.clientLeft + parseFloat(style.paddingLeft),
      y: y + frame.clientTop + parseFloat(style.paddingTop),
    };
    // The middle of the part that is in the window.
    const middle = {
      x: (Math.max(x, 0) + Math.min(x + width, innerWidth)) / 2,
      y: (Math.max(y, 0) + Math.min(y + height, innerHeight)) / 2,
    };
    return { offset, is_dialog: ancestors(frame).some(isFloating), is_reachable: elementAt(middle) === frame };
  });
}

/**
 * Stops the animations that would never end.
 * @returns {boolean} Whether others are still running, and will soon end.
 */
function isAnimating() {
  const running = document.getAnimations().filter((animation) => animation.playState === "running");
  /** @type {(animation: Animation) => number} */
  const left = (animation) => Number(animation.effect?.getComputedTiming().endTime) - Number(animation.currentTime);
  for (const animation of running) if (left(animation) === Infinity) animation.cancel();
  return running.some((animation) => animation.playState === "running" && left(animation) < 5000);
}

/**
 * @returns {Element[]} What may be the game, and not just a picture of one in the instructions. The likeliest is first.
 */
function games() {
  if (memory.board?.isConnected) return [memory.board];
  const drawn = areas().filter((area) => (area.size || area.element.matches("canvas")) && area.rect.width >= 280);
  return drawn.map((area) => area.element);
}

/**
 * Where to click to get a dialog out of the way.
 * @param {{may_start_in_dialog: boolean, may_start_anywhere: boolean, is_dialog: boolean}} allowed Where a button like
 *   "Play" will do too, and whether this document is a frame that floats over its page.
 * @returns {Point | null}
 */
function dismissal({ may_start_in_dialog, may_start_anywhere, is_dialog }) {
  const leaves = "a[href]:not([href^='#'], [href^='javascript:'], [href=''])";
  const middle = ancestors(elementAt({ x: innerWidth / 2, y: innerHeight / 2 }));
  const choices = everything().flatMap((element) => {
    if (element.childElementCount > 4 || !isControl(element) || element.closest(":disabled")) return [];
    const name = nameOf(element) || (may_start_anywhere && isMarkedAsStarter(element) ? "start" : "");
    const rank = [CLOSERS, ...ANSWERS, STARTERS].findIndex((names) => names.test(name));
    if (rank < 0 || (memory.pressed.get(element) ?? 0) >= (name === "next" ? 8 : 2)) return [];
    const around = ancestors(element).find((outer) => isDialog(outer) || (isFloating(outer) && middle.includes(outer)));
    const dialog = around ?? (is_dialog ? document.documentElement : undefined);
    if (element.closest(leaves) || (dialog && ancestors(games()[0]).includes(dialog) && !may_start_anywhere)) return [];
    const mayStart = may_start_anywhere || (may_start_in_dialog && dialog);
    return (STARTERS.test(name) ? mayStart : dialog || rank === 0) ? [{ element, rank }] : [];
  });
  for (const { element } of choices.sort((a, b) => a.rank - b.rank)) {
    if (may_start_anywhere || ancestors(element).some(isDialog)) reveal(element, rectOf(element));
    if (!isReachable(element)) continue;
    memory.pressed.set(element, (memory.pressed.get(element) ?? 0) + 1);
    return centerOf(rectOf(element));
  }
  return null;
}

/**
 * Scrolls to an element, unless it is in full view.
 * @param {Element} element
 * @param {Rect} rect The part of it that matters.
 */
function reveal(element, rect) {
  const isOut = rect.x < 0 || rect.y < 0 || rect.x + rect.width > innerWidth || rect.y + rect.height > innerHeight;
  const at = isOut ? "center" : "nearest";
  element.scrollIntoView({ block: at, inline: at, behavior: "instant" });
}

/**
 * Brings into view the first visible match of a CSS selector or of `text=NAME`.
 * @param {string} selector
 * @returns {"malformed" | "missing" | {found: {rect: Rect, is_reachable: boolean}}}
 */
function locate(selector) {
  const name = selector.startsWith("text=") ? plain(selector.slice(5)) : null;
  try {
    if (name === null) document.querySelector(selector);
  } catch {
    return "malformed";
  }
  const shown = everything().filter(isShown);
  const named = name === null ? [] : shown.filter((element) => nameOf(element) === name);
  const matches = name === null ? shown.filter((element) => element.matches(selector)) : named.reverse();
  const element = (name === null ? undefined : matches.find(isControl)) ?? matches[0];
  if (!element) return "missing";
  reveal(element, rectOf(element));
  return { found: { rect: rectOf(element), is_reachable: isReachable(element) } };
}

/**
 * Chooses in the first `<select>` that matches, as a person would. It may be hidden behind a styled copy.
 * @param {[string, string]} wanted A CSS selector, and the text or value of an option.
 * @returns {"malformed" | "missing" | "chosen" | {choices: string[]}}
 */
function choose([selector, choice]) {
  if (locate(selector) === "malformed" || selector.startsWith("text=")) return "malformed";
  const found = everything().find((element) => element.matches("select") && element.matches(selector));
  if (!found) return "missing";
  const list = /** @type {HTMLSelectElement} */ (found);
  const options = [...list.options];
  const option = options.find(({ label }) => plain(label) === plain(choice)) ?? options.find(({ value }) => value === choice);
  if (!option) return { choices: options.map(({ label }) => label.toWellFormed()) };
  list.selectedIndex = option.index;
  for (const kind of ["input", "change"]) list.dispatchEvent(new Event(kind, { bubbles: true }));
  return "chosen";
}

/**
 * Hides the dialogs and banners that lie over a board and that no button would close.
 * @param {Element} board
 * @param {Rect} rect
 * @param {(element: Element) => boolean} isCover
 */
function uncover(board, rect, isCover) {
  const own = ancestors(board);
  const shares = [0.03, 0.25, 0.5, 0.75, 0.97];
  for (const [across, down] of shares.flatMap((across) => shares.map((down) => [across, down]))) {
    const top = elementAt({ x: rect.x + across * rect.width, y: rect.y + down * rect.height });
    const cover = ancestors(top).findLast((element) => !own.includes(element) && isCover(element));
    if (!cover || games().some((game) => ancestors(game).includes(cover))) continue;
    if (cover.matches("dialog")) /** @type {HTMLDialogElement} */ (cover).close();
    /** @type {HTMLElement} */ (cover).style.setProperty("display", "none", "important");
  }
}

/**
 * Shows one of the places where a board may be: each likely area, and then the page from top to bottom.
 * @param {number} place
 * @returns {"shown" | "too_large" | "over"}
 */
function showPlace(place) {
  const likely = areas().slice(0, 4);
  if (place < likely.length) {
    const { element, rect, size } = likely[place];
    reveal(element, rect);
    const moved = areas().find((area) => area.element === element)?.rect ?? rect;
    uncover(element, moved, size ? isFloating : isDialog);
    // The browser shrinks a picture that is opened by itself.
    if (document.contentType.startsWith("image/") && element instanceof HTMLImageElement) {
      return element.naturalWidth > element.width ? "too_large" : "shown";
    }
    const isTooLarge = rect.width > innerWidth + 8 || rect.height > innerHeight + 8;
    return isTooLarge && (size || element.matches("canvas, svg")) ? "too_large" : "shown";
  }
  const screens = place - likely.length;
  const top = (screens * innerHeight) / 2;
  if (screens > 20 || (screens > 0 && top - innerHeight / 2 >= overflow().y)) return "over";
  scrollTo({ top, behavior: "instant" });
  return "shown";
}

/**
 * @returns {boolean} Whether there was a likely area to show.
 */
function showLargestArea() {
  return areas().length > 0 && showPlace(0) === "shown";
}

/**
 * @returns {Point} How far the window can scroll.
 */
function overflow() {
  const page = document.scrollingElement ?? document.documentElement;
  return { x: page.scrollWidth - innerWidth, y: page.scrollHeight - innerHeight };
}

/**
 * @param {Point} by
 * @returns {Point} How far the window did scroll.
 */
function scrollWindow(by) {
  const [x, y] = [scrollX, scrollY];
  scrollBy({ left: Math.round(by.x), top: Math.round(by.y), behavior: "instant" });
  return { x: scrollX - x, y: scrollY - y };
}

/**
 * @returns {{rect: Rect, size: [number, number] | null, is_clipped: boolean, is_frame: boolean}[]}
 */
function boardAreas() {
  return areas().slice(0, 8).map(({ element, rect, size }) => {
    const holders = ancestors(element).filter((holder) => !holder.matches("html, body"));
    const frames = holders.filter((holder) => getComputedStyle(holder).overflow !== "visible").map(rectOf);
    if (window !== top) frames.push({ x: 0, y: 0, width: innerWidth, height: innerHeight });
    const is_clipped = frames.some(({ width, height }) => rect.width > width + 12 || rect.height > height + 12);
    return { rect, size, is_clipped, is_frame: isForeignFrame(element) };
  });
}

/**
 * Remembers which element holds the board.
 * @param {Rect} rect
 */
function markBoard(rect) {
  const corner = ancestors(elementAt({ x: rect.x + rect.width * 0.1, y: rect.y + rect.height * 0.1 }));
  const opposite = ancestors(elementAt({ x: rect.x + rect.width * 0.9, y: rect.y + rect.height * 0.9 }));
  memory.board = corner.find((element) => opposite.includes(element));
}

/**
 * @returns {Rect | null} Where the marked element is now.
 */
function boardHolder() {
  return memory.board?.isConnected ? rectOf(memory.board) : null;
}

/**
 * Hides whatever has come to lie over the marked board.
 * @param {Rect} rect
 */
function uncoverBoard(rect) {
  /** @type {(element: Element) => boolean} */
  const isLaidOver = (element) => {
    const isCell = ancestors(element).includes(/** @type {Element} */ (memory.board)) && !isDialog(element);
    return !isCell && !element.matches("canvas") && getComputedStyle(element).position !== "static";
  };
  if (memory.board?.isConnected) uncover(memory.board, rect, isLaidOver);
}

/**
 * @returns {{rect: Rect, name: string}[]} What looks as if it could be pressed.
 */
function controls() {
  return everything().filter(isControl).map((element) => ({ rect: rectOf(element), name: nameOf(element) }));
}

/**
 * @returns {string[]} Each piece of text that can be seen.
 */
function texts() {
  return everything().flatMap((element) => {
    const own = [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE);
    const text = own.map((node) => node.textContent).join(" ").replace(/\s+/g, " ").trim();
    return text && isShown(element) ? [text.slice(0, 200).toWellFormed()] : [];
  });
}

/**
 * @returns {string[]} The text as it is laid out. Unlike `texts`, this keeps "0" and "/25" of two elements together.
 */
function lines() {
  const roots = everything().flatMap((element) => (element.matches("body") ? [element] : [...(element.shadowRoot?.children ?? [])]));
  const laidOut = roots.filter((root) => root.checkVisibility()).map((root) => /** @type {HTMLElement} */ (root).innerText);
  const drawn = everything().filter((element) => element.matches("svg text") && isShown(element));
  const all = [...laidOut, ...drawn.map((element) => element.textContent)].join("\n").split("\n");
  return all.filter((line) => line.trim()).slice(0, 2000).map((line) => line.slice(0, 300).toWellFormed());
}
