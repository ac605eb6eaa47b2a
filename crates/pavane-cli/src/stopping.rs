//! Ends a command at its time limit or on a signal, whatever it is doing.
//!
//! A search stops in good order and prints what it has. Reading, converting and waiting on a pipe cannot be
//! asked to stop, so a watchdog ends the process if they go on. It removes unfinished files first.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};

use pavane::{Interrupt, Stop};
use signal_hook::consts as signals;

const TICK: Duration = Duration::from_millis(10);
/// After a stop, how long a command may go on with work that cannot be stopped.
const GRACE: Duration = Duration::from_millis(330);
/// How long its last words may take, since they may meet a full pipe too.
const PARTING: Duration = Duration::from_millis(50);

/// Triggered by the first signal.
pub static INTERRUPT: LazyLock<Interrupt> = LazyLock::new(Interrupt::default);
/// The threads that are inside a read or a write.
static WAITING: AtomicUsize = AtomicUsize::new(0);
static IS_WATCHED: AtomicBool = AtomicBool::new(false);
static IS_OUT_OF_MEMORY: AtomicBool = AtomicBool::new(false);
static STATE: Mutex<State> =
    Mutex::new(State { deadline: None, has_results: false, empty_answer: None, scraps: Vec::new() });

type EmptyAnswer = Box<dyn FnOnce(Stop) -> io::Result<()> + Send>;

struct State {
    deadline: Option<Instant>,
    has_results: bool,
    empty_answer: Option<EmptyAnswer>,
    scraps: Vec<PathBuf>,
}

fn state() -> MutexGuard<'static, State> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The exit code of a command that was stopped.
pub const fn exit_code(stop: Stop) -> u8 {
    if matches!(stop, Stop::Interrupted) { 130 } else { 3 }
}

/// Starts the clock and the watchdog.
pub fn watch(time_limit: Option<Duration>) {
    state().deadline = time_limit.and_then(|limit| Instant::now().checked_add(limit));
    let signalled = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&signalled);
    // Without a watchdog, signals keep their default effect.
    if std::thread::Builder::new().stack_size(1 << 17).spawn(move || patrol(&flag)).is_ok() {
        IS_WATCHED.store(true, Relaxed);
        for signal in stop_signals() {
            _ = signal_hook::flag::register(signal, Arc::clone(&signalled));
        }
    }
}

/// A signal that the caller ignores, as `nohup` does SIGHUP, stays ignored.
#[cfg(unix)]
fn stop_signals() -> impl Iterator<Item = i32> {
    [signals::SIGINT, signals::SIGTERM, signals::SIGHUP].into_iter().filter(|&signal| {
        // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action);
            action.sa_sigaction != libc::SIG_IGN
        }
    })
}

#[cfg(not(unix))]
fn stop_signals() -> [i32; 2] {
    [signals::SIGINT, signals::SIGTERM]
}

fn patrol(signalled: &AtomicBool) -> ! {
    let mut stalled = Duration::ZERO;
    let mut was_stalled = false;
    loop {
        let start = Instant::now();
        std::thread::sleep(TICK);
        let state = state();
        if IS_OUT_OF_MEMORY.load(Relaxed) {
            abandon(state, Stop::MemoryLimit, "the system has no more memory to give");
        }
        if signalled.swap(false, Relaxed) {
            if INTERRUPT.is_triggered() {
                abandon(state, Stop::Interrupted, "ended at once");
            }
            INTERRUPT.trigger();
        }
        let stop = match state.deadline {
            _ if INTERRUPT.is_triggered() => Stop::Interrupted,
            Some(deadline) if Instant::now() >= deadline => Stop::TimeLimit,
            _ => continue,
        };
        let is_stalled = !state.has_results || WAITING.load(Relaxed) > 0;
        if std::mem::replace(&mut was_stalled, is_stalled) && is_stalled {
            stalled += start.elapsed();
        }
        if stalled >= GRACE {
            let consequence = if state.has_results {
                "a pipe is blocked, so the output is partial"
            } else {
                "the work is partial, and the answer is not known"
            };
            abandon(state, stop, consequence);
        }
    }
}

/// Holds the state to the end, so that the command cannot start to print meanwhile.
fn abandon(mut state: MutexGuard<State>, stop: Stop, consequence: &'static str) -> ! {
    for path in &state.scraps {
        _ = std::fs::remove_file(path);
    }
    let answer = state.empty_answer.take();
    let (done, wait) = mpsc::channel::<()>();
    let speak = move || {
        _ = writeln!(io::stderr(), "{stop}: {consequence}");
        if let Some(print) = answer {
            _ = print(stop);
        }
        drop(done);
    };
    if stop == Stop::MemoryLimit {
        // There may be no room for another thread, and the one that ran out ends the process in any case.
        speak();
    } else if std::thread::Builder::new().spawn(speak).is_ok() {
        _ = wait.recv_timeout(PARTING);
    }
    std::process::exit(exit_code(stop).into())
}

/// Has the watchdog end the process. It returns only where there is none.
pub fn out_of_memory() {
    if IS_WATCHED.load(Relaxed) {
        IS_OUT_OF_MEMORY.store(true, Relaxed);
        std::thread::sleep(GRACE);
        std::process::exit(exit_code(Stop::MemoryLimit).into());
    }
}

/// What is left of the time limit.
pub fn time_left() -> Option<Duration> {
    state().deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
}

/// Stops the clock while someone types the input.
pub fn while_typing<T>(read: impl FnOnce() -> T) -> T {
    let left = time_left();
    state().deadline = None;
    let value = read();
    state().deadline = left.and_then(|left| Instant::now().checked_add(left));
    value
}

/// Sets what is printed if the command is ended before it has any result.
pub fn set_empty_answer(print: impl FnOnce(Stop) -> io::Result<()> + Send + 'static) {
    let mut state = state();
    if !state.has_results {
        state.empty_answer = Some(Box::new(print));
    }
}

/// From now on the command has something to lose, so it is ended only if it waits on a pipe.
pub fn keep_results() {
    let mut state = state();
    state.has_results = true;
    state.empty_answer = None;
}

/// A stream that may block, such as a pipe.
pub struct Watched<T>(pub T);

fn waiting<T>(call: impl FnOnce() -> T) -> T {
    WAITING.fetch_add(1, Relaxed);
    let value = call();
    WAITING.fetch_sub(1, Relaxed);
    value
}

impl<T: Read> Read for Watched<T> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        waiting(|| self.0.read(bytes))
    }
}

impl<T: Write> Write for Watched<T> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        waiting(|| self.0.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        waiting(|| self.0.flush())
    }
}

/// While this lives, its file is removed if the process is ended. They are dropped last first.
pub struct Scrap(PathBuf);

impl Scrap {
    pub fn new(path: &Path) -> Self {
        state().scraps.push(path.into());
        Self(path.into())
    }
}

impl Drop for Scrap {
    fn drop(&mut self) {
        let scraps = &mut state().scraps;
        if let Some(at) = scraps.iter().rposition(|path| *path == self.0) {
            scraps.swap_remove(at);
        }
    }
}
