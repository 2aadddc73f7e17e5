//! A level pack: no two levels alike, in an order that a game can ship.

use std::collections::HashSet;
use std::ops::ControlFlow;

use floodq_common::colors::shades;
use floodq_common::puzzle::RegionGraph;
use floodq_common::{Puzzle, Swatch};
use floodq_search::Solver;

use crate::error::{Flaw, GenerateError, Misses};
use crate::fingerprint::fingerprint;
use crate::level::Level;
use crate::recipe::Recipe;
use crate::span::Span;
use crate::steer::{Order, make_levels};

/// After this many repeats in a row, a pack has nearly all the levels that its recipe allows.
const MAX_REPEATS: u64 = 200;
/// After this many repeats in one place, its length has few levels, and any length in the range will do.
const AIMED_ATTEMPTS: u64 = 5;
/// The boards tried for a level that is to take the place of one that is out of order.
const REMAKE_TRIES: u64 = 4000;

pub(crate) struct Pack<'a> {
    recipe: &'a Recipe,
    /// Each with its place in the recipe, which gave its size and colors.
    levels: Vec<(u64, Level)>,
    ids: HashSet<String>,
}

impl<'a> Pack<'a> {
    pub fn new(recipe: &'a Recipe) -> Self {
        Self { recipe, levels: Vec::new(), ids: HashSet::new() }
    }

    /// Makes a level for each place. After an error, those made so far remain.
    pub fn fill(&mut self, solver: &Solver) -> Result<(), GenerateError> {
        let recipe = self.recipe;
        let mut open: Vec<u64> = (0..recipe.count).collect();
        let mut repeats = Misses::default();
        let mut attempt = 0;
        while !open.is_empty() {
            let orders = std::mem::take(&mut open).into_iter().map(|place| {
                let order = Order { series: place + attempt * recipe.count, ..Order::new(recipe, place) };
                if attempt < AIMED_ATTEMPTS { order } else { Order { length: None, ..order } }
            });
            make_levels(solver, recipe, orders, |order, level| {
                let level = level.map_err(|misses| misses.give_up(recipe, self.levels.len() as u64))?;
                if let Some(level) = self.unless_repeated(level) {
                    self.levels.push((order.place, level));
                    repeats = Misses::default();
                    return Ok(ControlFlow::Continue(()));
                }
                open.push(order.place);
                if order.length.is_none() {
                    repeats.add(Flaw::Repeated);
                }
                match repeats.total() < MAX_REPEATS.min(recipe.tries) {
                    true => Ok(ControlFlow::Continue(())),
                    false => Err(repeats.give_up(recipe, self.levels.len() as u64)),
                }
            })?;
            attempt += 1;
        }
        self.remake_misfits(solver, attempt)
    }

    /// The levels in rising difficulty.
    pub fn into_levels(mut self) -> impl Iterator<Item = Level> {
        self.levels.sort_by(|a, b| difficulty(&a.1).total_cmp(&difficulty(&b.1)).then(a.1.length.cmp(&b.1.length)));
        self.levels.into_iter().map(|(_, level)| level)
    }

    /// Makes the order by difficulty also the order by length, size and colors.
    ///
    /// Levels that share those three are a stage. The pack's difficulties, sorted, are dealt out to the stages in turn.
    /// A level outside its stage's share is too easy or too hard for its length, and is made again.
    fn remake_misfits(&mut self, solver: &Solver, attempt: u64) -> Result<(), GenerateError> {
        let recipe = self.recipe;
        let stage = |(place, level): &(u64, Level)| {
            let size = recipe.size_at(*place);
            (level.length, size.rows, size.cols, recipe.colors_at(*place))
        };
        self.levels.sort_by_key(stage);
        let mut sorted: Vec<f64> = self.levels.iter().map(|(_, level)| difficulty(level)).collect();
        sorted.sort_by(f64::total_cmp);
        let border = |rank: usize| Some(sorted.get(rank.checked_sub(1)?)?.midpoint(*sorted.get(rank)?));
        let whole = recipe.difficulty.unwrap_or(Span::new(0.0, 1.0));

        let mut orders = Vec::new();
        let mut rank = 0;
        for levels in self.levels.chunk_by(|a, b| stage(a) == stage(b)) {
            let share = Span { min: border(rank).unwrap_or(whole.min), max: border(rank + levels.len()).or(whole.max) };
            rank += levels.len();
            for (place, level) in levels.iter().filter(|(_, level)| !share.contains(difficulty(level))) {
                let (series, tries) = (place + attempt * recipe.count, REMAKE_TRIES.min(recipe.tries));
                orders.push(Order { place: *place, series, length: level.length, difficulty: Some(share), tries });
            }
        }
        make_levels(solver, recipe, orders.into_iter(), |order, level| {
            let fitting = level.ok().filter(|level| level.length == order.length);
            if let Some(level) = fitting.and_then(|level| self.unless_repeated(level))
                && let Some((_, misfit)) = self.levels.iter_mut().find(|(place, _)| *place == order.place)
            {
                *misfit = level;
            }
            Ok(ControlFlow::Continue(()))
        })
    }

    /// The level with its id and a shade for each color, unless the pack has one like it.
    fn unless_repeated(&mut self, mut level: Level) -> Option<Level> {
        let puzzle = Puzzle::new(&level.board).ok()?;
        // An id has 12 digits, and those alone must differ.
        let id = format!("{:012x}", fingerprint(&RegionGraph::new(&puzzle)) >> 16);
        for (&color, shade) in puzzle.colors().iter().zip(shades(&puzzle)) {
            level.board.palette.entry(color).or_insert_with(|| Swatch::new(None, Some(shade)));
        }
        level.id = Some(id.clone());
        self.ids.insert(id).then_some(level)
    }
}

fn difficulty(level: &Level) -> f64 {
    level.difficulty.unwrap_or_default()
}
