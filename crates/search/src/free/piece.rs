//! What is known of one connected piece, and which search to run on it next.

use std::borrow::Cow;
use std::ops::Range;

use floodq_common::puzzle::RegionGraph;

use super::bit_set::Colors;
use super::center_beams::CenterBeams;
use super::goal::{Goal, PassResult, Width, Work};
use super::searcher::{self, Searcher};
use super::tail::Tail;
use super::unite::Uniting;
use super::{center, greedy};
use crate::budget::Budget;
use crate::engine::{Plan, Step};

const FIRST_WIDTH: usize = 4;
const WIDTH_GROWTH: usize = 4;
/// No machine has the memory for a wider beam.
const LAST_WIDTH: usize = 1 << 26;
/// Blobs find the best plan of a piece this small so fast that no other start is needed.
const FEW_REGIONS: usize = 64;
/// On a board with more regions, even the greedy plans of its pieces could overrun the time limit.
const MANY_REGIONS: usize = 4096;
/// One blob costs about as much time as this many states of fixed rules.
const STATES_PER_BLOB: usize = 16;
/// The regions that are left where side moves begin to be tried in a plan of fixed rules.
const TAIL_REGIONS: usize = 256;

/// A piece's best plans and bounds. Plans number the regions by their place in `regions`.
pub(super) struct Piece {
    regions: Vec<u32>,
    /// Whether any last color will do: the board has no other piece, and no target.
    ends_in_any_color: bool,
    center_beams: CenterBeams,
    /// The shortest plans found. They have one length, and each has its own last color.
    plans: Vec<Vec<Step>>,
    planned_colors: Colors,
    lower_bound: usize,
    /// Plans of this length or more are of no use to the caller.
    too_long: usize,
    present_colors: Colors,
    /// The last colors that a plan of `lower_bound` moves might have. Any other takes a move more.
    possible_colors: Colors,
    /// The width of the next beam, until one outgrows the memory.
    next_width: Option<usize>,
    /// Whether full passes still fit the memory.
    provable: bool,
    uniting: Uniting,
    beam_work: Work,
    proof_work: Work,
}

impl Piece {
    /// The piece of `board` that has these `regions`, with a greedy plan.
    pub fn new(board: &RegionGraph, regions: Vec<u32>, budget: Budget<'_>) -> Self {
        let graph = graph_of(board, &regions);
        let center = center::find(&graph, budget);
        let is_late = board.region_count() > MANY_REGIONS && budget.is_spent();
        let plan = greedy::solve(&graph, center.region, is_late);
        let present_colors: Colors = graph.colors().iter().map(|&color| usize::from(color)).collect();
        Self {
            ends_in_any_color: regions.len() == board.region_count() && board.target().is_none(),
            center_beams: CenterBeams::new(center.region),
            planned_colors: Colors::of(usize::from(plan.last().map_or(graph.colors()[0], |step| step.color))),
            plans: vec![plan],
            // A move removes at most one color.
            lower_bound: center.lower_bound.max(present_colors.len() - 1),
            too_long: usize::MAX,
            present_colors,
            possible_colors: present_colors,
            next_width: Some(FIRST_WIDTH),
            provable: true,
            uniting: Uniting::BOLD,
            beam_work: Work::default(),
            proof_work: Work::default(),
            regions,
        }
    }

    /// Looks only for plans of these `lengths`, of which the first is a known lower bound. Call it before any search.
    pub fn restrict(&mut self, lengths: Range<usize>) {
        self.lower_bound = self.lower_bound.max(lengths.start);
        self.too_long = lengths.end;
    }

    pub fn lower_bound(&self) -> usize {
        self.lower_bound
    }

    /// No plan that ends in `color` is shorter than this.
    pub fn least_moves(&self, color: usize) -> usize {
        self.lower_bound + usize::from(!self.possible_colors.contains(color))
    }

    /// The length of [`steps_to`](Self::steps_to).
    pub fn known_moves(&self, color: usize) -> usize {
        self.length() + usize::from(!self.planned_colors.contains(color))
    }

    /// The best plan that ends in `color`, on the regions of the whole board.
    pub fn steps_to(&self, color: usize) -> impl Iterator<Item = Step> {
        let ends_well = |plan: &&Vec<Step>| plan.last().is_some_and(|step| usize::from(step.color) == color);
        let plan = self.plans.iter().find(ends_well).unwrap_or(&self.plans[0]);
        let recolor = (!self.planned_colors.contains(color)).then_some(Step { region: 0, color: color as u8 });
        plan.iter().copied().chain(recolor).map(|step| Step { region: self.regions[step.region as usize], ..step })
    }

    pub fn work(&self) -> Work {
        self.beam_work + self.proof_work
    }

    /// Whether more search could help a board that should end in one of the `wanted` colors.
    pub fn can_improve(&self, wanted: Colors) -> bool {
        let is_open = self.lower_bound < self.length() || !self.missing_colors(wanted).is_empty();
        let is_useful = self.lower_bound < self.too_long && !wanted.is_empty();
        is_open && is_useful && (self.provable || self.next_width.is_some())
    }

    /// Runs beams of one width for as long as they find better plans.
    pub fn beam(&mut self, board: &RegionGraph, width: usize, wanted: Colors, budget: Budget<'_>) {
        if self.can_improve(wanted) && !budget.is_spent() {
            let graph = graph_of(board, &self.regions);
            self.run_beams(&graph, searcher::new(&graph, budget).as_deref(), width, wanted, budget);
        }
    }

    /// Runs ever wider beams and ever higher proofs, until their work passes `allowance`.
    ///
    /// The order of passes depends on counts of work and never on time, so a proven plan is the same everywhere.
    pub fn improve(&mut self, board: &RegionGraph, allowance: u64, wanted: Colors, budget: Budget<'_>) {
        let goes_on = |piece: &Self| piece.can_improve(wanted) && piece.work().tested < allowance && !budget.is_spent();
        if !goes_on(self) {
            return;
        }
        let graph = graph_of(board, &self.regions);
        let searcher = searcher::new(&graph, budget);
        self.provable &= searcher.is_some();
        while goes_on(self) {
            if let Some(width) = self.next_width.filter(|_| !self.proof_is_due()) {
                // Where beams do all the work, smaller steps lose less of it when the time runs out.
                let growth = if self.regions.len() <= 2 * TAIL_REGIONS || width < 64 { WIDTH_GROWTH } else { 2 };
                self.next_width = Some(width * growth).filter(|&width| width <= LAST_WIDTH);
                self.run_beams(&graph, searcher.as_deref(), width, wanted, budget);
            } else if let Some(searcher) = &searcher {
                self.run_proof(searcher.as_ref(), wanted, budget);
            }
            self.report(budget);
        }
    }

    /// Proofs get most of the work when the bounds are close, and little when they are far apart.
    fn proof_is_due(&self) -> bool {
        let (beams, proofs) = (self.beam_work.tested, self.proof_work.tested);
        let gap = self.length_to_beat() - self.lower_bound;
        self.provable && if gap <= 3 { proofs < 10 * beams } else { 2 * proofs < beams }
    }

    fn run_proof(&mut self, searcher: &dyn Searcher, wanted: Colors, budget: Budget<'_>) {
        let colors = if self.lower_bound < self.length() { Colors::FULL } else { self.missing_colors(wanted) };
        let goal = Goal { limit: self.lower_bound, colors, width: Width::Unions(self.uniting) };
        let result = searcher.run(goal, budget, &mut self.proof_work);
        self.provable = !matches!(result, PassResult::Stopped);
        if matches!(result, PassResult::Cut) {
            self.uniting = self.uniting.more_careful();
        }
        self.record(goal, result);
    }

    fn run_beams(
        &mut self,
        graph: &RegionGraph,
        searcher: Option<&dyn Searcher>,
        width: usize,
        wanted: Colors,
        budget: Budget<'_>,
    ) {
        if searcher.is_none() || self.regions.len() > FEW_REGIONS {
            let discount = if searcher.is_some() { STATES_PER_BLOB } else { 1 };
            self.run_center_beams(graph, width.saturating_mul(discount), budget);
        }
        let Some(searcher) =
            searcher.filter(|_| self.regions.len() <= 2 * TAIL_REGIONS || self.center_beams.is_exhausted())
        else {
            self.next_width = self.next_width.filter(|_| !self.center_beams.is_exhausted());
            return;
        };
        let finds = |piece: &mut Self, limit: usize, colors: Colors| {
            let goal = Goal { limit, colors, width: Width::Beam(width) };
            let result = searcher.run(goal, budget, &mut piece.beam_work);
            piece.next_width = piece.next_width.filter(|_| !matches!(result, PassResult::Stopped));
            piece.record(goal, result)
        };
        while self.lower_bound < self.length_to_beat() && finds(self, self.length_to_beat() - 1, Colors::FULL) {}
        while self.length() < self.too_long
            && !self.missing_colors(wanted).is_empty()
            && finds(self, self.length(), self.missing_colors(wanted))
        {}
    }

    fn run_center_beams(&mut self, graph: &RegionGraph, width: usize, budget: Budget<'_>) {
        let mut beams = std::mem::replace(&mut self.center_beams, CenterBeams::new(0));
        // A plan as long as the best may still end in another color, or get shorter by side moves.
        beams.round(graph, width, self.length_to_beat() + 1, budget, &mut |plan: Plan| {
            let tested = plan.expanded / STATES_PER_BLOB as u64;
            self.beam_work = self.beam_work + Work { tested, expanded: plan.expanded, dominated: plan.transpositions };
            self.keep_plan(plan.steps.clone());
            if plan.steps.len() <= self.length_to_beat() && graph.region_count() > TAIL_REGIONS && !budget.is_spent() {
                self.shorten_tail(&Tail::new(graph, &plan.steps, TAIL_REGIONS), width, budget);
            }
            self.report(budget);
            self.length_to_beat() + 1
        });
        self.center_beams = beams;
    }

    fn shorten_tail(&mut self, tail: &Tail, width: usize, budget: Budget<'_>) {
        let Some(searcher) = searcher::for_small(&tail.graph, budget) else { return };
        let width = Width::Beam((width / STATES_PER_BLOB).max(FIRST_WIDTH));
        while let Some(limit @ 1..) = self.length_to_beat().checked_sub(tail.opening.len() + 1)
            && let goal = (Goal { limit, colors: Colors::FULL, width })
            && let PassResult::Found(end) = searcher.run(goal, budget, &mut self.beam_work)
        {
            self.keep_plan(tail.plan(&end));
        }
    }

    /// Records what a pass showed. Returns whether it found a plan.
    fn record(&mut self, goal: Goal, result: PassResult) -> bool {
        match result {
            PassResult::Found(plan) => return self.keep_plan(plan),
            PassResult::Impossible if goal.colors == Colors::FULL && goal.limit < self.length() => {
                self.lower_bound = goal.limit + 1;
                self.possible_colors = self.present_colors;
            }
            PassResult::Impossible if goal.limit == self.lower_bound => {
                self.possible_colors = self.possible_colors - goal.colors;
            }
            PassResult::Impossible | PassResult::Cut | PassResult::Stopped => {}
        }
        false
    }

    /// Keeps a plan that is shorter than the best, or as short with a new last color.
    fn keep_plan(&mut self, plan: Vec<Step>) -> bool {
        let Some(last_color) = plan.last().map(|step| usize::from(step.color)) else { return false };
        if plan.len() < self.length() {
            self.plans = Vec::new();
            self.planned_colors = Colors::EMPTY;
        } else if plan.len() > self.length() || self.planned_colors.contains(last_color) {
            return false;
        }
        self.plans.push(plan);
        self.planned_colors.insert(last_color);
        true
    }

    /// Where the piece is the whole puzzle, the caller need not wait for the round to end.
    fn report(&self, budget: Budget<'_>) {
        if self.ends_in_any_color {
            budget.report(self.length(), self.lower_bound);
        }
    }

    fn length(&self) -> usize {
        self.plans[0].len()
    }

    fn length_to_beat(&self) -> usize {
        self.length().min(self.too_long)
    }

    /// The wanted last colors that might be reached as fast as the planned ones.
    fn missing_colors(&self, wanted: Colors) -> Colors {
        if self.ends_in_any_color { Colors::EMPTY } else { (self.possible_colors & wanted) - self.planned_colors }
    }
}

fn graph_of<'a>(board: &'a RegionGraph, regions: &[u32]) -> Cow<'a, RegionGraph> {
    if regions.len() == board.region_count() { Cow::Borrowed(board) } else { Cow::Owned(board.piece(regions)) }
}
