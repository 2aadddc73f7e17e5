//! The names that people give a board's settings, in a header or in JSON.

/// What a key sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Key {
    Name,
    Rules,
    Lattice,
    Start,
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
}

/// Our own spelling comes first.
const SPELLINGS: [(Key, &[&str]); 15] = [
    (Key::Name, &["name", "title"]),
    (Key::Rules, &["rules"]),
    (Key::Lattice, &["lattice"]),
    (Key::Start, &["start", "origin", "pivot", "startcell", "startnode", "startpos", "startposition"]),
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
];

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
        !matches!(self, Self::Moves | Self::Rows | Self::Width | Self::Height)
    }

    /// The setting that `text` is most likely a misspelling of.
    pub fn nearest(text: &str) -> Option<Self> {
        let settings = SPELLINGS.iter().filter(|entry| entry.0.is_setting());
        let spellings = settings.flat_map(|&(key, names)| names.iter().map(move |&name| (name, key)));
        nearest(text, spellings)
    }
}

/// What goes with the spelling that `text` is a slip away from.
pub(crate) fn nearest<T>(text: &str, spellings: impl Iterator<Item = (&'static str, T)>) -> Option<T> {
    let text = normalize(text);
    let slips = spellings.map(|(name, meaning)| (strsim::osa_distance(&normalize(name), &text), name.len(), meaning));
    slips.filter(|&(slips, length, _)| slips <= 1 + length / 7).min_by_key(|best| best.0).map(|best| best.2)
}
