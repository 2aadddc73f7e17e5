//! Decides which cells of a survey are the board, and which are the page around it.

use super::KAMI_1;
use super::block::{Block, Side, Spot};
use super::survey::{CHANGE, Survey};
use crate::Size;
use crate::color::{Rgb, contrast};
use crate::plane::Axis;
use crate::stats::{self, share};

/// The most contrast between two cells of one color.
const SAME: f32 = 14.0;

/// How many rows or columns a dialog might hide.
const HIDDEN_LINES: isize = 8;

/// The likeliest boards in a survey: at most two, since a second matters only as a doubt.
pub fn boards(survey: &Survey) -> Vec<Block> {
    let mut weights: Vec<_> = survey.all.spots().map(|spot| survey.weight(spot)).collect();
    let mut boards = Vec::new();
    for _ in 0..2 {
        let Some(core) = survey.all.heaviest_part(&weights).filter(|core| core.area() >= 4) else { break };
        let board = trim(survey, grow(survey, core));

        board.spots().filter_map(|spot| survey.all.index(spot)).for_each(|index| weights[index] = -1.5);
        if board.area() >= 4 && !boards.contains(&board) {
            boards.push(board);
        }
    }
    boards
}

/// How many pairs of neighbors in `block` are whole cells of different colors.
pub fn borders(survey: &Survey, block: Block) -> usize {
    let differs = |spot: Spot, side: Side| {
        let next = side.of(spot);
        let whole = block.contains(next) && survey.is_even(spot) && survey.is_even(next);
        whole && survey.changes(spot, side) && !alike(survey, spot, next, CHANGE)
    };
    block.spots().map(|spot| usize::from(differs(spot, Side::RIGHT)) + usize::from(differs(spot, Side::BOTTOM))).sum()
}

/// The block of `size` in or around `block` that looks most like a board.
pub fn window(survey: &Survey, block: Block, size: Size) -> Option<Block> {
    let lengths = [size.cols as isize, size.rows as isize];
    let range = |axis: usize| {
        let (flush_start, flush_end) = (block.start[axis], block.end[axis] - lengths[axis]);
        (flush_start.min(flush_end)..=flush_start.max(flush_end)).take(32)
    };
    let starts = range(1).flat_map(|row| range(0).map(move |col| [col, row]));
    let blocks = starts.map(|start| Block { start, end: [start[0] + lengths[0], start[1] + lengths[1]] });
    let is_inside =
        |block: &Block| survey.all.contains(block.start) && survey.all.contains(block.end.map(|end| end - 1));
    stats::best(blocks.filter(is_inside), |&block| {
        let flaws = block.spots().filter(|&spot| !survey.is_even(spot)).count() as f32;
        borders(survey, block) as f32 / 8.0 - flaws - missing_outline(survey, block)
    })
}

/// Kami 1's board, if `block` is that, with or without the toolbar beside it, whose swatches pass for cells.
///
/// Its levels are designs, with stripes and frames that would be trimmed off any other board.
fn kami_1(survey: &Survey, block: Block) -> Option<Block> {
    let Size { rows, cols } = block.size();
    let spare = [rows.checked_sub(KAMI_1.rows)?, cols.checked_sub(KAMI_1.cols)?];
    let board = matches!(spare, [0, 0..=3] | [0..=3, 0]).then(|| window(survey, block, KAMI_1))??;
    // Every square of paper catches the light a little differently.
    let is_folded =
        |spot: Spot| alike(survey, spot, Side::RIGHT.of(spot), SAME) && !alike(survey, spot, Side::RIGHT.of(spot), 2.0);
    let has_buttons = block.spots().any(|spot| !board.contains(spot) && !survey.is_even(spot));
    (share(board.spots(), is_folded) > 0.25 && (board == block || has_buttons)).then_some(board)
}

/// The sides past which the board seems to go on, hidden or cut off.
pub fn unfinished_sides(survey: &Survey, block: Block) -> Vec<Side> {
    let known = Colors::of(survey, block);
    // A palette shows each color once, and a line of the board has them again and again.
    let is_board_line = |line: Block| {
        let cells = line.spots().filter(|&spot| survey.is_corner(spot)).filter_map(|spot| survey.color(spot));
        let mut runs: Vec<_> = cells.filter(|&color| known.has(Some(color))).collect();

        runs.dedup_by(|one, other| contrast(*one, *other) < SAME);
        let again =
            (0..runs.len()).filter(|&run| runs[..run].iter().any(|&earlier| contrast(earlier, runs[run]) < SAME));
        again.count() >= 3 && runs.len() * 2 >= line.area()
    };
    let goes_on = |&side: &Side| {
        let beyond = block.beyond(side);
        let is_cell = |&spot: &Spot| survey.is_corner(spot) && known.has(survey.color(spot));
        let cells = beyond.spots().filter(is_cell).count();
        let slivers: Vec<_> = beyond.spots().map(|spot| survey.strip(spot, side.opposite())).collect();
        let differ = |pair: &[Option<Rgb>]| pair[0].zip(pair[1]).is_some_and(|(a, b)| contrast(a, b) > 2.0 * SAME);
        // A frame parts a flooded region from a page of its color, but only gaps part that page from itself.
        let has_gaps = |spot: Spot| !survey.is_open(spot, Side { axis: side.axis.other(), sign: 1 });
        let outline_goes_on = |sign: isize| {
            let flank = Side { axis: side.axis.other(), sign };
            let first = beyond.border(flank).start;
            [first, side.of(first)]
                .into_iter()
                .all(|spot| known.has(survey.strip(spot, flank)) && survey.changes(spot, flank))
        };
        survey.overhang(block.border(side).start, side) > 0.25
            || share(beyond.spots(), |spot| alike(survey, spot, side.opposite().of(spot), CHANGE) && has_gaps(spot))
                > 0.5
            || (1..=HIDDEN_LINES).any(|lines| is_board_line(block.moved(side, lines).border(side)))
            || [-1, 1].into_iter().any(outline_goes_on)
            || cells >= (beyond.area() / 4).max(2)
            || (share(&slivers, |&sliver| known.has(sliver)) > 0.7 && share(slivers.windows(2), differ) > 0.25)
    };
    Side::ALL.into_iter().filter(goes_on).filter(|_| kami_1(survey, block).is_none()).collect()
}

/// The share of the board's outline where it cannot be told from the page.
pub fn missing_outline(survey: &Survey, block: Block) -> f32 {
    let open = |side: Side| share(block.border(side).spots(), |spot| survey.is_open(spot, side));
    Side::ALL.into_iter().map(open).fold(0.0, f32::max)
}

/// Adds rows and columns that have the colors of `block`: a flooded region has too few corners to be in the core.
fn grow(survey: &Survey, mut block: Block) -> Block {
    let known = Colors::of(survey, block);
    let joins = |block: Block, side: Side| {
        let line = block.beyond(side);
        let plain = share(line.spots(), |spot| alike(survey, spot, line.start, SAME)) > 0.9;
        let outlined = share(line.spots(), |spot| survey.changes(spot, side.opposite())) > 0.65;
        share(line.spots(), |spot| known.has(survey.color(spot))) >= 0.8 && !(plain && outlined)
    };
    while let Some(side) = Side::ALL.into_iter().find(|&side| joins(block, side)) {
        block = block.moved(side, 1);
    }
    block
}

/// Takes off what is page, frame or buttons.
fn trim(survey: &Survey, mut block: Block) -> Block {
    while block.area() >= 4 {
        if let Some(board) = kami_1(survey, block) {
            return board;
        }
        let page = page_cells(survey, block);
        let is_page = |spot: Spot| block.index(spot).is_some_and(|index| page[index]);
        let foreign = |side: &Side| is_foreign(survey, block, *side, &is_page);
        let smaller = Some(largest_piece(survey, block, &is_page))
            .filter(|&piece| piece != block)
            .or_else(|| Side::ALL.into_iter().find(foreign).map(|side| block.moved(side, -1)))
            .or_else(|| inside_backdrop(survey, block));
        match smaller {
            Some(smaller) => block = smaller,
            None => break,
        }
    }
    block
}

/// For each cell of `block`, whether it can be reached from outside without crossing any edge.
fn page_cells(survey: &Survey, block: Block) -> Vec<bool> {
    let mut page = vec![false; block.area()];
    let entrances = |side: Side| block.border(side).spots().filter(move |&spot| survey.is_open(spot, side));
    let mut open: Vec<Spot> = Side::ALL.into_iter().flat_map(entrances).collect();
    while let Some(spot) = open.pop() {
        if block.index(spot).is_some_and(|index| !std::mem::replace(&mut page[index], true)) {
            let unseen = |side: &Side| block.index(side.of(spot)).is_some_and(|index| !page[index]);
            let ways = Side::ALL.into_iter().filter(unseen).filter(|&side| survey.is_open(spot, side));
            open.extend(ways.map(|side| side.of(spot)));
        }
    }
    page
}

/// The best of the pieces that rows and columns of page cut `block` into.
fn largest_piece(survey: &Survey, mut block: Block, is_page: &dyn Fn(Spot) -> bool) -> Block {
    for axis in [Axis::Y, Axis::X, Axis::Y] {
        let lines: Vec<_> = (block.start[axis as usize]..block.end[axis as usize]).collect();
        let pieces = lines.split(|&line| share(block.slice(axis, line, line + 1).spots(), is_page) > 0.85);
        let pieces = pieces.filter_map(|piece| Some(block.slice(axis, *piece.first()?, piece.last()? + 1)));
        let corners = |piece: &Block| piece.spots().filter(|&spot| survey.is_corner(spot)).count() as f32;
        block = stats::best(pieces, corners).unwrap_or(Block { end: block.start, ..block });
    }
    block
}

/// Whether the border on `side` is made of things that the rest of the block does not have.
fn is_foreign(survey: &Survey, block: Block, side: Side, is_page: &dyn Fn(Spot) -> bool) -> bool {
    let (line, rest) = (block.border(side), block.moved(side, -1));
    let known = Colors::among(survey, rest.spots().filter(|&spot| !is_page(spot)));
    let new = |spot: Spot| !known.has(survey.color(spot));
    // A small board may well have a color on one border alone.
    share(line.spots(), |spot| new(spot) && (is_page(spot) || !survey.is_even(spot))) > 0.25
        || (rest.area() >= 25 && share(line.spots(), new) >= 0.6)
}

/// The board within `block`, if the colors of its rim are a card, frame or margin that happens to fit the lattice.
///
/// A flooded region may be most of the rim too, but its shore is ragged, and a backdrop's is straight.
fn inside_backdrop(survey: &Survey, block: Block) -> Option<Block> {
    let has = |spot: Spot, color: Rgb| survey.color(spot).is_some_and(|own| contrast(own, color) < SAME);
    let is_backdrop = |&color: &Rgb| {
        let is_shore = |spot: Spot, side: Side| {
            block.contains(spot) && block.contains(side.of(spot)) && has(spot, color) && !has(side.of(spot), color)
        };
        let shores = block.spots().filter(|&spot| has(spot, color)).flat_map(|spot| Side::ALL.map(|side| (spot, side)));
        let shores: Vec<_> = shores.filter(|&(spot, side)| is_shore(spot, side)).collect();
        let runs_on = |&(spot, side): &(Spot, Side)| is_shore(Side { axis: side.axis.other(), sign: 1 }.of(spot), side);
        shores.len() >= 7 && share(&shores, runs_on) > 0.64
    };
    let common = |&color: &Rgb| share(block.rim(), |spot| has(spot, color)) > 0.15;
    let backdrops =
        Colors(Colors::among(survey, block.rim()).0.into_iter().filter(common).filter(is_backdrop).collect());
    let inner = largest_piece(survey, block, &|spot| backdrops.has(survey.color(spot)));
    let thick = Axis::BOTH.into_iter().all(|axis| inner.length(axis) >= 3);
    let is_backdrop = |spot: Spot| backdrops.has(survey.color(spot));
    (inner != block && thick && share(inner.rim(), is_backdrop) < 0.5 && share(inner.spots(), is_backdrop) < 0.35)
        .then_some(inner)
}

fn alike(survey: &Survey, one: Spot, other: Spot, limit: f32) -> bool {
    survey.color(one).zip(survey.color(other)).is_some_and(|(one, other)| contrast(one, other) < limit)
}

/// The colors that some cells have.
struct Colors(Vec<Rgb>);

impl Colors {
    const MOST: usize = 256;

    fn of(survey: &Survey, block: Block) -> Self {
        Self::among(survey, block.spots())
    }

    fn among(survey: &Survey, spots: impl Iterator<Item = Spot>) -> Self {
        let mut colors: Vec<Rgb> = Vec::new();
        for color in spots.filter_map(|spot| survey.color(spot)) {
            if colors.len() == Self::MOST {
                break;
            }
            if !colors.iter().any(|&known| contrast(known, color) < SAME / 2.0) {
                colors.push(color);
            }
        }
        Self(colors)
    }

    fn has(&self, color: Option<Rgb>) -> bool {
        color.is_some_and(|color| self.0.iter().any(|&known| contrast(known, color) < SAME))
    }
}
