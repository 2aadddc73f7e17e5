//! Which warnings to say on standard error.

use floodq_common::{Doubt, Job, Printable};

/// Remembers the last warnings, so that a note that holds for a whole archive is said once.
#[derive(Default)]
pub struct Warnings {
    source: String,
    last: Vec<String>,
}

impl Warnings {
    /// The `warnings` of the job `id`, unless they are only notes that the board before it, in the same file, had too.
    pub fn unsaid<'a>(&mut self, id: &str, doubts: &[Doubt], warnings: &'a [String]) -> &'a [String] {
        let is_repeat = self.source == source_of(id) && self.last == warnings;
        if warnings.is_empty() || is_repeat && !doubts.iter().any(|doubt| doubt.blocking) {
            return &[];
        }
        self.source = source_of(id).into();
        self.last = warnings.to_vec();
        warnings
    }

    /// Says those of `job`.
    pub fn say(&mut self, job: &Job) {
        let id = job.id.as_deref().unwrap_or_default();
        for warning in self.unsaid(id, &job.doubts, &job.warnings) {
            let title = job.board.name.as_deref().unwrap_or(id);
            anstream::eprintln!("floodq: warning: {}: {}", Printable(title), Printable(warning));
        }
    }
}

/// The file of an id such as `levels.txt:7`.
pub fn source_of(id: &str) -> &str {
    let is_place = |place: &str| place.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    id.rsplit_once([':', '#']).filter(|(_, place)| is_place(place)).map_or(id, |(source, _)| source)
}
