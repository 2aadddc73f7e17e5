//! Reads one screenshot, with the page's layout as a second opinion on where the board is.

use floodq_common::{Doubt, Lattice};
use floodq_vision::{Hints, Picture, Reading, Size, VisionError};
use serde::Deserialize;

use super::geometry::{Rect, cell_side};

/// A part of the page that is laid out as a board could be.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub(super) struct Area {
    pub rect: Rect,
    /// The rows and columns, if it is a grid of elements.
    pub size: Option<(usize, usize)>,
    /// Whether a box with scroll bars of its own hides some of it.
    pub is_clipped: bool,
    /// Whether it is a frame of another origin, which may hold more than a board.
    pub is_frame: bool,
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

    /// Why the area may hold cells that `reading` lacks.
    fn hides(&self, reading: &Reading, window: Rect) -> Option<&'static str> {
        let side = cell_side(&reading.geometry);
        let with_next_cells = Rect::from(reading.geometry.bounds()).grown(side).intersection(self.rect);
        if self.is_clipped {
            Some("the board scrolls inside a box, which may hide some of its cells")
        } else if with_next_cells.share_in(window.grown(side / 4.0)) < 0.999 {
            Some("the board may go on beyond the edge of the browser's window")
        } else {
            None
        }
    }

    /// Whether `reading` has spread from the area over the page around it, as if that were a color.
    fn lies_in(&self, reading: &Reading) -> bool {
        let is_several_cells = self.rect.width.min(self.rect.height) > 1.5 * cell_side(&reading.geometry);
        (is_several_cells || self.size.is_some()) && self.rect.share_in(reading.geometry.bounds().into()) > 0.6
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
    // A crop with a size is read as exactly that grid, so the size goes only with a grid of elements, never with a box
    // that may have padding.
    let within = |rect: Rect, size: Option<Size>| {
        let mut narrowed = *hints;
        narrowed.crop = Some(rect.intersection(window).into());
        narrowed.size = size.map(|own| hints.size.unwrap_or(own));
        let has_wanted_size = |reading: &Reading| hints.size.is_none_or(|size| size == reading.geometry.size());
        frame.read(&narrowed).ok().filter(has_wanted_size).filter(|reading| is_game(reading, hints))
    };
    let found = selected.filter(|_| hints.crop.is_none()).and_then(|rect| within(rect.grown(4.0), None));
    let found = match found.map_or_else(|| frame.read(hints), Ok) {
        Ok(reading) => Some(reading).filter(|reading| is_game(reading, hints)),
        Err(VisionError::NoBoard) => None,
        Err(error) => return Err(error),
    };
    if hints.crop.is_some() {
        return Ok(found);
    }

    let whole = || areas.iter().filter(|area| area.is_whole(frame));
    let by_layout = || whole().find_map(|area| within(area.rect, area.size()).filter(is_convincing));
    let Some(mut reading) = found else { return Ok(by_layout()) };
    let is_doubtful = is_in_doubt(&reading);
    let second = match whole().find(|area| area.holds(&reading) || area.lies_in(&reading)) {
        Some(area) if is_doubtful || area.contradicts(&reading) => within(area.rect, area.size()),
        None if is_doubtful => by_layout(),
        _ => None,
    };
    if let Some(second) = second.filter(|second| !is_in_doubt(second) || second.confidence > reading.confidence) {
        reading = second;
    }
    if let Some(cause) = areas.iter().filter(|area| area.holds(&reading)).find_map(|area| area.hides(&reading, window))
    {
        reading.doubts.push(Doubt::blocking("clipped", cause));
        reading.confidence = reading.confidence.min(0.5);
    }
    Ok(Some(reading))
}

fn is_in_doubt(reading: &Reading) -> bool {
    reading.doubts.iter().any(|doubt| doubt.blocking)
}

/// A board of one color is a placeholder, or a game that is over. Any page is patches of color, so those count as a
/// graph only if one was asked for.
fn is_game(reading: &Reading, hints: &Hints) -> bool {
    let is_graph = |lattice| lattice == Some(Lattice::Graph);
    reading.board.palette.len() > 1 && (!is_graph(reading.board.lattice) || is_graph(hints.lattice))
}

/// A calendar is a grid too. Where the pixels alone showed no board, a reading must be beyond doubt and colorful.
fn is_convincing(reading: &Reading) -> bool {
    let cells = reading.board.rows.concat();
    let is_common = |color: &&char| cells.matches(**color).count() * 16 >= cells.chars().count();
    !is_in_doubt(reading) && reading.board.palette.keys().filter(is_common).count() >= 3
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

#[cfg(test)]
mod tests {
    use super::*;

    /// Six rows of six cells of 40 pixels, from 40,40 on a white page.
    fn page(height: u32) -> Picture {
        let shades = [[217, 66, 58], [58, 112, 217], [63, 166, 83], [240, 208, 64]];
        let pixels = (0..320 * height as usize).flat_map(|index| match (index / 320 / 40, index % 320 / 40) {
            (row @ 1..=6, col @ 1..=6) => shades[(row * row + 3 * col + row * col / 3) % 4],
            _ => [255; 3],
        });
        Picture::from_rgb(320, height, pixels.collect()).unwrap()
    }

    #[test]
    fn the_layout_trims_a_reading_that_takes_in_its_surroundings() {
        let size = |areas: &[Area]| read(&page(320), areas, None, &Hints::default()).unwrap().unwrap().geometry.size();
        let grid = |rows: usize, cols: usize| {
            let rect = Rect { x: 40.0, y: 40.0, width: 40.0 * cols as f32, height: 40.0 * rows as f32 };
            Area { rect, size: Some((rows, cols)), is_clipped: false, is_frame: false }
        };
        assert_eq!(size(&[]), Size::new(6, 6));
        assert_eq!([size(&[grid(5, 6)]), size(&[grid(4, 4)])], [Size::new(5, 6), Size::new(4, 4)]);
    }

    #[test]
    fn a_board_that_may_have_hidden_cells_is_blocked() {
        let refusal = |picture_height: u32, is_clipped| {
            let rect = Rect { x: 40.0, y: 40.0, width: 240.0, height: 900.0 };
            let area = Area { rect, size: None, is_clipped, is_frame: false };
            let reading = read(&page(picture_height), &[area], None, &Hints::default()).unwrap().unwrap();
            reading.to_job().refusal(floodq_common::Cure::to_string).unwrap_or_default()
        };
        assert!(refusal(320, true).contains("scrolls inside a box"));
        assert!(refusal(280, false).contains("beyond the edge"));
        assert_eq!(refusal(320, false), "");
    }
}
