//! Reads the board in one page.

use floodq_toolkit::{self as toolkit, Input};

use crate::error::{Error, Fault};
use crate::finder::{BoardFinder, Opened};
use crate::options::Options;
use crate::site::Site;
use crate::tab::Tab;

/// What an address held.
#[derive(Clone, Debug)]
pub enum Capture {
    /// A page with a board, as the toolkit reads it from the screenshot. It refuses one that is in doubt.
    Page(Box<Result<Input, toolkit::Error>>),
    /// A file, and not a page. The toolkit can read boards from these bytes.
    File(Vec<u8>),
}

/// Opens `site` in a browser, and reads its board as `boards` says. Dropping the future ends a browser that it started.
pub async fn capture(site: &Site, options: &Options, boards: &toolkit::Options) -> Result<Capture, Error> {
    let site = site.with(options)?;
    let mut tab = Tab::launch(options).await?;
    let opened = BoardFinder::new(&mut tab, &site, boards).open(options.timeout).await;
    tab.close().await;
    Ok(match opened? {
        Opened::Board(mut found) => Capture::Page(Box::new(found.apply_options(&site, boards))),
        Opened::File(bytes) => Capture::File(bytes),
    })
}

/// [`capture`] for any thread, whether or not it belongs to an async runtime.
pub fn capture_blocking(site: &Site, options: &Options, boards: &toolkit::Options) -> Result<Capture, Error> {
    let run = || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        runtime.map_err(|error| Fault::Launch(error.to_string()))?.block_on(capture(site, options, boards))
    };
    std::thread::scope(|scope| scope.spawn(run).join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
