//! Reads the board in a live page, and plays it. The browser only supplies pixels and clicks.
//!
//! ```no_run
//! use floodq_browser::{Options, Site, capture_blocking};
//! use floodq_vision::Hints;
//!
//! let site = Site::parse("http://localhost:8000/")?;
//! let capture = capture_blocking(&site, &Options::default(), &Hints::default())?;
//! println!("{}", capture.reading.board.rows.join("\n"));
//! # Ok::<(), floodq_browser::Error>(())
//! ```

mod error;
mod geometry;
mod look;
mod options;
mod play;
mod process;
mod search;
mod site;
mod tab;

use std::sync::Arc;
use std::time::Duration;

pub use error::Error;
pub use options::Options;
pub use play::Player;
pub use site::Site;

use self::error::Fault;
use self::search::{Search, Sighting};
use self::tab::Tab;
use floodq_vision::{Hints, Picture, Reading};

const LAUNCH_LIMIT: Duration = Duration::from_secs(60);

/// A page's board, and the screenshot that it was read from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Capture {
    /// The board, with what the site's profile adds.
    pub reading: Reading,
    /// The browser's window.
    pub screenshot: Picture,
}

/// Opens `site` in a browser of its own and reads its board. Dropping the future ends the browser.
pub async fn capture(site: &Site, options: &Options, hints: &Hints) -> Result<Capture, Error> {
    let site = site.with(options)?;
    let mut tab = launch(options).await?;
    let found = Search::new(&mut tab, &site, *hints).open(options.timeout).await;
    tab.close().await;
    found.map(|Sighting { reading, frame, .. }| Capture { reading, screenshot: Arc::unwrap_or_clone(frame) })
}

/// [`capture`] for any thread, whether or not it belongs to an async runtime.
pub fn capture_blocking(site: &Site, options: &Options, hints: &Hints) -> Result<Capture, Error> {
    let run = || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        runtime.map_err(|error| Fault::Launch(error.to_string()))?.block_on(capture(site, options, hints))
    };
    std::thread::scope(|scope| scope.spawn(run).join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

async fn launch(options: &Options) -> Result<Tab, Fault> {
    let too_slow = || Fault::Launch(format!("it was not ready after {} s", LAUNCH_LIMIT.as_secs()));
    tokio::time::timeout(LAUNCH_LIMIT, Tab::start(options)).await.map_err(|_| too_slow())?
}
