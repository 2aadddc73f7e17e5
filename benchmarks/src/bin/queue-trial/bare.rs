//! The least that a program can do to move a batch through the same queues: publish each job with a confirm, consume
//! it, publish a ready-made outcome with a confirm, ack, and read that from the results log.

use anyhow::{Context, ensure};
use floodq_queue::{Broker, JobQueue, Lane, topology};
use futures_util::{StreamExt, TryStreamExt, stream};
use lapin::options::{BasicAckOptions, BasicPublishOptions};
use lapin::types::{AMQPValue, FieldTable};
use lapin::{BasicProperties, Channel, Confirmation, Connection, Consumer};

/// The windows that floodq itself reaches on trivial boards.
const CONFIRMS: usize = 1024;
const PREFETCH: u16 = 256;

/// The four channels, each on its own connection as floodq's are.
pub struct Loop {
    jobs_out: Channel,
    jobs_in: Consumer,
    outcomes_out: Channel,
    outcomes_in: Consumer,
}

impl Loop {
    pub async fn open(url: &str) -> anyhow::Result<Self> {
        // This declares the queues.
        Broker::at(url, "bare")?.connect().await?.close().await;
        let channel = async || Connection::connect(url, Default::default()).await?.create_channel().await;
        let publisher = async || {
            let channel = channel().await?;
            channel.confirm_select(Default::default()).await?;
            anyhow::Ok(channel)
        };
        let consumer = async |queue: &str, arguments| {
            let channel = channel().await?;
            channel.basic_qos(PREFETCH, Default::default()).await?;
            anyhow::Ok(channel.basic_consume(queue.into(), "".into(), Default::default(), arguments).await?)
        };
        let mut from_first = FieldTable::default();
        from_first.insert("x-stream-offset".into(), AMQPValue::LongString("first".into()));
        Ok(Self {
            jobs_out: publisher().await?,
            jobs_in: consumer(JobQueue::Single(Lane::Bulk).name(), FieldTable::default()).await?,
            outcomes_out: publisher().await?,
            outcomes_in: consumer(topology::RESULTS_LOG, from_first).await?,
        })
    }

    pub async fn run(self, count: usize, job: Vec<u8>, outcome: Vec<u8>) -> anyhow::Result<()> {
        let Self { jobs_out, jobs_in, outcomes_out, mut outcomes_in } = self;
        let send = tokio::spawn(async move {
            let sends = stream::iter(0..count).map(|_| publish(&jobs_out, topology::JOBS, Lane::Bulk.name(), &job));
            sends.buffered(CONFIRMS).try_collect::<()>().await
        });
        let work = tokio::spawn(async move {
            let (channel, outcome) = (&outcomes_out, &outcome);
            let answers = jobs_in.take(count).map(|delivery| async move {
                publish(channel, topology::RESULTS, "optimal", outcome).await?;
                delivery?.ack(BasicAckOptions::default()).await?;
                anyhow::Ok(())
            });
            answers.buffered(PREFETCH.into()).try_collect::<()>().await
        });
        for _ in 0..count {
            let delivery = outcomes_in.next().await.context("the results log ended")??;
            if delivery.delivery_tag % u64::from(PREFETCH / 4) == 0 {
                delivery.ack(BasicAckOptions { multiple: true }).await?;
            }
        }
        send.await?.and(work.await?)
    }
}

async fn publish(channel: &Channel, exchange: &str, key: &str, body: &[u8]) -> anyhow::Result<()> {
    let options = BasicPublishOptions { mandatory: true, immediate: false };
    let persistent = BasicProperties::default().with_delivery_mode(2);
    let confirmation = channel.basic_publish(exchange.into(), key.into(), options, body, persistent).await?.await?;
    ensure!(confirmation == Confirmation::Ack(None), "the broker refused a message");
    Ok(())
}
