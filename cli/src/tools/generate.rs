//! `floodq generate`: seeded random boards with their true quota.

use std::io::{self, Stdout};
use std::ops::ControlFlow;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{anyhow, bail, ensure};
use floodq_common::format::{Format, Writer};
use floodq_common::puzzle::RandomBoards;
use floodq_common::{Algorithm, Board, Job, Lattice, Outcome, Puzzle, Rules, Start, Status};
use floodq_search::{Solver, StopFlag};

use super::usage;
use crate::input::one_of;
use crate::output::progress::{self, Meter};
use crate::output::words::{count, grouped};
use crate::output::{Limits, Threads};

#[derive(clap::Args)]
pub struct Generate {
    /// Rows and columns, or one number for a square
    #[arg(long, value_name = "ROWSxCOLS", default_value = "14x14", value_parser = parse_size)]
    size: (usize, usize),
    /// The colors to draw cells from
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = clap::value_parser!(u8).range(1..=64))]
    colors: u8,
    /// Which regions a move may recolor [default: free on triangles, else fixed]
    #[arg(long, value_parser = one_of(Rules::ALL, Rules::name), ignore_case = true)]
    rules: Option<Rules>,
    /// The shape of the cells [default: squares]
    #[arg(long, value_parser = one_of(Lattice::ALL, Lattice::name), ignore_case = true)]
    lattice: Option<Lattice>,
    /// Where fixed rules flood from [default: 0,0]
    #[arg(long, value_name = "ROW,COL|center")]
    start: Option<Start>,
    /// The chance that a cell is blank, such as 0.1
    #[arg(long, value_name = "CHANCE", default_value = "0", value_parser = parse_chance)]
    blanks: f64,
    /// How many boards to make
    #[arg(long, short = 'n', value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    count: u64,
    /// The same seed gives the same boards [default: a random one, shown in each board's name]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Keep only boards that need exactly N moves
    #[arg(long, value_name = "N")]
    optimum: Option<usize>,
    /// Give up after this many unfit boards in a row, or when the time limit passes without a fit one
    #[arg(long, value_name = "N", default_value_t = 20_000, value_parser = clap::value_parser!(u64).range(1..))]
    tries: u64,
    /// Moves to allow beyond the optimum
    #[arg(long, value_name = "N", default_value_t = 0)]
    spare: u16,
    /// Do not solve the boards, and write no quota
    #[arg(long, conflicts_with_all = ["optimum", "spare"])]
    no_quota: bool,
    /// The format to write
    #[arg(long, value_name = "FORMAT", default_value = "native", value_parser = one_of(Format::WRITABLE, Format::name))]
    to: Format,
    /// Print one JSON board a line, as --to json does
    #[arg(long, conflicts_with = "to")]
    json: bool,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    threads: Threads,
}

/// What a drawn board turned out to be.
enum Draw {
    Fit(Box<Board>),
    Unfit(Flaw),
}

#[derive(Clone, Copy)]
enum Flaw {
    Harder,
    Easier,
    Unproven,
    Unplayable,
}

/// The boards written, and those turned down since the last of them.
struct Harvest<'a> {
    options: &'a Generate,
    seed: u64,
    meter: &'a Meter,
    writer: Writer<Stdout>,
    made: u64,
    last_made: Instant,
    /// By [`Flaw`].
    misses: [u64; 4],
}

impl Generate {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let seed = self.seed.unwrap_or_else(|| fastrand::u64(..1_000_000_000));
        let (boards, wanted) = (self.boards(seed)?, self.count);
        let writer = Writer::new(io::stdout(), if self.json { Format::Json } else { self.to });
        progress::counting(Box::new(move || Some(wanted)), |meter| {
            let last_made = Instant::now();
            self.fill(boards, &mut Harvest { options: &self, seed, meter, writer, made: 0, last_made, misses: [0; 4] })
        })?;
        Ok(ExitCode::SUCCESS)
    }

    fn boards(&self, seed: u64) -> anyhow::Result<impl Iterator<Item = Board> + Send> {
        let (rows, cols) = self.size;
        let boards = RandomBoards::new(rows, cols, self.colors.into(), seed).map_err(|error| usage("--size", error))?;
        let start = self.start.map(|start| start.cell(rows, cols));
        if let Some(start) = start.filter(|start| start.row >= rows || start.col >= cols) {
            bail!(usage("--start", format!("{start} is outside a board of {rows}x{cols}, counted from 0")));
        }
        // Each move can join at least one more cell.
        let most = if self.colors == 1 { 0 } else { rows * cols - 1 };
        if let Some(optimum) = self.optimum.filter(|&optimum| optimum > most) {
            let (colors, most) = (count(self.colors, "color"), count(most, "move"));
            bail!("an optimum of {optimum} is out of reach: no {rows}x{cols} board of {colors} needs more than {most}");
        }
        Ok(boards.blanks(self.blanks).map(move |mut board| {
            (board.rules, board.lattice, board.start) = (self.rules, self.lattice, start);
            board
        }))
    }

    fn fill(&self, boards: impl Iterator<Item = Board> + Send, harvest: &mut Harvest) -> anyhow::Result<()> {
        if self.no_quota {
            let draw = |board| {
                if Puzzle::new(&board).is_ok() { Draw::Fit(Box::new(board)) } else { Draw::Unfit(Flaw::Unplayable) }
            };
            return boards.map(draw).try_for_each(|draw| harvest.take(draw)).break_value().unwrap_or(Ok(()));
        }
        // Where every playable board will do, drawing no more than needed leaves the threads free to help each other.
        let mut needed = self.optimum.map_or(self.count, |_| u64::MAX);
        let boards = boards.take_while(|board| {
            let is_needed = needed > 0;
            needed = needed.saturating_sub(Puzzle::new(board).is_ok().into());
            is_needed
        });
        let (stop, mut result) = (StopFlag::new(), Ok(()));
        let solver = self.limits.solver().threads(self.threads.count()).stop_flag(stop.clone());
        solver.run_all(boards.map(|board| self.sieve(Job::new(board))), |outcome| {
            let flow = match self.judge(outcome, harvest.meter) {
                Ok(draw) => harvest.take(draw),
                Err(error) => ControlFlow::Break(Err(error)),
            };
            flow.map_break(|ending| {
                result = ending;
                stop.stop();
            })
        });
        result
    }

    /// Spares a board its proof when quick bounds already show that it misses `--optimum`.
    fn sieve(&self, job: Job) -> Result<Job, Box<Outcome>> {
        let Some(optimum) = self.optimum else { return Ok(job) };
        let quick = Solver::new().algorithm(Algorithm::Greedy).run(job.clone());
        let is_possible = quick.lower_bound <= Some(optimum) && Some(optimum) <= quick.length;
        if is_possible { Ok(job) } else { Err(Box::new(quick)) }
    }

    fn judge(&self, outcome: Outcome, meter: &Meter) -> anyhow::Result<Draw> {
        ensure!(outcome.status != Status::Failed, "{}", outcome.error.unwrap_or_default());
        let (Some(mut board), Some(length), Some(lower_bound)) = (outcome.board, outcome.length, outcome.lower_bound)
        else {
            return Ok(Draw::Unfit(Flaw::Unplayable));
        };
        match self.optimum {
            Some(optimum) if lower_bound > optimum => return Ok(Draw::Unfit(Flaw::Harder)),
            Some(optimum) if length < optimum => return Ok(Draw::Unfit(Flaw::Easier)),
            _ if length == lower_bound => board.quota = Some(length as u32 + u32::from(self.spare)),
            Some(_) => return Ok(Draw::Unfit(Flaw::Unproven)),
            None => meter.progress().suspend(|| {
                anstream::eprintln!(
                    "floodq: warning: the next board has no quota: the limits ended its search with the optimum \
                     between {lower_bound} and {length}"
                );
            }),
        }
        Ok(Draw::Fit(Box::new(board)))
    }
}

impl Harvest<'_> {
    /// Breaks when there are enough boards, or no hope of another.
    fn take(&mut self, draw: Draw) -> ControlFlow<anyhow::Result<()>> {
        match draw {
            Draw::Fit(mut board) => {
                (self.made, self.last_made, self.misses) = (self.made + 1, Instant::now(), [0; 4]);
                board.name = Some(format!("seed {}, board {}", self.seed, self.made));
                self.meter.count_one();
                let written = self.meter.progress().suspend(|| self.writer.write(&board));
                if written.is_err() || self.made == self.options.count {
                    return ControlFlow::Break(written.map_err(Into::into));
                }
            }
            Draw::Unfit(flaw) => {
                self.misses[flaw as usize] += 1;
                let time_limit = self.options.limits.time_limit.unwrap_or(Solver::DEFAULT_TIME_LIMIT);
                if self.misses.iter().sum::<u64>() >= self.options.tries || self.last_made.elapsed() > time_limit {
                    return ControlFlow::Break(Err(anyhow!(self.excuse())));
                }
            }
        }
        ControlFlow::Continue(())
    }

    fn excuse(&self) -> String {
        // In the order of `Flaw`.
        const FLAWS: [(&str, &str); 4] = [
            ("needed more moves", "a smaller board or fewer colors"),
            ("needed fewer moves", "a larger board or more colors"),
            ("had no proof in time", "a longer --time-limit"),
            ("could not be played", "fewer blanks or free rules"),
        ];
        let seen = || self.misses.into_iter().zip(FLAWS).filter(|&(boards, _)| boards > 0);
        let flaws: Vec<String> = seen().map(|(boards, (flaw, _))| format!("{} {flaw}", grouped(boards))).collect();
        let cure = seen().max_by_key(|&(boards, _)| boards).map_or("", |(_, (_, cure))| cure);
        let goal = self.options.optimum.map_or("a playable board".into(), |optimum| format!("an optimum of {optimum}"));
        format!(
            "gave up with {} of {} made: {goal} seems out of reach. Of the last {}, {}. Try {cure}, or raise --tries \
             and --time-limit",
            self.made,
            count(self.options.count, "board"),
            count(self.misses.iter().sum::<u64>(), "board"),
            flaws.join(", "),
        )
    }
}

fn parse_size(text: &str) -> Result<(usize, usize), &'static str> {
    let (rows, cols) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    rows.trim().parse().ok().zip(cols.trim().parse().ok()).ok_or("write rows and columns, such as 14x14")
}

fn parse_chance(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|chance| (0.0..1.0).contains(chance)).ok_or("write a number from 0 to below 1")
}
