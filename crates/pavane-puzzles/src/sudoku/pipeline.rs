//! Work on all cores, with results in order and in constant memory.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Condvar, Mutex};

const POISONED: &str = "another worker panicked";

/// Buffers to use again. The page faults of fresh ones cost half as much as solving easy puzzles.
#[derive(Default)]
pub(super) struct Spares(Mutex<Vec<Vec<u8>>>);

impl Spares {
    /// An empty buffer.
    pub(super) fn take(&self) -> Vec<u8> {
        self.0.lock().expect(POISONED).pop().unwrap_or_default()
    }

    pub(super) fn give(&self, mut buffer: Vec<u8>) {
        buffer.clear();
        self.0.lock().expect(POISONED).push(buffer);
    }
}

/// Results that wait for earlier ones, and where they go.
struct Outlet<T, D> {
    waiting: BTreeMap<usize, T>,
    delivered: usize,
    closed: bool,
    deliver: D,
}

/// Takes jobs from `next` until it gives none or `deliver` breaks, does them on up to `threads` threads, and
/// delivers the results in the order of the jobs. The calling thread is one of the workers.
pub(super) fn in_order<J, T: Send>(
    threads: usize,
    next: impl FnMut() -> Option<J> + Send,
    work: impl Fn(J) -> T + Sync,
    deliver: impl FnMut(T) -> ControlFlow<()> + Send,
) {
    let inlet = Mutex::new((next, 0));
    let outlet = Mutex::new(Outlet { waiting: BTreeMap::new(), delivered: 0, closed: false, deliver });
    let room = Condvar::new();
    let step = || {
        let (job, number) = {
            let (next, taken) = &mut *inlet.lock().expect(POISONED);
            let job = next()?;
            *taken += 1;
            (job, *taken - 1)
        };
        let result = work(job);
        let mut guard = outlet.lock().expect(POISONED);
        let outlet = &mut *guard;
        outlet.waiting.insert(number, result);
        while !outlet.closed
            && let Some(result) = outlet.waiting.remove(&outlet.delivered)
        {
            outlet.closed = (outlet.deliver)(result).is_break();
            outlet.delivered += 1;
        }
        room.notify_all();
        let crowded = |outlet: &mut Outlet<T, _>| !outlet.closed && outlet.waiting.len() > 4 * threads;
        (!room.wait_while(guard, crowded).expect(POISONED).closed).then_some(())
    };
    let worker = || while step().is_some() {};
    std::thread::scope(|scope| {
        for _ in 1..threads {
            scope.spawn(worker);
        }
        worker();
    });
}
