//! Peak resident memory on two threads, as Linux counts it.

use std::path::Path;
use std::process::Command;

use hitdice::Scenario;

pub const LARGE: [(&str, &str); 3] = [
    (
        "2,000 cells of a classed party",
        "party = [{ class = 'fighter' }, { class = 'cleric' }, { class = 'thief' }, { class = 'magic-user' }]
         monsters = [{ kind = 'orc' }, { kind = 'ogre' }]
         sweep = { 'party.*.level' = '1..10', 'monsters.Orc.count' = '1..10', 'monsters.Ogre.count' = '0..19' }",
    ),
    (
        "5,000 a side in 1,000 cells",
        "party = [{ name = 'A', hd = 1, weapon = 'long sword', count = 5000 }]
         monsters = [{ kind = 'orc', count = 5000 }]
         sweep = { 'party.A.hd' = '1..10', 'monsters.Orc.hp' = '1..100' }",
    ),
    (
        "a drill of 100,000 rounds, with its sample fight",
        "party = [{ name = 'A', hd = 1, weapon = 'long sword', count = 50 }]
         monsters = [{ kind = 'orc', count = 50 }]
         combat = { drill = true, max_rounds = 100000 }
         rules.wear = true",
    ),
];

/// In MB. Each run has a process of its own.
pub fn peak(scenario: impl AsRef<Path>, fights: Option<u64>) -> f64 {
    let mut command = Command::new(std::env::current_exe().unwrap());
    let output = command.arg("peak-of").arg(scenario.as_ref()).args(fights.map(|it| it.to_string())).output();
    String::from_utf8(output.unwrap().stdout).unwrap().trim().parse::<f64>().unwrap() / 1024.0
}

/// Runs and saves a scenario, and prints this process's peak memory in kB.
pub fn print_peak(scenario: &str, fights: Option<&String>) {
    let scenario =
        fights.iter().fold(Scenario::open(scenario).unwrap(), |it, fights| it.set("fights", fights).unwrap());
    scenario.threads(2).run().unwrap().save(tempfile::tempdir().unwrap()).unwrap();
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    println!("{}", peak.trim_end_matches("kB"));
}
