//! Measures of polygons.

/// `[x, y]`, with y downward.
pub(super) type Point = [f32; 2];

const SCAN_LINES: u8 = 9;

fn sides(corners: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

pub(super) fn area(corners: &[Point]) -> f32 {
    let [left, top] = corners[0];
    let doubled = sides(corners).map(|([x0, y0], [x1, y1])| (x0 - left) * (y1 - top) - (x1 - left) * (y0 - top));
    doubled.sum::<f32>().abs() / 2.0
}

pub(super) fn mean(corners: &[Point]) -> Point {
    [0, 1].map(|axis| corners.iter().map(|corner| corner[axis]).sum::<f32>() / corners.len() as f32)
}

/// The least and the greatest x and y.
pub(super) fn bounds(points: impl Iterator<Item = Point>) -> [Point; 2] {
    points.fold([[f32::MAX; 2], [f32::MIN; 2]], |[least, most], [x, y]| {
        [[least[0].min(x), least[1].min(y)], [most[0].max(x), most[1].max(y)]]
    })
}

/// A point well inside `outer` and outside its `holes`. The mean of a ring's or a crescent's corners is neither.
pub(super) fn inner_point(outer: &[Point], holes: &[Vec<Point>]) -> Point {
    let [[_, top], [_, bottom]] = bounds(outer.iter().copied());
    let all_sides = || sides(outer).chain(holes.iter().flat_map(|hole| sides(hole)));
    let middles = (0..SCAN_LINES).filter_map(|line| {
        let y = top + (bottom - top) * (f32::from(line) + 0.5) / f32::from(SCAN_LINES);
        let crossing = all_sides().filter(|(from, to)| (from[1] > y) != (to[1] > y));
        let mut xs: Vec<f32> = crossing.map(|([x0, y0], [x1, y1])| x0 + (y - y0) / (y1 - y0) * (x1 - x0)).collect();
        xs.sort_by(f32::total_cmp);
        let widest = xs.chunks_exact(2).max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])))?;
        Some([(widest[0] + widest[1]) / 2.0, y])
    });
    let clearance = |point: Point| all_sides().map(|side| distance(point, side)).fold(f32::MAX, f32::min);
    let best = middles.map(|point| (clearance(point), point)).max_by(|a, b| a.0.total_cmp(&b.0));
    best.map_or_else(|| mean(outer), |(_, point)| point)
}

fn distance([x, y]: Point, ([x0, y0], [x1, y1]): (Point, Point)) -> f32 {
    let (across, down) = (x1 - x0, y1 - y0);
    let along = ((x - x0) * across + (y - y0) * down) / (across * across + down * down).max(f32::MIN_POSITIVE);
    let along = along.clamp(0.0, 1.0);
    (x0 + along * across - x).hypot(y0 + along * down - y)
}
