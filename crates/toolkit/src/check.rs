//! Whether the move limits that a game ships are true.

use floodq_common::Outcome;
use floodq_render::words::count;
use serde::{Deserialize, Serialize};

/// What was found of one level.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Checked {
    /// The job's id.
    pub id: String,
    /// The board's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Whether there are no `problems`.
    pub ok: bool,
    /// The moves that the level allows.
    pub quota: Option<u32>,
    /// The shortest solution found.
    pub length: Option<usize>,
    /// No solution is shorter than this.
    pub lower_bound: Option<usize>,
    /// What is false, or was not proven in time.
    pub problems: Vec<String>,
}

/// What a level pack says of a level, besides its quota. The reader hands it on in the job's `meta`.
#[derive(Default, Deserialize)]
struct Claims {
    length: Option<usize>,
    stars: Option<Vec<usize>>,
}

/// Judges the outcome of a level that was read with [`Options::keep_claims`](crate::Options::keep_claims).
///
/// The quota must be proven reachable. With `exact`, it must also be the optimum.
pub fn check(outcome: &Outcome, exact: bool) -> Checked {
    let board = outcome.board.as_ref();
    let problems = problems(outcome, exact);
    Checked {
        id: outcome.id.clone(),
        name: board.and_then(|board| board.name.clone()),
        ok: problems.is_empty(),
        quota: board.and_then(|board| board.quota),
        length: outcome.length,
        lower_bound: outcome.lower_bound,
        problems,
    }
}

fn problems(outcome: &Outcome, exact: bool) -> Vec<String> {
    let Some((length, lower_bound)) = outcome.length.zip(outcome.lower_bound) else {
        let otherwise = if outcome.score.is_some() { "a game for two has no quota" } else { outcome.status.name() };
        return vec![outcome.error.as_deref().unwrap_or(otherwise).into()];
    };
    let optimum = match length == lower_bound {
        true => format!("the optimum is {}", count(length, "move")),
        false => format!("the optimum is {lower_bound} to {length} moves: a longer time limit may tell"),
    };
    let doubted = |what: String, claimed: usize| match (lower_bound..=length).contains(&claimed) {
        true => (length != lower_bound).then(|| format!("{what} is not proven, since {optimum}")),
        false => Some(format!("{what} is wrong, since {optimum}")),
    };
    let quota_problem = match outcome.board.as_ref().and_then(|board| board.quota).map(|quota| quota as usize) {
        None => Some(format!("there is no quota, and {optimum}")),
        Some(quota) if quota < lower_bound => Some(format!("the quota of {quota} is too low, since {optimum}")),
        Some(quota) if quota > length && exact => Some(format!("the quota of {quota} is too high, since {optimum}")),
        Some(quota) if quota < length || exact => doubted(format!("the quota of {quota}"), quota),
        Some(_) => None,
    };
    let mut problems = Vec::from_iter(quota_problem);
    let claims = match outcome.meta.as_ref().map(Claims::deserialize).transpose() {
        Ok(claims) => claims.unwrap_or_default(),
        Err(error) => return [problems, vec![format!("the length or the stars cannot be read: {error}")]].concat(),
    };
    problems.extend(claims.length.and_then(|claimed| doubted(format!("the length of {claimed}"), claimed)));
    match claims.stars.as_deref() {
        None => {}
        Some(&[three, two, one]) if three < two && two < one => {
            problems.extend(doubted(format!("the limit of {three} for three stars"), three));
        }
        Some(stars) => problems.push(format!("the stars {stars:?} are not three rising limits")),
    }
    problems
}

#[cfg(test)]
mod tests {
    use floodq_common::{Board, Cell, Job, Move, Stats};
    use serde_json::{Value, json};

    use super::*;

    fn problem(bounds: [usize; 2], quota: Option<u32>, claims: Value, exact: bool) -> String {
        let job = Job { meta: Some(claims), ..Job::new(Board { quota, ..Board::new(["ab"]) }) };
        let moves = vec![Move::new(Cell::new(0, 0), 'b'); bounds[1]];
        check(&Outcome::solved(job, moves, bounds[0], Stats::default()), exact).problems.join("; ")
    }

    #[test]
    fn a_quota_must_be_proven_reachable() {
        let verdict = |bounds, quota, exact| problem(bounds, quota, json!({}), exact);
        assert_eq!([verdict([5, 5], Some(5), true), verdict([4, 5], Some(6), false)], ["", ""]);
        assert_eq!(verdict([5, 5], Some(4), false), "the quota of 4 is too low, since the optimum is 5 moves");
        assert_eq!(verdict([5, 5], Some(6), true), "the quota of 6 is too high, since the optimum is 5 moves");
        assert!(verdict([5, 5], None, false).starts_with("there is no quota"));
        assert!(verdict([4, 5], Some(4), false).contains("is not proven"));
        assert!(verdict([4, 5], Some(5), true).contains("is not proven"));
    }

    #[test]
    fn a_packs_length_and_stars_must_be_true() {
        let verdict = |claims| problem([5, 5], Some(7), claims, false);
        assert_eq!(verdict(json!({"length": 5, "stars": [5, 6, 8]})), "");
        assert_eq!(verdict(json!({"length": 6})), "the length of 6 is wrong, since the optimum is 5 moves");
        assert!(verdict(json!({"stars": [4, 6, 8]})).starts_with("the limit of 4 for three stars is wrong"));
        assert!(verdict(json!({"stars": [5, 4, 8]})).ends_with("are not three rising limits"));
        assert!(verdict(json!({"length": "five"})).contains("cannot be read"));
    }
}
