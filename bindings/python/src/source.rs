//! Turns whatever Python holds a board in into jobs: text, a file, a picture, lists, arrays or a graph.

use std::borrow::Cow;
use std::fs::File;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use floodq_common::{Cell, Job, Lattice, Outcome, Puzzle, Start};
use floodq_format as format;
use floodq_toolkit::{Input, Operation, Options as Reading, Position};
use floodq_vision::Picture;
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyInt, PyList, PyString, PyTuple};

use crate::board::{Board, Nodes};
use crate::json::{self, refusal, value_error};
use crate::moves::Names;
use crate::options::Options;
use crate::values::as_flag;

/// A job, or the `invalid` outcome of a board that cannot be read.
pub type Item = Result<Job, Box<Outcome>>;

/// The boards of one Python object. Reading them needs no GIL.
pub struct Source {
    pub jobs: Box<dyn Iterator<Item = Item> + Send>,
    /// A graph's own objects for its nodes.
    pub nodes: Nodes,
    /// Whether reading may take long enough to be worth releasing the GIL.
    pub is_slow: bool,
}

/// One playable board.
pub struct One {
    pub job: Job,
    pub nodes: Nodes,
}

impl One {
    /// Reads `board`, and reports its doubts as warnings. It must hold exactly one board.
    pub fn read(board: &Bound<PyAny>, options: &Options) -> PyResult<Self> {
        let Source { mut jobs, nodes, is_slow } = Source::of(board, options)?;
        let mut first_two = move || (jobs.next(), jobs.next());
        let refuse = |outcome: Box<Outcome>| value_error(outcome.error.unwrap_or_default());
        let job = match if is_slow { board.py().detach(first_two) } else { first_two() } {
            (Some(Ok(job)), None) => job,
            (Some(Err(outcome)), _) | (_, Some(Err(outcome))) => return Err(refuse(outcome)),
            _ => return Err(value_error("there is more than one board here: use solve_many or read_many")),
        };
        json::warn(board.py(), "BoardWarning", &job.warnings)?;
        Ok(Self { job, nodes })
    }

    /// The board after `moves`, or after those among the keywords, and the keywords of `operation`.
    pub fn position(
        operation: Operation,
        board: &Bound<PyAny>,
        moves: Option<&Bound<PyAny>>,
        keywords: Option<&Bound<PyDict>>,
    ) -> PyResult<((Position, Nodes), Options)> {
        // A move may name a node by its own object, which `toolkit` could not read.
        let keywords = keywords.map(|keywords| keywords.copy()).transpose()?;
        let takes_after = operation.own_options().contains(&"after");
        let after = keywords
            .as_ref()
            .filter(|_| takes_after)
            .map(|keywords| keywords.call_method1("pop", ("after", None::<u8>)));
        let after = after.transpose()?.filter(|after| !after.is_none());
        let options = Options::of(operation, keywords.as_ref())?;
        let mut one = Self::read(board, &options)?;
        options.search.apply(&mut one.job);
        let played =
            Names { board: &one.job.board, nodes: &one.nodes }.steps(moves.or(after.as_ref()), &one.puzzle()?)?;
        Ok(((Position::new(one.job, played).map_err(refusal)?, one.nodes), options))
    }

    pub fn puzzle(&self) -> PyResult<Puzzle> {
        Puzzle::new(&self.job.board).map_err(value_error)
    }
}

/// Whether `boards` is one text or file that may hold many, and not a collection of boards.
pub fn is_text_or_file(boards: &Bound<PyAny>) -> PyResult<bool> {
    json::helper(boards.py(), "is_text_or_file")?.call1((boards,))?.is_truthy()
}

impl Source {
    pub fn of(board: &Bound<PyAny>, options: &Options) -> PyResult<Self> {
        let py = board.py();
        if let Ok(text) = board.cast::<PyString>() {
            let text = text.to_str()?;
            return match names_a_file(text) {
                true => Self::file(py, text.into(), options),
                false => Self::bytes(py, text.into(), options),
            };
        }
        if let Ok(own) = board.cast::<Board>() {
            return Self::job(py, own.get().job.clone(), own.get().nodes.clone(), options);
        }
        if let Ok(bytes) = board.cast::<PyBytes>() {
            return Self::bytes(py, bytes.as_bytes().into(), options);
        }
        if board.is_instance_of::<PyList>() || board.is_instance_of::<PyTuple>() {
            return Self::list(board, options);
        }
        // An array is the one other kind that must be quick.
        if board.getattr_opt("ndim")?.is_some_and(|ndim| ndim.extract().ok() == Some(2)) && board.hasattr("tolist")? {
            return Self::list(&board.call_method0("tolist")?, options);
        }
        let (kind, value): (String, Bound<PyAny>) = json::helper(py, "simplify")?.call1((board,))?.extract()?;
        match kind.as_str() {
            "path" => Self::file(py, value.extract()?, options),
            "graph" => Self::graph(&value, options),
            "pixels" => Self::pixels(&value, options),
            _ => Self::of(&value, options),
        }
    }

    fn bytes(py: Python, bytes: Vec<u8>, options: &Options) -> PyResult<Self> {
        let is_slow = bytes.len() > 4096 || floodq_vision::is_picture(&bytes) || bytes.starts_with(&[0x1f, 0x8b]);
        Ok(Self {
            is_slow,
            ..Self::stream(py, floodq_toolkit::read(Cursor::new(bytes), &options.request.board), options)?
        })
    }

    fn file(py: Python, path: PathBuf, options: &Options) -> PyResult<Self> {
        let name = path.display().to_string();
        let os_error = |error: std::io::Error| {
            let cause = error.to_string().split(" (os error").next().map(str::to_owned);
            PyOSError::new_err((error.raw_os_error(), cause, name.clone()))
        };
        let file = py.detach(|| File::open(&path)).map_err(os_error)?;
        let mut reading = options.request.board.clone();
        reading.name = Some(name);
        Self::stream(py, floodq_toolkit::read(file, &reading), options)
    }

    fn stream(
        py: Python,
        inputs: impl Iterator<Item = Result<Input, floodq_toolkit::Error>> + Send + 'static,
        options: &Options,
    ) -> PyResult<Self> {
        let node = options
            .start
            .as_ref()
            .filter(|_| options.request.board.start.is_none())
            .map(|start| as_flag(start.bind(py), ","))
            .transpose()?;
        let jobs = inputs.map(move |input| {
            let mut job = input.map_err(|error| Box::new(error.into_outcome()))?.job;
            match node.as_ref().map_or(Ok(()), |node| start_at(&mut job, node)) {
                Ok(()) => Ok(job),
                Err(cause) => Err(Box::new(Outcome::invalid(job, cause))),
            }
        });
        Ok(Self { jobs: Box::new(jobs), nodes: None, is_slow: true })
    }

    fn job(py: Python, mut job: Job, nodes: Nodes, options: &Options) -> PyResult<Self> {
        let mut reading = Cow::Borrowed(&options.request.board);
        if let Some(start) = options.start.as_ref().map(|start| start.bind(py)) {
            // A node comes first, since those of a grid graph look like cells.
            match nodes.as_ref().and_then(|nodes| nodes.bind(py).index(start).ok()) {
                Some(column) => reading.to_mut().start = Some(Start::At(Cell::new(0, column))),
                None if reading.start.is_none() => start_at(&mut job, &as_flag(start, ",")?).map_err(value_error)?,
                None => {}
            }
        }
        Ok(Self::single(Input::from_job(job, &reading), nodes))
    }

    fn single(input: Result<Input, floodq_toolkit::Error>, nodes: Nodes) -> Self {
        let item = input.map(|input| input.job).map_err(|error| Box::new(error.into_outcome()));
        Self { jobs: Box::new(std::iter::once(item)), nodes, is_slow: false }
    }

    fn labeled(
        py: Python,
        cells: &[Cow<str>],
        cols: usize,
        options: &Options,
        finish: impl FnOnce(&mut Job) -> PyResult<Nodes>,
    ) -> PyResult<Self> {
        match format::from_labels(cells, cols) {
            Ok((board, doubts)) => {
                let mut job = Job::new(board);
                job.doubts = doubts;
                let nodes = finish(&mut job)?;
                Self::job(py, job, nodes, options)
            }
            Err(error) => Ok(Self {
                jobs: Box::new(std::iter::once(Err(Box::new(error.into_outcome())))),
                nodes: None,
                is_slow: false,
            }),
        }
    }

    /// Rows of plain characters, or of equal length with simple cells, are read directly. The rest go by their JSON.
    fn list(list: &Bound<PyAny>, options: &Options) -> PyResult<Self> {
        let py = list.py();
        let rows: Vec<Bound<PyAny>> = list.extract()?;
        let plain = |row: &Bound<PyAny>| {
            let text = row.cast::<PyString>().ok()?.to_str().ok()?;
            text.bytes().all(|cell| cell.is_ascii_alphanumeric() || cell == b'.').then(|| text.to_owned())
        };
        if let Some(rows) = rows.iter().map(plain).collect::<Option<Vec<String>>>()
            && rows.first().is_some_and(|first| first.len() > 1 && rows.iter().all(|row| row.len() == first.len()))
        {
            return Self::job(py, Job::new(floodq_common::Board::new(rows)), None, options);
        }
        let cols = rows.first().and_then(|row| row.cast::<PyList>().ok()).map_or(0, |row| row.len());
        let mut cells = Vec::with_capacity((rows.len() * cols).min(floodq_common::limits::MAX_CELLS));
        let mut add_row = |row: &Bound<PyAny>| {
            let row = row.cast::<PyList>().ok().filter(|row| row.len() == cols && cols > 0)?;
            row.iter().try_for_each(|cell| label(&cell).map(|label| cells.push(label)))
        };
        if rows.len().saturating_mul(cols) > floodq_common::limits::MAX_CELLS {
            let error = format!(
                "the board has {}x{cols} cells, and the limit is {} in all",
                rows.len(),
                floodq_common::limits::MAX_CELLS
            );
            return Err(value_error(error));
        }
        if rows.len() > 1 && rows.iter().try_for_each(&mut add_row).is_some() {
            return Self::labeled(py, &cells, cols, options, |_| Ok(None));
        }
        let mut reading: Reading = options.request.board.clone();
        reading.format = Some(format::Format::Json);
        Self::stream(py, floodq_toolkit::read(Cursor::new(json::from_python(list)?), &reading), options)
    }

    /// A graph, as `_helpers.simplify` takes it apart.
    fn graph(parts: &Bound<PyAny>, options: &Options) -> PyResult<Self> {
        type Parts<'py> = (Bound<'py, PyList>, Vec<String>, Vec<String>, Vec<[usize; 2]>, Bound<'py, PyDict>);
        let (nodes, names, colors, edges, settings): Parts = parts.extract()?;
        let colors: Vec<Cow<str>> = colors.into_iter().map(Cow::from).collect();
        // The graph's own settings stand where no keyword overrides them.
        let mut own = Options::new(Some(&settings))?;
        let (given, of_graph) = (&options.request.board, own.request.board);
        own.request.board = Reading {
            rules: given.rules.or(of_graph.rules),
            start: if options.start.is_some() { given.start } else { of_graph.start },
            target: given.target.clone().or(of_graph.target),
            quota: given.quota.or(of_graph.quota),
            ..given.clone()
        };
        own.start = options.start.as_ref().map(|start| start.clone_ref(parts.py())).or(own.start);
        Self::labeled(parts.py(), &colors, colors.len(), &own, |job| {
            job.board.lattice = Some(Lattice::Graph);
            job.board.nodes = names;
            job.board.edges = edges;
            Ok(Some(Arc::new(nodes.unbind())))
        })
    }

    fn pixels(parts: &Bound<PyAny>, options: &Options) -> PyResult<Self> {
        let (width, height, rgb): (u32, u32, Bound<PyBytes>) = parts.extract()?;
        let picture = Picture::from_rgb(width, height, rgb.as_bytes().into()).map_err(value_error)?;
        let reading = options.request.board.clone();
        Self::stream(parts.py(), std::iter::once_with(move || Input::from_picture(picture, &reading)), options)
    }
}

/// Text of one line is a file if there is one of that name, or if it ends as a file's name does.
fn names_a_file(text: &str) -> bool {
    const EXTENSIONS: [&str; 20] = [
        "txt", "csv", "tsv", "json", "jsonl", "gz", "png", "jpg", "jpeg", "webp", "dot", "sav", "rec", "yaml", "gif",
        "bmp", "xlsx", "ods", "xml", "puz",
    ];
    let path = Path::new(text);
    let has_extension =
        || path.extension().is_some_and(|found| EXTENSIONS.iter().any(|known| found.eq_ignore_ascii_case(known)));
    !text.contains('\n') && (has_extension() || path.is_file())
}

/// The label of a whole number, a string or `None`.
fn label(cell: &Bound<PyAny>) -> Option<Cow<'static, str>> {
    if cell.is_exact_instance_of::<PyInt>() {
        return Some(match cell.extract::<i64>().ok()? {
            digit @ 0..10 => "0123456789"[digit as usize..][..1].into(),
            number => number.to_string().into(),
        });
    }
    let text = if cell.is_none() { "" } else { cell.cast::<PyString>().ok()?.to_str().ok()? };
    Some(if text.trim().is_empty() { ".".into() } else { text.to_owned().into() })
}

/// Starts at the node with this name, or with this column if nodes have no names.
fn start_at(job: &mut Job, node: &str) -> Result<(), String> {
    let board = &mut job.board;
    let is_graph = board.lattice_or_default() == Lattice::Graph;
    let column = board
        .nodes
        .iter()
        .position(|name| name == node)
        .or(node.parse().ok().filter(|_| is_graph && board.nodes.is_empty()));
    match column {
        Some(column) => board.set_start(Start::At(Cell::new(0, column))),
        None if is_graph => return Err(format!("start: {node:?} is not a node")),
        None => board.set_start(node.parse().map_err(|error| format!("start: {error}"))?),
    }
    Ok(())
}
