//! Reads one screenshot, with the page's layout as a second opinion on where the board is.

use serde::Deserialize;

use super::geometry::{Rect, cell_side};
use crate::vision::{Hints, Picture, Reading, Size, VisionError};

/// A part of the page that is laid out as a board could be.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub(super) struct Area {
    pub rect: Rect,
    /// The rows and columns, if it is a grid of elements.
    pub size: Option<(usize, usize)>,
    /// Whether a box with scroll bars of its own hides some of it.
    pub is_clipped: bool,
}

impl Area {
    fn size(&self) -> Option<Size> {
        self.size.map(|(rows, cols)| Size::new(rows, cols))
    }

    /// Whether all of it can be seen in `frame`.
    pub fn is_whole(&self, frame: &Picture) -> bool {
        !self.is_clipped && self.rect.share_in(frame.into()) > 0.98
    }

    pub fn holds(&self, reading: &Reading) -> bool {
        Rect::from(reading.geometry.bounds()).share_in(self.rect) > 0.6
    }

    /// Whether `reading` has another size, or takes in something beside the area, such as a row of buttons.
    fn contradicts(&self, reading: &Reading) -> bool {
        let inner = Rect::from(reading.geometry.bounds()).grown(-cell_side(&reading.geometry) / 2.0);
        self.size().is_some_and(|size| size != reading.geometry.size()) || inner.share_in(self.rect) < 0.999
    }
}

/// The board in `frame`, if it has one. `selected` is where a profile says that it is.
pub(super) fn read(
    frame: &Picture,
    areas: &[Area],
    selected: Option<Rect>,
    hints: &Hints,
) -> Result<Option<Reading>, VisionError> {
    let window = Rect::from(frame);
    let within = |rect: Rect, size: Option<Size>| {
        let mut narrowed = *hints;
        (narrowed.crop, narrowed.size) = (Some(rect.meet(window).into()), hints.size.or(size));
        frame.read(&narrowed).ok().filter(has_moves_left)
    };
    let found = selected.filter(|_| hints.crop.is_none()).and_then(|rect| within(rect.grown(4.0), None));
    let found = match found.map_or_else(|| frame.read(hints), Ok) {
        Ok(reading) => Some(reading).filter(has_moves_left),
        Err(VisionError::NoBoard) => None,
        Err(error) => return Err(error),
    };
    if hints.crop.is_some() {
        return Ok(found);
    }

    let mut whole = areas.iter().filter(|area| area.is_whole(frame));
    let Some(mut reading) = found else {
        return Ok(whole.find_map(|area| within(area.rect, area.size()).filter(is_convincing)));
    };
    if let Some(area) = whole.find(|area| area.holds(&reading))
        && (area.contradicts(&reading) || !reading.warnings.is_empty())
        && let Some(second) = within(area.rect, area.size())
        && (second.warnings.is_empty() || second.confidence > reading.confidence)
    {
        reading = second;
    }
    if areas.iter().any(|area| area.is_clipped && area.holds(&reading)) {
        reading.warnings.push("the board scrolls inside a box, which may hide some of its cells".into());
        reading.confidence = reading.confidence.min(0.5);
    }
    Ok(Some(reading))
}

/// A board of one color is a placeholder, or a game that is over.
fn has_moves_left(reading: &Reading) -> bool {
    reading.board.palette.len() > 1
}

/// A calendar is a grid too. Where the pixels alone showed no board, a reading must be beyond doubt and colorful.
fn is_convincing(reading: &Reading) -> bool {
    let cells = reading.board.rows.concat();
    let is_common = |color: &&char| cells.matches(**color).count() * 16 >= cells.chars().count();
    reading.warnings.is_empty() && reading.board.palette.keys().filter(is_common).count() >= 3
}

/// Whether two readings show the same board in the same place.
pub(super) fn agree(one: &Reading, other: &Reading) -> bool {
    let [here, there] = [one, other].map(|reading| Rect::from(reading.geometry.bounds()));
    let is_still = here.center().distance(there.center()) < cell_side(&one.geometry) / 10.0;
    let is_unfaded = other.board.palette.iter().all(|(&color, swatch)| {
        let nearest = swatch.shade().and_then(|shade| one.nearest_color(shade));
        nearest.is_some_and(|(earlier, distance)| earlier == color && distance < 2.0)
    });
    one.board.rows == other.board.rows && is_still && is_unfaded
}
