//! A seeded property test: random boards, dressed as people write them, are never misread in silence.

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
fn no_dress_is_misread_in_silence_and_nearly_all_are_read() {
    const CASES: usize = 2500;
    let (mut random, mut unread) = (Rng::with_seed(18), Vec::new());
    for _ in 0..CASES {
        let grid = grid(&mut random);
        let text = if random.u8(..4) == 0 { as_code(&mut random, &grid) } else { as_lines(&mut random, &grid) };
        let expected = pattern(&crate::from_labels(&grid.concat(), grid[0].len()).unwrap().0);
        let found = read(&text);
        if !matches!(&found[..], [Ok(job)] if pattern(&job.board) == expected) {
            let is_told = |job: &Result<Job, String>| {
                job.as_ref().map_or(true, |job| !job.warnings.iter().all(|doubt| doubt.contains("was taken as a")))
            };
            assert!(found.iter().any(is_told), "{text}\n{found:?}");
            unread.push(format!("{text:.200}\n{:.200}", format!("{:?}", found[0].as_ref().map(|job| &job.warnings))));
        }
    }
    assert!(unread.len() <= CASES / 100, "{} were not read:\n{}", unread.len(), unread[..10].join("\n\n"));
}

#[test]
fn plain_random_boards_seldom_get_a_doubt() {
    let mut random = Rng::with_seed(5);
    let doubted = (0..1000).filter(|_| {
        let text = grid(&mut random).iter().map(|row| row.join(" ") + "\n").collect::<String>();
        !one(text).warnings.is_empty()
    });
    assert!(doubted.count() <= 10);
}
