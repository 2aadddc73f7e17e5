//! Monte Carlo tree search: UCT with seeded playouts. After each round of playouts it commits to one move.

use fastrand::Rng;

use super::flood::Flood;
use super::search::{Halt, Search};

const PLAYOUTS_PER_MOVE: u32 = 200;
/// In moves, since the value of a node is the mean length of its playouts.
const EXPLORATION: f64 = 1.5;

#[derive(Default)]
struct Node {
    color: u8,
    playouts: u32,
    total_length: u64,
    /// Empty until the node's second visit.
    children: Vec<usize>,
}

pub(super) fn solve(search: &mut Search<'_>, seed: u64) -> Result<(), Halt> {
    let (mut random, mut position) = (Rng::with_seed(seed), search.bounds.opening().clone());
    while !position.is_won() && !search.bounds.is_proven() {
        let mut tree = vec![Node::default()];
        for _ in 0..PLAYOUTS_PER_MOVE {
            if search.executor.budget.is_spent() {
                return Err(Halt::Stopped);
            }
            search.bounds.consider(explore(&mut tree, position.clone(), &mut random));
            search.expanded += 1;
        }
        let most_tried = tree[0].children.iter().map(|&child| &tree[child]).max_by_key(|child| child.playouts);
        position.pay(most_tried.expect("a game that is not won has a move").color);
    }
    Ok(())
}

/// Walks down the tree, grows it by one node's children, plays the game out, and returns all its moves.
fn explore(tree: &mut Vec<Node>, mut flood: Flood<'_>, random: &mut Rng) -> Vec<u8> {
    let (mut node, mut way) = (0, vec![0]);
    while tree[node].playouts > 0 && !flood.is_won() {
        if tree[node].children.is_empty() {
            let first = tree.len();
            tree.extend(flood.playable().map(|color| Node { color, ..Node::default() }));
            tree[node].children = (first..tree.len()).collect();
        }
        node = most_urgent(tree, &tree[node]);
        flood.pay(tree[node].color);
        way.push(node);
    }
    while !flood.is_won() {
        flood.pay(weighted_color(&flood, random));
    }
    for node in way {
        tree[node].playouts += 1;
        tree[node].total_length += flood.moves().len() as u64;
    }
    flood.into_moves()
}

/// The child with the shortest playouts, less a bonus for having had few.
fn most_urgent(tree: &[Node], parent: &Node) -> usize {
    let score = |child: usize| match f64::from(tree[child].playouts) {
        0.0 => f64::NEG_INFINITY,
        // A whole-number logarithm is the same on every machine, which keeps a seed's answer so too.
        tries => {
            tree[child].total_length as f64 / tries - EXPLORATION * (f64::from(parent.playouts.ilog2()) / tries).sqrt()
        }
    };
    parent.children.iter().copied().min_by(|&a, &b| score(a).total_cmp(&score(b))).expect("the children were added")
}

/// A playable color, with odds that grow as the square of its cells beside the flood.
fn weighted_color(flood: &Flood<'_>, random: &mut Rng) -> u8 {
    let weight = |color: u8| u64::from(flood.cells_beside(color)).pow(2);
    let (ticket, mut passed) = (random.u64(..flood.playable().map(weight).sum::<u64>()), 0);
    let winner = flood.playable().find(|&color| {
        passed += weight(color);
        ticket < passed
    });
    winner.expect("the ticket is below the sum of the weights")
}
