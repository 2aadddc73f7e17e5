//! What a search may spend.

use std::time::Duration;

use web_time::Instant;

use crate::tuning::MAX_MEMORY;

/// The limits of one call. At a limit the answer holds true bounds and the best moves so far.
#[derive(Clone, Copy)]
pub struct Limits<'a> {
    /// How long the whole call may take: 60 s by default.
    pub time: Duration,
    /// The bytes that the tables may hold. They never use more than the default, 768 MiB.
    pub memory: u64,
    /// Ends the search once it returns `true`. It is called often, so it must be quick.
    pub stop: &'a dyn Fn() -> bool,
}

impl Default for Limits<'_> {
    fn default() -> Self {
        Self { time: Duration::from_secs(60), memory: MAX_MEMORY, stop: &|| false }
    }
}

/// The limits of one part of a call.
#[derive(Clone, Copy)]
pub(crate) struct Budget<'a> {
    deadline: Option<Instant>,
    stop: &'a dyn Fn() -> bool,
    pub memory: usize,
    /// The states that one yes-or-no search may expand.
    pub states: u64,
}

impl<'a> Budget<'a> {
    pub fn new(limits: Limits<'a>) -> Self {
        let memory = limits.memory.min(MAX_MEMORY) as usize;
        Self { deadline: Instant::now().checked_add(limits.time), stop: limits.stop, memory, states: u64::MAX }
    }

    pub fn is_spent(&self) -> bool {
        (self.stop)() || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// This `share` of the time that is left.
    pub fn share(self, share: f64) -> Self {
        let now = Instant::now();
        let deadline = self.deadline.map(|deadline| now + deadline.saturating_duration_since(now).mul_f64(share));
        Self { deadline, ..self }
    }

    pub fn with_states(self, states: u64) -> Self {
        Self { states, ..self }
    }
}
