//! Decides which cells of a scan are the board, and which are the page around it.

use super::block::{Block, Position, Side};
use super::scan::Scan;
use super::thresholds::{
    BACKDROP_INSIDE, BACKDROP_RIM, CHANGE, CUT_OFF, FOREIGN_COLORS, FOREIGN_UNEVEN, HIDDEN_LINES, KNOWN_LINE,
    OUTLINED_LINE, PAGE_LINE, PLAIN_LINE, SAME, SLIVERS_KNOWN, SLIVERS_VARIED, STRAIGHT_BOUNDARY,
};
use crate::colors::lab::{Rgb, contrast};
use crate::hints::Size;
use crate::stats::{self, share};
use crate::work_image::Axis;

/// The likeliest boards in a scan: at most two, since a second matters only as a doubt.
pub fn boards(scan: &Scan) -> Vec<Block> {
    let mut weights: Vec<_> = scan.all.positions().map(|position| scan.weight(position)).collect();
    let mut boards = Vec::new();
    for _ in 0..2 {
        let Some(core) = scan.all.heaviest_part(&weights).filter(|core| core.area() >= 4) else { break };
        let board = trim(scan, grow(scan, core));

        board.positions().filter_map(|position| scan.all.index(position)).for_each(|index| weights[index] = -1.5);
        if board.area() >= 4 && !boards.contains(&board) {
            boards.push(board);
        }
    }
    boards
}

/// How many pairs of neighbors in `block` are whole cells of different colors.
pub fn borders(scan: &Scan, block: Block) -> usize {
    let differs = |position: Position, side: Side| {
        let next = side.of(position);
        let whole = block.contains(next) && scan.is_even(position) && scan.is_even(next);
        whole && scan.changes(position, side) && !alike(scan, position, next, CHANGE)
    };
    block
        .positions()
        .map(|position| usize::from(differs(position, Side::RIGHT)) + usize::from(differs(position, Side::BOTTOM)))
        .sum()
}

/// The block of `size` in or around `block` that looks most like a board.
pub fn window(scan: &Scan, block: Block, size: Size) -> Option<Block> {
    let lengths = [size.cols as isize, size.rows as isize];
    let range = |axis: usize| {
        let (flush_start, flush_end) = (block.start[axis], block.end[axis] - lengths[axis]);
        (flush_start.min(flush_end)..=flush_start.max(flush_end)).take(32)
    };
    let starts = range(1).flat_map(|row| range(0).map(move |col| [col, row]));
    let blocks = starts.map(|start| Block { start, end: [start[0] + lengths[0], start[1] + lengths[1]] });
    let is_inside = |block: &Block| scan.all.contains(block.start) && scan.all.contains(block.end.map(|end| end - 1));
    stats::best(blocks.filter(is_inside), |&block| {
        let flaws = block.positions().filter(|&position| !scan.is_even(position)).count() as f32;
        borders(scan, block) as f32 / 8.0 - flaws - missing_outline(scan, block)
    })
}

/// The sides past which the board seems to go on, hidden or cut off.
pub fn unfinished_sides(scan: &Scan, block: Block) -> Vec<Side> {
    let known = Colors::of(scan, block);
    // A palette shows each color once, and a line of the board has them again and again.
    let is_board_line = |line: Block| {
        let cells =
            line.positions().filter(|&position| scan.is_corner(position)).filter_map(|position| scan.color(position));
        let mut runs: Vec<_> = cells.filter(|&color| known.has(Some(color))).collect();

        runs.dedup_by(|one, other| contrast(*one, *other) < SAME);
        let again =
            (0..runs.len()).filter(|&run| runs[..run].iter().any(|&earlier| contrast(earlier, runs[run]) < SAME));
        again.count() >= 3 && runs.len() * 2 >= line.area()
    };
    let goes_on = |&side: &Side| {
        let beyond = block.beyond(side);
        let is_cell = |&position: &Position| scan.is_corner(position) && known.has(scan.color(position));
        let cells = beyond.positions().filter(is_cell).count();
        let slivers: Vec<_> = beyond.positions().map(|position| scan.strip(position, side.opposite())).collect();
        let differ = |pair: &[Option<Rgb>]| pair[0].zip(pair[1]).is_some_and(|(a, b)| contrast(a, b) > 2.0 * SAME);
        // If what lies beyond has gaps of its own, it is flooded cells, and not a page of their color.
        let has_gaps = |position: Position| !scan.is_open(position, Side { axis: side.axis.other(), sign: 1 });
        let outline_goes_on = |sign: isize| {
            let flank = Side { axis: side.axis.other(), sign };
            let first = beyond.border(flank).start;
            [first, side.of(first)]
                .into_iter()
                .all(|position| known.has(scan.strip(position, flank)) && scan.changes(position, flank))
        };
        scan.overhang(block.border(side).start, side) > CUT_OFF
            || share(beyond.positions(), |position| {
                alike(scan, position, side.opposite().of(position), CHANGE) && has_gaps(position)
            }) > 0.5
            || (1..=HIDDEN_LINES).any(|lines| is_board_line(block.moved(side, lines).border(side)))
            || [-1, 1].into_iter().any(outline_goes_on)
            || cells >= (beyond.area() / 4).max(2)
            || (share(&slivers, |&sliver| known.has(sliver)) > SLIVERS_KNOWN
                && share(slivers.windows(2), differ) > SLIVERS_VARIED)
    };
    Side::ALL.into_iter().filter(goes_on).collect()
}

/// The share of the board's outline where it cannot be counted from the page.
pub fn missing_outline(scan: &Scan, block: Block) -> f32 {
    let open = |side: Side| share(block.border(side).positions(), |position| scan.is_open(position, side));
    Side::ALL.into_iter().map(open).fold(0.0, f32::max)
}

/// Adds rows and columns that have the colors of `block`: a flooded region has too few corners to be in the core.
fn grow(scan: &Scan, mut block: Block) -> Block {
    let known = Colors::of(scan, block);
    let joins = |block: Block, side: Side| {
        let line = block.beyond(side);
        let plain = share(line.positions(), |position| alike(scan, position, line.start, SAME)) > PLAIN_LINE;
        let outlined = share(line.positions(), |position| scan.changes(position, side.opposite())) > OUTLINED_LINE;
        share(line.positions(), |position| known.has(scan.color(position))) >= KNOWN_LINE && !(plain && outlined)
    };
    while let Some(side) = Side::ALL.into_iter().find(|&side| joins(block, side)) {
        block = block.moved(side, 1);
    }
    block
}

/// Takes off what is page, frame or buttons.
fn trim(scan: &Scan, mut block: Block) -> Block {
    while block.area() >= 4 {
        let page = page_cells(scan, block);
        let is_page = |position: Position| block.index(position).is_some_and(|index| page[index]);
        let foreign = |side: &Side| is_foreign(scan, block, *side, &is_page);
        let smaller = Some(largest_piece(scan, block, &is_page))
            .filter(|&piece| piece != block)
            .or_else(|| Side::ALL.into_iter().find(foreign).map(|side| block.moved(side, -1)))
            .or_else(|| inside_backdrop(scan, block));
        match smaller {
            Some(smaller) => block = smaller,
            None => break,
        }
    }
    block
}

/// For each cell of `block`, whether it can be reached from outside without crossing any edge.
fn page_cells(scan: &Scan, block: Block) -> Vec<bool> {
    let mut page = vec![false; block.area()];
    let entrances = |side: Side| block.border(side).positions().filter(move |&position| scan.is_open(position, side));
    let mut open: Vec<Position> = Side::ALL.into_iter().flat_map(entrances).collect();
    while let Some(position) = open.pop() {
        if block.index(position).is_some_and(|index| !std::mem::replace(&mut page[index], true)) {
            let unseen = |side: &Side| block.index(side.of(position)).is_some_and(|index| !page[index]);
            let ways = Side::ALL.into_iter().filter(unseen).filter(|&side| scan.is_open(position, side));
            open.extend(ways.map(|side| side.of(position)));
        }
    }
    page
}

/// The best of the pieces that rows and columns of page cut `block` into.
fn largest_piece(scan: &Scan, mut block: Block, is_page: &dyn Fn(Position) -> bool) -> Block {
    for axis in [Axis::Y, Axis::X, Axis::Y] {
        let lines: Vec<_> = (block.start[axis as usize]..block.end[axis as usize]).collect();
        let pieces = lines.split(|&line| share(block.slice(axis, line, line + 1).positions(), is_page) > PAGE_LINE);
        let pieces = pieces.filter_map(|piece| Some(block.slice(axis, *piece.first()?, piece.last()? + 1)));
        let corners = |piece: &Block| piece.positions().filter(|&position| scan.is_corner(position)).count() as f32;
        block = stats::best(pieces, corners).unwrap_or(Block { end: block.start, ..block });
    }
    block
}

/// Whether the border on `side` is made of things that the rest of the block does not have.
fn is_foreign(scan: &Scan, block: Block, side: Side, is_page: &dyn Fn(Position) -> bool) -> bool {
    let (line, rest) = (block.border(side), block.moved(side, -1));
    let known = Colors::among(scan, rest.positions().filter(|&position| !is_page(position)));
    let new = |position: Position| !known.has(scan.color(position));
    // A small board may well have a color on one border alone.
    share(line.positions(), |position| new(position) && (is_page(position) || !scan.is_even(position))) > FOREIGN_UNEVEN
        || (rest.area() >= 25 && share(line.positions(), new) >= FOREIGN_COLORS)
}

/// The board within `block`, if the colors of its rim are a card, frame or margin that happens to fit the lattice.
///
/// A flooded region may be most of the rim too, but its boundary is ragged, and a backdrop's is straight.
fn inside_backdrop(scan: &Scan, block: Block) -> Option<Block> {
    let has = |position: Position, color: Rgb| scan.color(position).is_some_and(|own| contrast(own, color) < SAME);
    let is_backdrop = |&color: &Rgb| {
        let is_boundary = |position: Position, side: Side| {
            block.contains(position)
                && block.contains(side.of(position))
                && has(position, color)
                && !has(side.of(position), color)
        };
        let boundaries = block
            .positions()
            .filter(|&position| has(position, color))
            .flat_map(|position| Side::ALL.map(|side| (position, side)));
        let boundaries: Vec<_> = boundaries.filter(|&(position, side)| is_boundary(position, side)).collect();
        let runs_on = |&(position, side): &(Position, Side)| {
            is_boundary(Side { axis: side.axis.other(), sign: 1 }.of(position), side)
        };
        boundaries.len() >= 7 && share(&boundaries, runs_on) > STRAIGHT_BOUNDARY
    };
    let common = |&color: &Rgb| share(block.rim(), |position| has(position, color)) > BACKDROP_RIM;
    let backdrops = Colors(Colors::among(scan, block.rim()).0.into_iter().filter(common).filter(is_backdrop).collect());
    let inner = largest_piece(scan, block, &|position| backdrops.has(scan.color(position)));
    let thick = Axis::BOTH.into_iter().all(|axis| inner.length(axis) >= 3);
    let is_backdrop = |position: Position| backdrops.has(scan.color(position));
    (inner != block
        && thick
        && share(inner.rim(), is_backdrop) < 0.5
        && share(inner.positions(), is_backdrop) < BACKDROP_INSIDE)
        .then_some(inner)
}

fn alike(scan: &Scan, one: Position, other: Position, limit: f32) -> bool {
    scan.color(one).zip(scan.color(other)).is_some_and(|(one, other)| contrast(one, other) < limit)
}

/// The colors that some cells have.
struct Colors(Vec<Rgb>);

impl Colors {
    const MAX: usize = 256;

    fn of(scan: &Scan, block: Block) -> Self {
        Self::among(scan, block.positions())
    }

    fn among(scan: &Scan, positions: impl Iterator<Item = Position>) -> Self {
        let mut colors: Vec<Rgb> = Vec::new();
        for color in positions.filter_map(|position| scan.color(position)) {
            if colors.len() == Self::MAX {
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
