//! The flags that say what a page's pixels cannot, shared by `floodq play` and the scraper.

use clap::builder::RangedU64ValueParser;
use floodq_common::limits::MAX_COLORS;
use floodq_common::{Lattice, Rules, Start};
use floodq_vision::{Crop, Hints, Size};

/// What the user knows about the board in a page.
#[derive(Clone, Debug, clap::Args)]
#[command(about = None, long_about = None)]
#[non_exhaustive]
pub struct PageBoardArgs {
    /// The rules: fixed or free [default: free for Kami's boards, else fixed]
    #[arg(long, help_heading = "Boards")]
    pub rules: Option<Rules>,
    /// The cell that fixed rules flood from: ROW,COL, center, a corner such as top-right, or best if the board is
    /// only to be solved [default: 0,0]
    #[arg(long, value_name = "CELL", help_heading = "Boards")]
    pub start: Option<Start>,
    /// Which cells touch, such as hexagons or torus [default: found in the picture]
    #[arg(long, help_heading = "Boards")]
    lattice: Option<Lattice>,
    /// The color that the board must end in: its name or shade [default: any]
    #[arg(long, value_name = "COLOR", help_heading = "Boards")]
    pub target: Option<String>,
    /// The board's rows and columns, such as 14x14, to settle a doubt
    #[arg(long, value_name = "ROWSxCOLS", help_heading = "Boards")]
    size: Option<Size>,
    /// The number of colors, to settle a doubt
    #[arg(long, value_name = "N", help_heading = "Boards")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_COLORS as u64))]
    colors: Option<usize>,
    /// The part of the picture or window to look in, in pixels
    #[arg(long, value_name = "X,Y,WIDTH,HEIGHT", help_heading = "Boards")]
    crop: Option<Crop>,
}

impl PageBoardArgs {
    /// The flags that help to read the picture.
    pub fn hints(&self) -> Hints {
        let mut hints = Hints::default();
        (hints.size, hints.colors, hints.crop, hints.lattice) = (self.size, self.colors, self.crop, self.lattice);
        hints
    }
}
