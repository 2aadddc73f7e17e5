//! The two conditions that make a list of sets a proof.

use crate::error::ProofError;
use crate::index::Index;
use crate::reach::Reach;
use crate::regions::Regions;

pub(crate) struct Checker<'a> {
    pub regions: &'a Regions<'a>,
    pub index: &'a Index,
    pub must_stop: &'a dyn Fn() -> bool,
}

impl Checker<'_> {
    pub fn check(&self, lower_bound: usize) -> Result<(), ProofError> {
        let puzzle = self.regions.puzzle;
        let given = puzzle.start().and_then(|cell| self.regions.at(cell)).filter(|_| !puzzle.has_best_start());
        let mut starts = given.map_or(0..self.regions.count(), |start| start..start + 1);
        starts.try_for_each(|start| self.check_start(start, lower_bound))?;
        self.index.sets().try_for_each(|(line, need, members)| self.check_set(line, need, members))
    }

    /// The first condition: a start needs as many paid moves as the lower bound has beyond the finishing moves.
    fn check_start(&self, start: usize, lower_bound: usize) -> Result<(), ProofError> {
        let reach = Reach::new(self.regions, self.regions.neighbors[start].iter().copied().chain([start]));
        if !self.is_covered(&reach, lower_bound.saturating_sub(self.finishing_moves(start)))? {
            return Err(ProofError::StartNotCovered { start: self.regions.cells[start], lower_bound });
        }
        Ok(())
    }

    /// One for each color that has a region other than the start, and one for the target unless the game is won.
    fn finishing_moves(&self, start: usize) -> usize {
        let Regions { colors, counts, target, .. } = self.regions;
        let is_won = colors.len() == 1 && target.is_none_or(|target| target == colors[start]);
        let is_played = |&color: &usize| counts[color] > usize::from(color == colors[start]) || Some(color) == *target;
        if is_won { 0 } else { (0..counts.len()).filter(is_played).count() }
    }

    /// The second condition: a set needs a paid move, and after any such move all but one of its need remains.
    fn check_set(&self, line: usize, need: usize, members: impl Iterator<Item = usize>) -> Result<(), ProofError> {
        go_on(self.must_stop)?;
        let reach = Reach::new(self.regions, members);
        if reach.is_whole() {
            return Err(ProofError::SetWins { line });
        }
        // A move lowers the bound by at most 1, so then the bound covers every move too.
        if reach.needs_by_bound(need) {
            return Ok(());
        }
        for (number, &color) in self.regions.puzzle.colors().iter().enumerate() {
            if let Some(child) = reach.after(number)
                && !self.is_covered(&child, need - 1)?
            {
                return Err(ProofError::MoveNotCovered { line, color, need: need - 1 });
            }
        }
        Ok(())
    }

    /// Whether the bound or a listed set says that `reach` needs this many paid moves.
    fn is_covered(&self, reach: &Reach, need: usize) -> Result<bool, ProofError> {
        go_on(self.must_stop)?;
        Ok(reach.needs_by_bound(need) || self.index.contains(&reach.holds, need))
    }
}

pub(crate) fn go_on(must_stop: &dyn Fn() -> bool) -> Result<(), ProofError> {
    if must_stop() { Err(ProofError::Stopped) } else { Ok(()) }
}
