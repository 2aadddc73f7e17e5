//! floodq as a C library. `include/floodq.h` is generated from this file, so these comments are written for C.

use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use floodq_search::{Solver, StopFlag};
use floodq_toolkit::{Error, ErrorKind};

/// Ends searches early, from any thread.
pub struct FloodqStop(StopFlag);

/// Carries out `operation`, such as "solve" or "hint", on `request`, which is JSON in UTF-8.
///
/// Returns JSON, and never null: the answer, or a refusal, which alone has the field "fault". Give it to
/// floodq_free. The call blocks until the search ends, and any number of threads may call at once.
///
/// # Safety
///
/// Each argument is null or a string that ends in a zero byte.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn floodq_call(operation: *const c_char, request: *const c_char) -> *mut c_char {
    // SAFETY: The caller's promise is the same.
    unsafe { floodq_call_until(operation, request, std::ptr::null()) }
}

/// As floodq_call. Once `stop` is raised, it soon returns the best answer so far.
///
/// # Safety
///
/// As for floodq_call, and `stop` is null or comes from floodq_stop_new and is not freed before the call returns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn floodq_call_until(
    operation: *const c_char,
    request: *const c_char,
    stop: *const FloodqStop,
) -> *mut c_char {
    // SAFETY: The caller promises that each pointer is null or valid.
    let text = |text: *const c_char| (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) });
    let stop = unsafe { stop.as_ref() }.map_or_else(StopFlag::new, |FloodqStop(flag)| flag.clone());
    let call = || match text(operation).zip(text(request)) {
        Some((operation, request)) => {
            floodq_toolkit::call(&operation.to_string_lossy(), request.to_bytes(), &Solver::new().stop_flag(stop))
        }
        None => Err(Error::plain(ErrorKind::Malformed, "the operation or the request is a null pointer")),
    };
    let panicked = |_| Err(Error::plain(ErrorKind::Failed, "floodq itself failed: please report this request"));
    let json = match catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(panicked) {
        Ok(answer) => answer.into_json(),
        Err(refusal) => floodq_common::escape_json(&serde_json::to_vec(&refusal).unwrap_or_default()).into_owned(),
    };
    // JSON writes a zero byte as an escape, so there is none to refuse.
    CString::new(json.trim_ascii_end()).unwrap_or_default().into_raw()
}

/// Frees what floodq_call returned.
///
/// # Safety
///
/// `answer` is null, or comes from floodq_call or floodq_call_until and has not been freed or changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn floodq_free(answer: *mut c_char) {
    if !answer.is_null() {
        // SAFETY: It came from `CString::into_raw`.
        drop(unsafe { CString::from_raw(answer) });
    }
}

/// A flag for floodq_call_until that is not yet raised. Give it to floodq_stop_free.
#[unsafe(no_mangle)]
pub extern "C" fn floodq_stop_new() -> Box<FloodqStop> {
    Box::new(FloodqStop(StopFlag::new()))
}

/// Raises the flag, for good. It may be null.
#[unsafe(no_mangle)]
pub extern "C" fn floodq_stop_raise(stop: Option<&FloodqStop>) {
    if let Some(FloodqStop(flag)) = stop {
        flag.stop();
    }
}

/// Frees the flag. It may be null.
#[unsafe(no_mangle)]
pub extern "C" fn floodq_stop_free(stop: Option<Box<FloodqStop>>) {
    drop(stop);
}
