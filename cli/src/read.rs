//! `floodq read`: prints the boards in an input.

use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use floodq_common::{Assumption, Board, Cell, Doubt, Job, Outcome, Printable, Puzzle};
use floodq_format::{Format, Writer};
use floodq_toolkit::{BOARD_PIXELS, Seen};

use crate::input::{InputArgs, one_of};
use crate::output::files::{self, Content, Files};
use crate::output::{self, ForceArg};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print the boards in a file, picture or page, or convert them to another format
    Read(ReadArgs),
}

#[derive(clap::Args)]
pub struct ReadArgs {
    /// The format to write
    #[arg(long, value_name = "FORMAT", default_value = "native", ignore_case = true)]
    #[arg(value_parser = one_of(Format::WRITABLE, Format::name))]
    to: Format,
    /// Print one `board` object a line: the same as --to json
    #[arg(long, conflicts_with = "to")]
    json: bool,
    /// Print each board's graph of regions, for Graphviz
    #[arg(long, conflicts_with_all = ["to", "json"])]
    graph: bool,
    /// Save the picture or page as a PNG file, with the cells and colors that were seen drawn over it
    #[arg(long, value_name = "FILE", value_parser = files::parse_new_file)]
    overlay: Option<PathBuf>,
    /// Draw the board by itself in an .svg or .png file. Further boards go to FILE-2.svg and so on
    #[arg(long, value_name = "FILE", value_parser = files::parse_picture)]
    picture: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArg,
    #[command(flatten)]
    input: InputArgs,
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let Self::Read(args) = self;
        // A board in doubt is printed, so that a person can mend it.
        let mut is_accepted = false;
        let mut jobs =
            args.input.jobs_with(|options| is_accepted = std::mem::replace(&mut options.accept_doubts, true));
        let mut printer = BoardPrinter::new(&args, is_accepted);
        if let Some(path) = &args.overlay {
            let job = jobs.only()?;
            if job.is_ok() {
                let seen = jobs.seen().context("--overlay needs a picture or a page, and this input is text")?;
                printer.files.write(path, Content::Picture, |file| file.write_all(&seen.overlay()))?;
            }
            printer.print(job, jobs.seen())?;
        }
        while let Some(job) = jobs.next() {
            printer.print(job, jobs.seen())?;
        }
        printer.writer.finish()?;
        Ok(printer.status)
    }
}

/// A `board` object, with what is known of how it was read.
#[derive(serde::Serialize)]
struct DoubtedBoard<'a> {
    #[serde(flatten)]
    board: &'a Board,
    #[serde(skip_serializing_if = "Option::is_none")]
    confidence: Option<f32>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    doubtful: &'a [Cell],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    warnings: &'a [String],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    doubts: &'a [Doubt],
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    accept_doubts: bool,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    assumed: &'a [Assumption],
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    rules_guessed: bool,
}

impl<'a> DoubtedBoard<'a> {
    fn new(job: &'a Job, seen: Option<&'a Seen>) -> Self {
        Self {
            board: &job.board,
            confidence: seen.map(|seen| seen.reading.confidence),
            doubtful: seen.map_or(&[], |seen| &seen.reading.doubtful),
            warnings: &job.warnings,
            doubts: &job.doubts,
            accept_doubts: job.accept_doubts,
            assumed: &job.assumed,
            rules_guessed: job.assumed.contains(&Assumption::Rules),
        }
    }
}

/// Prints boards to standard output, and warnings and errors to standard error.
struct BoardPrinter<'a> {
    args: &'a ReadArgs,
    files: Files,
    /// Boards in the formats that `--to` names go through this.
    writer: Writer<BufWriter<StdoutLock<'static>>>,
    /// Whether the user gave `--accept-doubts`.
    is_accepted: bool,
    /// Whether someone may be waiting for each board before sending the next.
    is_live: bool,
    boards: u64,
    status: ExitCode,
}

impl<'a> BoardPrinter<'a> {
    fn new(args: &'a ReadArgs, is_accepted: bool) -> Self {
        Self {
            args,
            files: args.force.files(&args.input.inputs),
            writer: Writer::new(BufWriter::with_capacity(1 << 16, io::stdout().lock()), args.to),
            is_accepted,
            is_live: io::stdout().is_terminal() || args.input.inputs.iter().any(|input| input == "-"),
            boards: 0,
            status: ExitCode::SUCCESS,
        }
    }

    fn print(&mut self, job: Result<Job, Box<Outcome>>, seen: Option<&Seen>) -> anyhow::Result<()> {
        self.boards += 1;
        let mut job = match job {
            Ok(job) => job,
            Err(outcome) => return Ok(self.fail(&outcome.error.unwrap_or_default())?),
        };
        job.accept_doubts &= self.is_accepted;
        let id = job.id.as_deref().unwrap_or_default();
        if let Some(path) = &self.args.picture {
            let picture = floodq_render::board(&Puzzle::new(&job.board)?, BOARD_PIXELS);
            self.files.save(&picture, &files::numbered(path, self.boards))?;
        }
        if self.args.graph {
            self.writer.get_mut().write_all(output::dot(&job, &Puzzle::new(&job.board)?).as_bytes())?;
        } else if self.args.json || self.args.to == Format::Json {
            let mut line = Vec::new();
            output::json_line(&mut line, &DoubtedBoard::new(&job, seen));
            self.writer.get_mut().write_all(&line)?;
        } else {
            match self.writer.write_job(&job) {
                Err(error) if error.kind() == io::ErrorKind::InvalidInput => self.fail(&format!("{id}: {error}"))?,
                written => written?,
            }
        }
        for warning in &job.warnings {
            self.remark(&format!("{id}: warning: {warning}"))?;
        }
        if self.is_live {
            self.writer.flush()?;
        }
        Ok(())
    }

    fn fail(&mut self, error: &str) -> io::Result<()> {
        self.status = ExitCode::FAILURE;
        self.remark(error)
    }

    fn remark(&mut self, text: &str) -> io::Result<()> {
        self.writer.flush()?;
        io::stderr().write_all(format!("floodq: {}\n", Printable(text)).as_bytes())
    }
}
