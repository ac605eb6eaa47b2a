//! A problem by numbers, and the questions that can be asked of it.

use std::path::PathBuf;
use std::sync::Arc;

use pavane::format;
use pavane::jobs::{self, Balance, Checkpoint, JobError, Part};
use pavane::optimize::{Goal, Question};
use pavane::proof::Claim;
use pavane::trace::{Mode, Trace};
use pavane::{BigUint, Colour, Estimate, ItemId, OptionId, Outcome, Problem, Search, Settings, Subproblem};
use pavane_puzzles::plot::plot;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyTuple};

use crate::call::{Call, complete, seconds, value_error, whole};
use crate::feed::Feed;
use crate::proof::{Explained, Proof, explained};
use crate::solutions::{Solutions, Source, named};
use crate::wanted::{self, Drawn, Found, Wanted};

/// Up to this many ones, or bytes of text, no stretch of work is long enough to hold up Ctrl-C.
pub const LIGHT: usize = 200_000;

type Names<'a, 'py> = Option<&'a Bound<'py, PyTuple>>;
/// The options that are forced in, and those that are forced out.
type Forced = Option<(Vec<usize>, Vec<usize>)>;
/// A checkpoint's path, and the seconds between saves.
type Saving = Option<(PathBuf, f64)>;

#[pyclass(frozen, module = "pavane._native")]
pub struct Core(pub Arc<Problem>);

impl From<Problem> for Core {
    fn from(problem: Problem) -> Self {
        Self(Arc::new(problem))
    }
}

fn ids(numbers: Vec<usize>) -> Vec<OptionId> {
    numbers.into_iter().map(OptionId::new).collect()
}

fn subproblem(forced: Forced) -> Subproblem {
    let (included, excluded) = forced.unwrap_or_default();
    Subproblem { included: ids(included), excluded: ids(excluded) }
}

impl Core {
    fn check_names(&self, names: &[Py<PyAny>]) -> PyResult<()> {
        if names.len() == self.0.option_count() {
            Ok(())
        } else {
            Err(value_error("there must be a name for each option"))
        }
    }

    fn run<T: Send + 'static>(
        &self,
        py: Python,
        keywords: Option<&Bound<PyDict>>,
        job: impl FnOnce(&Problem, &Settings) -> T + Send + 'static,
    ) -> PyResult<T> {
        let problem = Arc::clone(&self.0);
        let is_light = problem.one_count() + problem.item_count() <= LIGHT;
        Call::new(keywords)?.run(py, is_light, move |settings| job(&problem, settings))
    }

    fn search<T: Send + 'static>(
        &self,
        py: Python,
        forced: Forced,
        keywords: &Bound<PyDict>,
        job: impl FnOnce(&Search) -> T + Send + 'static,
    ) -> PyResult<T> {
        let forced = subproblem(forced);
        self.run(py, Some(keywords), move |problem, settings| {
            job(&problem.search().settings(settings).within(&forced))
        })
    }

    fn search_and_prove<T: Send + 'static>(
        &self,
        proof: Proof,
        forced: Forced,
        keywords: &Bound<PyDict>,
        find: fn(&Search, &Question) -> Outcome<T>,
        claim: fn(&T) -> Claim,
    ) -> PyResult<Outcome<T>> {
        self.run(keywords.py(), Some(keywords), move |problem, settings| {
            proof.after(&problem.search().within(&subproblem(forced)), settings, find, claim)
        })?
    }

    /// Stays on this thread, so that the last save is made before Ctrl-C is raised.
    fn resume<T: Send>(
        &self,
        forced: Forced,
        (path, every): (PathBuf, f64),
        keywords: &Bound<PyDict>,
        job: impl FnOnce(&Checkpoint, &Search) -> Result<T, JobError> + Send,
    ) -> PyResult<T> {
        let checkpoint = Checkpoint { path, every: seconds("checkpoint_every", every)? };
        let search = self.0.search().within(&subproblem(forced));
        let run = |settings: &Settings| job(&checkpoint, &search.settings(settings));
        Call::new(Some(keywords))?.here(keywords.py(), run)?.map_err(value_error)
    }
}

#[pymethods]
impl Core {
    /// The numbers of options, items and ones.
    #[getter]
    fn size(&self) -> (usize, usize, usize) {
        (self.0.option_count(), self.0.item_count(), self.0.one_count())
    }

    /// The number of items, less those that only confine a part.
    #[getter]
    fn own_items(&self) -> usize {
        self.0.place().map_or(self.0.item_count(), |place| place.items)
    }

    fn option_names<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyTuple>>> {
        let names = self.0.options().map(|option| self.0.option_name(option));
        self.0.has_option_names().then(|| PyTuple::new(py, names)).transpose()
    }

    fn item_names<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.0.items().map(|item| self.0.item_name(item)))
    }

    fn items_of(&self, option: usize) -> PyResult<Vec<usize>> {
        let option = self.0.options().nth(option).ok_or_else(|| value_error("there is no such option"))?;
        Ok(self.0.items_of(option).iter().map(|item| item.index()).collect())
    }

    /// A copy with these names.
    fn labelled(&self, options: Vec<String>, items: Vec<String>, colours: Vec<String>) -> Self {
        let mut problem = Problem::clone(&self.0);
        for (n, name) in (0..).zip(options) {
            problem.name_option(OptionId::new(n), &name);
        }
        for (n, name) in (0..).zip(items) {
            problem.name_item(ItemId::new(n), &name);
        }
        for (n, name) in (0..).zip(colours) {
            problem.name_colour(Colour::new(n), &name);
        }
        problem.into()
    }

    fn write(&self, py: Python, target: &str, is_cover: bool) -> PyResult<String> {
        let target = target.parse().map_err(value_error)?;
        let written = self.run(py, None, move |problem, _| {
            let mut text = Vec::new();
            let relaxed = is_cover.then(|| Goal::cover().apply(problem));
            format::write(relaxed.as_ref().unwrap_or(problem), target, &mut text).map(|()| text)
        })?;
        String::from_utf8(written.map_err(value_error)?).map_err(value_error)
    }

    /// The model that proofs speak of.
    fn write_model(&self, py: Python, wanted: Wanted, forced: Forced) -> PyResult<String> {
        let question = wanted.question(&self.0)?;
        let written = self.run(py, None, move |problem, _| {
            let mut text = Vec::new();
            problem.search().within(&subproblem(forced)).write_model(&question, &mut text).map(|()| text)
        })?;
        String::from_utf8(written?).map_err(value_error)
    }

    /// Why there is no solution, in numbers and as the text that the command prints.
    fn explain(&self, forced: Forced, keywords: &Bound<PyDict>) -> PyResult<Option<(Explained, String)>> {
        let py = keywords.py();
        let refutation = whole(py, self.search(py, forced, keywords, |search| search.explain())?)?;
        Ok(refutation.map(|it| (explained(&it), format::write_refutation(&self.0, &it))))
    }

    fn trace(&self, py: Python, is_cover: bool, steps: usize, title: String) -> PyResult<String> {
        let mode = if is_cover { Mode::Cover } else { Mode::Exact };
        self.run(py, None, move |problem, _| Trace::record(problem, mode, steps).to_html(&title))
    }

    /// What is wrong with a solution, if anything is.
    fn check(&self, options: Vec<usize>, wanted: Wanted) -> PyResult<Option<String>> {
        let checked = wanted.question(&self.0)?.check(&self.0, &ids(options));
        Ok(checked.err().map(|violation| violation.to_string()))
    }

    /// The first item that too few options hold.
    fn starved_item(&self, demand: Option<u32>) -> Option<usize> {
        let relaxed = demand.map(|demand| Goal { demand, ..Goal::cover() }.apply(&self.0));
        relaxed.as_ref().unwrap_or(&self.0).starved_item().map(ItemId::index)
    }

    #[pyo3(signature = (names, forced, keywords, proof = None))]
    fn solve<'py>(
        &self,
        py: Python<'py>,
        names: Names<'_, 'py>,
        forced: Forced,
        keywords: &Bound<PyDict>,
        proof: Option<PathBuf>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let outcome = match proof {
            Some(path) => self.search_and_prove(
                Proof::new(path, Goal::default().into())?,
                forced,
                keywords,
                |search, _| search.solve(),
                |found| Claim::of_solution(found.as_deref()),
            ),
            None => self.search(py, forced, keywords, |search| search.solve()),
        };
        let (found, stop) = outcome?.into_parts();
        complete(py, Outcome::from_parts(found.map(|options| named(py, names, &options)).transpose()?, stop))
    }

    /// All solutions, or with a question all that are best.
    fn solutions(
        &self,
        names: Vec<Py<PyAny>>,
        wanted: Option<Wanted>,
        forced: Forced,
        keywords: &Bound<PyDict>,
    ) -> PyResult<Solutions> {
        self.check_names(&names)?;
        let call = Call::new(Some(keywords))?;
        let problem = Arc::clone(&self.0);
        let forced = subproblem(forced);
        let question = wanted.map(|wanted| wanted.question(&problem)).transpose()?;
        let is_threaded = keywords.get_item("threads")?.is_some_and(|threads| !threads.is_none());
        if question.is_none() && !(is_threaded && call.settings().thread_count() > 1) {
            let (settings, raised) = call.polled();
            let search = problem.search().settings(&settings).within(&forced);
            let solutions = keywords.py().detach(|| Box::new(search.solutions()));
            return Ok(Solutions::new(Source::Lazy(solutions, raised), names));
        }
        let feed = Feed::start(call, move |settings, give| {
            let search = problem.search().settings(settings).within(&forced);
            match question {
                Some(question) => search.for_each_best(&question, |found| give(found.options)).into_parts().1,
                None => search.for_each(|options| give(options.to_vec())).into_parts().1,
            }
        })?;
        Ok(Solutions::new(Source::Ahead(feed), names))
    }

    fn count<'py>(
        &self,
        py: Python<'py>,
        visits: bool,
        saving: Saving,
        forced: Forced,
        keywords: &Bound<PyDict>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let outcome: Outcome<BigUint> = match saving {
            Some(saving) if visits => self.resume(forced, saving, keywords, Checkpoint::enumerate),
            Some(saving) => self.resume(forced, saving, keywords, Checkpoint::count),
            None if visits => self.search(py, forced, keywords, |search| search.enumerate().map(Into::into)),
            None => self.search(py, forced, keywords, |search| search.count()),
        }?;
        complete(py, outcome)
    }

    fn count_distinct<'py>(
        &self,
        forced: Forced,
        keywords: &Bound<'py, PyDict>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let count = self.search(keywords.py(), forced, keywords, |search| match search.automorphisms() {
            Ok(group) => search.count_distinct(&group),
            Err(reason) => Outcome::Stopped { reason, partial: BigUint::ZERO },
        });
        complete(keywords.py(), count?)
    }

    fn count_by_option(
        &self,
        py: Python,
        forced: Forced,
        keywords: &Bound<PyDict>,
    ) -> PyResult<Vec<BigUint>> {
        Ok(whole(py, self.search(py, forced, keywords, |search| search.count_by_option())?)?.options)
    }

    /// Costs go as text, which keeps all their digits.
    fn count_by_cost(
        &self,
        py: Python,
        forced: Forced,
        keywords: &Bound<PyDict>,
    ) -> PyResult<Vec<(String, BigUint)>> {
        let counts = whole(py, self.search(py, forced, keywords, |search| search.count_by_cost())?)?;
        Ok(counts.into_iter().map(|(cost, count)| (cost.to_string(), count)).collect())
    }

    fn sample<'py>(
        &self,
        names: Names<'_, 'py>,
        draws: usize,
        forced: Forced,
        keywords: &Bound<'py, PyDict>,
    ) -> PyResult<Vec<Bound<'py, PyList>>> {
        let py = keywords.py();
        let drawn = whole(py, self.search(py, forced, keywords, move |search| search.sample(draws))?)?;
        drawn.iter().map(|options| named(py, names, options)).collect()
    }

    fn samples(
        &self,
        names: Vec<Py<PyAny>>,
        draws: u64,
        forced: Forced,
        keywords: &Bound<PyDict>,
    ) -> PyResult<Solutions> {
        self.check_names(&names)?;
        let problem = Arc::clone(&self.0);
        let feed = Feed::start(Call::new(Some(keywords))?, move |settings, give| {
            let search = problem.search().settings(settings).within(&subproblem(forced));
            search.for_each_sample(draws, |options| give(options.to_vec())).into_parts().1
        })?;
        Ok(Solutions::new(Source::Ahead(feed), names))
    }

    /// The memory limit in bytes that these keywords set or imply.
    #[staticmethod]
    fn memory_limit(keywords: &Bound<PyDict>) -> PyResult<usize> {
        Ok(pavane::Limits::start(Call::new(Some(keywords))?.settings()).memory())
    }

    /// The solutions and the seconds, each with its standard error.
    fn estimate(&self, py: Python, forced: Forced, keywords: &Bound<PyDict>) -> PyResult<[f64; 4]> {
        let Estimate { solutions, seconds, .. } =
            whole(py, self.search(py, forced, keywords, |search| search.estimate())?)?;
        Ok([solutions.mean, solutions.error, seconds.mean, seconds.error])
    }

    fn cheapest<'py>(
        &self,
        names: Names<'_, 'py>,
        wanted: Wanted,
        saving: Saving,
        forced: Forced,
        keywords: &Bound<'py, PyDict>,
    ) -> PyResult<(Found<'py>, Option<String>)> {
        let py = keywords.py();
        let question = wanted.question(&self.0)?;
        let (outcome, failure) = match saving {
            Some(saving) => self
                .resume(forced, saving, keywords, |file, search| file.answer_or_unsaved(search, &question))?,
            None => (self.search(py, forced, keywords, move |search| search.answer(&question))?, None),
        };
        let (answer, stop) = outcome.into_parts();
        Ok((wanted::found(py, names, &answer, stop)?, failure.as_ref().map(JobError::to_string)))
    }

    /// What [`Self::cheapest`] finds, and what kept its proof from being written.
    fn cheapest_with_proof<'py>(
        &self,
        names: Names<'_, 'py>,
        wanted: Wanted,
        path: PathBuf,
        forced: Forced,
        keywords: &Bound<'py, PyDict>,
    ) -> PyResult<(Found<'py>, Option<String>)> {
        let proof = Proof::new(path, wanted.question(&self.0)?)?;
        let find = |search: &Search, question: &Question| search.answer(question);
        let outcome = self.search_and_prove(proof, forced, keywords, find, |answer| Claim::of_answer(answer));
        let (answer, stop) = outcome?.into_parts();
        Ok((wanted::found(keywords.py(), names, &answer, stop)?, stop.map(|stop| stop.to_string())))
    }

    /// A curve, its plot, and why it could not be saved.
    fn curve<'py>(
        &self,
        names: Names<'_, 'py>,
        wanted: Wanted,
        saving: Saving,
        forced: Forced,
        keywords: &Bound<'py, PyDict>,
    ) -> PyResult<(Drawn<'py>, String, Option<String>)> {
        let py = keywords.py();
        let budgets = wanted.budgets(&self.0)?;
        let (outcome, failure) = match saving {
            Some(saving) => {
                self.resume(forced, saving, keywords, |file, search| file.curve_or_unsaved(search, &budgets))?
            }
            None => (self.search(py, forced, keywords, move |search| search.curve(&budgets))?, None),
        };
        let (curve, stop) = outcome.into_parts();
        Ok((wanted::drawn(py, names, &curve, stop)?, plot(&curve), failure.as_ref().map(JobError::to_string)))
    }

    fn read_weights(&self, path: PathBuf) -> PyResult<wanted::Weighed> {
        wanted::read_weights(&self.0, path)
    }

    /// Short descriptions of parts, for [`Self::part`].
    fn split(
        &self,
        py: Python,
        count: usize,
        is_cover: bool,
        keywords: &Bound<PyDict>,
    ) -> PyResult<Vec<String>> {
        if !(1..=jobs::MAX_PARTS).contains(&count) {
            return Err(value_error(format!("the number of parts must be from 1 to {}", jobs::MAX_PARTS)));
        }
        let balance = if is_cover { Balance::Covers } else { Balance::Solutions };
        let problem = Arc::clone(&self.0);
        let parts = Call::new(Some(keywords))?
            .aside(py, move |settings| jobs::split(&problem, count, balance, settings))?;
        whole(py, parts)?.iter().map(|part| serde_json::to_string(part).map_err(value_error)).collect()
    }

    fn part(&self, py: Python, description: &str) -> PyResult<Self> {
        let part: Part = serde_json::from_str(description).map_err(value_error)?;
        self.run(py, None, move |problem, _| part.of(problem).into())
    }
}
