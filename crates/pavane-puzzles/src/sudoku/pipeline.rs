//! Work on all cores, with results in order and in constant memory.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Condvar, Mutex, PoisonError};

use pavane::Limits;

use crate::LEAN;

/// The results that may wait for an earlier one, for each thread.
const BACKLOG: usize = 4;

/// Buffers to use again. The page faults of fresh ones cost half as much as solving easy puzzles.
#[derive(Default)]
pub(super) struct Spares(Mutex<Vec<Vec<u8>>>);

impl Spares {
    /// An empty buffer.
    pub(super) fn take(&self) -> Vec<u8> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).pop().unwrap_or_default()
    }

    pub(super) fn give(&self, mut buffer: Vec<u8>) {
        buffer.clear();
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(buffer);
    }
}

/// Results that wait for earlier ones, and where they go.
struct Outlet<T, D> {
    waiting: BTreeMap<usize, T>,
    delivered: usize,
    closed: bool,
    deliver: D,
}

/// Closes the outlet if its worker panics, for the others may be waiting for that worker's result.
struct Closer<'a, T, D>(&'a Mutex<Outlet<T, D>>, &'a Condvar);

impl<T, D> Drop for Closer<'_, T, D> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.lock().unwrap_or_else(PoisonError::into_inner).closed = true;
            self.1.notify_all();
        }
    }
}

/// Takes jobs from `next` until it gives none or `deliver` breaks, does them on up to `threads` threads, and
/// delivers the results in the order of the jobs. The calling thread is one of the workers.
///
/// # Panics
/// If `next`, `work` or `deliver` does, on any thread.
pub(super) fn in_order<J, T: Send>(
    threads: usize,
    limits: &Limits,
    next: impl FnMut() -> Option<J> + Send,
    work: impl Fn(J) -> T + Sync,
    deliver: impl FnMut(T) -> ControlFlow<()> + Send,
) {
    if LEAN || threads == 1 {
        let _ = std::iter::from_fn(next).map(work).try_for_each(deliver);
        return;
    }
    let inlet = Mutex::new((next, 0));
    let outlet = Mutex::new(Outlet { waiting: BTreeMap::new(), delivered: 0, closed: false, deliver });
    let room = Condvar::new();
    let step = || {
        let (job, number) = {
            let (next, taken) = &mut *inlet.lock().ok()?;
            let job = next()?;
            *taken += 1;
            (job, *taken - 1)
        };
        let result = work(job);
        let mut guard = outlet.lock().ok()?;
        let outlet = &mut *guard;
        outlet.waiting.insert(number, result);
        while !outlet.closed
            && let Some(result) = outlet.waiting.remove(&outlet.delivered)
        {
            outlet.closed = (outlet.deliver)(result).is_break();
            outlet.delivered += 1;
        }
        room.notify_all();
        let crowded = |outlet: &mut Outlet<T, _>| !outlet.closed && outlet.waiting.len() > BACKLOG * threads;
        Some(!room.wait_while(guard, crowded).ok()?.closed)
    };
    let worker = || {
        let _closer = Closer(&outlet, &room);
        while step() == Some(true) {}
    };
    limits.in_parallel((1..threads).map(|_| worker), |_| worker());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_in_any_job_reaches_the_caller() {
        for fatal in 0..20 {
            let run = || {
                let limits = Limits::start(&pavane::Settings::default());
                let mut jobs = 0..;
                let work = |job| assert!(job != fatal, "job {job} fails");
                in_order(3, &limits, || jobs.next(), work, |()| ControlFlow::Continue(()));
            };
            let panic = std::panic::catch_unwind(run).unwrap_err();
            assert_eq!(panic.downcast_ref(), Some(&format!("job {fatal} fails")));
        }
    }
}
