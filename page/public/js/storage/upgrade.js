// Brings the records of the database's version 1 up to date.

/** @import {StoredJob} from "../backend/device-jobs.js" */
/** @import {SavedBoard} from "../board/saved.js" */
/** @import {Version} from "../board/version.js" */
/** @import {Outcome} from "../types.js" */
import { doubtOfWarning } from "../board/doubts.js";

/** @type {(outcome: Outcome | undefined) => Outcome | undefined} Its `length` could be that of a longer solution. */
const upgradedOutcome = (outcome) => outcome && { ...outcome, version: 1, length: outcome.moves?.length };

/** @type {(version: Version & {rulesGuessed?: boolean}) => Version} Nothing says which doubts block, so all do. */
const upgradedVersion = ({ rulesGuessed, doubts, answer, ...rest }) => ({
  ...rest,
  doubts: doubts.map((doubt) => ({ ...doubtOfWarning(doubt.message), ...doubt })),
  assumed: rulesGuessed ? ["rules"] : [],
  answer: upgradedOutcome(answer),
});

/** @type {{boards: (saved: SavedBoard) => SavedBoard, jobs: (stored: StoredJob) => StoredJob}} By store. */
export const UPGRADES = {
  boards: (saved) => ({
    ...saved,
    version: upgradedVersion(saved.version),
    earlier: saved.earlier.map(upgradedVersion),
    later: saved.later.map(upgradedVersion),
  }),
  jobs: (stored) => ({ ...stored, outcome: upgradedOutcome(stored.outcome) }),
};
