//! `run --precision`: as many fights as make every headline interval narrow enough.

use crate::estimate::{Estimate, Results};
use crate::input::{Error, Result};
use crate::report::{number, words};
use crate::run::{Control, Prepared};

/// The pilot's trials lie far beyond any run's, so the size of a run says nothing of its own luck.
const PILOT_START: u64 = 1 << 62;
const PILOT: u64 = 2_000;
/// A pilot is enlarged to one part in this many of the run, which sizes rare events better.
const PILOT_SHARE: u64 = 25;
const CEILING: u64 = 20_000_000;
const FEWEST: u64 = 1_000;
/// Makes it unusual for a run to fall short because its pilot happened to vary little.
const MARGIN: f64 = 1.1;

#[derive(Clone, Copy)]
pub(crate) struct Precision {
    /// The most that an interval may reach on either side of its figure, in the headline's own units.
    reach: f64,
    ceiling: u64,
}

impl Precision {
    pub fn new(reach: f64, ceiling: Option<u64>) -> Self {
        Self { reach, ceiling: ceiling.unwrap_or(CEILING) }
    }

    /// The flags of `run` that ask for it.
    pub fn flags(self) -> Vec<String> {
        let ceiling = (self.ceiling != CEILING).then(|| format!("--max-fights={}", self.ceiling));
        [format!("--precision={}", self.reach)].into_iter().chain(ceiling).collect()
    }

    /// `sized` is told how many trials the run will have in all, whenever that changes.
    pub fn run(self, prepared: &Prepared, control: Control<'_>, sized: impl Fn(u64)) -> Result<Results> {
        let unwatched = Control { progress: &|_| {}, ..control };
        let mut pilot = prepared.tally(PILOT_START..PILOT_START + PILOT.min(self.ceiling), unwatched)?;
        let larger = self.trials(&prepared.results(&pilot)) / PILOT_SHARE;
        if larger > pilot.trials {
            pilot += &prepared.tally(PILOT_START + pilot.trials..PILOT_START + larger, unwatched)?;
        }
        let mut wanted = self.trials(&prepared.results(&pilot));
        sized(wanted);
        let mut tallies = prepared.tally(0..wanted, control)?;
        loop {
            let mut results = prepared.results(&tallies);
            results.planned = Some(wanted).filter(|wanted| tallies.trials < *wanted);
            if results.planned.is_some() || widest(&results) <= self.reach || wanted == self.ceiling {
                self.account(&mut results);
                return Ok(results);
            }
            wanted = self.trials(&results);
            sized(wanted);
            tallies += &prepared.tally(tallies.trials..wanted, control)?;
        }
    }

    fn needed(self, results: &Results) -> u64 {
        (results.trials as f64 * (widest(results) / self.reach).powi(2) * MARGIN) as u64
    }

    fn trials(self, results: &Results) -> u64 {
        (self.needed(results).min(self.ceiling).div_ceil(100) * 100).max(FEWEST).min(self.ceiling)
    }

    fn account(self, results: &mut Results) {
        let (reached, asked) = (widest(results), self.reach);
        let fights = format!("{} {}", number::grouped(results.trials), words::trials(results));
        if reached <= asked {
            let reach = if results.headline.is_rate() {
                format!("{:?} points", (asked * 1e9).round() / 1e7)
            } else {
                asked.to_string()
            };
            let measure = words::metric(results, results.headline);
            results.remarks.push(format!(
                "{fights} put every interval for the {measure}, and for its differences, within ±{reach}."
            ));
            return;
        }
        let decimals = (1.0 - reached.min(1.0).log10().floor()) as usize;
        let shortfall = format!(
            "after {fights} the widest interval is ±{}, not ±{asked}",
            number::decimal(reached, decimals)
        );
        results.remarks.push(format!("The precision asked for was not reached: {shortfall}."));
        let mut warning = Error::input(shortfall);
        if results.trials == self.ceiling && reached.is_finite() {
            let needed = number::grouped(self.needed(results));
            warning = warning.help(format!("that takes about {needed}: raise --max-fights, or ask for less"));
        }
        results.warnings.push(warning.as_warning());
    }
}

/// The furthest that a headline's or a difference's interval reaches. A drill's headline is its curves.
fn widest(results: &Results) -> f64 {
    let headline = results.headline.index();
    let levels = results.cells.iter().map(|cell| cell.metrics[headline]);
    let curves = results.cells.iter().filter(|cell| cell.drill).flat_map(|cell| &cell.curves);
    let surviving = curves.flat_map(|curve| &curve.steps).map(|step| step.surviving);
    let differences = results.comparisons.iter().map(|comparison| comparison.differences[headline]);
    let reach = |it: Estimate| (it.high - it.value).max(it.value - it.low);
    levels.chain(surviving).chain(differences).map(reach).fold(0.0, f64::max)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::load::Documents;
    use crate::run::on_threads;

    /// One blow each way, and any hit kills. The party strikes first, and hits AAC 13 on 8 of 20 rolls.
    /// With +3 it hits on 11.
    const DUEL: &str = r#"
        combat = { initiative = "party-first", max_rounds = 1 }
        party = [{ name = "A", hp = 1, attack_bonus = 0, attacks = [{ damage = 1 }] }]
        monsters = [{ name = "B", hp = 1, aac = 13, attacks = [{ damage = 1 }] }]
        variant = [{ name = "plain" }, { name = "keen", party.A.attack_bonus = 3 }]
    "#;

    fn assert_coverage(run: impl Fn(&Prepared) -> Result<Results> + Send) {
        const SEEDS: u64 = 1_000;
        let covered = on_threads(Some(1), move || {
            let mut prepared = Prepared::new(&Documents::from_text("duel", DUEL)?)?;
            let mut covered = [0; 3];
            for seed in 0..SEEDS {
                prepared.study.seed = seed;
                let results = run(&prepared)?;
                let figures = [
                    results.cells[0].metrics[0],
                    results.cells[1].metrics[0],
                    results.comparisons[0].differences[0],
                ];
                for ((count, figure), exact) in covered.iter_mut().zip(figures).zip([0.4, 0.55, 0.15]) {
                    *count += u64::from(figure.low <= exact && exact <= figure.high);
                }
            }
            Ok(covered)
        });
        let covered = covered.unwrap();
        assert!(covered.iter().all(|count| (930..=970).contains(count)), "{covered:?} of {SEEDS}");
    }

    #[test]
    fn intervals_cover_the_exact_value_95_times_in_100() {
        assert_coverage(|prepared| Ok(prepared.results(&prepared.tally(0..500, Control::NONE)?)));
    }

    #[test]
    fn intervals_sized_by_a_pilot_keep_their_coverage() {
        assert_coverage(|prepared| {
            let results =
                Precision { reach: 0.028, ceiling: 100_000 }.run(prepared, Control::NONE, |_| {})?;
            // A rate of 0.55 needs 1.96² × 0.55 × 0.45 / 0.028² = 1,213 fights.
            assert!(widest(&results) <= 0.028 && (1_213..1_600).contains(&results.trials));
            Ok(results)
        });
    }
}
