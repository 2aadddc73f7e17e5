//! `floodq read`: prints the boards in an input.

use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use floodq_common::format::{Format, Writer};
use floodq_common::{Job, Outcome, Printable, Puzzle};

use crate::input::{InputArgs, one_of};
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
        let Some(path) = &args.overlay else { return Ok(args.print(jobs)?) };
        let job = jobs.only()?;
        let overlay = jobs.overlay().context("--overlay needs a picture or a page, and this input is text")?;
        args.save(path, &overlay).with_context(|| format!("cannot write the overlay to {}", path.display()))?;
        Ok(args.print([Ok(job)])?)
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

    fn print(&self, jobs: impl IntoIterator<Item = Result<Job, Box<Outcome>>>) -> io::Result<ExitCode> {
        let format = if self.json { Format::Json } else { self.to };
        let mut writer = Writer::new(BufWriter::with_capacity(1 << 16, io::stdout().lock()), format);
        // Someone may be waiting for each board before sending the next.
        let is_live = io::stdout().is_terminal() || self.input.inputs.iter().any(|input| input == "-");
        let mut status = ExitCode::SUCCESS;
        for job in jobs {
            let (mut remarks, error) = match job {
                Ok(job) => {
                    let id = job.id.as_deref().unwrap_or_default();
                    let error = match self.write(&mut writer, &job) {
                        Err(error) if error.kind() == ErrorKind::InvalidInput => Some(format!("{id}: {error}")),
                        written => written.map(|()| None)?,
                    };
                    (job.warnings.iter().map(|warning| format!("{id}: warning: {warning}")).collect(), error)
                }
                Err(outcome) => (Vec::new(), outcome.error),
            };
            if let Some(error) = error {
                remarks.push(error);
                status = ExitCode::FAILURE;
            }
            if is_live || !remarks.is_empty() {
                writer.flush()?;
            }
            for remark in remarks {
                writeln!(io::stderr(), "floodq: {}", Printable(&remark))?;
            }
        }
        writer.flush()?;
        Ok(status)
    }

    fn write(&self, writer: &mut Writer<impl Write>, job: &Job) -> io::Result<()> {
        if !self.graph {
            return writer.write(&job.board);
        }
        let puzzle = Puzzle::new(&job.board).map_err(|error| io::Error::new(ErrorKind::InvalidInput, error))?;
        io::stdout().write_all(output::dot(&puzzle).as_bytes())
    }
}
