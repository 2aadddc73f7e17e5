//! The forms in which the totals of a comparison are printed.

use floodq_common::Printable;
use floodq_render::chart::Dot;
use floodq_toolkit::{Score, Scores};

use crate::output::{json_line, lines, words};

const HEADINGS: [&str; 7] = ["algorithm", "boards", "mean time", "mean length", "mean excess", "optimal", "proven"];

pub fn json(scores: &Scores) -> Vec<u8> {
    let mut out = Vec::new();
    scores.rows().for_each(|row| json_line(&mut out, &row));
    out
}

pub fn csv(scores: &Scores) -> anyhow::Result<Vec<u8>> {
    // The name of an input is the only text here that a user chose, and `csv_field` quotes it.
    let mut writer = csv::WriterBuilder::new().quote_style(csv::QuoteStyle::Never).from_writer(Vec::new());
    for mut row in scores.rows() {
        if let Some(input) = &mut row.input {
            let name = std::mem::take(input);
            lines::csv_field(input, |out| words::push_printable(out, &name));
        }
        writer.serialize(row)?;
    }
    Ok(writer.into_inner()?)
}

/// A table for each input, for a terminal or in Markdown.
pub fn tables(scores: &Scores, markdown: bool) -> String {
    let (mut out, rows) = (String::new(), Vec::from_iter(scores.rows()));
    for group in rows.chunk_by(|one, next| one.input == next.input) {
        let title = Printable(group[0].input.as_deref().unwrap_or("All inputs")).to_string();
        match (group.len() < rows.len(), markdown) {
            (false, _) => {}
            (true, false) => out += &format!("{title}\n"),
            (true, true) => out += &format!("### {}\n\n", escape_markdown(&title)),
        }
        let lines = [HEADINGS.map(String::from)].into_iter().chain(group.iter().map(cells));
        out += &table(&Vec::from_iter(lines), markdown);
        out.push('\n');
    }
    out += "A ± or a range is a 95% confidence interval.\n";
    if scores.unproven() > 0 {
        let boards = words::count(scores.unproven(), "board");
        out += &format!("\"mean excess\" and \"optimal\" leave out {boards} whose optimum was not proven in time.\n");
    }
    out
}

pub fn dots(scores: &Scores) -> Vec<Dot> {
    let dot = |row: Score| {
        let label = match row.mean_excess? {
            0.0 => row.algorithm.into(),
            excess => format!("{} (+{excess:.2} moves)", row.algorithm),
        };
        Some(Dot { label, seconds: row.mean_seconds, accuracy: row.optimal_share?, proves: row.proven_share == 1.0 })
    };
    scores.rows().filter(|row| row.input.is_none()).filter_map(dot).collect()
}

fn cells(row: &Score) -> [String; 7] {
    let percent = |share: f64| match share {
        // Rounding must not make "nearly all" read as "all".
        0.999..1.0 => "99.9".into(),
        _ => format!("{:.1}", 100.0 * share),
    };
    let moves = |moves: f64| format!("{moves:.2}");
    let with_margin = |mean: f64, margin: Option<f64>, write: &dyn Fn(f64) -> String| match margin {
        Some(margin) => format!("{} ± {}", write(mean), write(margin)),
        None => write(mean),
    };
    let optimal = match (row.optimal_share, row.optimal_share_low, row.optimal_share_high) {
        (Some(share), Some(low), Some(high)) => format!("{}% ({}-{})", percent(share), percent(low), percent(high)),
        _ => "-".into(),
    };
    [
        row.algorithm.into(),
        words::grouped(row.boards),
        with_margin(row.mean_seconds, row.seconds_margin, &words::time),
        with_margin(row.mean_length, row.length_margin, &moves),
        row.mean_excess.map_or("-".into(), |excess| with_margin(excess, row.excess_margin, &moves)),
        optimal,
        percent(row.proven_share) + "%",
    ]
}

/// The first of the `rows` holds the headings.
fn table(rows: &[[String; 7]], markdown: bool) -> String {
    let width = |column: usize| rows.iter().map(|row| words::width(&row[column])).max().unwrap_or(0);
    let line = |row: &[String; 7]| {
        let padded = row.iter().enumerate().map(|(column, cell)| match column {
            0 => format!("{cell:<0$}", width(column)),
            _ => format!("{cell:>0$}", width(column)),
        });
        let cells = Vec::from_iter(padded);
        if markdown { format!("| {} |\n", cells.join(" | ")) } else { cells.join("  ") + "\n" }
    };
    let mut lines = Vec::from_iter(rows.iter().map(line));
    if markdown {
        lines.insert(1, format!("|---|{}\n", "--:|".repeat(HEADINGS.len() - 1)));
    }
    lines.concat()
}

fn escape_markdown(text: &str) -> String {
    let needs_escape = |character: char| character.is_ascii_punctuation() && !"./-".contains(character);
    text.chars().flat_map(|character| needs_escape(character).then_some('\\').into_iter().chain([character])).collect()
}
