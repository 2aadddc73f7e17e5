//! `floodq solve --output`: outcomes in a file, from which a later run carries on.
//!
//! The file is only ever appended to, so a run that is killed loses at most its last, unfinished line.

use std::fs::File;
use std::io::{BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use floodq_common::{Job, Outcome, Puzzle};
use floodq_render::lines::{self, CSV_HEADER};
use serde_json::json;

use super::files::{self, Files, cannot_write};

/// A CSV row does not hold its board, so this last column says which job it answers.
const HASH_COLUMN: &str = ",job_hash\n";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RowFormat {
    Json,
    Csv,
}

impl RowFormat {
    fn header(self) -> String {
        if self == Self::Csv { [CSV_HEADER.trim_end(), HASH_COLUMN].concat() } else { String::new() }
    }

    pub fn push(self, out: &mut Vec<u8>, outcome: &Outcome) {
        if self == Self::Json {
            return lines::outcome_line(out, outcome);
        }
        let mut row = String::new();
        lines::csv_row(&mut row, outcome);
        out.extend([row.trim_end_matches('\n'), ",", &hash_of_outcome(outcome), "\n"].concat().bytes());
    }

    /// The outcome in a row, and the hash of its job. From CSV it has only what a summary counts.
    fn parse(self, row: &[u8]) -> Option<(Outcome, String)> {
        if self == Self::Json {
            let outcome = serde_json::from_slice(row).ok()?;
            let hash = hash_of_outcome(&outcome);
            return Some((outcome, hash));
        }
        let record = csv::ReaderBuilder::new().has_headers(false).from_reader(row).into_records().next()?.ok()?;
        let field = |name: &str| record.get(CSV_HEADER.split(',').position(|column| column == name)?);
        let number = |name: &str| field(name)?.parse::<u32>().ok();
        let outcome = json!({
            "version": 1, "id": "", "status": field("status")?, "length": number("length"),
            "lower_bound": number("lower_bound"), "board": {"rows": [], "quota": number("quota")},
        });
        Some((serde_json::from_value(outcome).ok()?, record.iter().next_back()?.into()))
    }
}

/// The same for a job and for its outcome. It leaves out the limits, which a later run may change, and the id, which
/// changes with the folder that the run starts in.
fn hash_of_job(job: &Job) -> String {
    let board = Puzzle::new(&job.board).ok().filter(|_| job.blocking_doubt().is_none()).map(|puzzle| puzzle.to_board());
    let asked = board.map(|board| (board, job.algorithm.unwrap_or_default()));
    Job::id_of_body(json!(asked).to_string().as_bytes())[..16].into()
}

fn hash_of_outcome(outcome: &Outcome) -> String {
    hash_of_job(&outcome.to_job().unwrap_or_default())
}

pub fn parse_path(text: &str) -> Result<PathBuf, &'static str> {
    let path = files::parse_new_file(text)?;
    let is_known = files::has_extension(&path, &["csv", "jsonl", "json", "ndjson"]);
    is_known.then_some(path).ok_or("name a file that ends in .jsonl or .csv")
}

/// The rows of an earlier run, as they are matched to the boards of this one.
pub struct OutcomeFile {
    path: PathBuf,
    pub format: RowFormat,
    rows: BufReader<File>,
    /// The bytes and the lines that have been matched.
    kept_bytes: u64,
    kept_lines: u64,
    force: bool,
}

impl OutcomeFile {
    pub fn open(path: &Path, files: &Files, force: bool) -> anyhow::Result<Self> {
        files.check_is_no_input(path)?;
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
        let file = file.with_context(|| cannot_write(path))?;
        // Some file systems have no locks, which is no reason to refuse the work.
        if matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock)) {
            return Err(anyhow!("{}: another floodq is writing it", cannot_write(path)));
        }
        let format = if files::has_extension(path, &["csv"]) { RowFormat::Csv } else { RowFormat::Json };
        Ok(Self { path: path.into(), format, rows: BufReader::new(file), kept_bytes: 0, kept_lines: 0, force })
    }

    /// Passes over the `jobs` that the file already answers, and gives each of those outcomes to `count`.
    ///
    /// Returns the file, ready for the outcomes of the other jobs.
    pub fn carry_on(
        mut self,
        jobs: &mut std::iter::Peekable<impl Iterator<Item = Result<Job, Box<Outcome>>>>,
        mut count: impl FnMut(&Outcome),
    ) -> anyhow::Result<File> {
        let (header, mut row) = (self.format.header(), Vec::new());
        loop {
            row.clear();
            self.rows.read_until(b'\n', &mut row).with_context(|| cannot_write(&self.path))?;
            let is_header = self.kept_lines == 0 && !header.is_empty();
            let first_bytes = if is_header { header.as_bytes() } else { br#"{"version":"# };
            let is_ours = self.kept_lines > 0 || row.iter().zip(first_bytes).all(|(one, other)| one == other);
            if !is_ours {
                self.refuse("it exists, and is not one that floodq wrote: give --force to replace it".into())?;
                break;
            }
            if !row.ends_with(b"\n") {
                break;
            }
            if !is_header {
                let hash =
                    jobs.peek().map(|job| job.as_ref().map_or_else(|refusal| hash_of_outcome(refusal), hash_of_job));
                let Some((outcome, _)) = self.format.parse(&row).filter(|(_, own)| Some(own) == hash.as_ref()) else {
                    let line = self.kept_lines + 1;
                    self.refuse(format!(
                        "its line {line} answers another job: give --force to replace it from there on"
                    ))?;
                    break;
                };
                count(&outcome);
                jobs.next();
            }
            self.kept_bytes += row.len() as u64;
            self.kept_lines += 1;
        }
        let mut file = self.rows.into_inner();
        let mut cut = || {
            file.set_len(self.kept_bytes)?;
            file.seek(SeekFrom::End(0))?;
            file.write_all(if self.kept_lines == 0 { header.as_bytes() } else { b"" })
        };
        cut().with_context(|| cannot_write(&self.path))?;
        Ok(file)
    }

    fn refuse(&self, cause: String) -> anyhow::Result<()> {
        if self.force { Ok(()) } else { Err(anyhow!("{}: {cause}", cannot_write(&self.path))) }
    }
}
