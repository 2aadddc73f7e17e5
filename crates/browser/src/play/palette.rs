//! Finds a game's color buttons: a set of like shapes beside the board, one for each color.

use floodq_common::colors::label_shade;
use floodq_vision::{Crop, Picture};
use serde::Deserialize;

use super::color::{BoardColors, Color};
use crate::geometry::{Point, Rect};

/// Blobs are traced on every second pixel.
const STRIDE: u32 = 2;
/// How far any channel of a blob's pixel may be from a board color.
const BLOB_TOLERANCE: u8 = 26;
const SMALLEST_SIDE: f32 = 9.0;
const LARGEST_SIDE: f32 = 420.0;
const MAX_BUTTONS: usize = 300;
/// How far in CIELAB a button may be from the color that it plays, and how far the color in its label may be.
const SHADE_TOLERANCE: f32 = 30.0;
const NAME_TOLERANCE: f32 = 70.0;

/// An element that looks as if it could be pressed.
#[derive(Deserialize)]
pub(super) struct Control {
    rect: Rect,
    name: String,
}

impl Control {
    pub fn moved(self, by: Point) -> Self {
        Self { rect: self.rect.moved(by), ..self }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Button {
    pub rect: Rect,
    shade: Color,
    /// The color that its label names.
    named: Option<Color>,
    is_control: bool,
}

impl Button {
    fn at(frame: &Picture, rect: Rect) -> Self {
        let shade = Color::of(frame, rect.grown(-0.18 * rect.width.min(rect.height)));
        Self { rect, shade, named: None, is_control: false }
    }

    /// Whether it still looks as it did when it was found.
    pub fn is_in(&self, frame: &Picture) -> bool {
        Self::at(frame, self.rect).shade.distance(self.shade) < 5.0
    }

    /// What speaks against this being the button of `color`, unless it cannot be.
    fn doubt(&self, color: Color) -> Option<f32> {
        let by_name = self.named.map(|named| named.distance(color)).filter(|&distance| distance < NAME_TOLERANCE);
        let by_shade = Some(self.shade.distance(color)).filter(|&distance| distance < SHADE_TOLERANCE);
        [by_shade, by_name.map(|distance| 10.0 + distance / 4.0)].into_iter().flatten().reduce(f32::min)
    }

    fn is_like(&self, other: &Self) -> bool {
        let ratio = |one: f32, other: f32| one.max(other) / one.min(other);
        // Labels make buttons of different widths.
        let widths = if self.is_control { 2.5 } else { 1.45 };
        self.is_control == other.is_control
            && ratio(self.rect.height, other.rect.height) < 1.45
            && ratio(self.rect.width, other.rect.width) < widths
    }
}

#[derive(Clone, Debug)]
pub(super) struct Palette {
    buttons: Vec<(char, Button)>,
    doubt: f32,
}

impl Palette {
    pub fn button(&self, color: char) -> Option<Button> {
        self.buttons.iter().find(|(played, _)| *played == color).map(|&(_, button)| button)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        let is_shared = |rect: Rect| other.buttons.iter().any(|(_, button)| button.rect.contains(rect.center()));
        self.buttons.iter().any(|(_, button)| is_shared(button.rect))
    }

    /// Pairs each color with a button like `anchor`, the surest pairs first.
    fn around(anchor: &Button, all: &[Button], colors: &BoardColors) -> Self {
        let mut pairs = Vec::new();
        for button in all.iter().filter(|button| button.is_like(anchor)) {
            let apart = button.rect.center().distance(anchor.rect.center()) / 100.0;
            pairs.extend(
                colors.0.iter().filter_map(|&(color, shade)| Some((button.doubt(shade)? + apart, color, button))),
            );
        }
        pairs.sort_by(|one, other| one.0.total_cmp(&other.0));
        // A missing button counts as the worst of matches, and a mere patch of color as a fair one.
        let mut palette = Self { buttons: Vec::new(), doubt: 2.0 * SHADE_TOLERANCE * colors.0.len() as f32 };
        for (doubt, color, &button) in pairs {
            let is_taken =
                |(played, taken): &(char, Button)| *played == color || taken.rect.contains(button.rect.center());
            if !palette.buttons.iter().any(is_taken) {
                palette.buttons.push((color, button));
                palette.doubt += doubt + if button.is_control { 0.0 } else { 12.0 } - 2.0 * SHADE_TOLERANCE;
            }
        }
        palette
    }
}

/// The sets of buttons that have at least `needed` of the colors, likeliest first.
pub(super) fn find(
    frame: &Picture,
    board: Rect,
    controls: &[Control],
    colors: &BoardColors,
    needed: usize,
) -> Vec<Palette> {
    let controls = controls.iter().map(|Control { rect, name }| {
        let named = name.split(|letter: char| !letter.is_alphabetic()).find_map(label_shade);
        Button { named: named.map(Color::new), is_control: true, ..Button::at(frame, *rect) }
    });
    let could_be = |button: &Button| {
        let (rect, sides) = (button.rect, SMALLEST_SIDE..LARGEST_SIDE);
        sides.contains(&rect.width)
            && sides.contains(&rect.height)
            && rect.share_in(board) < 0.3
            && Rect::from(frame).contains(rect.center())
            && colors.0.iter().any(|&(_, shade)| button.doubt(shade).is_some())
    };
    let blobs = blobs(frame, board, colors).into_iter().map(|rect| Button::at(frame, rect));
    let buttons: Vec<Button> = controls.chain(blobs).filter(could_be).take(MAX_BUTTONS).collect();

    let mut all: Vec<Palette> = buttons.iter().map(|anchor| Palette::around(anchor, &buttons, colors)).collect();
    all.retain(|palette| palette.buttons.len() >= needed);
    all.sort_by(|one, other| one.doubt.total_cmp(&other.doubt));
    let mut distinct: Vec<Palette> = Vec::new();
    for palette in all {
        if !distinct.iter().any(|better| better.overlaps(&palette)) {
            distinct.push(palette);
        }
    }
    distinct
}

/// The bounds of each solid patch of a board color outside the board. A canvas has no elements to ask about.
fn blobs(frame: &Picture, board: Rect, colors: &BoardColors) -> Vec<Rect> {
    let (cols, rows) = (frame.width() / STRIDE, frame.height() / STRIDE);
    let color_at = |index: u32| {
        let (x, y) = (index % cols * STRIDE, index / cols * STRIDE);
        let pixel = frame.pixel(x, y).filter(|_| !board.contains(Point { x: x as f32, y: y as f32 }))?;
        let gap = |shade: &Color| (0..3).map(|channel| shade.rgb[channel].abs_diff(pixel[channel])).max();
        let (gap, color) = colors.0.iter().map(|(color, shade)| (gap(shade), *color)).min()?;
        (gap? <= BLOB_TOLERANCE).then_some(color)
    };
    let mut unclaimed: Vec<Option<char>> = (0..rows * cols).map(color_at).collect();
    let mut found = Vec::new();
    for first in 0..rows * cols {
        let Some(color) = unclaimed[first as usize].take() else { continue };
        let mut pending = vec![(first % cols, first / cols)];
        let (mut left, mut right, top, mut bottom, mut count) = (cols, 0, first / cols, 0, 0);
        while let Some((x, y)) = pending.pop() {
            (left, right, bottom, count) = (left.min(x), right.max(x), bottom.max(y), count + 1);
            for (x, y) in [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)] {
                if x < cols && y < rows && unclaimed[(y * cols + x) as usize].take_if(|own| *own == color).is_some() {
                    pending.push((x, y));
                }
            }
        }
        let (width, height) = (right - left + 1, bottom - top + 1);
        // Letters and outlines fill less of their bounds than a disc with a label does.
        if 20 * count >= 11 * width * height {
            found.push(Crop::new(left * STRIDE, top * STRIDE, width * STRIDE, height * STRIDE).into());
        }
    }
    found
}
