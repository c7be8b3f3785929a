//! When the monsters flee, and when the party does.

use super::eval::about;
use super::{Dice, Fight, Note, Watcher};
use crate::lang::{Event, Roll};
use crate::load::{MONSTERS, PARTY, Retreat};
use crate::plan::layout::{creature, head, side, status};
use crate::plan::symbols::{cause, stream};

impl<D: Dice, W: Watcher> Fight<'_, D, W> {
    /// The monsters test at their first loss and again at half. One roll serves them all, each against its own score.
    pub(super) fn test_morale(&mut self) {
        let record = self.plan.layout.side(MONSTERS);
        let mustered = self.get(record, side::MUSTERED);
        let lost = mustered - self.state.sides[MONSTERS].own;
        let due = i32::from(lost > 0) + i32::from(lost * 2 >= mustered);
        while self.get(record, side::TESTED) < due && self.state.sides.iter().all(|side| side.own > 0) {
            *self.cell(record, side::TESTED) += 1;
            let mut roll = None;
            for who in self.monsters() {
                let record = head(&self.state.cells, who);
                let morale = record[creature::MORALE];
                let is_loyal =
                    [creature::SIDE, creature::HOME].map(|it| record[it]) == [MONSTERS as i32 + 1; 2];
                if self.can_act(who) && is_loyal && morale < 12 && !self.is_parley() {
                    let roll = *roll.get_or_insert_with(|| {
                        let roll = self.dice.roll(stream::MORALE, Roll::plain(2, 6));
                        self.note(|| Note::Morale { roll });
                        roll
                    });
                    if roll > morale + self.fire(Event::Morale, who, 0, 0) && self.is_present(who) {
                        self.fail_morale(who);
                    }
                }
            }
        }
    }

    fn fail_morale(&mut self, who: usize) {
        let flees = self.run(self.profile(who).programs.on(Event::MoraleFailure), &mut about(who, 0, 0));
        if flees && self.is_present(who) && !self.is_parley() {
            self.set_status(who, status::FLED, cause::MORALE);
        }
    }

    pub(super) fn would_retreat(&mut self) -> bool {
        if self.plan.combat.retreat_when_hopeless
            && let Some(who) = self.unbeatable_foe()
        {
            self.note(|| Note::Unbeatable { who });
            return true;
        }
        match (&self.plan.combat.retreat, &self.plan.retreat) {
            (Some(Retreat::Share(share)), _) => {
                let mustered = self.get(self.plan.layout.side(PARTY), side::MUSTERED);
                f64::from(mustered - self.state.sides[PARTY].own) + 1e-9 >= share * f64::from(mustered)
            }
            (_, when) => when.as_ref().is_some_and(|when| self.ask(when, 0) != 0),
        }
    }
}
