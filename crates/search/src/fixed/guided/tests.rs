//! The states of the guided beam, against games played one at a time.

use floodq_common::puzzle::{RandomBoards, RegionGraph};
use floodq_common::{Lattice, Puzzle, Rules};

use super::guide::Guide;
use super::select::select;
use super::states::States;
use crate::budget::tests::Unlimited;
use crate::fixed::executor::Executor;
use crate::fixed::flood::Flood;
use crate::fixed::memory::Memory;
use crate::fixed::packed::PackedGraph;

#[test]
fn each_state_has_the_reach_of_the_game_that_its_moves_play() {
    let (limits, mut finishing_moves) = (Unlimited::default(), 0);
    let executor = Executor::new(limits.budget());
    for (&lattice, colors) in Lattice::ALL.iter().flat_map(|lattice| [(lattice, 4), (lattice, 30)]) {
        let boards = RandomBoards::new(22, 22, colors, 3).unwrap().rules(Rules::Fixed).lattice(lattice);
        for (board, depth) in boards.zip([1, 6, 20, 1000]) {
            let regions = RegionGraph::new(&Puzzle::new(&board).unwrap());
            let graph = PackedGraph::new(&regions, 7);
            let guide = Guide::new(&graph, 3, &Memory::default(), executor).unwrap();
            let mut games = vec![Flood::new(&regions, 7)];
            games[0].finish_colors();
            let mut states = States::default();
            let mut children = states.fill(&graph, &guide, &States::opening(&graph, &guide, &games[0]), None, executor);
            for _ in 0..depth {
                let moves = select(&guide, &states, children, 70, executor);
                if moves.is_empty() {
                    break;
                }
                games = Vec::from_iter(moves.iter().map(|step| {
                    let mut game = games[step.parent()].clone();
                    game.pay(graph.colors[step.color()].name);
                    finishing_moves += game.moves().len() - games[step.parent()].moves().len() - 1;
                    game
                }));
                let parents = std::mem::take(&mut states);
                children = states.fill(&graph, &guide, &parents, Some(moves), executor);
            }
            let layer = states.into_layer(&graph, &guide);
            for (state, game) in games.iter().enumerate() {
                let words: Vec<u64> = layer.words_from(state, 0).take(graph.len().div_ceil(64)).collect();
                for (place, &region) in graph.regions.iter().enumerate() {
                    assert_eq!(words[place / 64] >> (place % 64) & 1 == 1, game.reaches(region as usize), "{board:?}");
                }
            }
        }
    }
    assert!(finishing_moves > 100);
}
