//! Wrong usage that shows only after the arguments are parsed.

use clap::error::ErrorKind;
use floodq_common::Printable;

pub fn usage(option: &str, cause: impl ToString) -> clap::Error {
    clap::Error::raw(ErrorKind::ValueValidation, format!("{option}: {}\n", Printable(&cause.to_string())))
}
