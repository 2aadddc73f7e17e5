//! One line a board, for people.

use std::borrow::Cow;

use floodq_common::{Outcome, Printable, Status};
use floodq_render::duel;

use super::{quota, words};

const MAX_TITLE_WIDTH: usize = 40;
const STATUS_WIDTH: usize = 9;
const LENGTH_WIDTH: usize = 8;
const QUOTA_WIDTH: usize = 12;
const TIME_WIDTH: usize = 8;

/// Lines are printed as they come, so the first column starts with room to spare and widens when it must.
#[derive(Default)]
pub struct Table {
    title_width: usize,
}

impl Table {
    /// Appends the line of `outcome`, after the heading if it is the first.
    pub fn push(&mut self, out: &mut String, outcome: &Outcome) {
        let title = &*short_title(outcome);
        if self.title_width == 0 {
            self.title_width = (words::width(title) + 6).clamp(12, MAX_TITLE_WIDTH);
            left(out, self.title_width, |out| out.push_str("board"));
            left(out, STATUS_WIDTH, |out| out.push_str("status"));
            right(out, LENGTH_WIDTH, |out| out.push_str("length"));
            left(out, QUOTA_WIDTH, |out| out.push_str("quota"));
            right(out, TIME_WIDTH, |out| out.push_str("time"));
            out.push_str("moves\n");
        }
        self.title_width = self.title_width.max(words::width(title).min(MAX_TITLE_WIDTH));
        left(out, self.title_width, |out| words::push_printable(out, title));
        left(out, STATUS_WIDTH, |out| out.push_str(outcome.status.name()));
        match outcome.length {
            Some(length) => push_solution(out, outcome, length),
            None => words::push_printable(out, outcome.error.as_deref().unwrap_or_default()),
        }
        out.truncate(out.trim_end_matches(' ').len());
        out.push('\n');
    }
}

/// A long path gives up its start, since its end tells the boards apart.
fn short_title(outcome: &Outcome) -> Cow<'_, str> {
    let title = words::title(outcome);
    if title.len() <= MAX_TITLE_WIDTH || title != outcome.id {
        return title.into();
    }
    let tail = &title[title.ceil_char_boundary(title.len() + "...".len() - MAX_TITLE_WIDTH)..];
    tail.find(['/', '\\']).map_or(title.into(), |folder_end| ["...", &tail[folder_end..]].concat().into())
}

fn push_solution(out: &mut String, outcome: &Outcome, length: usize) {
    let quota = outcome.board.as_ref().and_then(|board| board.quota);
    right(out, LENGTH_WIDTH, |out| {
        if let Some(lower_bound) = outcome.lower_bound.filter(|_| outcome.status != Status::Optimal) {
            words::push_number(out, lower_bound as u64);
            out.push_str("..");
        }
        words::push_number(out, length as u64);
    });
    left(out, QUOTA_WIDTH, |out| {
        let Some(quota) = quota else { return out.push('-') };
        words::push_number(out, quota.into());
        out.push_str(outcome.meets_quota().map_or(" unknown", |met| if met { " met" } else { " too low" }));
    });
    let stats = outcome.stats.unwrap_or_default();
    right(out, TIME_WIDTH, |out| words::push_time(out, stats.seconds));
    if let Some(score) = outcome.score {
        out.extend([&duel::verdict(score, outcome.score_bounds.unwrap_or([score; 2])), ": "]);
    }
    words::push_solution(out, outcome);
    if outcome.is_in_doubt() {
        out.push_str("  (if read right)");
    }
    if let Some(assumed) = outcome.board.as_ref().and_then(|board| words::assumptions(board, &outcome.assumed)) {
        out.extend(["  (assuming ", &assumed, ")"]);
    }
    if let Some(remark) = &outcome.error {
        out.extend(["  (", &Printable(remark).to_string(), ")"]);
    }
    if let Some(reason) = quota.and_then(|quota| quota::too_many_colors(stats.colors, quota as usize)) {
        out.extend(["  (", &reason, ")"]);
    }
    if outcome.won == Some(false) {
        out.push_str("  (the page showed no win)");
    }
}

/// Writes a cell and the gap after it, and gives where it starts and the spaces that it lacks.
fn cell(out: &mut String, width: usize, write: impl FnOnce(&mut String)) -> (usize, &'static str) {
    const SPACES: &str = "                                        ";
    let start = out.len();
    write(out);
    let missing = width.saturating_sub(words::width(&out[start..]));
    out.push_str("  ");
    (start, &SPACES[..missing.min(SPACES.len())])
}

fn left(out: &mut String, width: usize, write: impl FnOnce(&mut String)) {
    let (_, padding) = cell(out, width, write);
    out.push_str(padding);
}

fn right(out: &mut String, width: usize, write: impl FnOnce(&mut String)) {
    let (start, padding) = cell(out, width, write);
    out.insert_str(start, padding);
}
