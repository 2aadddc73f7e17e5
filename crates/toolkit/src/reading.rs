//! A board as it was read, in the JSON that the API and the page share.

use floodq_common::{Assumption, Board, Cell, Doubt};
use floodq_vision::Crop;
use serde::Serialize;

use crate::Input;

pub(crate) const SEVERAL_BOARDS: &str = "several_boards";

/// A board as it was read.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Reading {
    /// The board, with the overrides applied.
    pub board: Board,
    /// From 0 to 1. Text is always 1.
    pub confidence: f32,
    /// The cells that may have been misread.
    pub doubtful: Vec<Cell>,
    /// Every doubt, for people.
    pub warnings: Vec<String>,
    /// Every doubt, with the options that may settle it.
    pub doubts: Vec<Doubt>,
    /// The settings that nothing in the picture gave.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub assumed: Vec<Assumption>,
    /// Whether `assumed` holds the rules.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub rules_guessed: bool,
    /// Whether the text holds other boards besides this one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub more: bool,
    /// Where the board lies, if it came from a picture.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub area: Option<Area>,
    /// The board's corners in a picture, as `[x, y]` in pixels, clockwise from the top left.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub corners: Option<[[i32; 2]; 4]>,
}

/// A rectangle, in pixels from the top left of a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Area {
    /// Pixels from the left.
    pub x: u32,
    /// Pixels from the top.
    pub y: u32,
    /// The width in pixels.
    pub width: u32,
    /// The height in pixels.
    pub height: u32,
}

impl Input {
    /// The board and its doubts, for a front end to show.
    pub fn to_reading(&self) -> Reading {
        let (job, seen) = (&self.job, self.picture.as_ref().map(|seen| &seen.reading));
        let bounds = seen.map(|seen| seen.geometry.bounds());
        Reading {
            board: job.board.clone(),
            confidence: seen.map_or(1.0, |seen| seen.confidence),
            doubtful: seen.map(|seen| seen.doubtful.clone()).unwrap_or_default(),
            warnings: job.warnings.clone(),
            doubts: job.doubts.clone(),
            assumed: job.assumed.clone(),
            rules_guessed: job.assumed.contains(&Assumption::Rules),
            more: job.doubts.iter().any(|doubt| doubt.kind == SEVERAL_BOARDS),
            corners: seen.map(|seen| seen.geometry.corners().0),
            area: bounds.map(|Crop { x, y, width, height }| Area { x, y, width, height }),
        }
    }
}
