//! Gets a page to show its board, whole and at rest.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use tokio::time::{Instant, sleep, timeout};

use super::error::Fault;
use super::geometry::{Point, Rect, cell_side};
use super::look::{self, Area};
use super::tab::Tab;
use super::{Error, Site};
use floodq_vision::{Hints, Picture, Reading};

/// A board that looks the same this far apart has stopped changing.
pub(super) const QUIET: Duration = Duration::from_millis(700);
const POLL: Duration = Duration::from_millis(150);
/// How long a busy network or a running animation may hold up a board that looks steady.
const BUSY_PATIENCE: Duration = Duration::from_secs(5);
/// How long a loaded page may show no board, or nothing to click, before we give up.
const EMPTY_PATIENCE: Duration = Duration::from_secs(8);
/// How long a page may show no board before a button like "Play" is tried.
const START_PATIENCE: Duration = Duration::from_millis(1500);
const RECENT_FRAMES: usize = 6;

/// A board, and the screenshot that it was read from.
#[derive(Clone)]
pub(super) struct Sighting {
    pub reading: Reading,
    pub frame: Arc<Picture>,
    /// The element that holds the board, once the search has ended.
    pub holder: Option<Rect>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Located {
    Malformed,
    Missing,
    Found { rect: Rect, is_reachable: bool },
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stop {
    Shown,
    TooLarge,
    Over,
}

#[derive(Deserialize)]
struct Arrival {
    status: u16,
    has_arrived: bool,
}

/// Where a button like "Play" may be pressed. In the middle of a game it could deal a new board.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Starting {
    Nowhere,
    InDialogs,
    Anywhere,
}

/// Presses the button that closes a dialog, if there is one.
pub(super) async fn dismiss(tab: &Tab, starting: Starting) -> Result<bool, Fault> {
    let (in_dialog, anywhere) = (starting >= Starting::InDialogs, starting == Starting::Anywhere);
    let allowed = json!({"may_start_in_dialog": in_dialog, "may_start_anywhere": anywhere});
    let Some(button) = tab.probe::<Option<Point>>("dismissal", allowed).await? else { return Ok(false) };
    tab.click(button).await?;
    wait_out_animations(tab).await?;
    Ok(true)
}

async fn wait_out_animations(tab: &Tab) -> Result<(), Fault> {
    let began = Instant::now();
    while tab.probe("isAnimating", ()).await? && began.elapsed() < BUSY_PATIENCE / 2 {
        sleep(POLL).await;
    }
    Ok(())
}

pub(super) struct Search<'a> {
    tab: &'a mut Tab,
    site: &'a Site,
    hints: Hints,
    is_in_game: bool,
    /// The latest screenshots and what they showed, which spares reading them again and explains a failure.
    recent: VecDeque<(Arc<Picture>, Option<Reading>)>,
    has_seen_change: bool,
    is_selector_gone: bool,
}

impl<'a> Search<'a> {
    pub fn new(tab: &'a mut Tab, site: &'a Site, hints: Hints) -> Self {
        Self {
            tab,
            site,
            hints,
            is_in_game: false,
            recent: VecDeque::new(),
            has_seen_change: false,
            is_selector_gone: false,
        }
    }

    /// Opens the site and finds its board.
    pub async fn open(mut self, limit: Duration) -> Result<Sighting, Error> {
        let found = timeout(limit, async {
            self.tab.open(&self.site.url, &self.site.to_string()).await?;
            while !self.tab.probe::<Arrival>("arrival", ()).await?.has_arrived {
                sleep(POLL).await;
            }
            if let Some(text) = self.tab.probe("plainText", ()).await? {
                return Err(Fault::Text(text));
            }
            for selector in &self.site.clicks {
                self.click(selector).await?;
            }
            self.find().await
        });
        let fault = match found.await {
            Ok(Ok(sighting)) => return Ok(sighting),
            Ok(Err(fault)) => fault,
            Err(_) if self.has_seen_change => Fault::Restless(limit),
            Err(_) => Fault::Timeout(limit),
        };
        let fresh = timeout(Duration::from_secs(2), self.tab.screenshot()).await.ok().and_then(Result::ok);
        Err(Error { fault, screenshot: fresh.or(self.recent.pop_front().map(|(frame, _)| frame)) })
    }

    /// Finds the board again in the middle of a game.
    pub async fn resume(mut self, limit: Duration) -> Result<Sighting, Fault> {
        self.is_in_game = true;
        timeout(limit, self.find()).await.unwrap_or(Err(Fault::Restless(limit)))
    }

    async fn click(&self, selector: &str) -> Result<(), Fault> {
        let mut loaded_since = Instant::now();
        while loaded_since.elapsed() < EMPTY_PATIENCE {
            wait_out_animations(self.tab).await?;
            match self.tab.probe("locate", selector).await? {
                Located::Malformed => return Err(Fault::Selector(selector.into())),
                Located::Found { rect, is_reachable: true } => return self.tab.click(rect.center()).await,
                _ if dismiss(self.tab, Starting::Nowhere).await? || self.tab.is_loading() => {
                    loaded_since = Instant::now();
                }
                // Whatever lies over it may be its own label.
                Located::Found { rect, .. } if loaded_since.elapsed() > START_PATIENCE => {
                    return self.tab.click(rect.center()).await;
                }
                _ => {}
            }
            sleep(POLL).await;
        }
        Err(Fault::NothingToClick(selector.into()))
    }

    async fn find(&mut self) -> Result<Sighting, Fault> {
        let (began, mut empty_since, mut tours) = (Instant::now(), Instant::now(), 0);
        let (starting, patience) =
            if self.is_in_game { (Starting::Nowhere, START_PATIENCE) } else { (Starting::InDialogs, EMPTY_PATIENCE) };
        loop {
            while dismiss(self.tab, starting).await? {}
            if let Some(sighting) = self.tour().await? {
                match self.settle(sighting, starting).await? {
                    Some(sighting) => return self.finish(sighting).await,
                    None => continue,
                }
            }
            tours += 1;
            let Arrival { status, .. } = self.tab.probe("arrival", ()).await?;
            if status >= 400 && !self.tab.is_loading() && tours > 1 {
                return Err(Fault::Unreachable(self.site.to_string(), format!("the server answered HTTP {status}")));
            }
            let may_start = !self.is_in_game && began.elapsed() > START_PATIENCE;
            if (may_start && dismiss(self.tab, Starting::Anywhere).await?) || self.tab.is_loading() {
                empty_since = Instant::now();
            } else if empty_since.elapsed() > patience && tours > 1 {
                let texts: Vec<String> = self.tab.probe("texts", ()).await?;
                let said = format!("it reads \"{:.100}\"", texts.join(" "));
                return Err(Fault::NoBoard(if texts.is_empty() { "it has no text either".into() } else { said }));
            }
            sleep(QUIET / 2).await;
        }
    }

    /// Looks at each place where the board may be, until one has it.
    async fn tour(&mut self) -> Result<Option<Sighting>, Fault> {
        for stop in 0.. {
            let mut shown: Stop = self.tab.probe("tour", stop).await?;
            while shown == Stop::TooLarge && self.tab.enlarge().await? {
                shown = self.tab.probe("tour", stop).await?;
            }
            if shown == Stop::Over {
                break;
            }
            if let Some(sighting) = self.look().await? {
                return Ok(Some(sighting));
            }
        }
        Ok(None)
    }

    /// Watches a board until it rests in full view. Gives nothing if it goes away.
    async fn settle(&mut self, mut sighting: Sighting, starting: Starting) -> Result<Option<Sighting>, Fault> {
        let (began, mut changes) = (Instant::now(), 0);
        loop {
            let has_moved = self.show_whole(&sighting).await?;
            sleep(QUIET).await;
            let is_busy = self.tab.probe::<bool>("isAnimating", ()).await? || self.tab.is_loading();
            if dismiss(self.tab, starting).await? {
                return Ok(None);
            }
            let Some(later) = self.look().await? else { return Ok(None) };
            let is_steady = look::agree(&sighting.reading, &later.reading);
            if is_steady && !has_moved && (!is_busy || began.elapsed() > BUSY_PATIENCE) {
                return Ok(Some(later));
            }
            changes += usize::from(!is_steady);
            self.has_seen_change |= changes > 1;
            sighting = later;
        }
    }

    /// A board at the window's edge may go on beyond it. Says whether the view changed.
    async fn show_whole(&mut self, Sighting { reading, frame, .. }: &Sighting) -> Result<bool, Fault> {
        let areas: Vec<Area> = self.tab.probe("survey", ()).await?;
        if self.hints.crop.is_some() || areas.iter().any(|area| area.holds(reading) && area.is_whole(frame)) {
            return Ok(false);
        }
        let (window, board) = (Rect::from(&**frame), Rect::from(reading.geometry.bounds()));
        let needed = board.grown(1.5 * cell_side(&reading.geometry));
        let overflow: Point = self.tab.probe("overflow", ()).await?;
        let is_too_large =
            (needed.height > window.height && overflow.y > 20.0) || (needed.width > window.width && overflow.x > 20.0);
        if is_too_large && self.tab.enlarge().await? {
            return Ok(true);
        }
        let (from, to) = (window.center(), board.center());
        let x = if needed.x < 0.0 || needed.right() > window.width { to.x - from.x } else { 0.0 };
        let y = if needed.y < 0.0 || needed.bottom() > window.height { to.y - from.y } else { 0.0 };
        if x.hypot(y) < 8.0 {
            return Ok(false);
        }
        Ok(self.tab.probe::<Point>("scrollWindow", Point { x, y }).await? != Point::default())
    }

    async fn look(&mut self) -> Result<Option<Sighting>, Fault> {
        let selected = self.selected().await?;
        let areas: Vec<Area> = self.tab.probe("survey", ()).await?;
        let (frame, hints) = (self.tab.screenshot().await?, self.hints);
        let known = self.recent.iter().position(|(seen, _)| *seen == frame).and_then(|place| self.recent.remove(place));
        let reading = match known {
            Some((_, reading)) => reading,
            None => {
                let pixels = frame.clone();
                let read = tokio::task::spawn_blocking(move || look::read(&pixels, &areas, selected, &hints)).await;
                read.map_err(|error| Fault::Browser(error.to_string()))?.map_err(Fault::Hint)?
            }
        };
        self.recent.truncate(RECENT_FRAMES - 1);
        self.recent.push_front((frame.clone(), reading.clone()));
        Ok(reading.map(|reading| Sighting { reading, frame, holder: None }))
    }

    /// Where the profile's board selector points, if it still does.
    async fn selected(&mut self) -> Result<Option<Rect>, Fault> {
        let Some(selector) = &self.site.board else { return Ok(None) };
        let located = self.tab.probe("locate", selector).await?;
        self.is_selector_gone = matches!(located, Located::Missing);
        match located {
            Located::Malformed => Err(Fault::Selector(selector.clone())),
            Located::Missing => Ok(None),
            Located::Found { rect, .. } => Ok(Some(rect)),
        }
    }

    async fn finish(&self, mut sighting: Sighting) -> Result<Sighting, Fault> {
        self.tab.probe::<()>("markBoard", Rect::from(sighting.reading.geometry.bounds())).await?;
        sighting.holder = self.tab.probe("boardHolder", ()).await?;
        self.site.describe(&mut sighting.reading);
        if self.is_selector_gone {
            tracing::warn!(selector = self.site.board, "the profile's board selector matches nothing; read the page");
        }
        Ok(sighting)
    }
}
