//! Reads the board in one page.

use std::sync::Arc;

use floodq_vision::{Hints, Picture, Reading};

use crate::error::{Error, Fault};
use crate::finder::{BoardFinder, FoundBoard};
use crate::options::Options;
use crate::site::Site;
use crate::tab::Tab;

/// A page's board, and the screenshot that it was read from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Capture {
    /// The board, with what the page's text and the site's profile add.
    pub reading: Reading,
    /// The browser's window.
    pub screenshot: Picture,
}

/// Opens `site` in a browser and reads its board. Dropping the future ends a browser that it started.
pub async fn capture(site: &Site, options: &Options, hints: &Hints) -> Result<Capture, Error> {
    let site = site.with(options)?;
    let mut tab = Tab::launch(options).await?;
    let found = BoardFinder::new(&mut tab, &site, *hints).open(options.timeout).await;
    tab.close().await;
    found.map(|FoundBoard { reading, frame, .. }| Capture { reading, screenshot: Arc::unwrap_or_clone(frame) })
}

/// [`capture`] for any thread, whether or not it belongs to an async runtime.
pub fn capture_blocking(site: &Site, options: &Options, hints: &Hints) -> Result<Capture, Error> {
    let run = || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        runtime.map_err(|error| Fault::Launch(error.to_string()))?.block_on(capture(site, options, hints))
    };
    std::thread::scope(|scope| scope.spawn(run).join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
