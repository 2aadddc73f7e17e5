//! One move, and the ways in which Python names moves.

use std::collections::HashSet;

use floodq_common::{self as common, Cell, Puzzle};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyTuple};

use crate::board::Nodes;
use crate::json::value_error;
use crate::values::as_flag;

/// Recolors the region that holds a cell.
#[pyclass(frozen, get_all, module = "floodq")]
pub struct Move {
    row: usize,
    col: usize,
    /// The new color, as its character in the board's rows.
    color: char,
    /// What the input called that color.
    label: String,
    /// On a graph, the node.
    node: Option<Py<PyAny>>,
}

impl Move {
    pub fn of(py: Python, step: common::Move, board: &common::Board, nodes: &Nodes) -> PyResult<Self> {
        let node = match (nodes, board.nodes.get(step.col)) {
            (Some(nodes), _) => Some(nodes.bind(py).get_item(step.col)?.unbind()),
            (None, name) => name.map(|name| PyString::new(py, name).into_any().unbind()),
        };
        Ok(Self { row: step.row, col: step.col, color: step.color, label: board.label(step.color), node })
    }

    pub fn all(py: Python, steps: &[common::Move], board: &common::Board, nodes: &Nodes) -> PyResult<Vec<Self>> {
        steps.iter().map(|&step| Self::of(py, step, board, nodes)).collect()
    }

    fn step(&self) -> common::Move {
        common::Move::new(Cell::new(self.row, self.col), self.color)
    }
}

#[pymethods]
impl Move {
    #[new]
    #[pyo3(signature = (row, col, color, label = None, node = None))]
    fn new(row: usize, col: usize, color: char, label: Option<String>, node: Option<Py<PyAny>>) -> Self {
        Self { row, col, color, label: label.unwrap_or_else(|| color.into()), node }
    }

    fn __getnewargs__(&self) -> (usize, usize, char, &str, Option<&Py<PyAny>>) {
        (self.row, self.col, self.color, &self.label, self.node.as_ref())
    }

    /// A field by its name, as in the moves of `to_dict()`.
    fn __getitem__<'py>(this: &Bound<'py, Self>, key: &str) -> PyResult<Bound<'py, PyAny>> {
        this.getattr(key).map_err(|_| pyo3::exceptions::PyKeyError::new_err(key.to_owned()))
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.step() == other.step()
    }

    fn __hash__(&self) -> u64 {
        (self.row as u64) << 42 ^ (self.col as u64) << 21 ^ u64::from(self.color)
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        let label = PyString::new(py, &self.label).repr()?;
        Ok(match &self.node {
            Some(node) => format!("<Move: {} to {label}>", node.bind(py).repr()?),
            None => format!("<Move: {},{} to {label}>", self.row, self.col),
        })
    }
}

/// The number of each of the puzzle's colors: its own, if all are named by whole numbers, and else its place.
pub fn color_numbers(puzzle: &Puzzle) -> Vec<i64> {
    let own = |&color: &char| {
        let label = puzzle.swatch(color).and_then(|swatch| swatch.name.clone()).unwrap_or_else(|| color.into());
        label.parse().ok().filter(|number| *number >= 0)
    };
    let own: Option<Vec<i64>> = puzzle.colors().iter().map(own).collect();
    let are_distinct = |numbers: &Vec<i64>| HashSet::<&i64>::from_iter(numbers).len() == numbers.len();
    own.filter(are_distinct).unwrap_or_else(|| (0..).take(puzzle.colors().len()).collect())
}

/// Names the moves of one board.
pub struct Names<'a> {
    pub board: &'a common::Board,
    pub nodes: &'a Nodes,
}

impl Names<'_> {
    /// A `Move`, a dictionary like it, `(row, col, color)`, `(cell or node, color)`, or under fixed rules a color.
    pub fn step(&self, value: &Bound<PyAny>, position: &Puzzle) -> PyResult<common::Move> {
        if let Ok(own) = value.cast::<Move>() {
            return Ok(own.get().step());
        }
        let place =
            |row: Bound<PyAny>, col: Bound<PyAny>| self.cell(PyTuple::new(value.py(), [row, col])?.as_any(), false);
        let (cell, color) = match value.cast::<PyTuple>().map_or(0, |parts| parts.len()) {
            3 => (place(value.get_item(0)?, value.get_item(1)?)?, value.get_item(2)?),
            2 => (self.cell(&value.get_item(0)?, true)?, value.get_item(1)?),
            _ if value.is_instance_of::<PyDict>() => {
                let cell = place(value.get_item("row")?, value.get_item("col")?)?;
                return Ok(common::Move::new(cell, value.get_item("color")?.extract()?));
            }
            _ => {
                let start = position.start().filter(|_| !position.has_best_start());
                (
                    start.ok_or_else(|| {
                        value_error("this move needs a cell too: give (row, col, color), or (node, color)")
                    })?,
                    value.clone(),
                )
            }
        };
        Ok(common::Move::new(cell, self.color(&color, position)?))
    }

    fn cell(&self, value: &Bound<PyAny>, may_be_node: bool) -> PyResult<Cell> {
        let text = as_flag(value, ",")?;
        let own = self.nodes.as_ref().and_then(|nodes| nodes.bind(value.py()).index(value).ok());
        let node = own.or_else(|| self.board.nodes.iter().position(|name| *name == text)).filter(|_| may_be_node);
        let is_numbered = self.board.nodes.is_empty() && self.board.lattice_or_default() == common::Lattice::Graph;
        let node = node.or(value.extract().ok().filter(|_| is_numbered)).map(|col| Cell::new(0, col));
        let cell = || value.extract::<[usize; 2]>().ok().map(Cell::from);
        node.or_else(cell).ok_or_else(|| value_error(format_args!("{text:?} is not a cell or a node of this board")))
    }

    /// A number is one of [`color_numbers`], and text is a label or a character.
    fn color(&self, value: &Bound<PyAny>, position: &Puzzle) -> PyResult<char> {
        let (text, colors) = (as_flag(value, ",")?, position.colors().iter().copied());
        let found = match value.extract::<i64>() {
            Ok(number) => {
                colors.clone().zip(color_numbers(position)).find(|&(_, own)| own == number).map(|(color, _)| color)
            }
            Err(_) => {
                self.board.color_labeled(&text).or(text.parse().ok()).filter(|color| position.colors().contains(color))
            }
        };
        found.ok_or_else(|| {
            let labels: Vec<String> = colors.map(|color| self.board.label(color)).collect();
            value_error(format_args!("{text:?} is not one of the board's colors: use {}", labels.join(", ")))
        })
    }

    /// The moves of a game: text as `--moves` takes it, or any number of moves.
    pub fn steps(&self, moves: Option<&Bound<PyAny>>, puzzle: &Puzzle) -> PyResult<Vec<common::Move>> {
        let Some(moves) = moves else { return Ok(Vec::new()) };
        if let Ok(text) = moves.cast::<PyString>() {
            return floodq_search::advice::parse_moves(text.to_str()?, puzzle).map_err(value_error);
        }
        let (mut steps, mut started) = (Vec::new(), None);
        for value in moves.try_iter()? {
            let step = self.step(&value?, started.as_ref().unwrap_or(puzzle))?;
            if puzzle.opponent().is_some() {
                started = puzzle.mover(steps.len() + 1).map(|cell| puzzle.with_start(cell));
            } else if steps.is_empty() && puzzle.has_best_start() && puzzle.color_at(step.cell()).is_some() {
                started = Some(puzzle.with_start(step.cell()));
            }
            steps.push(step);
        }
        Ok(steps)
    }
}
