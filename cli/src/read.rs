//! `floodq read`: prints the boards in an input.

use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use floodq_common::{Board, Cell, Job, Outcome, Printable, Puzzle};
use floodq_format::{self as format, Format};

use crate::input::{InputArgs, Jobs, one_of};
use crate::output;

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
    #[arg(long, value_name = "FILE")]
    overlay: Option<PathBuf>,
    #[command(flatten)]
    input: InputArgs,
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let Self::Read(args) = self;
        let mut jobs = args.input.jobs();
        let mut printer = BoardPrinter::new(&args);
        if let Some(path) = &args.overlay {
            let job = jobs.only()?;
            let overlay = jobs.seen().context("--overlay needs a picture or a page, and this input is text")?.overlay();
            args.save(path, &overlay).with_context(|| format!("cannot write the overlay to {}", path.display()))?;
            printer.print(Ok(job), &jobs)?;
        }
        while let Some(job) = jobs.next() {
            printer.print(job, &jobs)?;
        }
        printer.output.flush()?;
        Ok(printer.status)
    }
}

impl ReadArgs {
    fn save(&self, path: &Path, overlay: &[u8]) -> anyhow::Result<()> {
        let place = |path: &Path| path.canonicalize().ok();
        let is_input =
            place(path).is_some() && self.input.inputs.iter().any(|input| place(input.as_ref()) == place(path));
        anyhow::ensure!(!is_input, "that is the picture being read");
        Ok(std::fs::write(path, overlay)?)
    }
}

/// A `board` object, with the doubts about it in fields that readers of boards ignore.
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
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    rules_guessed: bool,
}

/// Prints boards to standard output, and warnings and errors to standard error.
struct BoardPrinter<'a> {
    args: &'a ReadArgs,
    output: BufWriter<StdoutLock<'static>>,
    /// Whether someone may be waiting for each board before sending the next.
    is_live: bool,
    has_printed: bool,
    status: ExitCode,
}

impl<'a> BoardPrinter<'a> {
    fn new(args: &'a ReadArgs) -> Self {
        let is_live = io::stdout().is_terminal() || args.input.inputs.iter().any(|input| input == "-");
        let output = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        Self { args, output, is_live, has_printed: false, status: ExitCode::SUCCESS }
    }

    fn print(&mut self, job: Result<Job, Box<Outcome>>, jobs: &Jobs) -> io::Result<()> {
        let job = match job {
            Ok(job) => job,
            Err(outcome) => return self.fail(&outcome.error.unwrap_or_default()),
        };
        let id = job.id.as_deref().unwrap_or_default();
        match self.text(&job, jobs) {
            Ok(text) => self.output.write_all(&text)?,
            Err(error) => self.fail(&format!("{id}: {error}"))?,
        }
        self.has_printed = true;
        job.warnings.iter().try_for_each(|warning| self.remark(&format!("{id}: warning: {warning}")))?;
        if self.is_live { self.output.flush() } else { Ok(()) }
    }

    fn text(&self, job: &Job, jobs: &Jobs) -> anyhow::Result<Vec<u8>> {
        let (board, reading) = (&job.board, jobs.seen().map(|seen| &seen.reading));
        let mut text = Vec::new();
        if self.args.graph {
            text.extend(output::dot(&Puzzle::new(board)?).bytes());
        } else if self.args.json || self.args.to == Format::Json {
            let confidence = reading.map(|reading| reading.confidence);
            let doubtful = reading.map_or(&[][..], |reading| &reading.doubtful);
            let (warnings, rules_guessed) = (&job.warnings, jobs.rules_guessed());
            output::json_line(&mut text, &DoubtedBoard { board, confidence, doubtful, warnings, rules_guessed });
        } else {
            text.extend((self.has_printed && self.args.to == Format::Native).then_some(b'\n'));
            text.extend(format::write(board, self.args.to)?.bytes());
        }
        Ok(text)
    }

    fn fail(&mut self, error: &str) -> io::Result<()> {
        self.status = ExitCode::FAILURE;
        self.remark(error)
    }

    fn remark(&mut self, text: &str) -> io::Result<()> {
        self.output.flush()?;
        io::stderr().write_all(format!("floodq: {}\n", Printable(text)).as_bytes())
    }
}
