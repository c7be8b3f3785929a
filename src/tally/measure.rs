//! The numbers taken of each trial.

use crate::fight::{Dice, Fight, Watcher};
use crate::load::PARTY;
use crate::plan::Plan;
use crate::plan::layout::outcome;

/// Every run has these, in the order of `summary.csv`. A series adds three, and then come the user's own.
pub(crate) const FIXED_MEASURES: usize = 10;
/// Gold spent per fight is counted in these parts of a gold piece.
pub(crate) const GOLD_SCALE: i64 = 10_000;

/// The positions of some measures.
pub(super) const DEATHS: usize = 6;
pub(crate) const ROUNDS: usize = 7;
pub(crate) const DAMAGE_TAKEN: usize = 8;

pub(crate) fn measures(plan: &Plan) -> usize {
    FIXED_MEASURES + plan.series.as_ref().map_or(0, |_| 3) + plan.metrics.len()
}

/// Gives `record` each measure of the trial just ended, in order.
#[inline(always)]
pub(crate) fn measure<D: Dice, W: Watcher>(
    plan: &Plan,
    fight: &mut Fight<'_, D, W>,
    mut record: impl FnMut(i64),
) {
    let trial = fight.ledger.trial;
    let (mut deaths, mut taken) = ([0; 2], [0; 2]);
    for (entry, score) in
        plan.entries.iter().zip(&fight.ledger.entries).filter(|(entry, _)| entry.summons.is_none())
    {
        deaths[entry.side & 1] += score.deaths;
        taken[entry.side & 1] += score.taken;
    }
    for result in [outcome::WIN, outcome::LOSS, outcome::STALEMATE, outcome::RETREAT] {
        record((trial.outcome == result).into());
    }
    for value in [
        trial.wiped_out.into(),
        (deaths[PARTY] > 0).into(),
        deaths[PARTY],
        trial.rounds,
        taken[PARTY],
        deaths[1 - PARTY],
    ] {
        record(value);
    }
    if plan.series.is_some() {
        let fights = i64::from(trial.fights);
        for value in [fights, trial.fights_unscathed.into(), trial.spent * (GOLD_SCALE / 100) / fights.max(1)]
        {
            record(value);
        }
    }
    for index in 0..plan.metrics.len() {
        record(fight.measure(index).into());
    }
}
