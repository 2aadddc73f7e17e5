//! The colors of the cells of one geometry, and how sure they are.

use std::collections::BTreeSet;

use floodq_common::{Cell, Lattice};

use super::cluster::{Cluster, Clustering, DISTINCT};
use super::color::{Lab, contrast};
use super::doubt::Doubt;
use super::sample::{self, Shade};
use super::{Geometry, Picture, Point, light, stats, strays};

/// Colors closer than this are hard to tell apart, so a game is unlikely to use both.
pub const CLOSE_COLORS: f32 = 8.0;
/// The farthest that a highlight under the pointer moves a color.
pub const HIGHLIGHT: f32 = 30.0;
/// With more spread than this, the light may be uneven.
const FLAT: f32 = 1.5;

/// One of a board's colors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color {
    pub shade: Shade,
    /// The usual distance of its cells from `shade`.
    pub spread: f32,
}

/// A board as seen through one geometry.
#[derive(Clone, Debug)]
pub struct Sight {
    pub geometry: Geometry,
    /// Row by row: an index into `colors`, or blank.
    pub cells: Vec<Option<usize>>,
    pub colors: Vec<Color>,
    pub doubtful: BTreeSet<Cell>,
    pub doubts: Vec<Doubt>,
    /// The distance between the closest two colors, in spreads.
    pub separation: f32,
}

impl Sight {
    /// Reads every cell, as `count` colors if that is given.
    pub fn of(picture: &Picture, geometry: Geometry, count: Option<usize>) -> Option<Self> {
        Self::of_cells(picture, geometry, &geometry.cells().collect::<Vec<_>>(), count)
    }

    /// Reads `cells`, and leaves the others blank.
    pub fn of_cells(picture: &Picture, geometry: Geometry, cells: &[Cell], count: Option<usize>) -> Option<Self> {
        let pixels = |index: usize| sample::cell_pixels(picture, &geometry, cells[index]);
        let seen: Vec<_> = (0..cells.len()).map(|index| Shade::of(&pixels(index))).collect::<Option<_>>()?;
        let (shades, mut clustering) = sort(&geometry, cells, &seen)?;
        let natural = clustering.clusters.len();
        let mut suspects = strays::settle(&mut clustering, &seen, &pixels);
        if let Some(count) = count {
            suspects.clear();
            if count != clustering.clusters.len() {
                clustering = if count == natural {
                    Clustering::natural(&shades)
                } else {
                    Clustering::with_count(&shades, count)
                };
            }
        }

        let colors = colors(&clustering, &seen);
        let unsure = |&index: &usize| {
            let label = clustering.labels[index];
            is_between(shades[index], label, &clustering) || is_covered(seen[index], colors[label], || pixels(index))
        };
        let doubtful = (0..cells.len()).filter(unsure).chain(suspects).map(|index| cells[index]).collect();
        let mut labels = vec![None; geometry.size.rows * geometry.size.cols];
        for (cell, &label) in cells.iter().zip(&clustering.labels) {
            labels[cell.row * geometry.size.cols + cell.col] = Some(label);
        }
        let separation = separation(&clustering);
        let close = clustering.closest().filter(|&(.., distance)| distance < CLOSE_COLORS || separation < DISTINCT);
        let doubts = [
            close.map(|(one, other, _)| Doubt::CloseColors(one, other)),
            clustering.may_split.then_some(Doubt::MixedColor),
        ];
        let doubts = doubts.into_iter().flatten().filter(|_| count.is_none()).collect();
        Some(Self { geometry, cells: labels, colors, doubtful, doubts, separation })
    }

    /// How many things are in doubt.
    pub fn trouble(&self) -> usize {
        self.doubtful.len() + self.doubts.len()
    }

    /// How many squares differ from the one on their left, and how many from the one above.
    pub fn borders(&self) -> usize {
        self.geometry.cells().map(|cell| self.differs(cell, 0, -1) as usize + self.differs(cell, -1, 0) as usize).sum()
    }

    /// How many squares differ both from one beside them and from one above or below.
    pub fn corners(&self) -> usize {
        let differs =
            |cell, down: isize, right: isize| self.differs(cell, down, right) || self.differs(cell, -down, -right);
        self.geometry.cells().filter(|&cell| differs(cell, 0, 1) && differs(cell, 1, 0)).count()
    }

    /// How many regions of one color there are.
    pub fn regions(&self) -> usize {
        let Geometry { lattice, size, .. } = self.geometry;
        let (index, mut unseen) = (|cell: Cell| cell.row * size.cols + cell.col, self.cells.clone());
        let mut flood = |&first: &Cell| {
            let (color, mut open) = (unseen[index(first)].take(), vec![first]);
            while let Some(cell) = open.pop().filter(|_| color.is_some()) {
                let neighbors = lattice.neighbors(cell, size.rows, size.cols);
                open.extend(neighbors.filter(|&next| unseen[index(next)].take_if(|own| Some(*own) == color).is_some()));
            }
            color.is_some()
        };
        self.geometry.cells().filter(|cell| flood(cell)).count()
    }

    /// Whether `cell` differs from the one that is `down` and `right` of it, if there is one.
    pub fn differs(&self, cell: Cell, down: isize, right: isize) -> bool {
        let size = self.geometry.size;
        let (row, col) = (cell.row.wrapping_add_signed(down), cell.col.wrapping_add_signed(right));
        row < size.rows
            && col < size.cols
            && self.cells[row * size.cols + col] != self.cells[cell.row * size.cols + cell.col]
    }
}

/// Sorts the shades as they are, or with the light leveled where that parts them better.
fn sort(geometry: &Geometry, cells: &[Cell], seen: &[Shade]) -> Option<(Vec<Shade>, Clustering)> {
    let flat = Clustering::natural(seen);
    let is_paper = geometry.lattice == Lattice::Triangles;
    if flat.spread() < FLAT && flat.closest().is_none_or(|(.., distance)| distance > CLOSE_COLORS) {
        return (!seen.is_empty()).then(|| (seen.to_vec(), flat));
    }
    let across = |at: usize, all: usize| (2 * at + 1) as f32 / all as f32 - 1.0;
    let place = |cell: &Cell| Point::new(across(cell.col, geometry.size.cols), across(cell.row, geometry.size.rows));
    let leveled = light::level(seen, &cells.iter().map(place).collect::<Vec<_>>());
    let lit = Clustering::natural(&leveled);
    // Leveling makes little of lightness, so it must not be what merges two colors that were plainly distinct.
    let is_better = match lit.clusters.len().cmp(&flat.clusters.len()) {
        std::cmp::Ordering::Less => separation(&flat) < 1.6 * DISTINCT && separation(&lit) > separation(&flat),
        std::cmp::Ordering::Equal => separation(&lit) > separation(&flat),
        std::cmp::Ordering::Greater => flat.spread() > 2.0 * FLAT && separation(&lit) >= DISTINCT,
    };
    Some(if is_paper || is_better { (leveled, lit) } else { (seen.to_vec(), flat) })
}

fn separation(clustering: &Clustering) -> f32 {
    clustering.closest().map_or(f32::MAX, |(.., distance)| distance / clustering.spread())
}

/// The clusters as they look in the picture.
pub fn colors(clustering: &Clustering, seen: &[Shade]) -> Vec<Color> {
    let color = |label: usize| {
        let members = || seen.iter().zip(&clustering.labels).filter(move |pair| *pair.1 == label).map(|pair| *pair.0);
        let middle = |part: &dyn Fn(Shade) -> Lab| {
            let channel = |channel: fn(Lab) -> f32| stats::median(members().map(|shade| channel(part(shade))));
            Lab { l: channel(|lab| lab.l), a: channel(|lab| lab.a), b: channel(|lab| lab.b) }
        };
        let shade = Shade { mean: middle(&|shade| shade.mean), median: middle(&|shade| shade.median) };
        Color { shade, spread: 1.5 * stats::median(members().map(|member| member.distance(shade))) }
    };
    (0..clustering.clusters.len()).map(color).collect()
}

/// Whether a shade is not clearly nearer to its own color than to another, or is far from all of them.
fn is_between(shade: Shade, label: usize, clustering: &Clustering) -> bool {
    let own = clustering.clusters[label].shade.distance(shade);
    let rival = |(other, cluster): (usize, &Cluster)| other != label && own > 0.5 * cluster.shade.distance(shade);
    own > HIGHLIGHT || clustering.clusters.iter().enumerate().any(rival)
}

/// Whether much of a cell is hidden by something that the others of its color do not have.
fn is_covered(shade: Shade, color: Color, pixels: impl Fn() -> Vec<[u8; 3]>) -> bool {
    let plain = |pixels: Vec<[u8; 3]>| {
        let median = shade.median.to_bytes().map(f32::from);
        stats::share(pixels, |pixel| contrast(pixel.map(f32::from), median) < 30.0)
    };
    shade.mean.distance(color.shade.mean) > 8.0 + 3.0 * color.spread && plain(pixels()) < 0.6
}
