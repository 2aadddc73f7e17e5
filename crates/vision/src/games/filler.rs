//! Filler: two players on 7 rows of 8 squares in six colors, dealt so that no neighbors are alike.

use floodq_common::{Lattice, Start};

use super::floods::Regions;
use super::thresholds::{FILLER_DISTANCE, MAX_PULSE, PULSE_ERROR, PULSE_LEAD};
use crate::candidate::Candidate;
use crate::colors::cell_color;
use crate::colors::lab::{self, Lab};
use crate::hints::Size;
use crate::picture::Picture;
use crate::stats;

/// The player's own corner, and the opponent's.
pub const CORNERS: [Start; 2] = [Start::BottomLeft, Start::TopRight];
const SIZE: Size = Size::new(7, 8);
pub const COLORS: [(&str, [u8; 3]); 6] = [
    ("red", [235, 62, 82]),
    ("green", [165, 206, 88]),
    ("yellow", [247, 221, 50]),
    ("blue", [66, 165, 238]),
    ("purple", [107, 79, 162]),
    ("black", [72, 72, 72]),
];

/// The board with each color's place among [`COLORS`], if it has Filler's size and colors.
pub fn recognize(picture: &Picture, candidate: &Candidate) -> Option<(Candidate, Vec<usize>)> {
    if candidate.grid.size != SIZE || candidate.grid.lattice != Lattice::Squares {
        return None;
    }
    let mut board = candidate.clone();
    for (corner, opposite) in [(CORNERS[0], CORNERS[1]), (CORNERS[1], CORNERS[0])] {
        unlight(picture, &mut board, corner, opposite);
    }
    let known: Vec<_> = board.colors.iter().map(|color| known_color(color.shade.median)).collect::<Option<_>>()?;
    (1..known.len()).all(|color| !known[..color].contains(&known[color])).then_some((board, known))
}

fn known_color(shade: Lab) -> Option<usize> {
    let distance = |&color: &usize| lab::from_bytes(COLORS[color].1).distance(shade);
    stats::best(0..COLORS.len(), |color| -distance(color)).filter(|color| distance(color) < FILLER_DISTANCE)
}

/// The game makes the territory of the player to move pulse brighter. This gives it back its color.
fn unlight(picture: &Picture, board: &mut Candidate, corner: Start, opposite: Start) -> Option<()> {
    let grid = board.grid;
    let [cell, other] = [corner, opposite].map(|corner| corner.cell(SIZE.rows, SIZE.cols));
    let lit = board.cells[grid.index(cell)]?;
    let mut territory = Regions::new(board).at(corner).to_vec();
    let is_own_color = board.cells.iter().filter(|&&color| color == Some(lit)).count() == territory.len();
    if !is_own_color {
        territory.retain(|&index| board.doubtful.contains(&grid.cell(index)));
    }
    // By the rules, it has neither the opponent's color nor that of a cell beside it.
    let beside = territory.iter().flat_map(|&index| board.neighbors(index)).filter(|next| !territory.contains(next));
    let mut taken: Vec<_> = beside.chain([grid.index(other)]).filter_map(|index| board.cells[index]).collect();
    taken.extend(is_own_color.then_some(lit));
    let possible: Vec<_> = (0..board.colors.len()).filter(|color| !taken.contains(color)).collect();

    let (_, shade) = cell_color::summarize(&picture.pixels_at(grid.sample_points(cell)))?;
    let shades = board.rgb_colors();
    let error = |&color: &usize| lab::tint_error(shade, shades[color], MAX_PULSE);
    let base = stats::best(possible.iter().copied(), |color| -error(color))?;
    let is_plain = error(&base) < PULSE_ERROR
        && possible.iter().all(|color| *color == base || error(color) > PULSE_LEAD * error(&base));
    // The last cells of a color may well be a territory that is not lit.
    let is_unlit = is_own_color && board.colors.len() <= COLORS.len() && error(&base) > PULSE_ERROR / 4.0;
    if !is_plain || is_unlit || !territory.contains(&grid.index(cell)) {
        return None;
    }
    for &index in &territory {
        board.cells[index] = Some(base);
        board.doubtful.remove(&grid.cell(index));
    }
    is_own_color.then(|| board.make_blank(lit))
}
