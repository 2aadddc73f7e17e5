//! Straightens a picture that is tilted, or a photograph that was taken at an angle.
//!
//! The edges of squares run in two directions, and those of triangles and hexagons in three. Each family of edges
//! meets in a vanishing point. Sending those points to infinity, in the right directions, makes the board upright.
//! This needs none of the board's corners, which a flooded region or a bezel may hide.

mod family;
mod thresholds;

use std::f32::consts::{FRAC_PI_2, FRAC_PI_3, FRAC_PI_6};

use self::family::{Edge, Family};
use self::thresholds::{EDGE_POINTS, MAX_CHANGE, MAX_TURN, MIN_ORDER, SEARCH_PIXELS, UPRIGHT};
use crate::edges::Edges;
use crate::hints::Crop;
use crate::picture::Picture;
use crate::point::{self, Point};
use crate::stats;
use crate::transform::Transform;
use crate::view::{MAX_PIXELS, View};
use crate::work_image::WorkImage;

/// The directions that the edges of an upright board have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Directions {
    Two,
    /// One of them is vertical, as in Kami 2.
    Three,
    /// One of them is horizontal.
    ThreeSideways,
}

/// The edges of a picture, and the directions that they may have had before it was tilted.
pub struct Tilts {
    area: Crop,
    edges: Vec<Edge>,
    /// From the units of `edges` to the picture.
    middle: Point,
    unit: f32,
    /// The pixels of the reduced image in a unit.
    resolution: f32,
}

/// One way to straighten a picture.
pub struct Straightening {
    pub directions: Directions,
    /// Whether the picture differs from what this makes of it.
    pub is_tilted: bool,
    /// To pixels from the middle of the edges.
    from_picture: Transform,
    area: Crop,
}

impl Tilts {
    pub fn new(picture: &Picture, area: Crop) -> Self {
        let image = WorkImage::within(picture, area, SEARCH_PIXELS);
        let points = Edges::new(&image).sample(EDGE_POINTS);
        let places: Vec<_> =
            points.iter().map(|point| Point::new(point.x as f32 + 0.5, point.y as f32 + 0.5)).collect();
        let middle = point::mean(&places);
        let resolution = places.iter().map(|place| place.distance(middle)).fold(1.0, f32::max);
        let edge = |(at, normal): (&Point, [f32; 2])| Edge {
            at: Point::new((at.x - middle.x) / resolution, (at.y - middle.y) / resolution),
            angle: normal[1].atan2(normal[0]),
            weight: normal[0].hypot(normal[1]).powi(2),
        };
        let edges = places.iter().zip(points.iter().map(|point| point.normal)).map(edge).collect();
        Self {
            area,
            edges,
            middle: image.point_in_picture(middle),
            unit: resolution * image.reduction as f32,
            resolution,
        }
    }

    /// The ways to straighten the picture, likeliest first.
    pub fn straightenings(&self) -> impl Iterator<Item = Straightening> {
        let mut orders = [4.0, 6.0].map(|folds| (folds, self.order(folds)));
        orders.sort_by(|one, other| other.1.0.total_cmp(&one.1.0));
        let least = MIN_ORDER.max(0.15 * orders[0].1.0);
        orders.into_iter().filter(move |order| order.1.0 > least).filter_map(|(folds, (_, angle))| match angle {
            _ if folds == 4.0 => self.straighten(Directions::Two, angle, 0.0),
            _ if angle.abs() <= FRAC_PI_6 / 2.0 => self.straighten(Directions::Three, angle, 0.0),
            _ => self.straighten(Directions::ThreeSideways, angle, FRAC_PI_6.copysign(angle)),
        })
    }

    /// How strongly the edges favor `folds` evenly spaced normals, and the angle of the one nearest to level.
    fn order(&self, folds: f32) -> (f32, f32) {
        let sum = |part: &dyn Fn(f32) -> f32| {
            self.edges.iter().map(|edge| edge.weight * part(folds * edge.angle)).sum::<f32>()
        };
        let (sine, cosine) = (sum(&f32::sin), sum(&f32::cos));
        (sine.hypot(cosine) / sum(&|_| 1.0).max(1.0), sine.atan2(cosine) / folds)
    }

    /// The map that takes the families of edges from about `angle` to exactly `upright`.
    fn straighten(&self, directions: Directions, angle: f32, upright: f32) -> Option<Straightening> {
        let offsets: &[f32] =
            if directions == Directions::Two { &[0.0, FRAC_PI_2] } else { &[0.0, FRAC_PI_3, -FRAC_PI_3] };
        if (angle - upright).abs() > MAX_TURN.to_radians() {
            return None;
        }
        let find = |offset: &f32| family::find(&self.edges, angle + offset, self.resolution);
        let families: Vec<_> = offsets.iter().map(find).collect::<Option<_>>()?;
        let goals: Vec<_> =
            offsets.iter().map(|offset| (upright + offset).sin_cos()).map(|(sin, cos)| Point::new(-sin, cos)).collect();

        // Two directions fix the map but for the scale along each. A third, which is their sum in some proportion,
        // fixes that too.
        let (seen, goal) = ([families[0].direction, families[1].direction], [goals[0], goals[1]]);
        let scales = families.get(2).map_or([1.0; 2], |third| {
            let (seen, goal) = (third.direction.components(seen), goals[2].components(goal));
            [goal[0] / seen[0], goal[1] / seen[1]]
        });
        let image_of = |vector: Point| {
            let [one, other] = vector.components(seen);
            let [one, other] = [one * scales[0], other * scales[1]];
            Point::new(one * goal[0].x + other * goal[1].x, one * goal[0].y + other * goal[1].y)
        };
        let (right, down) = (image_of(Point::new(1.0, 0.0)), image_of(Point::new(0.0, 1.0)));
        let (scale, horizon) = (right.cross(down).sqrt().recip(), horizon(&families));
        let matrix = [
            [right.x * scale, down.x * scale, 0.0],
            [right.y * scale, down.y * scale, 0.0],
            [horizon.x, horizon.y, 1.0],
        ];
        let change = [matrix[0][0] - 1.0, matrix[0][1], matrix[1][0], matrix[1][1] - 1.0, horizon.x, horizon.y];
        if !change.iter().all(|part| part.abs() < MAX_CHANGE) {
            return None;
        }
        let from_picture = Transform::translate(-self.middle.x, -self.middle.y)
            .then(Transform::scale(self.unit.recip(), self.unit.recip()))
            .then(Transform(matrix))
            .then(Transform::scale(self.unit, self.unit));
        let is_tilted = change.iter().any(|part| part.abs() > UPRIGHT);
        Some(Straightening { directions, is_tilted, from_picture, area: self.area })
    }
}

impl Straightening {
    /// The picture straightened, and then turned clockwise by so many quarters.
    pub fn view(&self, picture: &Picture, quarters: i8) -> View {
        let from_picture = self.from_picture.then(Transform::rotate(f32::from(quarters) * FRAC_PI_2));
        // Near the horizon, a little of the picture would take up all of the view.
        let far = self.area.width.max(self.area.height) as f32;
        let near = |at: Point| Point::new(at.x.clamp(-far, far), at.y.clamp(-far, far));
        let [start, end] = point::extremes(self.area.corners().map(|corner| near(from_picture.apply(corner))));
        let (width, height) = (end.x - start.x, end.y - start.y);
        let scale = (MAX_PIXELS / (width * height)).sqrt().min(1.0);
        let to_view = from_picture.then(Transform::translate(-start.x, -start.y)).then(Transform::scale(scale, scale));
        let rim = point::sides(&self.area.corners())
            .flat_map(|(from, to)| (0..20).map(move |step| from.toward(to, step as f32 / 20.0)))
            .collect::<Vec<_>>();
        let rim = picture.pixels_at(rim);
        let page = [0, 1, 2].map(|channel| stats::median(rim.iter().map(|pixel| f32::from(pixel[channel]))) as u8);
        View::new(picture, self.area, to_view.inverse(), [width, height].map(|length| (length * scale) as u32), page)
    }
}

/// The line `1 + horizon · point = 0`, on which the families' vanishing points lie, by least squares.
fn horizon(families: &[Family]) -> Point {
    let sum = |term: &dyn Fn(&Family) -> Point| {
        families.iter().fold(Point::default(), |sum, family| {
            let (term, weight) = (term(family), family.sharpness.sqrt());
            sum.plus(term.x * weight, term.y * weight)
        })
    };
    let scaled = |family: &Family, by: f32| Point::new(family.direction.x * by, family.direction.y * by);
    let columns =
        [sum(&|family| scaled(family, family.direction.x)), sum(&|family| scaled(family, family.direction.y))];
    let [x, y] = sum(&|family| scaled(family, family.convergence)).components(columns);
    Point::new(x, y)
}
