//! Runs the `hitdice` command in a folder of its own.

use std::collections::{BTreeMap, HashMap};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A small scenario that either side may win.
pub const DUEL: &str = r#"
title = "Duel"
fights = 101
party = [{ name = "Hero", hd = 2, weapon = { name = "blade", damage = "1d8", quality = 3 } }]
monsters = [{ name = "Orc", hd = 1, count = 2, attacks = [{ name = "axe", damage = "1d6" }] }]
variant = [{ name = "plain" }, { name = "keen", party.Hero.attack_bonus = 9 }]
"#;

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
        Outcome::of(&mut self.command(arguments))
    }

    /// What a command prints. It must neither fail nor warn.
    #[track_caller]
    pub fn succeed(&self, arguments: &[&str]) -> String {
        let outcome = self.hitdice(&[arguments, &["--quiet"]].concat());
        assert!(outcome.status == Some(0) && outcome.stderr.is_empty(), "{arguments:?}: {}", outcome.stderr);
        outcome.stdout
    }

    /// A command must be refused as bad input, in these words.
    #[track_caller]
    pub fn refuse(&self, arguments: &[&str], words: &[&str]) {
        let Outcome { status, stderr, .. } = self.hitdice(arguments);
        assert!(status == Some(2) && words.iter().all(|words| stderr.contains(words)), "{words:?}: {stderr}");
    }

    /// Runs a script that finds `hitdice` on its path.
    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> Outcome {
        let folder = Path::new(env!("CARGO_BIN_EXE_hitdice")).parent().unwrap();
        let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
        Outcome::of(Command::new("sh").args(["-c", script]).env("PATH", path).current_dir(self.0.path()))
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The visible files directly in a folder, by name.
    pub fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let paths = std::fs::read_dir(self.path(folder)).unwrap().map(|file| file.unwrap().path());
        let read = |path: PathBuf| Some((path.file_name()?.to_str()?.to_owned(), std::fs::read(&path).ok()?));
        paths.filter_map(read).filter(|(name, _)| !name.starts_with('.')).collect()
    }

    #[cfg(unix)]
    pub fn wait_for(&self, name: &str) {
        let began = std::time::Instant::now();
        while !self.path(name).exists() {
            assert!(began.elapsed().as_secs() < 60, "{name} never appeared");
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
    }

    pub fn is_root(&self) -> bool {
        #[cfg(unix)]
        return std::os::unix::fs::MetadataExt::uid(&self.0.path().metadata().unwrap()) == 0;
        #[cfg(not(unix))]
        false
    }
}

impl Outcome {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Outcome { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

/// The first of these programs that is installed. If none is, it says that the test is skipped.
pub fn on_path(names: &[&str]) -> Option<PathBuf> {
    let folders: Vec<_> = std::env::split_paths(&std::env::var_os("PATH")?).collect();
    let mut places = names.iter().flat_map(|name| folders.iter().map(move |folder| folder.join(name)));
    let found = places.find(|path| path.is_file());
    if found.is_none() {
        // Unlike `eprintln!`, this is shown although the test passes.
        let _ = writeln!(std::io::stderr(), "skipped a test: {} is not on PATH", names[0]);
    }
    found
}

#[cfg(unix)]
pub fn signal(name: &str, process: u32) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{name} {process}")]).status().unwrap().success());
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
