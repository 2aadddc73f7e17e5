//! A recipe's board before its cells are colored.

use floodq_common::puzzle::RandomBoards;
use floodq_common::{Board, Lattice, Start};

use crate::error::{GenerateError, counted};
use crate::palette::{self, FILLER, OKABE_ITO};
use crate::random::Random;
use crate::recipe::{Recipe, Style, Symmetry};
use crate::size::Size;

/// A level pack is held in memory until it is sorted.
const MAX_PACK_LEVELS: u64 = 10_000;

#[derive(Clone)]
pub(crate) struct Canvas {
    /// Every setting of the board, and no rows.
    settings: Board,
    pub size: Size,
    pub colors: Vec<char>,
}

impl Canvas {
    /// The canvas for this `place` in the series. Also checks the recipe there.
    pub fn new(recipe: &Recipe, place: u64) -> Result<Self, GenerateError> {
        let (mut size, colors) = (recipe.size_at(place), recipe.colors_at(place));
        check(recipe, size, colors)?;
        if recipe.lattice == Some(Lattice::Graph) {
            size = Size { rows: 1, cols: size.rows * size.cols };
        }
        let symbols = ('a'..='z').chain('0'..='9').chain('A'..='Z').chain(['+', '@']);
        let colors: Vec<char> = symbols.take(colors).collect();
        let mut settings = Board::new(vec!["a".repeat(size.cols); size.rows]);
        settings.rules = recipe.rules;
        settings.lattice = recipe.lattice;
        if let Some(start) = recipe.start {
            settings.set_start(start);
        }
        if let Some(start) = settings.start_cell().filter(|start| start.row >= size.rows || start.col >= size.cols) {
            let cause = format!("{start} is outside a board of {size}, counted from 0");
            return Err(GenerateError::setting("start", cause));
        }
        if let ([first, other], true) = (settings.player_cells(), recipe.is_for_two())
            && first == other
        {
            return Err(GenerateError::setting("start", format!("both players would begin at {first}")));
        }
        let swatches = match colors.len() {
            _ if !recipe.palette.is_empty() => palette::parse(&recipe.palette)?,
            ..=6 if recipe.is_for_two() => palette::swatches(&FILLER),
            ..=8 if recipe.is_for_two() || recipe.style == Style::Shapes || recipe.pack => {
                palette::swatches(&OKABE_ITO)
            }
            _ => Vec::new(),
        };
        settings.palette = colors.iter().copied().zip(swatches).collect();
        if let Some(target) = &recipe.target {
            let is_named = |&color: &char| settings.label(color).eq_ignore_ascii_case(target);
            let labels = Vec::from_iter(colors.iter().map(|&color| settings.label(color))).join(", ");
            let cause = || GenerateError::setting("target", format!("{target:?} is not one of the colors: {labels}"));
            let exact = colors.iter().copied().find(|&color| target.chars().eq([color]));
            settings.target = Some(exact.or(colors.iter().copied().find(is_named)).ok_or_else(cause)?);
        }
        settings.rows.clear();
        Ok(Self { settings, size, colors })
    }

    pub fn cell_count(&self) -> usize {
        self.size.rows * self.size.cols
    }

    /// At most `count` of the colors, and among them the target.
    pub fn some_colors(&self, count: usize) -> Vec<char> {
        let mut colors = self.colors.clone();
        colors.sort_by_key(|&color| Some(color) != self.settings.target);
        colors.truncate(count);
        colors
    }

    pub fn board_of_rows(&self, rows: Vec<String>) -> Board {
        let mut board = self.settings.clone();
        board.rows = rows;
        board
    }

    /// The board with these `cells`, row by row.
    pub fn board(&self, cells: &[char]) -> Board {
        self.board_of_rows(cells.chunks(self.size.cols).map(String::from_iter).collect())
    }

    /// The same, but a graph gets random edges.
    pub fn with_edges(&self, random: &mut Random) -> Self {
        let mut canvas = self.clone();
        if self.settings.lattice == Some(Lattice::Graph) {
            let graphs = RandomBoards::new(1, self.cell_count(), 1, random.seed()).ok();
            canvas.settings.edges = graphs.and_then(|all| all.lattice(Lattice::Graph).next()).unwrap_or_default().edges;
        }
        canvas
    }
}

fn check(recipe: &Recipe, Size { rows, cols }: Size, colors: usize) -> Result<(), GenerateError> {
    let (is_graph, has_shapes) = (recipe.lattice == Some(Lattice::Graph), recipe.style == Style::Shapes);
    let is_symmetric = recipe.symmetry.is_some_and(|symmetry| symmetry != Symmetry::None);
    let is_share = |number: f64| (0.0..=1.0).contains(&number);
    let is_difficulty = recipe.difficulty.is_none_or(|span| is_share(span.min) && span.max.is_none_or(is_share));
    let faults = [
        ("colors", !(1..=64).contains(&colors), "a board has 1 to 64 colors"),
        ("colors", has_shapes && !(2..=8).contains(&colors), "shapes have 2 to 8 colors"),
        ("colors", recipe.is_for_two() && colors < 3, "a game for two needs at least 3 colors"),
        ("palette", (1..colors).contains(&recipe.palette.len()), "it has fewer colors than the boards"),
        ("blanks", !(0.0..1.0).contains(&recipe.blanks), "the chance is from 0 to below 1"),
        ("count", recipe.count == 0, "make at least 1 board"),
        ("count", recipe.pack && recipe.count > MAX_PACK_LEVELS, "a level pack has at most 10,000 levels"),
        ("style", is_graph && has_shapes, "a graph has no cells to draw shapes on"),
        ("symmetry", is_graph && is_symmetric, "a graph has no sides to mirror or turn"),
        ("difficulty", !is_difficulty, "a difficulty is from 0 to 1"),
        ("no_quota", recipe.no_quota && recipe.needs_proof(), "an optimum, a difficulty or a pack needs the search"),
    ];
    if let Some(&(setting, _, cause)) = faults.iter().find(|(_, is_wrong, _)| *is_wrong) {
        return Err(GenerateError::setting(setting, cause));
    }
    let for_one_player = [
        ("target", recipe.target.is_some()),
        ("start", recipe.start == Some(Start::Best)),
        ("style", has_shapes),
        ("symmetry", is_symmetric),
        ("regions", recipe.regions.is_some()),
        ("optimum", recipe.optimum.is_some()),
        ("difficulty", recipe.difficulty.is_some()),
        ("spare", recipe.spare > 0),
        ("pack", recipe.pack),
    ];
    if let Some(&(setting, _)) = for_one_player.iter().find(|(_, is_given)| *is_given && recipe.is_for_two()) {
        return Err(GenerateError::setting(setting, "this does not apply to a game for two"));
    }
    RandomBoards::new(rows, cols, colors, 0).map_err(|error| GenerateError::setting("size", error))?;

    let boards = format!("no {rows}x{cols} board of {}", counted(colors as u64, "color"));
    // Each move can join at least one more cell, and a target may take one move more.
    let most = if colors == 1 { 0 } else { rows * cols - 1 + usize::from(recipe.target.is_some()) };
    if let Some(optimum) = recipe.optimum.filter(|optimum| optimum.min > most) {
        let most = counted(most as u64, "move");
        let cause = format!("an optimum of {optimum} is out of reach: {boards} needs more than {most}");
        return Err(GenerateError::Impossible(cause));
    }
    match recipe.regions.filter(|regions| regions.min > rows * cols || regions.is_below(1)) {
        Some(regions) => Err(GenerateError::Impossible(format!("{boards} has {regions} regions"))),
        None => Ok(()),
    }
}
