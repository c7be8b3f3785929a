//! Runs the `hitdice` command in a folder of its own.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Desk(tempfile::TempDir);

pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub type Row = HashMap<String, String>;

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hitdice"));
        command.args(arguments).current_dir(self.0.path());
        command
    }

    pub fn hitdice(&self, arguments: &[&str]) -> Outcome {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Outcome { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

pub fn rows(path: &Path) -> Vec<Row> {
    let mut reader = csv::Reader::from_path(path).unwrap();
    let header = reader.headers().unwrap().clone();
    let row = |record: csv::StringRecord| {
        header.iter().zip(&record).map(|(name, value)| (name.into(), value.into())).collect()
    };
    reader.records().map(|record| row(record.unwrap())).collect()
}

/// The TOML files in a folder of the project, in order.
pub fn toml_files(folder: &str) -> Vec<PathBuf> {
    let files =
        std::fs::read_dir(folder).unwrap().map(|file| std::path::absolute(file.unwrap().path()).unwrap());
    let mut files: Vec<_> = files.filter(|path| path.extension().is_some_and(|end| end == "toml")).collect();
    files.sort();
    files
}
