//! Points and polygons.

/// A place in a picture, in pixels from its top left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    /// Pixels from the left.
    pub x: f32,
    /// Pixels from the top.
    pub y: f32,
}

impl Point {
    /// The point at `x` and `y`.
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    /// The point that is `share` of the way to `other`.
    pub(crate) fn toward(self, other: Self, share: f32) -> Self {
        Self::new(self.x + (other.x - self.x) * share, self.y + (other.y - self.y) * share)
    }

    pub(crate) fn plus(self, x: f32, y: f32) -> Self {
        Self::new(self.x + x, self.y + y)
    }

    /// How much of each of two vectors makes up this one.
    pub(crate) fn components(self, [one, other]: [Self; 2]) -> [f32; 2] {
        [self.cross(other), one.cross(self)].map(|area| area / one.cross(other))
    }

    pub(crate) fn cross(self, other: Self) -> f32 {
        self.x * other.y - self.y * other.x
    }

    pub(crate) fn distance(self, other: Self) -> f32 {
        (self.x - other.x).hypot(self.y - other.y)
    }
}

/// The mean of some points.
pub fn mean(points: &[Point]) -> Point {
    let sum = points.iter().fold(Point::default(), |sum, point| sum.plus(point.x, point.y));
    Point::new(sum.x / points.len() as f32, sum.y / points.len() as f32)
}

/// The top left and bottom right corners of the box around some points.
pub fn extremes(points: impl IntoIterator<Item = Point>) -> [Point; 2] {
    let none = [Point::new(f32::MAX, f32::MAX), Point::new(f32::MIN, f32::MIN)];
    points.into_iter().fold(none, |[low, high], Point { x, y }| {
        [Point::new(low.x.min(x), low.y.min(y)), Point::new(high.x.max(x), high.y.max(y))]
    })
}

/// Each corner of a polygon, with the next.
pub fn sides(polygon: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1))
}

/// The part of a convex polygon where `depth`, a linear function, is not negative.
pub fn clip(polygon: &[Point], depth: impl Fn(Point) -> f32) -> Vec<Point> {
    let mut kept = Vec::new();
    for (from, to) in sides(polygon) {
        let (here, there) = (depth(from), depth(to));
        kept.extend((here >= 0.0).then_some(from));
        kept.extend((here * there < 0.0).then(|| from.toward(to, here / (here - there))));
    }
    kept
}

/// Positive if `at` lies to the right of a side as one walks along it, with y pointing down.
pub fn side_of((from, to): (Point, Point), at: Point) -> f32 {
    (to.x - from.x) * (at.y - from.y) - (to.y - from.y) * (at.x - from.x)
}

/// The corners of a box, clockwise from the top left.
pub fn rectangle([start, end]: [Point; 2]) -> [Point; 4] {
    [start, Point::new(end.x, start.y), end, Point::new(start.x, end.y)]
}
