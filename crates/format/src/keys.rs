//! The names that people give a board's settings, in a header or in JSON.

use floodq_common::Doubt;

/// What a key sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Key {
    Name,
    Rules,
    Lattice,
    Start,
    Opponent,
    Target,
    Quota,
    /// A count of moves, which may be the quota or the moves played.
    Moves,
    Edges,
    Nodes,
    Outlines,
    Color,
    Format,
    Rows,
    Width,
    Height,
    Size,
    Doubt,
    Note,
    Assumed,
    AcceptDoubts,
}

/// Our own spelling comes first.
const SPELLINGS: [(Key, &[&str]); 21] = [
    (Key::Name, &["name", "title"]),
    (Key::Rules, &["rules"]),
    (Key::Lattice, &["lattice"]),
    (Key::Start, &["start", "origin", "pivot", "startcell", "startnode", "startpos", "startposition"]),
    (Key::Opponent, &["opponent"]),
    (
        Key::Target,
        &[
            "target",
            "targetcolor",
            "colortarget",
            "goalcolor",
            "finalcolor",
            "endcolor",
            "targetcolorid",
            "targetcolorindex",
        ],
    ),
    (
        Key::Quota,
        &[
            "quota",
            "turns",
            "maxmoves",
            "maxturns",
            "maxsteps",
            "movelimit",
            "moveslimit",
            "turnlimit",
            "steplimit",
            "allowedmoves",
            "movesallowed",
            "movesleft",
        ],
    ),
    (Key::Moves, &["moves", "steps"]),
    (Key::Edges, &["edges", "links"]),
    (Key::Nodes, &["nodes", "vertices"]),
    (Key::Outlines, &["outlines", "outline"]),
    (Key::Color, &["color"]),
    (Key::Format, &["format"]),
    (
        Key::Rows,
        &["rows", "board", "grid", "cells", "tiles", "matrix", "map", "field", "layout", "data", "puzzle", "level"],
    ),
    (Key::Width, &["width", "cols", "columns", "w", "ncols", "numcols"]),
    (Key::Height, &["height", "h", "nrows", "numrows"]),
    (Key::Size, &["size", "boardsize", "gridsize", "dimensions"]),
    (Key::Doubt, &["doubt"]),
    (Key::Note, &["note"]),
    (Key::Assumed, &["assumed"]),
    (Key::AcceptDoubts, &["accept_doubts", "acceptdoubts"]),
];

/// The keys that say nothing about the game: what floodq writes beside a board, and what levels are labeled with.
const REMARKS: &str = "\
    answer area author batch batchsize best bestscore beststart bronze category colorcount colors comment comments \
    confidence corners created createdat creator date day description difficulty doubtful elapsed email error \
    generator gold highscore hint hints id index label language length level levelid levelindex levelname \
    levelnumber license link lowerbound minmoves more movenodes moves multigraph ncolors no note notes number \
    numcolors optimal optimalmoves optimum pack palette par puzzleid puzzlenumber quotamet rating remark remarks \
    score scorebounds seed sep silver solution solutionlength solutions solutionsexact source stars stats status \
    tags theme thumbnail time timespent timestamp title updated url uuid version website won";

pub(crate) fn is_remark(key: &str) -> bool {
    let key = normalize(key);
    REMARKS.split_whitespace().any(|remark| remark == key)
}

/// The doubt about a `key` that is neither a setting nor a remark. `subject` says where it is.
pub(crate) fn unknown(subject: &str, key: &str) -> Doubt {
    let advice = match Key::nearest(key).map(Key::name).filter(|&meant| meant != key) {
        Some(meant) => format!("did you mean \"{meant}\"?"),
        None => "remove it, or if it is about the game, set rules, lattice, start or target".to_owned(),
    };
    Doubt::blocking("unknown_key", format!("{subject} is not known, and was skipped: {advice}"))
}

/// `key` without what differs between `max_moves`, `maxMoves` and `Max moves`.
pub(crate) fn normalize(key: &str) -> String {
    let letters = key.chars().take(32).filter(|symbol| !" _-".contains(*symbol));
    letters.map(|letter| letter.to_ascii_lowercase()).collect::<String>().replace("colour", "color")
}

impl Key {
    pub fn of(text: &str) -> Option<Self> {
        let find = |text: &str| SPELLINGS.iter().find(|(_, names)| names.contains(&text));
        let own = SPELLINGS.iter().find(|entry| entry.1[0] == text);
        own.or_else(|| find(&normalize(text))).map(|entry| entry.0)
    }

    pub fn name(self) -> &'static str {
        SPELLINGS.iter().find(|entry| entry.0 == self).map_or("", |entry| entry.1[0])
    }

    /// Whether a header line with this key says something about the board under it.
    pub fn is_setting(self) -> bool {
        !matches!(self, Self::Moves | Self::Rows | Self::Width | Self::Height | Self::Size | Self::Note)
    }

    /// The setting that `text` is most likely a misspelling of.
    pub fn nearest(text: &str) -> Option<Self> {
        let settings = SPELLINGS.iter().filter(|entry| entry.0.is_setting());
        let spellings = settings.flat_map(|&(key, names)| names.iter().map(move |&name| (name, key)));
        let text = normalize(text);
        let slips = spellings.map(|(name, key)| (strsim::osa_distance(name, &text), name.len(), key));
        slips.filter(|&(slips, length, _)| slips <= 1 + length / 7).min_by_key(|best| best.0).map(|best| best.2)
    }
}
