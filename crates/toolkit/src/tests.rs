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

/// A PNG file of six rows of six cells, with a white margin. The green ones wall off the last column.
fn picture() -> Vec<u8> {
    let rows = ["rrbygb", "ybbrgr", "bryrgy", "ybrbgb", "rybygr", "brrbgy"];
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
    let input = read_first(b"2 3 2\n1 2 1\n2 2 1", &options(&[])).unwrap();
    assert!(input.job.warnings[0].ends_with("<format table>"), "{input:?}");
    assert!(input.job.doubts[0].message.ends_with(" format table"), "{input:?}");
    assert_eq!(json!(input.job.doubts[0].cures), json!([{"option": "format", "value": "table"}]));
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
    assert!(seen.board.rows.iter().all(|row| row.find('.') == Some(4)), "{seen:?}");
    assert!(seen.warnings.last().unwrap().contains("<rules free>"));
}

#[test]
fn a_target_that_is_not_on_the_board_is_doubted_once() {
    assert!(read_first(b"ab", &options(&[("target", "b")])).unwrap().job.doubts.is_empty());
    let job = read_first(b"ab", &options(&[("target", "B")])).unwrap().job;
    assert!(job.warnings[0].contains("\"B\" is not on the board"), "{job:?}");
    assert_eq!(Input::from_job(job.clone(), &options(&[])).unwrap().job.warnings, job.warnings);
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
    assert_eq!(Options::default().set("color", "3"), Err(OptionError::Unknown("color".into())));
}

#[test]
fn a_reason_is_an_object() {
    let board = floodq_format::parse("teal,red,teal").unwrap();
    let found = hint(&Solver::new(), &board, &[], Breadth::All).unwrap();
    assert_eq!(json!(found.to_json())["moves"][0]["reason"], json!({"rule": "removes_color", "color": "r"}));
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
