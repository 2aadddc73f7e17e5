//! Sees what a page does with one click.

use std::time::Duration;

use floodq_common::{Game, Move, Puzzle};
use tokio::time::{Instant, sleep};

use super::messages::PageMessages;
use super::tracker::{CellSamples, EXACT, Tracker, UNCHANGED};
use crate::buttons::{StartButtons, dismiss};
use crate::error::Fault;
use crate::finder::STEADY_TIME;
use crate::tab::Tab;

const POLL: Duration = Duration::from_millis(40);
/// How long a board may stay as it was before the click counts as missed.
const REACTION: Duration = Duration::from_millis(1500);
/// How long the right board is left alone while something in the page is still animated.
const ANIMATION_WAIT: Duration = Duration::from_millis(1500);
/// How long a board may go on changing after one click.
const MAX_ANIMATION: Duration = Duration::from_secs(15);

pub(super) enum Reaction {
    /// The board shows the move.
    Expected(CellSamples),
    /// The board is as it was.
    None,
    /// The board came to rest in some other state, or never did.
    Other(CellSamples),
}

/// Watches until the board shows `after`, the position that `step` leads to, or rests in another state.
pub(super) async fn watch(
    tab: &Tab,
    tracker: &mut Tracker,
    messages: &mut PageMessages,
    step: Move,
    after: &Puzzle,
) -> Result<Reaction, Fault> {
    let is_last = Game::new(after).is_won();
    let (began, mut still_since) = (Instant::now(), Instant::now());
    let mut still: Option<CellSamples> = None;
    let mut has_uncovered = false;
    loop {
        let is_animating = tab.is_animating().await?;
        let taken = Instant::now();
        let holder = tab.probe("boardHolder", ()).await?;
        tracker.follow(holder);
        let samples = tracker.sample(tab.screenshot().await?);
        messages.gather(tab).await?;
        // A game may clear a won board away at once, so one sight of it must do.
        if is_last && (tracker.shows_flooded(&samples, step.color) || messages.win().is_some()) {
            return Ok(Reaction::Expected(samples));
        }
        // A board on the move shows its cells in each other's places.
        if holder != tab.probe("boardHolder", ()).await? && began.elapsed() < ANIMATION_WAIT {
            continue;
        }
        if !still.as_ref().is_some_and(|still| still.is_like(&samples)) {
            still = Some(samples.clone());
            still_since = Instant::now();
        }
        let rest = taken.saturating_duration_since(still_since);
        let is_overdue = began.elapsed() > MAX_ANIMATION;
        let has_rested = |time: Duration| rest > time + if is_animating { ANIMATION_WAIT } else { Duration::ZERO };

        let distance = tracker.distance_to(&samples, after);
        if distance <= EXACT {
            // The shades are remembered, so the very end of a fade is worth another sample.
            if (distance <= UNCHANGED && !is_animating) || has_rested(Duration::ZERO) || is_overdue {
                return Ok(Reaction::Expected(samples));
            }
        } else if tracker.is_unchanged(&samples) {
            if has_rested(REACTION) || is_overdue {
                return Ok(Reaction::None);
            }
        } else if has_rested(STEADY_TIME) || is_overdue {
            // A dialog that dims the board would pass for a tint.
            if !has_uncovered {
                has_uncovered = true;
                if !is_last && dismiss(tab, StartButtons::Nowhere).await? {
                    still = None;
                } else if tracker.exact_colors(&samples).is_none() {
                    tab.probe::<()>("uncoverBoard", tracker.bounds()).await?;
                }
            } else if tracker.shows_styled(&samples, step, after) {
                return Ok(Reaction::Expected(samples));
            } else {
                return Ok(Reaction::Other(samples));
            }
        }
        sleep(POLL).await;
    }
}
