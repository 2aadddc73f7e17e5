//! Gets a page to show its board, whole and at rest.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use floodq_common::Doubt;
use floodq_toolkit::{self as toolkit, Input};
use floodq_vision::{Hints, Picture, Reading};
use serde::Deserialize;
use tokio::time::{Instant, sleep, timeout};

use super::error::Fault;
use super::geometry::{Point, Rect, cell_side};
use super::screenshot::{self, Area};
use super::{Error, Site};
use crate::buttons::{BUSY_WAIT, EMPTY_WAIT, Located, POLL, START_WAIT, StartButtons, dismiss, locate, press};
use crate::quota;
use crate::tab::Tab;

/// A board that looks the same this far apart has stopped changing.
pub(super) const STEADY_TIME: Duration = Duration::from_millis(700);
const RECENT_FRAMES: usize = 6;

/// A board, and the screenshot that it was read from.
#[derive(Clone)]
pub(super) struct FoundBoard {
    pub reading: Reading,
    pub frame: Arc<Picture>,
    /// The element that holds the board, once the search has ended.
    pub holder: Option<Rect>,
}

impl FoundBoard {
    /// The board as the toolkit takes it, with the user's overrides. The reading then lacks the colors made blank.
    pub fn apply_options(&mut self, site: &Site, boards: &toolkit::Options) -> Result<Input, toolkit::Error> {
        let mut boards = boards.clone();
        boards.name = Some(site.to_string());
        // The site has set the target already, since only it knows its own names for colors.
        boards.target = None;
        let read = Input::from_reading(self.reading.clone(), Picture::clone(&self.frame), &boards);
        if let Ok(Input { picture: Some(seen), .. }) = &read {
            self.reading.clone_from(&seen.reading);
        }
        read
    }
}

/// What an address held.
pub(super) enum Opened {
    Board(Box<FoundBoard>),
    File(Vec<u8>),
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Place {
    Shown,
    TooLarge,
    Over,
}

#[derive(Deserialize)]
struct Arrival {
    status: u16,
    has_arrived: bool,
}

pub(super) struct BoardFinder<'a> {
    tab: &'a mut Tab,
    site: &'a Site,
    hints: Hints,
    /// The user's choice, which comes before the profile's.
    target: Option<&'a str>,
    is_in_game: bool,
    /// The latest screenshots and what they showed, which spares reading them again and explains a failure.
    recent: VecDeque<(Arc<Picture>, Option<Reading>)>,
    has_seen_change: bool,
    is_selector_gone: bool,
}

impl<'a> BoardFinder<'a> {
    pub fn new(tab: &'a mut Tab, site: &'a Site, boards: &'a toolkit::Options) -> Self {
        Self {
            tab,
            site,
            hints: site.complete(boards.picture_hints()),
            target: boards.target.as_deref(),
            is_in_game: false,
            recent: VecDeque::new(),
            has_seen_change: false,
            is_selector_gone: false,
        }
    }

    /// Opens the site and finds its board.
    pub async fn open(mut self, limit: Duration) -> Result<Opened, Error> {
        let found = timeout(limit, async {
            if let Some(file) = self.tab.open(&self.site.url, &self.site.to_string()).await? {
                return Ok(Opened::File(file));
            }
            while !self.tab.probe::<Arrival>("arrival", ()).await?.has_arrived {
                sleep(POLL).await;
            }
            for selector in &self.site.clicks {
                press(self.tab, selector).await?;
            }
            self.find().await.map(|found_board| Opened::Board(Box::new(found_board)))
        });
        let fault = match found.await {
            Ok(Ok(opened)) => return Ok(opened),
            Ok(Err(fault)) => fault,
            Err(_) if self.has_seen_change => Fault::StillChanging(limit),
            Err(_) => Fault::Timeout(limit),
        };
        let fresh = timeout(Duration::from_secs(2), self.tab.screenshot()).await.ok().and_then(Result::ok);
        Err(Error { fault, screenshot: fresh.or(self.recent.pop_front().map(|(frame, _)| frame)) })
    }

    /// Finds the board again in the middle of a game.
    pub async fn resume(mut self, limit: Duration) -> Result<FoundBoard, Fault> {
        self.is_in_game = true;
        timeout(limit, self.find()).await.unwrap_or(Err(Fault::StillChanging(limit)))
    }

    async fn find(&mut self) -> Result<FoundBoard, Fault> {
        let (began, mut empty_since, mut rounds) = (Instant::now(), Instant::now(), 0);
        let (starting, wait) =
            if self.is_in_game { (StartButtons::Nowhere, START_WAIT) } else { (StartButtons::InDialogs, EMPTY_WAIT) };
        loop {
            while dismiss(self.tab, starting).await? {}
            if let Some(found_board) = self.look_everywhere().await? {
                match self.settle(found_board, starting).await? {
                    Some(found_board) => return self.finish(found_board).await,
                    None => continue,
                }
            }
            rounds += 1;
            let Arrival { status, .. } = self.tab.probe("arrival", ()).await?;
            if status >= 400 && !self.tab.is_loading() && rounds > 1 {
                return Err(Fault::Unreachable(self.site.to_string(), format!("the server answered HTTP {status}")));
            }
            let may_start = !self.is_in_game && began.elapsed() > START_WAIT;
            if (may_start && dismiss(self.tab, StartButtons::Anywhere).await?) || self.tab.is_loading() {
                empty_since = Instant::now();
            } else if empty_since.elapsed() > wait && rounds > 1 {
                let texts = self.tab.collect_text("texts").await?;
                let said = format!("it reads \"{:.100}\"", texts.join(" "));
                return Err(Fault::NoBoard(if texts.is_empty() { "it has no text either".into() } else { said }));
            }
            sleep(STEADY_TIME / 2).await;
        }
    }

    /// Looks at each place where the board may be, until one has it.
    async fn look_everywhere(&mut self) -> Result<Option<FoundBoard>, Fault> {
        for place in 0.. {
            let mut shown: Place = self.tab.probe("showPlace", place).await?;
            while shown == Place::TooLarge && self.tab.enlarge().await? {
                shown = self.tab.probe("showPlace", place).await?;
            }
            if shown == Place::Over {
                break;
            }
            if let Some(found_board) = self.look().await? {
                return Ok(Some(found_board));
            }
        }
        for frame in self.tab.foreign_frames().await? {
            if frame.probe("showLargestArea", ()).await == Some(true) {
                self.tab.offset_after_scroll(&frame).await;
                while dismiss(self.tab, StartButtons::Nowhere).await? {}
                if let Some(found_board) = self.look().await? {
                    return Ok(Some(found_board));
                }
            }
        }
        Ok(None)
    }

    /// Where a board could be. What a frame holds comes before the frame itself.
    async fn areas(&self) -> Result<Vec<Area>, Fault> {
        let mut areas: Vec<(Area, Point)> = self.tab.collect("boardAreas").await?;
        areas.sort_by_key(|(area, _)| area.is_frame);
        Ok(areas.into_iter().map(|(area, offset)| Area { rect: area.rect.moved(offset), ..area }).collect())
    }

    /// Watches a board until it rests in full view. Gives nothing if it goes away.
    async fn settle(
        &mut self,
        mut found_board: FoundBoard,
        starting: StartButtons,
    ) -> Result<Option<FoundBoard>, Fault> {
        let (began, mut changes) = (Instant::now(), 0);
        loop {
            let has_moved = self.show_whole(&found_board).await?;
            sleep(STEADY_TIME).await;
            let is_busy = self.tab.is_animating().await? || self.tab.is_loading();
            if dismiss(self.tab, starting).await? {
                return Ok(None);
            }
            let Some(later) = self.look().await? else { return Ok(None) };
            let is_steady = screenshot::agree(&found_board.reading, &later.reading);
            if is_steady && !has_moved && (!is_busy || began.elapsed() > BUSY_WAIT) {
                return Ok(Some(later));
            }
            changes += usize::from(!is_steady);
            self.has_seen_change |= changes > 1;
            found_board = later;
        }
    }

    /// A board at the window's edge may go on beyond it. Says whether the view changed.
    async fn show_whole(&mut self, FoundBoard { reading, frame, .. }: &FoundBoard) -> Result<bool, Fault> {
        let areas = self.areas().await?;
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

    async fn look(&mut self) -> Result<Option<FoundBoard>, Fault> {
        let selected = self.selected().await?;
        let areas = self.areas().await?;
        let (frame, hints) = (self.tab.screenshot().await?, self.hints);
        let known = self.recent.iter().position(|(seen, _)| *seen == frame).and_then(|place| self.recent.remove(place));
        let reading = match known {
            Some((_, reading)) => reading,
            None => {
                let pixels = frame.clone();
                let read =
                    tokio::task::spawn_blocking(move || screenshot::read(&pixels, &areas, selected, &hints)).await;
                read.map_err(|error| Fault::Browser(error.to_string()))?.map_err(Fault::Hint)?
            }
        };
        self.recent.truncate(RECENT_FRAMES - 1);
        self.recent.push_front((frame.clone(), reading.clone()));
        Ok(reading.map(|reading| FoundBoard { reading, frame, holder: None }))
    }

    /// Where the profile's board selector points, if it still does.
    async fn selected(&mut self) -> Result<Option<Rect>, Fault> {
        let Some(selector) = &self.site.board else { return Ok(None) };
        let located = locate(self.tab, selector).await?;
        self.is_selector_gone = matches!(located, Located::Missing);
        match located {
            Located::Found { rect, .. } => Ok(Some(rect)),
            _ => Ok(None),
        }
    }

    async fn finish(&self, mut found_board: FoundBoard) -> Result<FoundBoard, Fault> {
        self.tab.probe::<()>("markBoard", Rect::from(found_board.reading.geometry.bounds())).await?;
        found_board.holder = self.tab.probe("boardHolder", ()).await?;
        let reading = &mut found_board.reading;
        if !self.is_in_game {
            reading.board.quota = quota::moves_left(&self.tab.collect_text("lines").await?);
        }
        self.site.describe(reading, self.target).map_err(Fault::Target)?;
        if let Some(selector) = self.site.board.as_ref().filter(|_| self.is_selector_gone) {
            // The page has then been read as any page without a profile is, with the same checks.
            let message =
                format!("the profile's board selector \"{selector}\" matches nothing, so the whole page was searched");
            reading.doubts.push(Doubt::note("no_selector", message));
        }
        Ok(found_board)
    }
}
