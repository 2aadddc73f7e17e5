//! Reading one batch from the streams, and as little else as possible.
//!
//! Each submission recorded where the streams ended when it began. Reading starts there, and stops once all that the
//! submission sent has been seen.

use floodq_queue::topology::BATCH_JOBS;
use floodq_queue::{Bookmark, Broker, Entry, Log, LogLine, LogMessage, MAX_PACK_BYTES, Position, StreamReader, lines};
use serde::Deserialize;

use crate::batch::Batch;
use crate::error::Error;
use crate::key_set::{KeySet, key_of};

/// A reader jumps ahead only over more messages than this, since that takes a new subscription.
const MIN_JUMP: u64 = 64;
/// How long after a job was sent again an outcome of the earlier request is still looked for, in milliseconds.
const LATE_OUTCOME_MS: u64 = 60_000;

/// A job as the stream of jobs keeps it.
pub(crate) struct RecordedJob<'a> {
    pub id: String,
    pub index: Option<u64>,
    pub asked_at: u64,
    pub body: &'a [u8],
}

/// Shows `visit` the jobs in an entry of the stream of jobs.
pub(crate) fn read_jobs(entry: &Entry, mut visit: impl FnMut(RecordedJob) -> Result<(), Error>) -> Result<(), Error> {
    #[derive(Deserialize)]
    struct Name {
        id: String,
        index: Option<u64>,
    }
    let asked_at = entry.headers.asked_at.unwrap_or(0);
    for body in lines(&entry.text(MAX_PACK_BYTES).unwrap_or_default()) {
        if let Ok(Name { id, index }) = serde_json::from_slice(body) {
            visit(RecordedJob { id, index, asked_at, body })?;
        }
    }
    Ok(())
}

/// Reads a stream forward, and skips what lies between the places that are wanted.
struct Scanner<'a> {
    broker: &'a Broker,
    stream: &'static str,
    reader: Option<StreamReader>,
    /// The offset after the last entry that was read.
    next: u64,
    has_gap: bool,
}

impl<'a> Scanner<'a> {
    fn new(broker: &'a Broker, stream: &'static str) -> Self {
        Self { broker, stream, reader: None, next: 0, has_gap: false }
    }

    /// The next entry from the earliest of `starts` on. `None` if there are no starts, or at the stream's end.
    async fn next(&mut self, starts: impl Iterator<Item = Position>) -> Result<Option<Entry>, Error> {
        let offset = |position: &Position| match *position {
            Position::After(bookmark) => Bookmark::next_offset(Some(bookmark)),
            Position::At(offset) => offset,
            Position::First | Position::Last => 0,
        };
        let Some(start) = starts.min_by_key(offset) else { return Ok(None) };
        // The offsets of a stream that was replaced say nothing about where to jump.
        if !self.has_gap && offset(&start) > self.next + MIN_JUMP {
            self.reader = None;
        }
        let reader = self.reader.get_or_insert_with(|| StreamReader::start(self.broker, self.stream, start));
        let entry = reader.next_kept().await?;
        self.has_gap |= reader.take_gap().is_some();
        self.next = entry.as_ref().map_or(self.next, |entry| entry.bookmark.offset + 1);
        Ok(entry)
    }

    async fn close(self) {
        if let Some(reader) = self.reader {
            reader.close().await;
        }
    }
}

/// Unlike [`Position::First`], the start of a stream that was empty shows whether its first entries have expired.
fn after(last: Option<Bookmark>) -> Position {
    last.map_or(Position::At(0), Position::After)
}

/// Shows `visit` every job that the submissions of `batch` recorded.
pub(crate) async fn scan_jobs(
    broker: &Broker,
    batch: &Batch,
    mut visit: impl FnMut(RecordedJob) -> Result<(), Error>,
) -> Result<(), Error> {
    let records = batch.parts.iter().map(|part| &part.record).filter(|record| record.recorded > 0);
    let mut unread = Vec::from_iter(records.map(|record| (record, KeySet::default())));
    let mut scanner = Scanner::new(broker, BATCH_JOBS);
    loop {
        let starts = Vec::from_iter(unread.iter().map(|(record, _)| after(record.jobs_start)));
        let Some(entry) = scanner.next(starts.into_iter()).await? else { break };
        if let Some((_, seen)) = unread.iter_mut().find(|(record, _)| record.submission == entry.headers.submission) {
            read_jobs(&entry, |job| {
                seen.insert(key_of(job.index, &job.id));
                visit(job)
            })?;
            unread.retain(|(record, seen)| seen.len() < record.recorded);
        }
    }
    scanner.close().await;
    Ok(())
}

/// Counts the outcomes of the batch `name` in `message`, and shows each to `visit` with its job's key.
pub(crate) fn read_outcomes(
    name: &str,
    batch: &mut Batch,
    message: &LogMessage,
    mut visit: impl FnMut(u64, &LogLine) -> Result<(), Error>,
) -> Result<(), Error> {
    for line in message.lines().flatten().filter(|line| line.address.batch.as_deref() == Some(name)) {
        visit(batch.note_outcome(message, &line.address), &line)?;
    }
    Ok(())
}

/// A batch, with the outcomes that the logs really hold.
#[derive(Debug, Default)]
pub(crate) struct Scanned {
    pub batch: Batch,
    /// Whether outcomes that it once had are gone.
    pub lacks_outcomes: bool,
    /// Whether the logs have lost entries that may have been its outcomes.
    pub has_gap: bool,
}

/// What is still to be found of one submission.
struct Wanted {
    submission: Option<u64>,
    start: Position,
    /// The jobs that nothing else answers.
    current: KeySet,
    /// Those that were asked for again. An earlier solution is still the best so far.
    superseded: KeySet,
}

/// Shows `visit` the outcomes of the batch `name`, which the catalog knows as `known`.
pub(crate) async fn scan_outcomes(
    broker: &Broker,
    name: &str,
    known: &Batch,
    mut visit: impl FnMut(&LogMessage, u64, &LogLine) -> Result<(), Error>,
) -> Result<Scanned, Error> {
    let mut batch = known.unanswered();
    let mut has_gap = false;
    let last_asked_at = known.last_submission().map_or(0, |record| record.asked_at);
    for log in Log::ALL {
        let parts = known.parts.iter().zip(known.current()).filter(|(part, _)| part.record.log == log);
        let mut wanted = Vec::from_iter(parts.map(|(part, current)| {
            let unrecorded = part.answered.clone().without(&part.asked());
            Wanted {
                submission: part.record.submission,
                start: after(part.record.log_start),
                superseded: part.asked().without(&current),
                current: current.with(&unrecorded),
            }
        }));
        let mut outside = known.outside.as_ref().and_then(|outside| outside.spans[log as usize]);
        let mut scanner = Scanner::new(broker, log.stream());
        let mut is_late = false;
        loop {
            let unfinished =
                wanted.iter().filter(|it| !it.current.is_empty() || !(is_late || it.superseded.is_empty()));
            let starts = Vec::from_iter(unfinished.map(|it| it.start).chain(outside.map(|it| Position::At(it.first))));
            let Some(entry) = scanner.next(starts.into_iter()).await? else { break };
            let message = LogMessage::new(log, entry);
            let mut part = wanted.iter_mut().find(|part| part.submission == message.submission());
            if part.is_some() || (outside.is_some() && message.submission().is_none()) {
                read_outcomes(name, &mut batch, &message, |key, line| {
                    if let Some(part) = &mut part
                        && !part.current.remove(key)
                    {
                        part.superseded.remove(key);
                    }
                    visit(&message, key, line)
                })?;
            }
            is_late = message.sent_at() > Some(last_asked_at.saturating_add(LATE_OUTCOME_MS));
            outside = outside.filter(|span| message.offset() < span.last);
        }
        has_gap |= scanner.has_gap;
        scanner.close().await;
    }
    // Outside jobs whose keys were dropped may count differently each time.
    let has_fewer = match known.outside.as_ref().is_some_and(|outside| outside.forgotten > 0) {
        true => has_gap,
        false => batch.counts().done < known.counts().done,
    };
    let lacks_outcomes = has_fewer || (batch.lacks_outcomes() && !batch.counts().is_complete());
    Ok(Scanned { batch, lacks_outcomes, has_gap })
}
