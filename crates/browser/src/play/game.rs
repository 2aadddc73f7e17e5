//! One game: plans, moves, and what to do when the page departs from the plan.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use floodq_common::{Doubt, Game, Job, Move, Outcome, Puzzle};
use floodq_toolkit as toolkit;
use tokio::time::sleep;

use super::clicker::Clicker;
use super::messages::PageMessages;
use super::record::Record;
use super::tracker::{CellSamples, Tracker, colors_of, is_faulty_flood, move_between};
use super::watch::{Reaction, watch};
use crate::buttons::{StartButtons, dismiss};
use crate::error::Fault;
use crate::finder::{BoardFinder, FoundBoard, STEADY_TIME};
use crate::tab::Tab;
use crate::{Options, Site};

/// A page that departs from the rules more often than this, and gets no nearer to a win, is playing some other game.
const MAX_SURPRISES: usize = 5;
/// In a window, each move stays on show this long, and the end five times as long.
const HEADED_PACE: Duration = Duration::from_millis(400);

/// How to find moves, whom to tell of them, and when to begin.
#[derive(Clone)]
pub(super) struct Behavior {
    pub solve: Arc<dyn Fn(Job) -> Outcome + Send + Sync>,
    pub report: Arc<dyn Fn(&str) + Send + Sync>,
    pub ignores_quota: bool,
}

/// The page, and what it takes to find its board again.
pub(super) struct OpenPage<'a> {
    pub tab: &'a mut Tab,
    pub site: &'a Site,
    pub options: &'a Options,
    pub boards: &'a toolkit::Options,
}

/// What came of trying a move.
#[derive(PartialEq)]
enum Turn {
    Played,
    Missed,
    /// The page did something else, and the record now agrees with it.
    Surprised,
}

pub(super) struct Playthrough<'a> {
    player: &'a Behavior,
    page: OpenPage<'a>,
    tracker: Tracker,
    clicker: Clicker,
    messages: PageMessages,
    pub record: Record,
    /// The surprises since the board had its fewest regions, and that number.
    surprises: usize,
    fewest_regions: usize,
    has_begun: bool,
    /// The moves that were played before the record last began anew.
    earlier_moves: usize,
}

impl<'a> Playthrough<'a> {
    pub fn new(player: &'a Behavior, page: OpenPage<'a>, found_board: &FoundBoard, record: Record) -> Self {
        let tracker = Tracker::new(found_board, record.first.clone());
        let (clicker, messages, fewest_regions) = (Clicker::default(), PageMessages::default(), record.regions_left());
        Self {
            player,
            page,
            tracker,
            clicker,
            messages,
            record,
            surprises: 0,
            fewest_regions,
            has_begun: false,
            earlier_moves: 0,
        }
    }

    /// Plays to the end, which is an error unless it is a win.
    pub async fn play(&mut self) -> Result<(), Fault> {
        self.page.tab.decline_questions();
        self.messages = PageMessages::begin(self.page.tab).await?;
        let pace = if self.page.tab.is_headed() { HEADED_PACE } else { Duration::ZERO };
        let mut plan = VecDeque::new();
        while !self.record.is_won() {
            let Some(step) = plan.pop_front() else {
                plan = self.plan().await?;
                continue;
            };
            sleep(pace).await;
            if self.make(step).await? == Turn::Played {
                let (played, color) = (self.record.moves.len(), self.record.job.board.label(step.color));
                (self.player.report)(&format!("move {played} of {}: {color}", played + plan.len()));
            } else {
                plan.clear();
            }
        }
        // The board can be flooded and the game still lost, by a move limit.
        if self.messages.win().is_none() {
            sleep(STEADY_TIME).await;
            self.messages.gather(self.page.tab).await?;
        }
        sleep(5 * pace).await;
        match (self.messages.win(), &self.messages.loss) {
            (None, Some(loss)) => Err(Fault::Game(format!("the board is flooded, but the page said \"{loss}\""))),
            _ => Ok(()),
        }
    }

    async fn plan(&mut self) -> Result<VecDeque<Move>, Fault> {
        if self.record.solution.is_none() {
            self.record.solution = Some(self.solve(self.record.job.clone()).await?);
        }
        let outcome = match &self.record.solution {
            Some(solution) if self.record.moves.is_empty() => solution.clone(),
            _ => self.solve(self.record.rest()).await?,
        };
        let moves = outcome.moves.filter(|moves| !moves.is_empty());
        let moves = moves.ok_or_else(|| Fault::Game(outcome.error.unwrap_or("the solver gave no moves".into())))?;
        let first = &self.record.first;
        let size = format!("{}x{} with {} colors", first.rows(), first.cols(), first.colors().len());
        (self.player.report)(&format!("the board is {size}; {} moves to play", moves.len()));
        if let Some(quota) = self.record.job.board.quota.map(|quota| quota as usize)
            && moves.len() > quota
            && !self.has_begun
        {
            let verdict = match outcome.lower_bound.filter(|&least| least > quota) {
                Some(least) if least == moves.len() => format!("the board takes {least} moves"),
                Some(least) => format!("the board takes at least {least} moves"),
                None => format!("the best solution found takes {} moves", moves.len()),
            };
            let verdict = format!("{verdict}, and the game allows {quota}");
            if !self.player.ignores_quota {
                return Err(Fault::OverQuota(verdict));
            }
            (self.player.report)(&verdict);
        }
        self.has_begun = true;
        Ok(moves.into())
    }

    async fn solve(&self, job: Job) -> Result<Outcome, Fault> {
        let solve = self.player.solve.clone();
        tokio::task::spawn_blocking(move || solve(job)).await.map_err(|error| Fault::Game(error.to_string()))
    }

    /// Tries gestures until the board answers one.
    async fn make(&mut self, step: Move) -> Result<Turn, Fault> {
        let after = self.record.after(step).ok_or_else(|| Fault::Game("the solver gave an illegal move".into()))?;
        let mut tried = Vec::new();
        self.messages.next_move(Game::new(&after).is_won());
        for gesture in self.clicker.gestures(after.rules()) {
            if !self.clicker.make(self.page.tab, &self.tracker, gesture, step).await? {
                continue;
            }
            let turn = match watch(self.page.tab, &mut self.tracker, &mut self.messages, step, &after).await? {
                Reaction::Expected(samples) => self.accept(step, samples),
                Reaction::Other(samples) => self.recover(step, &after, samples).await?,
                Reaction::None => Turn::Missed,
            };
            if turn != Turn::Missed {
                self.clicker.known = Some(gesture);
                return Ok(turn);
            }
            if !tried.contains(&gesture.describe()) {
                tried.push(gesture.describe());
            }
            if self.messages.loss.is_some() && self.clicker.known.is_some() && tried.len() > 1 {
                break;
            }
            dismiss(self.page.tab, StartButtons::Nowhere).await?;
        }
        let (number, color) = (self.record.moves.len() + 1, self.record.job.board.label(step.color));
        let how = match tried.join(", or ") {
            tried if tried.is_empty() => "found no color buttons".into(),
            tried => format!("clicking {tried} changed nothing"),
        };
        Err(Fault::Game(format!("could not play move {number}, {color}: {how}{}", self.messages.quote())))
    }

    fn accept(&mut self, step: Move, samples: CellSamples) -> Turn {
        self.record.moves.push(step);
        self.tracker.confirm(self.record.position(), samples);
        Turn::Played
    }

    /// Works out what the page did, when the board is not where or what it should be.
    async fn recover(&mut self, step: Move, after: &Puzzle, samples: CellSamples) -> Result<Turn, Fault> {
        let number = self.record.moves.len() + 1;
        let seen = self.tracker.exact_colors(&samples);
        if self.adopt(seen.as_deref(), &samples)? {
            return Ok(Turn::Surprised);
        }
        let is_last = Game::new(after).is_won();
        if self.messages.is_just_lost() {
            return Err(Fault::Game(format!("the page ended the game at move {number}{}", self.messages.quote())));
        }
        if let Some(seen) = seen.filter(|seen| is_faulty_flood(&self.tracker.position, seen, step.color)) {
            let mut job = self.record.job.clone();
            job.board.rows = seen.chunks(after.cols()).map(String::from_iter).collect();
            self.restart(job, number)?;
            self.tracker.confirm(self.record.position(), samples);
            return Ok(Turn::Surprised);
        }
        let OpenPage { tab, site, options, boards } = &mut self.page;
        let found = BoardFinder::new(tab, site, boards).resume(options.timeout).await;
        self.messages.gather(self.page.tab).await?;
        let mut found_board = match found {
            _ if is_last && self.messages.win().is_some() => {
                return Ok(self.accept(step, self.tracker.sample(self.tracker.frame.clone())));
            }
            Err(Fault::NoBoard(_)) => {
                return Err(Fault::Game(format!("the board went away at move {number}{}", self.messages.quote())));
            }
            found => found?,
        };

        let read = found_board.apply_options(self.page.site, self.page.boards).or_else(toolkit::Error::into_input);
        self.clicker.forget_places();
        let seen = self.tracker.translate(&found_board.reading);
        if let Some(colors) = &seen {
            let samples = self.tracker.relocate(&found_board);
            if colors_of(after).eq(colors.iter().copied()) {
                return Ok(self.accept(step, samples));
            }
            if colors_of(&self.tracker.position).eq(colors.iter().copied()) {
                self.tracker.confirm(self.record.position(), samples);
                return Ok(Turn::Missed);
            }
            if self.adopt(Some(colors), &samples)? {
                return Ok(Turn::Surprised);
            }
        }
        // After the last move or a loss, another board is another game.
        if is_last || self.messages.loss.is_some() {
            let said = self.messages.quote();
            return Err(Fault::Game(format!("the page dealt a new board at move {number} and showed no win{said}")));
        }
        let mut job = self.record.job.clone();
        let read = read.map_err(|error| Fault::Game(error.to_string()))?.job;
        job.board = read.board;
        job.accept_doubts |= read.accept_doubts;
        for doubt in read.doubts {
            job.add_doubt(doubt);
        }
        if seen.is_some() {
            job.board.start = self.record.job.board.start;
        }
        self.restart(job, number)?;
        if let Some(refusal) = self.record.job.refusal(self.page.boards.spell) {
            self.record.solution = Some(Outcome::invalid(self.record.job.clone(), &refusal));
            return Err(Fault::Game(refusal));
        }
        self.tracker = Tracker::new(&found_board, self.record.first.clone());
        Ok(Turn::Surprised)
    }

    /// Takes the page's own move into the record, if `seen` is one move on.
    fn adopt(&mut self, seen: Option<&[char]>, samples: &CellSamples) -> Result<bool, Fault> {
        let (number, start) = (self.record.moves.len() + 1, self.record.first.start());
        let step = seen.and_then(|seen| move_between(&self.tracker.position, seen));
        let Some(step) = step.filter(|&step| self.record.add_unplanned(step)) else { return Ok(false) };
        self.tracker.confirm(self.record.position(), samples.clone());
        self.surprise(match self.record.first.start() {
            Some(cell) if Some(cell) != start => {
                format!("the page floods from {cell}: give that as the start next time")
            }
            _ => format!("the page took move {number} as {}", self.record.job.board.label(step.color)),
        })?;
        Ok(true)
    }

    /// Begins a new record, since the moves so far do not lead to this board.
    fn restart(&mut self, job: Job, number: usize) -> Result<(), Fault> {
        self.record = Record::new(job).map_err(Fault::Game)?;
        self.earlier_moves += number;
        let number = self.earlier_moves;
        self.surprise(format!("the board changed against the rules at move {number}, so moves count from there"))
    }

    fn surprise(&mut self, what: String) -> Result<(), Fault> {
        let regions = self.record.regions_left();
        self.surprises = if regions < self.fewest_regions { 0 } else { self.surprises + 1 };
        self.fewest_regions = self.fewest_regions.min(regions);
        if self.surprises > MAX_SURPRISES {
            let said = self.messages.quote();
            return Err(Fault::Game(format!("the page keeps breaking the rules: {what}{said}")));
        }
        (self.player.report)(&what);
        // The record holds what the page was seen to do, so this cannot make the outcome wrong.
        self.record.job.add_doubt(Doubt::note("surprise", what));
        self.record.job.word_doubts(self.page.boards.spell);
        Ok(())
    }
}
