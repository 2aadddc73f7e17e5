//! What is published: a body, its headers, and where it goes.

use lapin::BasicProperties;
use lapin::types::ShortString;
use serde::Serialize;

use crate::headers::Headers;
use crate::{pack, topology};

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

/// An exchange and a routing key.
type Route = (&'static str, &'static str);

impl Message {
    pub(crate) fn new(route: Route, body: Vec<u8>, headers: &Headers) -> Self {
        let properties =
            BasicProperties::default().with_content_type("application/json".into()).with_headers(headers.to_table());
        Self::with_properties(route, body, properties)
    }

    pub(crate) fn with_properties((exchange, key): Route, body: Vec<u8>, properties: BasicProperties) -> Self {
        let properties = properties.with_delivery_mode(PERSISTENT);
        Self { exchange, routing_key: key.into(), properties, body, is_mandatory: true }
    }

    pub(crate) fn pack(route: Route, lines: usize, text: Vec<u8>, headers: &Headers) -> Self {
        let mut message = Self::new(route, text, &Headers { lines: Some(lines as u64), ..headers.clone() });
        message.properties = message.properties.with_content_type("application/x-ndjson".into());
        message
    }

    /// A message that goes nowhere. Publishing it makes the broker say whether it has an alarm.
    pub(crate) fn probe() -> Self {
        Self { is_mandatory: false, ..Self::control("", Vec::new(), &Headers::default()) }
    }

    /// The body that carries `value`.
    pub fn encode(value: &impl Serialize) -> Vec<u8> {
        let mut body = Vec::with_capacity(1024);
        serde_json::to_writer(&mut body, value).expect("floodq's messages have only text for keys");
        body
    }

    /// A message for one of the queues behind [`topology::CONTROL`].
    pub fn control(queue: &'static str, body: Vec<u8>, headers: &Headers) -> Self {
        Self::new((topology::CONTROL, queue), body, headers)
    }

    /// Tells readers that `batch` has jobs of which no submission kept a record.
    pub fn outside_jobs(batch: &str) -> Self {
        Self::control(topology::BATCHES, Self::encode(&serde_json::json!({"batch": batch})), &Headers::default())
    }

    /// The same message with its body in gzip.
    #[must_use]
    pub fn compressed(self) -> Self {
        Self { body: pack::gzip(&self.body), properties: self.properties.with_content_encoding("gzip".into()), ..self }
    }

    pub(crate) fn to(self, (exchange, key): Route) -> Self {
        Self { exchange, routing_key: key.into(), ..self }
    }

    /// Makes the outcome of this job go to `reply` too.
    #[must_use]
    pub fn with_reply_to(mut self, reply: &ReplyTo) -> Self {
        if let Some(queue) = &reply.queue {
            self.properties = self.properties.with_reply_to(queue.clone());
        }
        self.with_correlation_id(reply)
    }

    /// Addresses this outcome to the reply queue.
    pub(crate) fn into_reply(self, reply: &ReplyTo) -> Self {
        let routing_key = reply.queue.clone().unwrap_or_default();
        Self { exchange: "", routing_key, is_mandatory: false, ..self }.with_correlation_id(reply)
    }

    fn with_correlation_id(mut self, reply: &ReplyTo) -> Self {
        if let Some(id) = &reply.correlation_id {
            self.properties = self.properties.with_correlation_id(id.clone());
        }
        self
    }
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
}
