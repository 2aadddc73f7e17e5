//! Boards from pictures and live pages.

use std::io::Read;

use floodq_browser::{self as browser, Site};
use floodq_common::limits::MAX_COLORS;
use floodq_vision::{Crop, Hints, MAX_PICTURE_BYTES, Picture, Reading, Size};

#[derive(Clone, Debug, clap::Args)]
pub(super) struct PictureArgs {
    /// The board's size, if it is misread [default: found in the picture]
    #[arg(long, value_name = "ROWSxCOLS", help_heading = "Pictures")]
    size: Option<Size>,
    /// The number of colors, if it is misread [default: found in the picture]
    #[arg(long, value_name = "N", help_heading = "Pictures")]
    #[arg(value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(1..=MAX_COLORS as u64))]
    colors: Option<usize>,
    /// Look only in this part of the picture, in pixels from its top left
    #[arg(long, value_name = "X,Y,WIDTH,HEIGHT", help_heading = "Pictures")]
    crop: Option<Crop>,
    #[command(flatten)]
    page: browser::Options,
}

/// A picture, and the board seen in it.
pub struct Sight {
    picture: Picture,
    pub reading: Reading,
}

impl Sight {
    /// The picture as a PNG file, with what was read drawn over it.
    pub fn overlay(&self) -> Vec<u8> {
        self.reading.overlay(&self.picture).to_png()
    }
}

impl PictureArgs {
    fn hints(&self) -> Hints {
        let mut hints = Hints::default();
        (hints.size, hints.colors, hints.crop) = (self.size, self.colors, self.crop);
        hints
    }

    pub fn read(&self, source: impl Read) -> anyhow::Result<Sight> {
        let mut bytes = Vec::new();
        // One byte past the limit is enough for the decoder to refuse.
        source.take(MAX_PICTURE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        let picture = Picture::decode(&bytes)?;
        Ok(Sight { reading: picture.read(&self.hints())?, picture })
    }

    pub fn capture(&self, site: &Site) -> Result<Sight, browser::Error> {
        let capture = browser::capture_blocking(site, &self.page, &self.hints())?;
        Ok(Sight { picture: capture.screenshot, reading: capture.reading })
    }
}
