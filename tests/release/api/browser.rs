//! The signatures, fields, variants and traits of `floodq_scraper::browser` in 0.1.0.

use clap::{Args, FromArgMatches};
use floodq_common::{Job, Outcome, Rules, Start};
use floodq_scraper::browser::{Capture, Options, Player, Site, capture, capture_blocking};
use floodq_scraper::vision::{Hints, Picture, Reading};
use std::fmt::{Debug, Display};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::PathBuf;
use std::time::Duration;

fn capture_fields(value: &Capture) {
    let Capture { reading, screenshot, .. } = value;
    let _: &Reading = reading; let _: &Picture = screenshot;
}
implements!(Capture: Clone + Debug + RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);

implements!(floodq_scraper::browser::Error: Debug + Display + RefUnwindSafe + Send + Sync + Unpin + UnwindSafe + std::error::Error);
fn error_screenshot(this: &floodq_scraper::browser::Error) -> Option<&Picture> { floodq_scraper::browser::Error::screenshot(this) }
fn error_text(this: &floodq_scraper::browser::Error) -> Option<&str> { floodq_scraper::browser::Error::text(this) }
fn error_is_outage(this: &floodq_scraper::browser::Error) -> bool { floodq_scraper::browser::Error::is_outage(this) }

fn options_fields(value: &Options) {
    let Options { clicks, profile, timeout, headed, browser, no_sandbox, .. } = value;
    let _: &Vec<String> = clicks; let _: &Option<String> = profile; let _: &Duration = timeout;
    let _: &bool = headed; let _: &Option<PathBuf> = browser; let _: &bool = no_sandbox;
}
implements!(Options: Args + Clone + Debug + Default + FromArgMatches + RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
fn options_find_browser(this: &Options) -> Result<PathBuf, floodq_scraper::browser::Error> { Options::find_browser(this) }

implements!(Player: Clone + Send + Sync + Unpin);
fn player_new(solve: impl Fn(Job) -> Outcome + Send + Sync + 'static) -> Player { Player::new(solve) }
fn player_reporting(this: Player, report: impl Fn(&str) + Send + Sync + 'static) -> Player { Player::reporting(this, report) }
async fn player_play(this: &Player, site: &Site, options: &Options, hints: &Hints) -> Result<Outcome, floodq_scraper::browser::Error> { Player::play(this, site, options, hints).await }

fn site_fields(value: &Site) {
    let Site { rules, start, .. } = value;
    let _: &Option<Rules> = rules; let _: &Option<Start> = start;
}
implements!(Site: Clone + Debug + Display + RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
fn site_is_site(text: &str) -> bool { Site::is_site(text) }
fn site_parse(text: &str) -> Result<Site, floodq_scraper::browser::Error> { Site::parse(text) }

async fn call_capture(site: &Site, options: &Options, hints: &Hints) -> Result<Capture, floodq_scraper::browser::Error> { capture(site, options, hints).await }

fn call_capture_blocking(site: &Site, options: &Options, hints: &Hints) -> Result<Capture, floodq_scraper::browser::Error> { capture_blocking(site, options, hints) }
