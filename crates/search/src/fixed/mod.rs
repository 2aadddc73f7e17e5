//! Fixed rules: every move recolors the region of the start cell. `docs/internals/search.md` explains the methods.

mod astar;
mod batch;
mod beam;
mod dominance;
mod expand;
mod flood;
mod greedy;
mod ida;
mod layer;
mod mcts;
mod measure;
mod optimal;
mod search;
mod slices;
mod team;
mod terrain;
#[cfg(test)]
mod tests;
mod trail;
mod transpositions;

use floodq_common::Algorithm;
use floodq_common::puzzle::RegionGraph;

use self::flood::Flood;
use self::search::Search;
use self::team::Team;
use self::terrain::Terrain;
use crate::budget::Budget;
use crate::engine::{Method, Plan, Step};
use crate::vector::Path;

/// The regions of a board that is solved in microseconds, where even a greedy game would show in the time.
const SMALL: usize = 512;

/// Every region of `graph` must be connected to `start`.
pub(crate) fn solve(graph: &RegionGraph, start: usize, method: Method, budget: Budget<'_>) -> Plan {
    solve_with(graph, start, method, Team { path: Path::chosen(), budget })
}

fn solve_with(graph: &RegionGraph, start: usize, method: Method, team: Team<'_>) -> Plan {
    let mut search = Search::new(Terrain::new(graph, start), Flood::new(graph, start), team);
    // The sweep of a small board soon finds a better solution by itself.
    if method.algorithm != Algorithm::Optimal || graph.region_count() > SMALL {
        search.offer([]);
    }
    // A search that halts has left its best solution and its lower bound in `search`, as one that ends does.
    let result = match method.algorithm {
        Algorithm::Greedy => {
            search.best = Some(greedy::solve(Flood::new(graph, start)));
            Ok(())
        }
        _ if search.is_proven() => Ok(()),
        Algorithm::Beam => beam::solve(&mut search, method.beam_width),
        Algorithm::Mcts => mcts::solve(&mut search, method.seed),
        Algorithm::Astar => astar::solve(&mut search),
        Algorithm::Ida => ida::solve(&mut search),
        _ => optimal::solve(&mut search),
    };
    if result.is_err() {
        search.offer([]);
    }
    let finishing_moves = search.terrain.hues.len();
    Plan {
        steps: search.best.unwrap_or_default().iter().map(|&color| Step { region: start as u32, color }).collect(),
        lower_bound: finishing_moves + search.lower,
        first_bound: finishing_moves + search.first_bound,
        expanded: search.expanded,
        transpositions: search.transpositions,
    }
}
