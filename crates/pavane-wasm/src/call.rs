//! One call from JavaScript: its settings on the way in, and its errors on the way out.

use std::sync::Arc;
use std::time::Duration;

use pavane::input::ReadError;
use pavane::report::Status;
use pavane::{Cost, Interrupt, Progress, Settings, Stop};
use pavane_puzzles::Failure;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;

/// Half of what a module can address, which leaves room for the problem and for gaps between blocks.
const MOST_MEMORY: f64 = (2u64 << 30) as f64;

#[wasm_bindgen(raw_module = "../errors.js")]
extern "C" {
    type InputError;
    #[wasm_bindgen(constructor)]
    fn new(message: &str, line: Option<usize>) -> InputError;

    type LimitError;
    #[wasm_bindgen(constructor)]
    fn new(message: &str, status: &str) -> LimitError;
}

#[wasm_bindgen]
extern "C" {
    /// Settings that JavaScript has checked.
    #[derive(Clone)]
    pub type Call;
    #[wasm_bindgen(method, getter, js_name = timeLimit)]
    fn time_limit(this: &Call) -> Option<f64>;
    #[wasm_bindgen(method, getter, js_name = memoryLimit)]
    fn memory_limit(this: &Call) -> Option<f64>;
    #[wasm_bindgen(method, getter)]
    fn seed(this: &Call) -> f64;
    #[wasm_bindgen(method, getter, js_name = isHeard)]
    fn is_heard(this: &Call) -> bool;
    #[wasm_bindgen(method, getter)]
    pub fn include(this: &Call) -> Vec<u32>;
    #[wasm_bindgen(method, getter)]
    pub fn exclude(this: &Call) -> Vec<u32>;
    /// Passes on progress, and says whether to go on.
    #[wasm_bindgen(method)]
    fn report(
        this: &Call,
        elapsed: f64,
        nodes: f64,
        solutions: f64,
        fraction: Option<f64>,
        cost: Option<String>,
        bound: Option<String>,
    ) -> bool;
}

impl Call {
    pub fn settings(&self) -> Settings {
        let mut settings = Settings {
            threads: 1,
            time_limit: self.time_limit().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()),
            memory_limit: self.memory_limit().map(|bytes| bytes.min(MOST_MEMORY) as u64),
            seed: self.seed() as u64,
            ..Settings::default()
        };
        if self.is_heard() {
            let call = self.clone();
            let interrupt = settings.interrupt.insert(Interrupt::default()).clone();
            settings.progress = Some(Arc::new(move |progress| {
                if !interrupt.is_triggered() && !call.hears(progress) {
                    interrupt.trigger();
                }
            }));
        }
        settings
    }

    fn hears(&self, progress: &Progress) -> bool {
        let Progress { elapsed, nodes, solutions, fraction, cost, bound, .. } = *progress;
        let [cost, bound] = [cost, bound].map(|cost| cost.as_ref().map(Cost::to_string));
        self.report(elapsed.as_secs_f64(), nodes as f64, solutions as f64, fraction, cost, bound)
    }
}

/// What a call throws.
pub struct Thrown(JsValue);

pub type Result<T> = std::result::Result<T, Thrown>;

impl From<Thrown> for JsValue {
    fn from(thrown: Thrown) -> Self {
        thrown.0
    }
}

impl From<ReadError> for Thrown {
    fn from(error: ReadError) -> Self {
        Self(InputError::new(&error.to_string(), error.line).into())
    }
}

impl From<Stop> for Thrown {
    fn from(stop: Stop) -> Self {
        Self(LimitError::new(&stop.to_string(), &Status::from(stop).to_string()).into())
    }
}

impl From<Failure> for Thrown {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Invalid(error) => error.into(),
            Failure::Stopped(stop) => stop.into(),
            other => refuse(other),
        }
    }
}

pub fn refuse(cause: impl ToString) -> Thrown {
    ReadError::new(cause).into()
}

pub fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T> {
    serde_wasm_bindgen::from_value(value).map_err(|error| Thrown(error.into()))
}

/// Plain objects, with `null` for `None`.
pub fn to_js(value: &impl Serialize) -> Result<JsValue> {
    value.serialize(&Serializer::json_compatible()).map_err(|error| Thrown(error.into()))
}
