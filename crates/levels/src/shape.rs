//! One shape of a board: rings of color around a point or a line.

use floodq_common::puzzle::BLANK;

use crate::geometry::{Geometry, Point, distance};
use crate::random::Random;
use crate::symmetry::Orbits;

/// The outline of a shape's rings. Some differ between lattices of two axes and of three.
#[derive(Clone, Copy, PartialEq)]
enum Outline {
    /// A square or a hexagon.
    Polygon,
    /// A diamond or a triangle.
    Pointed,
    /// A cross or a star of six points.
    Star,
    /// A rectangle or a parallelogram.
    Box,
    /// A straight band across the board.
    Band,
    /// A band with one bend.
    Chevron,
    /// Two discs that run into each other.
    Blob,
}

/// As often as each should be drawn.
const OUTLINES: [Outline; 13] = {
    use Outline::*;
    [Polygon, Polygon, Polygon, Polygon, Pointed, Pointed, Star, Box, Box, Band, Band, Chevron, Blob]
};

const MAX_RINGS: usize = 4;

/// What shapes are drawn on and with. Lengths count `unit` strips, so that a larger board gets larger shapes.
pub(crate) struct Paints<'a> {
    pub geometry: &'a Geometry,
    pub orbits: &'a Orbits,
    pub colors: &'a [char],
    pub blanks: f64,
    pub unit: usize,
}

#[derive(Clone)]
pub(crate) struct Shape {
    outline: Outline,
    center: Point,
    /// The first axis, and whether it is turned around.
    facing: (usize, bool),
    /// How much longer than wide the outline is.
    stretch: usize,
    /// The radius of the middle, which is left as it was if `is_hollow`.
    core: usize,
    is_hollow: bool,
    ring_width: usize,
    /// The middle's color, and then each ring's.
    colors: Vec<char>,
}

impl Shape {
    pub fn new(paints: &Paints, random: &mut Random) -> Self {
        let outline = random.pick(&OUTLINES);
        let is_line = matches!(outline, Outline::Band | Outline::Chevron);
        let mut shape = Self {
            outline,
            center: random_center(paints.geometry, random),
            facing: (random.below(paints.geometry.axes.len()), random.chance(0.5)),
            stretch: random.within(1..=3),
            core: if is_line { 1 } else { random.pick(&[1, 1, 2, 2, 3]) },
            is_hollow: !is_line && random.chance(0.2),
            ring_width: random.pick(&[1, 1, 1, 2]),
            colors: Vec::new(),
        };
        let rings = random.within(usize::from(shape.is_hollow)..=if is_line { 1 } else { 2 });
        (0..=rings).for_each(|_| shape.add_color(paints, random));
        shape
    }

    fn add_color(&mut self, paints: &Paints, random: &mut Random) {
        let others = Vec::from_iter(paints.colors.iter().copied().filter(|color| Some(color) != self.colors.last()));
        self.colors.push(if random.chance(paints.blanks) { BLANK } else { random.pick(&others) });
    }

    /// Makes one small change.
    pub fn change(&mut self, paints: &Paints, random: &mut Random) {
        match random.below(7) {
            0 if self.colors.len() <= MAX_RINGS => self.add_color(paints, random),
            1 if self.colors.len() > 1 + usize::from(self.is_hollow) => drop(self.colors.pop()),
            2 => self.core = if self.core > 1 && random.chance(0.6) { self.core - 1 } else { self.core + 1 },
            3 => self.center = random_center(paints.geometry, random),
            4 => *self = Self { center: self.center, colors: self.colors.clone(), ..Self::new(paints, random) },
            _ => {
                let ring = random.below(self.colors.len());
                self.colors[ring] = random.pick(paints.colors);
            }
        }
    }

    /// Paints the shape and its images under the symmetry. Where they overlap, their rings join.
    pub fn paint(&self, paints: &Paints, cells: &mut [char]) {
        let mut radii = vec![f32::MAX; cells.len()];
        for (&center, &orbit) in paints.geometry.centers.iter().zip(&paints.orbits.0) {
            radii[orbit] = radii[orbit].min(self.radius(paints, center));
        }
        for (cell, &orbit) in cells.iter_mut().zip(&paints.orbits.0) {
            let ring = match (radii[orbit] as usize / paints.unit).checked_sub(self.core) {
                None if self.is_hollow => continue,
                None => 0,
                Some(beyond) => 1 + beyond / self.ring_width,
            };
            *cell = self.colors.get(ring).copied().unwrap_or(*cell);
        }
    }

    /// The size, in strips, of the outline that runs through the cell with this `center`.
    fn radius(&self, paints: &Paints, center: Point) -> f32 {
        let (axes, stretch) = (&paints.geometry.axes, (self.stretch * paints.unit) as f32);
        let (first, sign) = (self.facing.0, if self.facing.1 { -1.0 } else { 1.0 });
        // Cells are taken to lie in the middle of their strips, so that borders run straight along the lattice.
        let offset = |axis: usize| {
            let axis = &axes[(first + axis) % axes.len()];
            sign * (axis.position(center).floor() + 0.5 - (2.0 * axis.position(self.center)).round() / 2.0)
        };
        let (a, b, c) = (offset(0), offset(1), offset(2));
        match (self.outline, axes.len()) {
            (Outline::Polygon, _) => a.abs().max(b.abs()).max(c.abs()),
            // Squares that meet only at corners do not touch, so slanted rings must be twice as thick.
            (Outline::Pointed, 2) => (a.abs() + b.abs()) / 2.0,
            (Outline::Pointed, _) => a.max(b).max(c),
            (Outline::Star, 2) => a.abs().min(b.abs()).max(a.abs().max(b.abs()) - stretch),
            (Outline::Star, _) => a.max(b).max(c).min(-a.min(b).min(c)),
            (Outline::Box, _) => (a.abs() - stretch).max(b.abs()),
            (Outline::Band, 2) if self.facing.1 => (if first == 0 { a + b } else { a - b }).abs() / 2.0,
            (Outline::Band, _) => a.abs(),
            (Outline::Chevron, _) => a.max(b).abs(),
            (Outline::Blob, _) => {
                let other = [self.center[0] + sign * stretch, self.center[1] + first as f32 * stretch];
                distance(center, self.center).min(distance(center, other)) / 1.5
            }
        }
    }
}

/// Shapes look most deliberate in the middle of the board, or on one of its middle lines.
fn random_center(geometry: &Geometry, random: &mut Random) -> Point {
    let ([x, y], [middle_x, middle_y]) = (random.pick(&geometry.corners), geometry.middle);
    let wanted = random.pick(&[[x, y], [x, y], [middle_x, y], [middle_x, y], [x, middle_y], geometry.middle]);
    geometry.corners[Geometry::nearest(&geometry.corners, wanted)]
}
