//! Prints outcomes, for people and for programs.

mod dot;
pub mod drawing;
pub mod files;
mod options;
pub mod outcome_file;
mod printer;
pub mod progress;
pub mod report;
mod summary;
mod table;
mod template;
mod warnings;

pub use dot::dot;
pub use files::ForceArg;
pub use floodq_common::parse_duration;
pub use floodq_render::lines::json_line;
pub use floodq_render::{lines, quota, words};
pub use options::{Limits, OutputArgs, SearchArgs, Threads, parse_threads};
pub use printer::Printer;
pub use warnings::Warnings;

/// Writes `value` to standard output, as one line of JSON.
pub fn write_json(value: &impl serde::Serialize) -> std::io::Result<()> {
    let mut line = Vec::new();
    json_line(&mut line, value);
    write_out(line)
}

/// Writes to standard output at once. Unlike `print!`, it does not panic on a closed pipe.
pub fn write_out(text: impl AsRef<[u8]>) -> std::io::Result<()> {
    use std::io::Write;
    // The text holds escapes only where they are wanted, so nothing needs stripping.
    let mut stdout = anstream::AutoStream::always(std::io::stdout().lock());
    stdout
        .write_all(text.as_ref())
        .and_then(|()| stdout.flush())
        .map_err(|error| std::io::Error::new(error.kind(), format!("cannot write to standard output: {error}")))
}
