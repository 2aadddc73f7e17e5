//! `floodq`: parses arguments, calls the libraries, prints and draws.

mod bench;
mod features;
mod input;
mod local;
mod output;
#[cfg(feature = "browser")]
mod play;
mod read;
#[cfg(feature = "queue")]
mod remote;
#[cfg(feature = "serve")]
mod serve;
mod tools;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use floodq_common::Printable;

/// Proves the shortest solution of Color Flood, Flood-It and Kami boards.
#[derive(Parser)]
#[command(name = "floodq", version, max_term_width = 110, after_help = features::help().unwrap_or_default())]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Find the shortest solution of each board, and prove it
    Solve(local::Solve),
    #[command(flatten)]
    Tools(tools::Command),
    #[command(flatten)]
    Read(read::Command),
    #[cfg(feature = "browser")]
    #[command(flatten)]
    Play(play::Command),
    #[cfg(feature = "queue")]
    #[command(flatten)]
    Remote(remote::Command),
    #[cfg(feature = "serve")]
    #[command(flatten)]
    Serve(serve::Command),
    /// Measure the time and the states that sets of boards take
    Bench(bench::Bench),
    /// Print a script that completes floodq's commands in a shell
    Completions { shell: clap_complete::Shell },
}

fn main() -> ExitCode {
    let arguments = Arguments::try_parse().unwrap_or_else(|error| features::explain(error).exit());
    if let Err(cause) = floodq_search::check_vector_path() {
        clap::Error::raw(clap::error::ErrorKind::InvalidValue, cause + "\n").exit();
    }
    let result = match arguments.command {
        Command::Solve(command) => command.run(),
        Command::Tools(command) => command.run(),
        Command::Read(command) => command.run(),
        #[cfg(feature = "browser")]
        Command::Play(command) => command.run(),
        #[cfg(feature = "queue")]
        Command::Remote(command) => command.run(),
        #[cfg(feature = "serve")]
        Command::Serve(command) => command.run(),
        Command::Bench(command) => command.run(),
        Command::Completions { shell } => print_completions(shell),
    };
    result.unwrap_or_else(report)
}

fn print_completions(shell: clap_complete::Shell) -> anyhow::Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "floodq", &mut script);
    std::io::Write::write_all(&mut std::io::stdout(), &script)?;
    Ok(ExitCode::SUCCESS)
}

/// A bare `BrokenPipe` is a reader that has seen enough, and a `clap::Error` is wrong usage. The rest are failures.
fn report(error: anyhow::Error) -> ExitCode {
    let outermost = error.chain().next().and_then(|cause| cause.downcast_ref::<std::io::Error>());
    if outermost.is_some_and(|cause| cause.kind() == ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    match error.downcast::<clap::Error>() {
        Ok(usage) => usage.exit(),
        Err(error) => anstream::eprintln!("floodq: {}", Printable(&format!("{error:#}"))),
    }
    ExitCode::FAILURE
}
