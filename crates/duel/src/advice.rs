//! Hints and reviews. The time limit covers the whole call, and what is not proven by then is marked as such.

use floodq_common::puzzle::RegionGraph;
use floodq_common::{Game, Move, Puzzle};
use serde::Serialize;

use crate::analysis::{Analysis, Candidate, Scope};
use crate::budget::Budget;
use crate::line::PerfectGame;
use crate::position::Position;
use crate::solve::to_move;
use crate::{DuelError, Limits};

/// The score after each legal move in a position.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Hint {
    /// Who is to move: 0 for the first player, 1 for the other.
    pub player: usize,
    /// The cells that the first player and the other hold now.
    pub cells: [usize; 2],
    /// The final score when both play their best from here. It is an estimate unless the bounds are equal.
    pub score: i32,
    /// The least and the most that it can be.
    pub score_bounds: [i32; 2],
    /// The legal moves, the mover's best first. There are none once the game is over.
    pub moves: Vec<ScoredMove>,
}

impl Hint {
    /// Whether `score` is proven.
    pub fn is_optimal(&self) -> bool {
        self.score_bounds[0] == self.score_bounds[1]
    }
}

/// A legal move, and where it leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ScoredMove {
    /// The move. In JSON its `row`, `col` and `color` stand beside the other fields.
    #[serde(flatten)]
    pub step: Move,
    /// The cells that it takes in.
    pub takes: usize,
    /// The final score when both play their best after it. It is an estimate unless the bounds are equal.
    pub score: i32,
    /// The least and the most that it can be.
    pub score_bounds: [i32; 2],
}

/// How a game compares with perfect play.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Review {
    /// Whether the game is over after the last move.
    pub over: bool,
    /// The cells that the first player and the other then hold.
    pub cells: [usize; 2],
    /// The score of perfect play on the board as it began, if that was proven in time.
    pub score: Option<i32>,
    /// The least and the most that it can be.
    pub score_bounds: [i32; 2],
    /// Both players' moves, in order.
    pub moves: Vec<Judgment>,
}

/// What one move did. A number that was not proven in time is `None`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Judgment {
    /// The move. In JSON its `row`, `col` and `color` stand beside the other fields.
    #[serde(flatten)]
    pub step: Move,
    /// Who played it: 0 for the first player, 1 for the other.
    pub player: usize,
    /// The final score when both play their best after it.
    pub score: Option<i32>,
    /// How much it worsened the score for its player: 0 for a best move.
    pub lost: Option<u32>,
    /// A best move in its place, if it lost ground.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub better: Option<Move>,
}

/// Scores every legal move of `puzzle`, once the moves `after` have been played in turns.
pub fn hint(puzzle: &Puzzle, after: &[Move], limits: Limits<'_>) -> Result<Hint, DuelError> {
    let budget = Budget::new(limits);
    let (cells, _) = referee(puzzle, after)?;
    let graph = RegionGraph::new(puzzle);
    let position = position_after(puzzle, &graph, after)?;
    let mut analysis = Analysis::new(&position, Scope::EveryMove, budget);
    // Of several perfect moves, the first must be one that also gets the game on.
    if let (Some(lead), Some(prover)) = (analysis.proven_lead(), analysis.prover.as_deref_mut())
        && analysis.candidates[0].gain == 0
        && let Some(best) = (PerfectGame { prover, line: Vec::new(), budget }).best_move(&position, lead)
    {
        analysis.candidates.sort_by_key(|candidate| candidate.color != best);
    }

    let player = position.player;
    let scored = |candidate: &Candidate| ScoredMove {
        step: to_move(puzzle, after.len(), candidate.color),
        takes: candidate.gain as usize,
        score: score(player, candidate.lead()),
        score_bounds: score_bounds(player, [candidate.least, candidate.most]),
    };
    Ok(Hint {
        player,
        cells,
        score: score(player, analysis.candidates.first().map_or(position.lead, Candidate::lead)),
        score_bounds: score_bounds(player, analysis.bounds),
        moves: analysis.candidates.iter().map(scored).collect(),
    })
}

/// Replays both players' `moves` on `puzzle`, and finds those that lost ground.
pub fn review(puzzle: &Puzzle, moves: &[Move], limits: Limits<'_>) -> Result<Review, DuelError> {
    let budget = Budget::new(limits);
    let (cells, over) = referee(puzzle, moves)?;
    let graph = RegionGraph::new(puzzle);
    let unjudged = |(turn, &step)| Judgment { step, player: turn % 2, score: None, lost: None, better: None };
    let mut judgments: Vec<Judgment> = moves.iter().enumerate().map(unjudged).collect();

    // Backward, since late positions are the easy ones. Once one is too hard, those before it are too.
    let mut bounds = [0; 2];
    let mut is_too_hard = false;
    for turn in (0..=moves.len()).rev() {
        if turn > 0 && (is_too_hard || budget.is_spent()) {
            continue;
        }
        let position = position_after(puzzle, &graph, &moves[..turn])?;
        let analysis = Analysis::new(&position, Scope::BestMove, budget.share(if turn > 0 { 0.75 } else { 1.0 }));
        bounds = score_bounds(position.player, analysis.bounds);
        let Some(lead) = analysis.proven_lead() else {
            is_too_hard = true;
            continue;
        };
        if let Some(judgment) = judgments.get_mut(turn) {
            judgment.lost = judgment.score.map(|after| after.abs_diff(bounds[0]));
            let best = analysis.candidates.iter().find(|candidate| candidate.least == lead);
            judgment.better = best.filter(|_| judgment.lost > Some(0)).map(|best| to_move(puzzle, turn, best.color));
        }
        if turn > 0 {
            judgments[turn - 1].score = Some(bounds[0]);
        }
    }
    let score = (bounds[0] == bounds[1]).then_some(bounds[0]);
    Ok(Review { over, cells, score, score_bounds: bounds, moves: judgments })
}

/// Each player's cells after `moves`, and whether the game is then over.
fn referee(puzzle: &Puzzle, moves: &[Move]) -> Result<([usize; 2], bool), DuelError> {
    let mut game = Game::new(puzzle);
    for (&step, number) in moves.iter().zip(1..) {
        game.play(step).map_err(|cause| DuelError::Illegal { number, cause })?;
    }
    Ok((game.cells().ok_or(DuelError::OnePlayer)?, game.is_over()))
}

/// The position after `moves`, which the referee has allowed.
fn position_after<'a>(puzzle: &Puzzle, graph: &'a RegionGraph, moves: &[Move]) -> Result<Position<'a>, DuelError> {
    let mut position = Position::new(puzzle, graph)?;
    for color in moves.iter().filter_map(|step| puzzle.colors().iter().position(|&color| color == step.color)) {
        position.play(color as u8);
    }
    Ok(position)
}

/// The score that is this `lead` for `player`.
fn score(player: usize, lead: i32) -> i32 {
    if player == 0 { lead } else { -lead }
}

fn score_bounds(player: usize, [least, most]: [i32; 2]) -> [i32; 2] {
    if player == 0 { [least, most] } else { [-most, -least] }
}
