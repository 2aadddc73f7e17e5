//! The stream of jobs from all inputs.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::path::Path;

use anyhow::bail;
use floodq_common::{Job, Outcome, Printable, public_name};
use floodq_render::words;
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
    sources: Option<std::vec::IntoIter<(usize, Source)>>,
    boards: Option<Opened>,
    /// The files of the current folder that held no board.
    skipped: usize,
    progress: Progress,
    seen: Option<Box<Seen>>,
    /// The input, as the user gave it, that the last job came from.
    input: String,
    /// What the user was last told has been assumed. Once is enough for a folder of pictures.
    told_assumptions: Option<String>,
}

impl InputArgs {
    /// Every board, in order, read as it is asked for. What cannot be read is an `invalid` outcome in its place.
    pub fn jobs(&self) -> Jobs {
        self.jobs_with(|_| {})
    }

    /// As [`jobs`](Self::jobs), with options that no flag sets.
    pub fn jobs_with(&self, adjust: impl FnOnce(&mut Options)) -> Jobs {
        let mut options = self.boards.options();
        adjust(&mut options);
        Jobs {
            args: self.clone(),
            options,
            sources: None,
            boards: None,
            skipped: 0,
            progress: Progress::default(),
            seen: None,
            input: String::new(),
            told_assumptions: None,
        }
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

    /// The input that the last job came from.
    pub fn input(&self) -> &str {
        &self.input
    }

    /// The next board, which must be the last.
    pub fn only(&mut self) -> anyhow::Result<Item> {
        let Some(first) = self.next() else { bail!("there is no board") };
        match first.is_ok().then(|| self.next()).flatten() {
            Some(Ok(second)) => bail!("this takes one board, and {} is a second one", second.id.unwrap_or_default()),
            Some(refusal) => Ok(refusal),
            None => Ok(first),
        }
    }

    fn next_source(&mut self) -> Option<Source> {
        let list = || {
            let of_input = |(place, input): (usize, &OsString)| {
                sources::list(input).into_iter().map(move |source| (place, source))
            };
            let sources = Vec::from_iter(self.args.inputs.iter().enumerate().flat_map(of_input));
            self.progress.expect_bytes(sources.iter().map(|(_, source)| source.size()).sum());
            sources.into_iter()
        };
        let (place, source) = self.sources.get_or_insert_with(list).next()?;
        self.input = public_name(&self.args.inputs[place].to_string_lossy());
        Some(source)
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

    fn job_of(&mut self, Input { job, picture, .. }: Input) -> Job {
        self.seen = picture;
        if let Some(assumed) = words::assumptions(&job.board, &job.assumed)
            && self.told_assumptions.replace(assumed.clone()).as_ref() != Some(&assumed)
        {
            let flags = Vec::from_iter(job.assumed.iter().map(|setting| format!("--{setting}"))).join(" or ");
            let id = Printable(job.id.as_deref().unwrap_or_default());
            anstream::eprintln!("floodq: {id}: assuming {assumed}: if the game differs, give {flags}");
        }
        job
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
