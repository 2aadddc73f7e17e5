//! Boards in live pages.

pub use floodq_browser::Options as PageArgs;
use floodq_browser::{Capture, Error, Site};
use floodq_common::{Outcome, Status};
use floodq_toolkit::{Input, Options};

use super::opened::{Opened, refusal};

/// Whether `name` is a page's address or a profile.
pub fn is_page(name: &str) -> bool {
    Site::is_site(name)
}

/// Opens the page in a browser, and reads its board.
pub fn open(address: &str, args: &PageArgs, options: &Options) -> Result<Opened, Box<Outcome>> {
    let site = Site::parse(address).map_err(|error| refusal(address, error))?;
    opened(&site, floodq_browser::capture_blocking(&site, args, &options.picture_hints()), options)
}

/// What a capture of `site` gave.
fn opened(site: &Site, captured: Result<Capture, Error>, options: &Options) -> Result<Opened, Box<Outcome>> {
    // This form of the address leaves out its password.
    let name = site.to_string();
    let mut options = options.clone();
    options.name = Some(name.clone());
    match captured {
        Ok(Capture { reading, screenshot, .. }) => {
            Ok(Box::new(std::iter::once(Input::from_reading(reading, screenshot, &options))))
        }
        Err(error) => match error.bytes() {
            Some(file) => Ok(Box::new(floodq_toolkit::read(std::io::Cursor::new(file.to_owned()), &options))),
            None if error.is_outage() => {
                let mut outcome = refusal(&name, &error);
                outcome.status = Status::Failed;
                Err(outcome)
            }
            None => Err(refusal(&name, &error)),
        },
    }
}

/// A page for `floodq serve` to watch, named by its profile or its host. Dropping a capture ends its browser.
#[cfg(feature = "serve")]
pub fn source(address: &str, args: &PageArgs, options: Options) -> Result<floodq_web::Source, String> {
    /// Each capture has a browser of its own, and all sources are due at once.
    static BROWSERS: std::sync::OnceLock<tokio::sync::Semaphore> = std::sync::OnceLock::new();
    let browsers = BROWSERS.get_or_init(|| tokio::sync::Semaphore::new(args.most_at_once(2)));
    let site = Site::parse(address).map_err(|error| error.to_string())?;
    let name = site.with(args).map_err(|error| error.to_string())?.short_name();
    let args = args.clone();
    let capture = move || {
        let (site, args, options) = (site.clone(), args.clone(), options.clone());
        Box::pin(async move {
            let turn = browsers.acquire().await;
            let captured = floodq_browser::capture(&site, &args, &options.picture_hints()).await;
            drop(turn);
            let boards = || opened(&site, captured, &options).map_err(|outcome| outcome.error.unwrap_or_default());
            tokio::task::block_in_place(|| super::opened::first_job(boards()?))
        }) as _
    };
    Ok(floodq_web::Source { name, capture: Box::new(capture) })
}
