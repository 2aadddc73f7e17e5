//! All that a page needs to draw and play a board, so that it need know no lattice itself.

use floodq_common::colors::shades;
use floodq_common::limits::{MAX_CELLS, MAX_COLORS};
use floodq_common::puzzle::BLANK;
use floodq_common::{Board, Cell, Lattice, Puzzle, PuzzleError, Rules, Swatch};
use serde::Serialize;

/// What a color that is added to a board may be called.
const SPARE_NAMES: [&str; 14] = [
    "red", "blue", "yellow", "green", "purple", "orange", "cyan", "pink", "brown", "gray", "lime", "navy", "black",
    "white",
];

/// How a board looks.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Layout {
    rows: usize,
    /// The length of the longest row.
    cols: usize,
    /// The rules given, or those that the lattice implies.
    rules: Rules,
    lattice: Lattice,
    /// The lattices that the same rows could lie on. There are none for a graph.
    lattices: Vec<Lattice>,
    /// The colors of the cells, the target and the palette, in the order of their characters.
    colors: Vec<Color>,
    /// A color unlike these, to add to the board.
    #[serde(skip_serializing_if = "Option::is_none")]
    spare: Option<Color>,
    /// The board in the board format.
    text: String,
    /// Why the board cannot be played as it stands.
    #[serde(skip_serializing_if = "Option::is_none")]
    problem: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shape: Option<Shape>,
}

/// One color of a board.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Color {
    /// What stands for it in the rows.
    character: char,
    name: String,
    /// As `#rrggbb`.
    shade: String,
}

/// Where the cells lie and which of them touch. Cells are numbered row by row, and each is about 1 across.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Shape {
    width: f32,
    height: f32,
    /// The corners of each cell, as `[x, y]` from the top left.
    polygons: Vec<Vec<[f32; 2]>>,
    /// A point well inside each cell.
    centers: Vec<[f32; 2]>,
    /// The cells that each cell touches.
    neighbors: Vec<Vec<usize>>,
    /// Cells to join by a line.
    links: Vec<[usize; 2]>,
    /// The cells, in the order to draw them.
    order: Vec<usize>,
}

/// The layout of `board`, which need not be playable. Its shape is large, so it comes only if asked for.
///
/// # Errors
///
/// If the board cannot even be drawn: it is empty or over a limit, or has a bad symbol or edge.
pub fn layout(board: &Board, with_shape: bool) -> Result<Layout, PuzzleError> {
    let outline = outline_of(board)?;
    let colors = colors_of(board)?;
    let lattice = board.lattice_or_default();
    let is_grid = |lattice: &Lattice| *lattice != Lattice::Graph;
    let color = |(character, name, shade): (char, String, [u8; 3])| Color {
        character,
        name,
        shade: Swatch::new(None, Some(shade)).rgb.unwrap_or_default(),
    };
    Ok(Layout {
        text: floodq_format::to_native(board),
        rows: outline.rows(),
        cols: outline.cols(),
        rules: board.rules_or_default(),
        lattice,
        lattices: Lattice::ALL.iter().copied().filter(|other| is_grid(&lattice) && is_grid(other)).collect(),
        spare: spare_beside(&colors).map(color),
        colors: colors.into_iter().map(color).collect(),
        problem: Puzzle::new(board).err().map(|error| error.to_string()),
        shape: with_shape.then(|| shape_of(&outline)),
    })
}

/// A puzzle of one color with the board's cells, which is playable even if the board is ragged or cut in two.
fn outline_of(board: &Board) -> Result<Puzzle, PuzzleError> {
    let cols = board.rows.iter().map(|row| row.chars().count()).max().unwrap_or(0);
    if board.rows.len().saturating_mul(cols) > MAX_CELLS {
        return Puzzle::new(board);
    }
    let mut plain = board.clone();
    plain.rows.fill("a".repeat(cols));
    (plain.rules, plain.start, plain.target) = (Some(Rules::Free), None, None);
    Puzzle::new(&plain)
}

/// Each color's character, name and shade.
fn colors_of(board: &Board) -> Result<Vec<(char, String, [u8; 3])>, PuzzleError> {
    let mut used = std::collections::BTreeSet::new();
    used.extend(board.rows.iter().flat_map(|row| row.chars()).filter(|&symbol| symbol != BLANK).chain(board.target));
    let mut colors = Vec::new();
    if !used.is_empty() {
        let mut sample = Board::new([String::from_iter(&used)]);
        sample.palette.clone_from(&board.palette);
        let sample = Puzzle::new(&sample)?;
        colors.extend(sample.colors().iter().copied().zip(shades(&sample)));
    }
    // An editor still offers a color whose last cell has been painted over.
    let unused = board.palette.iter().filter(|(symbol, _)| !used.contains(symbol) && **symbol != BLANK);
    let unused = unused.filter_map(|(&symbol, swatch)| Some((symbol, swatch.shade()?)));
    colors.extend(unused.take(MAX_COLORS.saturating_sub(used.len())));
    colors.sort_unstable();
    Ok(colors.into_iter().map(|(symbol, shade)| (symbol, board.label(symbol), shade)).collect())
}

/// The named color that is furthest from all of `taken`, under a character that none of them has.
fn spare_beside(taken: &[(char, String, [u8; 3])]) -> Option<(char, String, [u8; 3])> {
    let shade_named = |name: &str| {
        let mut sample = Board::new(["a"]);
        sample.palette.insert('a', Swatch::new(Some(name.into()), None));
        shades(&Puzzle::new(&sample).ok()?).pop()
    };
    let distance = |a: [u8; 3], b: [u8; 3]| a.iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum::<u32>();
    let unused = SPARE_NAMES.into_iter().filter(|name| taken.iter().all(|color| !color.1.eq_ignore_ascii_case(name)));
    let (name, shade) = unused
        .filter_map(|name| Some((name, shade_named(name)?)))
        .max_by_key(|&(_, shade)| taken.iter().map(|color| distance(color.2, shade)).min())?;
    let is_free = |symbol: &char| taken.iter().all(|color| color.0 != *symbol);
    let character = name.chars().chain('a'..='z').chain('A'..='Z').chain('0'..='9').find(is_free)?;
    (taken.len() < MAX_COLORS).then(|| (character, name.into(), shade))
}

fn shape_of(puzzle: &Puzzle) -> Shape {
    let topology = puzzle.topology();
    let outlines = topology.outlines();
    let number = |cell: Cell| cell.row * topology.cols() + cell.col;
    Shape {
        width: outlines.width,
        height: outlines.height,
        polygons: topology.cells().map(|cell| outlines.polygon(cell)).collect(),
        centers: topology.cells().map(|cell| outlines.center(cell)).collect(),
        neighbors: topology.cells().map(|cell| topology.neighbors(cell).map(number).collect()).collect(),
        links: outlines.links().into_iter().map(|link| link.map(number)).collect(),
        order: outlines.drawing_order().into_iter().map(number).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_board_that_cannot_be_played_is_still_drawn() {
        for (rows, problem) in [([".b", "ab"], "blank cell"), (["ab", "a"], "has 1 cell"), (["..", ".."], "is blank")] {
            let layout = layout(&Board::new(rows), true).unwrap();
            assert!(layout.problem.unwrap().contains(problem), "{rows:?}");
            let mut touching = layout.shape.unwrap().neighbors.remove(0);
            touching.sort_unstable();
            assert_eq!((layout.rows, layout.cols, touching), (2, 2, vec![1, 2]));
        }
    }

    #[test]
    fn a_ragged_board_is_not_padded_past_the_limit() {
        let rows = std::iter::once("a".repeat(MAX_CELLS)).chain(vec!["a".into(); 10_000]);
        assert!(layout(&Board::new(rows), true).is_err());
    }

    #[test]
    fn the_colors_are_the_cells_the_target_and_the_palette() {
        let mut board = Board::new(["🟥🟦"]);
        board.target = Some('🟩');
        board.palette.insert('r', Swatch::new(Some("Yellow".into()), Some([250, 215, 70])));
        let layout = layout(&board, false).unwrap();
        assert_eq!(String::from_iter(layout.colors.iter().map(|color| color.character)), "r🟥🟦🟩");
        let red = Swatch::new(None, shades(&Puzzle::new(&board).unwrap()).first().copied());
        assert_eq!(Some(&layout.colors[1].shade), red.rgb.as_ref());
        let spare = layout.spare.unwrap();
        assert!(spare.character != 'r' && !["red", "blue", "green", "yellow"].contains(&&*spare.name), "{spare:?}");
    }
}
