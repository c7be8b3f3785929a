//! Conditions: applying them, counting them down and ending them.

use super::eval::about;
use super::{Dice, Fight, Note, Watcher};
use crate::lang::Event;
use crate::load::Lasts;
use crate::plan::layout::{creature, head_mut, status, world};
use crate::plan::symbols::{Condition, cause};

const ENDLESS: i32 = -1;

impl<'p, D: Dice, W: Watcher> Fight<'p, D, W> {
    /// A condition of `rounds` covers its bearer's next so many turns. Applied again, it keeps the longer time.
    pub(super) fn apply(
        &mut self,
        who: usize,
        index: usize,
        rounds: Option<i32>,
        source: usize,
        cause: usize,
    ) -> bool {
        let condition = &self.plan.symbols.conditions[index];
        // One that lasts until a turn has an end, and so puts nobody out of the fight.
        let left =
            rounds.map_or(if condition.until_turn { crate::limits::NUMBER } else { ENDLESS }, |rounds| {
                if rounds > 0 { rounds + i32::from(self.has_acted(who)) } else { 0 }
            });
        let old = self.get(who, condition.column);
        let puts_out = condition.helpless && left == ENDLESS;
        if (puts_out && self.plan.combat.drill) || !self.prolong(who, index, left) {
            return false;
        }
        *self.world(world::TIMED) |= i32::from(left != ENDLESS);
        *self.cell(who, condition.column + 1) = source as i32;
        if old == 0 && !puts_out {
            self.note_fresh(who, index);
        }
        self.note(|| Note::Condition { who, condition: index, rounds });
        if puts_out && self.get(who, creature::STATUS) == status::STANDING {
            self.set_status(who, status::OUT, cause);
        }
        true
    }

    /// Gives a condition so many rounds, if that is more than it has.
    pub(super) fn prolong(&mut self, who: usize, index: usize, left: i32) -> bool {
        let column = self.plan.symbols.conditions[index].column;
        let old = self.get(who, column);
        if old == ENDLESS || (left != ENDLESS && left <= old) {
            return false;
        }
        *self.cell(who, column) = left;
        if old == 0 {
            self.bear(who, index, 1);
        }
        true
    }

    pub(super) fn remove(&mut self, who: usize, index: usize) -> bool {
        let had = self.lift(who, index) != 0;
        if had {
            self.note(|| Note::ConditionEnds { who, condition: index });
            if self.get(who, creature::STATUS) == status::OUT {
                self.set_status(who, self.waking_status(who), 0);
            }
        }
        had
    }

    /// Takes a condition off, and gives the rounds that it had left.
    pub(super) fn lift(&mut self, who: usize, index: usize) -> i32 {
        let column = self.plan.symbols.conditions[index].column;
        let left = std::mem::take(self.cell(who, column));
        if left != 0 {
            self.bear(who, index, -1);
        }
        left
    }

    fn bear(&mut self, who: usize, index: usize, sign: i32) {
        let condition = &self.plan.symbols.conditions[index];
        let record = head_mut(&mut self.state.cells, who);
        record[creature::CONDITIONS] &= !Condition::bit(index);
        record[creature::HELPLESS] += sign * i32::from(condition.helpless);
        let mut sharers = self.plan.symbols.conditions.iter().skip(Condition::LAST_BIT);
        if sign > 0 || (index >= Condition::LAST_BIT && sharers.any(|it| self.get(who, it.column) != 0)) {
            *self.cell(who, creature::CONDITIONS) |= Condition::bit(index);
        }
        self.modify(who, index, sign);
    }

    #[inline(always)]
    fn modify(&mut self, who: usize, index: usize, sign: i32) {
        for (column, amount) in &self.plan.symbols.conditions[index].modifiers {
            let total = i64::from(self.get(who, *column)) + i64::from(sign * amount);
            *self.cell(who, *column) = self.within_limit(total, "a stat with its conditions");
        }
    }

    /// Visits each condition that a creature has, in order, as things stand when it is reached.
    #[inline(always)]
    fn each_condition(&mut self, who: usize, mut visit: impl FnMut(&mut Self, usize, &'p Condition)) {
        let mut index = 0;
        while let bits @ 1.. = self.get(who, creature::CONDITIONS) >> index.min(Condition::LAST_BIT) {
            index += bits.trailing_zeros() as usize;
            let Some(condition) = self.plan.symbols.conditions.get(index) else { return };
            if self.get(who, condition.column) != 0 {
                visit(self, index, condition);
            }
            index += 1;
        }
    }

    /// Adds the modifiers of all a creature's conditions to its stats, or takes them off.
    #[inline]
    pub(super) fn modify_all(&mut self, who: usize, sign: i32) {
        self.each_condition(who, |fight, index, _| fight.modify(who, index, sign));
    }

    /// The status of one who is conscious.
    pub(super) fn waking_status(&self, who: usize) -> i32 {
        let mut conditions = self.plan.symbols.conditions.iter();
        if self.get(who, creature::HELPLESS) != 0
            && conditions.any(|condition| condition.helpless && self.get(who, condition.column) == ENDLESS)
        {
            status::OUT
        } else {
            status::STANDING
        }
    }

    /// Takes a round off each condition, and off the time of one who was summoned.
    pub(super) fn count_down(&mut self, who: usize) {
        self.each_condition(who, |fight, index, condition| match fight.get(who, condition.column) {
            1 if fight.is_present(who) => {
                fight.remove(who, index);
                for handler in condition.programs.on(Event::Expire) {
                    fight.handle(handler, &mut about(who, 0, 0));
                }
            }
            2.. => *fight.cell(who, condition.column) -= 1,
            _ => {}
        });
        match self.get(who, creature::LIFESPAN) {
            0 | 1 if self.is_present(who) => drop(self.set_status(who, status::FLED, cause::LIFESPAN)),
            2.. => *self.cell(who, creature::LIFESPAN) -= 1,
            _ => {}
        }
    }

    /// Ends, without a word, the conditions that last no longer than this.
    pub(super) fn outlast(&mut self, who: usize, span: Lasts) {
        self.each_condition(who, |fight, index, condition| {
            if condition.lasts <= span {
                fight.lift(who, index);
            }
        });
    }
}
