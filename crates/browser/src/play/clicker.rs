//! Makes a move in the page, and learns which gesture the game takes.

use std::sync::Arc;

use floodq_common::{Cell, Move, Rules};
use floodq_vision::Picture;

use super::color::BoardColors;
use super::palette::{self, Control, Palette};
use super::tracker::Tracker;
use crate::error::Fault;
use crate::geometry::{Point, Rect};
use crate::tab::Tab;

/// Where to look for buttons: in view, and then this far down and up.
const SCROLLS: [f32; 3] = [0.0, 500.0, -500.0];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Gesture {
    /// Press the color's button in the likeliest palette, or in the next likeliest.
    Button(usize),
    /// Click a cell that has the color.
    Cell,
    /// Press the color's button, and then click the region to paint.
    Brush,
}

impl Gesture {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Button(_) => "a color button",
            Self::Cell => "a cell of the color",
            Self::Brush => "a color button and then the region",
        }
    }
}

#[derive(Default)]
pub(super) struct Clicker {
    /// What made the last move.
    pub known: Option<Gesture>,
    /// Each palette, and how far to scroll to see it.
    palettes: Vec<(Palette, Point)>,
}

impl Clicker {
    /// What to try, in order, until the board answers. Each comes twice, since a page may miss a click, and none
    /// makes a wrong move in a game that takes one of the others.
    pub fn gestures(&self, rules: Rules) -> Vec<Gesture> {
        use Gesture::{Brush, Button, Cell};
        let untried = match rules {
            Rules::Free => vec![Brush, Brush],
            _ => vec![Button(0), Cell, Button(0), Cell, Brush, Button(1), Brush],
        };
        [self.known, self.known].into_iter().flatten().chain(untried).collect()
    }

    /// Says whether the page had something to click for this gesture.
    pub async fn make(&mut self, tab: &Tab, tracker: &Tracker, gesture: Gesture, step: Move) -> Result<bool, Fault> {
        let cell: Option<Cell> = match gesture {
            Gesture::Button(rank) => return self.press(tab, tracker, rank, step.color).await,
            Gesture::Cell => tracker.cell_to_pick(step),
            Gesture::Brush => self.press(tab, tracker, 0, step.color).await?.then_some(step.cell()),
        };
        if let Some(cell) = cell {
            tab.click(tracker.center(cell)).await?;
        }
        Ok(cell.is_some())
    }

    async fn press(&mut self, tab: &Tab, tracker: &Tracker, rank: usize, color: char) -> Result<bool, Fault> {
        if self.palettes.is_empty() {
            self.find_palettes(tab, tracker).await?;
        }
        let Some((palette, scroll)) = self.palettes.get_mut(rank) else { return Ok(false) };
        let view = View::scrolled(tab, tracker, *scroll).await?;
        // Games shuffle their buttons, drop spent colors, and dim the one in play.
        if !palette.button(color).is_some_and(|button| button.is_in(&view.frame)) {
            let mut found = view.palettes(tab, tracker, &tracker.colors_left(color), 1).await?;
            found.retain(|fresh| fresh.button(color).is_some());
            if let Some(fresh) = found.iter().find(|fresh| fresh.overlaps(palette)).or(found.first()) {
                *palette = fresh.clone();
            }
        }
        let button = palette.button(color);
        if let Some(button) = button {
            tab.click(button.rect.center()).await?;
        }
        view.scroll_back(tab).await?;
        Ok(button.is_some())
    }

    async fn find_palettes(&mut self, tab: &Tab, tracker: &Tracker) -> Result<(), Fault> {
        // The button of the color in play may be hidden or dimmed.
        let needed = tracker.colors.0.len().saturating_sub(1).max(2);
        for scroll in SCROLLS.map(|y| Point { x: 0.0, y }) {
            let view = View::scrolled(tab, tracker, scroll).await?;
            if scroll.y == 0.0 || view.scrolled != Point::default() {
                let found = view.palettes(tab, tracker, &tracker.colors, needed).await?;
                self.palettes.extend(found.into_iter().map(|palette| (palette, scroll)));
            }
            view.scroll_back(tab).await?;
            if !self.palettes.is_empty() {
                break;
            }
        }
        Ok(())
    }

    /// The buttons may have moved along with the board.
    pub fn forget_places(&mut self) {
        self.palettes.clear();
    }
}

/// The window after a scroll, which brings into view the buttons that lie far from the board.
struct View {
    frame: Arc<Picture>,
    scrolled: Point,
}

impl View {
    async fn scrolled(tab: &Tab, tracker: &Tracker, by: Point) -> Result<Self, Fault> {
        let scrolled = if by == Point::default() { by } else { tab.probe("scrollWindow", by).await? };
        let frame = if scrolled == Point::default() { tracker.frame.clone() } else { tab.screenshot().await? };
        Ok(Self { frame, scrolled })
    }

    async fn palettes(
        &self,
        tab: &Tab,
        tracker: &Tracker,
        colors: &BoardColors,
        needed: usize,
    ) -> Result<Vec<Palette>, Fault> {
        let controls = tab.collect::<Control>("controls").await?.into_iter();
        let controls: Vec<Control> = controls.map(|(control, offset)| control.moved(offset)).collect();
        let board = Rect { y: tracker.bounds().y - self.scrolled.y, ..tracker.bounds() };
        Ok(palette::find(&self.frame, board.grown(2.0), &controls, colors, needed))
    }

    async fn scroll_back(self, tab: &Tab) -> Result<(), Fault> {
        if self.scrolled != Point::default() {
            tab.probe::<Point>("scrollWindow", Point { x: 0.0, y: -self.scrolled.y }).await?;
        }
        Ok(())
    }
}
