//! Measures one metric of one plan, with no more fights than it takes to place it.

use std::ops::Range;

use rayon::prelude::*;

use super::side;
use crate::estimate::{Estimate, Metric};
use crate::fight::{Fault, Fight, Nobody, Random};
use crate::input::Result;
use crate::plan::Plan;
use crate::run::Prepared;
use crate::tally::{Moments, measure};

/// The trials that every probe gets, and that one thread takes at a time.
pub(super) const STRETCH: u64 = 1_000;

/// Runs trials on this thread and gives `record` each one's measures. A fault comes with its trial.
pub(super) fn sample(
    plan: &Plan,
    seed: u64,
    trials: Range<u64>,
    mut record: impl FnMut(&[i64]),
) -> std::result::Result<(), (Fault, u64)> {
    let mut fight = Fight::new(plan, Random::new(plan, seed), Nobody);
    let mut measures = Vec::new();
    for trial in trials {
        fight.dice.start_trial(trial);
        fight.trial();
        measures.clear();
        measure(plan, &mut fight, |value| measures.push(value));
        if let Some(fault) = fight.fault.take() {
            return Err((fault, trial));
        }
        record(&measures);
    }
    Ok(())
}

/// A cell's metric, or how far it lies from a rival's trial by trial.
pub(super) struct Probe<'a> {
    prepared: &'a Prepared,
    metric: Metric,
    cell: usize,
    rival: Option<usize>,
    moments: Moments,
    pub trials: u64,
    /// The sums of its first trials, which are the same for probes whose fights are.
    pub opening: Moments,
}

impl<'a> Probe<'a> {
    pub fn new(prepared: &'a Prepared, metric: Metric, cell: usize, rival: Option<usize>) -> Self {
        Self {
            prepared,
            metric,
            cell,
            rival,
            moments: Moments::default(),
            trials: 0,
            opening: Moments::default(),
        }
    }

    pub fn estimate(&self) -> Estimate {
        let (outline, trials) = (&self.prepared.outline, self.trials as f64);
        match self.rival {
            Some(_) => outline.difference(self.metric, self.moments, trials),
            None => outline.level(self.metric, self.moments, trials),
        }
    }

    /// Fights until it is plain which side of `target` the metric is on, or `most` have been fought.
    pub fn place(&mut self, target: f64, most: u64) -> Result<()> {
        self.extend(STRETCH.min(most))?;
        self.opening = self.moments;
        while self.trials < most && side(self.estimate(), target) == 0 {
            self.extend((self.trials * 4).min(most))?;
        }
        Ok(())
    }

    pub fn extend(&mut self, trials: u64) -> Result<()> {
        // In batches, so that memory stays level and the first fault is the same at any thread count.
        while self.trials < trials {
            let end = trials.min(self.trials + 1024 * STRETCH);
            let starts: Vec<u64> = (self.trials..end).step_by(STRETCH as usize).collect();
            let sums: Vec<_> =
                starts.par_iter().map(|&start| self.sum(start..end.min(start + STRETCH))).collect();
            for sum in sums {
                self.moments += &sum?;
            }
            self.trials = end;
        }
        Ok(())
    }

    fn sum(&self, trials: Range<u64>) -> Result<Moments> {
        let (prepared, index) = (self.prepared, self.metric.index());
        let column = |cell: usize| {
            let (plan, mut values) = (&prepared.plans.cells[cell], Vec::new());
            sample(plan, prepared.study.seed, trials.clone(), |measures| values.push(measures[index]))
                .map_err(|(fault, trial)| prepared.blame(&fault, cell, trial))
                .map(|()| values)
        };
        let mut values = column(self.cell)?;
        if let Some(rival) = self.rival {
            values.iter_mut().zip(column(rival)?).for_each(|(value, rival)| *value -= rival);
        }
        Ok(Moments::of(values.into_iter()))
    }
}
