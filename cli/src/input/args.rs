//! The flags that say what to read, and how.

use std::ffi::OsString;

use floodq_service::BoardArgs;

use super::pages::PageArgs;

/// The boards to read, and how.
#[derive(Clone, Debug, clap::Args)]
pub struct InputArgs {
    /// A text file, a picture, a folder, a URL, a game ID, or - for standard input
    #[arg(value_name = "INPUT", required = true)]
    pub inputs: Vec<OsString>,
    #[command(flatten)]
    pub(super) boards: BoardArgs,
    #[command(flatten)]
    pub(super) pages: PageArgs,
}
