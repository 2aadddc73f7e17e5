//! Prints outcomes, for people and for programs.

mod dot;
pub mod drawing;
pub mod file_names;
mod options;
pub mod picture;
mod printer;
pub mod progress;
pub mod report;
mod summary;
mod table;

pub use dot::dot;
pub use floodq_render::lines::json_line;
pub use floodq_render::{lines, quota, words};
pub use floodq_service::parse_duration;
pub use options::{Limits, OutputArgs, SearchArgs, Threads, parse_threads};
pub use printer::Printer;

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
