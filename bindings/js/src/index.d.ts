// Every function runs in a worker, and rejects with a FloodqError if floodq refuses the request.
// Rows and columns count from 0. Options have the names of the command's flags and of the API's parameters.

/** A row and a column, or an x and a y. */
export type Pair = [number, number];
export type Rules = "fixed" | "free" | "two-player";
export type Algorithm = "optimal" | "ida" | "astar" | "beam" | "mcts" | "greedy";
export type Place = Pair | "center" | "top-left" | "top-right" | "bottom-left" | "bottom-right";
export type Assumption = "rules" | "start";

export interface Board {
  /** One character for each cell. `.` is a blank. */
  rows: string[];
  rules?: Rules;
  /** Such as `squares`, `hexagons`, `triangles` or `graph`. */
  lattice?: string;
  edges?: Pair[];
  nodes?: string[];
  start?: Pair | "best";
  /** The other player's cell, in a game for two. */
  opponent?: Pair;
  /** The color to end in. */
  target?: string;
  /** The moves that the game allows. */
  quota?: number;
  name?: string;
  palette?: Record<string, { name?: string; rgb?: string }>;
}

/** Gives the region of a cell the color that is written `color` in the rows. */
export interface Move {
  row: number;
  col: number;
  color: string;
}

/** An option that may settle a doubt. With no value, only the user knows it. */
export interface Cure {
  option: string;
  value?: string;
}

/** Something that may have been misread. A blocking doubt refuses the board, unless `accept_doubts` is given. */
export interface Doubt {
  kind: string;
  message: string;
  cures: Cure[];
  blocking: boolean;
}

/** What every answer about a board repeats. Under a blocking doubt, it holds only if the board was read right. */
export interface Caveats {
  doubts?: Doubt[];
  assumed?: Assumption[];
  warnings?: string[];
}

export interface Job extends Caveats {
  board: Board;
  id?: string;
  batch?: string;
  index?: number;
  time_limit_ms?: number;
  /** A solution that is already known. The answer is no longer. */
  known_moves?: Move[];
  accept_doubts?: boolean;
  meta?: Record<string, unknown>;
}

export interface Outcome extends Caveats {
  version: 1;
  id: string;
  /** `optimal` is proven. `bounded` has moves, and the optimum lies between `lower_bound` and `length`. */
  status: "optimal" | "bounded" | "invalid" | "failed" | "cancelled";
  length?: number;
  lower_bound?: number;
  moves?: Move[];
  /** In a game for two, the first player's cells less the other's. */
  score?: number;
  score_bounds?: Pair;
  quota_met?: boolean;
  error?: string;
  board?: Board;
  batch?: string;
  index?: number;
  meta?: Record<string, unknown>;
  stats?: { regions: number; colors: number; expanded: number; seconds: number };
}

/** The rule of thumb that a move follows. */
export interface Reason {
  rule: "wins" | "removes_color" | "joins_color";
  color?: string;
}

export interface Choice extends Move {
  node?: string;
  reason?: Reason;
  /** How much longer it makes the shortest game. */
  cost?: number;
}

export interface Hint extends Caveats {
  /** The moves still needed. They are proven fewest if this equals `lower_bound`. */
  length: number;
  lower_bound: number;
  /** The best next moves. There are none if the game is won. */
  moves: Choice[];
  undecided?: number;
  /** Every legal move, if `costs` was given. */
  costs?: Choice[];
}

/** A score is the first player's cells less the other's at the end. It is proven if its bounds are equal. */
export interface Scored {
  score: number;
  score_bounds: Pair;
}

export interface DuelHint extends Scored, Caveats {
  /** Who is to move. */
  player: 0 | 1;
  cells: Pair;
  /** Every legal move, the best first. There are none if the game is over. */
  moves: (Move & Scored & { takes: number })[];
}

export interface Review extends Caveats {
  won: boolean;
  length: number;
  lower_bound: number;
  /** A number that was not proven in time is null. */
  moves: (Move & { remaining: number | null; lost: number | null; better?: Choice })[];
  finish: Move[];
}

export interface DuelReview extends Caveats {
  over: boolean;
  cells: Pair;
  score: number | null;
  score_bounds: Pair;
  moves: (Move & { player: 0 | 1; score: number | null; lost: number | null; better?: Move })[];
}

export interface Rating extends Caveats {
  length: number;
  lower_bound: number;
  solutions: number;
  solutions_exact: boolean;
  difficulty?: number;
  stars?: [number, number, number];
}

export interface Level {
  id?: string;
  board: Board;
  length?: number;
  lower_bound?: number;
  moves?: Move[];
  difficulty?: number;
  stars?: [number, number, number];
}

export interface Checked {
  id: string;
  name?: string;
  ok: boolean;
  quota: number | null;
  length: number | null;
  lower_bound: number | null;
  problems: string[];
}

export interface Reading extends Caveats {
  board: Board;
  doubts: Doubt[];
  /** The cells that may have been misread. */
  doubtful: Pair[];
  /** Where the board lies in its picture, clockwise from the top left. */
  corners?: Pair[];
}

export interface Shade {
  character: string;
  name: string;
  /** As `#rrggbb`. */
  shade: string;
}

/** Where the cells lie and which of them touch. Cells are numbered row by row, and each is about 1 across. */
export interface Shape {
  width: number;
  height: number;
  polygons: Pair[][];
  centers: Pair[];
  neighbors: number[][];
  /** Cells to join by a line. */
  links: Pair[];
  /** The cells, in the order to draw them. */
  order: number[];
}

/** All that is needed to draw and play a board. */
export interface Layout {
  rows: number;
  cols: number;
  rules: Rules;
  lattice: string;
  /** Those that the same rows could lie on. None for a graph. */
  lattices: string[];
  colors: Shade[];
  /** A color that the board lacks. */
  spare?: Shade;
  /** Why the board cannot be played. */
  problem?: string;
  /** The board in the board format. */
  text: string;
  shape?: Shape;
}

/** Rows, the text of a board file, a board, a job, or the bytes of a file or a screenshot. */
export type Input = string[] | (string | number)[][] | string | Board | Job | Blob | Uint8Array | ArrayBuffer;

/** Moves as objects, or as a player types them: `"teal amber"`, `["1,1:a"]`. */
export type Moves = Move[] | string[] | string;

/** What a search knows so far. */
export interface Progress {
  length: number | null;
  lower_bound: number;
}

export interface Control {
  /** Aborting ends the search at once, and the promise rejects with the signal's reason. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** How to read the input, and what to put in place of its own settings. */
export interface ReadOptions extends Control {
  format?: string;
  rules?: Rules;
  start?: Place | "best";
  opponent?: Place;
  lattice?: string;
  edges?: Pair[] | string;
  target?: string;
  quota?: number;
  accept_doubts?: boolean;
  size?: Pair | number | string;
  colors?: number;
  crop?: number[] | string;
  corners?: Pair[] | string;
  blank?: string[] | string;
}

export interface Limits extends Control {
  /** Seconds, or a text such as `"500ms"`. By default 60 s. */
  time_limit?: number | string;
  /** Bytes, or a text such as `"1GiB"`. By default 384 MiB, and at most 2 GiB. */
  memory_limit?: number | string;
}

export interface SearchOptions extends ReadOptions, Limits {
  algorithm?: Algorithm;
  beam_width?: number;
  seed?: number;
}

/** The flags of `floodq generate`. A span is a number, or a text such as `"4..14"`. */
export interface Recipe extends Limits {
  size?: number | string;
  colors?: number | string;
  palette?: string[] | string;
  rules?: Rules;
  lattice?: string;
  start?: Place | "best";
  target?: string;
  blanks?: number;
  style?: "noise" | "shapes";
  symmetry?: string;
  regions?: number | string;
  optimum?: number | string;
  difficulty?: number | string;
  count?: number;
  seed?: number | string;
  tries?: number;
  spare?: number;
  no_quota?: boolean;
  pack?: boolean;
}

/** A refusal, as every interface of floodq gives it in JSON. */
export interface Refusal {
  /** The cause, with its cures written as options. */
  error: string;
  /** Such as `malformed`, `unplayable`, `in_doubt` or `bad_move`. */
  fault: string;
  kind: string;
  /** The cause in plain words. */
  message: string;
  cures: Cure[];
  doubts: Doubt[];
}

export class FloodqError extends Error {
  fault: string;
  kind: string;
  cures: Cure[];
  doubts: Doubt[];
  refusal: Refusal;
}

/** The shortest solution, or the best that was found within the limits. */
export function solve(board: Input, options?: SearchOptions & { after?: Moves }): Promise<Outcome>;

/** The best next moves. In a game for two, call it as `hint<DuelHint>`. */
export function hint<Answer extends Hint | DuelHint = Hint>(
  board: Input,
  options?: SearchOptions & { after?: Moves; moves?: Moves; one?: boolean; costs?: boolean },
): Promise<Answer>;

/** Judges a game move by move. In a game for two, call it as `review<DuelReview>`. */
export function review<Answer extends Review | DuelReview = Review>(
  board: Input,
  options: SearchOptions & { moves: Moves },
): Promise<Answer>;

/** The number of shortest solutions, and how hard the board is. */
export function rate(board: Input, options?: SearchOptions & { count_time?: number | string }): Promise<Rating>;

/** Whether every board's quota is proven reachable, or with `exact`, is the optimum. */
export function check(
  boards: Input,
  options?: SearchOptions & { exact?: boolean },
): Promise<{ ok: boolean; boards: Checked[] }>;

/** Runs algorithms on the same boards. Each score has the fields of `floodq compare --json`. */
export function compare(
  boards: Input,
  options?: SearchOptions & { algorithms?: string[] | string },
): Promise<{ scores: ({ algorithm: string; boards: number; mean_length: number } & Record<string, unknown>)[] }>;

export function generate(recipe?: Recipe): Promise<{ levels: Level[] }>;

/** The text of a proof file. */
export function proof(board: Input, options?: SearchOptions & { after?: Moves }): Promise<string>;

/** Rejects unless the proof holds, and is of `board` if one is given. */
export function verify(
  proof: string,
  options?: SearchOptions & { board?: string[] | string | Board },
): Promise<{ holds: true; length: number; lower_bound: number }>;

/** The solution, or with `board_only` the board, as a picture. */
export function picture(
  board: Input,
  options?: SearchOptions & { after?: Moves; image?: "svg" | "png"; board_only?: boolean },
): Promise<Blob>;

/** The first board of a text or a screenshot, even if it is in doubt. */
export function read(input: Input, options?: ReadOptions): Promise<Reading>;

/** Every board of a file. One that is refused comes as its `invalid` outcome. */
export function readMany(input: Input, options?: ReadOptions): Promise<{ boards: (Job | Outcome)[] }>;

export function layout(board: Input, options?: ReadOptions & { shape?: boolean }): Promise<Layout>;

/** All that several outcomes of one job say together: the shortest solution, and the highest bound. */
export function merge(outcomes: Outcome[]): Promise<Outcome>;

/** Outcomes as JSON Lines, or as CSV. */
export function exportOutcomes(outcomes: Outcome[], options?: { csv?: boolean }): Promise<string>;

export type Operation =
  | "solve"
  | "hint"
  | "review"
  | "rate"
  | "check"
  | "compare"
  | "generate"
  | "proof"
  | "verify"
  | "picture"
  | "read"
  | "read_many"
  | "layout"
  | "merge"
  | "export";

/** Any operation, in the JSON of `POST /api/NAME`. A file comes as its `media_type`, and its `text` or `base64`. */
export function call<Answer = unknown>(operation: Operation, request: object, control?: Control): Promise<Answer>;
