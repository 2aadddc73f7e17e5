//! Checks the board that was found against the rest of the picture: its buttons, its marks, and each cell's pixels.

mod buttons;
mod cells;
mod marks;
mod obstacles;
mod rim;
mod thresholds;

use floodq_common::limits::MAX_COLORS;

use self::buttons::Palette;
use self::marks::Marks;
use self::thresholds::{
    BUTTON_LEAD, COVERED_CELLS, DARK_BUTTON, FOREIGN_MARKS, LIGHTNESS_GAP, MAX_KEYPAD_CELLS, MAX_PENCIL_CELLS,
    MIN_PAPER_BORDERS, SURELY_FOREIGN_MARKS,
};
use crate::candidate::Candidate;
use crate::colors::cell_color::CellColor;
use crate::colors::lab::Lab;
use crate::colors::thresholds::{CLOSE_COLORS, DISTINCT};
use crate::flaw::Flaw;
use crate::hints::{Crop, Hints};
use crate::picture::Picture;
use crate::stats;

/// What the picture tells of the game, apart from the colors of the cells.
#[derive(Default)]
pub struct Evidence {
    /// A cell of the one region that the game has marked.
    pub marked: Option<usize>,
    /// The shades of the buttons that play none of the board's colors.
    pub unused_buttons: Vec<Lab>,
}

/// Corrects the candidate's colors and doubts. `None` if it is plainly the board of another kind of puzzle.
pub fn weigh(picture: &Picture, area: Crop, candidate: &mut Candidate, hints: &Hints) -> Option<Evidence> {
    if candidate.graph.is_some() {
        return Some(Evidence::default());
    }
    if let Some(flaw) = rim::check(picture, area, candidate).filter(|_| hints.size.is_none()) {
        candidate.add_flaw(flaw);
    }
    let palette = Palette::find(picture, candidate);
    obstacles::settle(picture, candidate, &palette, hints.colors);
    let marks = Marks::new(picture, candidate);
    let marked = marks.marked_region(&candidate.regions());
    if marked.is_none() {
        weigh_marks(candidate, &marks, hints)?;
    }
    match hints.colors {
        Some(count) => meet_count(picture, candidate, &palette, count),
        None => weigh_colors(picture, candidate, &palette),
    }
    candidate.doubtful.extend(cells::partly_hidden(picture, candidate));
    if !candidate.flaws.contains(&Flaw::Misfit) {
        for cell in cells::settled(picture, candidate, &palette) {
            candidate.doubtful.remove(&cell);
        }
    }
    if candidate.doubtful.len() >= COVERED_CELLS {
        candidate.add_flaw(Flaw::Covered);
    }
    Some(Evidence { marked, unused_buttons: palette.unused(candidate) })
}

/// Parts the colors that only symbols tell apart, and doubts a board whose marks are no part of a flood game.
fn weigh_marks(candidate: &mut Candidate, marks: &Marks, hints: &Hints) -> Option<()> {
    let cells = candidate.colored_cells().count();
    let (odd, inked, groups) = (marks.odd(candidate), marks.inked(), marks.other_symbols(candidate));
    let colors = candidate.colors.len() + groups.len();
    let unexplained = odd.len().saturating_sub(groups.iter().map(Vec::len).sum());
    let are_symbols = !groups.is_empty() && unexplained <= 2 && colors <= MAX_COLORS;
    let odd_share = odd.len() as f32 / cells as f32;
    let is_keypad = cells <= MAX_KEYPAD_CELLS && inked.len() > 1;
    let is_pencil_puzzle = cells <= MAX_PENCIL_CELLS && (cells..3 * cells).contains(&(4 * inked.len()));
    if are_symbols && hints.colors.map_or(inked.len() + 2 >= cells, |count| count == colors) {
        groups.iter().for_each(|group| candidate.split_off(group));
    } else if hints.colors.is_some() {
        // The user has said what the colors are, so the marks mean nothing.
    } else if odd_share > SURELY_FOREIGN_MARKS && candidate.vivid_colors() < 2 && hints.size.is_none() {
        return None;
    } else if are_symbols {
        candidate.add_flaw(Flaw::Symbols(colors));
    } else if odd_share > FOREIGN_MARKS || is_keypad || is_pencil_puzzle {
        candidate.add_flaw(Flaw::Marks);
    }
    Some(())
}

/// Sorts the cells into as many colors as the user gave, with a flaw if the picture does not have so many.
fn meet_count(picture: &Picture, candidate: &mut Candidate, palette: &Palette, count: usize) {
    let (seen, buttons) = (candidate.colors.len(), palette.buttons(candidate));
    let mut counted = candidate.clone();
    counted.sort_into(picture, count);
    let is_forced = count > seen && counted.separation < DISTINCT && counted.closest_colors() < CLOSE_COLORS;
    if counted.colors.len() == count && !is_forced {
        *candidate = counted;
    } else if palette.shades.len() != count || buttons.contains(&None) {
        // With the whole palette in view, the missing colors are known to have been played away.
        candidate.add_flaw(Flaw::OtherCount(count));
    }
}

/// Settles or raises doubts about the number of colors.
fn weigh_colors(picture: &Picture, candidate: &mut Candidate, palette: &Palette) {
    if let Some(Merged { pairs, is_sure }) = merged_color(picture, candidate, palette) {
        let mut finer = candidate.clone();
        finer.sort_into(picture, candidate.colors.len() + 1);
        let is_parted = stats::share(&pairs, |&[one, other]| finer.cells[one] != finer.cells[other]) > 0.9;
        if is_parted && is_sure {
            *candidate = finer;
        } else if is_parted || is_sure {
            candidate.add_flaw(Flaw::MixedColor);
            return;
        }
    }
    let buttons = palette.buttons(candidate);
    let is_whole_palette = buttons.len() == palette.shades.len() && !buttons.contains(&None);
    candidate.flaws.retain(|flaw| match *flaw {
        Flaw::CloseColors(one, other) => buttons[one].is_none() || buttons[other].is_none(),
        Flaw::MixedColor | Flaw::Blurred => !is_whole_palette,
        _ => true,
    });
}

/// Two colors that seem to have been taken for one.
struct Merged {
    /// Cells that should differ.
    pairs: Vec<[usize; 2]>,
    /// Whether uneven light cannot be the cause.
    is_sure: bool,
}

/// A color of which some cells have a button of their own, or are far lighter paper than the others.
fn merged_color(picture: &Picture, candidate: &Candidate, palette: &Palette) -> Option<Merged> {
    let (grid, buttons) = (&candidate.grid, palette.buttons(candidate));
    let has_spare_button = palette.unused(candidate).iter().any(|shade| shade.l > DARK_BUTTON);
    let is_unchecked_paper = candidate.is_paper && buttons.contains(&None);
    if !has_spare_button && !is_unchecked_paper {
        return None;
    }
    let shade_of = |cell| CellColor::of(&picture.pixels_at(grid.sample_points(cell))).unwrap_or_default().median;
    let shades: Vec<_> = grid.cells().map(shade_of).collect();
    let of_color = |color: usize| {
        let cells = candidate.colored_cells().filter(|&(_, own)| own == color).map(|(cell, _)| cell);
        let sure = cells.filter(|cell| !grid.is_cut(*cell) && !candidate.doubtful.contains(cell));
        let cells: Vec<_> = sure.map(|cell| grid.index(cell)).collect();
        if candidate.is_paper {
            return merged_papers(candidate, &shades, cells);
        }
        let has_other_button = |&cell: &usize| {
            let other = palette.button_of(shades[cell]).filter(|&button| !buttons.contains(&Some(button)));
            let distance = candidate.colors[color].shade.median.distance(shades[cell]);
            other.is_some_and(|other| BUTTON_LEAD * palette.shades[other].distance(shades[cell]) < distance)
        };
        let (others, own): (Vec<_>, Vec<_>) = cells.into_iter().partition(has_other_button);
        let first = *own.first().filter(|_| !others.is_empty())?;
        Some(Merged { pairs: others.into_iter().map(|other| [first, other]).collect(), is_sure: true })
    };
    (0..candidate.colors.len()).find_map(of_color)
}

/// Papers of one hue, such as cream and brown, differ only in lightness. So does one paper under a lamp, but smoothly.
fn merged_papers(candidate: &Candidate, shades: &[Lab], mut cells: Vec<usize>) -> Option<Merged> {
    let is_step = |&[darker, lighter]: &[usize; 2]| shades[lighter].l - shades[darker].l > LIGHTNESS_GAP;
    let touching = cells.iter().flat_map(|&cell| candidate.neighbors(cell).map(move |next| [cell, next]));
    let mut borders: Vec<_> = touching.filter(|pair| is_step(pair) && cells.contains(&pair[1])).collect();
    // The two may never touch. Across one cell between them, the light changes twice as much.
    let near = cells.iter().flat_map(|&cell| {
        let beyond = candidate.neighbors(cell).flat_map(|between| candidate.neighbors(between));
        beyond.map(move |next| [cell, next])
    });
    let is_leap = |&[darker, lighter]: &[usize; 2]| shades[lighter].l - shades[darker].l > 2.0 * LIGHTNESS_GAP;
    borders.extend(near.filter(|pair| is_leap(pair) && cells.contains(&pair[1])));
    cells.sort_by(|&one, &other| shades[one].l.total_cmp(&shades[other].l));
    let gap = cells.windows(2).map(|pair| [pair[0], pair[1]]).find(is_step);
    if borders.len() >= MIN_PAPER_BORDERS || (gap.is_some() && !borders.is_empty()) {
        return Some(Merged { pairs: borders, is_sure: true });
    }
    gap.map(|gap| Merged { pairs: vec![gap], is_sure: false })
}
