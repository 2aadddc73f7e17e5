//! What is published: a body, where it goes, and the headers that travel beside it.

use std::time::SystemTime;

use lapin::BasicProperties;
use lapin::types::{AMQPValue, FieldTable, ShortString};
use serde::Serialize;

use super::topology::{self, Lane};
use floodq_common::{Job, Outcome};

const PERSISTENT: u8 = 2;
const SENT_AT: &str = "floodq-sent-at";
const ASKED_AT: &str = "floodq-asked-at";
const DIGEST: &str = "floodq-digest";
const CRASHES: &str = "floodq-crashes";
const ERROR: &str = "floodq-error";

/// Milliseconds since 1970.
pub fn now_ms() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as u64)
}

/// floodq's own headers. A sender need not set any.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Headers {
    /// When the job was published, in milliseconds since 1970.
    pub sent_at: Option<u64>,
    /// When its sender asked for it, which for a batch is when the batch began. Earlier cancellations do not apply.
    pub asked_at: Option<u64>,
    /// On an outcome: the hash of the job's body, which tells apart jobs that share an id.
    pub digest: Option<String>,
    /// How often the job has crashed a solver.
    pub crashes: u32,
    /// How it last did so.
    pub error: Option<String>,
}

impl Headers {
    /// The stamps of a job that is asked for and sent at this moment.
    pub fn now() -> Self {
        let now = Some(now_ms());
        Self { sent_at: now, asked_at: now, ..Self::default() }
    }

    /// Reads a message's stamps. AMQP's own `timestamp` stands in for missing times.
    pub fn of(properties: &BasicProperties) -> Self {
        let timestamp = properties.timestamp().map(|seconds| seconds.saturating_mul(1000));
        let text = |name| Some(header(properties, name)?.as_long_string()?.to_string());
        Self {
            sent_at: number(properties, SENT_AT).or(timestamp),
            asked_at: number(properties, ASKED_AT).or(timestamp),
            digest: text(DIGEST),
            crashes: number(properties, CRASHES).map_or(0, |count| count.try_into().unwrap_or(u32::MAX)),
            error: text(ERROR),
        }
    }

    /// How often the broker has had a delivery back from a consumer.
    pub fn returns(properties: &BasicProperties) -> u64 {
        number(properties, "x-delivery-count").unwrap_or(0)
    }

    fn headers(&self) -> FieldTable {
        let mut headers = FieldTable::default();
        let crashes = (self.crashes > 0).then_some(self.crashes.into());
        for (name, value) in [(SENT_AT, self.sent_at), (ASKED_AT, self.asked_at), (CRASHES, crashes)] {
            if let Some(value) = value {
                headers.insert(name.into(), AMQPValue::LongLongInt(value.try_into().unwrap_or(i64::MAX)));
            }
        }
        for (name, value) in [(DIGEST, &self.digest), (ERROR, &self.error)] {
            if let Some(value) = value {
                // All headers must fit in one frame.
                headers.insert(name.into(), AMQPValue::LongString(value[..value.floor_char_boundary(500)].into()));
            }
        }
        headers
    }
}

fn header<'a>(properties: &'a BasicProperties, name: &str) -> Option<&'a AMQPValue> {
    properties.headers().as_ref()?.inner().get(name)
}

/// Clients choose an integer's width by its value.
pub(super) fn number(properties: &BasicProperties, name: &str) -> Option<u64> {
    let value: i64 = match *header(properties, name)? {
        AMQPValue::ShortShortInt(value) => value.into(),
        AMQPValue::ShortShortUInt(value) => value.into(),
        AMQPValue::ShortInt(value) => value.into(),
        AMQPValue::ShortUInt(value) => value.into(),
        AMQPValue::LongInt(value) => value.into(),
        AMQPValue::LongUInt(value) => value.into(),
        AMQPValue::LongLongInt(value) => value,
        _ => return None,
    };
    value.try_into().ok()
}

/// A persistent JSON message. Users' text travels only in its body, since AMQP's own fields end at 255 bytes.
#[derive(Clone, Debug)]
pub struct Message {
    pub(super) exchange: &'static str,
    pub(super) routing_key: ShortString,
    pub(super) properties: BasicProperties,
    pub(super) body: Vec<u8>,
    /// Whether it must reach a queue. If not, it is given up when the broker turns it away.
    pub(super) is_vital: bool,
}

impl Message {
    fn new(exchange: &'static str, routing_key: &'static str, body: Vec<u8>, stamps: &Headers) -> Self {
        let properties = BasicProperties::default()
            .with_content_type("application/json".into())
            .with_delivery_mode(PERSISTENT)
            .with_headers(stamps.headers());
        Self { exchange, routing_key: routing_key.into(), properties, body, is_vital: true }
    }

    /// The body that carries `value`.
    pub fn encode(value: &impl Serialize) -> Vec<u8> {
        serde_json::to_vec(value).expect("floodq's messages have only text for keys")
    }

    /// A job that is asked for now.
    pub fn job(job: &Job, lane: Lane) -> Self {
        Self::encoded_job(Self::encode(job), lane, &Headers::now())
    }

    /// A job that is already a body.
    pub fn encoded_job(body: Vec<u8>, lane: Lane, stamps: &Headers) -> Self {
        Self::new(topology::JOBS, lane.name(), body, stamps)
    }

    /// An outcome, for the results exchange.
    pub fn outcome(outcome: &Outcome, stamps: &Headers) -> Self {
        Self::new(topology::RESULTS, outcome.status.name(), Self::encode(outcome), stamps)
    }

    /// A message for one of the queues behind [`topology::CONTROL`].
    pub fn control(queue: &'static str, body: Vec<u8>, stamps: &Headers) -> Self {
        Self::new(topology::CONTROL, queue, body, stamps)
    }

    /// The size of the body.
    pub fn bytes(&self) -> usize {
        self.body.len()
    }

    /// Carries on the reply queue and correlation id of the delivery with these properties.
    pub fn on_behalf_of(mut self, original: &BasicProperties) -> Self {
        if let Some(queue) = original.reply_to() {
            self.properties = self.properties.with_reply_to(queue.clone());
        }
        self.correlated_with(original)
    }

    /// A copy of this outcome for the reply queue of the job with these properties, if it names one.
    pub fn reply_to(&self, job: &BasicProperties) -> Option<Self> {
        let routing_key = job.reply_to().clone().filter(|queue| !queue.as_str().is_empty())?;
        // An outcome in one of our own queues would be answered as a job, or counted twice.
        (!topology::is_queue(routing_key.as_str()))
            .then(|| Self { exchange: "", routing_key, is_vital: false, ..self.clone() }.correlated_with(job))
    }

    fn correlated_with(mut self, original: &BasicProperties) -> Self {
        if let Some(id) = original.correlation_id() {
            self.properties = self.properties.with_correlation_id(id.clone());
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stamps_survive_their_headers() {
        let stamps = Headers { digest: Some("d".into()), crashes: 2, error: Some("é".repeat(250)), ..Headers::now() };
        let longer = Headers { error: Some("é".repeat(9000)), ..stamps.clone() };
        assert_eq!(Headers::of(&Message::encoded_job(vec![], Lane::Bulk, &longer).properties), stamps);
        assert_eq!(Headers::of(&BasicProperties::default().with_timestamp(7)).asked_at, Some(7000));
    }

    #[test]
    fn no_reply_goes_to_one_of_our_queues() {
        let outcome = Message::outcome(&Outcome::cancelled(Job::default()), &Headers::default());
        let replies = |queue: &str| outcome.reply_to(&BasicProperties::default().with_reply_to(queue.into())).is_some();
        assert_eq!(["floodq.mine", "", "floodq.jobs.bulk", topology::DEAD].map(replies), [true, false, false, false]);
    }
}
