//! The flags that say how to read a board, for every command and program that reads one.

use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use floodq_common::limits::MAX_COLORS;
use floodq_common::{Cure, Lattice, Rules, Start};
use floodq_format::{self as format, Format};
use floodq_toolkit::Options;
use floodq_vision::{Corners, Crop, Size};

/// What overrides a board's own settings, and what helps to read a picture.
#[derive(Clone, Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct BoardArgs {
    /// Read text as this format [default: found from the content]
    #[arg(long, value_parser = one_of(Format::ALL, Format::name), ignore_case = true, help_heading = "Boards")]
    format: Option<Format>,
    /// fixed: each move recolors the start's region (Color Flood). free: any region (Kami) [default: the board's]
    #[arg(long, value_parser = one_of(Rules::ALL, Rules::name), ignore_case = true, help_heading = "Boards")]
    rules: Option<Rules>,
    /// Where fixed rules flood from: ROW,COL counted from 0, center, top-left, top-right, bottom-left, bottom-right, or
    /// best for whichever takes fewest moves [default: the board's, or 0,0]
    #[arg(long, value_name = "CELL", help_heading = "Boards")]
    start: Option<Start>,
    /// In a game for two, the cell of the player who moves second [default: the corner opposite the start]
    #[arg(long, value_name = "CELL", help_heading = "Boards")]
    opponent: Option<Start>,
    /// Which cells touch [default: the board's]
    #[arg(long, value_parser = one_of(Lattice::ALL, Lattice::name), ignore_case = true, help_heading = "Boards")]
    lattice: Option<Lattice>,
    /// The pairs of columns that touch in a graph, such as "0-1 1-2"
    #[arg(long, value_name = "PAIRS", value_parser = format::parse_edges, help_heading = "Boards")]
    edges: Option<Edges>,
    /// The color that the board must end in: its character, name or shade [default: the board's, or any]
    #[arg(long, value_name = "COLOR", help_heading = "Boards")]
    target: Option<String>,
    /// The moves that the game allows [default: the board's]
    #[arg(long, value_name = "N", help_heading = "Boards")]
    quota: Option<u32>,
    /// Take each board as it was read, even if a doubt could change the puzzle
    #[arg(long, help_heading = "Boards")]
    accept_doubts: bool,

    /// The board's size, if it is misread [default: found in the picture]
    #[arg(long, value_name = "ROWSxCOLS", help_heading = "Pictures")]
    size: Option<Size>,
    /// The number of colors, if it is misread [default: found in the picture]
    #[arg(long, value_name = "N", help_heading = "Pictures")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_COLORS as u64))]
    colors: Option<usize>,
    /// Look only in this part of the picture, in pixels from its top left
    #[arg(long, value_name = "X,Y,WIDTH,HEIGHT", help_heading = "Pictures")]
    crop: Option<Crop>,
    /// The corners of a tilted board, in pixels, clockwise from its top left
    #[arg(long, value_name = "X,Y,X,Y,X,Y,X,Y", allow_hyphen_values = true, help_heading = "Pictures")]
    #[arg(conflicts_with = "crop")]
    corners: Option<Corners>,
    /// A color that is an obstacle, and no cell: its character, name or shade. May be repeated
    #[arg(long, value_name = "COLOR", help_heading = "Pictures")]
    blank: Vec<String>,
}

/// Under this name clap takes the list as one value, and not as a flag that is repeated.
type Edges = Vec<[usize; 2]>;

impl BoardArgs {
    /// The same for the library, with cures written as flags.
    pub fn options(&self) -> Options {
        let mut options = Options {
            format: self.format,
            rules: self.rules,
            start: self.start,
            opponent: self.opponent,
            lattice: self.lattice,
            edges: self.edges.clone(),
            target: self.target.clone(),
            quota: self.quota,
            accept_doubts: self.accept_doubts,
            blanks: self.blank.clone(),
            spell: as_flag,
            ..Options::default()
        };
        options.hints.size = self.size;
        options.hints.colors = self.colors;
        options.hints.crop = self.crop;
        options.hints.corners = self.corners;
        options
    }
}

fn as_flag(cure: &Cure) -> String {
    match &cure.value {
        _ if cure.option == Cure::ACCEPT_DOUBTS => "--accept-doubts".into(),
        Some(value) if value.contains([' ', '#']) => format!("--{} \"{value}\"", cure.option),
        Some(value) => format!("--{} {value}", cure.option),
        None => format!("--{}", cure.option),
    }
}

/// Parses one of `choices` by name, so that help and completions list them.
pub fn one_of<T>(choices: &[T], name: fn(T) -> &'static str) -> impl TypedValueParser<Value = T>
where
    T: std::str::FromStr<Err: std::error::Error + Send + Sync + 'static> + Copy + Send + Sync + 'static,
{
    PossibleValuesParser::new(choices.iter().copied().map(name)).try_map(|text| text.parse())
}

#[cfg(test)]
mod tests {
    use clap::Args;

    use super::*;

    #[test]
    fn every_option_has_a_flag_of_its_name() {
        let command = BoardArgs::augment_args(clap::Command::new("floodq"));
        let flags: Vec<_> =
            command.get_arguments().filter_map(clap::Arg::get_long).map(|flag| flag.replace('-', "_")).collect();
        assert_eq!(flags, Options::NAMES);
    }
}
