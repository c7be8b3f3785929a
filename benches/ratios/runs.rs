//! Running the command line, and timing it.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::support::{SKIRMISH_WINS, baseline, check};

pub fn seconds(work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    began.elapsed().as_secs_f64()
}

/// The seconds that the baseline takes for a million fights, just now.
pub fn a_million(millions: u64) -> f64 {
    let fights = millions * 1_000_000;
    seconds(|| check(baseline::win_rate(fights), SKIRMISH_WINS, fights)) / millions as f64
}

pub fn hitdice(scenario: impl AsRef<Path>, flags: &str, out: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hitdice"));
    command.arg("run").arg(scenario.as_ref()).args(flags.split(' ')).arg("--out").arg(out);
    command.stdout(Stdio::null()).stderr(Stdio::null());
    command
}

pub fn time(mut command: Command) -> f64 {
    seconds(|| assert!(command.status().unwrap().success(), "{command:?}"))
}

pub fn saved_cells(out: &Path) -> Vec<serde_json::Value> {
    let mut results: serde_json::Value =
        serde_json::from_slice(&std::fs::read(out.join("results.json")).unwrap()).unwrap();
    serde_json::from_value(results["cells"].take()).unwrap()
}

pub fn saved_win_rate(out: &Path) -> f64 {
    saved_cells(out)[0]["metrics"]["win_rate"]["value"].as_f64().unwrap()
}
