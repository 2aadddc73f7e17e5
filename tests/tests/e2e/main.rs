//! End-to-end tests, on a real broker, browser and Prometheus. `tests/run` installs those and runs these.

mod browser;
mod deploy;
mod harness;
mod manual;
mod messages;
mod operations;
mod python;
mod queue;
mod serve;
mod stored;
