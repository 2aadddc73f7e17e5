//! End-to-end tests, on a real broker, browser and Prometheus. `tests/run` installs those and runs these.

mod deploy;
mod browser;
mod harness;
mod messages;
mod queue;
