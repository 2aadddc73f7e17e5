//! `floodq solve --proof`, `floodq verify`, and the checker in Python.

use std::path::Path;
use std::process::Command;

use floodq_common::puzzle::RandomBoards;
use floodq_common::{Board, Game, Lattice, Move, Puzzle, Rules, Start};
use floodq_search::Solver;
use serde_json::{Value, json};

use crate::floodq;
use crate::solve::hard;

/// A proof taken apart: its first line, and each set's need and bits.
#[derive(Clone)]
struct Proof {
    header: Value,
    sets: Vec<(u64, u128)>,
}

impl Proof {
    fn of(board: &Board, path: &Path) -> Self {
        let run = floodq(&["solve", "-", "-j1", "--proof", path.to_str().unwrap()], json!(board).to_string());
        assert_eq!(run.code, 0, "{run:?}");
        let text = std::fs::read_to_string(path).unwrap();
        let set = |line: &str| {
            let [need, prefix, digits] = Vec::from_iter(line.split(' '))[..] else { panic!("{line}") };
            let bits = ((u128::from_str_radix(digits, 16).unwrap() + 1) << prefix.parse::<u32>().unwrap()) - 1;
            (need.parse().unwrap(), bits)
        };
        let header = serde_json::from_str(text.lines().next().unwrap()).unwrap();
        let mut sets: Vec<(u64, u128)> = text.lines().skip(1).map(set).collect();
        sets.sort_unstable();
        Self { header, sets }
    }

    fn text(&self) -> String {
        let sets = self.sets.iter().map(|(need, bits)| format!("{need} 0 {bits:x}\n"));
        format!("{}\n{}", self.header, String::from_iter(sets))
    }

    fn moves_win(&self) -> Option<Puzzle> {
        let puzzle = Puzzle::new(&serde_json::from_value(self.header["board"].clone()).unwrap()).ok()?;
        let moves: Vec<Move> = serde_json::from_value(self.header["moves"].clone()).unwrap();
        Game::is_won_by(&puzzle, &moves).ok()?.then_some(puzzle)
    }

    fn is_true(&self) -> bool {
        let optimum = |puzzle| Solver::new().solve(&puzzle).unwrap().moves.len() as u64;
        self.moves_win().is_some_and(|puzzle| Some(optimum(puzzle)) >= self.header["lower_bound"].as_u64())
    }

    fn with_bound_raised(mut self) -> Self {
        self.header["lower_bound"] = json!(self.header["lower_bound"].as_u64().unwrap() + 1);
        self
    }

    fn with_cell_changed(mut self, random: &mut fastrand::Rng) -> Self {
        let row = random.choice(self.header["board"]["rows"].as_array_mut().unwrap()).unwrap();
        let mut cells: Vec<char> = row.as_str().unwrap().chars().collect();
        *random.choice(&mut cells).unwrap() = random.char('a'..='h');
        *row = json!(String::from_iter(cells));
        self
    }

    /// Copies that are damaged in every way, each with the name of its damage.
    fn damaged(&self, random: &mut fastrand::Rng) -> Vec<(&'static str, Self)> {
        let mut raised = self.clone().with_bound_raised();
        let mut copies = vec![("bound", raised.clone())];
        raised.sets.iter_mut().for_each(|(need, _)| *need += 1);
        copies.push(("bound and needs", raised.clone()));
        raised.sets.extend((1..30).map(|need| (need, (1 << self.header["regions"].as_array().unwrap().len()) - 1)));
        copies.push(("bound, and the whole board listed", raised));
        let mut shorter = self.clone();
        shorter.header["moves"].as_array_mut().unwrap().pop();
        copies.push(("move", shorter));
        // Sets of a low need are often spare, since the bound covers them too.
        for set in (0..self.sets.len()).rev().take(3) {
            let (mut dropped, mut shrunk) = (self.clone(), self.clone());
            dropped.sets.remove(set);
            shrunk.sets[set].1 ^= 1 << self.sets[set].1.ilog2();
            copies.extend([("dropped", dropped), ("shrunk", shrunk)]);
        }
        // Where the moves still win, only the sets can show that the optimum has fallen.
        let changed = Vec::from_iter((0..150).map(|_| self.clone().with_cell_changed(random)));
        let easier = changed.iter().filter(|copy| copy.moves_win().is_some() && !copy.is_true()).take(3);
        copies.extend(easier.map(|copy| ("easier board", copy.clone())));
        copies.extend(changed.into_iter().take(2).map(|copy| ("cell", copy)));
        copies
    }
}

#[test]
fn both_checkers_accept_true_proofs_and_refuse_every_false_claim() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(1));
    let mut proofs = Vec::new();
    for &lattice in Lattice::ALL {
        let boards = RandomBoards::new(7, 8, 8, 3).unwrap().lattice(lattice).rules(Rules::Fixed).blanks(0.03);
        let boards = boards.filter(|board| Puzzle::new(board).is_ok());
        let settings = [(None, Start::TopLeft), (Some('b'), Start::Best), (Some('z'), Start::TopLeft)];
        for (mut board, (target, start)) in boards.zip(settings) {
            board.target = target;
            board.set_start(start);
            let proof = Proof::of(&board, &folder.path().join("solved"));
            proofs.extend(proof.damaged(&mut random));
            proofs.push(("none", proof));
        }
    }
    let paths = Vec::from_iter((0..proofs.len()).map(|number| folder.path().join(number.to_string())));
    paths.iter().zip(&proofs).for_each(|(path, (_, proof))| std::fs::write(path, proof.text()).unwrap());
    let checker = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/proof/check.py");
    let python = Command::new("python3").arg(checker).args(&paths).output().expect("python3 must be installed");
    let verdicts = String::from_utf8(python.stdout).unwrap();
    assert_eq!(verdicts.lines().count(), proofs.len(), "{}", String::from_utf8_lossy(&python.stderr));

    let mut refused = Vec::new();
    for ((damage, proof), verdict) in proofs.iter().zip(verdicts.lines()) {
        let (text, python_accepts) = (proof.text(), verdict.contains(": holds: "));
        let result = floodq_proof::verify(text.as_bytes(), None);
        assert_eq!(result.is_ok(), python_accepts, "{damage}: {result:?}, {verdict}\n{text}");
        assert!(if python_accepts { proof.is_true() } else { *damage != "none" }, "{damage}: {result:?}\n{text}");
        refused.extend(result.is_err().then_some(*damage));
    }
    for damage in ["bound", "bound and needs", "move", "dropped", "shrunk", "easier board", "cell"] {
        assert!(refused.iter().filter(|&&refused| refused == damage).count() >= 5, "{damage} in {refused:?}");
    }
}

#[test]
fn verify_says_what_holds_and_of_which_board() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("board.proof");
    let (path, board) = (path.to_str().unwrap(), floodq(&["generate", "--size", "16", "--seed", "1"], "").stdout);
    assert_eq!(floodq(&["solve", "-", "--proof", path], &board).code, 0);
    let run = floodq(&["verify", path, "--board", "-"], &board);
    assert!(run.code == 0 && run.stdout.contains("16x16 squares") && run.stdout.contains("proven shortest"), "{run:?}");

    for (arguments, stdin, cause) in [
        (vec!["verify", path, "--board", "-"], "ab\nba\n", "is of another board: it has 16x16 cells, not 2x2"),
        (vec!["verify", path, "--time-limit", "0"], "", "raise --time-limit"),
        (vec!["verify", "-"], board.as_str(), "this is not a proof"),
        (vec!["verify", "no-such-file"], "", "cannot read no-such-file"),
    ] {
        let run = floodq(&arguments, stdin);
        assert!(run.code == 1 && run.stdout.is_empty() && run.stderr.contains(cause), "{run:?}");
    }
}

#[test]
fn a_bounded_answer_has_a_proof_of_its_lower_bound() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("hard.proof");
    let solve = ["solve", "-", "--json", "--time-limit", "30ms", "--proof", path.to_str().unwrap()];
    let outcome = &floodq(&solve, hard()).json_lines()[0];
    let verified = &floodq(&["verify", path.to_str().unwrap(), "--json"], "").json_lines()[0];
    assert_eq!(outcome["status"], "bounded");
    assert_eq!([&verified["length"], &verified["lower_bound"]], [&outcome["length"], &outcome["lower_bound"]]);
}
