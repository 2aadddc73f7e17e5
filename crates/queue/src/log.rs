//! The two results logs, of single jobs and of packs, read as one.

use floodq_common::Outcome;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;

use crate::broker::{Broker, ConnectionState};
use crate::digest::Digest;
use crate::error::Error;
use crate::headers::Headers;
use crate::log_line::{self, Address};
use crate::pack;
use crate::stream::{Entry, Position, StreamReader};
use crate::stream_ends::Bookmark;
use crate::topology::{PACK_RESULTS_LOG, RESULTS_LOG};

/// A place in both results logs. The default is their start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cursor {
    single: Option<Bookmark>,
    packed: Option<Bookmark>,
}

/// One message of a results log: an outcome, or a pack of them.
#[derive(Debug)]
pub struct LogMessage {
    text: Vec<u8>,
    is_pack: bool,
    headers: Headers,
}

/// An outcome that has not been decoded yet.
pub(crate) struct LogLine<'a> {
    pub json: &'a [u8],
    pub address: Address,
    /// The digest of its job.
    pub digest: Option<Digest>,
    /// When its job was asked for.
    pub asked_at: Option<u64>,
}

impl LogMessage {
    /// Its outcomes. Anything else in it is logged.
    pub fn outcomes(&self) -> Vec<Outcome> {
        let decode = |line: Option<LogLine>| {
            if line.is_none() {
                tracing::warn!("skipped an entry of the results log that is not an outcome");
            }
            line.map(|line| log_line::decode(line.json))
        };
        self.lines().filter_map(decode).collect()
    }

    /// Its lines, with `None` for each that is not an outcome.
    pub(crate) fn lines(&self) -> impl Iterator<Item = Option<LogLine<'_>>> {
        // A single outcome may be written over several lines.
        let (whole, packed) = if self.is_pack { (None, &self.text[..]) } else { (Some(&self.text[..]), &[][..]) };
        whole.into_iter().chain(pack::lines(packed)).map(|json| {
            let address: Address = serde_json::from_slice(json).ok()?;
            let digest = address.digest.as_deref().and_then(Digest::from_hex).or(self.headers.digest);
            Some(LogLine { json, address, digest, asked_at: self.headers.asked_at })
        })
    }
}

/// Reads the results logs. Every method that waits is safe to cancel.
#[derive(Debug)]
pub struct OutcomeLog {
    single: Option<StreamReader>,
    packed: Option<StreamReader>,
    cursor: Cursor,
}

impl OutcomeLog {
    /// Starts reading both logs after `cursor`. A log that has been replaced is read from its start.
    pub fn start(broker: &Broker, cursor: Cursor) -> Self {
        Self { cursor, ..Self::at(broker, Some(cursor.single.into()), Some(cursor.packed.into())) }
    }

    /// Starts reading the logs for which a position is given.
    pub(crate) fn at(broker: &Broker, single: Option<Position>, packed: Option<Position>) -> Self {
        Self {
            single: single.map(|from| StreamReader::start(broker, RESULTS_LOG, from)),
            packed: packed.map(|from| StreamReader::start(broker, PACK_RESULTS_LOG, from)),
            cursor: Cursor::default(),
        }
    }

    /// The next message, whenever it comes.
    pub async fn next(&mut self) -> LogMessage {
        let (entry, is_pack) = tokio::select! {
            Some(entry) = async { Some(self.single.as_mut()?.next().await) } => (entry, false),
            Some(entry) = async { Some(self.packed.as_mut()?.next().await) } => (entry, true),
        };
        self.accept(entry, is_pack)
    }

    /// The next of the messages that the logs held when the reader connected, or `None` after the last.
    pub async fn next_kept(&mut self) -> Result<Option<LogMessage>, Error> {
        for is_pack in [false, true] {
            if let Some(reader) = if is_pack { &mut self.packed } else { &mut self.single }
                && let Some(entry) = reader.next_kept_promptly().await?
            {
                return Ok(Some(self.accept(entry, is_pack)));
            }
        }
        Ok(None)
    }

    fn accept(&mut self, entry: Entry, is_pack: bool) -> LogMessage {
        *(if is_pack { &mut self.cursor.packed } else { &mut self.cursor.single }) = Some(entry.bookmark);
        let text = pack::decompress(entry.body, entry.encoding.as_deref()).unwrap_or_else(String::into_bytes);
        LogMessage { text, is_pack, headers: entry.headers }
    }

    /// The place after the last message that was returned.
    pub fn cursor(&self) -> Cursor {
        self.cursor
    }

    /// The offset after what the log of single jobs held when the reader connected.
    pub(crate) fn single_end(&self) -> Option<u64> {
        self.single.as_ref()?.caught_up_at()
    }

    pub(crate) fn was_replaced(&self) -> bool {
        self.single.iter().chain(&self.packed).any(StreamReader::was_replaced)
    }

    /// The state of each connection, now and as it changes.
    pub fn links(&self) -> Vec<watch::Receiver<ConnectionState>> {
        self.single.iter().chain(&self.packed).map(StreamReader::link).collect()
    }

    /// Closes the connections in good order.
    pub async fn close(self) {
        futures_util::future::join_all(self.single.into_iter().chain(self.packed).map(StreamReader::close)).await;
    }
}
