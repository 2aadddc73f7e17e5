//! Presses what stands between a visitor and the board: dialogs, start buttons, and what a profile names.

use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use tokio::time::{Instant, sleep};

use crate::error::Fault;
use crate::geometry::{Point, Rect};
use crate::tab::Tab;

pub(crate) const POLL: Duration = Duration::from_millis(150);
/// How long a busy network or a running animation may hold up a board that looks steady.
pub(crate) const BUSY_WAIT: Duration = Duration::from_secs(5);
/// How long a loaded page may show no board, or nothing to click, before we give up.
pub(crate) const EMPTY_WAIT: Duration = Duration::from_secs(8);
/// How long a page may show no board before a button like "Play" is tried.
pub(crate) const START_WAIT: Duration = Duration::from_millis(1500);

/// Where a button like "Play" may be pressed. In the middle of a game it could deal a new board.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum StartButtons {
    Nowhere,
    InDialogs,
    Anywhere,
}

/// What a selector matches.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Located {
    Malformed,
    Missing,
    Found {
        rect: Rect,
        is_reachable: bool,
    },
    /// A list, in which the choice is now made.
    Chosen,
    /// A list that has only these choices.
    Choices(Vec<String>),
}

/// Presses the button that closes a dialog, if the page or one of its frames has one.
pub(crate) async fn dismiss(tab: &Tab, starts: StartButtons) -> Result<bool, Fault> {
    let (in_dialog, anywhere) = (starts >= StartButtons::InDialogs, starts == StartButtons::Anywhere);
    let allowed =
        |is_dialog| json!({"may_start_in_dialog": in_dialog, "may_start_anywhere": anywhere, "is_dialog": is_dialog});
    let mut button: Option<Point> = tab.probe("dismissal", allowed(false)).await?;
    if button.is_none() {
        for frame in tab.foreign_frames().await?.iter().filter(|frame| frame.is_reachable) {
            if let Some(inside) = frame.probe::<Point>("dismissal", allowed(frame.is_dialog)).await {
                button = Some(inside.plus(tab.offset_after_scroll(frame).await));
                break;
            }
        }
    }
    let Some(button) = button else { return Ok(false) };
    tab.click(button).await?;
    wait_out_animations(tab).await?;
    Ok(true)
}

/// Brings the first match of `selector` into view.
pub(crate) async fn locate(tab: &Tab, selector: &str) -> Result<Located, Fault> {
    first_match(tab, selector, "locate", json!(selector)).await
}

/// The answer of the first document in which `selector` matches, with its place in the window.
async fn first_match(tab: &Tab, selector: &str, function: &str, argument: serde_json::Value) -> Result<Located, Fault> {
    match tab.probe(function, &argument).await? {
        Located::Malformed => return Err(Fault::Selector(selector.into())),
        Located::Missing => {}
        found => return Ok(found),
    }
    for frame in tab.foreign_frames().await? {
        match frame.probe(function, &argument).await {
            None | Some(Located::Missing) => {}
            Some(Located::Found { rect, is_reachable }) => {
                let rect = rect.moved(tab.offset_after_scroll(&frame).await);
                return Ok(Located::Found { rect, is_reachable: is_reachable && frame.is_reachable });
            }
            Some(found) => return Ok(found),
        }
    }
    Ok(Located::Missing)
}

/// Waits for what `step` names, and clicks it. A step of the form `SELECTOR => CHOICE` chooses in a list.
pub(crate) async fn press(tab: &Tab, step: &str) -> Result<(), Fault> {
    let list = step.split_once(" => ").filter(|_| !step.starts_with("text="));
    let (selector, choice) = list.map_or((step, ""), |(selector, choice)| (selector.trim(), choice.trim()));
    let (mut loaded_since, mut fault) = (Instant::now(), Fault::NothingToClick(selector.into()));
    while loaded_since.elapsed() < EMPTY_WAIT {
        wait_out_animations(tab).await?;
        let located = match list {
            Some(_) => first_match(tab, selector, "choose", json!([selector, choice])).await?,
            None => locate(tab, selector).await?,
        };
        match located {
            Located::Chosen => return Ok(()),
            Located::Found { rect, is_reachable: true } => return tab.click(rect.center()).await,
            _ if dismiss(tab, StartButtons::Nowhere).await? || tab.is_loading() => loaded_since = Instant::now(),
            // Whatever lies over it may be its own label.
            Located::Found { rect, .. } if loaded_since.elapsed() > START_WAIT => {
                return tab.click(rect.center()).await;
            }
            // A script may still be filling the list.
            Located::Choices(choices) => {
                fault = Fault::NoSuchChoice(selector.into(), choice.into(), choices.join(", "))
            }
            _ => {}
        }
        sleep(POLL).await;
    }
    Err(fault)
}

async fn wait_out_animations(tab: &Tab) -> Result<(), Fault> {
    let began = Instant::now();
    while tab.is_animating().await? && began.elapsed() < BUSY_WAIT / 2 {
        sleep(POLL).await;
    }
    Ok(())
}
