//! Tells which game a board belongs to: its rules, start, target and quota.

mod counter;
mod filler;
mod floods;
mod overflowing;
mod thresholds;

use floodq_common::{Assumption, Cell, Lattice, Rules, Start};

use self::floods::{Flood, Regions};
use self::thresholds::{DESIGNED, MAY_BE_DESIGNED, UNLIKE_SURPRISE};
use crate::candidate::Candidate;
use crate::colors::lab::{self, Lab};
use crate::evidence::Evidence;
use crate::flaw::Flaw;
use crate::hints::{Hints, Size};
use crate::picture::Picture;

/// Kami's board on a wide screen, and on an upright phone.
pub const KAMI_1: [Size; 2] = [Size::new(10, 16), Size::new(16, 10)];

/// How a board is played.
pub struct Game {
    pub rules: Rules,
    /// `None` where the rules' default holds.
    pub start: Option<Cell>,
    pub opponent: Option<Cell>,
    /// An index into the board's colors.
    pub target: Option<usize>,
    pub quota: Option<u32>,
    /// What the game calls the board's colors and then the `absent_colors`, if it is known to.
    pub names: Option<Vec<String>>,
    /// In a game for two, the colors that no cell has but that can still be played.
    pub absent_colors: Vec<Lab>,
    pub assumed: Vec<Assumption>,
}

impl Game {
    /// A game that the picture or the user has told.
    fn known(rules: Rules) -> Self {
        let (absent_colors, assumed) = (Vec::new(), Vec::new());
        Self { rules, start: None, opponent: None, target: None, quota: None, names: None, absent_colors, assumed }
    }

    /// Adds a flaw to the candidate where the picture speaks against what has to be assumed.
    pub fn of(picture: &Picture, candidate: &mut Candidate, evidence: &Evidence, hints: &Hints) -> Self {
        let allows = |rules: Rules| hints.rules.is_none_or(|given| given == rules);
        if candidate.is_paper && allows(Rules::Free) {
            let is_kami_2 = candidate.grid.lattice == Lattice::Triangles;
            let quota = is_kami_2.then(|| counter::moves_left(picture, &candidate.grid)).flatten();
            return Self { quota, ..Self::known(Rules::Free) };
        }
        let mut is_like_filler = false;
        if let Some((board, known)) = filler::recognize(picture, candidate) {
            is_like_filler = known.len() == filler::COLORS.len();
            if Regions::new(&board).unlike_surprise(filler::CORNERS) > 0.0 {
                *candidate = board;
                // The whole board is there, whatever the shadow under it looks like.
                candidate.flaws.retain(|flaw| !(is_like_filler && matches!(flaw, Flaw::GoesOn(_))));
                if allows(Rules::TwoPlayer) {
                    return Self::filler(known);
                }
            }
        }
        let regions = Regions::new(candidate);
        let is_designed = candidate.graph.is_none() && regions.alike_share() > DESIGNED;
        if overflowing::has_its_look(picture, candidate) && allows(Rules::Free) {
            let target = overflowing::target(picture, candidate);
            if target.is_some() || (is_designed && hints.rules.is_none()) {
                candidate.flaws.retain(|flaw| !matches!(flaw, Flaw::Obstacles(_)));
                // A frame all around shows that the whole board is there.
                candidate.flaws.retain(|flaw| target.is_none() || !matches!(flaw, Flaw::GoesOn(_)));
                candidate.flaws.extend(target.is_none().then_some(Flaw::NoTarget));
                return Self { target, ..Self::known(Rules::Free) };
            }
        }
        let (mut game, flaw) = match hints.rules {
            Some(Rules::Free) => (Self::known(Rules::Free), None),
            None if is_designed && has_size(candidate, &KAMI_1) => (Self::known(Rules::Free), None),
            _ if candidate.graph.is_some() || candidate.is_paper => (Self::from_nowhere(hints.rules), None),
            _ => Self::from_floods(candidate, &regions, evidence, hints.rules),
        };
        let may_be_free = has_size(candidate, &[overflowing::SIZE]) && is_designed
            || has_size(candidate, &KAMI_1)
                && (candidate.borders() < candidate.cells.len()
                    || regions.alike_share() > 1.0 / candidate.colors.len() as f32 + MAY_BE_DESIGNED);
        // A level of Kami that has lost a row or two under a banner shows no other sign of it.
        let Size { rows, cols } = candidate.grid.size;
        let is_most_of = |whole: &Size| {
            (rows == whole.rows && (whole.cols - 3..whole.cols).contains(&cols))
                || (cols == whole.cols && (whole.rows - 3..whole.rows).contains(&rows))
        };
        let whole = KAMI_1.into_iter().find(is_most_of).filter(|_| is_designed && hints.size.is_none());
        candidate.flaws.extend(whole.map(Flaw::MayBe));
        if hints.rules.is_none() {
            game.assumed.insert(0, Assumption::Rules);
            candidate.flaws.extend((game.rules != Rules::Free && may_be_free).then_some(Flaw::MayBeFree));
            let may_be_for_two = game.rules == Rules::Fixed && is_like_filler && flaw.is_none();
            candidate.flaws.extend(may_be_for_two.then_some(Flaw::MayBeForTwo));
        }
        if game.rules == Rules::TwoPlayer {
            game.absent_colors =
                evidence.unused_buttons.iter().copied().filter(|&shade| !lab::is_gray(shade)).collect();
        }
        candidate.flaws.extend(flaw);
        game
    }

    /// `known` has the place of each of the board's colors among Filler's.
    fn filler(known: Vec<usize>) -> Self {
        let absent = || (0..filler::COLORS.len()).filter(|color| !known.contains(color));
        Self {
            names: Some(known.iter().copied().chain(absent()).map(|color| filler::COLORS[color].0.into()).collect()),
            absent_colors: absent().map(|color| lab::from_bytes(filler::COLORS[color].1)).collect(),
            ..Self::known(Rules::TwoPlayer)
        }
    }

    /// A game whose start nothing shows.
    fn from_nowhere(rules: Option<Rules>) -> Self {
        Self { assumed: vec![Assumption::Start], ..Self::known(rules.unwrap_or(Rules::Fixed)) }
    }

    /// A game under fixed rules or for two, as its floods and marks tell.
    fn from_floods(
        candidate: &Candidate,
        regions: &Regions,
        evidence: &Evidence,
        rules: Option<Rules>,
    ) -> (Self, Option<Flaw>) {
        let cell_of = |flood: Flood| candidate.grid.cell(flood.cell);
        let mut floods = regions.floods();
        if rules != Some(Rules::Fixed) {
            let is_for_two = |corners| regions.unlike_surprise(corners) > UNLIKE_SURPRISE && !candidate.is_periodic();
            let territory_at = |corner: Start| regions.at(corner).len() > 1;
            let holds = |corner: Start| floods.iter().any(|flood| regions.at(corner).contains(&flood.cell));
            let are_in_corners = floods.len() == 2 && filler::CORNERS.into_iter().all(holds);
            if are_in_corners || is_for_two(filler::CORNERS) && filler::CORNERS.into_iter().all(territory_at) {
                return (Self::from_nowhere(Some(Rules::TwoPlayer)), None);
            }
            if let [one, other] = floods[..] {
                // The player's own side is usually the left.
                let mut cells = [one, other].map(cell_of);
                cells.sort_by_key(|cell| cell.col);
                let game = Self::from_nowhere(Some(Rules::TwoPlayer));
                let flaw = rules.is_none().then_some(Flaw::TwoFloods);
                return (Self { start: Some(cells[0]), opponent: Some(cells[1]), ..game }, flaw);
            }
            if rules.is_some() {
                return (Self::from_nowhere(rules), None);
            }
            if is_for_two(filler::CORNERS) || is_for_two([Start::TopLeft, Start::BottomRight]) {
                return (Self::from_nowhere(None), Some(Flaw::MayBeForTwo));
            }
        }
        if let Some(marked) = evidence.marked.filter(|_| floods.is_empty()) {
            floods.push(regions.flood_at(marked));
        }
        let from = |flood: Flood| Self { start: Some(cell_of(flood)), ..Self::known(Rules::Fixed) };
        match floods[..] {
            [] => {
                let possible = regions.young_flood().or_else(|| regions.vast_region());
                (Self::from_nowhere(None), possible.map(|flood| Flaw::MayStart(cell_of(flood))))
            }
            [flood] if flood.cell == 0 => (Self::known(Rules::Fixed), None),
            [flood] => (from(flood), flood.place.is_none().then_some(Flaw::MayStart(cell_of(flood)))),
            [largest, ..] => (from(largest), Some(Flaw::Floods(floods.len()))),
        }
    }
}

fn has_size(candidate: &Candidate, sizes: &[Size]) -> bool {
    candidate.grid.lattice == Lattice::Squares && sizes.contains(&candidate.grid.size)
}
