//! Whole runs of the command line.

use std::path::{Path, PathBuf};

use crate::runs::{a_million, hitdice, saved_cells, saved_win_rate, seconds, time};
use crate::support::{SKIRMISH_WINS, check, known};

/// A study as release 0.1.0 had it, so that one version's figures can be set beside another's.
pub fn released(name: &str, folder: &Path) -> PathBuf {
    let archive = std::fs::File::open("src/shard/released/0.1.0.zip").unwrap();
    let mut archive = zip::ZipArchive::new(archive).unwrap();
    let text = std::io::read_to_string(archive.by_name(&format!("scenarios/{name}.toml")).unwrap());
    let file = folder.join(format!("{name}.toml"));
    std::fs::write(&file, text.unwrap()).unwrap();
    file
}

pub fn shipped() -> Vec<PathBuf> {
    let mut files: Vec<_> =
        std::fs::read_dir("scenarios").unwrap().map(|file| file.unwrap().path()).collect();
    files.sort();
    files
}

/// Its speed as a share of the baseline's.
pub fn share_of_baseline(name: &str, wins: f64, folder: &Path) -> f64 {
    let out = folder.join(name);
    let taken = time(hitdice(known(name), "--fights 10000000 --threads 1", &out));
    check(saved_win_rate(&out), wins, 10_000_000);
    10.0 * a_million(10) / taken
}

/// Its time, in millions of the baseline's fights.
pub fn to_precision(name: &str, folder: &Path) -> f64 {
    let out = folder.join(name);
    let taken = time(hitdice(released(name, folder), "--precision 0.005 --threads 1", &out));
    for wins in saved_cells(&out).iter().map(|cell| &cell["metrics"]["win_rate"]) {
        let [low, high] = ["low", "high"].map(|end| wins[end].as_f64().unwrap());
        assert!(high - low <= 0.01, "{name} has an interval from {low} to {high}");
    }
    taken / a_million(5)
}

/// The time of a run with every file and chart, less that of its fights, in millions of the baseline's fights.
pub fn overhead(scenario: &Path, folder: &Path) -> f64 {
    let run = |fights: u64| {
        let out = tempfile::tempdir_in(folder).unwrap();
        time(hitdice(scenario, &format!("--fights {fights} --threads 1"), out.path()))
    };
    (2.0 * run(100) - run(200)) / a_million(1)
}

/// The speed of two threads against one.
pub fn two_threads(name: &str, fights: u64, folder: &Path) -> f64 {
    let (scenario, out) = (released(name, folder), folder.join(name));
    let [one, two] = [1, 2]
        .map(|threads| time(hitdice(&scenario, &format!("--fights {fights} --threads {threads}"), &out)));
    one / two
}

pub const UNEVEN: &str = "sweep = { 'party.Veteran.count' = '4..13', 'monsters.Orc.count' = '6..15', 'monsters.Orc.hd' = '1..10' }";

/// The speed of two threads against two processes, which is all that the machine has to give.
pub fn threads_against_processes(sweep: &str, fights: u64, folder: &Path) -> f64 {
    let file = folder.join("threads.toml");
    std::fs::write(&file, format!("{sweep}\n{}", std::fs::read_to_string(known("skirmish")).unwrap()))
        .unwrap();
    let run = |fights: u64, threads: u64, out: &str| {
        hitdice(&file, &format!("--fights {fights} --threads {threads} --no-charts"), &folder.join(out))
    };
    let apart = seconds(|| {
        let halves = ["first", "second"].map(|out| run(fights / 2, 1, out).spawn().unwrap());
        halves.into_iter().for_each(|mut half| assert!(half.wait().unwrap().success()));
    });
    let together = time(run(fights, 2, "both"));
    check(saved_win_rate(&folder.join("both")), SKIRMISH_WINS, fights);
    apart / together
}
