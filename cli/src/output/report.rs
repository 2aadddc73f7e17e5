//! One board in full, for people.

use floodq_common::{Algorithm, Assumption, Cell, Game, Lattice, Move, Outcome, Printable, Puzzle, Rules, Status};

use super::drawing::{Artist, Terminal};
use super::warnings::source_of;
use super::words::{self, count};
use super::{OutputArgs, quota};

const KEY_WIDTH: usize = 13;
const MOVES_A_LINE: usize = 10;

/// Appends a line of the form `Key   value`.
pub fn fact(out: &mut String, key: &str, value: &str) {
    *out += &format!("{key:KEY_WIDTH$}{value}\n");
}

/// Appends a line for each of the `values`, with the key beside the first.
pub fn facts(out: &mut String, key: &str, values: impl IntoIterator<Item = String>) {
    for (index, value) in values.into_iter().enumerate() {
        fact(out, if index == 0 { key } else { "" }, &value);
    }
}

/// The title, the position with `marked` cells in brackets, and the rules.
pub fn heading(artist: &Artist, title: &str, position: &Puzzle, marked: &[Cell], assumed: &[Assumption]) -> String {
    let mut out = artist.terminal.bold(&Printable(title).to_string()) + "\n\n";
    out += &artist.draw(position, marked).unwrap_or_else(|| "(too large to draw here)\n".into());
    out.push('\n');
    facts(&mut out, "Colors", artist.legend().chunks(6).map(|entries| entries.join("  ")));
    let rules = match position.start() {
        _ if position.rules() == Rules::TwoPlayer => {
            let [you, other] = artist.board.player_cells().map(|cell| words::cell(artist.board, cell));
            format!("two players: you move first from {you}, and the other player from {other}")
        }
        Some(_) if position.has_best_start() => "fixed, from whichever start takes the fewest moves".into(),
        Some(start) => format!("fixed, from the start {}", words::cell(artist.board, start)),
        None => "free: a move recolors any region".into(),
    };
    fact(&mut out, "Rules", &rules);
    if let Some(assumed) = words::assumptions(artist.board, assumed) {
        fact(&mut out, "Assumed", &format!("{assumed}, which the picture does not show"));
    }
    if let Some(target) = position.target() {
        fact(&mut out, "Target", &format!("the board must end in {}", artist.chip(target)));
    }
    out
}

/// A move in `position`: its color, and the cell to touch if there is a choice.
pub fn step(artist: &Artist, position: &Puzzle, step: Move) -> String {
    match position.color_at(step.cell()).filter(|_| position.rules() == Rules::Free || position.has_best_start()) {
        Some(old) => recoloring(artist, old, step),
        None => artist.chip(step.color),
    }
}

fn recoloring(artist: &Artist, old: char, step: Move) -> String {
    format!("at {}: {} to {}", words::cell(artist.board, step.cell()), artist.chip(old), artist.chip(step.color))
}

/// Why an outcome has no moves.
pub fn refusal(outcome: &Outcome) -> String {
    let cause = outcome.error.as_deref().unwrap_or(outcome.status.name());
    // An error of reading already names its file and line.
    if cause.starts_with(source_of(&outcome.id)) { cause.into() } else { format!("{}: {cause}", words::title(outcome)) }
}

/// Says why a tool has no answer for a board. With `json`, its outcome also takes the answer's place.
pub fn refuse(outcome: &Outcome, json: bool) -> std::io::Result<()> {
    anstream::eprintln!("floodq: {}", Printable(&refusal(outcome)));
    if json { super::write_json(outcome) } else { Ok(()) }
}

/// The report on a solved board.
pub fn outcome(outcome: &Outcome, terminal: Terminal, options: &OutputArgs) -> String {
    let moves = outcome.moves.as_deref().unwrap_or_default();
    let length = terminal.bold(&words::answer(outcome).unwrap_or_default());
    let Some((board, puzzle)) = outcome.board.as_ref().and_then(|board| Some((board, Puzzle::new(board).ok()?))) else {
        return format!("{}: {length}\n", Printable(words::title(outcome)));
    };
    let (artist, stats) = (Artist::new(terminal, board, &puzzle), outcome.stats.unwrap_or_default());
    let touched: Vec<Cell> =
        moves.iter().map(|step| step.cell()).chain(puzzle.start()).chain(puzzle.opponent()).collect();
    let mut out = heading(&artist, words::title(outcome), &puzzle, &touched, &outcome.assumed);
    let mut sizes = count(stats.colors, "color");
    if options.stats {
        sizes += &format!(", {}, {}", count(stats.regions, "region"), count(stats.edges, "edge"));
    }
    let shape = match puzzle.lattice() {
        Lattice::Graph => format!("a graph of {}", count(puzzle.cols(), "node")),
        lattice => format!("{}x{} {lattice}", puzzle.rows(), puzzle.cols()),
    };
    fact(&mut out, "Board", &format!("{shape}, {sizes}"));
    if options.stats && outcome.score.is_none() {
        fact(&mut out, "First bound", &format!("at least {}", count(stats.first_bound, "move")));
    }
    let key = match outcome.status {
        Status::Optimal if outcome.score.is_some() => "Perfect play",
        Status::Optimal => "Optimum",
        _ => "Best found",
    };
    fact(&mut out, key, &length);
    list_moves(&mut out, &artist, &puzzle, moves);
    let algorithm = outcome.algorithm.filter(|&algorithm| algorithm != Algorithm::Optimal);
    let algorithm = algorithm.map(|algorithm| format!(" by {algorithm}")).unwrap_or_default();
    let states = if options.stats { format!(", {} expanded", count(stats.expanded, "state")) } else { String::new() };
    fact(&mut out, "Time", &format!("{}{states}{algorithm}", words::time(stats.seconds)));
    if let Some(verdict) = quota::verdict(outcome) {
        fact(&mut out, "Quota", &verdict);
    }
    if let Some(won) = outcome.won {
        fact(&mut out, "Played", if won { "the page showed a win" } else { "the page showed no win" });
    }
    if options.steps {
        draw_steps(&mut out, &artist, &puzzle, moves);
    }
    out
}

/// Appends the `Moves` lines.
pub fn list_moves(out: &mut String, artist: &Artist, puzzle: &Puzzle, moves: &[Move]) {
    let lines: Vec<String> = if puzzle.rules() == Rules::TwoPlayer {
        let of_player = |(player, name): (usize, &str)| {
            let colors = moves.iter().skip(player).step_by(2).map(|step| artist.chip(step.color));
            format!("{name:7}{}", Vec::from_iter(colors).join(" "))
        };
        ["you:", "other:"].into_iter().enumerate().map(of_player).collect()
    } else if puzzle.rules() == Rules::Fixed {
        let line = |moves: &[Move]| moves.iter().map(|step| artist.chip(step.color)).collect::<Vec<_>>().join(" ");
        moves.chunks(MOVES_A_LINE).map(line).collect()
    } else {
        let (mut game, digits) = (Game::new(puzzle), moves.len().to_string().len());
        let line = |(&played, number): (&Move, usize)| {
            let text = recoloring(artist, game.color_at(played.cell())?, played);
            game.play(played).ok().map(|()| format!("{number:>digits$}. {text}"))
        };
        moves.iter().zip(1..).map_while(line).collect()
    };
    facts(out, "Moves", lines);
}

fn draw_steps(out: &mut String, artist: &Artist, puzzle: &Puzzle, moves: &[Move]) {
    let mut game = Game::new(puzzle);
    for (&played, number) in moves.iter().zip(1..) {
        let position = game.position();
        let Some(drawing) = artist.draw(&position, &game.region(played.cell())) else { return };
        *out += &format!("\nMove {number} of {}: {}\n{drawing}", moves.len(), step(artist, &position, played));
        if game.play(played).is_err() {
            return;
        }
    }
}
