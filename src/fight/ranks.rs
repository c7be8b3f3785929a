//! Who is in melee, and who stands behind.

use super::state::Side;
use super::{Dice, Fight, Watcher};
use crate::plan::layout::{creature, head_mut, world};

impl<D: Dice, W: Watcher> Fight<'_, D, W> {
    /// Works out who is in melee: the front rank as far as there is room, or the back once the front is gone.
    #[inline(always)]
    pub(super) fn close_ranks(&mut self) {
        self.weakest.forget();
        let [party, monsters] = &self.state.sides;
        if self.plan.ranks && (self.plan.ranks_shift || !(party.closed && monsters.closed)) {
            self.form_ranks();
        }
    }

    #[inline(never)]
    fn form_ranks(&mut self) {
        let room = if *self.world(world::CLOSING) != 0 {
            0
        } else {
            self.plan.combat.frontage.unwrap_or(i32::MAX) as usize
        };
        let cells = &mut self.state.cells[..];
        for Side { standing, front, closed, .. } in &mut self.state.sides {
            if std::mem::replace(closed, true) && !self.plan.ranks_shift {
                continue;
            }
            let front_holds = standing.members().any(|who| cells[who + creature::BACK_RANK] == 0);
            front.clear();
            for who in standing.members() {
                let record = head_mut(cells, who);
                let engaged = (front.count() < room) & !(front_holds & (record[creature::BACK_RANK] != 0));
                record[creature::ENGAGED] = engaged.into();
                front.push_if(engaged, who as i32);
            }
        }
    }
}
