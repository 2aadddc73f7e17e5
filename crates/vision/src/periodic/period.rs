//! Finds lattices by the shifts that map a picture's edges onto themselves.

use floodq_common::Lattice;

use super::thresholds::{EDGE_POINTS, MATCHES, MIN_REPEAT, ROW_STEPS, SMALLEST_PITCH, STILL_REPEATS, WIDTHS};
use crate::colors::lab::contrast;
use crate::edges::{EdgePoint, Edges};
use crate::grid::Grid;
use crate::hints::Size;
use crate::point::Point;
use crate::work_image::{Axis, WorkImage};
use crate::{stats, work};

pub struct Repeats<'a> {
    image: &'a WorkImage,
    edges: Edges,
    points: Vec<EdgePoint>,
}

impl<'a> Repeats<'a> {
    pub fn new(image: &'a WorkImage) -> Self {
        let edges = Edges::new(image);
        Self { image, points: edges.sample(EDGE_POINTS), edges }
    }

    /// Grids of squares or of hexagons that cover the image, and whose cells line up with its edges.
    pub fn grids(&self, lattice: Lattice) -> Vec<Grid> {
        let widths = self.peaks(Axis::X, 0, SMALLEST_PITCH, (self.image.width / 3).min(self.image.height / 2));
        let grid = |(width, strength): (f32, f32)| {
            let x = self.refined(Axis::X, width, strength);
            let aside = if lattice == Lattice::Hexagons { (x / 2.0).round() as usize } else { 0 };
            let [least, most] = ROW_STEPS.map(|step| (step * x) as usize);
            let &(height, strength) = self.peaks(Axis::Y, aside, least, most).first()?;
            // Hexagons are in line again after two rows.
            let pitch = Point::new(x, self.refined(Axis::Y, 2.0 * height, strength) / 2.0);
            self.centered(lattice, pitch, aside)
        };
        widths.into_iter().take(WIDTHS).filter_map(grid).collect()
    }

    /// How well the edge at `point` matches the one that is `right` and `down` of it, from 0 to 1.
    fn matches(&self, point: &EdgePoint, [right, down]: [usize; 2]) -> f32 {
        let [x, y] = self.edges.at(point.x + right, point.y + down);
        (x * point.normal[0] + y * point.normal[1]).powi(2)
    }

    /// The shifts along `axis` at which the edges match better than at those nearby, and by how much. Best first.
    fn peaks(&self, axis: Axis, aside: usize, least: usize, most: usize) -> Vec<(f32, f32)> {
        const NEAR: usize = 4;
        let first = least.saturating_sub(NEAR);
        let share = |shift: usize| {
            work::count(self.points.len());
            let sum: f32 = self.points.iter().map(|point| self.matches(point, axis.arrange(shift, aside))).sum();
            sum / self.points.len().max(1) as f32
        };
        let shares: Vec<_> = (first..=most + NEAR).map(share).collect();
        let peak = |(index, near): (usize, &[f32])| {
            let [before, here, after] = [near[NEAR - 1], near[NEAR], near[NEAR + 1]];
            let lowest = |side: &[f32]| side.iter().copied().fold(here, f32::min);
            let strength = here - lowest(&near[..NEAR]).max(lowest(&near[NEAR..]));
            let at = (first + index + NEAR) as f32 + 0.5 * (after - before) / (2.0 * here - before - after);
            (here > before && here >= after && strength > MIN_REPEAT).then_some((at, strength))
        };
        let mut peaks: Vec<_> = shares.windows(2 * NEAR + 1).enumerate().filter_map(peak).collect();
        peaks.sort_by(|one, other| other.1.total_cmp(&one.1));
        peaks
    }

    /// The period near `rough`, measured over as many cells as still repeat.
    fn refined(&self, axis: Axis, rough: f32, strength: f32) -> f32 {
        let mut period = rough;
        for times in [1.0, 2.0, 3.0, 5.0, 8.0, 13.0, 21.0, 34.0] {
            let expected = (period * times).round() as usize;
            match self.peaks(axis, 0, expected.saturating_sub(2), expected + 2).first() {
                Some(&(shift, own)) if own > STILL_REPEATS * strength => period = shift / times,
                _ => break,
            }
        }
        period
    }

    /// The grid of this pitch whose cells differ most from their neighbors. Then none of them straddles a border.
    fn centered(&self, lattice: Lattice, pitch: Point, aside: usize) -> Option<Grid> {
        let shifts = [[pitch.x.round() as usize, 0], [aside, pitch.y.round() as usize]];
        let repeats = |point: &&EdgePoint| shifts.iter().all(|&shift| self.matches(point, shift) > MATCHES);
        let on_board: Vec<_> = self.points.iter().filter(repeats).collect();
        let middle = |part: fn(&EdgePoint) -> usize| stats::median(on_board.iter().map(|point| part(point) as f32));
        let middle = Point::new(middle(|point| point.x), middle(|point| point.y));
        let extent =
            stats::median(on_board.iter().map(|point| middle.distance(Point::new(point.x as f32, point.y as f32))));
        let reach = (extent / pitch.x).clamp(2.0, 7.0) as i32;

        let stagger = if lattice == Lattice::Hexagons { 0.5 } else { 0.0 };
        let variety = |center: &Point| -> f32 {
            let color = |col: i32, row: i32| {
                let at = center.plus((col as f32 + stagger * (row & 1) as f32) * pitch.x, row as f32 * pitch.y);
                self.image.mean_around(at, Point::new(0.45 * pitch.x, 0.45 * pitch.y))
            };
            let step = |col, row| Some(contrast(color(col, row)?, color(col + 1, row)?).powi(2));
            (-reach..=reach).flat_map(|row| (-reach..=reach).filter_map(move |col| step(col, row))).sum()
        };
        let mut center = middle;
        for (step, count) in [(1.0 / 8.0, 4), (1.0 / 32.0, 3)] {
            let offsets = || (-count..=count).map(move |index| index as f32 * step);
            let tried = offsets().flat_map(|y| offsets().map(move |x| center.plus(x * pitch.x, y * pitch.y)));
            center = stats::best(tried, variety)?;
        }
        let size = Size::new(
            (self.image.height as f32 / pitch.y) as usize + 4,
            (self.image.width as f32 / pitch.x) as usize + 3,
        );
        let first = Grid::new(lattice, size, Point::default(), pitch).center(Default::default());
        let start = |at: f32, period: f32| at.rem_euclid(period) - period;
        let origin = Point::new(start(center.x, pitch.x) - first.x, start(center.y, 2.0 * pitch.y) - first.y);
        Some(Grid::new(lattice, size, origin, pitch))
    }
}
