//! One board that was read, with its overrides applied and its doubts put into words.

use floodq_common::{Job, Printable, Puzzle, format};
use floodq_vision::{self as vision, Picture};

use crate::doubt::Worded;
use crate::{Doubt, Error, Options, Reading};

/// A playable board, and what is known about how it was read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Input {
    /// The job. Its warnings are the doubts, with their cures as the front end spells them.
    pub job: Job,
    /// One for each of the job's warnings, in their order.
    pub doubts: Vec<Doubt>,
    /// The picture, if the board came from one.
    pub picture: Option<Box<Seen>>,
    /// Whether nothing said which game this is, so that the rules are a guess. Show it with the answer.
    pub rules_guessed: bool,
}

/// A picture, and the board seen in it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Seen {
    /// The pixels.
    pub picture: Picture,
    /// The board as it was seen, before the overrides.
    pub reading: vision::Reading,
}

impl Seen {
    /// The picture as a PNG file, with what was read drawn over it.
    pub fn overlay(&self) -> Vec<u8> {
        self.reading.overlay(&self.picture).to_png()
    }
}

impl Input {
    /// Applies the overrides to a job that is already decoded, and checks its board.
    pub fn from_job(job: Job, options: &Options) -> Result<Self, Error> {
        let mut input = Self::new(job);
        let applied = options.apply(&mut input.job.board);
        input.checked(applied, options)
    }

    /// Reads the board in a picture.
    pub fn from_picture(picture: Picture, options: &Options) -> Result<Self, Error> {
        let reading = picture.read(&options.picture_hints()).map_err(|error| Error::of_picture(&error, options))?;
        Self::from_reading(reading, picture, options)
    }

    /// Takes a board that has been read from `picture`, such as a page's screenshot.
    pub fn from_reading(mut reading: vision::Reading, picture: Picture, options: &Options) -> Result<Self, Error> {
        let blanked = options.blanks.iter().try_for_each(|color| reading.make_blank(color));
        let mut input = Self::new(Job::new(reading.board.clone()));
        input.job.id.clone_from(&options.name);
        for doubt in &reading.doubts {
            input.add(Worded::of_picture(doubt, doubt.cure(), options.spell).of_kind(doubt.kind()));
        }
        // A page's capture adds warnings of its own.
        reading.warnings.iter().skip(reading.doubts.len()).for_each(|warning| input.add(Worded::plain(warning)));
        input.rules_guessed = reading.rules_are_guessed && options.known_rules().is_none();
        input.picture = Some(Box::new(Seen { picture, reading }));
        let applied = blanked
            .map_err(|error| error.to_string())
            .and_then(|()| options.apply_to_guess(&mut input.job.board).map_err(|error| error.to_string()));
        input.checked(applied, options)
    }

    /// A job from the text reader, which has applied the overrides and checked the board.
    pub(crate) fn from_text(job: Job, doubts: &[format::Doubt], options: &Options) -> Self {
        let mut input = Self::new(job);
        for doubt in doubts {
            input.add(Worded::of_text(doubt.cure(), |spell| doubt.explain(spell), options.spell));
        }
        input.doubt_target();
        input
    }

    /// The board and its doubts, for a front end to show.
    pub fn to_reading(&self) -> Reading {
        let seen = self.picture.as_ref().map(|seen| &seen.reading);
        Reading::new(&self.job, &self.doubts, seen, self.rules_guessed)
    }

    fn new(job: Job) -> Self {
        let doubts = job.warnings.iter().map(|warning| Worded::plain(warning).doubt).collect();
        Self { job, doubts, picture: None, rules_guessed: false }
    }

    /// A job that was written out and read again already carries its warnings.
    pub(crate) fn add(&mut self, Worded { doubt, sentence }: Worded) {
        if !self.job.warnings.contains(&sentence) {
            self.job.warnings.push(sentence);
            self.doubts.push(doubt);
        }
    }

    /// Such a target is allowed, but it costs a move and is more often a slip.
    fn doubt_target(&mut self) {
        let board = &self.job.board;
        if let Some(target) = board.target.filter(|&target| !board.rows.iter().any(|row| row.contains(target))) {
            let label = board.label(target);
            let label = Printable(&label);
            let message = format!("the target \"{label}\" is not on the board, so it counts as a new color");
            self.add(Worded::plain(message).of_kind("absent_target"));
        }
    }

    fn checked(mut self, overridden: Result<(), impl ToString>, options: &Options) -> Result<Self, Error> {
        if let Err(cause) = overridden {
            return Err(Error::of_job(Worded::plain(cause), self.job, options));
        }
        if let Err(error) = Puzzle::new(&self.job.board) {
            let reading = self.picture.is_some().then(|| self.to_reading());
            return Err(reading.into_iter().fold(Error::of_puzzle(&error, self.job, options), Error::with_reading));
        }
        self.doubt_target();
        Ok(self)
    }
}
