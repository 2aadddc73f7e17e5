//! Trouble in the broker itself. Starting one takes seconds, so these tests take turns on one of their own.

use std::path::Path;
use std::process::Command;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use floodq_tests::{Broker, Signal, free_port, tool};

use super::*;

const MAX_MESSAGE_BYTES: usize = 100_000;

struct Private {
    broker: Broker,
    tls_port: u16,
    /// PEM, by file name.
    certificates: Vec<(&'static str, Vec<u8>)>,
}

fn private() -> MutexGuard<'static, Private> {
    static PRIVATE: LazyLock<Mutex<Private>> = LazyLock::new(|| {
        let (folder, tls_port) = (Path::new(env!("CARGO_TARGET_TMPDIR")).join("amqps"), free_port());
        make_certificates(&folder);
        let at = folder.display();
        let broker = Broker::with_config(&format!(
            "max_message_size = {MAX_MESSAGE_BYTES}\n\
             listeners.ssl.1 = 127.0.0.1:{tls_port}\n\
             ssl_options.cacertfile = {at}/ca.pem\n\
             ssl_options.certfile = {at}/leaf.pem\n\
             ssl_options.keyfile = {at}/leaf.key\n\
             ssl_options.verify = verify_peer\n\
             ssl_options.fail_if_no_peer_cert = true"
        ));
        let certificates = ["ca.pem", "leaf.pem", "leaf.key"].map(|name| (name, fs::read(folder.join(name)).unwrap()));
        Mutex::new(Private { broker, tls_port, certificates: certificates.into() })
    });
    PRIVATE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A private CA, and a certificate from it that serves both the broker and its clients.
fn make_certificates(folder: &Path) {
    fs::create_dir_all(folder).unwrap();
    fs::write(folder.join("leaf.ext"), "subjectAltName=IP:127.0.0.1\nbasicConstraints=CA:FALSE\n").unwrap();
    for arguments in [
        "req -x509 -newkey rsa:2048 -nodes -keyout ca.key -out ca.pem -subj /CN=test-ca -days 2",
        "req -newkey rsa:2048 -nodes -keyout leaf.key -out leaf.csr -subj /CN=leaf",
        "x509 -req -in leaf.csr -CA ca.pem -CAkey ca.key -set_serial 1 -extfile leaf.ext -out leaf.pem -days 2",
    ] {
        Process::spawn(Command::new(tool("openssl")).current_dir(folder).args(arguments.split(' '))).success();
    }
}

/// The certificate without its version field, which makes it version 1. Newer OpenSSL will not issue one.
fn as_version_1(path: &str) -> String {
    use base64::Engine;
    let (base64, pem) = (base64::engine::general_purpose::STANDARD, fs::read_to_string(path).unwrap());
    let mut der = base64.decode(String::from_iter(pem.lines().filter(|line| !line.starts_with("-----")))).unwrap();
    assert_eq!(Vec::from_iter(der.drain(8..13)), [0xa0, 3, 2, 1, 2]);
    // The two sequences that held the field each have a length of two bytes.
    for at in [2, 6] {
        let length = u16::from_be_bytes([der[at], der[at + 1]]) - 5;
        der[at..at + 2].copy_from_slice(&length.to_be_bytes());
    }
    format!("-----BEGIN CERTIFICATE-----\n{}\n-----END CERTIFICATE-----\n", base64.encode(der))
}

#[test]
fn a_broker_restarted_mid_batch_loses_nothing() {
    let broker = &mut private().broker;
    let (rig, jobs) = (Rig::on(broker.vhost()), archive_around(1500));
    let (worker, submit) = (rig.worker(&[]), rig.submit(&jobs, &["--broker-timeout", "10m"]));
    wait_for_start(&worker, "middle");
    worker.signal(Signal::SIGSTOP);
    // RabbitMQ 3.10 writes its list of queues lazily, and these were declared only a moment ago.
    broker.ctl(0, &["eval", "catch mnesia:sync_log()."]);
    broker.kill(0);
    worker.signal(Signal::SIGCONT);

    let early = rig.start_worker(&[]);
    for worker in [&worker, &early] {
        wait_until("the outage to show", || probe(worker, "/readyz").1.contains("cannot connect to RabbitMQ"));
        assert_eq!((probe(worker, "/readyz").0, probe(worker, "/healthz").0), (503, 200));
    }
    submit.wait_for_log("waiting: ");
    broker.restart(0);
    assert_solved(&jobs, &submit.outcomes());
    rig.wait_for_depths(|depths| (depths.workers, depths.waiting(), depths.dead) == (2, 0, 0));
}

/// Clears the alarm even if its test fails, since other tests use the broker next.
struct MemoryAlarm<'a>(&'a Broker);

impl<'a> MemoryAlarm<'a> {
    fn raise(broker: &'a Broker) -> Self {
        broker.set_memory_alarm(0, true);
        Self(broker)
    }
}

impl Drop for MemoryAlarm<'_> {
    fn drop(&mut self) {
        self.0.set_memory_alarm(0, false);
    }
}

#[test]
fn a_memory_alarm_is_waited_out() {
    let broker = &private().broker;
    let (rig, jobs) = (Rig::on(broker.vhost()), quick_ones("board", 100));
    rig.send(Lane::Bulk, &quick_ones("earlier", 20));
    let waiting = rig.submit(&jobs[..1], &[]);
    rig.wait_for_depths(|depths| depths.interactive == 1);
    let alarm = MemoryAlarm::raise(broker);
    waiting.wait_for_log("low on memory");
    let (worker, submit) = (rig.start_worker(&[]), rig.submit(&jobs, &["--broker-timeout", "1s"]));
    submit.wait_for_log("low on memory");
    wait_until("the alarm to show", || probe(&worker, "/readyz").1.contains("low on memory"));
    assert!(rig.floodq(&["status"]).success().contains("alarm        the broker is low on memory"));
    drop(alarm);
    assert_solved(&jobs, &submit.outcomes());
    assert_eq!(rig.log(120).len(), 121);
    worker.wait_until_ready();
}

#[test]
fn amqps_works_with_a_private_ca_and_only_with_it() {
    let private = private();
    let (rig, jobs) = (Rig::on(private.broker.vhost()), quick_ones("board", 3));
    let mut url = url::Url::parse(&rig.vhost.url().replacen("amqp:", "amqps:", 1)).unwrap();
    url.set_port(Some(private.tls_port)).unwrap();
    let paths = Vec::from_iter(private.certificates.iter().map(|(name, pem)| {
        let path = rig.folder.path().join(name);
        fs::write(&path, pem).unwrap();
        path.display().to_string()
    }));
    let options =
        ["--amqp-url", url.as_str(), "--amqp-cert", &paths[1], "--amqp-key", &paths[2], "--amqp-ca", &paths[0]];
    let _worker = rig.worker(&options);
    assert_solved(&jobs, &rig.submit(&jobs, &options).outcomes());

    let untrusting = rig.submit(&jobs, &options[..6]);
    assert!(untrusting.wait().code() == Some(1) && untrusting.stderr().contains("UnknownIssuer"));

    fs::write(&paths[1], as_version_1(&paths[1])).unwrap();
    let outdated = rig.submit(&jobs, &options);
    assert_eq!(outdated.wait().code(), Some(1));
    let error = outdated.stderr();
    assert!(
        error.contains("leaf.pem: the client certificate is X.509 version 1") && !error.contains("peer"),
        "{error}"
    );
}

#[test]
fn a_message_above_the_broker_s_size_limit_stops_nothing_else() {
    let private = private();
    let rig = Rig::on(private.broker.vhost());
    let padded = |id, bytes| {
        let mut job = quick(id);
        job.board.name = Some("x".repeat(bytes));
        job
    };
    let jobs =
        [quick("first"), padded("outcome", MAX_MESSAGE_BYTES - 300), padded("job", MAX_MESSAGE_BYTES), quick("last")];
    let worker = rig.worker(&[]);
    let outcomes = rig.submit(&jobs, &["--batch", "large"]).outcomes();
    assert_eq!(
        Vec::from_iter(outcomes.iter().map(|it| it.status)),
        [Status::Optimal, Status::Invalid, Status::Invalid, Status::Optimal]
    );
    assert!(outcomes[2].error.as_ref().unwrap().contains("message size"), "{:?}", outcomes[2].error);
    assert_eq!(ids(&rig.results(&["--batch", "large"])), ids(&outcomes));

    // Text that does not compress, so that both the pack and its outcomes are several times the limit.
    let (mut random, mut jobs) = (fastrand::Rng::with_seed(1), quick_ones("packed", 100));
    jobs.iter_mut().for_each(|job| job.board.name = Some((0..4000).map(|_| random.alphanumeric()).collect()));
    let mut too_large = quick("too large");
    too_large.board.name = Some((0..2 * MAX_MESSAGE_BYTES).map(|_| random.alphanumeric()).collect());
    let outcomes = rig.submit(&[&[too_large], &jobs[..]].concat(), &["--pack"]).outcomes();
    assert_eq!(outcomes[0].status, Status::Invalid);
    assert_solved(&jobs, &outcomes[1..]);
    rig.assert_empty_after(&worker);
}

#[test]
fn a_job_that_outlasts_the_consumer_timeout_ends_and_idle_consumers_stay() {
    let broker = Broker::with_config("consumer_timeout = 2000");
    // By default the broker looks for timeouts only once a minute.
    broker.ctl(0, &["eval", "application:set_env(rabbit, channel_tick_interval, 200)."]);
    let (rig, jobs) = (Rig::on(broker.vhost()), [slow("long", 5000)]);
    let worker = rig.worker(&[]);
    // The worker reads this from a stream, and then nothing for longer than the timeout.
    rig.floodq(&["cancel", "nothing"]).success();
    std::thread::sleep(std::time::Duration::from_secs(3));
    assert_eq!(worker.metrics().sum("floodq_reconnects_total", &[]), 0.0);

    assert_solved(&jobs, &rig.submit(&jobs, &[]).outcomes());
    rig.wait_for_depths(|depths| depths.is_idle());
    assert!(worker.metrics().sum("floodq_reconnects_total", &[]) >= 1.0);
    assert_eq!(events(&worker, "started", "long").len(), 1);
}

#[test]
fn others_take_over_when_a_worker_is_lost_along_with_its_node() {
    let mut broker = Broker::cluster(3, "");
    let (rig, jobs) = (Rig::on(broker.vhost()), [slow("running", 4000), quick("waiting")]);
    // This declares the queues, so that the first node leads them.
    rig.depths();
    let lost = rig.worker(&["--amqp-url", &rig.vhost.urls()[2]]);

    // To hand a job back the worker cancels its consumer, whose other job the broker then keeps until the node returns.
    let submit = rig.submit(&jobs, &["--priority", "interactive"]);
    lost.wait_for("a job to be handed back", || events(&lost, "handed back", "waiting").pop());
    lost.signal(Signal::SIGSTOP);
    broker.kill(2);
    lost.kill();

    let _other = rig.worker(&[]);
    assert_solved(&jobs, &submit.outcomes());
    // Deleting the virtual host would wait for the lost node.
    drop(broker);
}
