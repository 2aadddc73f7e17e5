//! Grows patches across the lines and gaps between them, to see which ones touch and what outline each has.

use std::collections::BTreeMap;

use super::outline;
use super::patches::Patch;
use super::thresholds::{ACROSS_CORNERS, LONG_TOUCH, TOUCH, UNCLEAR, WIDEST_GAP};
use crate::point::{self, Point};
use crate::work_image::WorkImage;
use crate::{stats, work};

/// For each pixel, the patch that is nearest, if one is within about half of a gap.
pub struct Territories {
    width: usize,
    owners: Vec<Option<u32>>,
    /// For each pixel, how far it is from its patch, in quarters of a pixel.
    distances: Vec<u8>,
    /// Half of the usual gap, in pixels.
    half_gap: f32,
}

pub struct Contact {
    pub patches: [usize; 2],
    pub is_touching: bool,
    pub is_unclear: bool,
}

impl Territories {
    pub fn new(image: &WorkImage, patches: &[Patch]) -> Self {
        let (width, count) = (image.width, image.pixels.len());
        work::count(8 * count);
        let place = |index: usize| Point::new((index % width) as f32, (index / width) as f32);
        let mut owners = vec![None; count];
        let mut distances = vec![0u8; count];
        for (owner, patch) in patches.iter().enumerate() {
            patch.pixels.iter().for_each(|&index| owners[index] = Some(owner as u32));
        }
        // Pixels by distance, each with the patch's own pixel that reached it, so that distances are straight lines.
        let mut queue: Vec<Vec<(usize, usize)>> = vec![Vec::new(); 2 * WIDEST_GAP + 1];
        queue[0] = patches.iter().flat_map(|patch| &patch.pixels).map(|&index| (index, index)).collect();
        for distance in 0..queue.len() {
            while let Some((index, source)) = queue[distance].pop() {
                if distance > 0 && owners[index].is_some() {
                    continue;
                }
                owners[index] = owners[source];
                distances[index] = distance as u8;
                for next in stats::pixel_neighbors(index, width, count).filter(|&next| owners[next].is_none()) {
                    let far = (4.0 * place(next).distance(place(source))) as usize;
                    if let Some(bucket) = queue.get_mut(far.max(distance)) {
                        bucket.push((next, source));
                    }
                }
            }
        }
        let mut territories = Self { width, owners, distances, half_gap: 0.0 };
        let usual = stats::median(territories.boundaries().map(|[one, other]| territories.half_gap_at([one, other])));
        territories.half_gap = usual;
        for (owner, &distance) in territories.owners.iter_mut().zip(&territories.distances) {
            owner.take_if(|_| f32::from(distance) / 4.0 > 1.6 * usual + 1.0);
        }
        territories
    }

    pub fn owner(&self, index: usize) -> Option<usize> {
        self.owners[index].map(|owner| owner as usize)
    }

    /// The pairs of patches whose territories meet.
    pub fn contacts(&self, patches: &[Patch]) -> Vec<Contact> {
        // The steps across and down along each boundary, which give its length whatever its slope.
        let mut steps = BTreeMap::<[usize; 2], [f32; 2]>::new();
        for [one, other] in self.boundaries() {
            let mut pair = [one, other].map(|index| self.owner(index).unwrap_or(0));
            pair.sort_unstable();
            // Where two corners face each other across a crossing, the gap is wider than between two sides.
            let weight = if self.half_gap_at([one, other]) > 1.15 * self.half_gap + 0.5 { ACROSS_CORNERS } else { 1.0 };
            steps.entry(pair).or_default()[usize::from(other == one + 1)] += weight;
        }
        let contact = |(pair, [across, down]): ([usize; 2], [f32; 2])| {
            let width = pair.map(|patch| (patches[patch].pixels.len() as f32).sqrt() + 2.0 * self.half_gap);
            let needed = (TOUCH * width[0].min(width[1])).clamp(2.5, LONG_TOUCH) + self.half_gap / 2.0;
            let length = across.hypot(down) / needed;
            Contact {
                patches: pair,
                is_touching: length >= 1.0,
                is_unclear: (UNCLEAR[0]..UNCLEAR[1]).contains(&length),
            }
        };
        steps.into_iter().map(contact).collect()
    }

    /// The outer boundary of one patch's territory.
    pub fn outline(&self, owner: usize, patch: &Patch) -> Vec<Point> {
        let is_own = |[x, y]: [isize; 2]| {
            let index = y * self.width as isize + x;
            (0..self.width as isize).contains(&x) && self.owners.get(index as usize) == Some(&Some(owner as u32))
        };
        let place = |index: usize| [(index % self.width) as isize, (index / self.width) as isize];
        // The territory begins at most a gap above the patch.
        let above = patch.pixels[0].saturating_sub((WIDEST_GAP + 1) * self.width);
        let first = (above..).find(|&index| self.owner(index) == Some(owner));
        let corners = first.map_or(Vec::new(), |first| outline::trace(place(first), is_own));
        if corners.len() >= 3 { corners } else { point::rectangle(patch.extremes).into() }
    }

    fn half_gap_at(&self, [one, other]: [usize; 2]) -> f32 {
        (f32::from(self.distances[one]) + f32::from(self.distances[other])) / 8.0
    }

    /// The pairs of neighboring pixels that belong to different patches.
    fn boundaries(&self) -> impl Iterator<Item = [usize; 2]> {
        let count = self.owners.len();
        let pairs = (0..count).flat_map(move |index| {
            stats::pixel_neighbors(index, self.width, count)
                .filter(move |&next| next > index)
                .map(move |next| [index, next])
        });
        pairs.filter(|&[one, other]| self.owners[one].zip(self.owners[other]).is_some_and(|(one, other)| one != other))
    }
}
