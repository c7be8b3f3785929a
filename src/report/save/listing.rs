//! The record of which files hitdice wrote, by name and checksum.

use std::collections::BTreeSet;
use std::path::Path;
use std::{fmt, fs};

use crate::report::OutputFile;

const PARTIAL: &str = "# partial";

pub(super) struct SavedFiles {
    pub partial: bool,
    files: BTreeSet<(String, u32)>,
}

impl SavedFiles {
    pub fn of(files: &[OutputFile], partial: bool) -> Self {
        Self { partial, files: files.iter().map(|file| (file.name.clone(), checksum(&file.bytes))).collect() }
    }

    pub fn parse(text: &str) -> Self {
        let file = |line: &str| {
            let (sum, name) = line.split_once(' ').filter(|(_, name)| is_plain(name))?;
            Some((name.to_owned(), u32::from_str_radix(sum, 16).ok()?))
        };
        Self {
            partial: text.lines().any(|line| line == PARTIAL),
            files: text.lines().filter_map(file).collect(),
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|(name, _)| name.as_str())
    }

    /// Whether the file of that name is there, and as it was written.
    pub fn vouches_for(&self, dir: &Path, name: &str) -> bool {
        let path = dir.join(name);
        self.names().any(|listed| listed == name)
            && path.symlink_metadata().is_ok_and(|found| found.is_file())
            && fs::read(path).is_ok_and(|bytes| self.files.contains(&(name.to_owned(), checksum(&bytes))))
    }
}

impl fmt::Display for SavedFiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.partial {
            writeln!(f, "{PARTIAL}")?;
        }
        self.files.iter().try_for_each(|(name, sum)| writeln!(f, "{sum:08x} {name}"))
    }
}

/// Carriage returns are left out, since git adds them when it checks text out on Windows.
fn checksum(bytes: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    let mut start = 0;
    for end in memchr::memchr_iter(b'\r', bytes).chain([bytes.len()]) {
        hasher.update(&bytes[start..end]);
        start = end + 1;
    }
    hasher.finalize()
}

/// Whether `name` is a visible file directly inside the folder.
pub(super) fn is_plain(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}
