//! The file and its limits. `cli/tests/cli/proofs.rs` damages the solver's own proofs.

use std::io::{BufReader, Read};

use floodq_common::{Cell, Job, Move, Outcome, Start, Stats};

use super::*;

/// From the middle of `ababcac` the bound gives 4 moves, and the optimum is 5.
fn proof(lower_bound: usize, sets: &str) -> String {
    let mut board = Board::new(["ababcac"]);
    board.start = Some(Cell::new(0, 3).into());
    let moves: Vec<Move> = "abcac".chars().map(|color| Move::new(Cell::new(0, 3), color)).collect();
    let mut file = Vec::new();
    let regions = LostSets::new((0..7).map(|col| Cell::new(0, col)).collect());
    write(&mut file, &Puzzle::new(&board).unwrap(), &moves, lower_bound, &regions).unwrap();
    String::from_utf8(file).unwrap() + sets
}

fn refusal(file: &str) -> String {
    verify(file.as_bytes(), None).unwrap_err().to_string()
}

#[test]
fn a_set_proves_what_the_bound_cannot() {
    assert_eq!(verify(proof(4, "").as_bytes(), None).unwrap().lower_bound, 4);
    assert_eq!(refusal(&proof(5, "")), "nothing shows that the start 0,3 needs 5 moves");
    assert!(verify(proof(5, "2 0 1c\n").replace('\n', "\r\n\r\n").as_bytes(), None).unwrap().is_optimal());
    assert!(refusal(&proof(6, "3 0 1c\n")).starts_with("line 2: nothing shows that the set still needs 2"));
    assert_eq!(refusal(&proof(5, "2 0 1c\n1 7 0\n")), "line 3: the set needs no paid move");
}

/// The same true set many times over, so that the one false set lies in a later word of a later block.
#[test]
fn a_false_set_is_found_in_any_lane() {
    for before in [0, 63, 64, 255, 256, 700] {
        let sets = format!("{}2 0 3e\n{}", "2 0 1c\n".repeat(before), "2 0 1c\n".repeat(9));
        assert!(refusal(&proof(5, &sets)).starts_with(&format!("line {}: ", before + 2)), "{before}");
    }
}

#[test]
fn a_proof_carries_the_doubts_of_its_outcome_and_covers_every_start() {
    let mut job = Job::new(Board::new(["aba"]));
    job.board.start = Some(Start::Best);
    job.doubts = vec![Doubt::blocking("covered", "a cell is covered")];
    job.assumed = vec![Assumption::Rules];
    let outcome = Outcome::solved(job.clone(), vec![Move::new(Cell::new(0, 1), 'a')], 1, Stats::default());
    let mut file = Vec::new();
    write_outcome(&mut file, &outcome, &LostSets::default()).unwrap();
    let verified = verify(&file[..], Some(&Puzzle::new(&job.board).unwrap())).unwrap();
    assert_eq!((verified.doubts, verified.assumed), (job.doubts, job.assumed));
}

#[test]
fn a_broken_file_is_refused_with_its_place() {
    for set in ["2 0", "0 0 1c", "2 8 0", "2 0 80", "2 0 1c 1", "-2 0 1c", "2 0 1g", "2 99999999999999999999 0"] {
        assert!(refusal(&proof(5, set)).starts_with("line 2: a set is NEED PREFIX HEX"), "{set}");
    }
    assert!(refusal("").starts_with("this is not a proof") && refusal("abc\n").starts_with("this is not a proof"));
    for (old, new, cause) in [
        ("\"version\":1", "\"version\":2", "format version 2"),
        ("fixed", "free", "only for fixed rules"),
        ("ababcac", "cbabcab", "do not win"),
        ("[0,6]", "[1,6]", "a region at 1,6"),
        ("\"moves\"", "\"steps\"", "line 1: missing field `moves`"),
    ] {
        assert!(refusal(&proof(4, "").replace(old, new)).contains(cause), "{cause}");
    }
}

#[test]
fn limits_end_an_endless_line_too_many_sets_and_a_stopped_check() {
    let endless = verify(BufReader::new(proof(4, "").as_bytes().chain(std::io::repeat(b'1'))), None);
    assert!(matches!(endless, Err(ProofError::TooLarge { bytes: MAX_LINE_BYTES, .. })));
    assert!(matches!(verify_until(proof(4, "").as_bytes(), None, &|| true), Err(ProofError::Stopped)));
    let mut index = index::Index::new(1 << 18);
    assert_eq!((1..1000).find(|&need| index.insert(need, 0, std::iter::empty()).is_err()), Some(103));
}

#[test]
fn the_board_may_have_other_names_for_its_colors_and_nothing_else() {
    let against = |row: &str, start| {
        let mut board = Board::new([row]);
        board.start = Some(Cell::new(0, start).into());
        verify(proof(4, "").as_bytes(), Some(&Puzzle::new(&board).unwrap())).map(drop).map_err(|e| e.to_string())
    };
    assert_eq!(against("1212313", 3), Ok(()));
    assert!(against("ababcab", 3).unwrap_err().ends_with("the cell at 0,6 has another color"));
    assert!(against("ababcac", 2).unwrap_err().ends_with("another start"));
}

#[test]
fn sets_are_read_as_they_were_written_and_renumbered() {
    let cells = || (0..130).map(|col| Cell::new(0, col));
    let (mut sets, mut reversed) = (LostSets::new(cells().collect()), LostSets::new(cells().rev().collect()));
    sets.push(1, &[u64::MAX; 4]);
    sets.push(2, &[u64::MAX, 0b1_0001_1111]);
    sets.push(3, &[]);
    reversed.push(4, &[0b101]);
    sets.append(&reversed);
    let mut file = Vec::new();
    write(&mut file, &Puzzle::new(&Board::new(["a"])).unwrap(), &[], 0, &sets).unwrap();
    let mut reader = file::Reader::new(&file[..]);
    reader.header().unwrap();
    let read: Vec<_> = std::iter::from_fn(|| reader.set(130).unwrap()).map(|set| (set.need, set.bits)).collect();
    assert_eq!(read, [(1, (0..130).collect()), (2, (0..69).chain([72]).collect()), (3, vec![]), (4, vec![127, 129])]);
}
