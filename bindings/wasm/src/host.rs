//! Replies to the worker that runs this module.

use serde::Serialize;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Reads `length` bytes of JSON at `address`, and keeps no hold on them.
    safe fn send(address: *const u8, length: usize);
}

/// Sends `{"KIND": value}`.
pub fn reply(kind: &str, value: &impl Serialize) {
    let value = serde_json::to_string(value).expect("floodq's messages have only text keys");
    let message = format!("{{\"{kind}\":{value}}}");
    send(message.as_ptr(), message.len());
}
