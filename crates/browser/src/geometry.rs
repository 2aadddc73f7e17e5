//! Places in the browser's window, where one CSS pixel is one pixel of a screenshot.

use floodq_vision::{self as vision, Crop, Geometry, Picture};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Point {
    pub x: f32,
    pub y: f32,
}

impl Point {
    pub fn plus(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }

    pub fn distance(self, other: Self) -> f32 {
        (self.x - other.x).hypot(self.y - other.y)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Rect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Rect {
    pub fn around(center: Point, side: f32) -> Self {
        Self { x: center.x, y: center.y, width: 0.0, height: 0.0 }.grown(side / 2.0)
    }

    pub fn moved(self, by: Point) -> Self {
        Self { x: self.x + by.x, y: self.y + by.y, ..self }
    }

    pub fn right(self) -> f32 {
        self.x + self.width
    }

    pub fn bottom(self) -> f32 {
        self.y + self.height
    }

    pub fn area(self) -> f32 {
        self.width * self.height
    }

    pub fn center(self) -> Point {
        Point { x: self.x + self.width / 2.0, y: self.y + self.height / 2.0 }
    }

    pub fn contains(self, point: Point) -> bool {
        (self.x..self.right()).contains(&point.x) && (self.y..self.bottom()).contains(&point.y)
    }

    pub fn grown(self, by: f32) -> Self {
        Self { x: self.x - by, y: self.y - by, width: self.width + 2.0 * by, height: self.height + 2.0 * by }
    }

    /// What both cover, which may have no area.
    pub fn intersection(self, other: Self) -> Self {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let (right, bottom) = (self.right().min(other.right()), self.bottom().min(other.bottom()));
        Self { x, y, width: (right - x).max(0.0), height: (bottom - y).max(0.0) }
    }

    /// The share of this rectangle that `other` covers.
    pub fn share_in(self, other: Self) -> f32 {
        self.intersection(other).area() / self.area().max(1.0)
    }
}

impl From<&Picture> for Rect {
    fn from(frame: &Picture) -> Self {
        Crop::new(0, 0, frame.width(), frame.height()).into()
    }
}

impl From<Crop> for Rect {
    fn from(Crop { x, y, width, height }: Crop) -> Self {
        Self { x: x as f32, y: y as f32, width: width as f32, height: height as f32 }
    }
}

impl From<Rect> for Crop {
    fn from(rect: Rect) -> Self {
        let [x, y, width, height] = [rect.x, rect.y, rect.width, rect.height].map(|value| value.round() as u32);
        Self::new(x, y, width, height)
    }
}

impl From<vision::Point> for Point {
    fn from(vision::Point { x, y }: vision::Point) -> Self {
        Self { x, y }
    }
}

/// The side of a square with the area of one cell.
pub(super) fn cell_side(geometry: &Geometry) -> f32 {
    let size = geometry.size();
    (Rect::from(geometry.bounds()).area() / (size.rows * size.cols) as f32).sqrt()
}
