//! Turns what the user names (files, folders, pictures, pages, `-`) into jobs.

mod jobs;
mod pictures;
mod progress;
mod sources;

use std::ffi::OsString;

use anyhow::{anyhow, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use floodq_common::format::Format;
use floodq_common::{Job, Rules, Start};
pub use jobs::Jobs;
use pictures::PictureArgs;
pub use pictures::Sight;
pub use progress::Progress;

/// The boards to read, and how.
#[derive(Clone, Debug, clap::Args)]
pub struct InputArgs {
    /// A text file, a picture, a folder, a URL, a game ID, or - for standard input
    #[arg(value_name = "INPUT", required = true)]
    pub inputs: Vec<OsString>,
    /// Read text as this format [default: found from the content]
    #[arg(long, value_parser = one_of(Format::ALL, Format::name), ignore_case = true, help_heading = "Boards")]
    format: Option<Format>,
    /// fixed: each move recolors the start's region (Color Flood). free: any region (Kami) [default: the board's]
    #[arg(long, value_parser = one_of(Rules::ALL, Rules::name), ignore_case = true, help_heading = "Boards")]
    rules: Option<Rules>,
    /// Where fixed rules flood from, counted from 0 [default: the board's, or 0,0]
    #[arg(long, value_name = "ROW,COL|center", help_heading = "Boards")]
    start: Option<Start>,
    #[command(flatten)]
    pictures: PictureArgs,
}

impl InputArgs {
    /// Every board, in order, read as it is asked for. What cannot be read is an `invalid` outcome in its place.
    pub fn jobs(&self) -> Jobs {
        Jobs::new(self.clone())
    }

    /// The only board, for commands that take one.
    pub fn one_job(&self) -> anyhow::Result<Job> {
        self.jobs().only()
    }
}

impl Jobs {
    /// The next board, which must be the last.
    pub fn only(&mut self) -> anyhow::Result<Job> {
        let mut next = || self.next().transpose().map_err(|outcome| anyhow!(outcome.error.unwrap_or_default()));
        let Some(job) = next()? else { bail!("there is no board") };
        match next()? {
            Some(second) => bail!("this takes one board, and {} is a second one", second.id.unwrap_or_default()),
            None => Ok(job),
        }
    }
}

/// Parses one of `choices` by name, so that help and completions list them.
pub fn one_of<T>(choices: &[T], name: fn(T) -> &'static str) -> impl TypedValueParser<Value = T>
where
    T: std::str::FromStr<Err: std::error::Error + Send + Sync + 'static> + Copy + Send + Sync + 'static,
{
    PossibleValuesParser::new(choices.iter().copied().map(name)).try_map(|text| text.parse())
}
