//! Between outings: the days pass, levels are gained, spells come back and the dead are replaced.

use super::eval::about;
use super::ledger::{Life, SELF};
use super::{Dice, Fight, Note, Watcher};
use crate::lang::{Event, Roll};
use crate::load::{ABILITIES, Lasts, Owner};
use crate::plan::SeriesPlan;
use crate::plan::layout::{creature, item, status, world};
use crate::plan::symbols::{Holds, stream};

impl<'p, D: Dice, W: Watcher> Fight<'p, D, W> {
    pub(super) fn downtime(&mut self, series: &'p SeriesPlan) {
        // The outing itself takes a day.
        self.pass_day();
        let days = self.ask(&series.downtime, 0);
        self.note(|| Note::Downtime { days });
        *self.world(world::RESTING) = 1;
        self.reset_counters(Lasts::Outing);
        for who in self.party() {
            self.outlast(who, Lasts::Outing);
            if self.get(who, creature::STATUS) == status::OUT {
                self.set_status(who, self.waking_status(who), 0);
            }
            if self.is_present(who) {
                self.gain_level(who);
                self.regain_spells(who);
            }
        }
        let one_by_one = if self.plan.hears(Event::Day) { days.max(0) } else { 0 };
        for _ in 0..one_by_one {
            if self.heed_stop() || self.fault.is_some() {
                return;
            }
            self.pass_day();
        }
        self.count_days(days - one_by_one);
        self.fire_for_all(Event::Downtime);
        self.count_the_dead();
        self.party().filter(|_| !series.terms.resupply.is_empty()).for_each(|who| self.resupply(series, who));
        for who in self.party().filter(|_| series.terms.replace_dead) {
            if self.get(who, creature::STATUS) == status::DEAD {
                let record = who..who + self.plan.layout.stride;
                self.restore(record.clone());
                self.arrive(who);
                self.made[record.clone()].copy_from_slice(&self.state.cells[record]);
                self.note(|| Note::Joins { who });
            }
        }
        *self.world(world::RESTING) = 0;
    }

    fn pass_day(&mut self) {
        self.count_days(1);
        self.fire_for_all(Event::Day);
    }

    fn count_days(&mut self, days: i32) {
        let total = i64::from(*self.world(world::DAY)) + i64::from(days);
        *self.world(world::DAY) = self.within_limit(total, "the count of days");
    }

    /// Spells and the uses of actions come back, unless a rule says otherwise.
    fn regain_spells(&mut self, who: usize) {
        if self.run(self.profile(who).programs.on(Event::Prepare), &mut about(who, 0, 0)) {
            for run in self.plan.resets.stock.iter().map(|run| who + run.start..who + run.end) {
                self.state.cells[run.clone()].copy_from_slice(&self.made[run]);
            }
        }
    }

    /// Buys what a character has used of the potions and scrolls that it began with, as far as the purse goes.
    fn resupply(&mut self, series: &'p SeriesPlan, who: usize) {
        let (plan, actions) = (self.plan, &self.profile(who).actions);
        let is_packed = |column| {
            plan.symbols.extras(Owner::Creature).any(|(at, it)| at == column && it.holds == Holds::Pack)
        };
        for supply in &series.terms.resupply {
            let named = actions.iter().filter(|action| action.listed_as == supply.name);
            for column in named.filter_map(|action| action.uses).filter(|column| is_packed(*column)) {
                while self.is_present(who)
                    && self.get(who, column) < self.made[who + column]
                    && *self.world(world::PURSE) >= supply.copper
                {
                    *self.cell(who, column) += 1;
                    *self.world(world::PURSE) -= supply.copper;
                    self.ledger.trial.spent += i64::from(supply.copper);
                    self.note(|| Note::Buys { who, what: &supply.name, copper: supply.copper });
                }
            }
        }
    }

    /// Makes the character anew at its next level, with its own abilities, and carries over all that has
    /// happened to it since it was last made.
    fn gain_level(&mut self, who: usize) {
        let (plan, layout, old) = (self.plan, self.plan.layout, self.profile(who));
        let Some((_, profile)) = old.next_level.filter(|(xp, _)| self.get(who, creature::XP) >= *xp) else {
            return;
        };
        let record = who..who + layout.stride;
        let before = self.state.cells[record.clone()].to_vec();
        self.state.cells[record.clone()]
            .copy_from_slice(&plan.templates[plan.template(profile)..][..layout.stride]);
        let abilities = ABILITIES.iter().filter_map(|name| plan.symbols.find_stat(name));
        for column in [creature::INDEX, creature::ENTRY].into_iter().chain(abilities) {
            self.state.cells[who + column] = self.made[who + column];
        }
        plan.profiles[profile].changed_by.iter().for_each(|rule| self.ledger.changes[*rule] += 1);
        *self.world(world::REMADE) = 1;
        self.fire(Event::Create, who, 0, 0);
        *self.world(world::REMADE) = 0;

        let stat = |cells: &[i32], name| plan.symbols.find_stat(name).map_or(0, |column| cells[who + column]);
        let gained = |name| stat(&self.state.cells, name) - stat(&self.made, name);
        let (dice, bonus) =
            (Roll::plain(gained("hit_dice").max(0), stat(&self.state.cells, "hit_die")), gained("hp_bonus"));
        let rolled = match dice.objection() {
            _ if dice.count == 0 => 0,
            None => self.dice.roll(stream::HIT_POINTS, dice),
            Some(objection) => {
                self.fail_procedure(format!("a new level's hit points cannot be rolled: {objection}"))
            }
        };
        let now = &mut self.state.cells[record.clone()];
        for ((cell, made), before) in now.iter_mut().zip(&mut self.made[record]).zip(&before) {
            *cell += before - std::mem::replace(made, *cell);
        }
        let as_they_were = [creature::STATUS, creature::HP, creature::MAX_HP, creature::XP, creature::WEAPON];
        let intact = (0..layout.slots).map(|slot| layout.slot(slot) + item::INTACT);
        as_they_were.into_iter().chain(intact).for_each(|offset| now[offset] = before[offset]);
        *self.cell(who, creature::MAX_HP) += (rolled + bonus).max(1);
        *self.cell(who, creature::HP) += (rolled + bonus).max(1);
        self.wake(who);
        if self.record(who).lives[SELF] == Life::Open {
            self.record(who).level += 1;
        }
        self.note(|| Note::Level { who });
        self.fire(Event::Level, who, 0, 0);
    }
}
