//! floodq as WebAssembly, for the page that needs no server. `page/static/worker.js` is the other side.
//!
//! The worker writes a request at the address that [`reserve_input`] gives, and calls [`run`]. A request is one line
//! of JSON, and then the bytes of a file if it needs one. Each reply is JSON, passed to the worker's `send`: any number
//! of `{"progress": ...}`, and then `{"answer": ...}` or `{"refusal": ...}`.

mod calls;
mod host;

use std::cell::RefCell;

thread_local! {
    static INPUT: RefCell<Vec<u8>> = RefCell::default();
}

/// Makes room for a request of `length` bytes, and gives its address.
#[unsafe(no_mangle)]
pub extern "C" fn reserve_input(length: usize) -> *mut u8 {
    INPUT.with_borrow_mut(|input| {
        *input = vec![0; length];
        input.as_mut_ptr()
    })
}

/// Answers the request.
#[unsafe(no_mangle)]
pub extern "C" fn run() {
    let input = INPUT.take();
    let mut parts = input.splitn(2, |&byte| byte == b'\n');
    if let Err(refusal) = calls::answer(parts.next().unwrap_or_default(), parts.next().unwrap_or_default()) {
        host::reply("refusal", &refusal);
    }
}
