//! Outcomes of edited and repeated submissions arrive in any order, and the archive ends up as a simple model says.

use std::collections::BTreeMap;

use floodq_common::Outcome;

use super::{Fresh, in_batch, job, of_batch, solved};
use crate::archive::{Filter, Row};

const BATCHES: [&str; 2] = ["monday", "tuesday"];

#[test]
fn a_batch_holds_the_best_outcome_of_each_ids_latest_board() {
    for seed in 0..20 {
        let mut random = fastrand::Rng::with_seed(seed);
        // For each batch and id: how often its board was edited, and the shortest solution since.
        let mut model = BTreeMap::<(&str, String), (usize, Option<usize>)>::new();
        let (mut rows, mut boards) = (Vec::new(), 0);
        for asked in 1..60 {
            let (batch, id) = (BATCHES[random.usize(..2)], random.u8(..5).to_string());
            let (edits, best) = model.entry((batch, id.clone())).or_default();
            if *edits == 0 || random.u8(..3) == 0 {
                *edits += 1;
                *best = None;
                boards += 1;
            }
            let job = in_batch(batch, job(&id, &format!("{}{batch}", "a".repeat(*edits))));
            let length = random.bool().then(|| random.usize(2..9));
            *best = length.into_iter().chain(*best).min();
            let outcome = length.map_or(Outcome::failed(job.clone(), "a crash"), |length| solved(job, length, 2));
            rows.extend(vec![Row::new(outcome, Some(asked)); random.usize(1..3)]);
        }
        random.shuffle(&mut rows);
        let archive = Fresh::new();
        for part in rows.chunks(random.usize(1..20)) {
            archive.write().record(part).unwrap();
        }

        let mut found = BTreeMap::new();
        for batch in BATCHES {
            let entries = archive.entries(&of_batch(batch));
            let counts = archive.read().batch(batch).unwrap().unwrap().counts;
            let count = |name| entries.iter().filter(|entry| entry.state().name() == name).count() as i64;
            assert_eq!([counts.optimal, counts.bounded, counts.failed], ["optimal", "bounded", "failed"].map(count));
            for entry in &entries {
                let edits = entry.board().unwrap().rows[0].len() - batch.len();
                found.insert((batch, entry.id().to_owned()), (edits, entry.outcome().unwrap().length));
            }
        }
        assert_eq!(found, model, "seed {seed}");
        assert_eq!(archive.entries(&Filter::default()).len(), boards, "every earlier board is kept once: seed {seed}");
    }
}
