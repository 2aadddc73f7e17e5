//! The one watcher of pages, files and folders, for the scraper, `floodq serve` and `floodq play`.
//!
//! A [`Source`] looks for boards when its [`Schedule`] says, and hands them to an [`Observer`], which knows what it has
//! seen before. `play` needs the page itself and not only its board, so it uses just the [`Timer`].

mod folder;
mod page_args;
mod schedule;
mod source;
mod timer;
mod watch;

pub use page_args::PageArgs;
pub use schedule::Schedule;
pub use source::{Origin, Source, WatchSettings, link_name};
pub use timer::Timer;
pub use watch::{Look, LookResult, Observer, Sighting};
