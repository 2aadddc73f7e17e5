//! Reading pages, through the library.

use std::time::Duration;

use floodq_browser::{Capture, Error, Options, Site, capture_blocking};
use floodq_common::{Assumption, Cell, Job, Lattice, Status};
use floodq_tests::{FileServer, Process, Program, repository};

use super::{GameServer, ROWS, Sandbox, board, pattern};

fn capture(site: &str, adjust: impl FnOnce(&mut Options)) -> Result<Job, Error> {
    let sandbox = Sandbox::new();
    let browser = Some(sandbox.path().join("browser"));
    let mut options = Options { browser, timeout: Duration::from_secs(120), ..Options::default() };
    adjust(&mut options);
    let Capture::Page(read) = capture_blocking(&Site::parse(site)?, &options, &Default::default())? else {
        panic!("a file")
    };
    Ok(read.unwrap().job)
}

fn assert_reads(query: &str, rows: &str) {
    let server = GameServer::new();
    let job = capture(&server.url(query), |_| ()).unwrap();
    assert_eq!(pattern(&job.board), pattern(&board(rows)), "{query}");
    assert!(job.assumed.contains(&Assumption::Rules), "{job:?}");
}

#[test]
fn a_board_is_read_only_once_it_has_stopped_changing() {
    assert_reads("draw=canvas&shuffle=2500&dialog=Got it", ROWS);
}

#[test]
fn a_board_is_read_whole_wherever_the_fold_is() {
    assert_reads("draw=svg&above=2500&dialog=Sulje", ROWS);
    assert_reads("draw=canvas&above=730", ROWS);
    assert_reads("draw=table&side=190", ROWS);
}

#[test]
fn a_start_button_with_no_name_is_known_by_its_markup() {
    assert_reads("gate=&input=cells", ROWS);
}

#[test]
fn the_ponder_profile_names_the_colors_of_a_page_that_lacks_its_selector() {
    let server = FileServer::new(repository("examples/page"));
    let read = capture(&server.url("?seed=1"), |options| options.profile = Some("ponder".into())).unwrap();
    let mut names: Vec<String> = read.board.palette.keys().map(|&color| read.board.label(color)).collect();
    names.sort();
    assert_eq!(names, ["amber", "blue", "lavender", "olive", "teal"]);
    assert_eq!((read.board.rows.len(), read.board.rows[0].len()), (10, 10));
    assert!(
        read.warnings.concat().contains("board selector \"div.MuiBox-root.css-1qwe623\" matches nothing"),
        "{read:?}"
    );
}

#[test]
fn a_profile_gives_the_address_clicks_start_and_names() {
    let (server, folder) = (GameServer::new(), tempfile::tempdir().unwrap());
    let (url, path) = (server.url("gate=Avaa"), folder.path().join("site.toml"));
    let profile = "clicks = ['text=Avaa']\nboard = '#board table'\nstart = 'center'\ncolors.brick = '#d9423a'";
    std::fs::write(&path, format!("url = '{url}'\n{profile}")).unwrap();
    let read = capture(path.to_str().unwrap(), |_| ()).unwrap().board;
    assert_eq!((pattern(&read), read.start_cell()), (pattern(&board(ROWS)), Some(Cell::new(3, 3))));
    assert_eq!(read.label(read.rows[0].chars().next().unwrap()), "brick");
}

#[test]
fn a_profile_chooses_in_a_list_and_gives_the_name_quota_size_lattice_and_target() {
    let (server, folder) = (GameServer::new(), tempfile::tempdir().unwrap());
    let (url, path) = (server.url("menu&above=60&limit=30&counter"), folder.path().join("site.toml"));
    let profile =
        "name = 'Daily'\nclicks = ['#mode => daily']\nquota = 12\nsize = '6x6'\nlattice = 'torus'\ntarget = 'sky'";
    std::fs::write(&path, format!("url = '{url}'\n{profile}\ncolors.sky = '#3a70d9'")).unwrap();
    let read = capture(path.to_str().unwrap(), |_| ()).unwrap().board;
    assert_eq!((pattern(&read), read.target), (pattern(&board(ROWS)), read.rows[0].chars().nth(1)));
    assert_eq!((read.name.as_deref(), read.quota, read.lattice), (Some("Daily"), Some(12), Some(Lattice::Torus)));

    let missing = capture(&url, |options| options.clicks.push("#mode => Weekly".into())).unwrap_err();
    assert!(missing.to_string().ends_with("has no choice \"Weekly\": it has Choose, Daily"), "{missing}");
}

#[test]
fn a_page_without_a_board_says_why_and_keeps_its_screenshot() {
    let server = GameServer::new();
    let missing = capture(&server.server.url("gone"), |_| ()).unwrap_err();
    assert!(missing.to_string().starts_with("cannot open http://127.0.0.1"), "{missing}");
    let gated = capture(&server.url("gate=Avaa&input=cells"), |_| ()).unwrap_err();
    assert!(gated.to_string().contains("shows no board (it reads \"A test game Avaa\")"), "{gated}");
    assert!(gated.screenshot().is_some());
    let malformed = capture(&server.url(""), |options| options.clicks.push("##".into())).unwrap_err();
    assert!(malformed.to_string().contains("neither a CSS selector"), "{malformed}");
}

#[test]
fn no_output_shows_the_secrets_of_an_address() {
    let (server, sandbox) = (GameServer::new(), Sandbox::new());
    let with_secrets = |url: String| url.replace("://", "://S3cret:S3cret@") + "?token=S3cret";
    let [game, mistyped] = [server.server.url(""), "http://127.0.0.1:port/".into()].map(with_secrets);
    let game = format!("{game}&rows={ROWS}");
    let run = Process::spawn(sandbox.around(Program::Cli.command()).args(["solve", "--json", &game, &mistyped]));
    assert_eq!(Vec::from_iter(run.outcomes().iter().map(|outcome| outcome.status)), [Status::Optimal, Status::Invalid]);
    let mut runs = vec![run];
    for (program, words) in
        [(Program::Cli, &["play"][..]), (Program::Cli, &["serve", "--source"]), (Program::Scraper, &[])]
    {
        runs.push(Process::spawn(sandbox.around(program.command()).args(words).arg(&mistyped)));
    }
    for run in runs {
        run.wait();
        let said = run.stdout() + &run.stderr();
        assert!(said.contains("?token=***") && !said.contains("S3cret"), "{said}");
    }
}

#[test]
fn a_missing_browser_says_how_to_install_one() {
    let server = GameServer::new();
    for (program, command) in [(Program::Cli, Some("play")), (Program::Cli, Some("solve")), (Program::Scraper, None)] {
        let run = Process::spawn(program.command().args(command).args([&server.url(""), "--browser", "/no/chromium"]));
        assert_eq!(run.wait().code(), Some(1));
        assert!((run.stdout() + &run.stderr()).contains("apt install chromium"));
    }
}
