//! The two results logs, of single jobs and of packs.

use std::sync::OnceLock;

use floodq_common::Outcome;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;

use crate::broker::{Broker, ConnectionState};
use crate::digest::Digest;
use crate::error::Error;
use crate::log_line::{Address, LogLine, decode_outcome};
use crate::pack;
use crate::stream::{Entry, Gap, StreamReader};
use crate::stream_ends::Bookmark;
use crate::topology::{PACK_RESULTS_LOG, RESULTS_LOG};

/// One of the two streams that keep outcomes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Log {
    /// Those of single jobs, one a message.
    #[default]
    Single,
    /// Those of packs, many a message.
    Packed,
}

impl Log {
    /// Both. A log's place here is its value as a number.
    pub const ALL: [Self; 2] = [Self::Single, Self::Packed];

    /// The log that gets the outcomes of packs, or else of single jobs.
    pub fn of(is_pack: bool) -> Self {
        if is_pack { Self::Packed } else { Self::Single }
    }

    /// The stream's name.
    pub fn stream(self) -> &'static str {
        match self {
            Self::Single => RESULTS_LOG,
            Self::Packed => PACK_RESULTS_LOG,
        }
    }
}

/// A place in both results logs. The default is their start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cursor {
    pub(crate) single: Option<Bookmark>,
    pub(crate) packed: Option<Bookmark>,
}

impl Cursor {
    /// The last entry of `log` that is before this place.
    pub fn last(&self, log: Log) -> Option<Bookmark> {
        match log {
            Log::Single => self.single,
            Log::Packed => self.packed,
        }
    }

    /// Puts this place right after an entry of `log`, or at its start.
    pub fn set(&mut self, log: Log, last: Option<Bookmark>) {
        match log {
            Log::Single => self.single = last,
            Log::Packed => self.packed = last,
        }
    }

    /// This cursor, with the place that `other` has in `log`.
    #[must_use]
    pub fn with(mut self, log: Log, other: Self) -> Self {
        self.set(log, other.last(log));
        self
    }

    /// The messages between this place and a later one.
    pub fn behind(&self, later: &Self) -> u64 {
        let next = |cursor: &Self, log| Bookmark::next_offset(cursor.last(log));
        Log::ALL.iter().map(|&log| next(later, log).saturating_sub(next(self, log))).sum()
    }
}

/// One message of a results log: an outcome, or a pack of them. It is decompressed when it is first looked into.
#[derive(Debug)]
pub struct LogMessage {
    log: Log,
    entry: Entry,
    gap: Option<Gap>,
    text: OnceLock<Vec<u8>>,
}

impl LogMessage {
    /// An entry of `log`.
    pub fn new(log: Log, entry: Entry) -> Self {
        Self { log, entry, gap: None, text: OnceLock::new() }
    }

    /// The log that it is from.
    pub fn log(&self) -> Log {
        self.log
    }

    /// Its place there.
    pub fn offset(&self) -> u64 {
        self.entry.bookmark.offset
    }

    /// When its jobs were asked for. Of two outcomes for one id, the one that was asked for later is the current one.
    pub fn asked_at(&self) -> Option<u64> {
        self.entry.headers.asked_at
    }

    /// When it was published, in milliseconds since 1970 by the worker's clock.
    pub fn sent_at(&self) -> Option<u64> {
        self.entry.headers.sent_at
    }

    /// The submission that sent its jobs, if `floodq_client` did.
    pub fn submission(&self) -> Option<u64> {
        self.entry.headers.submission
    }

    /// What the log lost right before it, unread.
    pub fn gap(&self) -> Option<Gap> {
        self.gap
    }

    /// The JSON of each outcome, unchecked.
    fn texts(&self) -> impl Iterator<Item = &[u8]> {
        let text = self.text.get_or_init(|| self.entry.text(pack::MAX_PACK_BYTES).unwrap_or_else(String::into_bytes));
        // A single outcome may be written over several lines.
        let (whole, packed) = if self.log == Log::Packed { (None, &text[..]) } else { (Some(&text[..]), &[][..]) };
        whole.into_iter().chain(pack::lines(packed))
    }

    /// Its outcomes. Anything else in it is logged.
    pub fn outcomes(&self) -> Vec<Outcome> {
        let decode = |json| {
            let outcome = parse(json).or_else(|| parse::<Address>(json).map(|_| decode_outcome(json)));
            if outcome.is_none() {
                tracing::warn!("skipped an entry of the results log that is not an outcome");
            }
            outcome
        };
        self.texts().filter_map(decode).collect()
    }

    /// Its lines, with `None` for each that is not an outcome.
    pub fn lines(&self) -> impl Iterator<Item = Option<LogLine<'_>>> {
        self.texts().map(|json| {
            let address: Address = parse(json)?;
            let digest = address.digest.as_deref().and_then(Digest::from_hex).or(self.entry.headers.digest);
            Some(LogLine { json, address, digest, asked_at: self.asked_at().unwrap_or(0) })
        })
    }
}

/// Checking the UTF-8 of the whole line at once is quicker than checking each string in it.
pub(crate) fn parse<'a, T: Deserialize<'a>>(json: &'a [u8]) -> Option<T> {
    serde_json::from_str(str::from_utf8(json).ok()?).ok()
}

/// Reads the results logs. Every method that waits is safe to cancel.
#[derive(Debug)]
pub struct OutcomeLog {
    /// In the order of [`Log::ALL`].
    readers: [Option<StreamReader>; 2],
    cursor: Cursor,
}

impl OutcomeLog {
    /// Starts reading both logs after `cursor`. A log that has been replaced is read from its start.
    pub fn start(broker: &Broker, cursor: Cursor) -> Self {
        Self::of(broker, &Log::ALL, cursor)
    }

    /// Starts reading one log after `cursor`.
    pub fn only(broker: &Broker, log: Log, cursor: Cursor) -> Self {
        Self::of(broker, &[log], cursor)
    }

    fn of(broker: &Broker, logs: &[Log], cursor: Cursor) -> Self {
        let start = |log: Log| StreamReader::start(broker, log.stream(), cursor.last(log).into());
        Self { readers: Log::ALL.map(|log| logs.contains(&log).then(|| start(log))), cursor }
    }

    /// The next message, whenever it comes.
    pub async fn next(&mut self) -> LogMessage {
        let [single, packed] = &mut self.readers;
        let (log, entry) = tokio::select! {
            Some(entry) = async { Some(single.as_mut()?.next().await) } => (Log::Single, entry),
            Some(entry) = async { Some(packed.as_mut()?.next().await) } => (Log::Packed, entry),
        };
        self.accept(log, entry)
    }

    /// The next of the messages that the logs held when the reader connected, or `None` after the last.
    pub async fn next_kept(&mut self) -> Result<Option<LogMessage>, Error> {
        for log in Log::ALL {
            if let Some(reader) = &mut self.readers[log as usize]
                && let Some(entry) = reader.next_kept().await?
            {
                return Ok(Some(self.accept(log, entry)));
            }
        }
        Ok(None)
    }

    fn accept(&mut self, log: Log, entry: Entry) -> LogMessage {
        let gap = self.take_gap(log);
        self.cursor.set(log, Some(entry.bookmark));
        LogMessage { gap, ..LogMessage::new(log, entry) }
    }

    /// A gap that no message has followed yet.
    pub fn take_gap(&mut self, log: Log) -> Option<Gap> {
        let gap = self.readers[log as usize].as_mut()?.take_gap();
        if gap == Some(Gap::Replaced) {
            self.cursor.set(log, None);
        }
        gap
    }

    /// The place after the last message that was returned.
    pub fn cursor(&self) -> Cursor {
        self.cursor
    }

    /// The state of each connection, now and as it changes.
    pub fn links(&self) -> Vec<watch::Receiver<ConnectionState>> {
        self.readers.iter().flatten().map(StreamReader::link).collect()
    }

    /// Closes the connections in good order.
    pub async fn close(self) {
        futures_util::future::join_all(self.readers.into_iter().flatten().map(StreamReader::close)).await;
    }
}
