//! Makes one level by changing a board, and keeping each change that takes it no farther from the recipe.

use std::ops::ControlFlow;
use std::sync::Arc;

use floodq_common::Lattice;
use rayon::prelude::*;
use web_time::Instant;

use crate::canvas::Canvas;
use crate::error::{GenerateError, Misses};
use crate::filler;
use crate::geometry::Geometry;
use crate::level::Level;
use crate::noise::Noise;
use crate::random::Random;
use crate::recipe::{Recipe, Style, Symmetry};
use crate::shape::Paints;
use crate::shapes::Shapes;
use crate::size::Size;
use crate::span::Span;
use crate::symmetry::Orbits;
use crate::trial::{Design, Trial, Wanted};
use floodq_search::Solver;

/// After this many changes that came no nearer, a fresh board is more promising.
const SHAPES_RESTART: u64 = 300;
const NOISE_RESTART: u64 = 5000;

/// The regions that a board of shapes has at least, unless the recipe says or the board is small.
const MIN_REGIONS: usize = 16;

/// Those that shapes get unless the recipe says. A picture that is only flipped seems to lie on its side.
const USUAL_SYMMETRIES: [Symmetry; 4] = [Symmetry::Mirror, Symmetry::Both, Symmetry::Turn, Symmetry::QuarterTurn];

/// One level to make.
#[derive(Clone, Copy)]
pub(crate) struct Order {
    /// Its place in the series, from 0, which gives its size and colors.
    pub place: u64,
    /// The series of random numbers. Nothing else makes two levels of one order differ.
    pub series: u64,
    /// The length to aim at. After half of the tries or the time, any length in the recipe's range will do.
    pub length: Option<usize>,
    pub difficulty: Option<Span<f64>>,
    pub tries: u64,
}

impl Order {
    /// Packs and shapes spread their lengths evenly. Otherwise all levels would stop at the nearest end of the range.
    pub fn new(recipe: &Recipe, place: u64) -> Self {
        let is_spread = recipe.difficulty.is_none() && (recipe.pack || recipe.style == Style::Shapes);
        let largest = recipe.size_at(recipe.count - 1);
        let length = recipe.optimum.filter(|_| is_spread).and_then(|Span { min, max }| {
            let max = max?.min(largest.rows * largest.cols).max(min);
            if recipe.pack || largest != recipe.size_at(0) {
                return Some(recipe.grown(min, max, place));
            }
            // The lengths take turns from a random one, so that single boards of different seeds vary too.
            let lengths = max - min + 1;
            Some(min + (Random::new(recipe.seed, 0).below(lengths) + (place % lengths as u64) as usize) % lengths)
        });
        Self { place, series: place, length, difficulty: recipe.difficulty, tries: recipe.tries }
    }
}

/// Makes the levels of `orders`, one on each thread at a time, and hands them to `take` in order until that breaks.
///
/// In place of a level, `take` gets the misses if its tries or its time ran out.
pub(crate) fn make_levels(
    solver: &Solver,
    recipe: &Recipe,
    mut orders: impl Iterator<Item = Order>,
    mut take: impl FnMut(Order, Result<Level, Misses>) -> Result<ControlFlow<()>, GenerateError>,
) -> Result<(), GenerateError> {
    let mut latest: Option<Arc<Steering>> = None;
    loop {
        let mut batch = Vec::new();
        for order in orders.by_ref().take(solver.pool().map_or(1, |pool| pool.current_num_threads())) {
            let stage = (recipe.size_at(order.place), recipe.colors_at(order.place));
            let steering = match latest.take().filter(|steering| steering.stage == stage) {
                Some(steering) => steering,
                None => Arc::new(Steering::new(recipe, order.place)?),
            };
            batch.push((order, latest.insert(steering).clone()));
        }
        let levels: Vec<_> = match solver.pool().filter(|_| batch.len() > 1) {
            Some(pool) => {
                let solver = solver.clone().threads(1).memory_limit(solver.limits().1 / batch.len() as u64);
                pool.install(|| batch.par_iter().map(|(order, steering)| steering.level(&solver, order)).collect())
            }
            None if batch.is_empty() => return Ok(()),
            None => vec![batch[0].1.level(solver, &batch[0].0)],
        };
        for ((order, _), level) in batch.into_iter().zip(levels) {
            if take(order, level?)?.is_break() {
                return Ok(());
            }
        }
    }
}

/// What the levels of one size and number of colors share.
struct Steering<'a> {
    recipe: &'a Recipe,
    stage: (Size, usize),
    canvas: Canvas,
    /// Only shapes and symmetries need it.
    geometry: Option<Geometry>,
    /// The symmetries that a level may have.
    orbits: Vec<Orbits>,
}

impl<'a> Steering<'a> {
    fn new(recipe: &'a Recipe, place: u64) -> Result<Self, GenerateError> {
        let canvas = Canvas::new(recipe, place)?;
        let is_plain = recipe.style == Style::Noise && recipe.symmetry.is_none();
        let has_geometry = !is_plain && recipe.lattice != Some(Lattice::Graph);
        let geometry = has_geometry.then(|| Geometry::new(canvas.size, recipe.lattice)).transpose()?;
        let allowed = recipe.symmetry.map_or(USUAL_SYMMETRIES.to_vec(), |symmetry| vec![symmetry]).into_iter();
        let mut orbits: Vec<Orbits> =
            allowed.filter_map(|symmetry| Orbits::new(geometry.as_ref()?, symmetry)).collect();
        if orbits.is_empty() {
            if let Some(symmetry) = recipe.symmetry.filter(|_| has_geometry) {
                let (size, lattice) = (canvas.size, recipe.lattice.unwrap_or_default());
                let cause = format!("a board of {size} {lattice} has no {symmetry} symmetry");
                return Err(GenerateError::setting("symmetry", cause));
            }
            orbits.push(Orbits::none(canvas.cell_count()));
        }
        Ok(Self { recipe, stage: (recipe.size_at(place), recipe.colors_at(place)), canvas, geometry, orbits })
    }

    fn level(&self, solver: &Solver, order: &Order) -> Result<Result<Level, Misses>, GenerateError> {
        let recipe = self.recipe;
        let random = &mut Random::new(recipe.seed, order.series);
        let canvas = &self.canvas.with_edges(random);
        if recipe.is_for_two() {
            let began = Instant::now();
            let must_stop = || solver.is_stopped() || began.elapsed() > solver.limits().0;
            let level = filler::deal(recipe, canvas, random, must_stop);
            return if solver.is_stopped() { Err(GenerateError::Stopped) } else { Ok(level) };
        }
        let optimum = order.length.map(|length| Span::new(length, length)).or(recipe.optimum);
        let wanted = Wanted { optimum, regions: recipe.regions, difficulty: order.difficulty, tries: order.tries };
        let Some(geometry) = self.geometry.as_ref().filter(|_| recipe.style == Style::Shapes) else {
            let fresh = |random: &mut Random| Noise::new(canvas, &self.orbits[0], recipe.blanks, random);
            return self.climb(solver, wanted, NOISE_RESTART, random, fresh, Noise::changed);
        };
        // A move removes at most one color, so a short level cannot have them all.
        let most_moves = optimum.and_then(|optimum| optimum.max).unwrap_or(usize::MAX);
        let most_regions = recipe.regions.and_then(|regions| regions.max).unwrap_or(usize::MAX);
        let colors = &canvas.some_colors(most_moves.saturating_add(1).min(most_regions).max(2))[..];
        let unit = (canvas.cell_count().isqrt() / 16).max(1);
        let paints = |orbits| Paints { geometry, orbits, colors, blanks: recipe.blanks, unit };
        let paints: Vec<Paints> = self.orbits.iter().map(paints).collect();
        let fresh = |random: &mut Random| Shapes::new(canvas, &paints[random.below(paints.len())], random);
        let fewest = MIN_REGIONS.min(canvas.cell_count() / 12).min(most_moves.saturating_mul(3));
        let wanted = Wanted { regions: recipe.regions.or(Some(Span { min: fewest, max: None })), ..wanted };
        self.climb(solver, wanted, SHAPES_RESTART, random, fresh, |shapes, _, random| shapes.changed(random))
    }

    fn climb<D: Design>(
        &self,
        solver: &Solver,
        mut wanted: Wanted,
        restart_after: u64,
        random: &mut Random,
        fresh: impl Fn(&mut Random) -> D,
        changed: impl Fn(&D, &Trial, &mut Random) -> D,
    ) -> Result<Result<Level, Misses>, GenerateError> {
        let (began, (time_limit, _)) = (Instant::now(), solver.limits());
        let (mut misses, mut best, mut last_gain) = (Misses::default(), None::<(D, Trial)>, 0);
        loop {
            let tries = misses.total();
            let is_half_over = tries >= self.recipe.tries / 2 || began.elapsed() > time_limit / 2;
            if is_half_over && wanted.optimum != self.recipe.optimum {
                wanted.optimum = self.recipe.optimum;
                best = None;
            }
            best.take_if(|(_, trial)| trial.distance.is_infinite() || tries - last_gain > restart_after);
            let (design, to_beat) = match &best {
                Some((design, trial)) => (changed(design, trial, random), trial.distance),
                None => (fresh(random), f64::INFINITY),
            };
            let solver = solver.clone().time_limit(time_limit.saturating_sub(began.elapsed()));
            let trial = Trial::new(&solver, self.recipe, wanted, &design, to_beat)?;
            match trial.result {
                _ if solver.is_stopped() => return Err(GenerateError::Stopped),
                Ok(level) => return Ok(Ok(level)),
                Err(flaw) => misses.add(flaw),
            }
            if misses.total() >= wanted.tries || began.elapsed() > time_limit {
                return Ok(Err(misses));
            }
            if trial.distance < to_beat {
                last_gain = tries;
            }
            if trial.distance <= to_beat {
                best = Some((design, trial));
            }
        }
    }
}
