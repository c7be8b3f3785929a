//! The answers in tests/known, which come from other programs.

use std::collections::BTreeMap;
use std::path::Path;

use hitdice::{Results, Scenario};

use crate::support::{Desk, Row, rows};

const FIGHTS: f64 = 50_000.0;

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

/// Each scenario with its rows.
fn expected(keep: impl Fn(&Row) -> bool) -> Vec<(Scenario, Vec<Row>)> {
    let mut cases: BTreeMap<String, Vec<Row>> = BTreeMap::new();
    for row in rows(Path::new("tests/known/expected.csv")).into_iter().filter(keep) {
        cases.entry(row["case"].clone()).or_default().push(row);
    }
    assert!(cases.len() >= 5);
    let open = |case| Scenario::open(format!("tests/known/{case}.toml")).unwrap();
    cases.into_iter().map(|(case, rows)| (open(case), rows)).collect()
}

fn figure(results: &Results, row: &Row) -> f64 {
    let mut cells = results.cells().filter(|cell| {
        let mut point = row["point"].split(';').filter_map(|part| part.split_once('='));
        cell.variant() == row["variant"] && point.all(|(path, value)| cell.swept(path) == Some(value))
    });
    cells.next().unwrap().estimate(&row["metric"]).unwrap().value
}

#[test]
fn sampling_finds_the_known_answers() {
    for (scenario, rows) in expected(|_| true) {
        let results = scenario.set("fights", FIGHTS).unwrap().run().unwrap();
        for row in rows {
            let theirs = row["sample"].parse().unwrap_or(f64::INFINITY);
            let error = number(&row, "sd") * (1.0 / FIGHTS + 1.0 / theirs).sqrt();
            let found = figure(&results, &row);
            assert!((found - number(&row, "value")).abs() <= 4.5 * error + 5.0 / FIGHTS, "{found}: {row:?}");
        }
    }
}

#[test]
fn solving_finds_the_exact_answers_to_six_places() {
    for (scenario, rows) in expected(|row| row["sample"].is_empty()) {
        let results = scenario.run_exact().unwrap();
        for row in rows {
            let found = figure(&results, &row);
            assert!((found - number(&row, "value")).abs() < 1e-6, "{found}: {row:?}");
        }
    }
}

#[test]
fn weapons_last_as_long_as_they_should() {
    let (desk, fights) = (Desk::new(), 20_000.0);
    let scenario = std::path::absolute("tests/known/weapon-life.toml").unwrap();
    desk.succeed(&["run", scenario.to_str().unwrap(), "--fights", "20000", "--no-charts", "--out", "out"]);
    let curves = rows(&desk.path("out/survival.csv"));
    for known in rows(Path::new("tests/known/weapon-life.csv")) {
        let fits = |row: &&Row| {
            [&row["party.Fighter.weapon.quality"], &row["at"]] == [&known["quality"], &known["attacks"]]
                && [&row["item"], &row["unit"]] == ["weapon", "attacks"]
        };
        let (found, share) =
            (number(curves.iter().find(fits).unwrap(), "surviving"), number(&known, "surviving"));
        let error = (share * (1.0 - share) / fights).sqrt();
        assert!((found - share).abs() <= 4.5 * error + 5.0 / fights, "{found}: {known:?}");
    }
}
