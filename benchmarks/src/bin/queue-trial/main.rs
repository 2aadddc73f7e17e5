//! The queue's benchmarks and soaks. Each starts a private RabbitMQ, prints its figures, and fails if it misses its
//! target. Run them with `--release`.

mod archive;
mod bare;
mod packs;
mod soak;
mod speed;

use std::path::PathBuf;

use clap::Parser;

#[derive(Parser)]
#[command(name = "queue-trial", about = "The benchmarks and soaks of floodq's queue")]
enum Trial {
    /// CPU time of broker, worker and sender on packed 14x14 boards of 6 colors, against `floodq solve`; then how busy
    /// two workers stay when one board in a thousand takes seconds
    Packs {
        #[arg(long, default_value_t = 100_000)]
        boards: usize,
    },
    /// `results` for a batch of 20, before and after many later boards. Target: at most twice as long
    Query {
        #[arg(long, default_value_t = 500_000)]
        boards: usize,
    },
    /// Real boards through the queue, against `floodq solve` on the same cores. Target: 70%
    Throughput {
        /// An archive [default: random 14x14 boards of 8 colors]
        file: Option<PathBuf>,
        #[arg(long, default_value_t = 1000, conflicts_with = "file")]
        boards: usize,
        #[arg(long, default_value_t = 3)]
        rounds: usize,
    },
    /// Trivial boards through the queue, against a bare lapin loop that moves the same messages. Target: 50%
    Overhead {
        #[arg(long, default_value_t = 50_000)]
        boards: usize,
        #[arg(long, default_value_t = 3)]
        rounds: usize,
    },
    /// How long an interactive job takes behind a backlog of 10x10 boards. Target: 1 s
    Latency {
        #[arg(long, default_value_t = 100_000)]
        backlog: usize,
    },
    /// Boards through a three-node cluster while workers and queue leaders are killed. Target: each right, once,
    /// in flat memory
    Soak {
        #[arg(long, default_value_t = 100_000)]
        boards: usize,
        /// How many times to kill something, once in each part of the batch
        #[arg(long, default_value_t = 12)]
        kills: usize,
        #[arg(long, default_value_t = 1)]
        seed: u64,
        /// Send packs
        #[arg(long)]
        pack: bool,
    },
    /// Peak memory of the worker and of `submit --wait`, for a batch and one ten times its size. Target: twice
    Memory {
        /// The smaller batch
        #[arg(long, default_value_t = 100_000)]
        boards: usize,
        /// Send packs
        #[arg(long)]
        pack: bool,
    },
}

fn main() -> anyhow::Result<()> {
    match Trial::parse() {
        Trial::Packs { boards } => packs::run(boards),
        Trial::Query { boards } => speed::query(boards),
        Trial::Throughput { file, boards, rounds } => speed::throughput(file, boards, rounds),
        Trial::Overhead { boards, rounds } => speed::overhead(boards, rounds),
        Trial::Latency { backlog } => speed::latency(backlog),
        Trial::Soak { boards, kills, seed, pack } => soak::soak(boards, kills, seed, pack),
        Trial::Memory { boards, pack } => soak::memory(boards, pack),
    }
}
