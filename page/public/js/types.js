// The API's messages, as far as the page uses them.

/** @typedef {[number, number]} Pair A row and a column, or an x and a y. */

/** @typedef {{name?: string, rgb?: string}} Swatch */

/**
 * @typedef {object} Board
 * @property {string[]} rows
 * @property {string} [rules]
 * @property {string} [lattice]
 * @property {Pair[]} [edges]
 * @property {string[]} [nodes]
 * @property {Pair | "best"} [start]
 * @property {string} [target]
 * @property {number} [quota]
 * @property {string} [name]
 * @property {Record<string, Swatch>} [palette]
 */

/** @typedef {{row: number, col: number, color: string}} Move */

/** @typedef {{id?: string, board: Board, time_limit_ms?: number, warnings?: string[], batch?: string, index?: number}} Job */

/** @typedef {{id: string, batch?: string}} JobName Several batches may hold the same id. */

/** @typedef {{length?: number, lower_bound: number}} Bounds What a search knows so far. */

/**
 * A job's outcome, or the job itself while it is pending.
 * @typedef {object} Outcome
 * @property {string} id
 * @property {"pending" | "optimal" | "bounded" | "invalid" | "failed" | "cancelled"} status
 * @property {Board} [board]
 * @property {Move[]} [moves]
 * @property {number} [lower_bound]
 * @property {string} [error]
 * @property {string[]} [warnings]
 * @property {{seconds: number}} [stats]
 * @property {string} [batch]
 * @property {number} [index]
 * @property {string} [received_at]
 * @property {Outcome} [best] The answer in hand, while a pending job is searched again.
 * @property {Bounds} [progress]
 */

/** @typedef {{name: string, total: number, counts: Partial<Record<Outcome["status"], number>>}} Batch */

/** @typedef {Record<string, string | undefined>} Options Parameters by their names in the API. */

/** @typedef {{option: string, value?: string}} Cure An option that may settle a doubt. With no value, the user gives one. */

/** @typedef {{message: string, kind?: string, cures?: Cure[]}} Doubt The kind `cells` names the doubtful cells. */

/**
 * @typedef {object} Reading
 * @property {Board} board
 * @property {Pair[]} doubtful
 * @property {Doubt[]} doubts
 * @property {Pair[]} [corners] Where the board lies in its picture, clockwise from the top left.
 * @property {boolean} [rules_guessed]
 */

/** @typedef {{moves: (Move & {reason?: string})[], length: number, lower_bound: number}} Hint */

/** @typedef {{character: string, name: string, shade: string}} Shade */

/**
 * Where the cells lie and which of them touch. Cells are numbered row by row.
 * @typedef {object} Shape
 * @property {number} width
 * @property {number} height
 * @property {Pair[][]} polygons
 * @property {Pair[]} centers
 * @property {number[][]} neighbors
 * @property {Pair[]} links Cells to join by a line.
 * @property {number[]} order The cells, in the order to draw them.
 */

/**
 * All that the page needs to draw and play a board.
 * @typedef {object} Layout
 * @property {number} rows
 * @property {number} cols
 * @property {string} rules
 * @property {string} lattice
 * @property {string[]} lattices Those that the same rows could lie on. None for a graph.
 * @property {Shade[]} colors
 * @property {Shade} [spare] A color that the board lacks.
 * @property {string} [problem] Why the board cannot be played.
 * @property {Shape} [shape]
 */

/**
 * Whatever reads, solves and keeps results: a server, or WebAssembly on this device. A job comes back pending if it
 * takes more than a moment. With no `seconds`, a search takes as long as the backend allows.
 * @typedef {object} Backend
 * @property {(input: Blob | string, options: Options) => Promise<Reading>} read
 * @property {(board: Board, withShape: boolean) => Promise<Layout>} layout
 * @property {(recipe: Record<string, string | number>) => Promise<Board>} generate
 * @property {(board: Board, moves: Move[], one: boolean, signal: AbortSignal) => Promise<Hint>} hint
 * @property {(job: Job) => Promise<Outcome>} submit The same job twice is one job.
 * @property {(job: JobName, wait?: boolean) => Promise<Outcome>} get
 * @property {(job: JobName, seconds?: number) => Promise<Outcome>} retry Searches again, and keeps the better outcome.
 * @property {(job: JobName) => Promise<void>} stop Ends a search, which keeps what it has found.
 * @property {(filters: Options) => Promise<{jobs: Outcome[], next?: string}>} list
 * @property {(input: Blob | string, options: Options, batch: string) => Promise<void>} submitBatch
 * @property {(search: string, limit: number) => Promise<{batches: Batch[], next?: string}>} batches
 * @property {(batch: string) => Promise<void>} cancelBatch
 * @property {(batch: string) => Promise<void>} retryBatch
 * @property {(batch: string, format: string) => Promise<Blob>} exportBatch
 */

export {};
