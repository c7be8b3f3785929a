//! The instructions that one more fight takes, by callgrind. Unlike a time, they do not depend on the machine's load.

use std::path::Path;
use std::process::Command;

use crate::runs::{hitdice, saved_cells};

pub fn can_be_counted() -> bool {
    Command::new("valgrind").arg("--version").output().is_ok()
}

fn count(command: &Command, folder: &Path) -> f64 {
    let (mut valgrind, file) = (Command::new("valgrind"), folder.join("callgrind.out"));
    valgrind.arg("--tool=callgrind").arg(format!("--callgrind-out-file={}", file.display()));
    assert!(valgrind.arg(command.get_program()).args(command.get_args()).output().unwrap().status.success());
    let counts = std::fs::read_to_string(file).unwrap();
    counts.lines().find_map(|line| line.strip_prefix("totals: ")).unwrap().parse().unwrap()
}

fn one_more(fights: u64, folder: &Path, command: impl Fn(u64) -> Command) -> f64 {
    (count(&command(2 * fights), folder) - count(&command(fights), folder)) / fights as f64
}

/// The mean over a study's cells.
pub fn of_study(scenario: impl AsRef<Path>, fights: u64, folder: &Path) -> f64 {
    let out = folder.join("counted");
    let run = |fights| hitdice(&scenario, &format!("--fights {fights} --threads 1 --no-charts"), &out);
    one_more(fights, folder, run) / saved_cells(&out).len() as f64
}

pub fn of_baseline(folder: &Path) -> f64 {
    one_more(100_000, folder, |fights| {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args(["baseline-of", &fights.to_string()]);
        command
    })
}
