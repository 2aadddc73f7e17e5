//! Decides which sites of a lattice hold the board's cells, and which the page.

use floodq_common::{Cell, Lattice};

use super::thresholds::{CHANGE, IN_PLAY, LINE, MAX_UNEVEN, MIN_CORE, OUTLINED, SAME};
use crate::colors::lab::{Rgb, contrast};
use crate::grid::Grid;
use crate::point::{self, Point};
use crate::stats;
use crate::work_image::WorkImage;

/// A place where the lattice could have a cell.
#[derive(Clone, Default)]
struct Site {
    /// `None` if it is mostly outside the image.
    color: Option<Rgb>,
    /// The greatest contrast between its parts.
    unevenness: f32,
    /// Its neighbors, and whether a border lies between.
    neighbors: Vec<(usize, bool)>,
}

impl Site {
    fn borders(&self) -> usize {
        self.neighbors.iter().filter(|neighbor| neighbor.1).count()
    }
}

/// The cells of the largest board on `grid`, which covers the image. Empty if there is none.
pub fn board(image: &WorkImage, grid: &Grid) -> Vec<Cell> {
    let centers: Vec<_> = grid.cells().map(|cell| grid.center(cell)).collect();
    let sites: Vec<_> = grid.cells().map(|cell| look(image, grid, &centers, cell)).collect();
    let most_sides = if grid.lattice == Lattice::Squares { 3 } else { 4 };
    let is_enclosed = |site: &Site| site.color.is_some() && site.borders() >= most_sides;
    let usual = stats::median(sites.iter().filter(|site| is_enclosed(site)).map(|site| site.unevenness));
    let is_even = |site: &Site| site.color.is_some() && site.unevenness <= 16.0 + 1.6 * usual;

    // The core is rich in borders, which no page is. It shows which colors the board has.
    let core = groups(&sites, |index| is_enclosed(&sites[index]) && is_even(&sites[index]), true);
    let Some(core) = core.into_iter().max_by_key(Vec::len).filter(|core| core.len() >= MIN_CORE && usual < MAX_UNEVEN)
    else {
        return Vec::new();
    };
    let mut in_core = vec![false; sites.len()];
    core.iter().for_each(|&index| in_core[index] = true);
    // Its rim may be page, squeezed between the board and something else.
    let is_inner = |&&index: &&usize| {
        2 * sites[index].neighbors.iter().filter(|next| in_core[next.0]).count() > sites[index].neighbors.len()
    };
    let palette: Vec<_> = core
        .iter()
        .filter(is_inner)
        .step_by(core.len().div_ceil(300))
        .filter_map(|&index| sites[index].color)
        .collect();
    let is_known =
        |site: &Site| site.color.is_some_and(|color| palette.iter().any(|&known| contrast(known, color) < SAME));

    // A field with no borders in it is the page if it reaches around the picture, or around a core that
    // has outlines or lacks its color, or if it changes color. Any other may be a flooded region.
    let [start, end] = point::extremes(core.iter().filter(is_inner).map(|&index| centers[index]));
    let is_outlined = stats::share(&core, |&index| sites[index].borders() == sites[index].neighbors.len()) > OUTLINED;
    let mut is_page = vec![false; sites.len()];
    for field in groups(&sites, |index| is_even(&sites[index]), false) {
        let reaches = |near_edge: &dyn Fn(Point) -> bool| field.iter().any(|&index| near_edge(centers[index]));
        let (far, size) = (grid.pitch.x * 1.3, Point::new(image.width as f32, image.height as f32));
        let edges = [
            reaches(&|at| at.x < far),
            reaches(&|at| at.y < far),
            reaches(&|at| at.x > size.x - far),
            reaches(&|at| at.y > size.y - far),
        ];
        let past_core = [
            reaches(&|at| at.x < start.x),
            reaches(&|at| at.y < start.y),
            reaches(&|at| at.x > end.x),
            reaches(&|at| at.y > end.y),
        ];
        let on_three_sides = |reached: [bool; 4]| reached.into_iter().filter(|&reached| reached).count() >= 3;
        let colors = || field.iter().filter_map(|&index| sites[index].color);
        let is_shaded = colors().next().is_some_and(|first| colors().any(|color| contrast(first, color) > 2.0 * SAME));
        let is_in_play = || {
            colors().next().is_some_and(|own| stats::share(&palette, |&color| contrast(own, color) < SAME) > IN_PLAY)
        };
        if on_three_sides(edges)
            || (on_three_sides(past_core) && (is_outlined || !is_in_play()))
            || (is_shaded && field.len() > 8)
        {
            field.into_iter().for_each(|index| is_page[index] = true);
        }
    }
    let is_cell = |index: usize| is_even(&sites[index]) && is_known(&sites[index]) && !is_page[index];
    let board = groups(&sites, is_cell, true)
        .into_iter()
        .max_by_key(|group| group.iter().filter(|&&index| is_enclosed(&sites[index])).count());
    let mut on_board = vec![false; sites.len()];
    board.into_iter().flatten().for_each(|index| on_board[index] = true);

    // A cell under text or a pointer is uneven, and one of a rare color is unknown. Both lie among other cells.
    let joins = |index: usize| {
        let site = &sites[index];
        let around = site.neighbors.iter().filter(|neighbor| on_board[neighbor.0]).count();
        let is_rare = is_even(site) && site.borders() == site.neighbors.len() && around >= 2;
        site.color.is_some() && !is_page[index] && (around >= most_sides || is_rare)
    };
    grid.cells().enumerate().filter(|&(index, _)| on_board[index] || joins(index)).map(|(_, cell)| cell).collect()
}

fn look(image: &WorkImage, grid: &Grid, centers: &[Point], cell: Cell) -> Site {
    let center = centers[grid.index(cell)];
    let patch = |at: Point, share: f32| image.mean_around(at, Point::new(share * grid.pitch.x, share * grid.pitch.y));
    let margin = 0.25 * grid.pitch.x;
    if center.x.min(center.y) < margin || (image.width as f32 - center.x).min(image.height as f32 - center.y) < margin {
        return Site::default();
    }
    let (mut low, mut high, mut neighbors) = ([f32::MAX; 3], [0.0f32; 3], Vec::new());
    for next in grid.neighbors(cell).map(|next| grid.index(next)) {
        let along = |share: f32, size: f32| patch(center.toward(centers[next], share), size);
        let Some(near) = along(0.24, 0.08) else { continue };
        for channel in 0..3 {
            low[channel] = low[channel].min(near[channel]);
            high[channel] = high[channel].max(near[channel]);
        }
        let is_line = |far: Rgb| {
            let between = (-3..=3).filter_map(|step| along(0.5 + 0.035 * step as f32, 0.02));
            between.into_iter().any(|line| contrast(line, near).min(contrast(line, far)) > LINE)
        };
        neighbors.push((next, along(0.76, 0.08).is_none_or(|far| contrast(near, far) > CHANGE || is_line(far))));
    }
    Site { color: patch(center, 0.25), unevenness: contrast(low, high), neighbors }
}

/// The connected groups of the sites that pass `test`. Borders divide them, unless they `cross_borders`.
fn groups(sites: &[Site], test: impl Fn(usize) -> bool, cross_borders: bool) -> Vec<Vec<usize>> {
    let members = (0..sites.len()).map(test).collect();
    stats::connected_groups(members, |index| {
        sites[index].neighbors.iter().filter(move |neighbor| cross_borders || !neighbor.1).map(|neighbor| neighbor.0)
    })
}
