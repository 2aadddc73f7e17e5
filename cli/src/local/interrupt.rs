//! Ctrl-C: the first ends the search with the best answer so far, and the second ends the program.

use floodq_search::StopFlag;

/// What a shell reports for a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// A flag that Ctrl-C raises. Call this once, and only when there is something to show for a stopped search.
pub fn stop_flag() -> StopFlag {
    let (stop, mut pressed) = (StopFlag::new(), false);
    let raised = stop.clone();
    // Without a handler Ctrl-C still ends the program, so a failure here is no reason to refuse the work.
    let _ = ctrlc::set_handler(move || {
        if std::mem::replace(&mut pressed, true) {
            std::process::exit(INTERRUPTED);
        }
        raised.stop();
    });
    stop
}
