//! Two simulated players, whose games stand in for a person's. They are a model, and were fitted to nobody.

use std::cmp::Reverse;

use floodq_common::puzzle::RegionGraph;
use floodq_common::{Move, Puzzle};

use super::games::{Choice, FixedGame, FreeGame, Playable};
use super::random::Random;
use floodq_search::Budget;

/// The games of each player.
const GAMES: usize = 100;

/// A slip picks at random among this many of the moves that look best.
const SLIP_CHOICES: usize = 3;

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
    let lengths = |player: Player, series: u64| {
        let random = &mut Random::new(seed, series);
        let game = |_| match start {
            Some(start) => player.play(FixedGame::new(graph, start), random, budget),
            None => player.play(FreeGame::new(graph), random, budget),
        };
        let mut lengths = (0..GAMES).map(game).collect::<Option<Vec<usize>>>()?;
        lengths.sort_unstable();
        Some(lengths)
    };
    let (casual, careful, best) = (lengths(CASUAL, 0)?, lengths(CAREFUL, 1)?, solution.len());

    // The share of games that miss a quota, over every quota from the optimum to a quarter more.
    let quotas = best.div_ceil(4) + 1;
    let missed: usize = casual.iter().chain(&careful).map(|length| length.saturating_sub(best).min(quotas)).sum();
    let difficulty = (1000.0 * missed as f64 / (2 * GAMES * quotas) as f64).round() / 1000.0;
    let two_stars = careful[GAMES / 2].max(best + 1);
    Some(Model { difficulty, stars: [best, two_stars, casual[GAMES * 3 / 4].max(two_stars + 1)] })
}

impl Player {
    /// The moves of one game.
    fn play(self, mut game: impl Playable, random: &mut Random, budget: Budget) -> Option<usize> {
        for moves in 0.. {
            let mut choices = game.choices();
            if choices.is_empty() {
                return Some(moves + game.last_moves());
            }
            if budget.is_spent() {
                break;
            }
            random.shuffle(&mut choices);
            choices.sort_by_key(|choice| Reverse(choice.appeal));
            game = game.after(self.choose(&game, &choices, random));
        }
        None
    }

    /// `choices` has those that look best first.
    fn choose(self, game: &impl Playable, choices: &[Choice], random: &mut Random) -> Choice {
        if random.chance(self.slip_chance) {
            return random.pick(&choices[..choices.len().min(SLIP_CHOICES)]);
        }
        let with_next = |choice: &&Choice| {
            let after = game.after(**choice);
            let next = after.choices().iter().map(|next| next.appeal).max();
            Reverse(next.map_or_else(|| u32::MAX - after.last_moves() as u32, |next| choice.appeal + next))
        };
        *choices.iter().take(self.looks_ahead_at).min_by_key(with_next).unwrap_or(&choices[0])
    }
}
