//! A window in which the user logs in, so that a kept profile has the cookies.

use super::process::Process;
use crate::error::Error;
use crate::options::Options;
use crate::site::Site;

/// Shows `site` in a window, and waits until the user closes it.
pub async fn log_in(site: &Site, options: &Options) -> Result<(), Error> {
    let options = Options { headed: true, ..options.clone() };
    let (mut process, _) = Process::start(&options, &[site.url.as_str()]).await?;
    process.exit().await;
    Ok(())
}
