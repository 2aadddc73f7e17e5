//! The answer for one board.

use std::sync::Arc;

use floodq_common::{self as common, Job};
use floodq_render::words;
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::board::{Board, Nodes, Pickled, pickled};
use crate::json::{self, value_error};
use crate::moves::Move;

/// What became of one board. `to_dict()` gives all of it, as `floodq solve --json` prints it.
#[pyclass(frozen, module = "floodq")]
pub struct Outcome {
    pub inner: common::Outcome,
    pub nodes: Nodes,
}

#[pymethods]
impl Outcome {
    /// "optimal", "bounded", "invalid", "failed" or "cancelled".
    #[getter]
    fn status(&self) -> &'static str {
        self.inner.status.name()
    }

    /// The number of moves found.
    #[getter]
    fn length(&self) -> Option<usize> {
        self.inner.length
    }

    /// No solution is shorter than this.
    #[getter]
    fn lower_bound(&self) -> Option<usize> {
        self.inner.lower_bound
    }

    #[getter]
    fn moves(&self, py: Python) -> PyResult<Option<Vec<Move>>> {
        let solution = self.inner.moves.as_ref().zip(self.inner.board.as_ref());
        solution.map(|(steps, board)| Move::all(py, steps, board, &self.nodes)).transpose()
    }

    /// The board, with the start that the moves use. None if it cannot be played.
    #[getter]
    fn board(&self) -> Option<Board> {
        let board = self.inner.board.clone().filter(|board| common::Puzzle::new(board).is_ok())?;
        let Job { doubts, accept_doubts, assumed, .. } = self.inner.to_job()?;
        Some(Board::new(Job { doubts, accept_doubts, assumed, ..Job::new(board) }, self.nodes.clone()))
    }

    /// Whether the quota can be met. None if there is none, or if that is still open.
    #[getter]
    fn quota_met(&self) -> Option<bool> {
        self.inner.quota_met
    }

    /// Why there is no solution.
    #[getter]
    fn error(&self) -> Option<&str> {
        self.inner.error.as_deref()
    }

    /// In a game for two, the first player's cells less the other's at the end of `moves`.
    #[getter]
    fn score(&self) -> Option<i32> {
        self.inner.score
    }

    /// In a game for two that is "bounded", the least and the most that the score of perfect play can be.
    #[getter]
    fn score_bounds(&self) -> Option<(i32, i32)> {
        self.inner.score_bounds.map(Into::into)
    }

    /// Each doubt's `kind`, `message`, `cures` and whether it is `blocking`.
    #[getter]
    fn doubts<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        json::to_record(py, &self.inner.doubts)
    }

    /// Which of "rules" and "start" nothing in the picture gave.
    #[getter]
    fn assumed(&self) -> Vec<&'static str> {
        self.inner.assumed.iter().map(|setting| setting.name()).collect()
    }

    /// The doubts in words.
    #[getter]
    fn warnings(&self) -> &[String] {
        &self.inner.warnings
    }

    #[getter]
    fn id(&self) -> &str {
        &self.inner.id
    }

    #[getter]
    fn batch(&self) -> Option<&str> {
        self.inner.batch.as_deref()
    }

    /// The board's place among many, from 0.
    #[getter]
    fn index(&self) -> Option<u64> {
        self.inner.index
    }

    /// What the search took, such as its `seconds`.
    #[getter]
    fn stats<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        json::to_record(py, &self.inner.stats)
    }

    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        json::to_dict(py, &self.inner)
    }

    fn __repr__(&self) -> String {
        let summary = match (self.inner.length, self.inner.lower_bound) {
            (Some(length), Some(bound)) if bound < length => {
                format!("{}, and at least {bound}", words::count(length, "move"))
            }
            _ if self.inner.score.is_some() => words::answer(&self.inner).unwrap_or_default(),
            (Some(length), _) => words::count(length, "move"),
            _ => self.inner.error.clone().unwrap_or_else(|| "no answer".into()),
        };
        let doubt = if self.inner.lower_bound.is_some() { words::if_read_right(&self.inner.doubts) } else { "" };
        format!("<floodq.Outcome: {}, {summary}{doubt}>", self.status())
    }

    fn _repr_svg_(&self) -> Option<String> {
        floodq_render::solution(&self.inner).map(|picture| picture.to_svg())
    }

    #[staticmethod]
    fn _restore(text: &str, nodes: Option<Py<PyList>>) -> PyResult<Self> {
        Ok(Self { inner: serde_json::from_str(text).map_err(value_error)?, nodes: nodes.map(Arc::new) })
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Pickled<'py>> {
        pickled(this.as_any(), &this.get().inner, &this.get().nodes)
    }
}
