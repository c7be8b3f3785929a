//! One machine's share of a run: its tallies, saved with the inputs that they came from.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::input::disk::{self, Files};
use crate::input::{Error, Result};
use crate::load::{Documents, shipped};
use crate::report::OutputFile;
use crate::tally::Tallies;

/// Goes up whenever the layout or the meaning of a saved shard changes.
const FORMAT: u32 = 1;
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

    pub fn stem(self) -> String {
        format!("shard-{}-of-{}", self.index, self.count)
    }
}

/// All that a run read.
#[derive(Serialize, Deserialize)]
pub(crate) struct Inputs {
    scenario: PathBuf,
    /// Each override, as its flag and `PATH=VALUE`.
    overrides: Vec<(String, String)>,
    files: BTreeMap<PathBuf, Content>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(untagged)]
enum Content {
    Text(String),
    Bytes(Vec<u8>),
}

impl Inputs {
    pub fn new(documents: &Documents, files: Files) -> Self {
        let content =
            |bytes| String::from_utf8(bytes).map_or_else(|it| Content::Bytes(it.into_bytes()), Content::Text);
        let files = files.into_iter().map(|(path, bytes)| (path, content(bytes))).collect();
        Self { scenario: documents.path.clone(), overrides: documents.overrides.clone(), files }
    }

    /// Opens the scenario again from these copies, and does `work` with it.
    pub fn reopen<T>(&self, work: impl FnOnce(Documents) -> Result<T>) -> Result<T> {
        let bytes = |content: &Content| match content {
            Content::Text(text) => text.clone().into_bytes(),
            Content::Bytes(bytes) => bytes.clone(),
        };
        disk::restoring(self.files.iter().map(|(path, it)| (path.clone(), bytes(it))).collect(), || {
            let mut documents = Documents::open(&self.scenario)?;
            self.overrides.iter().try_for_each(|(flag, setting)| documents.set(flag, setting))?;
            work(documents)
        })
    }

    /// What differs, if anything. Each machine may keep the same files in a folder of its own.
    fn difference(&self, other: &Self) -> Option<String> {
        let [ours, theirs] = [self, other].map(|inputs| {
            let mut files: Vec<_> = inputs.files.iter().map(|(path, it)| (path.file_name(), it)).collect();
            files.sort();
            files
        });
        let odd = ours.iter().chain(&theirs).find(|file| !(ours.contains(file) && theirs.contains(file)));
        let settings =
            [self, other].map(|it| it.overrides.iter().map(|it| it.1.as_str()).collect::<Vec<_>>());
        if self.scenario.file_stem() != other.scenario.file_stem() {
            Some(format!("one ran {} and the other {}", self.scenario.display(), other.scenario.display()))
        } else if let Some((name, _)) = odd {
            Some(format!("{} is not the same in both", name.unwrap_or_default().display()))
        } else {
            let [ours, theirs] = settings.each_ref().map(|it| it.join(", "));
            (settings[0] != settings[1]).then(|| format!("one set [{ours}] and the other [{theirs}]"))
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Shard {
    pub part: Part,
    /// It was stopped before its last trial.
    pub partial: bool,
    pub no_charts: bool,
    pub inputs: Inputs,
    pub tallies: Tallies,
}

/// A shard's file. Without the shard, it is what every format has in common.
#[derive(Serialize, Deserialize)]
struct Saved<S> {
    format: u32,
    hitdice: String,
    checksum: u32,
    shard: S,
}

/// Two builds of one version differ if their built-in rules or data do.
fn version() -> String {
    format!("{}+{:08x}", env!("CARGO_PKG_VERSION"), shipped::checksum())
}

impl Shard {
    pub fn file(&self) -> Result<OutputFile> {
        let saved = Saved { format: FORMAT, hitdice: version(), checksum: self.checksum()?, shard: self };
        Ok(OutputFile { name: format!("{}.json", self.part.stem()), bytes: to_json(&saved)? })
    }

    fn checksum(&self) -> Result<u32> {
        Ok(crc32fast::hash(&to_json(self)?))
    }

    fn read(path: &Path) -> Result<Self> {
        let refusal = |cause: String| Error::input(format!("cannot merge {}: {cause}", path.display()));
        let damaged = |cause: &dyn fmt::Display| {
            refusal(format!("it is damaged ({cause})")).help("run that shard again")
        };
        let bytes = std::fs::read(path).map_err(|cause| refusal(cause.to_string()))?;
        let head: Saved<serde::de::IgnoredAny> = serde_json::from_slice(&bytes).map_err(|it| damaged(&it))?;
        let same_build = "run every shard, and the merge, with the same build of hitdice";
        if head.format != FORMAT {
            let cause = format!("it is in format {}, and this hitdice reads format {FORMAT}", head.format);
            return Err(refusal(cause).help(same_build));
        }
        if head.hitdice != version() {
            let cause = format!("it was run by hitdice {}, and this is {}", head.hitdice, version());
            return Err(refusal(cause).help(same_build));
        }
        let Saved::<Self> { shard, .. } = serde_json::from_slice(&bytes).map_err(|it| damaged(&it))?;
        if shard.checksum()? != head.checksum {
            return Err(damaged(&"its checksum is wrong"));
        }
        if shard.partial {
            return Err(refusal("it is partial".into()).help(format!("run --shard {} again", shard.part)));
        }
        Ok(shard)
    }

    /// Adds up every shard in `folders`, if they make one whole run. The inputs are the first shard's.
    pub fn merge(folders: &[PathBuf]) -> Result<Self> {
        let mut paths =
            folders.iter().map(|it| shards_in(it)).collect::<Result<Vec<_>>>()?.concat().into_iter();
        let first = paths.next().ok_or_else(|| Error::input("there are no shards to merge"))?;
        let mut whole = Self::read(&first)?;
        let mut seen = BTreeMap::from([(whole.part.index, first.clone())]);
        for path in paths {
            let shard = Self::read(&path)?;
            let both = |other: &Path| format!("{} and {}", other.display(), path.display());
            let split = || format!("one is shard {} and the other {}", whole.part, shard.part);
            let split = (shard.part.count != whole.part.count).then(split);
            if let Some(cause) = whole.inputs.difference(&shard.inputs).or(split) {
                return Err(Error::input(format!("{} are from different runs: {cause}", both(&first))));
            }
            if let Some(twin) = seen.insert(shard.part.index, path.clone()) {
                return Err(Error::input(format!("shard {} is given twice: {}", shard.part, both(&twin))));
            }
            whole.tallies += &shard.tallies;
            whole.no_charts &= shard.no_charts;
            if shard.part.index == 1 {
                whole.inputs = shard.inputs;
            }
        }
        let count = whole.part.count;
        let missing: Vec<_> = (1..=count).filter(|index| !seen.contains_key(index)).collect();
        if missing.is_empty() {
            return Ok(whole);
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
}

fn to_json(value: &impl Serialize) -> Result<Vec<u8>> {
    serde_json::to_vec(value).map_err(|cause| Error::failure(format!("cannot save the shard: {cause}")))
}

fn shards_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = disk::list(folder);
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
