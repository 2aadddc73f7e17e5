//! Starts a browser, and talks to it by the [DevTools protocol](https://chromedevtools.github.io/devtools-protocol/).
//!
//! ```no_run
//! # async fn example() -> Result<(), Box<dyn std::error::Error>> {
//! use floodq_browser::Options;
//! use floodq_browser::devtools::Browser;
//!
//! let browser = Browser::launch(&Options::default(), &[]).await?;
//! let page = browser.new_page().await?;
//! page.goto("http://localhost:8000/").await?;
//! println!("{}", page.evaluate("document.title").await?);
//! browser.close().await;
//! # Ok(())
//! # }
//! ```

mod browser;
mod connection;
mod folders;
mod process;
mod program;
mod session;
mod transport;

pub use browser::Browser;
pub use connection::CallError;
pub(crate) use process::Process;
pub(crate) use program::find_program;
pub use session::Session;
pub(crate) use session::value_of;
