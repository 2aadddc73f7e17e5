//! What levels to make.

use floodq_common::{Lattice, Rules, Start, named_enum};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use crate::seed::parse_seed;
use crate::size::{Size, Sizes};
use crate::span::{Span, parse_json};

/// The settings of [`generate`](crate::generate()). The default makes one board of 14x14 random cells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Recipe {
    /// The rows and columns: by default 14x14, and 7x8 for two players. A range grows from the first board to the last.
    #[cfg_attr(feature = "schema", schemars(with = "Option<String>"))]
    pub size: Option<Sizes>,
    /// How many colors: by default the palette's, or else 6, and 4 for shapes. A range grows as sizes do.
    #[cfg_attr(feature = "schema", schemars(with = "Option<String>"))]
    pub colors: Option<Span<usize>>,
    /// The colors, in order. Each is a name such as `teal`, a code such as `#5bbfba`, or `NAME=CODE`.
    #[serde(deserialize_with = "list")]
    pub palette: Vec<String>,
    /// By default those that the lattice implies.
    pub rules: Option<Rules>,
    /// By default squares.
    pub lattice: Option<Lattice>,
    /// Where fixed rules flood from, or the first player's cell.
    #[serde(deserialize_with = "read_start", serialize_with = "write_start")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<String>"))]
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
    #[cfg_attr(feature = "schema", schemars(with = "Option<String>"))]
    pub regions: Option<Span<usize>>,
    /// The fewest moves that a board needs.
    #[cfg_attr(feature = "schema", schemars(with = "Option<String>"))]
    pub optimum: Option<Span<usize>>,
    /// The difficulty that [`rate`](crate::rate()) gives a board with the seed 0.
    #[cfg_attr(feature = "schema", schemars(with = "Option<String>"))]
    pub difficulty: Option<Span<f64>>,
    /// How many boards to make.
    pub count: u64,
    /// The same seed gives the same boards, as long as no search meets its limits. In JSON it may be a date.
    #[serde(deserialize_with = "seed")]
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
            size: None,
            colors: None,
            palette: Vec::new(),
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
    pub(crate) fn is_for_two(&self) -> bool {
        self.rules == Some(Rules::TwoPlayer)
    }

    /// The size of the board at this `place` in the series, from 0.
    pub fn size_at(&self, place: u64) -> Size {
        let usual = if self.is_for_two() { Size { rows: 7, cols: 8 } } else { Size { rows: 14, cols: 14 } };
        let Sizes { first, last } = self.size.unwrap_or(usual.into());
        Size { rows: self.grown(first.rows, last.rows, place), cols: self.grown(first.cols, last.cols, place) }
    }

    pub(crate) fn colors_at(&self, place: u64) -> usize {
        let usual = match self.palette.len() {
            0 if self.style == Style::Shapes => 4,
            0 => 6,
            given => given,
        };
        self.colors.map_or(usual, |Span { min, max }| self.grown(min, max.unwrap_or(usual).max(min), place))
    }

    /// The number from `first` to `last` for this `place`. Each gets an equal share of the places, and both ends get one.
    pub(crate) fn grown(&self, first: usize, last: usize, place: u64) -> usize {
        let (steps, place, count) = (last.saturating_sub(first) as u128, u128::from(place), u128::from(self.count));
        let step = if count > steps { place * (steps + 1) / count } else { place * steps / (count.max(2) - 1) };
        first + step as usize
    }

    /// Whether a board is fit only if its optimum is proven.
    pub(crate) fn needs_proof(&self) -> bool {
        self.optimum.is_some() || self.difficulty.is_some() || self.pack
    }
}

fn read_start<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Start>, D::Error> {
    Option::<Value>::deserialize(deserializer)?.map(|value| parse_json(value, ",")).transpose()
}

fn write_start<S: Serializer>(start: &Option<Start>, serializer: S) -> Result<S::Ok, S::Error> {
    start.map(|start| start.to_string()).serialize(serializer)
}

fn seed<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    let text: String = parse_json(Value::deserialize(deserializer)?, ",")?;
    parse_seed(&text).map_err(|error| D::Error::custom(format!("{text:?}: {error}")))
}

/// A list, or one text with commas.
fn list<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::String(text) => Ok(text.split(',').map(String::from).collect()),
        other => Vec::deserialize(other).map_err(D::Error::custom),
    }
}

named_enum! {
    /// How boards look.
    pub enum Style as "style" {
        /// Each cell is drawn at random.
        Noise = "noise",
        /// Bands, rings, blobs and motifs lie over one another.
        Shapes = "shapes",
    }
}

named_enum! {
    /// What leaves a board's picture as it is.
    pub enum Symmetry as "symmetry" {
        /// Nothing need do so.
        None = "none",
        /// Swapping left and right.
        Mirror = "mirror",
        /// Swapping top and bottom.
        Flip = "flip",
        /// Either swap.
        Both = "both",
        /// Half a turn.
        Turn = "turn",
        /// A quarter of a turn.
        QuarterTurn = "quarter-turn",
    }
}
