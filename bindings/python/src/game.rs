//! A game to play moves on. The referee plays them, so its rules are those that check every solution.

use std::collections::BTreeMap;
use std::sync::Arc;

use floodq_common::puzzle::RegionGraph;
use floodq_common::{self as common, Job, Puzzle};
use floodq_search::advice::Notebook;
use parking_lot::Mutex;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyTuple};

use crate::board::{self, Board, Nodes};
use crate::json::value_error;
use crate::moves::{Move, Names, color_numbers};
use crate::options::Options;
use crate::source::One;

/// A game in progress. A copy shares all but its list of moves, so it costs the same on any board.
#[pyclass(module = "floodq")]
#[derive(Clone)]
pub struct Game {
    first: Arc<(Job, Nodes)>,
    position: Arc<Puzzle>,
    steps: Vec<common::Move>,
    is_won: bool,
    notebook: Arc<Mutex<Notebook>>,
}

impl Game {
    /// What earlier hints have learned about `board`, if it is a game.
    pub fn notebook_of(board: &Bound<PyAny>) -> Option<Arc<Mutex<Notebook>>> {
        Some(board.cast::<Self>().ok()?.try_borrow().ok()?.notebook.clone())
    }

    fn cells(&self) -> impl Iterator<Item = i64> {
        let (puzzle, topology, numbers) = (&self.position, self.position.topology(), color_numbers(&self.position));
        let number = move |color| puzzle.colors().iter().position(|&known| known == color).map(|place| numbers[place]);
        (0..puzzle.rows() * puzzle.cols())
            .map(move |index| puzzle.color_at(topology.cell(index)).and_then(&number).unwrap_or(-1))
    }

    /// Each color with its number, in the order of the numbers.
    fn numbered_colors(&self) -> BTreeMap<i64, char> {
        color_numbers(&self.position).into_iter().zip(self.position.colors().iter().copied()).collect()
    }
}

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (board, moves = None, **options))]
    fn new(board: &Bound<PyAny>, moves: Option<&Bound<PyAny>>, options: Option<&Bound<PyDict>>) -> PyResult<Self> {
        let one = One::read(board, &Options::new(options)?)?;
        let puzzle = one.puzzle()?;
        let steps = Names { board: &one.job.board, nodes: &one.nodes }.steps(moves, &puzzle)?;
        let game = common::Game::after(&puzzle, &steps).map_err(value_error)?;
        Ok(Self {
            first: Arc::new((one.job, one.nodes)),
            position: Arc::new(game.position()),
            steps,
            is_won: game.is_won(),
            notebook: Arc::default(),
        })
    }

    /// Plays `play(move)`, `play(color)`, `play(row, col, color)` or `play(node, color)`. Returns whether it wins.
    #[pyo3(signature = (*parts))]
    fn play(&mut self, parts: &Bound<PyTuple>) -> PyResult<bool> {
        let value = match parts.len() {
            1 => parts.get_item(0)?,
            2 | 3 => parts.clone().into_any(),
            _ => {
                return Err(pyo3::exceptions::PyTypeError::new_err(
                    "play takes a move, a color, or a cell and a color",
                ));
            }
        };
        let step = Names { board: &self.first.0.board, nodes: &self.first.1 }.step(&value, &self.position)?;
        let game = common::Game::after(&self.position, &[step]).map_err(value_error)?;
        self.is_won = game.is_won();
        self.position = Arc::new(game.position());
        self.steps.push(step);
        Ok(self.is_won)
    }

    /// Every move that changes the board, with one cell for each region.
    fn legal_moves(&self, py: Python) -> PyResult<Vec<Move>> {
        let puzzle = &*self.position;
        let cells = match puzzle.start().filter(|_| !puzzle.has_best_start()) {
            Some(start) => vec![start],
            None => {
                let regions = RegionGraph::new(puzzle);
                (0..regions.region_count()).map(|region| regions.anchor(region)).collect()
            }
        };
        let recolorings = |cell| {
            puzzle
                .colors()
                .iter()
                .filter(move |&&color| puzzle.color_at(cell) != Some(color))
                .map(move |&color| common::Move::new(cell, color))
        };
        // In a game for two, the other player's color is taken.
        let is_taken =
            |step: &common::Move| puzzle.opponent().and_then(|cell| puzzle.color_at(cell)) == Some(step.color);
        let is_over = puzzle.opponent().is_some() && common::Game::new(puzzle).is_over();
        let steps = cells.into_iter().flat_map(recolorings).filter(|step| !is_over && !is_taken(step));
        Move::all(py, &Vec::from_iter(steps), &self.first.0.board, &self.first.1)
    }

    #[getter]
    fn is_won(&self) -> bool {
        self.is_won
    }

    /// The moves played so far.
    #[getter]
    fn moves(&self, py: Python) -> PyResult<Vec<Move>> {
        Move::all(py, &self.steps, &self.first.0.board, &self.first.1)
    }

    /// The characters of the colors, in the order of their numbers. It never changes.
    #[getter]
    fn colors(&self) -> Vec<char> {
        self.numbered_colors().into_values().collect()
    }

    /// The number that `to_list` gives, and `play` takes, for the color with this character.
    fn number(&self, color: char) -> PyResult<i64> {
        let found = self.numbered_colors().into_iter().find(|&(_, own)| own == color);
        found
            .map(|(number, _)| number)
            .ok_or_else(|| value_error(format_args!("{color:?} is not one of the board's colors")))
    }

    /// In a game for two, the first player's cells less the other's.
    #[getter]
    fn score(&self) -> Option<i32> {
        let for_next_player = common::Game::new(&self.position).score()?;
        Some(if self.steps.len().is_multiple_of(2) { for_next_player } else { -for_next_player })
    }

    /// The number of regions left.
    #[getter]
    fn regions(&self) -> usize {
        RegionGraph::new(&self.position).region_count()
    }

    /// The board as it now stands. Its quota is what is left.
    #[getter]
    fn board(&self) -> Board {
        let mut board = self.position.to_board();
        board.quota = board.quota.map(|quota| quota.saturating_sub(self.steps.len().try_into().unwrap_or(u32::MAX)));
        Board::new(Job { board, known_moves: Vec::new(), ..self.first.0.clone() }, self.first.1.clone())
    }

    /// The number of each cell's color, row by row, as `play` takes it. A blank is -1.
    fn to_list(&self) -> Vec<Vec<i64>> {
        self.cells().collect::<Vec<_>>().chunks(self.position.cols()).map(<[i64]>::to_vec).collect()
    }

    /// The same as one signed byte a cell, for `numpy.frombuffer` or as a key.
    fn to_bytes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        let bytes: Result<Vec<u8>, _> =
            self.cells().map(|number| i8::try_from(number).map(i8::cast_unsigned)).collect();
        Ok(PyBytes::new(py, &bytes.map_err(|_| value_error("a color's number is over 127: use to_list"))?))
    }

    fn copy(&self) -> Self {
        self.clone()
    }

    fn __copy__(&self) -> Self {
        self.clone()
    }

    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Self {
        self.clone()
    }

    fn __getnewargs__(&self, py: Python) -> PyResult<(Board, Vec<Move>)> {
        Ok((Board::new(self.first.0.clone(), self.first.1.clone()), self.moves(py)?))
    }

    fn __repr__(&self) -> String {
        let moves = floodq_render::words::count(self.steps.len(), "move");
        format!("<floodq.Game: {} after {moves}>", if self.is_won { "won" } else { "not won" })
    }

    fn _repr_svg_(&self) -> String {
        board::svg(&self.position)
    }
}
