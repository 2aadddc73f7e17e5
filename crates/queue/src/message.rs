//! What is published: a body, its headers, and where it goes.

use floodq_common::{Job, Outcome};
use lapin::BasicProperties;
use lapin::types::ShortString;
use serde::Serialize;

use crate::headers::Headers;
use crate::topology::{self, JobQueue, Lane};

const PERSISTENT: u8 = 2;

/// A persistent JSON message. Users' text travels only in its body, since AMQP's own fields end at 255 bytes.
#[derive(Clone, Debug)]
pub struct Message {
    pub(crate) exchange: &'static str,
    pub(crate) routing_key: ShortString,
    pub(crate) properties: BasicProperties,
    pub(crate) body: Vec<u8>,
    /// Whether it must reach a queue. If not, it is given up when the broker turns it away.
    pub(crate) is_mandatory: bool,
}

/// Where the sender of a job wants a copy of its outcome.
#[derive(Clone, Debug, Default)]
pub struct ReplyTo {
    queue: Option<ShortString>,
    correlation_id: Option<ShortString>,
}

impl ReplyTo {
    pub(crate) fn of(properties: &BasicProperties) -> Self {
        // An outcome in one of our own queues would be answered as a job, or counted twice.
        let is_usable = |queue: &ShortString| !queue.as_str().is_empty() && !topology::is_queue(queue.as_str());
        Self {
            queue: properties.reply_to().clone().filter(is_usable),
            correlation_id: properties.correlation_id().clone(),
        }
    }

    /// Whether there is a queue to reply to.
    pub fn is_wanted(&self) -> bool {
        self.queue.is_some()
    }
}

impl Message {
    pub(crate) fn new((exchange, key): (&'static str, &'static str), body: Vec<u8>, headers: &Headers) -> Self {
        let properties = BasicProperties::default()
            .with_content_type("application/json".into())
            .with_delivery_mode(PERSISTENT)
            .with_headers(headers.to_table());
        Self { exchange, routing_key: key.into(), properties, body, is_mandatory: true }
    }

    /// The body that carries `value`.
    pub fn encode(value: &impl Serialize) -> Vec<u8> {
        let mut body = Vec::with_capacity(512);
        append_json(&mut body, value);
        body
    }

    /// A job that is asked for now.
    pub fn job(job: &Job, lane: Lane) -> Self {
        Self::encoded_job(Self::encode(job), lane, &Headers::now())
    }

    /// A job that is already a body, for a queue of `lane` whose workers can all solve it.
    pub fn encoded_job(body: Vec<u8>, lane: Lane, headers: &Headers) -> Self {
        let queue = if needs_new_worker(&body) { JobQueue::SingleV2(lane) } else { JobQueue::Single(lane) };
        Self::new(queue.route(), body, headers)
    }

    /// A job that has crashed a solver, for a queue of suspects whose workers can all solve it.
    pub fn suspect(body: Vec<u8>, headers: &Headers) -> Self {
        let queue = if needs_new_worker(&body) { JobQueue::SuspectsV2 } else { JobQueue::Suspects };
        Self::new(queue.route(), body, headers)
    }

    /// An outcome, for the results exchange.
    pub fn outcome(outcome: &Outcome, headers: &Headers) -> Self {
        Self::new((topology::RESULTS, outcome.status.name()), Self::encode(outcome), headers)
    }

    /// A message for one of the queues behind [`topology::CONTROL`].
    pub fn control(queue: &'static str, body: Vec<u8>, headers: &Headers) -> Self {
        Self::new((topology::CONTROL, queue), body, headers)
    }

    /// Makes the outcome of this job go to `reply` too.
    pub fn with_reply_to(mut self, reply: &ReplyTo) -> Self {
        if let Some(queue) = &reply.queue {
            self.properties = self.properties.with_reply_to(queue.clone());
        }
        self.with_correlation_id(reply)
    }

    /// A copy of this outcome for the reply queue, if there is one.
    pub fn as_reply(&self, reply: &ReplyTo) -> Option<Self> {
        let routing_key = reply.queue.clone()?;
        Some(Self { exchange: "", routing_key, is_mandatory: false, ..self.clone() }.with_correlation_id(reply))
    }

    fn with_correlation_id(mut self, reply: &ReplyTo) -> Self {
        if let Some(id) = &reply.correlation_id {
            self.properties = self.properties.with_correlation_id(id.clone());
        }
        self
    }
}

pub(crate) fn append_json(out: &mut Vec<u8>, value: &impl Serialize) {
    serde_json::to_writer(out, value).expect("floodq's messages have only text for keys");
}

/// Whether a worker of the first release would refuse this job, or ignore part of it.
///
/// Every single job that floodq publishes passes through here, whichever program sends it.
fn needs_new_worker(body: &[u8]) -> bool {
    Job::from_json(body).is_ok_and(|job| !job.board.first_release_can_solve())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_reply_goes_to_one_of_our_queues() {
        let replies = |queue: &str| ReplyTo::of(&BasicProperties::default().with_reply_to(queue.into())).is_wanted();
        let queues = ["floodq.mine", "", "floodq.jobs.bulk", "floodq.jobs.pack", topology::DEAD];
        assert_eq!(queues.map(replies), [true, false, false, false, false]);
    }

    #[test]
    fn what_the_first_release_would_get_wrong_goes_to_the_new_queues() {
        let routes = |field: &str| {
            let body = format!(r#"{{"board":{{"rows":["ab"]{field}}}}}"#).into_bytes();
            let job = Message::encoded_job(body.clone(), Lane::Bulk, &Headers::default());
            (job.exchange, Message::suspect(body, &Headers::default()).routing_key.to_string())
        };
        assert_eq!(routes(r#","lattice":"triangles""#), ("floodq.jobs", "floodq.jobs.suspect".into()));
        for field in [r#","target":"a""#, r#","start":"best""#, r#","lattice":"torus""#] {
            assert_eq!(routes(field), ("floodq.jobs.v2", "floodq.jobs.suspect.v2".into()), "{field}");
        }
    }
}
