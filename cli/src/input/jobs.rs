//! The stream of jobs from all inputs.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::iter::Peekable;
use std::path::Path;

use floodq_browser::Site;
use floodq_common::format::{ReadOptions, Reader};
use floodq_common::{Job, Outcome, Printable, Puzzle, Rules};
use floodq_vision::{SNIFF_BYTES, is_picture};

use super::pictures::Sight;
use super::sources::{self, Source, describe};
use super::{InputArgs, Progress};

type Item = Result<Job, Box<Outcome>>;

/// Jobs with playable boards, and `invalid` outcomes in place of the rest. Asking for the next one may block.
///
/// Each has an id and an index. A job message keeps its own.
pub struct Jobs {
    args: InputArgs,
    /// Listed when the first job is asked for.
    sources: Option<std::vec::IntoIter<Source>>,
    text: Option<Peekable<Reader<'static>>>,
    /// The files of the current folder that held no board.
    skipped: usize,
    progress: Progress,
    sight: Option<Sight>,
}

impl Jobs {
    pub(super) fn new(args: InputArgs) -> Self {
        Self { args, sources: None, text: None, skipped: 0, progress: Progress::default(), sight: None }
    }

    /// A view of how far reading has come.
    pub fn progress(&self) -> Progress {
        self.progress.clone()
    }

    /// The picture that the last job was read from, if it came from a picture or a page.
    pub fn sight(&self) -> Option<&Sight> {
        self.sight.as_ref()
    }

    fn next_source(&mut self) -> Option<Source> {
        let list = || {
            let sources: Vec<Source> = self.args.inputs.iter().flat_map(|input| sources::list(input)).collect();
            self.progress.expect_bytes(sources.iter().map(Source::size).sum());
            sources.into_iter()
        };
        self.sources.get_or_insert_with(list).next()
    }

    /// The one item of a picture, a page or an error. Text is left in `self.text`.
    fn open(&mut self, source: Source) -> Option<Item> {
        match source {
            Source::StandardInput => self.open_bytes("stdin", io::stdin()),
            Source::GameId(id) => self.open_bytes("game ID", Cursor::new(id)),
            Source::File { path, .. } => self.open_file(&path),
            Source::Member { path, .. } => {
                let item = self.open_file(&path);
                let first = self.text.as_mut().and_then(Peekable::peek);
                if first.is_some_and(|first| first.as_ref().is_err_and(|error| error.is_foreign())) {
                    anstream::eprintln!("floodq: skipped {}, which is not a board", Printable(&path.to_string_lossy()));
                    self.text = None;
                    self.skipped += 1;
                }
                item
            }
            Source::EndOfFolder { name, members } => {
                (std::mem::take(&mut self.skipped) == members).then(|| refuse(&name, "the folder holds no boards"))
            }
            Source::Page(address) => self.open_page(&address),
            Source::Unreadable { name, cause } => Some(refuse(&name, cause)),
        }
    }

    fn open_page(&mut self, address: &str) -> Option<Item> {
        let site = match Site::parse(address) {
            Ok(site) => site,
            Err(error) => return Some(refuse(address, error)),
        };
        // This form of the address leaves out its password.
        let name = site.to_string();
        let error = match self.args.pictures.capture(&site) {
            Ok(sight) => return Some(self.job_of_sight(&name, sight)),
            Err(error) => error,
        };
        match error.text() {
            Some(text) => self.open_bytes(&name, Cursor::new(text.to_owned())),
            None if error.is_outage() => Some(Err(Box::new(Outcome::failed(named(&name), message(&name, &error))))),
            None => Some(refuse(&name, &error)),
        }
    }

    fn open_file(&mut self, path: &Path) -> Option<Item> {
        let name = path.to_string_lossy();
        match File::open(path) {
            Ok(file) => self.open_bytes(&name, self.progress.meter(BufReader::new(file))),
            Err(error) => Some(refuse(&name, describe(&error))),
        }
    }

    fn open_bytes(&mut self, name: &str, mut source: impl Read + Send + 'static) -> Option<Item> {
        let start = match first_bytes(&mut source) {
            Ok(start) => start,
            Err(error) => return Some(refuse(name, describe(&error))),
        };
        let is_picture = self.args.format.is_none() && is_picture(&start);
        let source = Cursor::new(start).chain(source);
        if is_picture {
            return Some(match self.args.pictures.read(source) {
                Ok(sight) => self.job_of_sight(name, sight),
                Err(error) => refuse(name, error),
            });
        }
        let mut options = ReadOptions::default().named(name);
        (options.format, options.rules, options.start) = (self.args.format, self.args.rules, self.args.start);
        self.text = Some(Reader::new(source, options).peekable());
        None
    }

    fn job_of_sight(&mut self, name: &str, sight: Sight) -> Item {
        let mut job = self.sight.insert(sight).reading.to_job();
        job.id = Some(name.to_owned());
        // A picture's rules are only a guess, and a start says that they are fixed.
        job.board.rules = self.args.rules.or(self.args.start.map(|_| Rules::Fixed)).or(job.board.rules);
        if let Some(start) = self.args.start {
            job.board.set_start(start);
        }
        match Puzzle::new(&job.board) {
            Ok(_) => Ok(job),
            Err(error) => Err(Box::new(Outcome::invalid(job, message(name, error)))),
        }
    }
}

impl Iterator for Jobs {
    type Item = Item;

    fn next(&mut self) -> Option<Item> {
        let mut item = loop {
            if let Some(read) = self.text.as_mut().and_then(Iterator::next) {
                break read.map_err(|error| Box::new(error.into_outcome()));
            }
            self.text = None;
            let Some(source) = self.next_source() else {
                self.progress.finish();
                return None;
            };
            self.sight = None;
            if let Some(item) = self.open(source) {
                break item;
            }
        };
        let index = match &mut item {
            Ok(job) => &mut job.index,
            Err(outcome) => &mut outcome.index,
        };
        index.get_or_insert(self.progress.count_board());
        Some(item)
    }
}

/// Enough bytes to tell a picture by. A line of text is enough, so that a short board in a pipe need not wait for more.
fn first_bytes(source: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    while start.len() < SNIFF_BYTES && !(start.ends_with(b"\n") && is_text(&start)) {
        if source.take(1).read_to_end(&mut start)? == 0 {
            break;
        }
    }
    Ok(start)
}

/// A WebP file starts with letters, and then a size that may look like a line end.
fn is_text(start: &[u8]) -> bool {
    start.is_ascii() && !start.contains(&0) && !start.starts_with(b"RIFF")
}

fn refuse(name: &str, cause: impl Display) -> Item {
    Err(Box::new(Outcome::invalid(named(name), message(name, cause))))
}

fn named(name: &str) -> Job {
    let mut job = Job::default();
    job.id = Some(name.to_owned());
    job
}

fn message(name: &str, cause: impl Display) -> String {
    let cause = cause.to_string();
    let is_named = name.contains("://") && cause.contains(name);
    Printable(&if is_named { cause } else { format!("{name}: {cause}") }).to_string()
}
