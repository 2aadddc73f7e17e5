//! The one way in to every engine. The referee checks each answer on its way out.

use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use floodq_common::puzzle::RegionGraph;
use floodq_common::{Algorithm, Cure, Game, Job, Move, Outcome, Puzzle, Rules, Stats};
use floodq_duel::Limits;
use floodq_proof::LostSets;
use rayon::{ThreadPool, ThreadPoolBuilder};
use web_time::Instant;

use crate::budget::{Budget, StopFlag};
use crate::cache::Cache;
use crate::engine::{Method, Origin, Plan};
use crate::progress::{Callback, Observer, Progress};
use crate::solution::{Solution, SolveError, refereed_moves};
use crate::{fixed, free};

/// Solves puzzles. It holds only settings, so it is cheap to clone and safe to share.
#[derive(Clone, Debug)]
#[must_use]
pub struct Solver {
    settings: Settings,
    pub(crate) stop: StopFlag,
    cache: Option<Cache>,
    on_progress: Option<Callback>,
    threads: usize,
    pool: Arc<OnceLock<Option<ThreadPool>>>,
}

/// What a job can set for itself.
#[derive(Clone, Copy, Debug)]
struct Settings {
    method: Method,
    time_limit: Duration,
    memory_limit: u64,
}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}

impl Solver {
    /// The time that a board gets unless told otherwise.
    pub const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(60);
    /// The bytes that a solver may hold unless told otherwise.
    pub const DEFAULT_MEMORY_LIMIT: u64 = 2 << 30;

    /// A solver that proves the optimum on the calling thread, within 60 s and 2 GiB.
    pub fn new() -> Self {
        let settings = Settings {
            method: Method::OPTIMAL,
            time_limit: Self::DEFAULT_TIME_LIMIT,
            memory_limit: Self::DEFAULT_MEMORY_LIMIT,
        };
        Self { settings, stop: StopFlag::new(), cache: None, on_progress: None, threads: 1, pool: Arc::default() }
    }

    /// Sets the algorithm.
    pub fn algorithm(mut self, algorithm: Algorithm) -> Self {
        self.settings.method.algorithm = algorithm;
        self
    }

    /// Sets how long one board may take. At the limit the answer is the best so far.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.settings.time_limit = limit;
        self
    }

    /// Sets the bytes that a search may hold. The threads of [`run_all`](Self::run_all) share them.
    pub fn memory_limit(mut self, bytes: u64) -> Self {
        self.settings.memory_limit = bytes;
        self
    }

    /// Sets the states that [`Algorithm::Beam`] keeps at each depth: 64 by default, and at least 1.
    pub fn beam_width(mut self, width: u32) -> Self {
        self.settings.method.beam_width = width.max(1) as usize;
        self
    }

    /// Sets the seed of [`Algorithm::Mcts`].
    pub fn seed(mut self, seed: u64) -> Self {
        self.settings.method.seed = seed;
        self
    }

    /// Sets the threads to use, for one hard board or for many. A proven answer does not depend on it.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: threads.max(1), pool: Arc::default(), ..self }
    }

    /// Makes every search stop, with its best answer so far, once `stop` is raised.
    pub fn stop_flag(self, stop: StopFlag) -> Self {
        Self { stop, ..self }
    }

    /// Answers repeated boards from `cache` under [`Algorithm::Optimal`], and adds new proofs to it.
    pub fn cache(self, cache: Cache) -> Self {
        Self { cache: Some(cache), ..self }
    }

    /// Calls `callback` whenever a search finds a shorter solution or a higher lower bound, and with its answer.
    ///
    /// It runs on the thread of the search, which waits for it.
    pub fn on_progress(self, callback: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { on_progress: Some(Callback(Arc::new(callback))), ..self }
    }

    /// Solves one puzzle.
    pub fn solve(&self, puzzle: &Puzzle) -> Result<Solution, SolveError> {
        self.solve_with(puzzle, &[], self.settings, &AtomicUsize::new(1))
    }

    /// Answers one job. What the job sets overrides the solver's settings.
    pub fn run(&self, job: Job) -> Outcome {
        self.run_sharing(job, &AtomicUsize::new(1))
    }

    /// As [`solve`](Self::solve) under [`Algorithm::Optimal`], with the sets that prove the lower bound to a checker.
    ///
    /// The search gets half the memory, and the sets the rest. If that runs out, the answer is `bounded`.
    pub fn prove(&self, puzzle: &Puzzle) -> Result<(Solution, LostSets), SolveError> {
        self.prove_with(puzzle, &[], self.settings)
    }

    fn prove_with(
        &self,
        puzzle: &Puzzle,
        known: &[Move],
        settings: Settings,
    ) -> Result<(Solution, LostSets), SolveError> {
        match puzzle.rules() {
            Rules::Free => return Err(SolveError::NoProofUnderFreeRules),
            Rules::TwoPlayer => return Err(SolveError::NoProofForTwoPlayers),
            _ => {}
        }
        let (mut sets, sharers) = (LostSets::default(), AtomicUsize::new(1));
        let solution =
            self.run_engine(puzzle, known, self.budget(settings, &sharers), |graph, origin, shorter_than, budget| {
                let start = if let Origin::Start(start) = origin { Some(start) } else { None };
                let plan;
                (plan, sets) =
                    self.install(|| fixed::prove(graph, start, Method { shorter_than, ..Method::OPTIMAL }, budget));
                (plan, false)
            })?;
        Ok((solution, sets))
    }

    /// As [`run`](Self::run), by way of [`prove`](Self::prove). The sets are empty if the outcome has no solution.
    pub fn run_with_proof(&self, mut job: Job) -> (Outcome, LostSets) {
        job.algorithm = Some(Algorithm::Optimal);
        let mut sets = LostSets::default();
        let outcome = self.answer(job, |job, puzzle, settings| {
            let proven = self.prove_with(puzzle, &job.known_moves, settings);
            let solution = proven.map(|(solution, own_sets)| {
                sets = own_sets;
                solution
            });
            outcome(job, solution)
        });
        (outcome, sets)
    }

    /// Answers one job, beside `sharers` searches in all.
    pub(crate) fn run_sharing(&self, job: Job, sharers: &AtomicUsize) -> Outcome {
        self.answer(job, |job, puzzle, settings| match puzzle.rules() {
            Rules::TwoPlayer => self.run_duel(job, puzzle, settings, sharers),
            _ => {
                let solution = self.solve_with(puzzle, &job.known_moves, settings, sharers);
                outcome(job, solution)
            }
        })
    }

    fn run_duel(&self, job: Job, puzzle: &Puzzle, settings: Settings, sharers: &AtomicUsize) -> Outcome {
        if settings.method.algorithm != Algorithm::Optimal {
            return Outcome::invalid(job, "a game for two has only the algorithm optimal");
        }
        let memory = self.budget(settings, sharers).memory() as u64;
        match floodq_duel::solve(puzzle, Limits { time: settings.time_limit, memory, stop: &|| self.is_stopped() }) {
            Ok(duel) => Outcome::scored(job, duel.moves, duel.score, duel.score_bounds, duel.stats),
            Err(error) => Outcome::failed(job, error),
        }
    }

    /// Runs `work` with the solver's limits and stop flag, in the form that the game for two takes.
    pub fn with_duel_limits<R>(&self, work: impl FnOnce(Limits<'_>) -> R) -> R {
        let (time, memory) = self.limits();
        work(Limits { time, memory, stop: &|| self.is_stopped() })
    }

    /// The one function that turns a job into an outcome.
    fn answer(&self, mut job: Job, solve: impl FnOnce(Job, &Puzzle, Settings) -> Outcome) -> Outcome {
        if let Some(refusal) = job.refusal(Cure::to_string) {
            return Outcome::invalid(job, refusal);
        }
        let puzzle = match Puzzle::new(&job.board) {
            Ok(puzzle) => puzzle,
            Err(error) => return Outcome::invalid(job, error),
        };
        let settings = self.settings_for(&job);
        job.algorithm = Some(settings.method.algorithm);
        job.board.rules = Some(puzzle.rules());
        job.board.lattice = Some(puzzle.lattice());
        if !puzzle.has_best_start() {
            job.board.start = puzzle.start().map(Into::into);
        }
        if let Some(opponent) = puzzle.opponent() {
            job.board.opponent = Some(opponent.into());
        }
        solve(job, &puzzle, settings)
    }

    /// The threads, unless there is just one or the system refuses more.
    pub fn pool(&self) -> Option<&ThreadPool> {
        let build =
            || ThreadPoolBuilder::new().num_threads(self.threads).thread_name(|i| format!("solver-{i}")).build();
        self.pool.get_or_init(|| (self.threads > 1).then(build)?.ok()).as_ref()
    }

    /// Whether the stop flag is raised.
    pub fn is_stopped(&self) -> bool {
        self.stop.is_stopped()
    }

    /// A flag that is raised with the solver's, and can also be raised alone.
    pub fn child_stop_flag(&self) -> StopFlag {
        self.stop.child()
    }

    /// The time limit and the memory limit.
    pub fn limits(&self) -> (Duration, u64) {
        (self.settings.time_limit, self.settings.memory_limit)
    }

    /// Runs `work` on the solver's threads, with its memory and its stop flag, for `time_limit` from now.
    pub fn with_budget<R: Send>(&self, time_limit: Duration, work: impl FnOnce(Budget<'_>) -> R + Send) -> R {
        let sharers = AtomicUsize::new(1);
        let budget = self.budget(Settings { time_limit, ..self.settings }, &sharers);
        self.install(|| work(budget))
    }

    fn install<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        match self.pool() {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    /// The limits of a search that begins now.
    fn budget<'a>(&'a self, settings: Settings, sharers: &'a AtomicUsize) -> Budget<'a> {
        Budget {
            deadline: Instant::now().checked_add(settings.time_limit),
            stop: &self.stop,
            // Where addresses have 32 bits, sums of byte counts must not overflow.
            memory: settings.memory_limit.min(usize::MAX as u64 / 4) as usize,
            sharers,
            parallel: self.pool().is_some(),
            observer: None,
        }
    }

    fn settings_for(&self, job: &Job) -> Settings {
        let Settings { method, time_limit, memory_limit } = self.settings;
        Settings {
            method: Method {
                algorithm: job.algorithm.unwrap_or(method.algorithm),
                beam_width: job.beam_width.map_or(method.beam_width, |width| width.max(1) as usize),
                seed: job.seed.unwrap_or(method.seed),
                ..method
            },
            time_limit: job.time_limit_ms.map_or(time_limit, Duration::from_millis),
            memory_limit: job.memory_limit_bytes.unwrap_or(memory_limit),
        }
    }

    fn solve_with(
        &self,
        puzzle: &Puzzle,
        known: &[Move],
        settings: Settings,
        sharers: &AtomicUsize,
    ) -> Result<Solution, SolveError> {
        let method = settings.method;
        if puzzle.rules() == Rules::TwoPlayer {
            return Err(SolveError::TwoPlayers);
        }
        if !fixed::ALGORITHMS.contains(&method.algorithm) {
            return Err(SolveError::Unsupported(method.algorithm));
        }
        if puzzle.rules() == Rules::Free && !free::ALGORITHMS.contains(&method.algorithm) {
            return Err(SolveError::NeedsFixedRules(method.algorithm));
        }
        self.run_engine(puzzle, known, self.budget(settings, sharers), |graph, origin, shorter_than, budget| {
            let method = Method { shorter_than, ..method };
            let engine = || match origin {
                Origin::Anywhere => free::solve(graph, method, budget),
                Origin::Start(start) => fixed::solve(graph, start, method, budget),
                Origin::BestStart => fixed::solve_from_best_start(graph, method, budget),
            };
            match &self.cache {
                // A known solution changes which moves are found, and other jobs must not see that.
                Some(cache) if method.algorithm == Algorithm::Optimal && known.is_empty() => {
                    cache.recall_or(graph, origin, || self.install(engine))
                }
                _ => (self.install(engine), false),
            }
        })
    }

    /// `engine` is told the length to beat, and gives a plan and whether that came from the cache. The `known` moves
    /// count only if the referee sees them win.
    fn run_engine(
        &self,
        puzzle: &Puzzle,
        known: &[Move],
        budget: Budget<'_>,
        engine: impl FnOnce(&RegionGraph, Origin, usize, Budget<'_>) -> (Plan, bool),
    ) -> Result<Solution, SolveError> {
        let began = Instant::now();
        let wins = !known.is_empty() && matches!(Game::is_won_by(puzzle, known), Ok(true));
        let shorter_than = if wins { known.len() } else { usize::MAX };
        let observer = self.on_progress.clone().map(|callback| Observer::new(callback, shorter_than));
        let (graph, budget) = (RegionGraph::new(puzzle), Budget { observer: observer.as_ref(), ..budget });
        let origin = match puzzle.start().and_then(|cell| graph.region_at(cell)) {
            Some(_) if puzzle.has_best_start() => Origin::BestStart,
            start => start.map_or(Origin::Anywhere, Origin::Start),
        };
        let (plan, cached) = engine(&graph, origin, shorter_than, budget);

        let moves = refereed_moves(puzzle, &graph, &plan).map_err(SolveError::Refused)?;
        let moves = if moves.len() > shorter_than { known.to_vec() } else { moves };
        if plan.lower_bound > moves.len() {
            return Err(SolveError::Refused("its lower bound is above the length of a known solution".into()));
        }
        budget.report(moves.len(), plan.lower_bound);
        let stats = Stats {
            regions: graph.region_count(),
            edges: graph.edge_count(),
            colors: graph.color_count(),
            first_bound: plan.first_bound,
            expanded: plan.expanded,
            transpositions: plan.transpositions,
            cached,
            seconds: began.elapsed().as_secs_f64(),
        };
        Ok(Solution { moves, lower_bound: plan.lower_bound, stats })
    }
}

fn outcome(job: Job, solution: Result<Solution, SolveError>) -> Outcome {
    match solution {
        Ok(Solution { moves, lower_bound, stats }) => Outcome::solved(job, moves, lower_bound, stats),
        Err(error @ SolveError::Refused(_)) => Outcome::failed(job, error),
        Err(error) => Outcome::invalid(job, error),
    }
}
