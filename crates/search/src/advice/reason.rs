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

impl Suggestion {
    /// `step` with its reason, in the `position` whose regions are `graph`.
    pub(super) fn explained(position: &Puzzle, graph: &RegionGraph, step: Move) -> Self {
        Self { step, reason: reason(position, graph, step) }
    }
}

fn reason(position: &Puzzle, graph: &RegionGraph, step: Move) -> Option<Reason> {
    let region = graph.region_at(step.cell())?;
    let color_of = |region: usize| position.colors()[usize::from(graph.colors()[region])];
    let regions_of = |color: char| (0..graph.region_count()).filter(|&region| color_of(region) == color).count();
    let (old, waiting) = (color_of(region), regions_of(step.color));
    let absorbed = graph.neighbors(region).iter().filter(|&&next| color_of(next as usize) == step.color).count();
    match position.rules() {
        _ if waiting + 1 == graph.region_count() => Some(Reason::Wins),
        Rules::Fixed => (absorbed == waiting && waiting > 0).then_some(Reason::RemovesColor(step.color)),
        _ if regions_of(old) == 1 && waiting > 0 => Some(Reason::RemovesColor(old)),
        _ => (absorbed == waiting && waiting > 1).then_some(Reason::JoinsColor(step.color)),
    }
}
