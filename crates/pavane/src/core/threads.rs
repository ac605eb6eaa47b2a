//! The one place where threads start.

use std::panic::resume_unwind;
use std::thread;

use super::limits::Limits;
use super::outcome::Stop;

/// Halts the job if its thread panics, so that no other waits for that thread for ever.
struct PanicGuard<'a>(&'a Limits);

impl Drop for PanicGuard<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.halt(Stop::Interrupted);
        }
    }
}

impl Limits {
    /// Runs each of `helpers` on a thread of its own and `own` on this one, and waits for all. The system may
    /// refuse a thread, and then its helper is dropped; `own` is told how many have started.
    ///
    /// # Panics
    /// If any of them does. From then on [`Self::check`] fails, which should end the others.
    pub fn in_parallel<R>(
        &self,
        helpers: impl IntoIterator<Item = impl FnOnce() + Send>,
        own: impl FnOnce(usize) -> R,
    ) -> R {
        if crate::LEAN {
            return own(0);
        }
        thread::scope(|scope| {
            let _guard = PanicGuard(self);
            let mut started = Vec::new();
            for helper in helpers {
                let guarded = move || {
                    let _guard = PanicGuard(self);
                    helper();
                };
                started.extend(thread::Builder::new().spawn_scoped(scope, guarded));
            }
            let result = own(started.len());
            for helper in started {
                helper.join().unwrap_or_else(|panic| resume_unwind(panic));
            }
            result
        })
    }

    /// Runs `work` on this many threads, of which this is one.
    pub(crate) fn on_threads(&self, threads: usize, work: impl Fn() + Sync) {
        self.in_parallel(std::iter::repeat_n(&work, threads.saturating_sub(1)), |_| work());
    }
}

#[cfg(test)]
mod tests {
    use crate::{Limits, Settings};

    #[test]
    #[should_panic(expected = "the helper's own message")]
    fn a_panic_ends_the_other_threads_and_reaches_the_caller() {
        let limits = Limits::start(&Settings::default());
        limits.in_parallel([|| panic!("the helper's own message")], |_| while limits.check().is_ok() {});
    }
}
