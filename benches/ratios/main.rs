//! Prints the table of docs/performance.md. Words after `--` pick the rows whose names hold them.

mod deeds;
mod instructions;
mod memory;
mod runs;
mod studies;
#[path = "../support/mod.rs"]
mod support;

use std::path::Path;
use std::process::Command;

use deeds::{copied_rule, crowd, per_deed};
use studies::{UNEVEN, overhead, released, share_of_baseline, shipped, threads_against_processes};
use support::{ARENA_WINS, SKIRMISH_WINS, baseline, known};

const REPEATS: usize = 5;

fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    // What must be measured from outside is done by a copy of this program.
    match &words[..] {
        [job, scenario, fights @ ..] if job == "peak-of" => {
            return memory::print_peak(scenario, fights.first());
        }
        [job, fights] if job == "baseline-of" => {
            return println!("{}", baseline::win_rate(fights.parse().unwrap()));
        }
        _ => {}
    }
    let (table, scratch) = (Table { words }, tempfile::tempdir().unwrap());
    println!("| Work | Measured | Aim |\n|---|---|---|");
    speed(&table, scratch.path());
    if instructions::can_be_counted() {
        counts(&table, scratch.path());
    } else {
        table.row("instructions", "", || "not counted: valgrind is missing".to_owned());
    }
    whole_studies(&table, scratch.path());
    if cfg!(target_os = "linux") {
        peaks(&table, scratch.path());
    }
    if table.wants("workbench") {
        workbench();
    }
}

struct Table {
    words: Vec<String>,
}

impl Table {
    fn wants(&self, work: &str) -> bool {
        self.words.is_empty() || self.words.iter().any(|word| work.contains(word))
    }

    fn row(&self, work: &str, aim: &str, measure: impl FnOnce() -> String) {
        if self.wants(work) {
            println!("| {work} | {} | {aim} |", measure());
        }
    }

    /// The two sides of each ratio are timed in turn.
    fn ratio(&self, work: &str, aim: &str, ratio: impl Fn() -> f64) {
        self.row(work, aim, || {
            let [least, .., median, _, most] = sorted(ratio);
            format!("{median:.2} ({least:.2} to {most:.2})")
        });
    }
}

fn sorted(ratio: impl Fn() -> f64) -> [f64; REPEATS] {
    let mut ratios = std::array::from_fn(|_| ratio());
    ratios.sort_by(f64::total_cmp);
    ratios
}

/// The figure of each shipped study, from the greatest.
fn of_each_study(measure: impl Fn(&Path) -> f64) -> Vec<(f64, String)> {
    let name = |file: &Path| file.file_stem().unwrap().display().to_string();
    let mut figures: Vec<_> = shipped().iter().map(|file| (measure(file), name(file))).collect();
    figures.sort_by(|a, b| b.0.total_cmp(&a.0));
    figures
}

fn speed(table: &Table, folder: &Path) {
    table.ratio("the baseline: millions of fights a second", "", || 1.0 / runs::a_million(10));
    for (name, wins, aim) in [("skirmish", SKIRMISH_WINS, "0.5 or more"), ("arena-group-4v6", ARENA_WINS, "")]
    {
        let work = format!("`{name}`, a whole `run` of 10 million fights: speed against the baseline");
        table.ratio(&work, aim, || share_of_baseline(name, wins, folder));
    }
    table.ratio("`skirmish-rules`: time an attack, against `skirmish`", "2 or less", || {
        per_deed(&known("skirmish-rules"), 1_000_000)
    });
    table.ratio("`dungeon-party`: time an attack or spell, against `skirmish`", "5 or less", || {
        per_deed("dungeon-party", 30_000)
    });
    table.ratio("a user's copy of `wear`: time against the shipped rule", "1", copied_rule);
    table.ratio("1,000 against 1,000: time an attack, against 100 against 100", "about 1", || {
        crowd(1_000) / crowd(100)
    });
}

fn counts(table: &Table, folder: &Path) {
    table.row("instructions a fight: the baseline", "", || {
        format!("{:.0}", instructions::of_baseline(folder))
    });
    table.row("instructions a fight: `skirmish`", "", || {
        format!("{:.0}", instructions::of_study(known("skirmish"), 100_000, folder))
    });
    for (name, trial, fights, aim) in [
        ("werewolf", "fight", 2_000, 23_350),
        ("dungeon-party", "fight", 2_000, 23_300),
        ("undead", "fight", 2_000, 35_350),
        ("finchbox", "series", 200, 1_370_000),
    ] {
        table.row(&format!("instructions a {trial}: `{name}`"), &format!("{aim} or less"), || {
            format!("{:.0}", instructions::of_study(released(name, folder), fights, folder))
        });
    }
}

fn whole_studies(table: &Table, folder: &Path) {
    for (name, aim) in [("werewolf", 8), ("dodge-caps", 5), ("undead", 8)] {
        let work = format!("`{name}`, a whole `run --precision 0.005`: time in millions of baseline fights");
        table.ratio(&work, &format!("{aim} or less"), || studies::to_precision(name, folder));
    }
    table.row("loading, planning and writing a shipped study, likewise", "0.7 or less", || {
        let medians = of_each_study(|file| sorted(|| overhead(file, folder))[REPEATS / 2]);
        let told = medians.iter().map(|(ratio, name)| format!("`{name}` {ratio:.2}"));
        told.collect::<Vec<_>>().join(", ")
    });
    for (name, fights) in [("werewolf", 100_000), ("finchbox", 3_000)] {
        let work = format!("two threads against one: a whole `run` of `{name}`");
        table.ratio(&work, "", || studies::two_threads(name, fights, folder));
    }
    for (cells, sweep, fights) in [("one cell", "", 10_000_000), ("1,000 uneven cells", UNEVEN, 4_000)] {
        let work = format!("two threads against two processes: {cells}");
        table.ratio(&work, "0.9 or more", || threads_against_processes(sweep, fights, folder));
    }
}

fn peaks(table: &Table, folder: &Path) {
    table.row("memory: the shipped studies", "under 100 MB", || {
        let peaks = of_each_study(|file| memory::peak(file, None));
        let [(most, largest), .., (least, _)] = &peaks[..] else { unreachable!() };
        format!("{least:.0} to {most:.0} MB (`{largest}`)")
    });
    table.row("memory: `skirmish`, at 1 million fights and at 100 million", "the same", || {
        let [few, many] =
            [1_000_000, 100_000_000].map(|fights| memory::peak(known("skirmish"), Some(fights)));
        format!("{few:.0} MB; {many:.0} MB")
    });
    for (name, text) in memory::LARGE {
        table.row(&format!("memory: {name}"), "under 300 MB", || {
            let file = folder.join("large.toml");
            std::fs::write(&file, text).unwrap();
            format!("{:.0} MB", memory::peak(file, Some(1)))
        });
    }
}

/// The page's own benchmark prints its rows.
fn workbench() {
    if !Path::new("web/dist/hitdice.html").exists() {
        return println!("| the workbench | not measured: `web/build` must make it first | |");
    }
    let mut npm = Command::new("npm");
    npm.args(["run", "--silent", "bench"]).current_dir("web").env("HITDICE", env!("CARGO_BIN_EXE_hitdice"));
    let output = npm.output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{printed}");
    printed.lines().filter(|line| line.starts_with("| ")).for_each(|row| println!("{row}"));
}
