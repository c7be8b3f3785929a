//! One machine's share of a run, and the sum of all the shares.

mod file;
mod inputs;
mod released;

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::estimate::{Intervals, Results};
use crate::input::{Disk, Error, Result, World};
use crate::load::Precision;
use crate::report::answer;
use crate::tally::Tallies;
pub(crate) use file::Names;
pub(crate) use inputs::Inputs;

const MOST_SHARDS: u64 = 100_000;

/// Shard `index` of `count`, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Part {
    index: u64,
    count: u64,
}

impl FromStr for Part {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        let parse = |(index, count): (&str, &str)| {
            Some(Self { index: index.trim().parse().ok()?, count: count.trim().parse().ok()? })
        };
        let part = text.split_once('/').and_then(parse);
        part.filter(|part| (1..=part.count).contains(&part.index) && part.count <= MOST_SHARDS)
            .ok_or_else(|| format!("expected I/N, as in 3/8, with I from 1 to N and N at most {MOST_SHARDS}"))
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl Part {
    /// Its share of `fights` trials.
    pub fn trials(self, fights: u64) -> Range<u64> {
        let end = |index: u64| (u128::from(fights) * u128::from(index) / u128::from(self.count)) as u64;
        end(self.index - 1)..end(self.index)
    }

    /// It is the first shard that names the files in a report, and that carries its sample fights.
    pub fn is_first(self) -> bool {
        self.index == 1
    }

    pub fn stem(self) -> String {
        format!("shard-{}-of-{}", self.index, self.count)
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Shard {
    pub part: Part,
    /// It was stopped before its last trial.
    pub partial: bool,
    pub no_charts: bool,
    pub inputs: Inputs,
    /// Only the shards of hitdice 0.1.0 have none.
    pub names: Option<Names>,
    pub tallies: Tallies,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pilot: Option<Pilot>,
}

/// A run's precision, and the trials that its pilot gave each sweep point.
#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct Pilot {
    pub precision: Precision,
    pub sizes: Vec<u64>,
}

/// A whole run, added up from its shards.
pub(crate) struct Merged {
    pub results: Results,
    pub scenario: PathBuf,
    /// No shard was run for charts.
    pub no_charts: bool,
}

/// Adds up every shard in `folders`, if they make one whole run.
pub(crate) fn merge(folders: &[PathBuf]) -> Result<Merged> {
    let (build, Shard { inputs, names, tallies, no_charts, pilot, .. }) = add_up(folders)?;
    let results = match names {
        None => released::results(&inputs, &tallies)?,
        Some(names) => {
            let (mut results, legend) = names.into_outline()?;
            results.fill(&legend, &tallies, Intervals::new);
            answer::precision::remark(pilot.map(|it| it.precision), &mut results);
            results.background.provenance = (build != file::BUILD).then(|| another_build(&build));
            results
        }
    };
    Ok(Merged { results, scenario: inputs.scenario, no_charts })
}

fn another_build(build: &str) -> String {
    format!(
        "These fights were run by hitdice {build}, under its own rules. A new run may give other figures."
    )
}

/// The build that ran them, and their sum.
fn add_up(folders: &[PathBuf]) -> Result<(String, Shard)> {
    let mut paths = folders.iter().map(|it| shards_in(it)).collect::<Result<Vec<_>>>()?.concat().into_iter();
    let first = paths.next().ok_or_else(|| Error::input("there are no shards to merge"))?;
    let (build, mut whole) = file::read(&first)?;
    let mut seen = BTreeMap::from([(whole.part.index, first.clone())]);
    for path in paths {
        let (other_build, shard) = file::read(&path)?;
        let both = |other: &Path| format!("{} and {}", other.display(), path.display());
        if other_build != build {
            let message =
                format!("{} are from different builds of hitdice: {build} and {other_build}", both(&first));
            return Err(Error::input(message).help("run every shard with the same build"));
        }
        let split = || format!("one is shard {} and the other {}", whole.part, shard.part);
        let split = (shard.part.count != whole.part.count).then(split);
        if let Some(cause) = whole.inputs.difference(&shard.inputs).or(split) {
            let error = Error::input(format!("{} are from different runs: {cause}", both(&first)));
            return Err(error.help("give each run a folder of its own"));
        }
        // Sizes come from floating-point sums, in which two kinds of machine might differ.
        if shard.pilot != whole.pilot {
            let error =
                Error::input(format!("{} took different numbers of fights from their pilots", both(&first)));
            return Err(error.help("run every shard on one kind of machine, or with --fights"));
        }
        if let Some(twin) = seen.insert(shard.part.index, path.clone()) {
            return Err(Error::input(format!("shard {} is given twice: {}", shard.part, both(&twin))));
        }
        whole.tallies += &shard.tallies;
        whole.no_charts &= shard.no_charts;
        if shard.part.is_first() {
            (whole.inputs, whole.names) = (shard.inputs, shard.names);
        }
    }
    let count = whole.part.count;
    let missing: Vec<_> = (1..=count).filter(|index| !seen.contains_key(index)).collect();
    if missing.is_empty() {
        return Ok((build, whole));
    }
    let named: Vec<_> = missing.iter().take(20).map(|index| format!("{index}/{count}")).collect();
    let (verb, more) =
        (if missing.len() == 1 { "is" } else { "are" }, if missing.len() > 20 { ", ..." } else { "" });
    Err(Error::input(format!(
        "{} of the {count} shards {verb} missing: {}{more}",
        missing.len(),
        named.join(", ")
    )))
}

fn shards_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Disk.list(folder);
    paths.retain(|path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.starts_with("shard-") && name.ends_with(".json")
    });
    paths.sort();
    if paths.is_empty() {
        let cause = if folder.is_dir() { "holds no finished shard" } else { "is not a folder" };
        return Err(Error::input(format!("a shard is missing: {} {cause}", folder.display()))
            .help("give the folders that `hitdice run --shard I/N --out DIR` wrote"));
    }
    Ok(paths)
}
