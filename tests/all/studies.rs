//! The shipped studies, and the results of them that are kept in output/.

use std::path::Path;

use crate::support::{Desk, Row, rows, toml_files};

#[test]
fn every_study_runs_with_no_warning_from_any_folder() {
    let desk = Desk::new();
    for path in toml_files("scenarios") {
        let name = path.file_stem().unwrap().to_str().unwrap();
        desk.succeed(&["run", name, "--fights", "200", "--no-charts"]);
        assert_eq!(rows(&desk.path(&format!("output/{name}/summary.csv")))[0]["fights"], "200");
    }
}

/// The standard error that an interval stands for.
fn error(row: &Row, low: &str, high: &str) -> f64 {
    (row[high].parse::<f64>().unwrap() - row[low].parse::<f64>().unwrap()) / 2.0 / 1.96
}

#[test]
fn the_kept_results_agree_with_a_fresh_run_on_other_dice() {
    let desk = Desk::new();
    for study in ["werewolf", "dodge-caps", "weapon-survival", "save-or-die"] {
        desk.succeed(&["run", study, "--fights", "3000", "--seed", "2", "--no-charts", "--out", study]);
        let both =
            |file: &str| [Path::new("output").join(study), desk.path(study)].map(|it| rows(&it.join(file)));
        let agree = |kept: &Row, fresh: &Row, [column, low, high]: [&str; 3]| {
            let gap = kept[column].parse::<f64>().unwrap() - fresh[column].parse::<f64>().unwrap();
            let noise = error(kept, low, high).hypot(error(fresh, low, high));
            assert!(gap.abs() <= 5.0 * noise + 1e-6, "{study}, {column}:\n{kept:?}\n{fresh:?}");
        };
        let [kept, fresh] = both("summary.csv");
        assert_eq!(kept.len(), fresh.len(), "{study}");
        for (kept, fresh) in kept.iter().zip(&fresh) {
            for column in fresh.keys().filter_map(|column| column.strip_suffix("_low")) {
                agree(kept, fresh, [column, &format!("{column}_low"), &format!("{column}_high")]);
            }
        }
        // A curve's length depends on the longest life seen, so its rows are matched by what they are about.
        let about = |row: &Row| -> std::collections::BTreeMap<String, String> {
            let figures = ["surviving", "low", "high", "ruined", "ended"];
            row.clone().into_iter().filter(|(column, _)| !figures.contains(&column.as_str())).collect()
        };
        let [kept, fresh] = both("survival.csv");
        let kept: std::collections::HashMap<_, _> = kept.iter().map(|row| (about(row), row)).collect();
        for fresh in fresh.iter().filter(|row| ["5", "20"].contains(&row["at"].as_str())) {
            agree(kept[&about(fresh)], fresh, ["surviving", "low", "high"]);
        }
    }
}
