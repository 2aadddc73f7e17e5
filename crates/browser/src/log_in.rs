//! A window in which the user logs in, so that a kept profile has the cookies.

use crate::devtools::Process;
use crate::error::Error;
use crate::options::Options;
use crate::site::Site;

/// Shows `site` in a window, and waits until the user closes it. No program can control that browser, floodq included.
pub async fn log_in(site: &Site, options: &Options) -> Result<(), Error> {
    let options = Options { headed: true, ..options.clone() };
    let mut process = Process::start(&options, false, &[site.url.as_str()])?;
    if process.exit().await { Ok(()) } else { Err(process.failure().await.into()) }
}
