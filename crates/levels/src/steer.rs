//! Makes one level by changing a board, and keeping each change that takes it no farther from the recipe.

use floodq_common::Lattice;
use web_time::Instant;

use super::canvas::Canvas;
use super::error::{GenerateError, Misses};
use super::geometry::Geometry;
use super::level::Level;
use super::noise::Noise;
use super::random::Random;
use super::recipe::{Recipe, Size, Style, Symmetry};
use super::shape::Paints;
use super::shapes::Shapes;
use super::span::Span;
use super::symmetry::Orbits;
use super::trial::{Design, Trial, Wanted};
use floodq_search::Solver;

/// After this many changes that came no nearer, a fresh board is more promising.
const SHAPES_PATIENCE: u64 = 300;
const NOISE_PATIENCE: u64 = 5000;

/// A level aims at one length in its range for this many changes. Then any length in the range will do.
const AIMED_CHANGES: u64 = 1000;

/// The regions that a board of shapes has at least, unless the recipe says or the board is small.
const FEWEST_REGIONS: usize = 16;

/// Those that shapes get unless the recipe says. A picture that is only flipped seems to lie on its side.
const USUAL_SYMMETRIES: [Symmetry; 4] = [Symmetry::Mirror, Symmetry::Both, Symmetry::Turn, Symmetry::QuarterTurn];

pub(crate) struct Steering<'a> {
    recipe: &'a Recipe,
    canvas: &'a Canvas,
    /// Only shapes and symmetries need it.
    geometry: Option<Geometry>,
    /// The symmetries that a level may have.
    orbits: Vec<Orbits>,
}

impl<'a> Steering<'a> {
    pub fn new(recipe: &'a Recipe, canvas: &'a Canvas) -> Result<Self, GenerateError> {
        let is_plain = recipe.style == Style::Noise && recipe.symmetry.is_none();
        if is_plain || recipe.lattice == Some(Lattice::Graph) {
            return Ok(Self { recipe, canvas, geometry: None, orbits: vec![Orbits::none(canvas.cell_count())] });
        }
        let geometry = Geometry::new(canvas.size, recipe.lattice)?;
        let allowed = recipe.symmetry.map_or(USUAL_SYMMETRIES.to_vec(), |symmetry| vec![symmetry]).into_iter();
        let mut orbits: Vec<Orbits> = allowed.filter_map(|symmetry| Orbits::new(&geometry, symmetry)).collect();
        if let Some(symmetry) = recipe.symmetry.filter(|_| orbits.is_empty()) {
            let (Size { rows, cols }, lattice) = (canvas.size, recipe.lattice.unwrap_or_default());
            let cause = format!("a board of {rows}x{cols} {lattice} has no {} symmetry", symmetry.name());
            return Err(GenerateError::setting("symmetry", cause));
        }
        orbits.extend(orbits.is_empty().then(|| Orbits::none(canvas.cell_count())));
        Ok(Self { recipe, canvas, geometry: Some(geometry), orbits })
    }

    /// The level with this `number`, which depends on no other. Gives the misses if the tries or the time run out.
    pub fn level(&self, solver: &Solver, number: u64) -> Result<Result<Level, Misses>, GenerateError> {
        let (recipe, random) = (self.recipe, &mut Random::new(self.recipe.seed, number));
        let (canvas, optimum) = (&self.canvas.with_edges(random), self.aim(number, random));
        let Some(geometry) = self.geometry.as_ref().filter(|_| recipe.style == Style::Shapes) else {
            let fresh = |random: &mut Random| Noise::new(canvas, &self.orbits[0], recipe.blanks, random);
            let wanted = Wanted { optimum, regions: recipe.regions };
            return self.climb(solver, wanted, NOISE_PATIENCE, random, fresh, Noise::changed);
        };
        // A move removes at most one color, so a short level cannot have them all.
        let most_moves = optimum.and_then(|optimum| optimum.max).unwrap_or(usize::MAX);
        let most_regions = recipe.regions.and_then(|regions| regions.max).unwrap_or(usize::MAX);
        let colors = &canvas.some_colors(most_moves.saturating_add(1).min(most_regions).max(2))[..];
        let unit = (canvas.cell_count().isqrt() / 16).max(1);
        let paints = |orbits| Paints { geometry, orbits, colors, blanks: recipe.blanks, unit };
        let paints: Vec<Paints> = self.orbits.iter().map(paints).collect();
        let fresh = |random: &mut Random| Shapes::new(canvas, &paints[random.below(paints.len())], random);
        let fewest = FEWEST_REGIONS.min(canvas.cell_count() / 12).min(most_moves.saturating_mul(3));
        let wanted = Wanted { optimum, regions: recipe.regions.or(Some(Span { min: fewest, max: None })) };
        self.climb(solver, wanted, SHAPES_PATIENCE, random, fresh, |shapes, _, random| shapes.changed(random))
    }

    /// One length of the recipe's range, so that the levels do not all stop at its nearest end.
    fn aim(&self, number: u64, random: &mut Random) -> Option<Span<usize>> {
        let Recipe { optimum, difficulty, style, pack, count, .. } = *self.recipe;
        let is_spread = difficulty.is_none() && (pack || style == Style::Shapes);
        let Some(Span { min, max: Some(max) }) = optimum.filter(|_| is_spread) else { return optimum };
        let lengths = max.min(self.canvas.cell_count()).saturating_sub(min) + 1;
        let length =
            min + if pack { (number % count * lengths as u64 / count) as usize } else { random.below(lengths) };
        Some(Span::new(length, length))
    }

    fn climb<D: Design>(
        &self,
        solver: &Solver,
        mut wanted: Wanted,
        patience: u64,
        random: &mut Random,
        fresh: impl Fn(&mut Random) -> D,
        changed: impl Fn(&D, &Trial, &mut Random) -> D,
    ) -> Result<Result<Level, Misses>, GenerateError> {
        let (began, (time_limit, _)) = (Instant::now(), solver.limits());
        let (mut misses, mut best, mut last_gain) = (Misses::default(), None::<(D, Trial)>, 0);
        loop {
            let tries = misses.total();
            if tries == AIMED_CHANGES.min(self.recipe.tries / 2) && wanted.optimum != self.recipe.optimum {
                (wanted.optimum, best) = (self.recipe.optimum, None);
            }
            best.take_if(|(_, trial)| trial.distance.is_infinite() || tries - last_gain > patience);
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
            if misses.total() >= self.recipe.tries || began.elapsed() > time_limit {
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
