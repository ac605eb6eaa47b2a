//! Shares effort among methods that race to answer one question.
//!
//! Each method has a clock, which runs with its work and the slower the greater its share. Of those that are
//! ready, the one whose clock is furthest behind takes the next turn (stride scheduling: Waldspurger and
//! Weihl, 1995). Work is counted, not timed, so one thread takes the same turns on every run.

use super::meter::Meter;
use super::outcome::Stop;

/// A turn is charged at least this part of its slice, or one that does next to nothing would come round for ever.
const LEAST_CHARGE: u64 = 8;

/// A way to answer a question that can work for a while and pause.
pub(crate) trait Method {
    type Answer;

    /// Works until the meter reads about `until`.
    fn advance(&mut self, meter: &mut Meter, until: u64) -> Result<Status<Self::Answer>, Stop>;
}

/// How a method's turn ended.
pub(crate) enum Status<T> {
    Paused,
    Found(T),
    /// It has found all that there is.
    Exhausted,
    /// It can say nothing more, or not within the memory limit.
    Retired,
}

/// What one question decides for itself. Methods are known by their places among the scheduler's accounts.
pub(crate) trait Policy {
    fn scheduler(&mut self) -> &mut Scheduler;
    fn is_ready(&mut self, method: usize) -> bool;
    /// What the method deserves at present, beside the others.
    fn share(&self, method: usize) -> f64;
    /// The work in its next turn.
    fn slice(&self, method: usize, share: f64) -> u64;
    /// Work that its next turn cannot do without. It waits until it has earned that.
    fn set_up(&self, _method: usize) -> u64 {
        0
    }
    /// Hears that a turn has been booked.
    fn review(&mut self, _method: usize) {}
}

#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Account {
    pub spent: u64,
    pub turns: u32,
    /// The threads that are taking a turn.
    #[serde(skip)]
    pub running: u32,
    clock: f64,
}

#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Scheduler {
    pub accounts: Vec<Account>,
    /// The work of all methods together.
    pub spent: u64,
}

#[must_use]
pub(crate) struct Turn {
    pub method: usize,
    pub slice: u64,
    share: f64,
}

impl Scheduler {
    pub fn new(methods: usize) -> Self {
        Self { accounts: vec![Account::default(); methods], spent: 0 }
    }

    /// Adds a method. Once the race is on, it starts level with the first.
    pub fn add(&mut self) {
        let clock = self.accounts.first().filter(|first| first.turns > 0).map_or(0.0, |first| first.clock);
        self.accounts.push(Account { clock, ..Account::default() });
    }

    /// Lets the other methods do some work before this one starts.
    pub fn postpone(&mut self, method: usize, work: u64) {
        self.accounts[method].clock += work as f64;
    }
}

impl Turn {
    /// Gives a turn to the method that is furthest behind its share, if any is ready.
    pub fn begin(policy: &mut impl Policy) -> Option<Self> {
        let mut next: Option<(usize, f64)> = None;
        for method in 0..policy.scheduler().accounts.len() {
            if !policy.is_ready(method) {
                continue;
            }
            let clock = match policy.set_up(method) {
                0 => policy.scheduler().accounts[method].clock,
                work => policy.scheduler().accounts[method].clock + work as f64 / policy.share(method),
            };
            if next.is_none_or(|(_, least)| clock < least) {
                next = Some((method, clock));
            }
        }
        let (method, _) = next?;
        let share = policy.share(method);
        let slice = policy.slice(method, share);
        // Charged in advance, so that other threads pick other methods meanwhile.
        let account = &mut policy.scheduler().accounts[method];
        account.running += 1;
        account.clock += slice as f64 / share;
        Some(Self { method, slice, share })
    }

    pub fn end(self, policy: &mut impl Policy, work: u64) {
        let charge = work.max(self.slice / LEAST_CHARGE);
        policy.scheduler().spent += work;
        policy.scheduler().accounts[self.method].spent += charge;
        policy.review(self.method);
        // By now more is known of what the method deserves.
        let share = policy.share(self.method);
        let account = &mut policy.scheduler().accounts[self.method];
        account.clock += charge as f64 / share - self.slice as f64 / self.share;
        account.running -= 1;
        account.turns += 1;
    }
}
