//! The stream of jobs from all inputs.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::path::Path;

use anyhow::{anyhow, bail};
use floodq_common::{Job, Outcome, Printable, Rules};
use floodq_toolkit::{ErrorKind, Input, Options, Seen};

use super::opened::{Opened, refusal};
use super::sources::{self, Source, describe};
use super::{InputArgs, Progress, pages};

type Item = Result<Job, Box<Outcome>>;

/// Jobs with playable boards, and `invalid` outcomes in place of the rest. Asking for the next one may block.
///
/// Each has an id and an index. A job message keeps its own.
pub struct Jobs {
    args: InputArgs,
    options: Options,
    /// Listed when the first job is asked for.
    sources: Option<std::vec::IntoIter<Source>>,
    boards: Option<Opened>,
    /// The files of the current folder that held no board.
    skipped: usize,
    progress: Progress,
    seen: Option<Box<Seen>>,
    rules_guessed: bool,
    /// The rules that the user has been told are a guess. Once is enough for a folder of pictures.
    told_guess: Option<Rules>,
}

impl InputArgs {
    /// Every board, in order, read as it is asked for. What cannot be read is an `invalid` outcome in its place.
    pub fn jobs(&self) -> Jobs {
        Jobs {
            args: self.clone(),
            options: self.boards.options(),
            sources: None,
            boards: None,
            skipped: 0,
            progress: Progress::default(),
            seen: None,
            rules_guessed: false,
            told_guess: None,
        }
    }

    /// The only board, for commands that take one.
    pub fn one_job(&self) -> anyhow::Result<Job> {
        self.jobs().only()
    }
}

impl Jobs {
    /// A view of how far reading has come.
    pub fn progress(&self) -> Progress {
        self.progress.clone()
    }

    /// The picture that the last job was read from, if it came from a picture or a page.
    pub fn seen(&self) -> Option<&Seen> {
        self.seen.as_deref()
    }

    /// Whether the rules of the last job are a guess.
    pub fn rules_guessed(&self) -> bool {
        self.rules_guessed
    }

    /// The next board, which must be the last.
    pub fn only(&mut self) -> anyhow::Result<Job> {
        let mut next = || self.next().transpose().map_err(|outcome| anyhow!(outcome.error.unwrap_or_default()));
        let Some(job) = next()? else { bail!("there is no board") };
        match next()? {
            Some(second) => bail!("this takes one board, and {} is a second one", second.id.unwrap_or_default()),
            None => Ok(job),
        }
    }

    fn next_source(&mut self) -> Option<Source> {
        let list = || {
            let sources: Vec<Source> = self.args.inputs.iter().flat_map(|input| sources::list(input)).collect();
            self.progress.expect_bytes(sources.iter().map(Source::size).sum());
            sources.into_iter()
        };
        self.sources.get_or_insert_with(list).next()
    }

    fn open(&mut self, source: Source) -> Result<Option<Opened>, Box<Outcome>> {
        match source {
            Source::StandardInput => Ok(Some(self.read("stdin", io::stdin()))),
            Source::GameId(id) => Ok(Some(self.read("game ID", Cursor::new(id)))),
            Source::File { path, .. } => self.read_file(&path).map(Some),
            Source::FileInFolder { path, .. } => {
                let mut boards = self.read_file(&path)?.peekable();
                if !matches!(boards.peek(), Some(Err(error)) if error.kind() == ErrorKind::NotABoard) {
                    return Ok(Some(Box::new(boards)));
                }
                anstream::eprintln!("floodq: skipped {}, which is not a board", Printable(&path.to_string_lossy()));
                self.skipped += 1;
                Ok(None)
            }
            Source::EndOfFolder { name, files } => match std::mem::take(&mut self.skipped) == files {
                true => Err(refusal(&name, "the folder holds no boards")),
                false => Ok(None),
            },
            Source::Page(address) => pages::open(&address, &self.args.pages, &self.options).map(Some),
            Source::Unreadable { name, cause } => Err(refusal(&name, cause)),
        }
    }

    fn read_file(&mut self, path: &Path) -> Result<Opened, Box<Outcome>> {
        let name = path.to_string_lossy();
        let file = File::open(path).map_err(|error| refusal(&name, describe(&error)))?;
        Ok(self.read(&name, self.progress.count_bytes(BufReader::new(file))))
    }

    fn read(&mut self, name: &str, source: impl Read + Send + 'static) -> Opened {
        self.options.name = Some(name.to_owned());
        Box::new(floodq_toolkit::read(source, &self.options))
    }

    fn job_of(&mut self, input: Input) -> Job {
        (self.seen, self.rules_guessed) =
            (input.picture, input.job.assumed.contains(&floodq_common::Assumption::Rules));
        let rules = input.job.board.rules_or_default();
        if self.rules_guessed && self.told_guess.replace(rules) != Some(rules) {
            let guess = match rules {
                Rules::Free => "assuming free rules: if the game floods from one cell, give --rules fixed or --start",
                _ => "assuming fixed rules from the top left: if the game differs, give --rules free or --start",
            };
            anstream::eprintln!("floodq: {}: {guess}", Printable(input.job.id.as_deref().unwrap_or_default()));
        }
        input.job
    }
}

impl Iterator for Jobs {
    type Item = Item;

    fn next(&mut self) -> Option<Item> {
        let mut item = loop {
            match self.boards.as_mut().and_then(Iterator::next) {
                Some(Ok(input)) => break Ok(self.job_of(input)),
                Some(Err(error)) => break Err(Box::new(error.into_outcome())),
                None => self.boards = None,
            }
            let Some(source) = self.next_source() else {
                self.progress.finish();
                return None;
            };
            match self.open(source) {
                Ok(boards) => self.boards = boards,
                Err(outcome) => break Err(outcome),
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
