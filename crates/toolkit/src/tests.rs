use floodq_common::{Board, Cell, Job, Lattice, Puzzle, Rules};
use floodq_search::Solver;
use floodq_vision::Picture;
use serde_json::json;

use super::*;

fn options(pairs: &[(&str, &str)]) -> Options {
    let mut options = Options { spell: |cure| format!("<{cure}>"), ..Options::default() };
    pairs.iter().for_each(|(name, value)| options.set(name, value).unwrap());
    options
}

/// A PNG file of six rows of six cells, with a white margin. The green ones wall off the right side.
fn picture() -> Vec<u8> {
    let rows = ["rrbygb", "ybbrgr", "brygby", "ybrgrb", "rybygr", "brrbgy"];
    let shade = |x: usize, y: usize| {
        Some(match rows.get(y.checked_sub(20)? / 40)?.as_bytes().get(x.checked_sub(20)? / 40)? {
            b'r' => [200, 40, 40],
            b'g' => [40, 160, 60],
            b'b' => [40, 70, 200],
            _ => [235, 200, 40],
        })
    };
    let pixels = (0..280 * 280).flat_map(|at| shade(at % 280, at / 280).unwrap_or([255; 3]));
    Picture::from_rgb(280, 280, pixels.collect()).unwrap().to_png()
}

#[test]
fn text_jobs_and_pictures_take_the_same_overrides() {
    let options = options(&[("start", "bottom-right"), ("lattice", "torus"), ("target", "red")]);
    let text = "red,blue\nblue,green";
    let job = Job::new(floodq_format::parse(text).unwrap());
    let inputs =
        [read_first(text.as_bytes(), &options), Input::from_job(job, &options), read_first(&picture(), &options)];
    for (input, last) in inputs.into_iter().zip([1, 1, 5]) {
        let board = input.unwrap().job.board;
        assert_eq!((board.start_cell(), board.lattice), (Some(Cell::new(last, last)), Some(Lattice::Torus)));
        assert_eq!(board.label(board.target.unwrap()), "red");
    }
}

#[test]
fn a_start_ends_the_guess_of_a_pictures_rules() {
    assert!(read_first(&picture(), &options(&[])).unwrap().to_reading().rules_guessed);
    let input = read_first(&picture(), &options(&[("start", "center")])).unwrap();
    assert_eq!((input.to_reading().rules_guessed, input.job.board.rules), (false, Some(Rules::Fixed)));

    let mut kami = Board::new(["ab"]);
    kami.rules = Some(Rules::Free);
    options(&[("start", "0,1")]).apply_to_guess(&mut kami).unwrap();
    assert_eq!(kami.rules, Some(Rules::Fixed));
}

#[test]
fn a_doubt_has_its_cure_as_a_value_and_in_the_front_ends_words() {
    let input = read_first(b"2 3 2\n1 2 1\n2 2 1", &options(&[])).unwrap_err().into_input().unwrap();
    assert!(input.job.warnings[0].ends_with("<format ufpr>"), "{input:?}");
    assert!(input.job.doubts[0].message.ends_with(" format ufpr"), "{input:?}");
    assert_eq!(json!(input.job.doubts[0].cures), json!([{"option": "format", "value": "ufpr"}]));
}

#[test]
fn a_board_that_needs_free_rules_says_so_wherever_it_came_from() {
    let walled = options(&[("blank", "green"), ("rules", "fixed")]);
    for error in [
        read_first(b"a.b", &walled).unwrap_err(),
        Input::from_job(Job::new(Board::new(["a.b"])), &walled).unwrap_err(),
        read_first(&picture(), &walled).unwrap_err(),
    ] {
        assert!(error.to_string().contains("<rules free>"), "{error}");
        assert_eq!(json!(error.doubt().cures), json!([{"option": "rules", "value": "free"}]));
    }
    let seen = reading(&picture(), &walled).unwrap();
    assert!(seen.board.rows.iter().all(|row| row.matches('.').count() == 1), "{seen:?}");
    assert!(seen.warnings.last().unwrap().contains("<rules free>"));
}

#[test]
fn a_target_that_is_not_on_the_board_blocks_if_it_may_be_a_slip() {
    let doubted = |text: &str, target| {
        let job = read_first(text.as_bytes(), &options(&[("target", target), ("accept_doubts", "")])).unwrap().job;
        assert_eq!(Input::from_job(job.clone(), &options(&[])).unwrap().job, job);
        job.doubts.first().map(|doubt| doubt.blocking)
    };
    assert_eq!(["b", "z", "B", "1"].map(|target| doubted("ab", target)), [None, Some(false), Some(true), Some(true)]);
    assert_eq!(["amber", "yelow"].map(|target| doubted("teal,yellow", target)), [Some(false), Some(true)]);
}

#[test]
fn a_limit_that_only_free_rules_can_meet_blocks_a_level_that_names_no_rules() {
    let kind = |header: &str| {
        read_first(format!("{header}target: a\naba").as_bytes(), &options(&[])).err().map(|error| error.kind())
    };
    assert_eq!(kind("quota: 1\n"), Some(ErrorKind::InDoubt));
    assert_eq!(["quota: 2\n", "quota: 0\n", "quota: 1\nrules: fixed\n"].map(kind), [None; 3]);
}

#[test]
fn ids_are_made_up_only_for_a_named_input() {
    let ids = |name: Option<&str>| {
        let options = Options { name: name.map(Into::into), ..Options::default() };
        let id = |input: Result<Input, Error>| {
            input.map_or_else(|error| error.into_outcome().id, |input| input.job.id.unwrap_or_default())
        };
        read(&b"ab\nba\n\nab\nb\nab\n"[..], &options).chain(read(&picture()[..], &options)).map(id).collect::<Vec<_>>()
    };
    assert_eq!(ids(Some("x")), ["x:1", "x:5", "x"]);
    assert_eq!(ids(None), ["", "", ""]);
}

#[test]
fn every_name_is_an_option_and_a_wrong_value_names_it() {
    for name in Options::NAMES {
        let result = Options::default().set(name, "?");
        assert_eq!(result.is_ok(), ["target", "blank"].contains(name), "{name}");
        assert!(result.err().is_none_or(|error| error.to_string().starts_with(&format!("{name}: "))));
    }
    assert!(matches!(Options::default().set("color", "3"), Err(OptionError::Unknown { .. })));
}

#[test]
fn a_reason_is_an_object() {
    let board = floodq_format::parse("teal,red,teal").unwrap();
    let position = Position::new(Job::new(board), Vec::new()).unwrap();
    assert_eq!(
        json!(hint(&Solver::new(), &position, Detail::Best, &mut Default::default()).unwrap())["moves"][0]["reason"],
        json!({"rule": "removes_color", "color": "r"})
    );
}

#[test]
fn a_fingerprint_ignores_letters_but_not_cells_rules_or_targets() {
    let print = |text: &str| fingerprint(&Puzzle::new(&floodq_format::parse(text).unwrap()).unwrap());
    assert_eq!(print("ab\nba"), Job::id_of_body(br#"[[[0,1],[1,0]],"fixed","squares",[0,0]]"#));
    assert_eq!(print("ab\nba"), print("xa\nax"));
    for other in ["ab\nbb", "rules: free\nab\nba", "target: b\nab\nba"] {
        assert_ne!(print("ab\nba"), print(other), "{other}");
    }
}
