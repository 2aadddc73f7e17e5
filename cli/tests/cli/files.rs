//! Output files: what may be replaced, and carrying on in one.

use std::fs;
use std::path::Path;

use crate::solve::{PINWHEEL, SMALL};
use crate::{Run, command, run};

fn floodq_in(folder: &Path, line: &str, stdin: &str) -> Run {
    let mut command = command(&Vec::from_iter(line.split(' ')));
    command.current_dir(folder);
    run(command, stdin)
}

#[test]
fn no_output_replaces_another_programs_file_unless_forced_and_never_an_input() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, theirs) = (folder.path(), "rules: fixed\nab\n");
    fs::write(folder.join("board.txt"), SMALL).unwrap();
    for (line, name) in [
        ("solve board.txt --picture", "a.png"),
        ("solve board.txt --proof", "b.txt"),
        ("solve board.txt --output", "c.csv"),
        ("solve board.txt --output", "d.jsonl"),
        ("hint board.txt --picture", "e.svg"),
        ("read board.txt --picture", "f.svg"),
        ("compare board.txt --plot", "g.svg"),
    ] {
        let is_intact = || fs::read(folder.join(name)).unwrap() == theirs.as_bytes();
        fs::write(folder.join(name), theirs).unwrap();
        let refused = floodq_in(folder, &format!("{line} {name}"), "");
        assert!(refused.code == 1 && refused.stderr.contains("--force") && is_intact(), "{line}: {refused:?}");
        for input in [name, "."] {
            let refused = floodq_in(folder, &format!("{line} {name} --force {input}"), "");
            assert!(refused.stderr.contains("one of the inputs") && is_intact(), "{line}: {refused:?}");
        }
        assert!(floodq_in(folder, &format!("{line} {name} --force"), "").code == 0 && !is_intact(), "{line}");
        assert_eq!(floodq_in(folder, &format!("{line} {name}"), "").code, 0, "its own file: {line}");
    }
}

#[test]
fn a_numbered_file_that_nobody_named_is_kept_too() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("out-2.png"), "a photo").unwrap();
    let run = floodq_in(folder.path(), "solve - --picture out.png", &format!("{SMALL}\n{PINWHEEL}"));
    assert!(run.code == 1 && run.stdout.contains("2 optimal") && run.stderr.contains("out-2.png"), "{run:?}");
    assert_eq!(fs::read_to_string(folder.path().join("out-2.png")).unwrap(), "a photo");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn an_output_carries_on_after_a_kill_and_only_for_the_same_boards() {
    let folder = tempfile::tempdir().unwrap();
    let boards = format!("{SMALL}\nname: bad\nabc\nab\nabc\n\n{PINWHEEL}\nname: last\nstart: best\nabcba\n");
    for (name, header) in [("out.jsonl", 0), ("out.csv", 1)] {
        let solve =
            |boards: &str, more: &str| floodq_in(folder.path(), &format!("solve - --output {name}{more}"), boards);
        let lines = || Vec::from_iter(fs::read_to_string(folder.path().join(name)).unwrap().lines().map(String::from));
        assert!(solve(&boards, "").stdout.starts_with("4 boards"));
        let whole = lines();
        fs::write(folder.path().join(name), whole[..header + 2].join("\n") + "\n" + &whole[header + 2][..9]).unwrap();

        let resumed = solve(&boards, "");
        assert!(resumed.code == 1 && resumed.stdout.contains("3 optimal, 1 invalid. 6 moves in all"), "{resumed:?}");
        // A second search would have taken another time.
        let finished = lines();
        assert_eq!((finished.len(), &finished[..header + 2]), (header + 4, &whole[..header + 2]));
        solve(&boards, "");
        assert_eq!(lines(), finished);

        let edited = boards.replace("bcb", "bcc");
        assert!(solve(&edited, "").stderr.contains(&format!("line {} answers another job", header + 3)));
        assert_eq!(lines(), finished);
        solve(&edited, " --force");
        assert!(lines()[..header + 2] == finished[..header + 2] && lines()[header + 2] != finished[header + 2]);
    }
}

#[cfg(unix)]
#[test]
fn a_search_that_ctrl_c_cuts_short_is_marked_and_is_not_kept() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    let folder = tempfile::tempdir().unwrap();
    // The verdict on this quota is printed once the search is under way.
    fs::write(folder.path().join("hard.txt"), format!("quota: 3\n{}", crate::solve::hard())).unwrap();
    let interrupted = |output: &str| {
        let mut floodq = command(&["solve", "hard.txt", "--time-limit=1h", output]);
        let mut child = floodq.current_dir(&folder).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut stderr = BufReader::new(child.stderr.take().unwrap());
        stderr.read_line(&mut String::new()).unwrap();
        crate::solve::interrupt(&child);
        String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap()
    };
    assert!(interrupted("--csv").contains(",interrupted,"));
    interrupted("--output=out.jsonl");
    assert_eq!(fs::read_to_string(folder.path().join("out.jsonl")).unwrap(), "");
}
