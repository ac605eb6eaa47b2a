//! Counts work, so that effort is shared out the same way on every run, and notices when to stop.

/// Work between two looks at the limits. A unit of work takes about a nanosecond.
const POLL_INTERVAL: u64 = 100_000;

pub(super) struct Meter<'a> {
    work: u64,
    next_poll: u64,
    stopped: bool,
    should_stop: &'a dyn Fn() -> bool,
    /// Nodes of search trees visited.
    pub nodes: u64,
}

impl<'a> Meter<'a> {
    pub fn new(should_stop: &'a dyn Fn() -> bool) -> Self {
        Self { work: 0, next_poll: POLL_INTERVAL, stopped: false, should_stop, nodes: 0 }
    }

    /// Records work, and gives `false` once it is time to stop.
    #[inline]
    pub fn spend(&mut self, work: u64) -> bool {
        self.work += work;
        if self.work >= self.next_poll {
            self.next_poll = self.work + POLL_INTERVAL;
            self.stopped = self.stopped || (self.should_stop)();
        }
        !self.stopped
    }

    pub fn work(&self) -> u64 {
        self.work
    }

    pub fn stopped(&self) -> bool {
        self.stopped
    }
}
