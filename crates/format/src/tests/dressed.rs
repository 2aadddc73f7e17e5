//! A seeded property test: random boards, dressed as people write them, never get a wrong answer.

use fastrand::Rng;

use super::*;

type Grid = Vec<Vec<String>>;

const LABELS: [&[&str]; 7] = [
    &["0", "1", "2", "3", "4", "5"],
    &["1", "2", "3", "4", "5", "6"],
    &["R", "G", "B", "Y", "O", "P"],
    &["a", "b", "c", "d", "e", "f"],
    &["red", "green", "blue", "yellow", "pink", "teal"],
    &["🟥", "🟩", "🟦", "🟨", "🟪", "🟧"],
    &["红", "绿", "蓝", "黄", "紫", "橙"],
];

fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

fn grid(random: &mut Rng) -> Grid {
    let labels = &pick(random, &LABELS)[..random.usize(3..=6)];
    let (rows, cols) = (random.usize(5..=17), random.usize(4..=17));
    (0..rows).map(|_| (0..cols).map(|_| pick(random, labels).to_owned()).collect()).collect()
}

fn as_code(random: &mut Rng, grid: &Grid) -> String {
    let (open, close) = pick(random, &[("[", "]"), ("{", "}"), ("(", ")")]);
    let (before, after) = pick(random, &[("", ""), ("'", "'"), ("\"", "\""), ("np.int64(", ")")]);
    let comma = pick(random, &[",", ", ", " "]);
    let row =
        |row: &Vec<String>| row.iter().map(|cell| format!("{before}{cell}{after}")).collect::<Vec<_>>().join(comma);
    let rows: Vec<String> = grid.iter().map(row).collect();
    let nested =
        rows.iter().map(|row| format!("{open}{row}{close}")).collect::<Vec<_>>().join(pick(random, &[", ", ",\n  "]));
    match random.u8(..5) {
        0 => format!("[{}]", rows.join(pick(random, &["; ", ";\n"]))),
        1 => format!("int board[][] = {open}\n  {nested},\n{close};"),
        2 => format!("tensor({open}{nested}{close}, dtype=int8)"),
        3 if open != "(" || nested.contains('\n') && after != ")" => nested,
        _ => format!("{open}{nested}{close}"),
    }
}

fn as_lines(random: &mut Rng, grid: &Grid) -> String {
    let is_short = grid.iter().flatten().all(|cell| cell.chars().count() == 1);
    let separator =
        pick(random, &["", " ", "  ", ",", ", ", ";", "\t", "|", " | ", "-", "/", "，"][usize::from(!is_short)..]);
    let mut lines: Vec<String> = grid.iter().map(|row| row.join(separator)).collect();
    let base = random.usize(..2);
    let headings = (base..base + grid[0].len()).map(|col| col.to_string()).collect::<Vec<_>>().join(separator);
    let mut each = |dress: &dyn Fn(usize, &str) -> String| {
        lines.iter_mut().zip(base..).for_each(|(line, number)| *line = dress(number, line));
    };
    match random.u8(..8) {
        0 => {
            let label = pick(random, &["N: ", "N) ", "Row N: ", "N ", "N\t", "N | "]);
            each(&|number, line| label.replace('N', &number.to_string()) + line);
        }
        1 if !separator.is_empty() && !"-/".contains(separator) => {
            each(&|number, line| format!("{number}{separator}{line}"));
            lines.insert(0, format!("{}{separator}{headings}", pick(random, &["", "row"])));
        }
        2 => {
            let (wall, stroke, corner) =
                pick(random, &[("|", "-", "+"), ("│", "─", "┼"), ("| ", "=", "="), ("*", "*", "*")]);
            each(&|_, line| format!("{wall}{line}{}", wall.chars().rev().collect::<String>()));
            let rule = format!("{corner}{}{corner}", stroke.repeat(lines[0].chars().count() - 2));
            lines.insert(0, rule.clone());
            lines.push(rule);
        }
        3 => {
            let (before, after) = pick(random, &[("> ", ""), ("- ", ""), ("\"", "\","), ("- [", "]"), ("    ", "  ")]);
            each(&|_, line| format!("{before}{line}{after}"));
        }
        4 if separator.is_empty() => return lines.join(pick(random, &["/", " ", "|", ","])),
        5 => return lines.join("\n\n"),
        _ => {}
    }
    let above = pick(random, &["", "", "", "Easy\n\n", "Puzzle of the day\n", "Moves: 0/25\n"]);
    let below = pick(random, &["", "", "", "\nMoves: 0/25", "\nThanks for playing!"]);
    format!("{above}{}{below}", lines.join("\n"))
}

#[test]
fn no_dress_gets_a_wrong_answer_and_nearly_all_are_read() {
    const CASES: usize = 2500;
    let (mut random, mut unread) = (Rng::with_seed(18), Vec::new());
    for _ in 0..CASES {
        let grid = grid(&mut random);
        let text = if random.u8(..4) == 0 { as_code(&mut random, &grid) } else { as_lines(&mut random, &grid) };
        let expected = pattern(&crate::from_labels(&grid.concat(), grid[0].len()).unwrap().0);
        let found = read(&text);
        let mut solvable = found.iter().flatten().filter(|job| job.blocking_doubt().is_none());
        assert!(solvable.clone().all(|job| pattern(&job.board) == expected), "{text}\n{found:?}");
        let could_be_lines =
            found.iter().flatten().any(|job| job.blocking_doubt().is_some_and(|doubt| doubt.kind == "board_or_lines"));
        if (solvable.next().is_none() || found.len() > 1) && !could_be_lines {
            unread.push(format!("{text:.200}\n{:.200}", format!("{:?}", found[0].as_ref().map(|job| &job.warnings))));
        }
    }
    assert!(unread.len() <= CASES / 100, "{} were not read:\n{}", unread.len(), unread[..10].join("\n\n"));
}

/// Each of these changes the puzzle, or may, and floodq reads none of them.
#[test]
fn no_board_with_something_unexplained_gets_an_answer() {
    let mut random = Rng::with_seed(26);
    for _ in 0..1000 {
        let mut grid = grid(&mut random);
        let (row, col) = (random.usize(..grid.len()), random.usize(..grid[0].len()));
        let instruction =
            pick(&mut random, &["Start in the center", "wrap: yes", "The goal is blue", "X = wall", "from 2,3"]);
        let (mut above, mut below) = (String::new(), String::new());
        match random.u8(..4) {
            0 => above = instruction.to_owned() + pick(&mut random, &["\n", "\n\n"]),
            1 => below = pick(&mut random, &["\n", "\n\n"]).to_owned() + instruction,
            2 => grid[row][col] = pick(&mut random, &["_", "?"]).into(),
            _ => grid[row][col] += "*",
        }
        let is_short = grid.iter().flatten().all(|cell| cell.chars().count() == 1);
        let separator = pick(&mut random, &["", " ", ",", "\t"][usize::from(!is_short)..]);
        let text = above + &Vec::from_iter(grid.iter().map(|row| row.join(separator))).join("\n") + &below;
        assert!(read(&text).iter().flatten().all(|job| job.blocking_doubt().is_some()), "{text}");
    }
}

#[test]
fn clean_boards_need_no_flag() {
    let mut random = Rng::with_seed(5);
    for (separator, most_blocked) in [("", 0), (" ", 6)] {
        let texts = (0..3000).map(|_| {
            let colors =
                &pick(&mut random, &["0123456789", "123456789", "abcdefghij", "RGBYOPWKCM"])[..random.usize(2..=9)];
            let (rows, cols) = (random.usize(2..=12), random.usize(2 + 2 * separator.len()..=12));
            let mut row = || {
                Vec::from_iter((0..cols).map(|_| &colors[random.usize(..colors.len())..][..1])).join(separator) + "\n"
            };
            (0..rows).map(|_| row()).collect::<String>()
        });
        let blocked: Vec<String> =
            texts.filter(|text| !matches!(&read(text)[..], [Ok(job)] if job.doubts.is_empty())).collect();
        assert!(blocked.len() <= most_blocked, "{blocked:#?}");
    }
}
