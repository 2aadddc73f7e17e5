//! Any message gives a job or an `invalid` outcome, and both can be sent on as JSON.

#![no_main]

use floodq_common::puzzle::RegionGraph;
use floodq_common::{Job, Outcome, Puzzle, Status};

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    let outcome = match Job::from_json(body) {
        Ok(job) => {
            assert!(job.id.is_some());
            assert_eq!(Job::from_json(&serde_json::to_vec(&job).unwrap()).unwrap(), job);
            job.board.palette.values().for_each(|swatch| _ = swatch.shade());
            match Puzzle::new(&job.board) {
                Ok(puzzle) => return assert!(RegionGraph::new(&puzzle).region_count() >= puzzle.colors().len()),
                Err(error) => Outcome::invalid(job, error),
            }
        }
        Err(outcome) => *outcome,
    };
    assert_eq!(outcome.status, Status::Invalid);
    assert_eq!(serde_json::from_slice::<Outcome>(&serde_json::to_vec(&outcome).unwrap()).unwrap(), outcome);
});
