//! The library's way in.

use std::fmt;
use std::path::Path;

use crate::estimate::Results;
use crate::input::Error;
use crate::load::Documents;
use crate::report;
use crate::run::{Control, Prepared, on_threads};

/// A scenario, with any overrides, ready to run.
#[derive(Clone, Debug)]
pub struct Scenario {
    documents: Documents,
    threads: Option<usize>,
}

impl Scenario {
    /// Reads a scenario file, or else the shipped study of that name.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self { documents: Documents::open(path.as_ref())?, threads: None })
    }

    /// Reads a scenario from its text. `name` stands for the file in messages.
    pub fn from_toml(name: &str, text: &str) -> Result<Self, Error> {
        Ok(Self { documents: Documents::from_text(name, text)?, threads: None })
    }

    /// Overrides a path with a value, as `--set PATH=VALUE` does. `fights` and `seed` are paths too.
    pub fn set(mut self, path: &str, value: impl fmt::Display) -> Result<Self, Error> {
        self.documents.set("--set", &format!("{path}={value}"))?;
        Ok(self)
    }

    /// Runs on this many threads and not on one for each core. The results are the same.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Checks the scenario and runs every cell of it.
    pub fn run(&self) -> Result<Results, Error> {
        on_threads(self.threads, || {
            let prepared = Prepared::new(&self.documents)?;
            let mut results = prepared.run(Control::NONE)?;
            prepared.annotate(&mut results, &[], true);
            Ok(results)
        })
    }

    /// Works every cell out exactly, as `--exact` does. Only duels and small groups can be.
    pub fn run_exact(&self) -> Result<Results, Error> {
        on_threads(self.threads, || Prepared::new(&self.documents)?.solve())
    }
}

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
