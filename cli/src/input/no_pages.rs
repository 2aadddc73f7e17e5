//! Stands in for `pages.rs` in a build without the `browser` feature.

use floodq_common::Outcome;
use floodq_toolkit::Options;

use super::opened::{Opened, refusal};

#[derive(Clone, Debug, clap::Args)]
pub struct PageArgs {}

/// Whether `name` is something that only a browser could open.
pub fn is_page(name: &str) -> bool {
    let name = name.to_lowercase();
    ["http://", "https://", "file://"].iter().any(|scheme| name.starts_with(scheme))
        || [".html", ".htm", ".toml"].iter().any(|extension| name.ends_with(extension))
        || name == "ponder" && !std::path::Path::new(&name).exists()
}

pub fn open(address: &str, _: &PageArgs, _: &Options) -> Result<Opened, Box<Outcome>> {
    Err(refusal(address, crate::features::lacking("open a page", "browser")))
}
