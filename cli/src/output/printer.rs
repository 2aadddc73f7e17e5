//! The one printer of outcomes.
//!
//! A write for each board would cost a good part of solving it. So lines gather in a buffer, and a thread sends them on
//! within milliseconds. That thread also moves the progress bar.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use floodq_common::{Doubt, Job, Outcome, Printable};
use parking_lot::Mutex;

use super::drawing::Terminal;
use super::files::{self, Content, Files};
use super::outcome_file::RowFormat;
use super::progress::{Progress, TICK};
use super::summary::Summary;
use super::table::Table;
use super::template::Template;
use super::{OutputArgs, Warnings, lines, quota, report, words};

/// With this much waiting, `print` writes it out itself, so that a slow reader slows the solver.
const BUFFER_BYTES: usize = 1 << 16;
const BETWEEN_WRITES: Duration = Duration::from_millis(2);
const BETWEEN_REDRAWS: Duration = Duration::from_millis(50);

/// Prints outcomes in the layout that the options ask for, and works out the exit status. Clones share it.
#[derive(Clone)]
pub struct Printer {
    state: Arc<Mutex<State>>,
    flusher: Option<Thread>,
    _flush_on_drop: Arc<FlushOnDrop>,
}

enum Layout {
    /// One board is drawn and several make a table, so the first waits until it is known which.
    Undecided(Option<Box<Outcome>>),
    Drawings,
    Table(Table),
    Json,
    Csv,
    Template(Template),
    /// Rows go to the file, and only the summary to standard output.
    File(RowFormat, File),
}

/// What to say of a board if it keeps the user waiting.
struct Preview {
    place: u64,
    id: String,
    title: String,
    doubts: Vec<Doubt>,
    warnings: Vec<String>,
    verdict: Option<String>,
}

struct State {
    options: OutputArgs,
    layout: Layout,
    buffer: Vec<u8>,
    line: String,
    /// A failed write, until a caller hears of it.
    error: Option<io::Error>,
    /// Why a picture or a proof could not be saved. It waits for the end, since the answers are still wanted.
    file_error: Option<anyhow::Error>,
    summary: Summary,
    progress: Progress,
    /// The boards that are finished, where that is more than have been printed.
    done: Arc<AtomicU64>,
    previews: VecDeque<Preview>,
    /// The boards before this place have had their warnings said, by a preview.
    previewed: u64,
    warnings: Warnings,
    files: Files,
    began: Instant,
}

impl Printer {
    pub fn new(options: &OutputArgs) -> Self {
        let layout = match options {
            OutputArgs { json: true, .. } => Layout::Json,
            OutputArgs { csv: true, .. } => Layout::Csv,
            OutputArgs { table: true, .. } => Layout::Table(Table::default()),
            OutputArgs { print: Some(template), .. } => Layout::Template(template.clone()),
            _ if options.draw || options.steps => Layout::Drawings,
            _ => Layout::Undecided(None),
        };
        let state = Arc::new(Mutex::new(State {
            options: options.clone(),
            layout,
            buffer: if options.csv { lines::CSV_HEADER.into() } else { Vec::new() },
            line: String::new(),
            error: None,
            file_error: None,
            summary: Summary::default(),
            progress: Progress::new(!options.quiet),
            done: Arc::default(),
            previews: VecDeque::new(),
            previewed: 0,
            warnings: Warnings::default(),
            files: options.force.files(&[]),
            began: Instant::now(),
        }));
        let shared = Arc::downgrade(&state);
        let flusher = thread::Builder::new().name("printer".into()).spawn(move || keep_flushing(&shared));
        let flusher = flusher.ok().map(|handle| handle.thread().clone());
        Self { _flush_on_drop: Arc::new(FlushOnDrop(Arc::clone(&state))), state, flusher }
    }

    /// Keeps the pictures from replacing any of `inputs`, and fails at once if the first one could not be written.
    pub fn protect(&self, inputs: &[OsString]) -> anyhow::Result<()> {
        let mut state = self.state.lock();
        state.files = state.options.force.files(inputs);
        state.options.picture.as_ref().map_or(Ok(()), |path| state.files.check(path, Content::Picture))
    }

    /// Sends the outcomes to `file`.
    pub fn write_to(&self, format: RowFormat, file: File) {
        self.state.lock().layout = Layout::File(format, file);
    }

    /// Counts an outcome that an earlier run has written.
    pub fn count(&self, outcome: &Outcome) {
        self.state.lock().summary.add(outcome);
    }

    /// Says how many outcomes will come in all.
    #[cfg_attr(not(feature = "queue"), allow(dead_code))]
    pub fn expect(&self, total: u64) {
        self.estimate(move || Some(total));
        if total > 1 {
            self.expect_many();
        }
    }

    /// Says that more than one outcome may come, so the first need not wait.
    pub fn expect_many(&self) {
        self.state.lock().begin_table();
    }

    /// Gives the progress bar a way to ask about how many outcomes will come in all.
    pub fn estimate(&self, total: impl Fn() -> Option<u64> + Send + 'static) {
        self.state.lock().progress.total = Box::new(total);
    }

    /// Moves the progress bar by `done`, for boards that are finished long before their turn to be printed.
    #[cfg_attr(not(feature = "queue"), allow(dead_code))]
    pub fn count_by(&self, done: Arc<AtomicU64>) {
        self.state.lock().done = done;
    }

    /// Takes the progress bar away for good.
    pub fn finish_progress(&self) {
        self.state.lock().progress.finish();
    }

    /// Tells what is known of `job` before its search, unless its outcome, the one at `place`, comes at once.
    pub fn preview(&self, place: u64, job: &Job) {
        let verdict = quota::foregone(&job.board);
        if verdict.is_some() || !job.warnings.is_empty() {
            let (id, doubts, warnings) = (job.id.clone().unwrap_or_default(), job.doubts.clone(), job.warnings.clone());
            let title = job.board.name.clone().unwrap_or_else(|| id.clone());
            self.state.lock().previews.push_back(Preview { place, id, title, doubts, warnings, verdict });
        }
    }

    /// Says `text` on standard error, after all that has been printed.
    pub fn note(&self, text: &str) {
        self.state.lock().note(text);
    }

    /// Makes the run fail with `error` once all outcomes are printed, unless it has an earlier one.
    pub fn fail_at_end(&self, error: anyhow::Error) {
        self.state.lock().file_error.get_or_insert(error);
    }

    /// The number of outcomes so far.
    pub fn printed(&self) -> u64 {
        self.state.lock().summary.boards
    }

    pub fn print(&self, outcome: &Outcome) -> io::Result<()> {
        let mut state = self.state.lock();
        let (was_empty, place) = (state.buffer.is_empty(), state.summary.boards);
        state.summary.add(outcome);
        while state.previews.pop_front_if(|preview| preview.place <= place).is_some() {}
        if place == 1 {
            state.begin_table();
        }
        state.format(outcome);
        if place >= state.previewed {
            state.warn_of(outcome);
        }
        if let Some(path) = state.options.picture.as_ref().filter(|_| state.file_error.is_none()) {
            let (picture, path) = (floodq_render::solution(outcome), files::numbered(path, place + 1));
            state.file_error = picture.and_then(|picture| state.files.save(&picture, &path).err());
        }
        match &self.flusher {
            Some(flusher) if was_empty => flusher.unpark(),
            Some(_) if state.buffer.len() < BUFFER_BYTES => {}
            _ => state.flush(),
        }
        state.error.take().map_or(Ok(()), Err)
    }

    /// Prints what is left and the summary, and gives the exit status.
    pub fn finish(&self) -> anyhow::Result<ExitCode> {
        let mut state = self.state.lock();
        state.progress.finish();
        state.decide(Layout::Drawings);
        state.flush();
        let is_file = matches!(state.layout, Layout::File(..));
        if (state.summary.boards > 1 || is_file) && !state.options.quiet && state.error.is_none() {
            let summary = state.summary.describe(state.began.elapsed().as_secs_f64());
            match state.layout {
                Layout::Json | Layout::Csv | Layout::Template(_) => state.say(&summary),
                Layout::File(..) => super::write_out(summary + "\n")?,
                _ => writeln!(state.buffer, "\n{summary}")?,
            }
        }
        state.flush();
        state.error.take().map_or(Ok(()), Err)?;
        state.file_error.take().map_or(Ok(()), Err)?;
        Ok(if state.summary.is_success(state.options.require_optimal) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

impl State {
    fn begin_table(&mut self) {
        self.decide(Layout::Table(Table::default()));
    }

    fn decide(&mut self, layout: Layout) {
        if let Layout::Undecided(first) = &mut self.layout {
            let first = first.take();
            self.layout = layout;
            if let Some(outcome) = first {
                self.format(&outcome);
            }
        }
    }

    fn format(&mut self, outcome: &Outcome) {
        self.line.clear();
        match &mut self.layout {
            Layout::Undecided(first) => return *first = Some(Box::new(outcome.clone())),
            Layout::Json => return lines::outcome_line(&mut self.buffer, outcome),
            Layout::Csv => lines::csv_row(&mut self.line, outcome),
            Layout::File(format, _) => return format.push(&mut self.buffer, outcome),
            Layout::Template(template) => {
                template.push(&mut self.line, outcome);
                if !outcome.status.is_solved() {
                    self.note(&report::refusal(outcome));
                }
            }
            Layout::Table(table) => table.push(&mut self.line, outcome),
            Layout::Drawings if outcome.status.is_solved() => {
                self.line.extend((self.summary.boards > 1).then_some('\n'));
                self.line += &report::outcome(outcome, Terminal::stdout(), &self.options);
            }
            Layout::Drawings => self.note(&report::refusal(outcome)),
        }
        self.buffer.extend_from_slice(self.line.as_bytes());
    }

    /// JSON holds its own warnings, and a refusal already gives the doubts that caused it.
    fn warn_of(&mut self, outcome: &Outcome) {
        if !matches!(self.layout, Layout::Json) && (outcome.status.is_solved() || !outcome.is_in_doubt()) {
            self.warn(&outcome.id, words::title(outcome), &outcome.doubts, &outcome.warnings);
        }
    }

    fn warn(&mut self, id: &str, title: &str, doubts: &[Doubt], warnings: &[String]) {
        for text in self.warnings.unsaid(id, doubts, warnings) {
            self.note(&format!("warning: {title}: {text}"));
        }
    }

    fn show_previews(&mut self) {
        for Preview { place, id, title, doubts, warnings, verdict } in std::mem::take(&mut self.previews) {
            self.previewed = place + 1;
            self.warn(&id, &title, &doubts, &warnings);
            if let Some(verdict) = verdict {
                self.note(&format!("{title}: {verdict}"));
            }
        }
    }

    fn note(&mut self, text: &str) {
        self.say(&format!("floodq: {}", Printable(text)));
    }

    fn say(&mut self, line: &str) {
        self.flush();
        // There is nowhere to report a failure of standard error.
        let _ = self.progress.suspend(|| writeln!(io::stderr(), "{line}"));
    }

    fn flush(&mut self) {
        if !self.buffer.is_empty() {
            let written = match &mut self.layout {
                Layout::File(_, file) => file.write_all(&self.buffer),
                _ => self.progress.suspend(|| super::write_out(&self.buffer)),
            };
            self.error = written.err().or(self.error.take());
            self.buffer.clear();
        }
    }
}

/// Goes with the last clone of a printer, so that a command that fails midway still shows the outcomes that it had.
struct FlushOnDrop(Arc<Mutex<State>>);

impl Drop for FlushOnDrop {
    fn drop(&mut self) {
        let mut state = self.0.lock();
        state.progress.finish();
        state.decide(Layout::Drawings);
        state.flush();
    }
}

fn keep_flushing(shared: &Weak<Mutex<State>>) {
    let mut pause = BETWEEN_WRITES;
    let mut last_tick = Instant::now();
    loop {
        thread::park_timeout(TICK);
        let Some(shared) = shared.upgrade() else { return };
        let mut state = shared.lock();
        state.flush();
        if last_tick.elapsed() >= TICK {
            last_tick = Instant::now();
            state.show_previews();
            let done = state.summary.boards.max(state.done.load(Ordering::Relaxed));
            state.progress.update(done);
            pause = if state.progress.is_shown() { BETWEEN_REDRAWS } else { BETWEEN_WRITES };
        }
        drop(state);
        drop(shared);
        thread::sleep(pause);
    }
}
