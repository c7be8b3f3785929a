//! A run to a precision: at each sweep point, as many fights as make every headline interval narrow enough.

use std::sync::Arc;

use crate::estimate::{Estimate, Results};
use crate::input::Result;
use crate::job::{Crew, stopped};
use crate::limits;
use crate::load::Precision;
use crate::run::{Prepared, Trials};
use crate::tally::Tallies;

const CEILING: u64 = 20_000_000;
/// Every sweep point has this many, so they are fought before the pilot, and there are soon results to show.
const FEWEST: u64 = 1_000;
/// The pilot's trials lie far beyond any run's, so the size of a run says nothing of its own luck.
const PILOT_START: u64 = 1 << 62;
const FIRST_PILOT: u64 = 500;
/// A pilot is enlarged to one part in this many of the run, which sizes rare events better.
const PILOT_SHARE: u64 = 25;
const LARGEST_PILOT: u64 = 40_000;
/// Makes it unusual for a run to fall short because its pilot happened to vary little.
const MARGIN: f64 = 1.1;
/// The pilot is least sure of the points that need few, so each also gets one part in this many of the greatest.
const SPARE: u64 = 16;

/// How far the widest interval of some results was to reach, and how far it does.
pub(crate) struct Attained {
    pub asked: f64,
    pub reached: f64,
    /// The trials that it takes, if they can be told.
    pub needed: Option<u64>,
    pub met_ceiling: bool,
}

impl Precision {
    /// It only cuts a run short, and has no other bearing on the sizes. So a run that was stopped is the whole of
    /// one with a lower ceiling.
    pub fn ceiling(self) -> u64 {
        self.max_fights.unwrap_or(CEILING)
    }

    pub fn attained(self, results: &Results) -> Attained {
        let reached = widest(results);
        let needed =
            (reached.is_finite() && results.planned.is_none()).then(|| greatest(&self.needs(results)));
        Attained { asked: self.reach, reached, needed, met_ceiling: results.trials >= self.ceiling() }
    }

    /// Goes on from the tallies of `first_look`. If it is stopped, the results are those of its first trials.
    pub(super) async fn run(
        self,
        crew: &Crew,
        prepared: &Arc<Prepared>,
        mut tallies: Tallies,
    ) -> Result<Results> {
        let mut results = prepared.results(&tallies);
        let Some(mut sizes) = self.pilot(crew, prepared).await? else {
            let likely = greatest(&self.sizes(&results)).min(self.ceiling());
            return Ok(Results { planned: Some(likely), ..results });
        };
        loop {
            // A point can be enlarged only as it ends, while its new trials can still be paired with its neighbours'.
            let (done, needs) = (tallies.trials, self.needs(&results));
            for (point, reach, _) in reaches(&results) {
                if sizes[point] == done && reach > self.reach {
                    sizes[point] = rounded(needs[point]).min(self.ceiling());
                }
            }
            let Some(stage) = stage(&sizes, done) else { return Ok(results) };
            crew.expect(greatest(&sizes) - done);
            let end = stage.range.end;
            tallies = crew.tally(prepared, tallies, stage).await?;
            results = prepared.results(&tallies);
            if tallies.trials < end {
                return Ok(Results { planned: Some(greatest(&sizes)), ..results });
            }
        }
    }

    /// The trials for each sweep point, or `None` if the job is stopped.
    pub(super) async fn pilot(self, crew: &Crew, prepared: &Arc<Prepared>) -> Result<Option<Vec<u64>>> {
        let (crew, ceiling) = (crew.unseen(), self.ceiling());
        let all_at_ceiling = || Ok(Some(vec![ceiling; prepared.study.points()]));
        if ceiling <= FEWEST {
            return all_at_ceiling();
        }
        let Some(first) = extend_pilot(&crew, prepared, Tallies::default(), FIRST_PILOT).await? else {
            return Ok(None);
        };
        let likely = greatest(&self.sizes(&prepared.results(&first)));
        let larger = (likely / PILOT_SHARE).min(LARGEST_PILOT);
        // No point gets fewer than the pilot, which therefore need never be larger than the run.
        if ceiling <= larger {
            return all_at_ceiling();
        }
        let Some(pilot) = extend_pilot(&crew, prepared, first, larger).await? else { return Ok(None) };
        let sizes = self.sizes(&prepared.results(&pilot)).into_iter();
        Ok(Some(sizes.map(|size| size.max(rounded(larger)).min(ceiling)).collect()))
    }

    /// Roughly the trials that the neediest sweep point takes.
    pub(super) async fn most_needed(self, crew: &Crew, prepared: &Arc<Prepared>) -> Result<u64> {
        let pilot = extend_pilot(&crew.aside(), prepared, Tallies::default(), FIRST_PILOT).await?;
        Ok(greatest(&self.sizes(&prepared.results(&pilot.ok_or_else(stopped)?))).min(self.ceiling()))
    }

    /// By sweep point.
    fn needs(self, results: &Results) -> Vec<u64> {
        let mut needs = vec![0; results.cells.len() / results.variants.len()];
        for (point, reach, trials) in reaches(results) {
            needs[point] = needs[point].max((trials as f64 * (reach / self.reach).powi(2) * MARGIN) as u64);
        }
        needs
    }

    fn sizes(self, results: &Results) -> Vec<u64> {
        let needs = self.needs(results);
        let most = greatest(&needs);
        needs
            .into_iter()
            .map(|need| rounded(need.saturating_add(most.min(CEILING) / SPARE).min(most)))
            .collect()
    }
}

/// The trials that a run begins with, whatever its precision.
pub(super) async fn first_look(crew: &Crew, prepared: &Arc<Prepared>, ceiling: u64) -> Result<Tallies> {
    let tallies = crew.tally(prepared, Tallies::default(), (0..FEWEST.min(ceiling)).into()).await?;
    if tallies.trials == 0 { Err(stopped()) } else { Ok(tallies) }
}

async fn extend_pilot(
    crew: &Crew,
    prepared: &Arc<Prepared>,
    pilot: Tallies,
    size: u64,
) -> Result<Option<Tallies>> {
    let more = PILOT_START + pilot.trials..PILOT_START + size.max(pilot.trials);
    Ok(Some(crew.tally(prepared, pilot, more.into()).await?).filter(|pilot| pilot.trials >= size))
}

/// Up by at most a part in 32, so that a sweep of many points has few different sizes.
fn rounded(trials: u64) -> u64 {
    let trials = trials.clamp(FEWEST, limits::FIGHTS as u64);
    trials.next_multiple_of(100 * (trials / 6_400 + 1).next_power_of_two())
}

fn greatest(sizes: &[u64]) -> u64 {
    sizes.iter().copied().max().unwrap_or(0)
}

/// The trials from `done` until another sweep point has its size. Each has the first trials, so any two share all
/// those of the smaller.
pub(super) fn stage(sizes: &[u64], done: u64) -> Option<Trials> {
    let range = done..sizes.iter().copied().filter(|size| *size > done).min()?;
    let points: Vec<_> = sizes.iter().map(|size| *size > done).collect();
    Some(Trials { range, points: points.contains(&false).then_some(points) })
}

/// How far each headline's and each difference's interval reaches, with a sweep point that it rests on and its trials.
/// A drill's headline is its curves.
fn reaches(results: &Results) -> Vec<(usize, f64, u64)> {
    let (headline, points) = (results.headline.index(), results.cells.len() / results.variants.len());
    let reach = |it: Estimate| (it.high - it.value).max(it.value - it.low);
    let trials = |cell: usize| results.trials_of(&results.cells[cell]);
    let levels = results.cells.iter().enumerate().map(|(index, cell)| {
        let steps = cell.curves.iter().filter(|_| cell.drill).flat_map(|curve| &curve.steps);
        let widest = steps.map(|step| reach(step.surviving)).fold(reach(cell.metrics[headline]), f64::max);
        (index % points, widest, trials(index))
    });
    let differences = results.comparisons.iter().flat_map(|it| {
        let shared = trials(it.cell).min(trials(it.rival));
        [it.cell, it.rival].map(|cell| (cell % points, reach(it.differences[headline]), shared))
    });
    levels.chain(differences).collect()
}

fn widest(results: &Results) -> f64 {
    reaches(results).into_iter().map(|(_, reach, _)| reach).fold(0.0, f64::max)
}

#[cfg(test)]
mod tests;
