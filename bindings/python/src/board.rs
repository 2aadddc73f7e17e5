//! A board that has been read.

use std::sync::Arc;

use floodq_common::{Job, Puzzle};
use floodq_format::{self as format, Format};
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::json::{self, value_error};

/// The Python objects that are a graph's nodes, by column.
pub type Nodes = Option<Arc<Py<PyList>>>;

/// The side of a board's picture in a notebook, in pixels.
const PICTURE_SIZE: f32 = 280.0;

pub fn svg(puzzle: &Puzzle) -> String {
    floodq_render::board(puzzle, PICTURE_SIZE).to_svg()
}

/// A playable board. `floodq.read` makes one, and `str()` gives it in the board format.
#[pyclass(frozen, module = "floodq")]
pub struct Board {
    pub job: Job,
    pub nodes: Nodes,
    /// What `generate` knows about it, as JSON.
    pub level: Option<serde_json::Value>,
}

impl Board {
    pub fn new(job: Job, nodes: Nodes) -> Self {
        Self { job, nodes, level: None }
    }

    fn puzzle(&self) -> PyResult<Puzzle> {
        Puzzle::new(&self.job.board).map_err(value_error)
    }
}

#[pymethods]
impl Board {
    /// One string a row and one character a cell. "." is a blank.
    #[getter]
    fn rows(&self) -> &[String] {
        &self.job.board.rows
    }

    /// The number of rows and of columns.
    #[getter]
    fn shape(&self) -> (usize, usize) {
        let rows = &self.job.board.rows;
        (rows.len(), rows.first().map_or(0, |row| row.chars().count()))
    }

    #[getter]
    fn rules(&self) -> &'static str {
        self.job.board.rules_or_default().name()
    }

    #[getter]
    fn lattice(&self) -> &'static str {
        self.job.board.lattice_or_default().name()
    }

    /// The cell that fixed rules flood from. None under free rules, and while the best start is still open.
    #[getter]
    fn start(&self) -> PyResult<Option<(usize, usize)>> {
        let puzzle = self.puzzle()?;
        Ok(puzzle.start().filter(|_| !puzzle.has_best_start()).map(|cell| (cell.row, cell.col)))
    }

    #[getter]
    fn target(&self) -> Option<char> {
        self.job.board.target
    }

    #[getter]
    fn quota(&self) -> Option<u32> {
        self.job.board.quota
    }

    #[getter]
    fn name(&self) -> Option<&str> {
        self.job.board.name.as_deref()
    }

    /// The characters of the colors, in order of appearance.
    #[getter]
    fn colors(&self) -> PyResult<Vec<char>> {
        Ok(self.puzzle()?.colors().to_vec())
    }

    /// Each doubt's `kind`, `message`, `cures` and whether it is `blocking`.
    #[getter]
    fn doubts<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        json::to_record(py, &self.job.doubts)
    }

    /// Which of "rules" and "start" nothing in the picture gave.
    #[getter]
    fn assumed(&self) -> Vec<&'static str> {
        self.job.assumed.iter().map(|setting| setting.name()).collect()
    }

    /// The doubts in words.
    #[getter]
    fn warnings(&self) -> &[String] {
        &self.job.warnings
    }

    /// For a generated board: its solution and, in a pack, its id, difficulty and stars.
    #[getter]
    fn level<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        json::to_record(py, &self.level)
    }

    /// What the input called the color with this character.
    fn label(&self, color: char) -> String {
        self.job.board.label(color)
    }

    /// The `board` object of a job.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        json::to_dict(py, &self.job.board)
    }

    /// The board as "native", "json", "lines" or "tatham" text.
    #[pyo3(signature = (format = "native"))]
    fn to_text(&self, format: &str) -> PyResult<String> {
        let mut text = Vec::new();
        let mut writer = format::Writer::new(&mut text, format.parse::<Format>().map_err(value_error)?);
        writer.write_job(&self.job).and_then(|()| writer.finish()).map_err(value_error)?;
        String::from_utf8(text).map_err(value_error)
    }

    fn __str__(&self) -> String {
        format::job_to_native(&self.job)
    }

    fn __repr__(&self) -> String {
        let (rows, cols) = self.shape();
        format!("<floodq.Board: {rows}x{cols} {}, {} rules>", self.lattice(), self.rules())
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.puzzle().ok() == other.puzzle().ok()
    }

    fn __hash__(&self) -> u64 {
        use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
        BuildHasherDefault::<DefaultHasher>::default().hash_one(&self.job.board.rows)
    }

    fn _repr_svg_(&self) -> PyResult<String> {
        Ok(svg(&self.puzzle()?))
    }

    #[staticmethod]
    fn _restore(text: &str, nodes: Option<Py<PyList>>) -> PyResult<Self> {
        let (job, level) = serde_json::from_str(text).map_err(value_error)?;
        Ok(Self { job, nodes: nodes.map(Arc::new), level })
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Pickled<'py>> {
        let Self { job, nodes, level } = this.get();
        pickled(this.as_any(), &(job, level), nodes)
    }
}

/// A class's `_restore` and its arguments.
pub type Pickled<'py> = (Bound<'py, PyAny>, (String, Option<Py<PyList>>));

pub fn pickled<'py>(this: &Bound<'py, PyAny>, state: &impl serde::Serialize, nodes: &Nodes) -> PyResult<Pickled<'py>> {
    let nodes = nodes.as_ref().map(|nodes| nodes.clone_ref(this.py()));
    Ok((this.get_type().getattr("_restore")?, (json::text(state)?, nodes)))
}
