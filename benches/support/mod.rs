//! What the benchmarks share.

pub mod baseline;

use hitdice::Scenario;

/// From tests/known/expected.csv.
pub const SKIRMISH_WINS: f64 = 0.54514;
pub const ARENA_WINS: f64 = 0.11128;

pub fn known(name: &str) -> String {
    format!("tests/known/{name}.toml")
}

/// The first cell's win rate, on one thread.
pub fn win_rate(scenario: &Scenario, fights: u64) -> f64 {
    let results = scenario.clone().set("fights", fights).unwrap().threads(1).run().unwrap();
    results.cells().next().unwrap().estimate("win_rate").unwrap().value
}

/// A fast wrong answer is no result. `expected` is itself taken to come from as many fights, or a million.
pub fn check(found: f64, expected: f64, fights: u64) {
    let error = (expected * (1.0 - expected) * 2.0 / fights.min(1_000_000) as f64).sqrt();
    assert!((found - expected).abs() <= 4.5 * error, "a win rate of {found}, not {expected}");
}
