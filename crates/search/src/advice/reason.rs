//! The plain reason for a move, where a human rule gives one.

use floodq_common::puzzle::RegionGraph;
use floodq_common::{Board, Move, Puzzle, Rules};
use serde::Serialize;

/// A rule of thumb that a move follows. It explains a best move, and never proves one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "rule", content = "color", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// The move ends the game.
    Wins,
    /// No cell of this color is left to deal with.
    RemovesColor(char),
    /// The regions of this color become one.
    JoinsColor(char),
}

impl Reason {
    /// Such as `removes the last cyan`, with the labels of `board`.
    pub fn describe(self, board: &Board) -> String {
        match self {
            Self::Wins => "wins".into(),
            Self::RemovesColor(color) => format!("removes the last {}", board.label(color)),
            Self::JoinsColor(color) => format!("joins all the {}", board.label(color)),
        }
    }
}

/// A move to play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Suggestion {
    /// The move. In JSON its `row`, `col` and `color` stand beside `reason`.
    #[serde(flatten)]
    pub step: Move,
    /// Why it is good, if a rule of thumb says so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
}

/// Finds the reasons for moves in one position.
pub(super) struct Explainer<'a> {
    position: &'a Puzzle,
    graph: &'a RegionGraph,
    /// How many regions each color has.
    counts: Vec<usize>,
}

impl<'a> Explainer<'a> {
    pub fn new(position: &'a Puzzle, graph: &'a RegionGraph) -> Self {
        let mut counts = vec![0; graph.color_count()];
        graph.colors().iter().for_each(|&color| counts[usize::from(color)] += 1);
        Self { position, graph, counts }
    }

    pub fn suggest(&self, step: Move) -> Suggestion {
        Suggestion { step, reason: self.reason(step) }
    }

    fn reason(&self, step: Move) -> Option<Reason> {
        let Self { position, graph, counts } = self;
        let region = graph.region_at(step.cell())?;
        let color_of = |region: usize| usize::from(graph.colors()[region]);
        let (old, new) = (color_of(region), position.colors().iter().position(|&color| color == step.color)?);
        let joined = graph.neighbors(region).iter().filter(|&&next| color_of(next as usize) == new).count();
        // The board must end in the target, so removing that color is no gain.
        let removes = |color: char| (position.target() != Some(color)).then_some(Reason::RemovesColor(color));
        let may_end = position.target().is_none_or(|target| target == step.color);
        match position.rules() {
            _ if counts[new] + 1 == graph.region_count() && may_end => Some(Reason::Wins),
            Rules::Fixed => removes(step.color).filter(|_| joined == counts[new] && joined > 0),
            _ if counts[old] == 1 && counts[new] > 0 => removes(position.colors()[old]),
            _ => (joined == counts[new] && joined > 1).then_some(Reason::JoinsColor(step.color)),
        }
    }
}
