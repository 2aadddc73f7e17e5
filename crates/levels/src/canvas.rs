//! A recipe's board before its cells are colored.

use floodq_common::puzzle::RandomBoards;
use floodq_common::{Board, Lattice, Swatch};

use super::error::{GenerateError, counted};
use super::random::Random;
use super::recipe::{Recipe, Size, Style, Symmetry};

/// The palette of Okabe and Ito, which was chosen for color-blind eyes. The shades that differ most come first.
const PALETTE: [(&str, [u8; 3]); 8] = [
    ("blue", [0, 114, 178]),
    ("yellow", [240, 228, 66]),
    ("red", [213, 94, 0]),
    ("sky", [86, 180, 233]),
    ("black", [0, 0, 0]),
    ("green", [0, 158, 115]),
    ("orange", [230, 159, 0]),
    ("pink", [204, 121, 167]),
];

/// A level pack is held in memory until it is sorted.
const MOST_IN_A_PACK: u64 = 10_000;

#[derive(Clone)]
pub(crate) struct Canvas {
    /// Every setting of the board, and no rows.
    settings: Board,
    pub size: Size,
    pub colors: Vec<char>,
}

impl Canvas {
    /// Also checks the recipe.
    pub fn new(recipe: &Recipe) -> Result<Self, GenerateError> {
        check(recipe)?;
        let Size { rows, cols } = recipe.size;
        let size =
            if recipe.lattice == Some(Lattice::Graph) { Size { rows: 1, cols: rows * cols } } else { recipe.size };
        let symbols = ('a'..='z').chain('0'..='9').chain('A'..='Z').chain(['+', '@']);
        let colors: Vec<char> = symbols.take(recipe.color_count()).collect();
        let mut settings = Board::new(vec!["a".repeat(size.cols); size.rows]);
        (settings.rules, settings.lattice) = (recipe.rules, recipe.lattice);
        recipe.start.into_iter().for_each(|start| settings.set_start(start));
        if let Some(start) = settings.start_cell().filter(|start| start.row >= size.rows || start.col >= size.cols) {
            let cause = format!("{start} is outside a board of {}x{}, counted from 0", size.rows, size.cols);
            return Err(GenerateError::setting("start", cause));
        }
        if (recipe.style == Style::Shapes || recipe.pack) && colors.len() <= PALETTE.len() {
            let swatches = PALETTE.map(|(name, shade)| Swatch::new(Some(name.into()), Some(shade)));
            settings.palette = colors.iter().copied().zip(swatches).collect();
        }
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
            canvas
                .settings
                .edges
                .extend(graphs.and_then(|all| all.lattice(Lattice::Graph).next()).unwrap_or_default().edges);
        }
        canvas
    }
}

fn check(recipe: &Recipe) -> Result<(), GenerateError> {
    let (Size { rows, cols }, colors) = (recipe.size, recipe.color_count());
    let (is_graph, has_shapes) = (recipe.lattice == Some(Lattice::Graph), recipe.style == Style::Shapes);
    let is_symmetric = recipe.symmetry.is_some_and(|symmetry| symmetry != Symmetry::None);
    let is_share = |number: f64| (0.0..=1.0).contains(&number);
    let is_difficulty = recipe.difficulty.is_none_or(|span| is_share(span.min) && span.max.is_none_or(is_share));
    let faults = [
        ("colors", !(1..=64).contains(&colors), "a board has 1 to 64 colors"),
        ("colors", has_shapes && !(2..=PALETTE.len()).contains(&colors), "shapes have 2 to 8 colors"),
        ("blanks", !(0.0..1.0).contains(&recipe.blanks), "the chance is from 0 to below 1"),
        ("count", recipe.count == 0, "make at least 1 board"),
        ("count", recipe.pack && recipe.count > MOST_IN_A_PACK, "a level pack has at most 10,000 levels"),
        ("style", is_graph && has_shapes, "a graph has no cells to draw shapes on"),
        ("symmetry", is_graph && is_symmetric, "a graph has no sides to mirror or turn"),
        ("difficulty", !is_difficulty, "a difficulty is from 0 to 1"),
        ("no_quota", recipe.no_quota && recipe.needs_proof(), "an optimum, a difficulty or a pack needs the search"),
    ];
    if let Some(&(setting, _, cause)) = faults.iter().find(|(_, is_wrong, _)| *is_wrong) {
        return Err(GenerateError::setting(setting, cause));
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
