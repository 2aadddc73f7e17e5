//! A board that was seen in a picture, as an [`Input`].

use floodq_common::Job;
use floodq_vision::{self as vision, Picture, VisionError};

use crate::{Error, ErrorKind, Input, Options};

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
    /// Reads the board in a picture.
    pub fn from_picture(picture: Picture, options: &Options) -> Result<Self, Error> {
        let reading = picture.read(&options.picture_hints()).map_err(|error| Error::of_picture(&error, options))?;
        Self::from_reading(reading, picture, options)
    }

    /// Takes a board that has been read from `picture`, such as a page's screenshot.
    pub fn from_reading(mut reading: vision::Reading, picture: Picture, options: &Options) -> Result<Self, Error> {
        let blanked = options.blanks.iter().try_for_each(|color| reading.make_blank(color));
        let mut job = Job::new(reading.board.clone());
        job.id.clone_from(&options.name);
        job.doubts.clone_from(&reading.doubts);
        // The reader does not know these two options, so the doubts that ask for them end here.
        job.doubts.retain(|doubt| match doubt.kind.as_str() {
            "start" => options.start.is_none(),
            "target" => options.target.is_none(),
            _ => true,
        });
        job.assumed.clone_from(&reading.assumed);
        let applied = blanked
            .map_err(|error| error.to_string())
            .and_then(|()| options.apply_to_guess(&mut job.board).map_err(|error| error.to_string()));
        Self { job, picture: Some(Box::new(Seen { picture, reading })) }.checked(applied, options)
    }
}

impl Error {
    /// The error of a picture that was read with the hints of `options`.
    pub fn of_picture(error: &VisionError, options: &Options) -> Self {
        let kind = match error {
            VisionError::TooManyBytes | VisionError::TooManyPixels { .. } => ErrorKind::TooLarge,
            VisionError::Unsupported(_) => ErrorKind::Unsupported,
            VisionError::BadHint(_) | VisionError::Damaged(_) => ErrorKind::Malformed,
            _ => ErrorKind::Unplayable,
        };
        Self::of_source(kind, error.to_doubt(&options.hints), options)
    }
}
