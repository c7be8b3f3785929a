//! Tests of whole reports.

use super::fixture::{self, axis, curve, gallery, study};
use super::*;
use crate::estimate::{Comparison, Metric};

/// The printed report with its wrapping and padding undone.
fn prose(results: &Results) -> String {
    words::clean(&text(results))
}

fn assert_says(results: &Results, phrase: &str) {
    assert!(prose(results).contains(phrase), "{phrase:?} is not in:\n{}", text(results));
}

fn sheet(results: &Results, name: &str) -> Vec<String> {
    let file = sheets::files(results).unwrap().into_iter().find(|file| file.name == name).unwrap();
    String::from_utf8(file.bytes).unwrap().lines().map(String::from).collect()
}

pub(super) fn chart_names(results: &Results) -> String {
    chart::all(&StudyView::new(results)).into_iter().map(|chart| chart.name).collect::<Vec<_>>().join(" ")
}

pub(super) fn chart_text(results: &Results, name: &str) -> String {
    let chart = chart::all(&StudyView::new(results)).into_iter().find(|chart| chart.name == name).unwrap();
    chart.canvas.text_boxes().iter().map(|text| text.0).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_printed_report_keeps_to_its_width_and_holds_no_control_characters() {
    for (name, results) in gallery() {
        for line in text(&results).lines() {
            assert!(words::columns(line) <= COLUMNS as f64, "{name}: {line}");
            assert!(!line.contains(char::is_control), "{name}: {line}");
        }
    }
}

#[test]
fn a_long_table_is_thinned_and_the_sample_is_stated() {
    assert_says(
        &fixture::duel(),
        "10,000 fights for each result, seed 1, 95% intervals. Assumes: side initiative;",
    );
    let dodge = fixture::dodge_caps();
    assert_says(
        &dodge,
        "36 of 168 rows are shown: those where move dodge cap is 1, 4 or 99, and where party Move is 9, 18 or 27.",
    );
}

#[test]
fn stalemates_get_a_column_only_where_they_occur() {
    let mut duel = fixture::duel();
    assert!(!prose(&duel).contains("stalemate"));
    duel.cells[2].metrics[Metric::Stalemate.index()] = fixture::rate(0.01, 1e4);
    assert_says(&duel, "stalemate");
}

#[test]
fn a_median_life_is_given_only_where_few_ended_first() {
    let wear = fixture::weapon_survival();
    assert_says(
        &wear,
        "With “drill”, the median life of Fighter's weapon is 10 attacks at Fighter weapon quality 1,",
    );
    assert_says(&wear, "With “real fights”, Fighter's weapon ends up ruined 87% of the time");
    assert!(!prose(&wear).contains("“drill”, the chance"));
    assert!(chart_text(&wear, "survival-weapon-fights").contains("real fights: ended first"));
}

#[test]
fn a_drill_of_one_fight_is_not_charted_by_the_fight() {
    let mut wear = fixture::weapon_survival();
    assert!(chart_text(&wear, "survival-weapon-fights").contains("drill"));
    let curves = wear.cells.iter_mut().filter(|cell| cell.drill).flat_map(|cell| &mut cell.curves);
    curves.filter(|curve| curve.unit == "fights").for_each(|curve| curve.steps.truncate(2));
    assert!(!chart_text(&wear, "survival-weapon-fights").contains("drill"));
}

#[test]
fn a_curve_that_stops_early_is_not_ranked_above_a_median() {
    let mut results = study(&["base"], vec![axis("series.outings", [1, 30])], 100, |_, _| 0.0);
    results.series = true;
    for (cell, last) in results.cells.iter_mut().zip([1, 30]) {
        cell.curves = vec![curve("weapon", "fights", last, 0.2, 0.0)];
    }
    assert_says(&results, "Fighter's weapon ends up ruined");
}

#[test]
fn a_drill_reports_a_measure_of_the_user_s_own_and_no_outcome() {
    let mut results = study(&["drill"], vec![], 100, |_, _| 0.0);
    let (column, words) = ("dents".into(), "dents".into());
    results.extras.push(crate::estimate::Extra {
        column,
        words,
        rate: false,
        scale: 1.0,
        signed: true,
        measure: None,
    });
    results.headline = Metric::Extra { index: 0, rate: false };
    results.cells[0].drill = true;
    results.cells[0].metrics.push(fixture::rate(0.25, 1e6));
    assert_says(&results, "The mean of “dents” is 0.25");
    assert!(!prose(&results).contains("TPK"));

    results.cells[0].metrics[results.headline.index()] = fixture::mean(-5.5, 1e6);
    assert!(chart_text(&results, "metric").contains("-6 -5 -4"), "the axis reaches below zero");
}

#[test]
fn the_end_of_a_drill_is_not_drawn_as_a_cliff() {
    let mut results = study(&["drill"], vec![], 100, |_, _| 0.0);
    let mut wear = curve("weapon", "attacks", 10, 0.02, 0.0);
    // All that outlast the last attack leave the curve at the step after it.
    let mut cliff = wear.steps[10];
    (cliff.ended, cliff.surviving.value) = (cliff.surviving.value, 0.0);
    wear.steps.push(cliff);
    (results.cells[0].drill, results.cells[0].curves) = (true, vec![wear]);
    assert_eq!(chart_names(&results), "survival-weapon-attacks");
    assert!(!chart_text(&results, "survival-weapon-attacks").contains("Ended"));
}

#[test]
fn levels_are_told_as_the_share_who_reach_each_from_the_first() {
    let mut results = study(&["base"], vec![], 100, |_, _| 0.0);
    let mut career = curve("self", "levels", 6, 0.0, 0.0);
    for (step, reached) in career.steps.iter_mut().zip([1.0, 1.0, 1.0, 1.0, 0.5, 0.25, 0.1]) {
        (step.surviving, step.ruined) = (fixture::rate(reached, 100.0), 1.0 - reached);
    }
    career.first = 3;
    (results.series, results.cells[0].curves) = (true, vec![career]);
    assert_says(
        &results,
        "level 4 is 50% for Fighter; that of reaching level 5 is 25% for Fighter; that of reaching level 6 is 10%",
    );
    let chart = chart_text(&results, "survival-self-levels");
    assert!(chart.contains("in B/X. 3 4 5 6 0%"), "{chart}");
}

#[test]
fn exact_figures_have_no_intervals_and_may_be_certain() {
    let mut results = study(&["a", "b"], vec![], 1000, |variant, _| [0.0, 30.0][variant]);
    results.exact = true;
    let cells = results.cells.iter_mut().flat_map(|cell| &mut cell.metrics);
    for estimate in cells.chain(&mut results.comparisons[0].differences) {
        (estimate.low, estimate.high) = (estimate.value, estimate.value);
    }
    assert_says(&results, "by 50.0 points, from 50.0% with “a” to 100.0%.");
    assert!(!prose(&results).contains("interval"));
}

#[test]
fn every_file_s_name_is_foreseen() {
    for (_, results) in gallery() {
        for chart in chart::all(&StudyView::new(&results)) {
            assert!(may_write(&results, &format!("{}.png", chart.name), true), "{}", chart.name);
        }
        assert!(!may_write(&results, "mine.png", true));
    }
}

#[test]
fn csv_text_is_guarded_from_spreadsheets_and_numbers_are_not() {
    let axes = vec![axis("party.*.attack_bonus", [-1]), axis("party.*.hd", ["-1d4"])];
    let results = study(&["=SUM(A1)", "+1, sword"], axes, 100, |variant, _| -(variant as f64));
    let summary = sheet(&results, "summary.csv");
    assert!(summary[0].starts_with("variant,party.*.attack_bonus,party.*.hd,fights,win_rate,win_rate_low,"));
    assert!(summary[1].starts_with("'=SUM(A1),-1,'-1d4,100,0.500000,") && summary[1].contains(",fight,"));
    let comparison = &sheet(&results, "comparison.csv")[1];
    assert_eq!(comparison, "\"'+1, sword\",-1,'-1d4,baseline,win_rate,-0.230000,-0.330000,-0.130000");
}

#[test]
fn a_comparison_along_the_sweep_is_against_its_paths() {
    let mut results = fixture::weapon_survival();
    results.comparisons = vec![Comparison { axis: Some(0), ..results.comparisons[1].clone() }];
    let against = "real fights,2,4,\"party.Fighter.weapon.quality, party.Fighter.armor.quality\",win_rate,";
    assert!(sheet(&results, "comparison.csv")[1].starts_with(against));
}

#[test]
fn every_row_has_every_cause_and_an_empty_sheet_keeps_its_header() {
    let mut duel = fixture::duel();
    duel.cells[1].combatants[0].deaths_by_cause = vec![("fire".into(), 0.25)];
    let combatants = sheet(&duel, "combatants.csv");
    assert!(combatants[0].ends_with(",killed_by_damage,killed_by_poison,killed_by_defeat,killed_by_fire"));
    assert!(combatants[2].ends_with(",0.000000,0.000000,0.000000,0.250000"));
    let header = "variant,side,combatant,item,unit,at,surviving,low,high,ruined,ended";
    assert_eq!(sheet(&duel, "survival.csv"), [header]);
    let rules = ["by the book,wear,changes,1.500000", "by the book,wear,notches,0.250000"];
    assert_eq!(sheet(&duel, "rules.csv")[1..3], rules);
}

#[test]
fn charts_follow_the_data() {
    let deaths = "deaths-by-count deaths-by-cause";
    assert_eq!(chart_names(&fixture::save_or_die()), format!("mean_deaths difference {deaths}"));
    let grid = "win_rate win_rate-lines difference difference-lines";
    assert_eq!(chart_names(&fixture::dodge_caps()), format!("{grid} {deaths}"));
    let bloodless_twins = study(&["a", "b"], vec![], 100, |_, _| 30.0);
    assert_eq!(chart_names(&bloodless_twins), "win_rate");
}

#[test]
fn a_chart_says_which_slice_of_a_sweep_it_shows() {
    assert!(chart_text(&fixture::dodge_caps(), "deaths-by-cause").contains("by cause, at move dodge cap 3"));
}

#[test]
fn no_text_on_any_chart_is_clipped_or_overlaps() {
    for (name, results) in gallery() {
        for chart in [StudyView::new(&results), StudyView::narrow(&results)].iter().flat_map(chart::all) {
            let (boxes, name) = (chart.canvas.text_boxes(), format!("{name}/{}", chart.name));
            for (index, (text, from, to)) in boxes.iter().enumerate() {
                let inside = from.0 >= 0.0
                    && from.1 >= 0.0
                    && to.0 <= chart.canvas.width()
                    && to.1 <= chart.canvas.bottom;
                assert!(inside, "{name}: {text:?} is clipped");
                for (other, start, end) in &boxes[..index] {
                    let apart = to.0 <= start.0 || end.0 <= from.0 || to.1 <= start.1 || end.1 <= from.1;
                    assert!(apart, "{name}: {text:?} overlaps {other:?}");
                }
            }
        }
    }
}

#[test]
fn every_shape_of_results_gives_sound_files() {
    for (name, results) in gallery() {
        for file in files(&results).unwrap() {
            if file.name.ends_with(".png") {
                let mut reader = png::Decoder::new(std::io::Cursor::new(file.bytes)).read_info().unwrap();
                reader.next_frame(&mut vec![0; reader.output_buffer_size().unwrap()]).unwrap();
            } else if file.name.ends_with(".svg") {
                let svg = String::from_utf8(file.bytes).unwrap();
                assert!(svg.starts_with("<svg width=\"900\"") && svg.ends_with("</svg>\n"), "{name}");
                assert!(
                    !svg.contains(|c: char| c.is_control() && c != '\n') && !svg.contains("<long>"),
                    "{name}"
                );
            }
        }
    }
}

#[test]
fn files_are_the_same_at_any_thread_count() {
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| files(&fixture::werewolf()).unwrap())
    });
    assert!(one == three);
}

/// For judging changes by eye: `cargo test --lib gallery -- --ignored`.
#[test]
#[ignore = "writes files to look at"]
fn the_gallery_is_written_under_target() {
    for (name, results) in gallery() {
        let mut files = files(&results).unwrap();
        files.push(OutputFile { name: "report.txt".into(), bytes: text(&results).into() });
        save(&std::path::Path::new("target/gallery").join(name), &files).unwrap();
    }
}
