//! Limits, threads, progress and the interrupt.

use std::ffi::c_void;
use std::sync::Arc;
use std::time::Duration;

use pavane::{Interrupt, Settings};

use crate::error::{PavaneCode, bad_argument, guard, required};

/// Limits for any number of questions. Each question has the whole of them.
#[derive(Default)]
pub struct PavaneSettings {
    pub(crate) inner: Settings,
    interrupt: Interrupt,
}

/// Hears how far a search has come, about 20 times a second, on the thread that asked. Returning false is a call
/// of `pavane_settings_interrupt`.
pub type PavaneListener = Option<unsafe extern "C" fn(data: *mut c_void, seconds: f64, nodes: u64) -> bool>;

/// What a listener is given back.
struct Data(*mut c_void);

// SAFETY: it is only handed to the listener, on the thread that asks.
unsafe impl Send for Data {}
// SAFETY: the same.
unsafe impl Sync for Data {}

impl PavaneSettings {
    pub(crate) fn or_default(settings: Option<&Self>) -> Settings {
        settings.map_or_else(Settings::default, |settings| Settings {
            interrupt: Some(settings.interrupt.clone()),
            ..settings.inner.clone()
        })
    }
}

/// The default settings: all cores, no time limit, and half of the memory that is free.
#[unsafe(no_mangle)]
pub extern "C" fn pavane_settings_new() -> Box<PavaneSettings> {
    Box::default()
}

/// Frees settings that no question is using.
#[unsafe(no_mangle)]
pub extern "C" fn pavane_settings_free(settings: Option<Box<PavaneSettings>>) {
    drop(settings);
}

fn change(settings: Option<&mut PavaneSettings>, apply: impl FnOnce(&mut Settings)) -> PavaneCode {
    guard(|| required(settings, "settings").map(|settings| apply(&mut settings.inner)))
}

/// The most threads to use; 0 is all cores. With 1, every run gives the same result.
#[unsafe(no_mangle)]
pub extern "C" fn pavane_settings_set_threads(
    settings: Option<&mut PavaneSettings>,
    threads: usize,
) -> PavaneCode {
    change(settings, |settings| settings.threads = threads)
}

/// Stops each question after so many seconds. INFINITY is no limit.
#[unsafe(no_mangle)]
pub extern "C" fn pavane_settings_set_time_limit(
    settings: Option<&mut PavaneSettings>,
    seconds: f64,
) -> PavaneCode {
    guard(|| {
        let settings = required(settings, "settings")?;
        if seconds.is_nan() || seconds < 0.0 {
            return Err(bad_argument(format!("a time limit is a number of seconds from 0, not {seconds}")));
        }
        settings.inner.time_limit = Duration::try_from_secs_f64(seconds).ok();
        Ok(())
    })
}

/// The most bytes beside the problem itself. Less than 8 MiB counts as that.
#[unsafe(no_mangle)]
pub extern "C" fn pavane_settings_set_memory_limit(
    settings: Option<&mut PavaneSettings>,
    bytes: u64,
) -> PavaneCode {
    change(settings, |settings| settings.memory_limit = Some(bytes))
}

/// Seeds every random choice.
#[unsafe(no_mangle)]
pub extern "C" fn pavane_settings_set_seed(settings: Option<&mut PavaneSettings>, seed: u64) -> PavaneCode {
    change(settings, |settings| settings.seed = seed)
}

/// Has `listener` called with `data` during each question. NULL is no listener, and `data` may be anything.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pavane_settings_set_listener(
    settings: Option<&mut PavaneSettings>,
    listener: PavaneListener,
    data: *mut c_void,
) -> PavaneCode {
    guard(|| {
        let settings = required(settings, "settings")?;
        settings.inner.progress = None;
        let Some(listener) = listener else { return Ok(()) };
        let interrupt = settings.interrupt.clone();
        let data = Data(data);
        settings.inner.progress = Some(Arc::new(move |progress| {
            // Borrowed whole, or the closure would take the bare pointer.
            let data = &data;
            // SAFETY: it is the caller's function, with the caller's data.
            if !unsafe { listener(data.0, progress.elapsed.as_secs_f64(), progress.nodes) } {
                interrupt.trigger();
            }
        }));
        Ok(())
    })
}

/// Stops every question that has these settings, now or later. Any thread may call it, or a signal handler.
#[unsafe(no_mangle)]
pub extern "C" fn pavane_settings_interrupt(settings: Option<&PavaneSettings>) -> PavaneCode {
    guard(|| required(settings, "settings").map(|settings| settings.interrupt.trigger()))
}
