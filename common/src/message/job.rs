//! A request to solve one board.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::Outcome;
use crate::limits::MAX_JOB_BYTES;
use crate::{Assumption, Board, Cure, Doubt, Move, Spelling, named_enum};

named_enum! {
    /// How to search.
    #[derive(Default)]
    pub enum Algorithm as "algorithm" {
        /// The fastest proof, for both rules.
        #[default]
        Optimal = "optimal",
        /// Depth-first IDA* with a fixed-size transposition table: a proof in fixed memory. Fixed rules only.
        Ida = "ida",
        /// Best-first A*: a proof. Fixed rules only.
        Astar = "astar",
        /// Beam search: a close heuristic, for both rules.
        Beam = "beam",
        /// Monte Carlo tree search: a seeded heuristic. Fixed rules only.
        Mcts = "mcts",
        /// The best-looking move each time, for both rules.
        Greedy = "greedy",
    }
}

/// A request to solve one board. Only `board.rows` is required.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Job {
    /// Names the job in its outcome. A message without one gets a hash of its body.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// The board to solve.
    pub board: Board,
    /// By default `optimal`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub algorithm: Option<Algorithm>,
    /// How long to search before settling for a `bounded` answer. By default 60,000.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time_limit_ms: Option<u64>,
    /// The most memory that the search may hold.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub memory_limit_bytes: Option<u64>,
    /// The states that `beam` keeps at each depth.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub beam_width: Option<u32>,
    /// The seed of `mcts`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// The archive that the job came from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub batch: Option<String>,
    /// The job's place in its batch, from 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub index: Option<u64>,
    /// The number of jobs in its batch.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub batch_size: Option<u64>,
    /// Any JSON of up to 16 KiB. The outcome repeats it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meta: Option<Value>,
    /// A solution that is already known. If it wins, the answer is no longer.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub known_moves: Vec<Move>,
    /// Doubts about how the board was read. The outcome repeats them, and is `invalid` if one is blocking.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<Doubt>,
    /// Solves the board as it was read, even if a doubt is blocking.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub accept_doubts: bool,
    /// The settings that nothing in the picture or page gave. The outcome repeats them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub assumed: Vec<Assumption>,
    /// The doubts in words, and any other remarks for people. The outcome repeats them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

impl Job {
    /// The most bytes that `meta` may have, as JSON without white space.
    pub const MAX_META_BYTES: usize = 16 << 10;

    /// The most bytes in the name of a batch.
    pub const MAX_BATCH_BYTES: usize = 1000;

    /// A job for `board`, with every setting at its default.
    pub fn new(board: Board) -> Self {
        Self { board, ..Self::default() }
    }

    /// Adds a doubt, unless the job has it already.
    pub fn add_doubt(&mut self, doubt: Doubt) {
        if !self.doubts.contains(&doubt) {
            self.doubts.push(doubt);
        }
    }

    /// Adds the words of each doubt to `warnings`, with its cures as `spell` writes them.
    pub fn word_doubts(&mut self, spell: Spelling) {
        for doubt in &self.doubts {
            if !self.warnings.iter().any(|warning| doubt.is_told_by(warning)) {
                self.warnings.push(doubt.explain(spell));
            }
        }
    }

    /// The first doubt that keeps the board from being solved.
    pub fn blocking_doubt(&self) -> Option<&Doubt> {
        self.doubts.iter().find(|doubt| doubt.blocking && !self.accept_doubts)
    }

    /// Why the board is not solved, with every cause and cure, if a doubt blocks it.
    pub fn refusal(&self, spell: Spelling) -> Option<String> {
        self.blocking_doubt()?;
        let blocking = self.doubts.iter().filter(|doubt| doubt.blocking);
        let causes: Vec<String> = blocking.map(|doubt| doubt.explain(spell)).collect();
        let accept = spell(&Cure::set(Cure::ACCEPT_DOUBTS, true));
        Some(format!("the board may be misread: {}. To solve it as read, give {accept}", causes.join("; ")))
    }

    /// Decodes a message. The job always has an id.
    ///
    /// A message that is no job gives its `invalid` outcome, which keeps whatever tells its sender which job it was.
    pub fn from_json(body: &[u8]) -> Result<Self, Box<Outcome>> {
        let identified = |job: Self| Self { id: job.id.or_else(|| Some(Self::id_of_body(body))), ..job };
        let refuse = |error: String| Box::new(Outcome::invalid(identified(Self::salvage(body)), error));
        if body.len() > MAX_JOB_BYTES {
            return Err(refuse(format!("the job has {} bytes, and the limit is {MAX_JOB_BYTES}", body.len())));
        }
        let text = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
        // serde would also take the fields as an array, which no sender means.
        if !text.trim_ascii_start().starts_with(b"{") {
            return Err(refuse(r#"the job is not a JSON object such as {"board": {"rows": ["ab", "ba"]}}"#.into()));
        }
        let job: Self = Self::decode_message(text).map_err(|error| refuse(format!("the job is malformed: {error}")))?;
        if let Some(bytes) = job.batch.as_ref().map(String::len).filter(|&bytes| bytes > Self::MAX_BATCH_BYTES) {
            return Err(refuse(format!(
                "the job's batch has {bytes} bytes, and the limit is {}",
                Self::MAX_BATCH_BYTES
            )));
        }
        match job.meta.as_ref().map_or(0, json_bytes) {
            ..=Self::MAX_META_BYTES => Ok(identified(job)),
            bytes => {
                Err(refuse(format!("the job's meta has {bytes} bytes, and the limit is {}", Self::MAX_META_BYTES)))
            }
        }
    }

    /// The id of a message that names none: the same for each of its deliveries.
    pub fn id_of_body(body: &[u8]) -> String {
        format!("{:032x}", Sha256::digest(body)[..16].iter().fold(0, |hash, &byte| hash << 8 | u128::from(byte)))
    }

    /// What a sender needs to match a refusal to its job.
    fn salvage(body: &[u8]) -> Self {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Address {
            id: Value,
            batch: Value,
            index: Value,
            batch_size: Value,
            meta: Option<Value>,
        }
        let address: Address = serde_json::from_slice(body).unwrap_or_default();
        let text = |value: Value| match value {
            Value::String(text) if text.len() <= MAX_JOB_BYTES => Some(text),
            Value::Number(number) => Some(number.to_string()),
            _ => None,
        };
        Self {
            id: text(address.id),
            batch: text(address.batch).filter(|batch| batch.len() <= Self::MAX_BATCH_BYTES),
            index: address.index.as_u64(),
            batch_size: address.batch_size.as_u64(),
            meta: address.meta.filter(|meta| json_bytes(meta) <= Self::MAX_META_BYTES),
            ..Self::default()
        }
    }
}

fn json_bytes(value: &Value) -> usize {
    value.to_string().len()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Cell, Status};

    #[test]
    fn a_job_without_an_id_gets_the_same_one_each_time() {
        let id = |body: &str| Job::from_json(body.as_bytes()).unwrap().id.unwrap();
        assert_eq!(id(r#"{"board":{"rows":["ab"]}}"#), id(r#"{"board":{"rows":["ab"]}}"#));
        assert_ne!(id(r#"{"board":{"rows":["ab"]}}"#), id(r#"{"board":{"rows":["ba"]}}"#));
    }

    #[test]
    fn unknown_fields_are_ignored() {
        let job = Job::from_json(br#"{"id":"x","new":1,"board":{"rows":["ab"],"start":[0,1],"newer":[]}}"#).unwrap();
        assert_eq!((job.id.as_deref(), job.board.start_cell()), (Some("x"), Some(Cell::new(0, 1))));
    }

    #[test]
    fn meta_has_a_limit_and_comes_back_on_a_refusal() {
        let job = |rows: &str, bytes: usize| {
            Job::from_json(format!(r#"{{"board":{{"rows":{rows}}},"meta":"{}"}}"#, "x".repeat(bytes - 2)).as_bytes())
        };
        assert!(job(r#"["ab"]"#, Job::MAX_META_BYTES).unwrap().meta.is_some());
        let refusal = job(r#"["ab"]"#, Job::MAX_META_BYTES + 1).unwrap_err();
        assert_eq!(refusal.error.unwrap(), "the job's meta has 16385 bytes, and the limit is 16384");
        assert_eq!((refusal.meta, job("7", 3).unwrap_err().meta), (None, Some("x".into())));
    }

    #[test]
    fn a_refusal_keeps_the_address_of_its_job() {
        let body = br#"{"id":"x","batch":"b","index":3,"algorithm":"magic","board":{"rows":["ab"]}}"#;
        let outcome = Job::from_json(body).unwrap_err();
        assert_eq!((outcome.status, outcome.id.as_str(), outcome.index), (Status::Invalid, "x", Some(3)));
        assert!(outcome.error.unwrap().contains("magic"));
    }
}
