//! The counts themselves, and what each entry of a stream does to them.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::batch::{BatchCount, BatchStatus, RATE_WINDOW};
use super::job_set::JobSet;
use super::pack_sizes::PackSizes;
use crate::headers::now_ms;
use crate::ledger::Record;
use crate::log::{Cursor, LogMessage};
use crate::pack;
use crate::stream::Entry;
use crate::stream_ends::Bookmark;
use crate::topology::RETENTION_MS;

/// How many running batches the metrics show. Each gets a number, since names would make labels without end.
pub const BATCH_SLOTS: usize = 8;
/// These two keep a saved tally far below the broker's message limit.
const MOST_BATCHES: usize = 2000;
const MOST_RANGES: usize = 100_000;

/// The batches, and the boards that wait in packs.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The latest first.
    pub batches: Vec<BatchStatus>,
    /// Boards in packs that wait as they were sent.
    pub in_packs: u64,
    /// Boards in packs that workers have handed back.
    pub in_remainders: u64,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Tally {
    /// How far the results logs have been counted.
    pub(super) cursor: Cursor,
    pub(super) last_record: Option<Bookmark>,
    pub(super) last_pack: Option<Bookmark>,
    batches: HashMap<String, BatchCount>,
    /// Until this time, the logs may hold outcomes of a batch that was dropped to make room.
    incomplete_until: u64,
    packs: PackSizes,
    remainders: PackSizes,
}

impl Tally {
    /// A place in the results logs that is before every outcome of `batch`.
    pub fn start_of(&self, batch: &str) -> Cursor {
        self.batches.get(batch).map_or(self.start_of_new_batch(now_ms()), |count| count.start)
    }

    fn start_of_new_batch(&self, now: u64) -> Cursor {
        if now < self.incomplete_until { Cursor::default() } else { self.cursor }
    }

    /// The jobs of `batch` that have an outcome, and its `batch_size`.
    pub fn progress_of(&self, batch: &str) -> Option<(JobSet, Option<u64>)> {
        self.batches.get(batch).map(|count| (count.done.clone(), count.size))
    }

    fn batch(&mut self, name: String, asked_at: Option<u64>, now: u64) -> &mut BatchCount {
        if self.batches.len() >= 2 * MOST_BATCHES {
            self.trim(now);
        }
        let (start, began_at) = (self.start_of_new_batch(now), asked_at.unwrap_or(now).min(now));
        self.batches.entry(name).or_insert_with(|| BatchCount {
            start,
            began_at,
            changed_at: now,
            ..Default::default()
        })
    }

    pub(super) fn count_outcomes(&mut self, message: &LogMessage, after: Cursor) {
        let now = now_ms();
        for mut line in message.lines().flatten() {
            let Some(name) = line.address.batch.take() else { continue };
            let batch = self.batch(name, line.asked_at, now);
            (batch.size, batch.changed_at) = (batch.size.max(line.address.batch_size), now);
            batch.done.insert(&line.address);
        }
        self.cursor = after;
    }

    pub(super) fn count_record(&mut self, entry: &Entry) {
        self.last_record = Some(entry.bookmark);
        let (Some(record), now) = (entry.decode::<Record>(), now_ms()) else { return };
        let batch = self.batch(record.batch.clone(), None, now);
        (batch.began_at, batch.changed_at, batch.record) = (record.asked_at.min(now), now, Some(record));
    }

    pub(super) fn count_pack(&mut self, entry: Entry) {
        #[derive(Deserialize)]
        struct Member {
            batch: String,
            batch_size: Option<u64>,
        }
        self.last_pack = Some(entry.bookmark);
        let text = pack::decompress(entry.body, entry.encoding.as_deref()).unwrap_or_default();
        let sizes = if entry.headers.is_remainder { &mut self.remainders } else { &mut self.packs };
        sizes.push(entry.headers.lines.unwrap_or_else(|| pack::lines(&text).count() as u64));
        // This shows another tool's batch before it has an outcome.
        if let Some(member) = pack::lines(&text).next().and_then(|line| serde_json::from_slice::<Member>(line).ok()) {
            let batch = self.batch(member.batch, entry.headers.asked_at, now_ms());
            batch.size = batch.size.max(member.batch_size);
        }
    }

    /// Notes each batch's progress, for its rate.
    pub(super) fn sample(&mut self) {
        let now = now_ms();
        self.batches.values_mut().for_each(|batch| batch.sample(now));
    }

    /// Whether a batch is getting outcomes, but has not been watched long enough to have a rate.
    pub(super) fn lacks_a_rate(&self) -> bool {
        let now = now_ms();
        self.batches
            .values()
            .any(|batch| batch.is_running(now) && batch.done.len() > 0 && batch.per_second(now).is_none())
    }

    /// Gives the free slots to running batches, the earliest first. A batch that stands still gives up its slot.
    pub(super) fn assign_slots(&mut self) {
        let now = now_ms();
        let (mut free, mut waiting) = (Vec::from_iter((1..=BATCH_SLOTS).rev()), Vec::new());
        for (name, batch) in &mut self.batches {
            match batch.slot {
                _ if !batch.is_running(now) || batch.changed_at + 15 * RATE_WINDOW < now => batch.slot = None,
                Some(slot) => free.retain(|&other| other != slot),
                None => waiting.push((name, batch)),
            }
        }
        waiting.sort_by_key(|(_, batch)| batch.began_at);
        for ((name, batch), slot) in waiting.into_iter().zip(free.into_iter().rev()) {
            tracing::info!(batch = name, slot, "the metrics show this batch");
            batch.slot = Some(slot);
        }
    }

    /// Drops batches that the logs no longer hold, and what there is no room for.
    pub(super) fn trim(&mut self, now: u64) {
        let mut batches =
            Vec::from_iter(self.batches.drain().filter(|(_, batch)| batch.changed_at + RETENTION_MS > now));
        batches.sort_by_key(|(_, batch)| Reverse((batch.changed_at, batch.began_at)));
        if let Some((_, newest_dropped)) = batches.get(MOST_BATCHES) {
            self.incomplete_until = newest_dropped.changed_at + RETENTION_MS;
            batches.truncate(MOST_BATCHES);
        }
        let mut ranges = 0;
        for (_, batch) in &mut batches {
            if ranges + batch.done.range_count() > MOST_RANGES {
                batch.done.forget_members();
            }
            ranges += batch.done.range_count();
        }
        self.batches.extend(batches);
    }

    /// The counts, given how many packs and remainders wait in their queues.
    pub fn report(&self, packs: u32, remainders: u32) -> Report {
        let now = now_ms();
        let mut batches = Vec::from_iter(self.batches.iter().map(|(name, batch)| batch.status(name, now)));
        batches.sort_by(|one, other| (other.began, &one.name).cmp(&(one.began, &other.name)));
        let in_packs = self.packs.jobs_in_newest(packs);
        Report { batches, in_packs, in_remainders: self.remainders.jobs_in_newest(remainders) }
    }
}
