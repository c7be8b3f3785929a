//! Every look at the user's files, so that a shard can keep those it read and `merge` can read them again.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) type Files = BTreeMap<PathBuf, Vec<u8>>;

enum Disk {
    Real,
    Recording(Files),
    Restored(Files),
}

/// Only a command changes it, and a process runs one command.
fn disk() -> MutexGuard<'static, Disk> {
    static DISK: Mutex<Disk> = Mutex::new(Disk::Real);
    DISK.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Does `work`, and gives the files that it read.
pub(crate) fn recording<T>(work: impl FnOnce() -> T) -> (T, Files) {
    *disk() = Disk::Recording(Files::new());
    let done = work();
    match std::mem::replace(&mut *disk(), Disk::Real) {
        Disk::Recording(files) => (done, files),
        _ => (done, Files::new()),
    }
}

/// Does `work` as if there were no files but these.
pub(crate) fn restoring<T>(files: Files, work: impl FnOnce() -> T) -> T {
    *disk() = Disk::Restored(files);
    let done = work();
    *disk() = Disk::Real;
    done
}

pub(crate) fn is_file(path: &Path) -> bool {
    match &*disk() {
        Disk::Restored(files) => files.contains_key(path),
        _ => path.exists() && !path.is_dir(),
    }
}

pub(crate) fn list(folder: &Path) -> Vec<PathBuf> {
    match &*disk() {
        Disk::Restored(files) => files.keys().filter(|path| path.parent() == Some(folder)).cloned().collect(),
        _ => std::fs::read_dir(folder).into_iter().flatten().flatten().map(|file| file.path()).collect(),
    }
}

/// At most `most` bytes of a file.
pub(super) fn read(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    if let Disk::Restored(files) = &*disk() {
        return files.get(path).cloned().ok_or(io::ErrorKind::NotFound.into());
    }
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(most).read_to_end(&mut bytes)?;
    if let Disk::Recording(files) = &mut *disk() {
        files.insert(path.to_owned(), bytes.clone());
    }
    Ok(bytes)
}
