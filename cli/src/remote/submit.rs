//! `floodq submit`: sends the boards of the inputs as a batch.

use std::path::Path;
use std::process::ExitCode;

use floodq_client::Client;
use floodq_common::{Job, Printable, public_name};
use floodq_queue::BrokerArgs;

use super::sending::SendArgs;
use super::words::{PROGRAM, quoted};
use crate::input::InputArgs;
use crate::output::words::count;
use crate::output::{OutputArgs, Printer, SearchArgs, write_out};

#[derive(clap::Args)]
pub struct Submit {
    /// The batch to add to. A board replaces the job with its id, unless that is the same and answered [default: a new name]
    #[arg(long, value_name = "NAME", value_parser = parse_name)]
    batch: Option<String>,
    #[command(flatten)]
    sending: SendArgs,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    broker: BrokerArgs,
}

fn parse_name(name: &str) -> Result<String, String> {
    let fits = (1..=Job::MAX_BATCH_BYTES).contains(&name.len());
    fits.then(|| name.into()).ok_or_else(|| format!("a batch's name has 1 to {} bytes", Job::MAX_BATCH_BYTES))
}

impl Submit {
    pub async fn run(self) -> anyhow::Result<ExitCode> {
        let printer = Printer::new(&self.output);
        printer.protect(&self.input.inputs)?;
        let mut options = self.sending.options()?;
        options.batch = self.batch.clone();
        options.source = format!("{:?}", self.input.inputs);
        options.source_state = Some(self.describe_inputs());
        options.name_prefix = self.name_prefix().unwrap_or(options.name_prefix);
        let (jobs, search) = (self.input.jobs(), self.search.clone());
        let progress = jobs.progress();
        let jobs = jobs.map(move |mut job| {
            if let Ok(job) = &mut job {
                search.apply(job);
            }
            job
        });
        let mut submission = Client::from(self.broker.broker(PROGRAM)?).submit(jobs, options).await?;

        let batch = submission.batch().to_owned();
        printer.estimate(move || progress.estimated_total());
        if submission.is_resumed() {
            self.say(&printer, &format!("carrying on batch {batch}: boards that it has answered are not sent again"));
        } else if self.sending.wait && !submission.is_single() {
            self.say(&printer, &format!("batch {batch}"));
        }
        let Some(refusals) = self.sending.print(&mut submission, &printer, &self.output).await? else {
            return Ok(ExitCode::FAILURE);
        };
        let status = match self.sending.wait {
            true => printer.finish()?,
            false => self.report(&printer, &batch, submission.jobs_sent(), refusals)?,
        };
        submission.finish().await;
        Ok(status)
    }

    /// A text that is the same when the same command is run again on the same files.
    fn describe_inputs(&self) -> String {
        let files = self.input.inputs.iter().map(|name| {
            let file = std::fs::metadata(name).ok().filter(|file| file.is_file());
            (name, file.map(|file| (std::fs::canonicalize(name).ok(), file.len(), file.modified().ok())))
        });
        format!("{:?}", Vec::from_iter(files))
    }

    /// The `pc19` of a name such as `pc19-3f2a9c1e`.
    fn name_prefix(&self) -> Option<String> {
        let name = public_name(&Path::new(self.input.inputs.first()?).to_string_lossy());
        let stem = Path::new(&name).file_stem()?.to_string_lossy();
        Some(String::from_iter(stem.chars().filter(char::is_ascii_alphanumeric).take(24))).filter(|it| !it.is_empty())
    }

    /// Ends a run that does not wait. Standard output gets the batch's name alone, for scripts.
    fn report(&self, printer: &Printer, batch: &str, sent: u64, refusals: u64) -> anyhow::Result<ExitCode> {
        printer.finish_progress();
        if sent > 0 || refusals == 0 {
            let (boards, name) = (count(sent, "board"), quoted(batch));
            self.say(printer, &format!("sent {boards}; `floodq results --batch {name} --follow` prints the outcomes"));
        }
        if !self.output.json && !self.output.csv {
            write_out(format!("{}\n", Printable(batch)))?;
        }
        Ok(if refusals == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn say(&self, printer: &Printer, text: &str) {
        if !self.output.quiet {
            printer.note(text);
        }
    }
}
