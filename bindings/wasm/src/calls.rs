//! The requests. Each calls what the route of the same name in `floodq serve` does.

use std::collections::BTreeMap;
use std::time::Duration;

use floodq_common::{Board, Cure, Job, Move, Outcome};
use floodq_render::lines;
use floodq_search::Solver;
use floodq_toolkit::{self as toolkit, Deal, Detail, ErrorKind, Options};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::host::reply;

/// A phone ends a tab that takes much more.
const MEMORY_LIMIT: u64 = 384 << 20;
const HINT_TIME: Duration = Duration::from_secs(5);
const MOST_BOARDS: usize = 10_000;

/// A request. `call` says which of the other fields it has.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Request {
    call: String,
    options: BTreeMap<String, String>,
    board: Board,
    shape: bool,
    moves: Vec<Move>,
    one: bool,
    recipe: Option<Deal>,
    job: Job,
    outcomes: Vec<Outcome>,
    format: String,
}

/// Why a request was not carried out, with the status that HTTP would give.
#[derive(Serialize)]
pub struct Refusal {
    message: String,
    status: u16,
    cures: Vec<Cure>,
}

fn refused(cause: impl ToString) -> Refusal {
    Refusal { message: cause.to_string(), status: 400, cures: Vec::new() }
}

fn unreadable(error: toolkit::Error) -> Refusal {
    let status = if error.kind() == ErrorKind::Unplayable { 422 } else { 400 };
    Refusal { message: error.doubt().message.clone(), status, cures: error.doubt().cures.clone() }
}

/// Replies with the answer to `request`, whose file is `bytes`.
pub fn answer(request: &[u8], bytes: &[u8]) -> Result<(), Refusal> {
    let request: Request = serde_json::from_slice(request).map_err(refused)?;
    let mut options = Options::default();
    request.options.iter().try_for_each(|(name, value)| options.set(name, value)).map_err(refused)?;
    let solver = Solver::new().memory_limit(MEMORY_LIMIT);
    match request.call.as_str() {
        "read" => reply("answer", &toolkit::reading(bytes, &options).map_err(unreadable)?),
        "jobs" => reply("answer", &jobs(bytes, &options)?),
        "layout" => reply("answer", &toolkit::layout(&request.board, request.shape).map_err(refused)?),
        "generate" => {
            let deal = request.recipe.ok_or_else(|| refused("there is no recipe"))?;
            reply("answer", &deal.board().map_err(refused)?);
        }
        "hint" => {
            let detail = if request.one { Detail::One } else { Detail::Best };
            let position = toolkit::Position::new(Job::new(request.board), request.moves).map_err(refused)?;
            reply("answer", &toolkit::hint(&solver.time_limit(HINT_TIME), &position, detail).map_err(refused)?);
        }
        "id" => reply("answer", &Job::id_of_body(&serde_json::to_vec(&request.job).map_err(refused)?)),
        "solve" => {
            let solver = solver.on_progress(|known| {
                reply("progress", &json!({"length": known.length, "lower_bound": known.lower_bound}));
            });
            reply("answer", &solver.run(request.job));
        }
        "export" => reply("answer", &export(&request.outcomes, &request.format)),
        other => return Err(refused(format!("there is no call named {other:?}"))),
    }
    Ok(())
}

/// A board of a file.
#[derive(Serialize)]
#[serde(untagged)]
enum Entry {
    Playable(Box<Job>),
    Invalid(Box<Outcome>),
}

fn jobs(bytes: &[u8], options: &Options) -> Result<Vec<Entry>, Refusal> {
    let entry = |input: Result<toolkit::Input, toolkit::Error>| match input {
        Ok(input) => Entry::Playable(input.job.into()),
        Err(error) => Entry::Invalid(error.into_outcome().into()),
    };
    let entries: Vec<Entry> = toolkit::read(bytes, options).take(MOST_BOARDS + 1).map(entry).collect();
    if entries.len() > MOST_BOARDS {
        return Err(refused(format!("the text holds more than {MOST_BOARDS} boards, which is the limit")));
    }
    Ok(entries)
}

fn export(outcomes: &[Outcome], format: &str) -> String {
    if format == "csv" {
        let mut text = String::from(lines::CSV_HEADER);
        outcomes.iter().for_each(|outcome| lines::csv_row(&mut text, outcome));
        return text;
    }
    let mut bytes = Vec::new();
    outcomes.iter().for_each(|outcome| lines::json_line(&mut bytes, outcome));
    String::from_utf8_lossy(&bytes).into_owned()
}
