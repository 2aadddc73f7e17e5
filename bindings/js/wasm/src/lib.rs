//! floodq's operations as WebAssembly. `src/engine.js` of the package is the other side.
//!
//! It writes a call at the address that [`reserve_input`] gives, and calls [`run`]. A call is the operation's name on
//! one line, its options as JSON on the next, and then a request in JSON or a file. Each reply is JSON, passed to
//! `send`: any number of `{"progress": ...}`, and then `{"answer": ...}` or `{"refusal": ...}`.

use std::cell::RefCell;

use floodq_search::Solver;
use floodq_toolkit::{Answer, Error, ErrorKind, Request, as_json};
use serde_json::{Map, Value, json};

/// A phone ends a tab that takes much more.
const DEFAULT_MEMORY_LIMIT: u64 = 384 << 20;
/// Half of what WebAssembly can address, so that a search ends at its limit and not by a trap.
const MAX_MEMORY_LIMIT: u64 = 2 << 30;
const MAX_BOARDS: usize = 10_000;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Reads `length` bytes of JSON at `address`, and keeps no hold on them.
    safe fn send(address: *const u8, length: usize);
}

thread_local! {
    static INPUT: RefCell<Vec<u8>> = RefCell::default();
}

/// Makes room for a call of `length` bytes, and gives its address.
#[unsafe(no_mangle)]
pub extern "C" fn reserve_input(length: usize) -> *mut u8 {
    INPUT.with_borrow_mut(|input| {
        *input = vec![0; length];
        input.as_mut_ptr()
    })
}

/// Answers the call.
#[unsafe(no_mangle)]
pub extern "C" fn run() {
    let input = INPUT.take();
    let mut lines = input.splitn(3, |&byte| byte == b'\n');
    let [operation, options, body] = [(); 3].map(|()| lines.next().unwrap_or_default());
    match answer(&String::from_utf8_lossy(operation), options, body) {
        Ok(answer) => reply("answer", &answer.into_json()),
        Err(refusal) => reply("refusal", json!(refusal).to_string().as_bytes()),
    }
}

fn answer(operation: &str, options: &[u8], body: &[u8]) -> Result<Answer, Error> {
    let operation = operation.parse().map_err(|error| Error::plain(ErrorKind::Malformed, error))?;
    let options: Map<String, Value> =
        serde_json::from_slice(options).map_err(|error| Error::plain(ErrorKind::Malformed, error))?;
    let mut request = Request::new(operation, as_json);
    request.caps.threads = 1;
    request.caps.memory = MAX_MEMORY_LIMIT;
    request.caps.boards = MAX_BOARDS;
    for (name, value) in &options {
        request.set_json(name, value)?;
    }
    let solver = Solver::new().memory_limit(DEFAULT_MEMORY_LIMIT).on_progress(|known| {
        reply("progress", json!({"length": known.length, "lower_bound": known.lower_bound}).to_string().as_bytes());
    });
    request.answer(body, &solver)
}

/// Sends `{"KIND": value}`.
fn reply(kind: &str, value: &[u8]) {
    let message = [b"{\"", kind.as_bytes(), b"\":", value, b"}"].concat();
    send(message.as_ptr(), message.len());
}
