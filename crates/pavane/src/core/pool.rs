//! The tasks that threads share. Busy threads feed the pool when they see that it is hungry.

use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::{Condvar, Mutex};

pub(crate) struct Pool<T> {
    state: Mutex<Stock<T>>,
    changed: Condvar,
    hungry: AtomicBool,
    closed: AtomicBool,
}

struct Stock<T> {
    tasks: Vec<T>,
    busy: usize,
}

impl<T> Pool<T> {
    pub fn new(tasks: Vec<T>) -> Self {
        let state = Mutex::new(Stock { tasks, busy: 0 });
        Self { state, changed: Condvar::new(), hungry: false.into(), closed: false.into() }
    }

    /// The calling thread counts as busy from now until it asks for a task.
    pub fn enlist(&self) {
        self.state.lock().busy += 1;
    }

    /// Whether the next thread to ask would find nothing.
    pub fn is_hungry(&self) -> bool {
        self.hungry.load(Ordering::Relaxed)
    }

    pub fn is_closed(&self) -> bool {
        self.closed.load(Ordering::Relaxed)
    }

    pub fn give(&self, tasks: impl IntoIterator<Item = T>) {
        let mut state = self.state.lock();
        state.tasks.extend(tasks);
        self.hungry.store(state.tasks.is_empty(), Ordering::Relaxed);
        self.changed.notify_all();
    }

    /// Waits for a task. There is none once the pool is closed, or all threads wait.
    pub fn take(&self) -> Option<T> {
        let mut state = self.state.lock();
        state.busy -= 1;
        while !self.is_closed() {
            let task = state.tasks.pop();
            self.hungry.store(state.tasks.is_empty(), Ordering::Relaxed);
            if task.is_some() {
                state.busy += 1;
                return task;
            }
            if state.busy == 0 {
                break;
            }
            self.changed.wait(&mut state);
        }
        self.changed.notify_all();
        None
    }

    pub fn close(&self) {
        let _state = self.state.lock();
        self.closed.store(true, Ordering::Relaxed);
        self.changed.notify_all();
    }

    pub fn into_tasks(self) -> Vec<T> {
        self.state.into_inner().tasks
    }
}
