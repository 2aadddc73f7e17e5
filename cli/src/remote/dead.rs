//! `floodq dead`: the jobs that crashed every try.
//!
//! AMQP cannot look into a queue. So each job is fetched and left unacked, and closing the connection puts back those
//! that were not replayed or purged. If the command is killed, the broker does the same.

use std::collections::HashSet;
use std::process::ExitCode;

use anyhow::{bail, ensure};
use floodq_common::{Job, Outcome, Printable};
use floodq_queue::topology::DEAD;
use floodq_queue::{BrokerArgs, Depth, Headers, Lane, Message, Publisher, Session};
use lapin::message::Delivery;
use lapin::options::{BasicAckOptions, BasicGetOptions};

use super::{PROGRAM, date, publish_promptly};
use crate::output::words::count;
use crate::output::{json_line, write_out};

#[derive(clap::Args)]
pub struct Dead {
    /// What to do with them
    #[arg(default_value = "list")]
    action: Action,
    /// Only the jobs with these ids [default: all]
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// Only the jobs of this batch
    #[arg(long, value_name = "NAME")]
    batch: Option<String>,
    /// Print each job as its `failed` outcome, one a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    broker: BrokerArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Action {
    /// Show each job, when it died and why. Nothing is removed
    List,
    /// Send them to the workers again, as bulk jobs with all their tries
    Replay,
    /// Delete them
    Purge,
}

impl Dead {
    pub async fn run(self) -> anyhow::Result<ExitCode> {
        let broker = self.broker.broker(PROGRAM)?;
        let session = broker.connect().await?;
        let publisher = (self.action == Action::Replay).then(|| Publisher::start(&broker));
        let mut missing = HashSet::from_iter(&self.ids);
        let result = self.visit(&session, publisher.as_ref(), &mut missing).await;
        if self.action != Action::List {
            tokio::time::sleep(Session::ACK_TIME).await;
        }
        session.close().await;
        let jobs = count(result?, "dead job");
        let summary = match self.action {
            Action::List => jobs,
            Action::Replay => format!("replayed {jobs}"),
            Action::Purge => format!("purged {jobs}"),
        };
        match self.json {
            true => anstream::eprintln!("{summary}"),
            false => write_out(summary + "\n")?,
        }
        match self.ids.iter().find(|id| missing.contains(id)) {
            Some(id) => bail!("no dead job has the id {id}"),
            None => Ok(ExitCode::SUCCESS),
        }
    }

    /// Acts on each chosen job, and counts them.
    async fn visit(
        &self,
        session: &Session,
        publisher: Option<&Publisher>,
        missing: &mut HashSet<&String>,
    ) -> anyhow::Result<u64> {
        let channel = &session.channel;
        let mut chosen = 0;
        // Only those that are there now: a replayed job may die again at once.
        for _ in 0..Session::answered(Depth::of(channel, DEAD)).await?.ready {
            let fetched = Session::answered(channel.basic_get(DEAD.into(), BasicGetOptions::default())).await?;
            let Some(delivery) = fetched.map(|message| message.delivery) else { break };
            let (outcome, died) = epitaph(&delivery);
            if !(self.ids.is_empty() || self.ids.contains(&outcome.id))
                || (self.batch.is_some() && self.batch != outcome.batch)
            {
                continue;
            }
            missing.remove(&outcome.id);
            chosen += 1;
            if let Some(publisher) = publisher {
                let job = Message::encoded_job(delivery.data.clone(), Lane::Bulk, &Headers::now());
                publish_promptly(publisher, job.on_behalf_of(&delivery.properties)).await?;
            }
            if self.action != Action::List {
                ensure!(delivery.ack(BasicAckOptions::default()).await?, "lost the broker: run the command again");
            }
            self.show(&outcome, died)?;
        }
        Ok(chosen)
    }

    fn show(&self, outcome: &Outcome, died: Option<u64>) -> std::io::Result<()> {
        let mut line = Vec::new();
        if self.json {
            json_line(&mut line, outcome);
        } else if self.action == Action::List {
            let batch = outcome.batch.as_ref().map(|batch| format!(" (batch {batch})")).unwrap_or_default();
            let text = format!("{}{batch}  {}", outcome.id, outcome.error.as_deref().unwrap_or_default());
            line = format!("{:<20}  {}\n", died.map(date).unwrap_or_default(), Printable(&text)).into();
        }
        write_out(line)
    }
}

/// A dead job's outcome, and when it died.
fn epitaph(delivery: &Delivery) -> (Outcome, Option<u64>) {
    let Headers { sent_at, error, .. } = Headers::of(&delivery.properties);
    let error = error.unwrap_or_else(|| "no reason was recorded".into());
    (Job::from_json(&delivery.data).map_or_else(|refusal| *refusal, |job| Outcome::failed(job, error)), sent_at)
}
