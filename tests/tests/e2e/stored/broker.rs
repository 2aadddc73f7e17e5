//! An upgrade: the released worker declares the broker, which then holds what the release left in it.
//!
//! tests/release/broker.jsonl has every message of these steps: the batch `done` was solved, the job `doomed` died, the
//! worker stopped, the batch `night` and the interactive batch `urgent` were sent, and the job `kami` was cancelled.

use std::time::SystemTime;

use floodq_common::{Outcome, Status};
use floodq_tests::{Process, Program, Vhost};
use lapin::options::{BasicPublishOptions, ConfirmSelectOptions};
use lapin::{BasicProperties, Confirmation, Connection, ConnectionProperties};
use serde_json::Value;

use super::fixture;

/// Publishes the recorded messages, as if an hour old. Their times stand as `@MILLISECONDS@` from the first.
async fn restore_messages(vhost: &Vhost) {
    let start = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs() - 3600;
    let recorded = std::fs::read_to_string(fixture("broker.jsonl")).unwrap();
    let dated = recorded.split('@').enumerate().map(|(index, part)| match index % 2 {
        0 => part.to_owned(),
        _ => (start * 1000 + part.parse::<u64>().unwrap()).to_string(),
    });

    let connection = Connection::connect(&vhost.url(), ConnectionProperties::default()).await.unwrap();
    let channel = connection.create_channel().await.unwrap();
    channel.confirm_select(ConfirmSelectOptions::default()).await.unwrap();
    for line in dated.collect::<String>().lines() {
        let message: Value = serde_json::from_str(line).unwrap();
        let [queue, body] = ["queue", "body"].map(|field| message[field].as_str().unwrap());
        let properties: BasicProperties = serde_json::from_value(message["properties"].clone()).unwrap();
        let options = BasicPublishOptions { mandatory: true, ..Default::default() };
        let confirm = channel.basic_publish("".into(), queue.into(), options, body.as_bytes(), properties);
        assert!(matches!(confirm.await.unwrap().await.unwrap(), Confirmation::Ack(None)), "{queue}");
    }
}

fn summary(outcomes: &[Outcome]) -> Vec<(&str, Status, Option<usize>)> {
    outcomes.iter().map(|outcome| (outcome.id.as_str(), outcome.status, outcome.length)).collect()
}

#[tokio::test]
async fn a_released_broker_gives_up_its_waiting_jobs() {
    let vhost = Vhost::new();
    let released = Process::spawn(&mut Program::Solver.on(&vhost));
    released.wait_until_ready();
    assert!(released.terminate().success());
    restore_messages(&vhost).await;

    let worker = Process::spawn(Program::Solver.on(&vhost).args(["--threads", "1"]));
    worker.wait_until_ready();
    let floodq = |words: &str| Process::spawn(Program::Cli.on(&vhost).current_dir(fixture("")).args(words.split(' ')));
    let results = |batch: &str| floodq(&format!("results --follow --json --batch {batch}")).outcomes();
    let (small, ragged) = (("small", Status::Optimal, Some(2)), ("ragged", Status::Invalid, None));
    let done = results("done");
    assert_eq!(summary(&done), [small, ("kami", Status::Optimal, Some(4)), ragged]);
    assert_eq!(summary(&results("night")), [small, ("kami", Status::Cancelled, None), ragged]);
    assert_eq!(summary(&results("urgent")), [("board.txt:1", Status::Optimal, Some(3))]);

    // The same job must hash as it did, or a finished batch would be solved again, with other times in its outcomes.
    let again = floodq("submit jobs.jsonl --wait --json --batch done").outcomes();
    assert_eq!(again[..2], done[..2]);

    assert_eq!(summary(&floodq("dead list --json").outcomes()), [("doomed", Status::Failed, None)]);
    floodq("dead replay").success();
    worker.wait_for("the replayed job", || results("doomed").pop().filter(|last| last.status == Status::Optimal));
}
