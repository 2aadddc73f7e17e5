//! Every public path of 0.1.0. Some items have several.

mod common_format {
    use floodq_common::format::{Format, ReadError, ReadOptions, Reader, WriteError, Writer, parse, to_native, write};
}

mod common_limits {
    use floodq_common::limits::{
        MAX_BOARD_BYTES, MAX_CELLS, MAX_COLORS, MAX_JOB_BYTES, MAX_LABEL_BYTES, MAX_LINE_BYTES, MAX_NESTING,
    };
}

mod common_message {
    use floodq_common::message::{Algorithm, Board, Job, Outcome, Stats, Status, Swatch};
}

mod common_puzzle {
    use floodq_common::puzzle::{
        BLANK, Cell, Game, IllegalMove, Lattice, Move, Puzzle, PuzzleError, RandomBoards, Rules, Start, UnknownName,
    };
}

mod common {
    use floodq_common::{
        Algorithm, Board, Cell, Game, Job, Lattice, Move, Outcome, Puzzle, PuzzleError, Rules, Start, Stats, Status,
        Swatch,
    };
}

mod solver_advice {
    use floodq_solver::advice::{AdviceError, Hint, Judgment, Reason, Review, Suggestion, hint, position, review};
}

mod solver {
    use floodq_solver::{
        Algorithm, Board, Cache, Cell, Job, Lattice, Move, Outcome, Puzzle, Rules, Solution, SolveError, Solver, Stats,
        Status, StopFlag, vector_path,
    };
}

mod scraper_browser {
    use floodq_scraper::browser::{Capture, Error, Options, Player, Site, capture, capture_blocking};
}

mod scraper_vision {
    use floodq_scraper::vision::{
        BadHint, Crop, Geometry, Hints, MAX_PICTURE_BYTES, MAX_PICTURE_PIXELS, Picture, Point, Reading, SNIFF_BYTES,
        Size, VisionError, is_picture, read,
    };
}
