//! The boards of a submission that have not been shown: each one's job until it is answered, and then its outcome.
//!
//! Outcomes come in any order and any number of times, and one slow board can hold back a million. So consecutive
//! boards form chunks, and those that were used least recently wait in a temporary file.

use std::collections::BTreeMap;

use rusqlite::{Connection, OptionalExtension, params};

use crate::digest::Digest;
use crate::error::Error;
use crate::log_line::decode;

const MEMORY_BYTES: usize = 12 << 20;
const CHUNK_BOARDS: usize = 250;
/// A chunk takes no more jobs once it is this large.
const CHUNK_BYTES: usize = 256 << 10;
/// What a board takes in memory besides its body.
const SLOT_BYTES: usize = 64;

#[derive(Debug)]
struct Slot {
    digest: Digest,
    is_answered: bool,
    /// The outcome if it is answered, or else the job.
    body: Vec<u8>,
}

#[derive(Debug, Default)]
struct Chunk {
    slots: Vec<Slot>,
    last_used: u64,
}

/// A board's place is its number in the input, from 0.
#[derive(Debug)]
pub(super) struct ReorderBuffer {
    file: Connection,
    /// The chunks in memory, by their first place.
    chunks: BTreeMap<u64, Chunk>,
    bytes: usize,
    uses: u64,
    /// The place that is next to be shown, and the one that is next to be pushed.
    first: u64,
    end: u64,
    has_moved: bool,
}

impl ReorderBuffer {
    pub fn new() -> Result<Self, Error> {
        // A database without a name is a file that vanishes with the process.
        let file = Connection::open("")?;
        file.execute_batch(
            "PRAGMA page_size = 65536; PRAGMA journal_mode = OFF;
             CREATE TABLE chunks (first INTEGER PRIMARY KEY, slots BLOB);
             CREATE TABLE moved (digest BLOB PRIMARY KEY, place INTEGER) WITHOUT ROWID;
             BEGIN",
        )?;
        Ok(Self { file, chunks: BTreeMap::new(), bytes: 0, uses: 0, first: 0, end: 0, has_moved: false })
    }

    /// How many outcomes have been popped.
    pub fn shown(&self) -> u64 {
        self.first
    }

    /// Adds the next board. `body` is its outcome if it is answered already, or else its job.
    pub fn push(&mut self, digest: Digest, index: Option<u64>, is_answered: bool, body: &[u8]) -> Result<(), Error> {
        if index != Some(self.end) && !is_answered {
            self.has_moved = true;
            let mut insert = self.file.prepare_cached("INSERT OR IGNORE INTO moved VALUES (?1, ?2)")?;
            insert.execute(params![digest.0.to_le_bytes(), self.end.cast_signed()])?;
        }
        let has_room = |&(first, chunk): &(&u64, &Chunk)| {
            first + chunk.slots.len() as u64 == self.end
                && chunk.slots.len() < CHUNK_BOARDS
                && chunk.bytes() < CHUNK_BYTES
        };
        let first = self.chunks.last_key_value().filter(has_room).map_or(self.end, |(&first, _)| first);
        let chunk = self.chunks.entry(first).or_default();
        chunk.slots.push(Slot { digest, is_answered, body: body.into() });
        (self.end, self.uses, self.bytes) = (self.end + 1, self.uses + 1, self.bytes + body.len() + SLOT_BYTES);
        chunk.last_used = self.uses;
        self.make_room()
    }

    /// Takes an outcome if it answers one of the boards. Returns `None` if not, or else whether it is the first to.
    pub fn answer(&mut self, digest: Digest, index: Option<u64>, outcome: &[u8]) -> Result<Option<bool>, Error> {
        let Some(place) = self.moved_place(digest)?.or(index) else { return Ok(None) };
        let Some(slot) = self.slot(place)?.filter(|slot| slot.digest == digest) else { return Ok(None) };
        let is_first = !std::mem::replace(&mut slot.is_answered, true);
        if is_first || decode(&slot.body).merge(decode(outcome)).moves == decode(outcome).moves {
            let replaced = std::mem::replace(&mut slot.body, outcome.into()).len();
            self.bytes = self.bytes + outcome.len() - replaced;
            self.make_room()?;
        }
        Ok(Some(is_first))
    }

    /// The outcome that is next in input order, if it has come.
    pub fn pop(&mut self) -> Result<Option<Vec<u8>>, Error> {
        let Some(slot) = self.slot(self.first)?.filter(|slot| slot.is_answered) else { return Ok(None) };
        let outcome = std::mem::take(&mut slot.body);
        (self.first, self.bytes) = (self.first + 1, self.bytes - outcome.len());
        if let Some(oldest) = self.chunks.first_entry()
            && oldest.key() + oldest.get().slots.len() as u64 == self.first
        {
            self.bytes -= oldest.remove().bytes();
        }
        Ok(Some(outcome))
    }

    /// The job at `place`, unless it is answered.
    pub fn unanswered_job(&mut self, place: u64) -> Result<Option<Vec<u8>>, Error> {
        Ok(self.slot(place)?.filter(|slot| !slot.is_answered).map(|slot| slot.body.clone()))
    }

    /// The place of a job whose index is not its place, because it keeps the one that it had in its batch.
    fn moved_place(&self, digest: Digest) -> Result<Option<u64>, Error> {
        if !self.has_moved {
            return Ok(None);
        }
        let mut query = self.file.prepare_cached("SELECT place FROM moved WHERE digest = ?1")?;
        Ok(query.query_row([digest.0.to_le_bytes()], |row| row.get(0)).optional()?.map(i64::cast_unsigned))
    }

    fn slot(&mut self, place: u64) -> Result<Option<&mut Slot>, Error> {
        if !(self.first..self.end).contains(&place) {
            return Ok(None);
        }
        let holds_it = |(first, chunk): (&u64, &Chunk)| place < first + chunk.slots.len() as u64;
        if !self.chunks.range(..=place).next_back().is_some_and(holds_it) {
            self.load(place)?;
        }
        self.uses += 1;
        Ok(self.chunks.range_mut(..=place).next_back().and_then(|(first, chunk)| {
            chunk.last_used = self.uses;
            chunk.slots.get_mut((place - first) as usize)
        }))
    }

    fn load(&mut self, place: u64) -> Result<(), Error> {
        self.make_room()?;
        let mut query = self
            .file
            .prepare_cached("SELECT first, slots FROM chunks WHERE first <= ?1 ORDER BY first DESC LIMIT 1")?;
        let read = |row: &rusqlite::Row| Ok((row.get::<_, i64>(0)?, Chunk::from_bytes(row.get_ref(1)?.as_blob()?)));
        let (first, chunk) = query.query_row([place.cast_signed()], read)?;
        self.file.prepare_cached("DELETE FROM chunks WHERE first = ?1")?.execute([first])?;
        self.bytes += chunk.bytes();
        self.chunks.insert(first.cast_unsigned(), chunk);
        Ok(())
    }

    fn make_room(&mut self) -> Result<(), Error> {
        // The chunks that are being shown, answered and filled stay, however large they are.
        while self.bytes > MEMORY_BYTES && self.chunks.len() > 3 {
            let stalest = self.chunks.iter().min_by_key(|(_, chunk)| chunk.last_used).map(|(&first, _)| first);
            let Some((first, chunk)) = stalest.and_then(|first| self.chunks.remove_entry(&first)) else { break };
            self.bytes -= chunk.bytes();
            let mut insert = self.file.prepare_cached("INSERT INTO chunks VALUES (?1, ?2)")?;
            insert.execute(params![first.cast_signed(), chunk.to_bytes()])?;
        }
        Ok(())
    }
}

impl Chunk {
    fn bytes(&self) -> usize {
        self.slots.iter().map(|slot| slot.body.len() + SLOT_BYTES).sum()
    }

    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.bytes());
        for Slot { digest, is_answered, body } in &self.slots {
            bytes.extend(digest.0.to_le_bytes());
            bytes.push(u8::from(*is_answered));
            bytes.extend(body.len().to_le_bytes());
            bytes.extend_from_slice(body);
        }
        bytes
    }

    fn from_bytes(mut bytes: &[u8]) -> Self {
        let next = || {
            let (&digest, rest) = bytes.split_first_chunk()?;
            let (&is_answered, rest) = rest.split_first()?;
            let (&length, rest) = rest.split_first_chunk()?;
            let body;
            (body, bytes) = rest.split_at_checked(usize::from_le_bytes(length))?;
            Some(Slot { digest: Digest(u128::from_le_bytes(digest)), is_answered: is_answered == 1, body: body.into() })
        };
        Self { slots: std::iter::from_fn(next).collect(), last_used: 0 }
    }
}

#[cfg(test)]
mod tests {
    use floodq_common::{Board, Job, Outcome, Stats};

    use super::*;
    use crate::message::Message;

    #[test]
    fn outcomes_leave_in_order_and_memory_stays_bounded() {
        const BOARDS: u64 = 600;
        let body = |place: u64, bytes| format!("{place} {}", " ".repeat(bytes)).into_bytes();
        let index = |place: u64| if place.is_multiple_of(7) { None } else { Some(place) };
        let mut buffer = ReorderBuffer::new().unwrap();
        for place in 0..BOARDS {
            buffer.push(Digest(place.into()), index(place), false, &body(place, 30_000)).unwrap();
        }
        let (mut places, mut shown) = (Vec::from_iter(0..BOARDS), 0);
        fastrand::Rng::with_seed(1).shuffle(&mut places);
        for place in places {
            assert_eq!(buffer.unanswered_job(place).unwrap(), Some(body(place, 30_000)));
            assert_eq!(buffer.answer(Digest(u128::MAX), Some(place), b"another job's").unwrap(), None);
            assert_eq!(buffer.answer(Digest(place.into()), index(place), &body(place, 40_000)).unwrap(), Some(true));
            assert!(buffer.bytes <= MEMORY_BYTES);
            while let Some(outcome) = buffer.pop().unwrap() {
                assert_eq!(outcome, body(shown, 40_000));
                shown += 1;
            }
        }
        assert_eq!((shown, buffer.bytes, buffer.chunks.len()), (BOARDS, 0, 0));
    }

    #[test]
    fn a_board_gets_the_best_of_its_outcomes() {
        let solved = Message::encode(&Outcome::solved(Job::new(Board::new(["a"])), vec![], 0, Stats::default()));
        let (cancelled, mut buffer) =
            (Message::encode(&Outcome::cancelled(Job::default())), ReorderBuffer::new().unwrap());
        buffer.push(Digest(1), Some(0), false, b"job").unwrap();
        let firsts = [&cancelled, &solved, &cancelled].map(|body| buffer.answer(Digest(1), Some(0), body).unwrap());
        assert_eq!((firsts, buffer.pop().unwrap()), ([true, false, false].map(Some), Some(solved)));
    }
}
