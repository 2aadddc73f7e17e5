//! Choosing the one worker that keeps the tally.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::time::{sleep, timeout};
use tokio_util::sync::{CancellationToken, DropGuard};

use super::counts::Report;
use super::reader::TallyReader;
use crate::broker::{Broker, Session};
use crate::depths::Depth;
use crate::error::Error;
use crate::headers::Headers;
use crate::message::Message;
use crate::publisher::Publisher;
use crate::stream::PATIENCE;
use crate::subscription::Presence;
use crate::topology::{COUNTING_WORKER, JobQueue};

/// The mean time between two looks at who is counting.
const ELECTION_INTERVAL: Duration = Duration::from_secs(4);
const REPORT_INTERVAL: Duration = Duration::from_secs(2);
/// A large tally is saved less often, so that saving takes no more than this.
const SAVED_BYTES_A_SECOND: u64 = 20_000;

/// Takes the latest counts, or `None` when this worker stops counting.
type Listener = Arc<dyn Fn(Option<&Report>) + Send + Sync>;

/// Keeps the tally whenever no other worker does, until `session` fails or the future is dropped.
pub async fn count_when_elected(broker: &Broker, session: &Session, listener: Listener) -> Result<Infallible, Error> {
    loop {
        sleep(ELECTION_INTERVAL.mul_f64(0.5 + fastrand::f64())).await;
        if Session::answered(Depth::of(&session.channel, COUNTING_WORKER)).await?.consumers == 0 {
            count_while_active(broker, Presence::open(session, COUNTING_WORKER).await?, &listener).await?;
        }
    }
}

/// Several workers may subscribe at once. The broker makes one active, and tells it only by giving it the messages.
async fn count_while_active(broker: &Broker, mut presence: Presence, listener: &Listener) -> Result<(), Error> {
    let (publisher, mut counting) = (Publisher::start(broker), None);
    loop {
        publisher.publish(Message::control(COUNTING_WORKER, Vec::new(), &Headers::default())).await?;
        if !presence.receives_within(ELECTION_INTERVAL).await {
            return Ok(());
        }
        counting.get_or_insert_with(|| start_thread(broker.clone(), listener.clone()));
        sleep(ELECTION_INTERVAL).await;
    }
}

/// Counting a whole fleet's outcomes is too much work for the thread that carries this worker's own messages.
fn start_thread(broker: Broker, listener: Listener) -> DropGuard {
    let stop = CancellationToken::new();
    let stop_on_drop = stop.clone().drop_guard();
    let work = move || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(stop.run_until_cancelled(async {
            loop {
                let Err(error) = keep_tally(&broker, &listener).await;
                tracing::warn!(%error, "cannot count the batches, and will try again");
                listener(None);
                broker.forget_declaration();
                sleep(ELECTION_INTERVAL).await;
            }
        }));
        listener(None);
        std::io::Result::Ok(())
    };
    if let Err(error) = std::thread::Builder::new().name("tally".into()).spawn(work) {
        tracing::warn!(%error, "cannot start a thread to count the batches");
    }
    stop_on_drop
}

async fn keep_tally(broker: &Broker, listener: &Listener) -> Result<Infallible, Error> {
    let (session, publisher) = (broker.connect().await?, Publisher::start(broker));
    let (mut reader, mut next_save) = (TallyReader::start(broker).await?, Instant::now());
    loop {
        reader.follow(REPORT_INTERVAL).await?;
        reader.tally.assign_slots();
        let packs = Session::answered(Depth::of(&session.channel, JobQueue::Packs.name())).await?;
        let remainders = Session::answered(Depth::of(&session.channel, JobQueue::Remainders.name())).await?;
        listener(Some(&reader.tally.report(packs.ready, remainders.ready)));
        if reader.unsaved > 0 && Instant::now() >= next_save {
            let message = reader.save();
            next_save = Instant::now() + Duration::from_secs(1 + message.body.len() as u64 / SAVED_BYTES_A_SECOND);
            tokio::spawn(timeout(PATIENCE, publisher.publish(message)));
        }
    }
}
