//! How fights ended: how long each took, and what beat the monsters.

use super::{Dice, Fight, Watcher};
use crate::plan::Plan;
use crate::plan::layout::{creature, head, outcome, status};
use crate::plan::symbols::cause;

/// A part of the ledger. Its public lists add up over trials.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fates {
    /// How many fights took 0, 1, 2... rounds.
    pub lengths: Vec<u64>,
    /// By cause, the monsters that ended a fight out of it but alive, and those that fled.
    pub helpless: Vec<u64>,
    pub fled: Vec<u64>,
    /// By cause, the fights won in which it beat more than half of the monsters. Plain damage is not counted.
    pub decided: Vec<u64>,
    /// By entry, how often the party turned back after meeting it.
    pub turn_backs: Vec<u64>,
    /// For this fight, by creature: the cause of its status, and of its change of side.
    pub(super) felled_by: Vec<usize>,
    pub(super) won_over_by: Vec<usize>,
    /// Room to work in.
    causes: Vec<usize>,
}

impl Fates {
    pub(super) fn new(plan: &Plan) -> Self {
        let by_cause = vec![0; plan.symbols.causes.len()];
        let by_creature = vec![cause::DAMAGE; plan.creatures() + 1];
        Self {
            helpless: by_cause.clone(),
            fled: by_cause.clone(),
            decided: by_cause,
            turn_backs: vec![0; plan.entries.len()],
            felled_by: by_creature.clone(),
            won_over_by: by_creature,
            ..Self::default()
        }
    }

    #[inline]
    pub(super) fn count_length(&mut self, rounds: usize) {
        if rounds >= self.lengths.len() {
            self.lengths.resize(rounds + 1, 0);
        }
        self.lengths[rounds] += 1;
    }
}

impl<D: Dice, W: Watcher> Fight<'_, D, W> {
    /// Books what became of each monster, as a fight ends.
    #[inline(never)]
    pub(super) fn count_fates(&mut self, result: i32) {
        let (monsters, cells) = (self.monsters(), &self.state.cells);
        let (fates, trial, mut met) = (&mut self.ledger.fates, &mut self.ledger.trial, 0);
        fates.causes.clear();
        for record in monsters.map(|who| head(cells, who)) {
            let index = record[creature::INDEX] as usize;
            let felled_by = std::mem::take(&mut fates.felled_by[index]);
            met += usize::from(record[creature::STATUS] != status::ABSENT);
            let (cause, alive) = match record[creature::STATUS] {
                status::ABSENT => continue,
                status::STANDING if record[creature::SIDE] == record[creature::HOME] => continue,
                status::DEAD => (felled_by, None),
                status::FLED => (felled_by, Some((&mut fates.fled, &mut trial.fled))),
                status::STANDING => {
                    (fates.won_over_by[index], Some((&mut fates.helpless, &mut trial.helpless)))
                }
                _ => (felled_by, Some((&mut fates.helpless, &mut trial.helpless))),
            };
            if let Some((by_cause, in_trial)) = alive {
                by_cause[cause] += 1;
                *in_trial += 1;
            }
            if cause != cause::DAMAGE {
                fates.causes.push(cause);
            }
        }
        if result == outcome::WIN && fates.causes.len() * 2 > met {
            fates.causes.sort_unstable();
            if let Some(most) = fates.causes.chunk_by(|a, b| a == b).find(|same| same.len() * 2 > met) {
                fates.decided[most[0]] += 1;
            }
        }
    }
}
