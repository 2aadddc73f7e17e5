//! Tries the readers on a picture, likeliest first, and picks the reading.

use floodq_common::Lattice;

use crate::candidate::Candidate;
use crate::error::VisionError;
use crate::flaw::Flaw;
use crate::games::Game;
use crate::hints::{Crop, Hints};
use crate::periodic::Repeats;
use crate::picture::Picture;
use crate::reading::Reading;
use crate::thresholds::{GRAPH_MARGIN, LATER_MARGIN, MAX_SCRAP_CELLS, SEARCH_PIXELS};
use crate::tilt::{Directions, Tilts};
use crate::transform::Transform;
use crate::view::View;
use crate::work_image::WorkImage;
use crate::{evidence, exact, graph, hexagons, paper, squares, triangles};

impl Picture {
    /// Finds the board in the picture and reads it.
    pub fn read(&self, hints: &Hints) -> Result<Reading, VisionError> {
        hints.check()?;
        let straightened = hints.corners.map(|corners| View::between(self, corners));
        let (picture, area) = match &straightened {
            Some(view) => (&view.picture, view.picture.whole()),
            None => (self, self.clip(hints.crop)?),
        };
        let Found { mut candidate, view } = find(picture, area, hints).ok_or(VisionError::NoBoard)?;

        // A few squares of a larger grid are found in chessboards, calendars and keyboards.
        let is_scrap = candidate.cells.len() <= MAX_SCRAP_CELLS
            && candidate.flaws.iter().any(|flaw| matches!(flaw, Flaw::GoesOn(_)));
        if is_scrap && hints.size.is_none() {
            return Err(VisionError::NoBoard);
        }
        let seen = view.as_ref().map_or(picture, |view| &view.picture);
        let searched = if view.is_some() { seen.whole() } else { area };
        let evidence = evidence::weigh(seen, searched, &mut candidate, hints).ok_or(VisionError::NoBoard)?;
        let game = Game::of(seen, &mut candidate, &evidence, hints);
        let views = [view, straightened].into_iter().flatten();
        let to_picture = views.fold(Transform::IDENTITY, |so_far, view| so_far.then(view.to_original));
        Ok(Reading::new(candidate, game, to_picture, hints))
    }
}

/// A candidate, and the view that it was read in, if that is not the picture itself.
struct Found {
    candidate: Candidate,
    view: Option<View>,
}

fn find(picture: &Picture, area: Crop, hints: &Hints) -> Option<Found> {
    let has_place = hints.crop.is_some() || hints.corners.is_some();
    let given = hints.size.filter(|_| has_place && hints.lattice != Some(Lattice::Graph));
    let mut search = Search::default();
    // Obstacles are not among the colors that the user counts, so the count is first left for afterward.
    for colors in [None].into_iter().chain(hints.colors.map(Some)) {
        let hints = Hints { colors, ..*hints };
        search.upright(picture, area, &hints);
        if given.is_none() {
            search.tilted(picture, area, &hints);
            search.graph(picture, area, &hints);
        }
    }
    let Some(size) = given else { return search.best };
    let found = search.best.map(|found| found.candidate);
    let candidate = exact::read(picture, area, size, &Hints { colors: None, ..*hints }, found)?;
    Some(Found { candidate, view: None })
}

#[derive(Default)]
struct Search {
    best: Option<Found>,
    score: f32,
    /// The pixels of the original picture that the best covers.
    area: f32,
    /// Whether the best is so clear that no other reader need run.
    is_done: bool,
}

impl Search {
    /// Keeps the candidate if it beats the best by `margin`.
    fn offer(&mut self, mut candidate: Candidate, view: Option<View>, margin: f32) {
        let scale = view.as_ref().map_or(1.0, |view| view.to_original.scale_at(candidate.grid.origin));
        let area = candidate.cells.len() as f32 * candidate.grid.cell_area() * scale * scale;
        // A reader that overlooks a cut or covered part must not win by that.
        let is_same_kind = |best: &&Found| best.candidate.grid.lattice == candidate.grid.lattice && !candidate.is_paper;
        if let Some(best) = self
            .best
            .as_ref()
            .filter(is_same_kind)
            .filter(|best| candidate.cells.len() <= best.candidate.cells.len() && area < 1.05 * self.area)
        {
            let signs: Vec<_> =
                best.candidate.signs_of_more().into_iter().filter(|sign| !candidate.flaws.contains(sign)).collect();
            candidate.flaws.extend(signs);
        }
        let score = candidate.score() * scale * scale;
        let is_cleaner = candidate.is_clear() && score > self.score / 2.0 && candidate.graph.is_none();
        if self.best.is_none() || score > margin * self.score || is_cleaner {
            self.score = score;
            self.area = area;
            self.is_done = candidate.is_clear();
            self.best = Some(Found { candidate, view });
        }
    }

    fn offer_each(&mut self, hints: &Hints, lattice: Lattice, find: impl FnOnce() -> Vec<Candidate>) {
        if !self.is_done && hints.allows(lattice) {
            let fitting = find().into_iter().filter(|found| hints.size.is_none_or(|size| found.has_size(size)));
            fitting.for_each(|candidate| self.offer(candidate, None, LATER_MARGIN));
        }
    }

    fn upright(&mut self, picture: &Picture, area: Crop, hints: &Hints) {
        if self.is_done {
            return;
        }
        self.offer_each(hints, Lattice::Squares, || Vec::from_iter(squares::find_plain(picture, area, hints)));
        if self.is_done {
            return;
        }
        let image = WorkImage::within(picture, area, SEARCH_PIXELS);
        if image.width.min(image.height) < 3 {
            return;
        }
        let repeats = std::cell::LazyCell::new(|| Repeats::new(&image));
        self.offer_each(hints, Lattice::Triangles, || Vec::from_iter(triangles::find(picture, &image, hints)));
        self.offer_each(hints, Lattice::Squares, || Vec::from_iter(paper::find(picture, &image, hints)));
        self.offer_each(hints, Lattice::Squares, || Vec::from_iter(squares::find(picture, area, hints)));
        self.offer_each(hints, Lattice::Squares, || squares::second_opinions(picture, &image, &repeats, hints));
        self.offer_each(hints, Lattice::Hexagons, || {
            hexagons::find(picture, &image, &repeats, Lattice::Hexagons, hints)
        });
        self.offer_each(hints, Lattice::HexagonColumns, || {
            let image = image.transposed();
            hexagons::find(picture, &image, &Repeats::new(&image), Lattice::HexagonColumns, hints)
        });
    }

    fn tilted(&mut self, picture: &Picture, area: Crop, hints: &Hints) {
        if self.is_done || hints.lattice == Some(Lattice::Graph) {
            return;
        }
        for straightening in Tilts::new(picture, area).straightenings() {
            // Kami 2 on its side reads from either end, so both are tried, and its palette tells which is the bottom.
            let is_sideways = straightening.directions == Directions::ThreeSideways && hints.allows(Lattice::Triangles);
            let turned = [1, -1].into_iter().filter(|_| is_sideways).filter_map(|quarters| {
                let view = straightening.view(picture, quarters);
                let image = WorkImage::within(&view.picture, view.picture.whole(), SEARCH_PIXELS);
                let candidate = triangles::find(&view.picture, &image, hints)?;
                Some((triangles::has_palette(&image, &candidate), candidate, view))
            });
            let rank = |found: &(bool, Candidate, View)| (!found.0, found.1.doubt_count());
            if let Some((_, candidate, view)) = turned.min_by_key(rank) {
                self.offer(candidate, Some(view), LATER_MARGIN);
            }
            if straightening.is_tilted && !self.is_done {
                let view = straightening.view(picture, 0);
                let mut inner = Self::default();
                inner.upright(&view.picture, view.picture.whole(), hints);
                if let Some(Found { mut candidate, .. }) = inner.best {
                    candidate.flaws.iter_mut().for_each(|flaw| flaw.move_to(view.to_original));
                    self.offer(candidate, Some(view), LATER_MARGIN);
                }
            }
            if self.is_done {
                return;
            }
        }
    }

    fn graph(&mut self, picture: &Picture, area: Crop, hints: &Hints) {
        let is_paper = self.best.as_ref().is_some_and(|best| best.candidate.is_paper);
        let is_wanted = !is_paper && hints.allows(Lattice::Graph) && (hints.size.is_none() || hints.lattice.is_some());
        if let Some(candidate) = (is_wanted && !self.is_done).then(|| graph::find(picture, area, hints)).flatten() {
            self.offer(candidate, None, GRAPH_MARGIN);
        }
    }
}
