// Turns a picture or a text into a board, and offers the cures when that fails.

/** @import {Cure, Options, Pair} from "../types.js" */
/** @import {Version} from "../board/version.js" */
/** @import {Action} from "../ui/dom.js" */
/** @import {Offer} from "./listen.js" */
import { Refusal } from "../backend/errors.js";
import { backend } from "../backend/index.js";
import { versionOfReading } from "../board/version.js";
import { askForText, byId } from "../ui/dom.js";
import { complain, dismiss, tell } from "../ui/notice.js";
import { causeOf } from "../ui/words.js";
import { decoded } from "./decode.js";
import { askAboutPicture } from "./picture-help.js";

/**
 * @typedef {object} Attempt
 * @property {Blob | string} input
 * @property {Options} options
 * @property {Pair[]} [corners] Where the board was found last time.
 * @property {(version: Version, input: Blob | string) => unknown} succeeded
 */

/** @type {Record<string, string>} */
export const RULES_LABELS = { fixed: "Flood from a start", free: "Play any region", "two-player": "Two players" };

/** @type {Record<string, (value: string) => string>} */
const CURE_LABELS = {
  size: (size) => `Read as ${size.replace("x", " × ")}`,
  colors: (count) => `Read with ${count} colors`,
  crop: () => "Read that part",
  blank: (color) => `Make ${color} blank`,
  rules: (rules) => RULES_LABELS[rules],
  format: (format) => `Read as ${format}`,
  lattice: (lattice) => `Read as ${lattice}`,
};

/** @param {Blob | string} input */
const pictureIn = async (input) =>
  input instanceof Blob ? createImageBitmap(input).catch(() => undefined) : undefined;

/** @type {(offer: Offer, succeeded: Attempt["succeeded"]) => Promise<void>} */
export async function readOffer({ file, text }, succeeded) {
  if (file && text) {
    // A spreadsheet's cells come with a picture of them. A copied picture may come with its name, which is one row.
    const reading = await backend.read(text, {}).catch(() => undefined);
    const isBoard = reading && (reading.board.rows.length > 1 || reading.board.edges);
    if (isBoard) return void (await succeeded(versionOfReading(reading, {}), text));
  }
  const input = file ? await decoded(file) : text;
  if (input) await read({ input, options: {}, succeeded });
}

/** @type {(attempt: Attempt) => Promise<void>} */
async function read(attempt) {
  const { input, options, succeeded } = attempt;
  tell("Reading the board", "working");
  try {
    const reading = await backend.read(input, options);
    dismiss();
    await succeeded(versionOfReading(reading, options), input);
  } catch (error) {
    if (!(error instanceof Refusal) || error.kind === "token")
      return complain(error, [["Try again", () => read(attempt)]]);
    const canBeHelped = error.kind === "unplayable" || Object.values(options).some(Boolean);
    const hasPicture = canBeHelped && (await pictureIn(input));
    if (!hasPicture) return complain(error, cureActions(error.cures, attempt, causeOf(error)));
    // A dialog must not break into a game that was begun while the picture was being read.
    const help = () => helpAndRead(attempt, causeOf(error));
    if (byId("tab-play").checkVisibility() && byId("tab-play").ariaPressed === "true")
      complain(error, [["Help read the picture", help]]);
    else await help();
  }
}

/**
 * Asks what the user knows, and reads the input with that.
 * @param {Attempt} attempt
 * @param {string} cause
 * @param {string} [option] What to ask for, if the input is a text.
 */
export async function helpAndRead(attempt, cause, option) {
  dismiss();
  const picture = await pictureIn(attempt.input);
  const options = picture
    ? await askAboutPicture(picture, cause, attempt.options, attempt.corners)
    : option && (await askForValue(option, cause, attempt.options));
  if (options) await read({ ...attempt, options });
}

/** @type {(option: string, cause: string, options: Options) => Promise<Options | undefined>} */
async function askForValue(option, cause, options) {
  const value = await askForText(`Give the ${option}`, cause, options[option] ?? "");
  return value ? { ...options, [option]: value } : undefined;
}

/**
 * A button for each cure.
 * @param {Cure[]} cures
 * @param {Attempt} attempt
 * @param {string} cause
 * @returns {Action[]}
 */
export function cureActions(cures, attempt, cause) {
  /** @type {(cure: Cure) => Action} */
  const actionOf = ({ option, value }) => {
    if (!value) {
      const label = ["crop", "corners"].includes(option) ? "Mark the corners" : `Give the ${option}`;
      return [label, () => helpAndRead(attempt, cause, option)];
    }
    const options = { ...attempt.options, [option]: value };
    return [CURE_LABELS[option]?.(value) ?? `Use ${value} as the ${option}`, () => read({ ...attempt, options })];
  };
  return [...new Map(cures.map(actionOf))];
}
