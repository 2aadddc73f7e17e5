//! What levels to make.

use std::str::FromStr;

use floodq_common::{Lattice, Rules, Start};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::span::{Span, SyntaxError, parse_json};

/// The settings of [`generate`](super::generate()). The default makes one board of 14x14 random cells.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Recipe {
    /// The rows and columns. A graph gets a node for each cell.
    pub size: Size,
    /// How many colors: by default 6 for noise and 4 for shapes.
    pub colors: Option<usize>,
    /// By default those that the lattice implies.
    pub rules: Option<Rules>,
    /// By default squares.
    pub lattice: Option<Lattice>,
    /// Where fixed rules flood from.
    #[serde(deserialize_with = "start")]
    pub start: Option<Start>,
    /// The color that each board must end in: a character from `a` on, or a name in the palette.
    pub target: Option<String>,
    /// The chance that a cell of noise, or a ring of a shape, is blank.
    pub blanks: f64,
    /// How the boards look.
    pub style: Style,
    /// By default none for noise, and for shapes one drawn for each board.
    pub symmetry: Option<Symmetry>,
    /// How many regions a board has.
    pub regions: Option<Span<usize>>,
    /// The fewest moves that a board needs.
    pub optimum: Option<Span<usize>>,
    /// The difficulty that [`rate`](super::rate()) gives a board with the seed 0.
    pub difficulty: Option<Span<f64>>,
    /// How many boards to make.
    pub count: u64,
    /// The same seed gives the same boards, as long as no search meets its limits.
    pub seed: u64,
    /// After this many unfit boards in a row there is no hope of a fit one.
    pub tries: u64,
    /// The moves that the quota allows beyond the optimum.
    pub spare: u16,
    /// Do not solve the boards.
    pub no_quota: bool,
    /// Make a level pack: no two levels alike, each with an id, a palette and stars, in rising difficulty.
    pub pack: bool,
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            size: Size { rows: 14, cols: 14 },
            colors: None,
            rules: None,
            lattice: None,
            start: None,
            target: None,
            blanks: 0.0,
            style: Style::Noise,
            symmetry: None,
            regions: None,
            optimum: None,
            difficulty: None,
            count: 1,
            seed: 0,
            tries: 20_000,
            spare: 0,
            no_quota: false,
            pack: false,
        }
    }
}

impl Recipe {
    pub(crate) fn color_count(&self) -> usize {
        self.colors.unwrap_or(if self.style == Style::Shapes { 4 } else { 6 })
    }

    /// Whether a board is fit only if its optimum is proven.
    pub(crate) fn needs_proof(&self) -> bool {
        self.optimum.is_some() || self.difficulty.is_some() || self.pack
    }
}

fn start<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Start>, D::Error> {
    Option::<Value>::deserialize(deserializer)?.map(|value| parse_json(value, ",")).transpose()
}

/// The size of a board. It is written `29x10`, or `14` for a square, and in JSON also `[29, 10]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    /// The number of rows.
    pub rows: usize,
    /// The number of columns.
    pub cols: usize,
}

impl FromStr for Size {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        let (rows, cols) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        let size = rows.trim().parse().ok().zip(cols.trim().parse().ok());
        size.map(|(rows, cols)| Self { rows, cols }).ok_or(SyntaxError("rows and columns, such as 14x14"))
    }
}

impl<'de> Deserialize<'de> for Size {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parse_json(Value::deserialize(deserializer)?, "x")
    }
}

/// How boards look.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Style {
    /// Each cell is drawn at random.
    Noise,
    /// Bands, rings, blobs and motifs lie over one another.
    Shapes,
}

impl Style {
    /// Every style.
    pub const ALL: &[Self] = &[Self::Noise, Self::Shapes];

    /// The name in JSON and flags.
    pub fn name(self) -> &'static str {
        match self {
            Self::Noise => "noise",
            Self::Shapes => "shapes",
        }
    }
}

/// What leaves a board's picture as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Symmetry {
    /// Nothing need do so.
    None,
    /// Swapping left and right.
    Mirror,
    /// Swapping top and bottom.
    Flip,
    /// Either swap.
    Both,
    /// Half a turn.
    Turn,
    /// A quarter of a turn.
    QuarterTurn,
}

impl Symmetry {
    /// Every symmetry.
    pub const ALL: &[Self] = &[Self::None, Self::Mirror, Self::Flip, Self::Both, Self::Turn, Self::QuarterTurn];

    /// The name in JSON and flags.
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Mirror => "mirror",
            Self::Flip => "flip",
            Self::Both => "both",
            Self::Turn => "turn",
            Self::QuarterTurn => "quarter-turn",
        }
    }
}
