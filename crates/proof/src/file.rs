//! The proof file: a line of JSON, and then a line `NEED PREFIX HEX` for each set.

use std::io::{self, BufRead, BufWriter, Read, Write};

use floodq_common::{Assumption, Board, Cell, Doubt, Move, Outcome, Puzzle};
use serde::{Deserialize, Serialize};

use crate::error::{MAX_FILE_BYTES, MAX_LINE_BYTES, ProofError};
use crate::lost::LostSets;

const FORMAT: &str = "floodq-proof";
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
pub(crate) struct Header {
    format: String,
    version: u64,
    pub lower_bound: usize,
    pub board: Board,
    pub moves: Vec<Move>,
    pub regions: Vec<Cell>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<Doubt>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub assumed: Vec<Assumption>,
}

impl Header {
    fn new(puzzle: &Puzzle, moves: &[Move], lower_bound: usize, sets: &LostSets) -> Self {
        Self {
            format: FORMAT.into(),
            version: VERSION,
            lower_bound,
            board: puzzle.to_board(),
            moves: moves.to_vec(),
            regions: sets.regions.clone(),
            doubts: Vec::new(),
            assumed: Vec::new(),
        }
    }
}

/// Writes the proof that `moves` win `puzzle`, and that by `sets` no solution is shorter than `lower_bound`.
pub fn write(file: impl Write, puzzle: &Puzzle, moves: &[Move], lower_bound: usize, sets: &LostSets) -> io::Result<()> {
    write_file(file, &Header::new(puzzle, moves, lower_bound, sets), sets)
}

/// Writes the proof of a solved `outcome` under fixed rules, with its doubts and assumptions.
pub fn write_outcome(file: impl Write, outcome: &Outcome, sets: &LostSets) -> io::Result<()> {
    // The job's board, since the outcome's names the start that proved best, and the proof covers every start.
    let (Some(job), Some(moves), Some(lower_bound)) = (outcome.to_job(), &outcome.moves, outcome.lower_bound) else {
        return Err(io::Error::other("the outcome has no lower bound to prove"));
    };
    let header = Header::new(&Puzzle::new(&job.board).map_err(io::Error::other)?, moves, lower_bound, sets);
    write_file(file, &Header { doubts: job.doubts, assumed: job.assumed, ..header }, sets)
}

fn write_file(file: impl Write, header: &Header, sets: &LostSets) -> io::Result<()> {
    let mut file = BufWriter::with_capacity(1 << 16, file);
    serde_json::to_writer(&mut file, header)?;
    writeln!(file)?;
    let mut digits = Vec::new();
    for (need, words) in sets.iter() {
        let digit = |place: usize| words.get(place / 16).map_or(0, |word| (word >> (place % 16 * 4) & 15) as usize);
        let full_words = words.iter().take_while(|&&word| word == u64::MAX).count();
        let first = 16 * full_words + words.get(full_words).map_or(0, |word| word.trailing_ones() as usize / 4);
        let highest = words.iter().rposition(|&word| word != 0);
        let last = highest.map_or(0, |word| 16 * word + words[word].ilog2() as usize / 4).max(first);
        digits.clear();
        digits.extend((first..last + 1).rev().map(|place| b"0123456789abcdef"[digit(place)]));
        digits.push(b'\n');
        write!(file, "{need} {} ", 4 * first)?;
        file.write_all(&digits)?;
    }
    file.flush()
}

pub(crate) struct Set {
    pub line: usize,
    pub need: usize,
    pub bits: Vec<usize>,
}

pub(crate) struct Reader<R> {
    file: R,
    bytes_read: u64,
    line_number: usize,
    line: Vec<u8>,
}

impl<R: BufRead> Reader<R> {
    pub fn new(file: R) -> Self {
        Self { file, bytes_read: 0, line_number: 0, line: Vec::new() }
    }

    pub fn header(&mut self) -> Result<Header, ProofError> {
        /// The fields that every version has.
        #[derive(Deserialize)]
        struct Kind {
            format: String,
            version: u64,
        }
        self.read_line()?;
        match serde_json::from_slice::<Kind>(&self.line).ok().filter(|kind| kind.format == FORMAT) {
            None => Err(ProofError::NotAProof),
            Some(Kind { version: VERSION, .. }) => serde_json::from_slice(&self.line).map_err(|e| self.malformed(e)),
            Some(Kind { version, .. }) => Err(ProofError::Version { version }),
        }
    }

    /// The next set, whose bits must be below `bit_count`.
    pub fn set(&mut self, bit_count: usize) -> Result<Option<Set>, ProofError> {
        while self.read_line()? {
            if !self.line.trim_ascii().is_empty() {
                let cause = || format!("a set is NEED PREFIX HEX, with a need from 1 up and bits below {bit_count}");
                return self.parse_set(bit_count).map(Some).ok_or_else(|| self.malformed(cause()));
            }
        }
        Ok(None)
    }

    fn parse_set(&self, bit_count: usize) -> Option<Set> {
        let mut fields = str::from_utf8(&self.line).ok()?.split_ascii_whitespace();
        let need = fields.next()?.parse().ok().filter(|&need| need > 0)?;
        let prefix: usize = fields.next()?.parse().ok().filter(|&prefix| prefix <= bit_count)?;
        let mut bits = Vec::with_capacity(bit_count);
        bits.extend(0..prefix);
        for (place, digit) in fields.next()?.chars().rev().enumerate() {
            let digit = digit.to_digit(16)?;
            bits.extend((0..4).filter(|bit| digit >> bit & 1 == 1).map(|bit| prefix + 4 * place + bit));
            if bits.last() >= Some(&bit_count) {
                return None;
            }
        }
        fields.next().is_none().then_some(Set { line: self.line_number, need, bits })
    }

    /// Whether there was another line.
    fn read_line(&mut self) -> Result<bool, ProofError> {
        self.line.clear();
        let bytes = self.file.by_ref().take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut self.line)? as u64;
        self.bytes_read += bytes;
        self.line_number = self.line_number.saturating_add(1);
        if bytes > MAX_LINE_BYTES {
            return Err(ProofError::TooLarge { bytes: MAX_LINE_BYTES, of: "in a line" });
        }
        if self.bytes_read > MAX_FILE_BYTES {
            return Err(ProofError::TooLarge { bytes: MAX_FILE_BYTES, of: "in a file" });
        }
        Ok(bytes > 0)
    }

    fn malformed(&self, cause: impl ToString) -> ProofError {
        ProofError::Malformed { line: self.line_number, cause: cause.to_string().chars().take(200).collect() }
    }
}
