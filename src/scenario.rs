//! The library's way in.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use crate::estimate::Results;
#[cfg(feature = "cli")]
use crate::input::Disk;
use crate::input::{Diagnostic, Error, World};
use crate::job::{self, Crew, Job};
use crate::load::{Documents, shipped::shipped};
use crate::parallel::on_threads;
use crate::run::Prepared;
use crate::{question, report};

/// A scenario, with any overrides, ready to run.
#[derive(Clone, Debug)]
pub struct Scenario {
    documents: Documents,
    threads: Option<usize>,
}

#[cfg(feature = "cli")]
impl Documents {
    /// Opens a file on the disk, or else the shipped study of that name.
    pub(crate) fn open(path: &Path) -> Result<Self, Error> {
        Self::open_in(Arc::new(Disk), path, shipped()?)
    }
}

impl Scenario {
    /// Reads a scenario file, or else the shipped study of that name.
    #[cfg(feature = "cli")]
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::open_in(Disk, path)
    }

    /// Like `open`, with every file taken from `world` and not from the disk.
    pub fn open_in(world: impl World + 'static, path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::new(Documents::open_in(Arc::new(world), path.as_ref(), shipped()?)?)
    }

    /// Reads a scenario from its text. `name` stands for the file in messages.
    pub fn from_toml(name: &str, text: &str) -> Result<Self, Error> {
        #[cfg(feature = "cli")]
        let world = Disk;
        #[cfg(not(feature = "cli"))]
        let world = crate::input::Files::new();
        Self::new(Documents::from_text_in(Arc::new(world), name, text)?)
    }

    fn new(documents: Documents) -> Result<Self, Error> {
        if documents.errors.any() {
            on_threads(Some(1), || Prepared::new(&documents))?;
        }
        Ok(Self { documents, threads: None })
    }

    /// Overrides a path with a value, as `--set PATH=VALUE` does. `fights`, `precision` and `seed` are paths too.
    pub fn set(mut self, path: &str, value: impl fmt::Display) -> Result<Self, Error> {
        self.documents.set("--set", &format!("{path}={value}"))?;
        Ok(self)
    }

    /// Runs on this many threads and not on one for each core. The results are the same.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Finds all the errors that do not follow from one another, or if there are none the warnings. It runs no fight.
    pub fn check(&self) -> Vec<Diagnostic> {
        match self.prepare() {
            Ok(prepared) => prepared.study.warnings_with(&prepared.plans.warnings),
            Err(error) => error.diagnostics().to_vec(),
        }
    }

    /// Checks the scenario and runs every cell of it.
    pub fn run(&self) -> Result<Results, Error> {
        let prepared = self.prepare()?;
        on_threads(self.threads, || {
            let mut results = job::answer(|crew| run(crew, prepared.clone()))?;
            results.background = prepared.background(None, &[], true);
            prepared.suggest_head_count(&mut results, &false.into());
            Ok(results)
        })
    }

    /// Works every cell out exactly, as `--exact` does. Only duels and small groups can be.
    pub fn run_exact(&self) -> Result<Results, Error> {
        let prepared = self.prepare()?;
        on_threads(self.threads, || job::answer(|crew| question::exact(crew, prepared)))
    }

    /// Checks and plans it, for a host that drives its own jobs. Not a part of the library's lasting surface.
    #[doc(hidden)]
    pub fn prepare(&self) -> Result<Arc<Prepared>, Error> {
        on_threads(self.threads, || Prepared::new(&self.documents).map(Arc::new))
    }
}

impl Prepared {
    /// Its run, for a driver that does this many stretches at once.
    pub fn start(self: Arc<Self>, workers: usize) -> Job<Results> {
        Job::new(workers, |crew| run(crew, self))
    }
}

/// A run, with its word on any precision.
pub(crate) async fn run(crew: Crew, prepared: Arc<Prepared>) -> Result<Results, Error> {
    let mut results = question::run(crew, prepared.clone()).await?;
    report::answer::precision::remark(prepared.study.precision(), &mut results);
    Ok(results)
}

#[cfg(feature = "cli")]
impl Results {
    /// Writes the files that `hitdice run` writes into a folder.
    pub fn save(&self, folder: impl AsRef<Path>) -> Result<(), Error> {
        report::files(self).and_then(|files| report::save(folder.as_ref(), &files)).map_err(Error::failure)
    }
}

/// The table and findings that `hitdice run` prints.
impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&report::text(self))
    }
}
