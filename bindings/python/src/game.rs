//! A game to play moves on. The referee plays them, so its rules are those that check every solution.

use std::sync::Arc;

use floodq_common::puzzle::RegionGraph;
use floodq_common::{self as common, Job, Puzzle};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyTuple};

use crate::board::{self, Board, Nodes};
use crate::json::value_error;
use crate::moves::{Move, Names};
use crate::options::Options;
use crate::source::One;

/// A game in progress. A copy shares all but its list of moves, so it costs the same on any board.
#[pyclass(module = "floodq")]
#[derive(Clone)]
pub struct Game {
    first: Arc<(common::Board, Nodes)>,
    position: Arc<Puzzle>,
    steps: Vec<common::Move>,
    is_won: bool,
}

impl Game {
    fn cells(&self) -> impl Iterator<Item = i8> {
        let (puzzle, topology) = (&self.position, self.position.topology());
        let number = |color| puzzle.colors().iter().position(|&known| known == color);
        (0..puzzle.rows() * puzzle.cols())
            .map(move |index| puzzle.color_at(topology.cell(index)).and_then(number).map_or(-1, |number| number as i8))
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
            first: Arc::new((one.job.board, one.nodes)),
            position: Arc::new(game.position()),
            steps,
            is_won: game.is_won(),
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
        let step = Names { board: &self.first.0, nodes: &self.first.1 }.step(&value, &self.position)?;
        let game = common::Game::after(&self.position, &[step]).map_err(value_error)?;
        (self.is_won, self.position) = (game.is_won(), Arc::new(game.position()));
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
        Move::all(py, &cells.into_iter().flat_map(recolorings).collect::<Vec<_>>(), &self.first.0, &self.first.1)
    }

    #[getter]
    fn is_won(&self) -> bool {
        self.is_won
    }

    /// The moves played so far.
    #[getter]
    fn moves(&self, py: Python) -> PyResult<Vec<Move>> {
        Move::all(py, &self.steps, &self.first.0, &self.first.1)
    }

    /// The characters of the colors. Their order never changes.
    #[getter]
    fn colors(&self) -> Vec<char> {
        self.position.colors().to_vec()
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
        Board::new(Job::new(board), self.first.1.clone())
    }

    /// Each cell's place in `colors`, row by row. A blank is -1.
    fn to_list(&self) -> Vec<Vec<i8>> {
        self.cells().collect::<Vec<_>>().chunks(self.position.cols()).map(<[i8]>::to_vec).collect()
    }

    /// The same as one signed byte a cell, for `numpy.frombuffer` or as a key.
    fn to_bytes<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &self.cells().map(i8::cast_unsigned).collect::<Vec<_>>())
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
        Ok((Board::new(Job::new(self.first.0.clone()), self.first.1.clone()), self.moves(py)?))
    }

    fn __repr__(&self) -> String {
        let moves = floodq_render::words::count(self.steps.len(), "move");
        format!("<floodq.Game: {} after {moves}>", if self.is_won { "won" } else { "not won" })
    }

    fn _repr_svg_(&self) -> String {
        board::svg(&self.position)
    }
}
