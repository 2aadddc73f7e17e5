//! One tool on many boards, on all of a solver's threads.

use std::ops::ControlFlow;
use std::sync::mpsc;

use floodq_search::Solver;
use parking_lot::Mutex;

/// The answers that may wait for each thread, so that one slow board leaves the other threads something to do.
const READ_AHEAD: usize = 64;

/// Runs `work` on each of the `boards`, and delivers the answers in order, until `deliver` breaks or the solver stops.
///
/// The first board has all of the solver's threads, since it is often the only one. The others have a thread each.
/// Each thread keeps its own `Notes` from one board to the next.
pub fn for_each_board<Board: Send, Answer: Send, Notes: Default>(
    solver: &Solver,
    mut boards: impl Iterator<Item = Board> + Send,
    work: impl Fn(&Solver, Board, &mut Notes) -> Answer + Sync,
    mut deliver: impl FnMut(Answer) -> ControlFlow<()>,
) {
    let Some(first) = boards.next() else { return };
    let mut notes = Notes::default();
    if deliver(work(solver, first, &mut notes)).is_break() {
        return;
    }
    let threads = solver.pool().map_or(1, |pool| pool.current_num_threads());
    let alone = solver.clone().threads(1).memory_limit(solver.limits().1 / threads as u64);
    let mut boards = std::iter::from_fn(|| if solver.is_stopped() { None } else { boards.next() }).fuse();
    if threads == 1 {
        let _ = boards.try_for_each(|board| deliver(work(&alone, board, &mut notes)));
        return;
    }
    // Each board takes its place in line as it is drawn: a channel on which its answer will come.
    let (line, places) = mpsc::sync_channel(threads * READ_AHEAD);
    let (boards, alone, work) = (&Mutex::new(boards), &alone, &work);
    std::thread::scope(|scope| {
        for line in std::iter::repeat_n(line, threads) {
            scope.spawn(move || {
                let mut notes = Notes::default();
                loop {
                    let (answer, place) = mpsc::sync_channel(1);
                    let mut boards = boards.lock();
                    let Some(board) = boards.next().filter(|_| line.send(place).is_ok()) else { return };
                    drop(boards);
                    let _ = answer.send(work(alone, board, &mut notes));
                }
            });
        }
        let _ = places.into_iter().map_while(|place| place.recv().ok()).try_for_each(deliver);
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn answers_come_in_order_and_an_endless_input_can_be_left() {
        for threads in [1, 3] {
            let mut answers = Vec::new();
            for_each_board(
                &Solver::new().threads(threads),
                0_u64..,
                |_, number, (): &mut ()| number * 2,
                |answer| {
                    answers.push(answer);
                    if answers.len() < 1000 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
                },
            );
            assert_eq!(answers, Vec::from_iter((0..2000).step_by(2)));
        }
    }
}
