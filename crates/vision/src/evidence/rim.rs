//! Looks along the board's rim for a banner or a bar that hides whole rows.
//!
//! What is left of such a board looks like a smaller one. But the banner's edge seldom falls on a border between cells,
//! so on that side the cells end too early, or a strip of the next row shows.

use floodq_common::{Cell, Lattice};

use super::thresholds::{
    MIN_RIM_PIXELS, MIN_RIM_SHARE, NEARLY_SQUARE, RIM_CONTRAST, RIM_REACH, RIM_VARIETY, SAME_PAGE, STRIP_SHARE,
};
use crate::candidate::Candidate;
use crate::colors::lab::{Rgb, contrast};
use crate::flaw::Flaw;
use crate::hints::{Crop, Size};
use crate::picture::Picture;
use crate::point::{self, Point};
use crate::stats;

/// Each side's name and its outward direction.
const SIDES: [(&str, Point); 4] = [
    ("top", Point::new(0.0, -1.0)),
    ("bottom", Point::new(0.0, 1.0)),
    ("left", Point::new(-1.0, 0.0)),
    ("right", Point::new(1.0, 0.0)),
];

/// The outermost cells on one side.
struct Rim<'a> {
    picture: &'a Picture,
    area: Crop,
    centers: Vec<Point>,
    colors: Vec<Rgb>,
    /// The share of a strip of further cells that has those colors. Among hexagons, every other one lies farther out.
    strip_share: f32,
    outward: Point,
    /// In pixels: from a cell's center to its outer end, and to the next cell's beginning.
    to_end: f32,
    to_next: f32,
}

impl<'a> Rim<'a> {
    fn new(picture: &'a Picture, area: Crop, candidate: &Candidate, outward: Point) -> Self {
        let (grid, is_level) = (&candidate.grid, outward.x == 0.0);
        let mut outermost = vec![None; if is_level { grid.size.cols } else { grid.size.rows }];
        for (cell, _) in candidate.colored_cells() {
            let line = &mut outermost[if is_level { cell.col } else { cell.row }];
            *line = line.filter(|_| outward.x + outward.y < 0.0).or(Some(cell));
        }
        let [start, end] = point::extremes(grid.outline(Cell::default()));
        let (half, fill) =
            if is_level { ((end.y - start.y) / 2.0, grid.fill.y) } else { ((end.x - start.x) / 2.0, grid.fill.x) };
        let centers = outermost.into_iter().flatten().map(|cell| grid.center(cell)).collect();
        let strip_share = if grid.lattice == Lattice::Squares { STRIP_SHARE } else { STRIP_SHARE / 2.0 };
        Self {
            picture,
            strip_share,
            area,
            centers,
            colors: candidate.rgb_colors(),
            outward,
            to_end: half * fill,
            to_next: half * (2.0 - fill),
        }
    }

    /// The pixels that lie so far outward of each center, if all are in view.
    fn pixels(&self, distance: f32) -> Option<Vec<Rgb>> {
        let pixel = |center: &Point| {
            let at = center.plus(distance * self.outward.x, distance * self.outward.y);
            Some(self.picture.pixel_at(at).filter(|_| self.area.holds(at))?.map(f32::from))
        };
        self.centers.iter().map(pixel).collect()
    }

    /// How many of those pixels differ from the next.
    fn variety(&self, distance: f32) -> Option<f32> {
        Some(self.pixels(distance)?.windows(2).filter(|pair| contrast(pair[0], pair[1]) > RIM_CONTRAST).count() as f32)
    }

    /// By how many pixels the cells go on past their end, or stop short of it. `None` if that cannot be seen.
    fn overshoot(&self) -> Option<f32> {
        let own = self.variety(0.0)?.max(self.variety(self.to_end / 2.0)?);
        // Text and buttons beside the board vary too, but a strip of cells has only the board's colors.
        let is_known = |pixel: Rgb| self.colors.iter().any(|&color| contrast(color, pixel) < 2.0 * RIM_CONTRAST);
        let is_varied = |distance: f32| {
            let are_cells =
                distance <= self.to_end || stats::share(self.pixels(distance)?, is_known) > self.strip_share;
            Some(are_cells && self.variety(distance)? >= (RIM_VARIETY * own).max(2.0))
        };
        let (first, mut last) = (self.to_end / 2.0, self.to_end / 2.0);
        for step in 0..(RIM_REACH * self.to_next - first) as u32 {
            let distance = first + step as f32;
            // A gap or a grid line may lie between the rim and a strip of the next row.
            let may_be_gap = distance <= self.to_next + MIN_RIM_PIXELS;
            match is_varied(distance)? {
                true => last = distance,
                false if may_be_gap => {}
                false => break,
            }
        }
        (own >= 2.0).then_some(last - self.to_end)
    }

    /// Whether what lies so many pixels past the cells' end is other cells, and not the same ones running on.
    fn shows_other_cells(&self, overshoot: f32) -> bool {
        let lines = self.pixels(self.to_end / 2.0).zip(self.pixels(self.to_next.midpoint(self.to_end + overshoot)));
        lines.is_some_and(|(own, past)| {
            own.into_iter().zip(past).filter(|&(own, past)| contrast(own, past) > 2.0 * RIM_CONTRAST).count() >= 2
        })
    }

    /// The color that most of a line outside the board has: past any shadow, and close to the cells.
    fn surroundings(&self) -> [Option<Rgb>; 2] {
        [RIM_REACH * self.to_next, self.to_next + MIN_RIM_PIXELS].map(|distance| self.usual_color(distance))
    }

    fn usual_color(&self, distance: f32) -> Option<Rgb> {
        let pixels = self.pixels(distance)?;
        let usual = [0, 1, 2].map(|channel| stats::median(pixels.iter().map(|pixel| pixel[channel])));
        (stats::share(&pixels, |&pixel| contrast(pixel, usual) < RIM_CONTRAST) > 0.5).then_some(usual)
    }
}

/// The flaw of a board whose rim is unlike the rest on one side.
pub fn check(picture: &Picture, area: Crop, candidate: &Candidate) -> Option<Flaw> {
    let (grid, Size { rows, cols }) = (&candidate.grid, candidate.grid.size);
    let has_straight_sides = stats::share(&candidate.cells, Option::is_some) > 0.8;
    if candidate.is_paper || grid.lattice == Lattice::Triangles || !has_straight_sides {
        return None;
    }
    let rims = SIDES.map(|(_, outward)| Rim::new(picture, area, candidate, outward));
    let overshoots = rims.each_ref().map(Rim::overshoot);
    let surroundings = rims.each_ref().map(Rim::surroundings);
    let tolerance = MIN_RIM_PIXELS.max(MIN_RIM_SHARE * grid.cell_width());
    let flaw = |side: usize| {
        let others = || (0..SIDES.len()).filter(move |&other| other != side);
        // Most boards are square, so one that is a little too short toward this side is suspect already.
        let (along, across) = if side < 2 { (rows, cols) } else { (cols, rows) };
        let is_short = along < across && along as f32 >= NEARLY_SQUARE * across as f32;

        let (least, most) = others()
            .filter_map(|other| overshoots[other])
            .fold((0f32, 0f32), |(least, most), other| (least.min(other), most.max(other)));
        let has_strip = overshoots[side].is_some_and(|own| own > most + tolerance && rims[side].shows_other_cells(own));
        let may_have_lost_rows = rows != cols || grid.lattice != Lattice::Squares;
        let allowed = if is_short { tolerance } else { 2.0 * tolerance };
        let is_cut = may_have_lost_rows && overshoots[side].is_some_and(|own| own < least - allowed);

        // This cannot be told where text or buttons lie on the line, or the other sides do not agree on the page.
        let is_unlike_page = |line: usize| {
            let (own, pages): (_, Vec<_>) =
                (surroundings[side][line]?, others().filter_map(|other| surroundings[other][line]).collect());
            let step = pages.iter().map(|&page| contrast(own, page)).fold(f32::MAX, f32::min);
            let do_agree =
                pages.len() >= 2 && pages.iter().all(|&page| contrast(page, pages[0]) < SAME_PAGE.max(step / 3.0));
            do_agree.then_some(step > 2.0 * SAME_PAGE)
        };
        let is_abutted = is_short && (0..2).find_map(is_unlike_page) == Some(true);
        (has_strip || is_cut || is_abutted).then_some(Flaw::GoesOn(SIDES[side].0))
    };
    (0..SIDES.len()).find_map(flaw)
}
