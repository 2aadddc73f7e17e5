use floodq_common::puzzle::RandomBoards;
use floodq_common::{Board, Cell, Job, Move, Outcome, Stats};
use floodq_search::Solver;
use serde_json::{from_value, json};

use super::{Fresh, in_batch};
use crate::archive::Row;
use crate::archive::packed::{pack, unpack};

#[test]
fn every_field_of_a_solution_comes_back() {
    let boards = [
        json!({"rows": ["ab"]}),
        json!({"rows": ["abc", "cab", "bca"], "start": "center", "quota": 9, "name": "Día", "target": "z"}),
        json!({"rows": ["abcba"], "start": "best"}),
        json!({"rows": ["aa"]}),
        json!({"rows": ["abcdefghijklmno"]}),
        json!({"rows": ["abcdefghijklmnop"]}),
        json!({"rows": ["🟥🟦", "🟦🟥"], "palette": {"🟥": {"name": "red", "rgb": "#ff0000"}, "x": {}}}),
        json!({"rows": ["ab.a", "bcab", "abca"], "rules": "free", "lattice": "triangles"}),
        json!({"rows": ["abc"], "edges": [[0, 1], [0, 2]], "nodes": ["x", "y", "z"]}),
    ];
    let doubt = json!([{"kind": "odd", "message": "it is odd", "blocking": true}]);
    let mut outcomes = Vec::new();
    for board in boards {
        let job = json!({"board": board, "index": u64::MAX, "batch_size": 7, "meta": {"a": [1]}, "doubts": doubt,
                         "accept_doubts": true, "assumed": ["rules"], "warnings": ["odd"]});
        outcomes.extend([job, json!({"board": board})].map(|job| Solver::new().run(from_value(job).unwrap())));
    }
    let duel = from_value(json!({"board": {"rows": ["abc", "cab"], "rules": "two-player", "opponent": "top-right"}}));
    let turns = [(1, 0, 'a'), (0, 2, 'b'), (1, 0, 'c')].map(|(row, col, color)| Move::new(Cell::new(row, col), color));
    outcomes.push(Outcome::scored(
        duel.unwrap(),
        turns.into(),
        -2,
        [-4, 0],
        Stats { cached: true, ..Stats::default() },
    ));
    for outcome in outcomes {
        let bytes = pack(Box::new(outcome.clone())).unwrap();
        assert_eq!(json!(unpack(&bytes).unwrap()), json!(outcome));
    }
}

#[test]
fn the_packed_format_never_changes() {
    let stored = b"\x07bounded\x01\x02\x01\x01\x00\x00\x01\x07\x00\x02bc\x01\x00\x00\x04abc\n\x02\x01\x23\
                   \x00\x00\x00\x00\x00\x00\x00\x03\x00\x00\x00\x00\x00\x00\0\0\0\0\0\0\xf0\x3f\x00";
    let job = Job { index: Some(7), ..Job::new(Board::new(["abc"])) };
    let moves = ['b', 'c'].map(|color| Move::new(Cell::new(0, 0), color));
    let outcome = Outcome::solved(job, moves.into(), 1, Stats { regions: 3, seconds: 1.0, ..Stats::default() });
    assert_eq!(unpack(stored).unwrap(), outcome);
}

#[test]
fn an_outcome_of_flood_it_takes_under_400_bytes() {
    const COUNT: u64 = 5000;
    let solver = Solver::new();
    let boards = RandomBoards::new(14, 14, 6, 1).unwrap().take(20);
    let outcomes = Vec::from_iter(boards.map(|board| solver.run(in_batch("the third night", Job::new(board)))));
    let row = |(outcome, index): (&Outcome, u64)| {
        let id = format!("boards/random-14.txt:{}", 1_000_000 + index * 15);
        Row::new(Outcome { id, index: Some(500_000 + index), batch_size: Some(1 << 20), ..outcome.clone() }, None)
    };
    let archive = Fresh::new();
    let empty = archive.write().bytes().unwrap();
    archive.writer.execute_batch("BEGIN").unwrap();
    archive.write().record(&Vec::from_iter(outcomes.iter().cycle().zip(0..COUNT).map(row))).unwrap();
    let bytes = (archive.write().bytes().unwrap() - empty) as u64 / COUNT;
    assert!(bytes < 400, "{bytes} bytes");
    println!("{bytes} bytes");
}
