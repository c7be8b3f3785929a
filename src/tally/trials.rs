//! Takes a stretch of trials through every cell, so that cells can be compared trial by trial.

use std::ops::{AddAssign, Range};
use std::sync::atomic::AtomicBool;

use rustc_hash::FxHashMap;

use super::measure::DEATHS;
use super::pairs::last_uses;
use super::sums::{add_all, grown};
use super::{CellTally, Moments, Pair, measure, measures};
use crate::fight::{Fight, Ledger, Nobody, Random};
use crate::input::Error;
use crate::limits::CURVE_STEPS;
use crate::plan::Plan;

/// The sums of some trials of every cell.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Tallies {
    pub(crate) trials: u64,
    pub(crate) cells: Vec<CellTally>,
    /// For each pair and then each measure, the cell's less its rival's.
    pub(crate) differences: Vec<Moments>,
}

/// The first trial in which a rule went wrong.
pub(crate) struct Mishap {
    pub trial: u64,
    pub error: Error,
}

/// Fights trials of one plan. Each measure's values go into `columns`, one measure after another, and `each` sees
/// every trial's ledger. Gives the last.
pub(crate) fn fight_trials(
    plan: &Plan,
    seed: u64,
    trials: Range<u64>,
    stop: &AtomicBool,
    columns: &mut Vec<i64>,
    mut each: impl FnMut(&Ledger),
) -> Result<Ledger, Mishap> {
    let length = (trials.end - trials.start) as usize;
    columns.resize(length * measures(plan), 0);
    let mut fight = Fight::new(plan, Random::new(plan, seed), Nobody).stopped_by(stop);
    for (mut at, trial) in trials.enumerate() {
        fight.dice.start_trial(trial);
        fight.trial();
        measure(plan, &mut fight, |value| {
            columns[at] = value;
            at += length;
        });
        if let Some(fault) = &fight.fault {
            return Err(Mishap { trial, error: fault.to_error(plan) });
        }
        each(&fight.ledger);
    }
    Ok(fight.ledger)
}

/// A stretch under way. It is given each cell in order, and needs no two plans at once.
pub(crate) struct Tallier<'a> {
    pub tallies: Tallies,
    pub curve_steps: usize,
    /// Those of the cells still to come.
    pairs: &'a [Pair],
    twins: &'a [usize],
    /// For two cells that were fought, where their differences are among the tallies.
    compared: FxHashMap<[usize; 2], usize>,
    measures: usize,
    last_uses: Vec<usize>,
    /// By cell, the measures of each trial, for as long as a later cell has a use for them.
    columns: Vec<Vec<i64>>,
    spare: Vec<i64>,
}

impl<'a> Tallier<'a> {
    /// `twins` has, for each cell, the one that it is to copy or else itself. `pairs` are in the order of their cells.
    pub fn new(twins: &'a [usize], pairs: &'a [Pair], measures: usize) -> Self {
        let (tallies, last_uses) = (Tallies::default(), last_uses(twins, pairs));
        let (compared, columns, spare) = Default::default();
        Self { tallies, curve_steps: 0, pairs, twins, compared, measures, last_uses, columns, spare }
    }

    pub fn fight_cell(
        &mut self,
        plan: &Plan,
        seed: u64,
        trials: Range<u64>,
        stop: &AtomicBool,
    ) -> Result<(), Mishap> {
        let (mut tally, mut lives) = (CellTally::new(plan), Vec::new());
        let (mut columns, length) = (std::mem::take(&mut self.spare), trials.end - trials.start);
        let each = |ledger: &Ledger| tally.add_trial(plan, ledger, &mut lives);
        let ledger = fight_trials(plan, seed, trials, stop, &mut columns, each)?;
        tally.add_ledger(plan, &ledger);

        let column = |measure: usize| &columns[measure * length as usize..][..length as usize];
        tally.measures = (0..self.measures).map(|it| Moments::of(column(it).iter().copied())).collect();
        tally.add_death_counts(column(DEATHS));
        (tally.trials, self.tallies.trials) = (length, length);
        self.add(tally, columns);
        Ok(())
    }

    pub fn copy_cell(&mut self, twin: usize) {
        self.add(self.tallies.cells[twin].clone(), Vec::new());
    }

    /// It has no part in these trials, nor do its pairs.
    pub fn skip_cell(&mut self) {
        self.add(CellTally::default(), Vec::new());
    }

    fn add(&mut self, tally: CellTally, columns: Vec<i64>) {
        let cell = self.columns.len();
        self.columns.push(columns);
        let column = |cell: usize, measure: usize| {
            let length = self.columns[cell].len() / self.measures;
            &self.columns[cell][measure * length..][..length]
        };
        let (own, later) = self.pairs.split_at(self.pairs.partition_point(|pair| pair.cell == cell));
        let differences = &mut self.tallies.differences;
        for fought in own.iter().map(|pair| [cell, pair.rival].map(|it| self.twins[it])) {
            match *self.compared.entry(fought).or_insert(differences.len()) {
                known if known < differences.len() => {
                    differences.extend_from_within(known..known + self.measures)
                }
                _ => differences.extend((0..self.measures).map(|measure| {
                    let both = column(fought[0], measure).iter().zip(column(fought[1], measure));
                    Moments::of(both.map(|(cell, rival)| cell - rival))
                })),
            }
        }
        let used = own.iter().map(|pair| pair.rival).chain([cell]).map(|it| self.twins[it]);
        for done in used.filter(|it| self.last_uses[*it] == cell) {
            if !self.columns[done].is_empty() {
                self.spare = std::mem::take(&mut self.columns[done]);
            }
        }
        self.pairs = later;
        self.curve_steps += tally.curves().map(|(_, steps)| steps).sum::<usize>();
        self.tallies.cells.push(tally);
    }
}

impl Tallies {
    /// Under a precision, a cell can have fewer than the run.
    pub(crate) fn trials_of(&self, cell: usize) -> u64 {
        Some(self.cells[cell].trials).filter(|trials| *trials > 0).unwrap_or(self.trials)
    }

    /// At most how many steps its results will have, in which like curves all run as far as the longest.
    pub(crate) fn curve_steps(&self) -> usize {
        let mut kinds: Vec<(usize, usize)> = Vec::new();
        for (kind, steps) in self.cells.iter().flat_map(CellTally::curves) {
            let (curves, longest) = grown(&mut kinds, kind);
            (*curves, *longest) = (*curves + 1, steps.max(*longest));
        }
        kinds.into_iter().map(|(curves, longest)| curves * longest).sum()
    }
}

pub(crate) fn refuse_long_curves(steps: usize) -> Result<(), Error> {
    if steps <= CURVE_STEPS {
        return Ok(());
    }
    Err(Error::input(format!(
        "the survival curves of all the cells are over the limit of {CURVE_STEPS} steps"
    ))
    .help("try fewer cells, or a lower combat.max_rounds or series.outings"))
}

impl AddAssign<&Tallies> for Tallies {
    fn add_assign(&mut self, other: &Self) {
        self.trials += other.trials;
        add_all(&mut self.cells, &other.cells);
        add_all(&mut self.differences, &other.differences);
    }
}
