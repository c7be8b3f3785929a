//! The monsters of a room that the party has left unfinished.

use std::ops::Range;

use super::muster::stand;
use super::{Dice, Fight, Watcher};
use crate::plan::layout::{creature, status};

#[derive(Clone, Default)]
pub(super) struct Garrison {
    /// The entries that have been rolled. Others have yet to come to a fight.
    met: Vec<usize>,
    /// Each one's record, hit points and full hit points.
    survivors: Vec<(usize, i32, i32)>,
    /// The records of the slain and the fled, whose XP and treasure wait until the room is won.
    beaten: Vec<usize>,
}

impl Garrison {
    pub fn survivors(&self) -> usize {
        self.survivors.len()
    }
}

impl<D: Dice, W: Watcher> Fight<'_, D, W> {
    /// Brings a room's monsters to the field: the survivors as they were made, and the rest anew.
    pub(super) fn muster_garrison(&mut self, garrison: &Garrison, entries: Range<usize>, healed: bool) {
        entries.clone().for_each(|entry| self.meet(self.plan.first_monsters + entry));
        for &(who, hp, full) in &garrison.survivors {
            self.as_made(who);
            stand(&mut self.state.cells, who, full);
            if !healed {
                *self.cell(who, creature::HP) = hp.max(1);
            }
            self.join_line(who);
        }
        for entry in entries.filter(|entry| !garrison.met.contains(entry)) {
            self.muster(self.plan.first_monsters + entry);
        }
    }

    /// Notes who is left, after a fight that the party did not win.
    pub(super) fn leave_garrison(&mut self, garrison: &mut Garrison, entries: Range<usize>) {
        let plan = self.plan;
        garrison.survivors.clear();
        garrison.met =
            entries.filter(|entry| !self.state.awaited.contains(&(plan.first_monsters + entry))).collect();
        for entry in &garrison.met {
            for who in
                plan.entries[plan.first_monsters + entry].members.clone().map(|it| plan.layout.creature(it))
            {
                if self.is_present(who) {
                    garrison.survivors.push((
                        who,
                        self.get(who, creature::HP),
                        self.get(who, creature::MAX_HP),
                    ));
                } else if self.is_beaten(who) {
                    garrison.beaten.push(who);
                }
            }
        }
    }

    /// Lays those who were beaten on earlier trips beside the rest, to be counted with them.
    pub(super) fn lay_out_the_beaten(&mut self, garrison: Garrison) {
        for who in garrison.beaten {
            self.as_made(who);
            *self.cell(who, creature::STATUS) = status::DEAD;
        }
    }

    fn as_made(&mut self, who: usize) {
        let record = who..who + self.plan.layout.stride;
        self.state.cells[record.clone()].copy_from_slice(&self.made[record]);
    }
}
