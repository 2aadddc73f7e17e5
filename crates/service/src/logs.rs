//! Logs on standard error, plain or JSON.

use std::fmt::{self, Debug};
use std::io::{self, IsTerminal, Write};

use tracing::field::Field;
use tracing::level_filters::LevelFilter;
use tracing::{Subscriber, error};
use tracing_subscriber::Layer;
use tracing_subscriber::field::MakeExt;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::MakeWriter;
use tracing_subscriber::fmt::format::{Writer, debug_fn};
use tracing_subscriber::layer::SubscriberExt;

use floodq_common::{Printable, escape_json};

/// The log options of a service.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct LogArgs {
    /// How to write logs, which go to standard error
    #[arg(long, env = "FLOODQ_LOG_FORMAT", value_name = "FORMAT", default_value = "plain", ignore_case = true)]
    #[arg(help_heading = "Monitoring")]
    log_format: Format,
    /// The least that is worth logging
    #[arg(long, env = "FLOODQ_LOG_LEVEL", value_name = "LEVEL", default_value = "info", ignore_case = true)]
    #[arg(help_heading = "Monitoring")]
    log_level: Level,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
enum Format {
    #[default]
    Plain,
    Json,
}

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
enum Level {
    Off,
    Error,
    Warn,
    #[default]
    Info,
    Debug,
    Trace,
}

impl LogArgs {
    /// Starts logging. A second call does nothing.
    pub fn init(&self) {
        let color = std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|set| set.is_empty());
        let is_first = tracing::subscriber::set_global_default(self.subscriber(std::io::stderr, color)).is_ok();
        // A collector of JSON lines would drop the plain text of a panic.
        if is_first && self.log_format == Format::Json {
            std::panic::set_hook(Box::new(|panic| {
                error!(
                    location = panic.location().map(tracing::field::display),
                    cause = panic.payload_as_str(),
                    "panic"
                );
            }));
        }
    }

    fn subscriber<W>(&self, writer: W, color: bool) -> impl Subscriber + Send + Sync + use<W>
    where
        W: for<'a> MakeWriter<'a> + Send + Sync + 'static,
    {
        // Reporting a closed standard error on standard error would panic.
        let layer = tracing_subscriber::fmt::layer().with_writer(writer).log_internal_errors(false);
        let layer = match self.log_format {
            Format::Json => layer.json().flatten_event(true).with_span_list(false).map_writer(EscapedJson).boxed(),
            Format::Plain => {
                layer.with_ansi(color).with_target(false).fmt_fields(debug_fn(write_field).delimited(" ")).boxed()
            }
        };
        // Only floodq's own events: its libraries repeat them less clearly, and may print credentials.
        tracing_subscriber::registry().with(layer).with(Targets::new().with_target("floodq", self.log_level))
    }
}

/// Escapes every field, so that an id cannot forge a log line or drive a terminal.
fn write_field(writer: &mut Writer<'_>, field: &Field, value: &dyn Debug) -> fmt::Result {
    let text = format!("{value:?}");
    match field.name() {
        "message" => write!(writer, "{}", Printable(&text)),
        name => write!(writer, "{name}={}", Printable(&text)),
    }
}

/// Escapes the control characters that JSON lets through. Each event comes in one write, so no character is split.
struct EscapedJson<W>(W);

impl<'a, W: MakeWriter<'a>> MakeWriter<'a> for EscapedJson<W> {
    type Writer = EscapedJson<W::Writer>;

    fn make_writer(&'a self) -> Self::Writer {
        EscapedJson(self.0.make_writer())
    }
}

impl<W: Write> Write for EscapedJson<W> {
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        self.0.write_all(&escape_json(event)).map(|()| event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl From<Level> for LevelFilter {
    fn from(level: Level) -> Self {
        match level {
            Level::Off => Self::OFF,
            Level::Error => Self::ERROR,
            Level::Warn => Self::WARN,
            Level::Info => Self::INFO,
            Level::Debug => Self::DEBUG,
            Level::Trace => Self::TRACE,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;
    use std::sync::Mutex;

    use super::*;

    const HOSTILE: &str = "x\n\u{1b}[2J\u{7f}\u{85}\u{9b}\u{2028}\u{202e}forged";

    fn logged(log_format: Format) -> String {
        let (mut reader, writer) = std::io::pipe().unwrap();
        let subscriber = LogArgs { log_format, log_level: Level::Info }.subscriber(Mutex::new(writer), false);
        tracing::subscriber::with_default(subscriber, || {
            tracing::info!(id = %HOSTILE, "solved {HOSTILE}");
            tracing::debug!("too fine");
            tracing::error!(target: "lapin", "a library's");
        });
        let mut text = String::new();
        reader.read_to_string(&mut text).unwrap();
        text
    }

    #[test]
    fn a_plain_event_is_one_printable_line() {
        let text = logged(Format::Plain);
        assert_eq!(text.lines().count(), 1, "{text}");
        let escaped = r"x\n\u{1b}[2J\u{7f}\u{85}\u{9b}\u{2028}\u{202e}forged";
        assert!(text.trim_end().ends_with(&format!("INFO solved {escaped} id={escaped}")), "{text}");
    }

    #[test]
    fn a_json_event_is_one_printable_line() {
        let text = logged(Format::Json);
        assert!(text.contains(r#""id":"x\n\u001b[2J\u007f\u0085\u009b\u2028\u202eforged""#), "{text}");
    }

    #[test]
    fn a_json_event_keeps_its_fields_at_the_top() {
        let event: serde_json::Value = serde_json::from_str(&logged(Format::Json)).unwrap();
        assert_eq!((event["id"].as_str(), event["level"].as_str()), (Some(HOSTILE), Some("INFO")));
    }
}
