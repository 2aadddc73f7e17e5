//! An upgrade: the broker has the queues that an earlier version declared, and the messages that it left in them.
//!
//! In each version's folder, broker-topology.json has the exchanges, queues and bindings, and broker.jsonl the messages.

use std::path::PathBuf;
use std::time::SystemTime;

use base64::Engine;
use floodq_common::{Outcome, Status};
use floodq_tests::{Process, Program, Vhost, repository, wait_until};
use lapin::options::{BasicPublishOptions, ConfirmSelectOptions, ExchangeDeclareOptions, QueueDeclareOptions};
use lapin::types::{AMQPValue, FieldTable};
use lapin::{BasicProperties, Channel, Confirmation, Connection, ConnectionProperties, ExchangeKind};
use serde_json::{Value, json};

const SMALL: (&str, Status, Option<usize>) = ("small", Status::Optimal, Some(2));
const KAMI: (&str, Status, Option<usize>) = ("kami", Status::Optimal, Some(4));
const RAGGED: (&str, Status, Option<usize>) = ("ragged", Status::Invalid, None);

fn folder(version: &str) -> PathBuf {
    repository("tests/stored").join(version)
}

fn arguments(object: &Value) -> FieldTable {
    let mut table = FieldTable::default();
    for (name, value) in object["arguments"].as_object().unwrap() {
        let value = match value {
            Value::String(text) => AMQPValue::LongString(text.as_str().into()),
            Value::Bool(flag) => (*flag).into(),
            number => number.as_i64().unwrap().into(),
        };
        table.insert(name.as_str().into(), value);
    }
    table
}

async fn restore_topology(channel: &Channel, version: &str) {
    let topology: Value =
        serde_json::from_slice(&std::fs::read(folder(version).join("broker-topology.json")).unwrap()).unwrap();
    let all = |kind: &str| topology[kind].as_array().unwrap();
    let text = |object: &Value, field: &str| object[field].as_str().unwrap().to_owned();
    for exchange in all("exchanges") {
        let durable = ExchangeDeclareOptions { durable: true, ..Default::default() };
        let kind = ExchangeKind::Custom(text(exchange, "type"));
        channel.exchange_declare(text(exchange, "name").into(), kind, durable, arguments(exchange)).await.unwrap();
    }
    for queue in all("queues") {
        let durable = QueueDeclareOptions { durable: true, ..Default::default() };
        channel.queue_declare(text(queue, "name").into(), durable, arguments(queue)).await.unwrap();
    }
    for binding in all("bindings") {
        let [queue, exchange, key] = ["destination", "source", "routing_key"].map(|field| text(binding, field).into());
        channel.queue_bind(queue, exchange, key, Default::default(), Default::default()).await.unwrap();
    }
}

/// A time that stands as `@MILLISECONDS@` is counted from an hour ago.
async fn restore_messages(channel: &Channel, version: &str) {
    let start = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs() - 3600;
    let recorded = std::fs::read_to_string(folder(version).join("broker.jsonl")).unwrap();
    let dated = recorded.split('@').enumerate().map(|(index, part)| match index % 2 {
        0 => part.to_owned(),
        _ => (start * 1000 + part.parse::<u64>().unwrap()).to_string(),
    });
    channel.confirm_select(ConfirmSelectOptions::default()).await.unwrap();
    for line in dated.collect::<String>().lines() {
        let message: Value = serde_json::from_str(line).unwrap();
        let queue = message["queue"].as_str().unwrap();
        let body = match message["base64"].as_str() {
            Some(compressed) => base64::prelude::BASE64_STANDARD.decode(compressed).unwrap(),
            None => message["body"].as_str().unwrap().into(),
        };
        let properties: BasicProperties = serde_json::from_value(message["properties"].clone()).unwrap();
        let options = BasicPublishOptions { mandatory: true, ..Default::default() };
        let confirm = channel.basic_publish("".into(), queue.into(), options, &body, properties);
        assert!(matches!(confirm.await.unwrap().await.unwrap(), Confirmation::Ack(None)), "{queue}");
    }
}

struct OldBroker {
    vhost: Vhost,
    channel: Channel,
}

impl OldBroker {
    async fn restore(version: &str) -> Self {
        let vhost = Vhost::new();
        let connection = Connection::connect(&vhost.url(), ConnectionProperties::default()).await.unwrap();
        let channel = connection.create_channel().await.unwrap();
        restore_topology(&channel, version).await;
        restore_messages(&channel, version).await;
        Self { vhost, channel }
    }

    fn worker(&self) -> Process {
        let worker = Process::spawn(Program::Solver.on(&self.vhost).args(["--threads", "1"]));
        worker.wait_until_ready();
        worker
    }

    /// Runs `floodq` beside the files that both versions submitted.
    fn floodq(&self, words: &str) -> Process {
        Process::spawn(Program::Cli.on(&self.vhost).current_dir(folder("fcb668f")).args(words.split(' ')))
    }

    fn results(&self, batch: &str) -> Vec<Outcome> {
        self.floodq(&format!("results --follow --json --batch {batch}")).outcomes()
    }

    /// Both versions solved the batch `done`, lost the job `doomed`, sent `night`, and cancelled its job `kami`.
    fn assert_common_batches(&self) {
        let done = self.results("done");
        assert_eq!(summary(&done), [SMALL, KAMI, RAGGED]);
        assert_eq!(summary(&self.results("night")), [SMALL, ("kami", Status::Cancelled, None), RAGGED]);

        // A finished batch that was solved again would have other times in its outcomes.
        let again = self.floodq("submit jobs.jsonl --wait --json --batch done").outcomes();
        assert_eq!(again[..2], done[..2]);
        assert_eq!(summary(&self.results("done")), [SMALL, KAMI, RAGGED]);

        assert_eq!(summary(&self.floodq("dead list --json").outcomes()), [("doomed", Status::Failed, None)]);
        self.floodq("dead replay").success();
        wait_until("the replayed job", || self.results("doomed")[0].status == Status::Optimal);
    }
}

fn summary(outcomes: &[Outcome]) -> Vec<(&str, Status, Option<usize>)> {
    outcomes.iter().map(|outcome| (outcome.id.as_str(), outcome.status, outcome.length)).collect()
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn a_broker_of_single_jobs_carries_on() {
    let broker = OldBroker::restore("fcb668f").await;
    let _worker = broker.worker();
    broker.assert_common_batches();
    assert_eq!(summary(&broker.results("urgent")), [("board.txt:1", Status::Optimal, Some(3))]);
}

/// Here `done` and `night` were packed. The pack of `shaky` is a suspect, and the jobs of broker-targets.jsonl wait in
/// both `.v2` lanes, as the batches `urgent` and `later`.
#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn a_broker_with_packs_carries_on() {
    let broker = OldBroker::restore("0adb07b").await;
    let worker = broker.worker();
    broker.assert_common_batches();
    assert_eq!(summary(&broker.results("shaky")), [SMALL, KAMI, RAGGED]);
    for batch in ["urgent", "later"] {
        let expected = [("target", Status::Optimal, Some(3)), ("best", Status::Optimal, Some(2))];
        assert_eq!(summary(&broker.results(batch)), expected);
    }
    let status: Value = serde_json::from_str(&broker.floodq("status --json").success()).unwrap();
    let batches = status["batches"].as_array().unwrap().iter().map(|it| json!([it["name"], it["done"], it["total"]]));
    let expected =
        json!([["later", 2, 2], ["urgent", 2, 2], ["night", 3, 3], ["shaky", 3, 3], ["doomed", 1, 1], ["done", 3, 3]]);
    assert_eq!(Value::from_iter(batches), expected);
    for kind in ["queues", "exchanges"] {
        let list = || broker.vhost.api("GET", &format!("{kind}/{}?columns=name", broker.vhost.name()), None).body;
        wait_until("the old names to be gone", || {
            !["v2", "tally", "counting"].iter().any(|name| list().contains(name))
        });
    }

    // The old pack queue still sends its suspects to the name of a queue that is now gone.
    assert!(worker.terminate().success());
    broker.floodq("submit jobs.jsonl --pack --batch new").wait();
    let mut returns = 0;
    while returns < 3 {
        if let Some(pack) = broker.channel.basic_get("floodq.jobs.pack".into(), Default::default()).await.unwrap() {
            pack.reject(lapin::options::BasicRejectOptions { requeue: true }).await.unwrap();
            returns += 1;
        }
    }
    wait_until("the pack to be a suspect", || broker.floodq("status --json").success().contains(r#""suspect":1"#));
    let _worker = broker.worker();
    assert_eq!(summary(&broker.results("new")), [SMALL, KAMI, RAGGED]);
}
