//! The worker from start to end: it connects again after every loss, and drains on a signal.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow};
use bytesize::ByteSize;
use floodq_queue::topology::{BUSY_WORKERS, CANCELLATIONS};
use floodq_queue::{
    Backoff, ConnectionState, Error, Position, Presence, Publisher, Session, StreamReader, retire_old_queues,
};
use floodq_service::{Monitor, SOLVER_METRICS_PORT, Shutdown};
use tokio::sync::watch;
use tokio::time::sleep;
use tracing::{info, warn};

use crate::intake::Intake;
use crate::metrics::Metrics;
use crate::options::Options;
use crate::pool::{Pool, Priority};
use crate::sizing::{Machine, Sizing};
use crate::worker::Worker;
use crate::{suspects, threads};

/// RabbitMQ's default `consumer_timeout`.
const CONSUMER_TIMEOUT: Duration = Duration::from_secs(30 * 60);
/// A deleted binding, or a queue that nobody consumes, fails no request. So the topology is declared anew this often.
const REDECLARE: Duration = Duration::from_secs(60);
/// After the grace period, how long searches may take to stop and the broker to confirm.
const HAND_BACK_TIME: Duration = Duration::from_secs(4);
/// A search must look hung twice, this far apart, since a suspended machine also overruns every limit.
const HANG_CHECK: Duration = Duration::from_secs(15);
/// How often the worker looks whether it holds a job, and how long it must hold none before it says so.
const BUSY_POLL: Duration = Duration::from_millis(250);
const IDLE_AFTER: Duration = Duration::from_secs(1);
const DRAIN_POLL: Duration = Duration::from_millis(10);

pub async fn run(options: Options) -> anyhow::Result<()> {
    floodq_search::check_vector_path().map_err(anyhow::Error::msg)?;
    let shutdown = Shutdown::on_signals().context("cannot listen for signals")?;
    let broker = options.broker.broker("floodq-solver")?;
    let (threads, cache) = (options.threads.map(usize::from), options.cache_size.map(|size| size.0));
    let sizing = Sizing::new(Machine::this(), threads, options.memory_limit, cache);
    let vector_path = floodq_search::vector_path();
    let (memory, share) = (ByteSize(sizing.memory), ByteSize(sizing.share()));
    info!(%broker, threads = sizing.threads, %memory, memory_per_job = %share, vector_path, "starting");
    if options.max_time_limit + Duration::from_secs(120) > CONSUMER_TIMEOUT {
        warn!("--max-time-limit needs a broker whose consumer_timeout is above the default of 30 minutes");
    }

    let monitor = Monitor::new("floodq-solver", Some(vector_path));
    monitor.register(Ok(broker.reconnects()));
    let cancellations = StreamReader::start(&broker, CANCELLATIONS, Position::First);
    let worker = Arc::new(Worker {
        options,
        sizing,
        metrics: Metrics::new(&monitor, sizing),
        noted_batches: Default::default(),
        orphans: Default::default(),
        pool: Pool::new(sizing.threads),
        publisher: Publisher::start(&broker),
        broker,
        replies: Default::default(),
        cancellations: Default::default(),
        settling: Default::default(),
        shutdown,
        grace_over: Default::default(),
        runtime: tokio::runtime::Handle::current(),
    });
    let (link, consuming) = watch::channel(ConnectionState::connecting());
    let other_links = [worker.publisher.link(), cancellations.link()];
    report_health(&monitor, &worker, [&other_links[..], &[consuming]].concat());
    worker.options.metrics.serve(&monitor, SOLVER_METRICS_PORT).await?;
    threads::start(&worker).context("cannot start the solver's threads")?;

    let (caught_up, is_caught_up) = watch::channel(false);
    tokio::select! {
        () = work(&worker, &link, other_links, is_caught_up) => info!("drained"),
        () = end_grace(&worker) => warn!("stopping without the broker's confirms: it will deliver the unfinished jobs again"),
        () = worker.shutdown.stop.cancelled() => {}
        () = follow_cancellations(&worker, cancellations, caught_up) => {}
        error = watch_for_hangs(&worker) => return Err(error),
    }
    Ok(())
}

fn report_health(monitor: &Monitor, worker: &Arc<Worker>, links: Vec<watch::Receiver<ConnectionState>>) {
    let (worker, drain) = (worker.clone(), worker.shutdown.drain.clone());
    monitor.alive_when(move || worker.pool.hung_job().map_or(Ok(()), |_| Err("a search has hung".into())));
    monitor.ready_when(move || if drain.is_cancelled() { Err("draining".into()) } else { Ok(()) });
    monitor.ready_when(move || {
        let trouble = links.iter().map(|link| link.borrow().clone()).find(|link| !link.is_up());
        trouble.map_or(Ok(()), |link| Err(link.to_string()))
    });
}

/// Takes jobs over one connection after another, and returns when the worker has drained.
async fn work(
    worker: &Arc<Worker>,
    link: &watch::Sender<ConnectionState>,
    mut other_links: [watch::Receiver<ConnectionState>; 2],
    mut is_caught_up: watch::Receiver<bool>,
) {
    let mut backoff = Backoff::default();
    let drain = &worker.shutdown.drain;
    let mut last_session = None;
    while last_session.is_none() {
        let connect = async {
            let session = worker.broker.connect_patiently(link, &mut backoff).await;
            // A job is not taken until it can be checked against the cancellations, and answered.
            let _ = is_caught_up.wait_for(|&is_caught_up| is_caught_up).await;
            for other in &mut other_links {
                let _ = other.wait_for(ConnectionState::is_up).await;
            }
            session
        };
        let Some(session) = drain.run_until_cancelled(connect).await else { break };
        match consume(worker, &session, link).await {
            Ok(()) => last_session = Some(session),
            Err(error) => {
                // The broker delivers these again. Running jobs go on, since their outcomes are good on any connection.
                for priority in Priority::ALL {
                    worker.pool.clear(priority);
                }
                link.send_replace(ConnectionState::Down(error.to_string()));
                session.close().await;
                drain.run_until_cancelled(worker.broker.recover_from(&error, link, &mut backoff)).await;
            }
        }
    }
    let busy = match &last_session {
        Some(session) if worker.is_busy() => Presence::open(session, BUSY_WORKERS).await.ok(),
        _ => None,
    };
    while worker.is_busy() {
        sleep(DRAIN_POLL).await;
    }
    drop(busy);
    if let Some(session) = last_session {
        sleep(Session::ACK_TIME).await;
        session.close().await;
    }
}

/// Takes jobs until the worker drains or the connection fails.
async fn consume(worker: &Arc<Worker>, session: &Session, link: &watch::Sender<ConnectionState>) -> Result<(), Error> {
    let suspects = suspects::subscribe(session).await?;
    link.send_replace(ConnectionState::Up);
    info!(broker = %worker.broker, "waiting for jobs");
    let serve =
        async { tokio::try_join!(Intake::new(worker, session).serve(), suspects::serve(worker, session, suspects)) };
    tokio::select! {
        result = serve => result.map(drop),
        Err(error) = keep_declaring(worker, session) => Err(error),
        Err(error) = show_when_busy(worker, session) => Err(error),
    }
}

async fn keep_declaring(worker: &Worker, session: &Session) -> Result<Infallible, Error> {
    let mut is_upgraded = false;
    loop {
        is_upgraded = is_upgraded || retire_old_queues(session, &worker.publisher).await?;
        sleep(REDECLARE).await;
        session.declare_again().await?;
    }
}

/// Lets senders see whether any worker holds a job. If none does and the queues are empty, their jobs were lost.
async fn show_when_busy(worker: &Worker, session: &Session) -> Result<Infallible, Error> {
    let (mut presence, mut last_busy) = (None, Instant::now());
    loop {
        if worker.is_busy() {
            last_busy = Instant::now();
            if presence.is_none() {
                presence = Some(Presence::open(session, BUSY_WORKERS).await?);
            }
        } else if last_busy.elapsed() > IDLE_AFTER {
            presence = None;
        }
        sleep(BUSY_POLL).await;
    }
}

/// Once the worker drains, stops what outlasts the grace period. Returns if even that does not end the drain.
async fn end_grace(worker: &Arc<Worker>) {
    worker.shutdown.drain.cancelled().await;
    sleep(worker.options.grace_period).await;
    worker.grace_over.cancel();
    worker.pool.stop(|_| true);
    sleep(HAND_BACK_TIME).await;
}

async fn follow_cancellations(worker: &Worker, mut stream: StreamReader, caught_up: watch::Sender<bool>) {
    loop {
        let is_caught_up = *caught_up.borrow();
        let entry = if is_caught_up { Ok(Some(stream.next().await)) } else { stream.next_kept().await };
        match entry.map(|entry| entry.map(|entry| entry.decode())) {
            Ok(Some(Some(cancellation))) => worker.cancel(cancellation),
            Ok(None) => drop(caught_up.send_replace(true)),
            // A worker waits for the broker however long it takes, and anyone may write to a stream.
            Err(_) | Ok(Some(None)) => {}
        }
    }
}

/// A thread cannot be killed, so a hung search ends the process. The job then becomes a suspect like any that does so.
async fn watch_for_hangs(worker: &Worker) -> anyhow::Error {
    let mut earlier = None;
    loop {
        sleep(HANG_CHECK).await;
        match worker.pool.hung_job() {
            Some(id) if earlier.as_ref() == Some(&id) => {
                return anyhow!("the search of job {id} ignores its time limit");
            }
            hung => earlier = hung,
        }
    }
}
