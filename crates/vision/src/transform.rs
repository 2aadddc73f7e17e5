//! Perspective maps (homographies) from one picture's pixels to another's.

use std::array::from_fn;

use crate::point::Point;

/// A perspective map, as the rows of a matrix that multiplies `[x, y, 1]`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform(pub [[f32; 3]; 3]);

impl Transform {
    pub const IDENTITY: Self = Self::scale(1.0, 1.0);

    pub const fn scale(x: f32, y: f32) -> Self {
        Self([[x, 0.0, 0.0], [0.0, y, 0.0], [0.0, 0.0, 1.0]])
    }

    pub const fn translate(right: f32, down: f32) -> Self {
        Self([[1.0, 0.0, right], [0.0, 1.0, down], [0.0, 0.0, 1.0]])
    }

    /// Clockwise, since y points down.
    pub fn rotate(radians: f32) -> Self {
        let (sin, cos) = radians.sin_cos();
        Self([[cos, -sin, 0.0], [sin, cos, 0.0], [0.0, 0.0, 1.0]])
    }

    /// Takes the unit square's corners, clockwise from the origin, to those of a convex quadrilateral.
    pub fn from_unit_square([a, b, c, d]: [Point; 4]) -> Self {
        let skew = Point::new(a.x - b.x + c.x - d.x, a.y - b.y + c.y - d.y);
        let [g, h] = skew.components([b, d].map(|corner| corner.plus(-c.x, -c.y)));
        Self([
            [b.x - a.x + g * b.x, d.x - a.x + h * d.x, a.x],
            [b.y - a.y + g * b.y, d.y - a.y + h * d.y, a.y],
            [g, h, 1.0],
        ])
    }

    pub fn apply(&self, point: Point) -> Point {
        let [x, y, depth] = self.0.map(|row| row[0] * point.x + row[1] * point.y + row[2]);
        Point::new(x / depth, y / depth)
    }

    /// How much it enlarges what lies at `point`.
    pub fn scale_at(&self, point: Point) -> f32 {
        let [here, right, below] = [point, point.plus(8.0, 0.0), point.plus(0.0, 8.0)].map(|point| self.apply(point));
        (here.distance(right) * here.distance(below)).sqrt() / 8.0
    }

    pub fn then(self, next: Self) -> Self {
        Self(from_fn(|row| from_fn(|col| (0..3).map(|inner| next.0[row][inner] * self.0[inner][col]).sum())))
    }

    /// By the adjugate matrix. Every multiple of a matrix is the same map, so the determinant is not needed.
    pub fn inverse(self) -> Self {
        let entry = |row: usize, col: usize| self.0[row % 3][col % 3];
        let cofactor = |row: usize, col: usize| {
            entry(row + 1, col + 1) * entry(row + 2, col + 2) - entry(row + 1, col + 2) * entry(row + 2, col + 1)
        };
        Self(from_fn(|row| from_fn(|col| cofactor(col, row))))
    }
}
