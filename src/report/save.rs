//! Puts a run's files in a folder, replacing those of the run before.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::OutputFile;

/// Lists the files that the last run wrote: the only ones that may be removed.
const MANIFEST: &str = ".hitdice-files";

/// Writes `files` into `dir`. None is replaced until all have been written in full.
pub(crate) fn save(dir: &Path, files: &[OutputFile]) -> Result<(), String> {
    if let Some(file) = files.iter().find(|file| !is_plain(&file.name)) {
        return Err(format!("cannot write {:?}: it is not a plain file name", file.name));
    }
    if dir.exists() && !dir.is_dir() {
        return Err(format!("cannot write into {}: it is a file, not a folder", dir.display()));
    }
    fs::create_dir_all(dir).map_err(|error| failure("create the folder", dir, &error))?;

    let earlier = fs::read_to_string(dir.join(MANIFEST)).unwrap_or_default();
    let listing: String = files.iter().flat_map(|file| [&file.name, "\n"]).collect();
    let mut staged = Staged(Vec::new());
    for file in files {
        staged.write(dir, &file.name, &file.bytes)?;
    }
    staged.write(dir, MANIFEST, listing.as_bytes())?;
    staged.commit()?;

    let stale =
        |name: &&str| is_plain(name) && !files.iter().any(|file| file.name.eq_ignore_ascii_case(name));
    for path in earlier.lines().filter(stale).map(|name| dir.join(name)).filter(|path| path.is_file()) {
        fs::remove_file(&path).map_err(|error| failure("remove the earlier run's", &path, &error))?;
    }
    Ok(())
}

/// Whether `name` is a visible file directly inside the folder.
fn is_plain(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

fn failure(action: &str, path: &Path, error: &io::Error) -> String {
    format!("cannot {action} {}: {error}", path.display())
}

/// Temporary files and their destinations. Any not moved into place are removed on drop.
struct Staged(Vec<(PathBuf, PathBuf)>);

impl Staged {
    fn write(&mut self, dir: &Path, name: &str, bytes: &[u8]) -> Result<(), String> {
        let path = dir.join(name);
        if path.is_dir() {
            return Err(format!("cannot write {}: a folder has that name", path.display()));
        }
        let failed = |error| failure("write", &path, &error);
        // Creating afresh keeps clear of a run in progress and of one that was killed.
        let mut attempt = 0;
        let (temporary, mut file) = loop {
            let temporary = dir.join(format!(".{name}.{attempt}.tmp"));
            match fs::File::create_new(&temporary) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => attempt += 1,
                created => break (temporary, created.map_err(failed)?),
            }
        };
        self.0.push((temporary, path.clone()));
        file.write_all(bytes).map_err(failed)
    }

    fn commit(mut self) -> Result<(), String> {
        while let Some((temporary, path)) = self.0.first() {
            fs::rename(temporary, path).map_err(|error| failure("replace", path, &error))?;
            self.0.remove(0);
        }
        Ok(())
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        for (temporary, _) in &self.0 {
            // The failure that led here is the one worth reporting.
            let _ = fs::remove_file(temporary);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(dir: &Path, names: &[&str], content: &str) -> Result<(), String> {
        let file = |name: &&str| OutputFile { name: name.to_string(), bytes: content.into() };
        save(dir, &names.iter().map(file).collect::<Vec<_>>())
    }

    fn listing(dir: &Path) -> Vec<String> {
        let entries = fs::read_dir(dir).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    #[test]
    fn a_second_run_removes_its_own_stale_charts_and_nothing_else() {
        let root = tempfile::tempdir().unwrap();
        let dir = root.path().join("new/folder");
        run(&dir, &["summary.csv", "difference.svg"], "first").unwrap();
        fs::write(dir.join("mine.svg"), "").unwrap();
        run(&dir, &["summary.csv"], "second").unwrap();
        assert_eq!(listing(&dir), [MANIFEST, "mine.svg", "summary.csv"]);
        assert_eq!(fs::read_to_string(dir.join("summary.csv")).unwrap(), "second");
    }

    #[test]
    fn a_failed_run_leaves_the_earlier_one_whole() {
        let dir = tempfile::tempdir().unwrap();
        run(dir.path(), &["a.csv"], "first").unwrap();
        fs::create_dir(dir.path().join("b.csv")).unwrap();
        let error = run(dir.path(), &["a.csv", "b.csv"], "second").unwrap_err();
        assert!(error.ends_with("b.csv: a folder has that name"), "{error}");
        assert_eq!(listing(dir.path()), [MANIFEST, "a.csv", "b.csv"]);
        assert_eq!(fs::read_to_string(dir.path().join("a.csv")).unwrap(), "first");
    }

    #[test]
    fn neither_a_name_nor_the_manifest_reaches_outside_the_folder() {
        let root = tempfile::tempdir().unwrap();
        let dir = root.path().join("out");
        fs::create_dir(&dir).unwrap();
        fs::write(root.path().join("notes.txt"), "").unwrap();
        fs::write(dir.join(MANIFEST), "../notes.txt\n").unwrap();
        assert!(run(&dir, &["../a.csv"], "").is_err());
        run(&dir, &["a.csv"], "").unwrap();
        assert_eq!(listing(root.path()), ["notes.txt", "out"]);
    }
}
