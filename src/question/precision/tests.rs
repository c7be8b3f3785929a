use super::*;
use crate::job::answer;
use crate::load::Documents;
use crate::parallel::on_threads;
use crate::question::{run, sharpen};

/// One blow each way, and any hit kills. The party strikes first, and hits AAC 13 on 8 of 20 rolls.
/// With +3 it hits on 11.
const DUEL: &str = r#"
    combat = { initiative = "party-first", max_rounds = 1 }
    party = [{ name = "A", hp = 1, attack_bonus = 0, attacks = [{ damage = 1 }] }]
    monsters = [{ name = "B", hp = 1, aac = 13, attacks = [{ damage = 1 }] }]
    variant = [{ name = "plain" }, { name = "keen", party.A.attack_bonus = 3 }]
"#;
/// One blow of 1d8, which hits AAC 13 on 8 rolls of 20, and AAC 20 on 1.
const BLOW: &str = r#"
    combat = { initiative = "party-first", max_rounds = 1 }
    party = [{ name = "A", hp = 1, attack_bonus = 0, attacks = [{ damage = "1d8" }] }]
    monsters = [{ name = "B", hp = 12, attacks = [] }]
"#;

/// `exact` has the headline of each cell, and then of each comparison.
fn assert_coverage(text: &str, exact: &[f64], run: impl Fn(Arc<Prepared>) -> Result<Results> + Send) {
    const SEEDS: u64 = 1_000;
    let covered = on_threads(Some(1), move || {
        let mut prepared = Arc::new(Prepared::new(&Documents::from_text("study", text)?)?);
        let mut covered = vec![0; exact.len()];
        for seed in 0..SEEDS {
            Arc::get_mut(&mut prepared).unwrap().study.seed = seed;
            let results = run(prepared.clone())?;
            let levels = results.cells.iter().map(|cell| &cell.metrics);
            let figures = levels.chain(results.comparisons.iter().map(|it| &it.differences));
            for ((count, figures), exact) in covered.iter_mut().zip(figures).zip(exact) {
                let Estimate { low, high, .. } = figures[results.headline.index()];
                *count += u64::from((low..=high).contains(exact));
            }
        }
        Ok(covered)
    });
    let covered = covered.unwrap();
    assert!(covered.iter().all(|count| (930..=970).contains(count)), "{covered:?} of {SEEDS}");
}

#[test]
fn intervals_cover_the_exact_value_95_times_in_100() {
    assert_coverage(DUEL, &[0.4, 0.55, 0.15], |prepared| {
        Ok(prepared.results(&prepared.fight(0..500, &false.into())?))
    });
}

#[test]
fn intervals_sized_by_a_pilot_keep_their_coverage() {
    assert_coverage(&format!("precision = 0.028{DUEL}"), &[0.4, 0.55, 0.15], |prepared| {
        let results = answer(|crew| run(crew, prepared))?;
        // A rate of 0.55 needs 1.96² × 0.55 × 0.45 / 0.028² = 1,213 fights.
        assert!(widest(&results) <= 0.028 && (1_213..1_600).contains(&results.trials));
        Ok(results)
    });
}

#[test]
fn points_of_unlike_sizes_keep_their_coverage_even_of_a_rare_event() {
    let text =
        format!("precision = 0.015{BLOW}sweep.'monsters.B.aac, monsters.B.hp' = [[13, 1], [20, 1], [20, 8]]");
    assert_coverage(&text, &[0.4, 0.05, 0.05 / 8.0, 0.05 - 0.4, 0.05 / 8.0 - 0.05], |prepared| {
        let results = answer(|crew| run(crew, prepared))?;
        // The last step needs 1.96² × 0.044 × 0.956 / 0.015² = 715 fights, and the first 4,098.
        assert!(widest(&results) <= 0.015 && 2 * results.fewest_trials() < results.trials);
        Ok(results)
    });
}

#[test]
fn a_run_that_chooses_its_own_precision_keeps_its_coverage() {
    let text = format!(
        "{BLOW}sweep.'monsters.B.aac' = [13, 19, 20]\nmetrics.left = 'total(all_monsters, it.hp)'\nreport.metric = 'left'"
    );
    let [first, second, third] = [0.4, 0.1, 0.05].map(|hits| 12.0 - hits * 4.5);
    assert_coverage(&text, &[first, second, third, second - first, third - second], |prepared| {
        let results = answer(|crew| sharpen(crew, prepared, Arc::default()))?;
        // A hundredth of the greatest mean is 0.12, for which the first step needs 1.96² × 6.96 / 0.12² = 1,857 fights.
        assert!(widest(&results) <= 0.12 && results.fewest_trials() == FEWEST && results.trials < 3_000);
        Ok(results)
    });
}

#[test]
fn a_point_that_the_pilot_gave_too_few_is_enlarged_to_the_figures_of_a_longer_run() {
    // A pilot often sees none of the 1 in 1,000 that make all of the first step's spread.
    let text = format!(
        "precision = 0.1{BLOW}sweep.'monsters.B.aac' = [20, 13]\nreport.metric = 'prize'
        rules.luck = true\ndefine.luck.on_round_start = 'if self is party and d1000 == 1 {{ self.aac = 300 }}'
        metrics.prize = 'total(all_party, it.aac)'"
    );
    let mut prepared = Arc::new(Prepared::new(&Documents::from_text("study", &text).unwrap()).unwrap());
    let (precision, mut enlarged) = (prepared.study.precision().unwrap(), 0);
    for seed in 0..10 {
        Arc::get_mut(&mut prepared).unwrap().study.seed = seed;
        let own = prepared.clone();
        let sizes = answer(|crew| async move { precision.pilot(&crew, &own).await }).unwrap().unwrap();
        let results = answer(|crew| run(crew, prepared.clone())).unwrap();
        let fewest = results.fewest_trials();
        let plain = prepared.results(&prepared.fight(0..fewest, &false.into()).unwrap());
        assert!(widest(&results) <= 0.1);
        assert_eq!(results.comparisons[0].differences, plain.comparisons[0].differences);
        enlarged += usize::from(sizes.iter().all(|size| *size < fewest));
    }
    assert!(enlarged > 0);
}
