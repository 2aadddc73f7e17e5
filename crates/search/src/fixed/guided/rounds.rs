//! Ever wider guided beams, which take turns with the passes of `optimal`.

use crate::fixed::search::{Halt, Search};
use crate::fixed::tuning::{GUIDED_PERCENTS, HUGE_BOARD, LARGE_BOARD, NEAR_PROOF, PASS_COST};

/// No machine has the memory for a wider beam, and one that is never full would repeat itself without end.
const MAX_WIDTH: usize = 1 << 22;

pub(in crate::fixed) struct GuidedBeams {
    /// That of the next, unless landmarks do not suit the game or a beam has outgrown the memory.
    pub width: Option<usize>,
    pub has_run: bool,
}

impl GuidedBeams {
    pub fn new(search: &Search<'_>) -> Self {
        let first = match search.graph.len() {
            regions if regions > HUGE_BOARD => 6,
            regions if regions > LARGE_BOARD => 1,
            _ => 16,
        };
        Self { width: super::suits(search).then_some(first), has_run: false }
    }

    /// Runs the beams that come before a pass of `pass_width`. The farther off a proof is, the more of them do.
    ///
    /// `gap` gives the moves that are likely to lie between the bounds after the pass, from those that do now.
    pub fn catch_up(
        &mut self,
        search: &mut Search<'_>,
        pass_width: usize,
        gap: fn(usize) -> usize,
    ) -> Result<(), Halt> {
        let pass_cost = pass_width.saturating_mul((search.graph.colors.len() * search.graph.len() / PASS_COST).max(1));
        while let Some(width) = self.width.filter(|_| !search.bounds.is_proven()) {
            let beyond_proof = gap(search.bounds.gap()).saturating_sub(NEAR_PROOF);
            if width > pass_cost.saturating_mul(GUIDED_PERCENTS[beyond_proof.min(GUIDED_PERCENTS.len() - 1)]) / 100 {
                break;
            }
            match super::run(search, width) {
                Err(Halt::OutOfMemory) => self.width = None,
                Err(Halt::Stopped) => return Err(Halt::Stopped),
                Ok(()) => {
                    self.width = Some(width * if width < 64 { 4 } else { 2 }).filter(|&next| next <= MAX_WIDTH);
                    self.has_run = true;
                }
            }
        }
        Ok(())
    }
}
