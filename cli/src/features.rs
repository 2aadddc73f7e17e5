//! What a build without some of its features lacks, so that it can say so.

use std::path::Path;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use floodq_common::{Printable, public_name};

/// Each feature, whether this build has it, and its commands.
const FEATURES: &[(&str, bool, &[&str])] = &[
    ("browser", cfg!(feature = "browser"), &["play"]),
    ("queue", cfg!(feature = "queue"), &["submit", "results", "status", "cancel", "retry", "dead"]),
    ("serve", cfg!(feature = "serve"), &["serve"]),
];

/// Says that `action` needs `feature`, and how to get it.
pub fn lacking(action: &str, feature: &str) -> String {
    format!(
        "this floodq was built without its \"{feature}\" feature, so it cannot {action}: \
         install it again with --features {feature}, or without --no-default-features"
    )
}

/// The end of `--help`, if a feature is missing.
pub fn help() -> Option<String> {
    let missing = FEATURES.iter().filter(|(_, is_built, _)| !is_built);
    let lines: Vec<String> =
        missing.map(|(feature, _, commands)| format!("  {feature}: {}", commands.join(", "))).collect();
    (!lines.is_empty()).then(|| format!("Features and commands that this build lacks:\n{}", lines.join("\n")))
}

/// Replaces "unrecognized subcommand" if a fuller build would have known the command, or if it is a board.
pub fn explain(error: clap::Error) -> clap::Error {
    let Some(ContextValue::String(command)) = error.get(ContextKind::InvalidSubcommand) else { return error };
    match FEATURES.iter().find(|(_, is_built, commands)| !is_built && commands.contains(&command.as_str())) {
        Some((feature, ..)) => {
            clap::Error::raw(ErrorKind::InvalidSubcommand, lacking(&format!("run \"{command}\""), feature) + "\n")
        }
        None if command.contains(['.', '/', ':']) || command == "-" || Path::new(command).exists() => {
            let input = public_name(command);
            let advice =
                format!("a command comes first: to solve this, run\n\n    floodq solve {}\n", Printable(&input));
            clap::Error::raw(ErrorKind::InvalidSubcommand, advice)
        }
        None => error,
    }
}
