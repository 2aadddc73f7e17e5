//! The harness of the end-to-end tests, benchmarks and soaks.
//!
//! Everything here blocks, panics when it cannot do its job, listens on loopback only, and cleans up when it is dropped
//! or its process dies.
//!
//! ```no_run
//! use floodq_tests::{Process, Program, Vhost};
//!
//! let vhost = Vhost::new();
//! let worker = Process::spawn(Program::Solver.on(&vhost).args(["--threads", "1"]));
//! worker.wait_until_ready();
//! let outcomes = Process::spawn(Program::Cli.on(&vhost).args(["submit", "--wait", "--json", "board.txt"])).outcomes();
//! assert_eq!(worker.metrics().sum("floodq_outcomes_total", &[]), outcomes.len() as f64);
//! ```
//!
//! | Variable | Effect |
//! |---|---|
//! | `FLOODQ_TEST_RABBITMQ` | The folder of the `rabbitmq-server` to run |
//! | `FLOODQ_TEST_AMQP_URL` | A running broker to make virtual hosts on, in place of a private one |
//! | `FLOODQ_TEST_MANAGEMENT_URL` | That broker's management API, if it is not on port 15672 |
//! | `FLOODQ_TEST_PROGRAMS` | The folder of the three programs. Without it they are built on first use. |

mod broker;
pub mod cases;
mod cleanup;
mod files;
pub mod http;
mod locate;
mod metrics;
mod process;
mod program;
mod proxy;
mod wait;

pub use broker::{Broker, Vhost};
pub use files::FileServer;
pub use locate::{chromium, firefox, free_port, repository, tool};
pub use metrics::Metrics;
pub use nix::sys::signal::Signal;
pub use process::{Process, peak_memory_of};
pub use program::Program;
pub use proxy::Proxy;
pub use wait::{TIMEOUT, wait_for, wait_for_async, wait_until};

/// Makes the examples in the manual's page on the library into doctests.
#[cfg(doctest)]
#[doc = include_str!("../../docs/guide/library.md")]
struct LibraryPage;
