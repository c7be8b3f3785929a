//! Measures one metric of one cell, with no more fights than it takes to place it.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::PIECE;
use crate::estimate::{Estimate, Intervals, Metric};
use crate::input::Result;
use crate::job::Crew;
use crate::run::Prepared;
use crate::tally::{Moments, fight_trials};

/// The trials that every probe gets, and the fewest in a stretch.
pub(super) const GLANCE: u64 = 250;
/// The most trials of one cell that are asked for, or remembered, at once.
const HELD: u64 = 1 << 20;

/// One cell's metric, trial by trial.
#[derive(Clone)]
pub(super) struct Gauge {
    pub prepared: Arc<Prepared>,
    pub metric: Metric,
    pub cell: usize,
}

/// `trials` in at most this many stretches.
fn split(trials: Range<u64>, ways: usize) -> impl Iterator<Item = Range<u64>> {
    let length = (trials.end - trials.start).div_ceil(ways as u64).max(GLANCE);
    trials.clone().step_by(length as usize).map(move |start| start..trials.end.min(start + length))
}

impl Gauge {
    fn values(&self, trials: Range<u64>, stop: &AtomicBool) -> Result<Vec<i64>> {
        let Self { prepared, cell, metric } = self;
        let (plan, mut columns, mut values) = (&prepared.plan(*cell), Vec::new(), Vec::new());
        for start in trials.clone().step_by(PIECE as usize) {
            let length = (trials.end - start).min(PIECE);
            fight_trials(plan, prepared.study.seed, start..start + length, stop, &mut columns, |_| {})
                .map_err(|mishap| prepared.blame(mishap, *cell))?;
            values.extend(columns.iter().skip(metric.index() * length as usize).take(length as usize));
        }
        Ok(values)
    }

    /// Fights its first trials once, for all the probes that are compared with it.
    pub async fn into_rival(self, crew: &Crew, trials: u64) -> Result<Arc<Rival>> {
        let (mut asked, mut known) = (Vec::new(), Vec::new());
        for stretch in split(0..trials.min(HELD), crew.workers) {
            let gauge = self.clone();
            asked.push(crew.ask(move |stop| gauge.values(stretch, stop)));
        }
        for values in asked {
            known.extend(values.result().await?);
        }
        Ok(Arc::new(Rival { gauge: self, known }))
    }
}

pub(super) struct Rival {
    gauge: Gauge,
    known: Vec<i64>,
}

/// A cell's metric, or how far it lies from a rival's trial by trial.
#[derive(Clone)]
pub(super) struct Probe {
    gauge: Gauge,
    rival: Option<Arc<Rival>>,
    /// Of its own values, of the rival's, and of their differences.
    moments: [Moments; 3],
    pub trials: u64,
}

impl Probe {
    pub fn new(gauge: Gauge, rival: Option<&Arc<Rival>>) -> Self {
        Self { gauge, rival: rival.cloned(), moments: Default::default(), trials: 0 }
    }

    pub fn estimate(&self) -> Estimate {
        let (outline, intervals) = (&self.gauge.prepared.outline, Intervals::new(self.trials));
        let [own, theirs, differences] = self.moments;
        match self.rival {
            Some(_) => outline.difference(self.gauge.metric, differences, &[own, theirs], intervals),
            None => outline.level(self.gauge.metric, own, intervals),
        }
    }

    fn fight(&self, trials: Range<u64>, stop: &AtomicBool) -> Result<[Moments; 3]> {
        let own = self.gauge.values(trials.clone(), stop)?;
        let theirs = self.rival.as_ref().map_or(Ok(Vec::new()), |rival| {
            let known = rival.known.get(trials.start as usize..trials.end as usize);
            known.map_or_else(|| rival.gauge.values(trials, stop), |known| Ok(known.to_vec()))
        })?;
        let differences = Moments::of(own.iter().zip(&theirs).map(|(own, theirs)| own - theirs));
        Ok([Moments::of(own.into_iter()), Moments::of(theirs.into_iter()), differences])
    }
}

/// Brings the `chosen` probes up to this many trials, side by side. They must have had as many as one another.
pub(super) async fn extend(crew: &Crew, probes: &mut [Probe], chosen: &[usize], trials: u64) -> Result<()> {
    while probes[chosen[0]].trials < trials {
        let done = probes[chosen[0]].trials;
        let (wave, mut asked) = (done..trials.min(done + HELD), Vec::new());
        // Each stretch may have to make its plan again, so short ones are not split if there are enough.
        let ways = if chosen.len() >= crew.workers && wave.end - done <= PIECE { 1 } else { crew.workers };
        for &index in chosen {
            for stretch in split(wave.clone(), ways) {
                let probe = probes[index].clone();
                asked.push((index, crew.ask(move |stop| probe.fight(stretch, stop))));
            }
            probes[index].trials = wave.end;
        }
        for (index, moments) in asked {
            let moments = moments.result().await?;
            probes[index].moments.iter_mut().zip(&moments).for_each(|(sum, more)| *sum += more);
        }
    }
    Ok(())
}
