use crate::{command, floodq, run};

#[test]
fn bench_counts_what_solve_finds() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, floodq(&["generate", "--size", "12", "--count", "5", "--seed", "4"], "").stdout).unwrap();
    let path = file.path().to_str().unwrap();
    let outcomes = floodq(&["solve", path, "--json"], "").json_lines();
    let sum = |pointer| outcomes.iter().map(|outcome| outcome.pointer(pointer).unwrap().as_u64().unwrap()).sum::<u64>();
    let sets = floodq(&["bench", path, "12x12c6", "--count", "5", "--seed", "4", "--json"], "").json_lines();
    assert_eq!(sets.len(), 2);
    for set in sets {
        assert_eq!([&set["optimal"], &set["moves"], &set["expanded"]], [5, sum("/length"), sum("/stats/expanded")]);
    }
}

#[test]
fn a_vector_path_can_be_forced_and_an_unknown_one_is_refused() {
    let bench = |path| {
        let mut command = command(&["bench", "5x5c3", "--count", "1", "--json"]);
        command.env("FLOODQ_VECTOR", path);
        run(command, "")
    };
    assert_eq!(bench("portable").json_lines()[0]["vector_path"], "portable");
    let refused = bench("mmx");
    assert!(refused.code == 2 && refused.stderr.contains("FLOODQ_VECTOR"), "{refused:?}");
}

#[test]
fn the_default_sets_cover_every_lattice() {
    let sets = floodq(&["bench", "--count", "3", "--json"], "").json_lines();
    assert!(sets.iter().all(|set| set["optimal"] == 3), "{sets:?}");
    let states = |name: &str| sets.iter().find(|set| set["set"] == name).map(|set| set["expanded"].as_u64().unwrap());
    for lattice in floodq_common::Lattice::ALL.iter().map(|lattice| lattice.name()).filter(|&name| name != "squares") {
        let own = states(&format!("14x14c6:{lattice}"));
        assert!(own.is_some() && own != states("14x14c6"), "{lattice}");
    }
    let refused = floodq(&["bench", "5x5c3:circles"], "");
    assert!(refused.code == 1 && refused.stderr.contains("hexagons"), "{refused:?}");
}
