//! The two conditions that make a list of sets a proof.

use std::collections::BTreeMap;

use crate::error::ProofError;
use crate::index::{Block, Index};
use crate::lanes::Lanes;
use crate::reach::Reaches;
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
        let mut starts_by_need = BTreeMap::<usize, Vec<usize>>::new();
        for start in given.map_or(0..self.regions.count(), |start| start..start + 1) {
            starts_by_need.entry(lower_bound.saturating_sub(self.finishing_moves(start))).or_default().push(start);
        }
        for (need, starts) in starts_by_need {
            starts.chunks(Lanes::COUNT).try_for_each(|starts| self.check_starts(starts, need, lower_bound))?;
        }
        self.index.blocks().try_for_each(|(need, block)| self.check_sets(block, need))
    }

    /// The first condition: a start needs as many paid moves as the lower bound has beyond the finishing moves.
    fn check_starts(&self, starts: &[usize], need: usize, lower_bound: usize) -> Result<(), ProofError> {
        let (mut holds, mut used) = (vec![Lanes::NONE; self.regions.count()], Lanes::NONE);
        for (lane, start) in starts.iter().enumerate() {
            self.regions.neighbors[*start].iter().chain([start]).for_each(|&region| holds[region].insert(lane));
            used.insert(lane);
        }
        match self.first_uncovered(&Reaches::new(self.regions, holds, used), used, need)? {
            Some(lane) => Err(ProofError::StartNotCovered { start: self.regions.cells[starts[lane]], lower_bound }),
            None => Ok(()),
        }
    }

    /// One for each color that has a region other than the start, and one for the target unless the game is won.
    fn finishing_moves(&self, start: usize) -> usize {
        let Regions { colors, of_color, target, .. } = self.regions;
        let is_won = colors.len() == 1 && target.is_none_or(|target| target == colors[start]);
        let is_played = |&color: &usize| of_color[color].iter().any(|&other| other != start) || Some(color) == *target;
        if is_won { 0 } else { (0..of_color.len()).filter(is_played).count() }
    }

    /// The second condition: a set needs a paid move, and after any such move all but one of its need remains.
    fn check_sets(&self, block: &Block, need: usize) -> Result<(), ProofError> {
        let reaches = Reaches::new(self.regions, block.holds.clone(), block.used);
        if let Some(lane) = reaches.whole().iter().next() {
            return Err(ProofError::SetWins { line: block.lines[lane] });
        }
        for (number, &color) in self.regions.puzzle.colors().iter().enumerate() {
            let (children, grown) = reaches.after(number);
            if let Some(lane) = self.first_uncovered(&children, grown, need - 1)? {
                return Err(ProofError::MoveNotCovered { line: block.lines[lane], color, need: need - 1 });
            }
        }
        Ok(())
    }

    /// The first of `lanes` of which neither the bound nor a listed set says that it needs this many paid moves.
    fn first_uncovered(&self, reaches: &Reaches, lanes: Lanes, need: usize) -> Result<Option<usize>, ProofError> {
        go_on(self.must_stop)?;
        let open = lanes & !reaches.needing_by_bound(need);
        Ok(self.index.outside(&reaches.holds, open, need).iter().next())
    }
}

pub(crate) fn go_on(must_stop: &dyn Fn() -> bool) -> Result<(), ProofError> {
    if must_stop() { Err(ProofError::Stopped) } else { Ok(()) }
}
