//! Boards in live pages.

use floodq_browser::{Capture, Site};
use floodq_common::{Outcome, Status};
pub use floodq_service::sources::PageArgs;
use floodq_toolkit::Options;

use super::opened::{Opened, refusal};

/// Whether `name` is a page's address or a profile.
pub fn is_page(name: &str) -> bool {
    Site::is_site(name)
}

/// Opens the page in a browser, and reads its board.
pub fn open(address: &str, args: &PageArgs, options: &Options) -> Result<Opened, Box<Outcome>> {
    let site = Site::parse(address).map_err(|error| refusal(address, error))?;
    let mut options = options.clone();
    options.name = Some(site.to_string());
    match floodq_browser::capture_blocking(&site, &args.options(), &options) {
        Ok(Capture::Page(read)) => Ok(Box::new(std::iter::once(*read))),
        Ok(Capture::File(bytes)) => Ok(Box::new(floodq_toolkit::read(std::io::Cursor::new(bytes), &options))),
        Err(error) => {
            let mut outcome = refusal(&site.to_string(), &error);
            if error.is_outage() {
                outcome.status = Status::Failed;
            }
            Err(outcome)
        }
    }
}
