//! Workers of the first release beside new ones. They would ignore a target, and refuse a hexagon or a pack.

use floodq_common::{Lattice, Start};
use floodq_queue::Publisher;
use floodq_tests::released_worker;

use super::*;

fn start(mut released: std::process::Command) -> Process {
    let worker = Process::spawn(released.args(["--threads", "1"]));
    worker.wait_until_ready();
    worker
}

/// No cell has this color, so an answer that ignores the target cannot win.
fn with_target(mut job: Job) -> Job {
    job.board.target = Some('z');
    job
}

#[test]
fn an_old_worker_gets_only_what_it_can_solve() {
    let (rig, mut jobs) = (Rig::new(), quick_ones("board", 5));
    jobs[1] = with_target(quick("board1"));
    jobs[2].board.lattice = Some(Lattice::Hexagons);
    jobs[3].board.set_start(Start::Best);
    let old = start(released_worker(&rig.vhost));
    rig.write("jobs.jsonl", &jobs);
    let submit = |more: &[&str]| rig.floodq(&[&["submit", "--wait", "--json", "jobs.jsonl"], more].concat());
    let submits = [submit(&["--batch", "single"]), submit(&["--batch", "packed", "--pack"])];
    // `serve` and the scraper send in this way.
    let direct = with_target(quick("direct"));
    rig.runtime.block_on(async { Publisher::start(&rig.broker).send_job(&direct, Lane::Bulk).await }).unwrap();
    submits.iter().for_each(|submit| drop(submit.wait_for_log("only workers of the first release are listening")));
    assert_eq!(ids(&rig.log(2)), ["board0", "board4"]);
    assert_eq!(rig.status()["first_release_workers"], 1);

    let _new = rig.worker(&[]);
    for (submit, batch) in submits.iter().zip(["single", "packed"]) {
        let outcomes = submit.outcomes();
        assert_solved(&jobs, &outcomes);
        assert_eq!((outcomes[1].board.as_ref().unwrap().target, outcomes[3].best_start), (Some('z'), true));
        assert_eq!(rig.results(&["--batch", batch]), outcomes);
    }
    assert_solved(&[direct], &Vec::from_iter(rig.log(6).into_iter().filter(|outcome| outcome.id == "direct")));
    assert_eq!(old.metrics().sum("floodq_outcomes_total", &[]), 2.0);
}

#[test]
fn a_target_stays_away_from_old_workers_when_it_is_handed_back_crashes_or_is_replayed() {
    let rig = Rig::new();
    let (long, poison) = (with_target(slow("long", FOREVER_MS)), with_target(quick("poison")));
    // This may have to build the program, which takes longer than the suspect waits.
    let released = released_worker(&rig.vhost);
    // Another tool sends them to a lane that old workers read, but a new worker gets there first.
    let first = rig.worker(&["--grace-period", "0s", "--panic-on", "poison", "--retry-delay", "1m"]);
    rig.send(Lane::Bulk, &[poison.clone(), long.clone()]);
    wait_for_start(&first, "long");
    let old = start(released);
    assert!(first.terminate().success());
    rig.wait_for_depths(|depths| depths.for_new_workers == 2);

    let second = rig.worker(&["--max-time-limit", "50ms", "--panic-on", "poison"]);
    rig.wait_for_depths(|depths| depths.dead == 1);
    assert_solved(&[long], &Vec::from_iter(rig.log(2).into_iter().filter(|outcome| outcome.id == "long")));
    assert!(second.terminate().success());
    rig.floodq(&["dead", "replay"]).success();
    rig.wait_for_depths(|depths| depths.for_new_workers == 1);
    let third = rig.worker(&[]);
    third.wait_for("the replay", || events(&third, "answered", "poison").pop());
    assert_solved(&[poison], &rig.results(&["--status", "optimal"]));
    assert_eq!(old.metrics().sum("floodq_outcomes_total", &[]), 0.0);
}
