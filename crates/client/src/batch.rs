//! Which jobs a batch has, and which of them are answered. `status` and `results` both count with this.

use floodq_queue::{Address, Log, LogMessage, now_ms};
use serde::{Deserialize, Serialize};

use crate::key_set::{KeySet, key_of};
use crate::pace::Pace;
use crate::record::{Record, Stage};

/// Outside jobs without consecutive indexes are told apart up to this many, and then only counted.
const MAX_OUTSIDE_RANGES: usize = 50_000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Batch {
    /// Its submissions, the earliest first.
    pub parts: Vec<Part>,
    /// The jobs that reached the workers in some other way, such as from another tool or the server.
    pub outside: Option<Outside>,
    /// When it was first asked for or else first counted, in milliseconds since 1970.
    pub began_at: Option<u64>,
    /// The offset of its last entry in the ledger.
    pub last_record: u64,
    /// Whether outcomes have left the logs since its last submission.
    pub has_lost_outcomes: bool,
    pub pace: Pace,
}

/// One submission.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Part {
    /// Its latest entry in the ledger. The jobs that this names are not known to have reached the workers' queue.
    pub record: Record,
    added: KeySet,
    again: KeySet,
    pub answered: KeySet,
    span: Option<Span>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Outside {
    answered: KeySet,
    /// How many more were answered, whose keys were dropped to save room.
    pub forgotten: u64,
    /// The batch's size, as its jobs or an earlier version's record gave it.
    pub size: Option<u64>,
    /// That record.
    pub record: Option<Record>,
    /// By log.
    pub spans: [Option<Span>; 2],
}

/// The offsets of the first and the last outcome in a log.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Span {
    pub first: u64,
    pub last: u64,
}

/// How far a batch has got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Counts {
    pub done: u64,
    /// Unknown if all its jobs are outside jobs that do not give it.
    pub total: Option<u64>,
    /// The jobs that the broker is known to have confirmed.
    pub sent: u64,
    pub is_all_sent: bool,
    /// The jobs without an outcome that submissions sent in packs.
    pub pending_in_packs: u64,
}

impl Counts {
    pub fn is_complete(&self) -> bool {
        self.is_all_sent && self.total == Some(self.done)
    }
}

impl Part {
    pub fn asked(&self) -> KeySet {
        self.added.clone().with(&self.again)
    }

    pub fn is_unconfirmed(&self, key: u64) -> bool {
        self.record.added.contains(key) || self.record.again.contains(key)
    }

    /// A part is also made for outcomes that come before their record.
    fn has_record(&self) -> bool {
        self.record.sequence > 0
    }
}

impl Batch {
    fn part(&mut self, submission: u64) -> &mut Part {
        let place = self.parts.iter().rposition(|part| part.record.submission == Some(submission));
        let place = place.unwrap_or_else(|| {
            self.parts
                .push(Part { record: Record { submission: Some(submission), ..Record::default() }, ..Part::default() });
            self.parts.len() - 1
        });
        &mut self.parts[place]
    }

    fn note_time(&mut self, asked_at: u64) {
        let began_at = self.began_at.get_or_insert_with(now_ms);
        if asked_at > 0 {
            *began_at = asked_at.min(*began_at);
        }
    }

    pub fn note_record(&mut self, record: Record) {
        self.note_time(record.asked_at);
        let Some(submission) = record.submission else {
            let outside = self.outside.get_or_insert_default();
            outside.size = outside.size.max(record.total);
            if record.asked_at > 0 {
                outside.record = Some(record);
            }
            return;
        };
        self.has_lost_outcomes &= record.again.is_empty();
        let part = self.part(submission);
        part.added.add_all(&record.added);
        part.again.add_all(&record.again);
        if record.sequence > part.record.sequence {
            part.record = record;
            self.parts.sort_by_key(|part| part.record.asked_at);
        }
    }

    /// Counts one outcome of `message`, and returns its job's key.
    pub fn note_outcome(&mut self, message: &LogMessage, address: &Address) -> u64 {
        let key = key_of(address.index, &address.id);
        let asked_at = message.asked_at().unwrap_or(0);
        let extend = |span: &mut Option<Span>| {
            let span = span.get_or_insert(Span { first: message.offset(), last: message.offset() });
            span.last = span.last.max(message.offset());
        };
        self.note_time(asked_at);
        self.pace.note_outcome(message.sent_at().unwrap_or(0));
        if let Some(submission) = message.submission() {
            let part = self.part(submission);
            part.record.log = message.log();
            part.answered.insert(key);
            extend(&mut part.span);
            return key;
        }
        // An outside job, such as a dead one that was replayed, also answers the earlier requests for it.
        for part in self.parts.iter_mut().filter(|part| part.record.asked_at <= asked_at) {
            if part.added.contains(key) || part.again.contains(key) {
                part.answered.insert(key);
            }
        }
        let outside = self.outside.get_or_insert_default();
        outside.size = outside.size.max(address.batch_size);
        extend(&mut outside.spans[message.log() as usize]);
        if outside.answered.range_count() >= MAX_OUTSIDE_RANGES {
            outside.forgotten += std::mem::take(&mut outside.answered).len();
        }
        outside.answered.insert(key);
        key
    }

    /// For each part, its jobs that no later one has asked for again.
    pub fn current(&self) -> Vec<KeySet> {
        let mut later = KeySet::default();
        let mut current = Vec::new();
        for part in self.parts.iter().rev() {
            current.push(part.asked().without(&later));
            later.add_all(&part.again);
        }
        current.reverse();
        current
    }

    /// Each part, with those of its current jobs that have no outcome.
    pub fn pending(&self) -> impl Iterator<Item = (&Part, KeySet)> {
        self.parts.iter().zip(self.current()).map(|(part, current)| (part, current.without(&part.answered)))
    }

    /// The keys of all jobs that a record or an outcome has named.
    pub fn keys(&self) -> KeySet {
        let outside = self.outside.as_ref().map(|outside| outside.answered.clone()).unwrap_or_default();
        self.parts.iter().fold(outside, |keys, part| keys.with(&part.asked()).with(&part.answered))
    }

    pub fn counts(&self) -> Counts {
        let (size, forgotten) = self.outside.as_ref().map_or((None, 0), |outside| (outside.size, outside.forgotten));
        let added = self.parts.iter().fold(KeySet::default(), |added, part| added.with(&part.added));
        let seen_outside = self.keys().without(&added).len() + forgotten;
        let unseen_outside = KeySet::below(size.unwrap_or(0)).without(&added).len().saturating_sub(seen_outside);
        // Submissions that run at the same time give the same indexes to different jobs, so each counts its own.
        let seen = self.parts.iter().map(|part| part.added.len()).sum::<u64>() + seen_outside;
        let is_sized = size.is_some() || self.parts.iter().any(Part::has_record);
        let mut counts = Counts { done: seen, sent: seen, ..Counts::default() };
        for (part, pending) in self.pending() {
            counts.done = counts.done.saturating_sub(pending.len());
            let confirmed = pending.clone().without(&part.record.added);
            counts.sent = counts.sent.saturating_sub(pending.len() - confirmed.len());
            counts.pending_in_packs += if part.record.log == Log::Packed { pending.len() } else { 0 };
        }
        let is_outside_sent = unseen_outside == 0 || self.outside.as_ref().is_some_and(|it| it.record.is_some());
        counts.total = is_sized.then(|| seen.saturating_add(unseen_outside));
        counts.is_all_sent = is_sized && is_outside_sent && !self.is_being_sent();
        counts.sent = if counts.is_all_sent { seen.saturating_add(unseen_outside) } else { counts.sent };
        counts
    }

    /// Whether a submission has not come to the end of its input, and no later one of that input has.
    fn is_being_sent(&self) -> bool {
        let mut sources = std::collections::HashSet::new();
        let records = self.parts.iter().rev().filter(|part| part.has_record()).map(|part| &part.record);
        records.filter(|record| sources.insert(&record.source)).any(|record| record.stage == Stage::Open)
    }

    /// The latest record, of this version or an earlier one.
    pub fn last_submission(&self) -> Option<&Record> {
        self.parts.last().map(|part| &part.record).or_else(|| self.outside.as_ref()?.record.as_ref())
    }

    /// Whether outcomes that it once had are known to be missing from the logs.
    pub fn lacks_outcomes(&self) -> bool {
        let was_shown = |part: &Part| part.record.stage == Stage::Shown;
        self.has_lost_outcomes || self.pending().any(|(part, pending)| was_shown(part) && !pending.is_empty())
    }

    /// Whether a log that now starts at `first_kept` may have dropped outcomes that were never counted.
    pub fn may_lack_outcomes(&self, first_kept: [u64; 2]) -> bool {
        self.pending().any(|(Part { record, .. }, pending)| {
            !pending.is_empty()
                && floodq_queue::Bookmark::next_offset(record.log_start) < first_kept[record.log as usize]
        })
    }

    /// Notes that `log` has nothing before `first_kept` any more.
    pub fn note_loss(&mut self, log: Log, first_kept: u64) {
        // Says whether the span lost anything.
        let cut = |span: &mut Option<Span>| {
            let Some(Span { last, .. }) = span.filter(|span| span.first < first_kept) else { return false };
            *span = (last >= first_kept).then_some(Span { first: first_kept, last });
            true
        };
        let current = self.current();
        for (part, current) in self.parts.iter_mut().zip(current).filter(|(part, _)| part.record.log == log) {
            if cut(&mut part.span) {
                self.has_lost_outcomes |= current.clone().without(&part.answered) != current;
                if part.span.is_none() {
                    part.answered = KeySet::default();
                }
            }
        }
        if let Some(outside) = &mut self.outside
            && cut(&mut outside.spans[log as usize])
        {
            self.has_lost_outcomes = true;
            if outside.spans.iter().all(Option::is_none) {
                outside.answered = KeySet::default();
                outside.forgotten = 0;
            }
        }
    }

    pub fn has_outcomes_in_logs(&self) -> bool {
        self.parts.iter().any(|part| part.span.is_some())
            || self.outside.as_ref().is_some_and(|outside| outside.spans.iter().any(Option::is_some))
    }

    /// The same batch before any outcome was counted.
    pub fn unanswered(&self) -> Self {
        let mut batch = self.clone();
        for part in &mut batch.parts {
            part.answered = KeySet::default();
        }
        if let Some(outside) = &mut batch.outside {
            outside.answered = KeySet::default();
            outside.forgotten = 0;
        }
        batch
    }
}
