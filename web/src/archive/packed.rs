//! A solved outcome in about a sixth of the bytes of its JSON.
//!
//! The fields that most outcomes have are moved into [`Packed`], which postcard encodes. Whatever is then left, such as
//! `meta`, doubts or a field that is added later, goes along as JSON, so nothing here has to follow [`Outcome`].

use std::mem::{replace, take};
use std::sync::LazyLock;

use anyhow::Context;
use floodq_common::{Board, Cell, Job, Move, Outcome, Stats, Status, Swatch};
use serde::{Deserialize, Serialize};

/// What is left of an outcome that has nothing unusual.
static BLANK: LazyLock<Outcome> = LazyLock::new(|| {
    let mut blank = Outcome::solved(Job::default(), Vec::new(), 0, Stats::default());
    blank.board = Some(Board::default());
    blank
});

/// This is a stored format, so its fields and their order never change.
#[derive(Serialize, Deserialize)]
struct Packed<'a> {
    status: &'a str,
    length: Option<usize>,
    lower_bound: Option<usize>,
    quota_met: Option<bool>,
    algorithm: Option<&'a str>,
    index: Option<u64>,
    batch_size: Option<u64>,
    /// The color of each move.
    colors: &'a str,
    /// The cell of each move. The last cell stands for all the moves after it.
    cells: Vec<(usize, usize)>,
    /// The bytes of the rows, if there are at most 16 different ones.
    alphabet: &'a [u8],
    /// Each row and a line break. With an alphabet, each half of a byte is a place in it.
    rows: &'a [u8],
    rules: Option<&'a str>,
    lattice: Option<&'a str>,
    start: Option<(usize, usize)>,
    target: Option<char>,
    quota: Option<u32>,
    name: Option<String>,
    palette: Vec<(char, Option<String>, Option<String>)>,
    /// Regions, edges, colors and the first bound.
    graph: [usize; 4],
    expanded: u64,
    transpositions: u64,
    cached: bool,
    seconds: f64,
    /// The JSON of what is left, unless that is [`BLANK`].
    rest: &'a str,
}

/// Packs `outcome`, or gives it back untouched if it is no solution.
pub(super) fn pack(mut outcome: Box<Outcome>) -> Result<Vec<u8>, Box<Outcome>> {
    let Outcome { board: Some(board), moves: Some(moves), stats: Some(stats), .. } = &mut *outcome else {
        return Err(outcome);
    };
    if board.rows.iter().any(|row| row.is_empty() || row.contains('\n')) {
        return Err(outcome);
    }
    let start = board.start_cell().map(|cell| (cell.row, cell.col));
    board.start.take_if(|_| start.is_some());
    let (alphabet, rows) = pack_rows(&take(&mut board.rows));
    let moves = take(moves);
    let colors: String = moves.iter().map(|step| step.color).collect();
    let last_change = moves.windows(2).rposition(|pair| pair[0].cell() != pair[1].cell()).map_or(0, |at| at + 1);
    let mut packed = Packed {
        colors: &colors,
        cells: moves.iter().take(last_change + 1).map(|step| (step.row, step.col)).collect(),
        alphabet: &alphabet,
        rows: &rows,
        rules: board.rules.take().map(|rules| rules.name()),
        lattice: board.lattice.take().map(|lattice| lattice.name()),
        start,
        target: board.target.take(),
        quota: board.quota.take(),
        name: board.name.take(),
        palette: take(&mut board.palette).into_iter().map(|(color, swatch)| (color, swatch.name, swatch.rgb)).collect(),
        graph: [&mut stats.regions, &mut stats.edges, &mut stats.colors, &mut stats.first_bound].map(take),
        expanded: take(&mut stats.expanded),
        transpositions: take(&mut stats.transpositions),
        cached: take(&mut stats.cached),
        seconds: take(&mut stats.seconds),
        status: replace(&mut outcome.status, Status::Optimal).name(),
        length: outcome.length.replace(0),
        lower_bound: outcome.lower_bound.replace(0),
        quota_met: outcome.quota_met.take(),
        algorithm: outcome.algorithm.take().map(|algorithm| algorithm.name()),
        index: outcome.index.take(),
        batch_size: outcome.batch_size.take(),
        rest: "",
    };
    let rest = if *outcome == *BLANK { String::new() } else { super::row::to_json(&outcome) };
    packed.rest = &rest;
    Ok(postcard::to_extend(&packed, Vec::with_capacity(256)).expect("a Vec takes any write"))
}

pub(super) fn unpack(bytes: &[u8]) -> anyhow::Result<Outcome> {
    let packed: Packed = postcard::from_bytes(bytes).map_err(anyhow::Error::msg)?;
    let mut outcome = if packed.rest.is_empty() { BLANK.clone() } else { serde_json::from_str(packed.rest)? };
    outcome.status = packed.status.parse()?;
    outcome.length = packed.length;
    outcome.lower_bound = packed.lower_bound;
    outcome.quota_met = packed.quota_met;
    outcome.algorithm = packed.algorithm.map(str::parse).transpose()?;
    outcome.index = packed.index;
    outcome.batch_size = packed.batch_size;

    let cells = packed.cells.iter().chain(packed.cells.last().into_iter().cycle());
    let moves = packed.colors.chars().zip(cells).map(|(color, &(row, col))| Move { row, col, color });
    outcome.moves = Some(moves.collect());

    let board = outcome.board.get_or_insert_default();
    board.rows = unpack_rows(packed.alphabet, packed.rows)?;
    board.rules = packed.rules.map(str::parse).transpose()?;
    board.lattice = packed.lattice.map(str::parse).transpose()?;
    board.start = packed.start.map(|(row, col)| Cell::new(row, col).into()).or(board.start);
    board.target = packed.target;
    board.quota = packed.quota;
    board.name = packed.name;
    board.palette = packed.palette.into_iter().map(|(color, name, rgb)| (color, Swatch { name, rgb })).collect();

    let stats = outcome.stats.get_or_insert_default();
    [stats.regions, stats.edges, stats.colors, stats.first_bound] = packed.graph;
    stats.expanded = packed.expanded;
    stats.transpositions = packed.transpositions;
    stats.cached = packed.cached;
    stats.seconds = packed.seconds;
    Ok(outcome)
}

/// The alphabet and the rows of [`Packed`].
fn pack_rows(rows: &[String]) -> (Vec<u8>, Vec<u8>) {
    let mut text = Vec::with_capacity(rows.iter().map(|row| row.len() + 1).sum());
    for row in rows {
        text.extend_from_slice(row.as_bytes());
        text.push(b'\n');
    }
    let mut alphabet = Vec::with_capacity(16);
    let mut places = [None; 256];
    for &byte in &text {
        if places[usize::from(byte)].is_none() {
            if alphabet.len() == 16 {
                return (Vec::new(), text);
            }
            places[usize::from(byte)] = Some(alphabet.len() as u8);
            alphabet.push(byte);
        }
    }
    let place = |byte: &u8| places[usize::from(*byte)].unwrap_or(0);
    (alphabet, text.chunks(2).map(|pair| place(&pair[0]) << 4 | pair.get(1).map_or(0, place)).collect())
}

fn unpack_rows(alphabet: &[u8], rows: &[u8]) -> anyhow::Result<Vec<String>> {
    let letter = |place: u8| alphabet.get(usize::from(place)).copied().context("a cell is not in the alphabet");
    let mut text = match alphabet {
        [] => rows.to_vec(),
        _ => rows.iter().flat_map(|byte| [byte >> 4, byte & 15]).map(letter).collect::<Result<_, _>>()?,
    };
    // An odd number of bytes was padded with the first of the alphabet.
    text.pop_if(|last| *last != b'\n');
    Ok(str::from_utf8(&text)?.split_terminator('\n').map(String::from).collect())
}
