//! Two simulated players, whose games stand in for a person's. They are a model, and were fitted to nobody.

use std::cmp::Reverse;

use floodq_common::puzzle::RegionGraph;
use floodq_common::{Move, Puzzle};

use crate::games::{Choice, FINISHES, FixedGame, FreeGame, Playable};
use crate::random::Random;
use floodq_search::Budget;

/// The games of each player.
const GAMES: usize = 100;

/// A slip picks at random among this many of the moves that look best.
const SLIP_CHOICES: usize = 3;

/// The effort, in bits, of a board whose difficulty is 0.5: about eight moves among six choices each.
const MIDDLE_EFFORT: f64 = 32.0;

#[derive(Clone, Copy)]
struct Player {
    slip_chance: f64,
    /// How many of the moves that look best it also judges by the move that could follow.
    looks_ahead_at: usize,
}

const CASUAL: Player = Player { slip_chance: 0.3, looks_ahead_at: 0 };
const CAREFUL: Player = Player { slip_chance: 0.1, looks_ahead_at: 6 };

pub(crate) struct Model {
    pub difficulty: f64,
    pub stars: [usize; 3],
}

/// How the players fare against the best `solution`, whose start they are given. `None` if the time runs out.
pub(crate) fn model(
    puzzle: &Puzzle,
    graph: &RegionGraph,
    solution: &[Move],
    seed: u64,
    budget: Budget,
) -> Option<Model> {
    let start = puzzle.start().and_then(|start| graph.region_at(solution.first().map_or(start, |step| step.cell())));
    let play = |player: Player, series: u64| {
        let random = &mut Random::new(seed, series);
        match start {
            Some(start) => player.play(&FixedGame::new(graph, start), random, budget),
            None => player.play(&FreeGame::new(graph), random, budget),
        }
    };
    let (casual, careful, best) = (play(CASUAL, 0)?, play(CAREFUL, 1)?, solution.len());

    // The share of games that miss a quota, over every quota from the optimum to a quarter more.
    let quotas = best.div_ceil(4) + 1;
    let lengths = || casual.lengths.iter().chain(&careful.lengths);
    let missed: usize = lengths().map(|length| length.saturating_sub(best).min(quotas)).sum();
    let miss_rate = missed as f64 / (2 * GAMES * quotas) as f64;
    // A person sees a short level through, however it misleads these players. So what counts first is how much there is
    // to decide: the moves before the last, each a bit and its choices. Misleading moves can double that.
    let bits_a_move = 1.0 + (casual.bits + careful.bits) / lengths().sum::<usize>().max(1) as f64;
    let effort = best.saturating_sub(1) as f64 * bits_a_move * (1.0 + miss_rate);
    let difficulty = (1000.0 * effort / (effort + MIDDLE_EFFORT)).round() / 1000.0;
    let two_stars = careful.lengths[GAMES / 2].max(best + 1);
    Some(Model { difficulty, stars: [best, two_stars, casual.lengths[GAMES * 3 / 4].max(two_stars + 1)] })
}

/// One player's games.
#[derive(Default)]
struct Record {
    /// The moves of each, fewest first.
    lengths: Vec<usize>,
    /// The sum, over all moves, of log2 of the choices. A move that floods the last of a color is no choice.
    bits: f64,
}

impl Player {
    fn play<G: Playable>(self, first: &G, random: &mut Random, budget: Budget) -> Option<Record> {
        let mut record = Record::default();
        let (mut game, mut imagined) = (first.clone(), first.clone());
        let (mut choices, mut next_choices) = (Vec::new(), Vec::new());
        for _ in 0..GAMES {
            game.clone_from(first);
            for moves in 0.. {
                game.list_choices(&mut choices);
                if choices.is_empty() {
                    record.lengths.push(moves + game.last_moves());
                    break;
                }
                // Among few choices, a move takes no longer than reading the clock.
                if (moves % 16 == 0 || choices.len() > 64) && budget.is_spent() {
                    return None;
                }
                random.shuffle(&mut choices);
                choices.sort_by_key(|choice| Reverse(choice.appeal));
                if choices[0].appeal < FINISHES {
                    record.bits += (choices.len() as f64).log2();
                }
                let with_next = |choice: &&Choice| {
                    imagined.clone_from(&game);
                    imagined.make(**choice);
                    imagined.list_choices(&mut next_choices);
                    let next = next_choices.iter().map(|next| next.appeal).max();
                    Reverse(next.map_or_else(|| u32::MAX - imagined.last_moves() as u32, |next| choice.appeal + next))
                };
                let choice = match random.chance(self.slip_chance) {
                    true => random.pick(&choices[..choices.len().min(SLIP_CHOICES)]),
                    false => *choices.iter().take(self.looks_ahead_at).min_by_key(with_next).unwrap_or(&choices[0]),
                };
                game.make(choice);
            }
        }
        record.lengths.sort_unstable();
        Some(record)
    }
}
