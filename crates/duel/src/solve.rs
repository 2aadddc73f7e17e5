//! The score of a board, and a game that reaches it. The referee checks the game on its way out.

use floodq_common::puzzle::RegionGraph;
use floodq_common::{Game, Move, Puzzle, Stats};
use web_time::Instant;

use crate::analysis::{Analysis, Scope};
use crate::budget::Budget;
use crate::line::{PerfectGame, play_well};
use crate::position::Position;
use crate::tuning::LINE_SHARE;
use crate::{DuelError, Limits};

/// A whole game, and how far its score can be from that of perfect play.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solution {
    /// Both players' moves, in turns. The game is over after them, unless neither player would ever take another cell.
    pub moves: Vec<Move>,
    /// The first player's cells less the other's after `moves`, as the referee counted them.
    pub score: i32,
    /// The least and the most that the score of perfect play can be. `score` lies within them.
    pub score_bounds: [i32; 2],
    /// The size of the graph and the work done.
    pub stats: Stats,
}

impl Solution {
    /// Whether `score` is proven to be that of perfect play.
    pub fn is_optimal(&self) -> bool {
        self.score_bounds[0] == self.score_bounds[1]
    }
}

/// Finds the score of `puzzle` when both play their best, and such a game.
pub fn solve(puzzle: &Puzzle, limits: Limits<'_>) -> Result<Solution, DuelError> {
    let began = Instant::now();
    let budget = Budget::new(limits);
    let graph = RegionGraph::new(puzzle);
    let mut position = Position::new(puzzle, &graph)?;
    let mut analysis = Analysis::new(&position, Scope::BestMove, budget.share(1.0 - LINE_SHARE));

    let mut line = Vec::new();
    let mut is_perfect = false;
    if let (Some(lead), Some(prover)) = (analysis.proven_lead(), analysis.prover.as_deref_mut()) {
        let mut game = PerfectGame { prover, line, budget };
        is_perfect = game.finish(&mut position, lead).is_some();
        line = game.line;
    }
    if !is_perfect {
        if let Some(best) = analysis.candidates.first().filter(|_| line.is_empty()) {
            position.play(best.color);
            line.push(best.color);
        }
        play_well(&mut position, &mut line, budget);
    }

    let moves: Vec<Move> = line.iter().enumerate().map(|(turn, &color)| to_move(puzzle, turn, color)).collect();
    let game = Game::after(puzzle, &moves).map_err(|error| DuelError::Refused(error.to_string()))?;
    let score = game.score().ok_or(DuelError::OnePlayer)?;
    let [least, most] = analysis.bounds;
    if score != [position.lead, -position.lead][position.player] || is_perfect && score != least {
        return Err(DuelError::Refused("its game does not end in its score".into()));
    }
    if game.is_over() != position.is_over() {
        return Err(DuelError::Refused("its game does not end where the referee's does".into()));
    }

    let work = analysis.prover.map(|prover| prover.work()).unwrap_or_default();
    let stats = Stats {
        regions: graph.region_count(),
        edges: graph.edge_count(),
        colors: graph.color_count(),
        expanded: work.expanded,
        transpositions: work.transpositions,
        seconds: began.elapsed().as_secs_f64(),
        ..Stats::default()
    };
    Ok(Solution { moves, score, score_bounds: [least.min(score), most.max(score)], stats })
}

/// The move that plays `color` after `turn` earlier ones.
pub(crate) fn to_move(puzzle: &Puzzle, turn: usize, color: u8) -> Move {
    Move::new(puzzle.mover(turn).unwrap_or_default(), puzzle.colors()[usize::from(color)])
}
