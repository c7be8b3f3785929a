//! Losing and regaining hit points, falling, and who stands.

use super::eval::{Frame, Variables, about};
use super::ledger::{Record, Score, count_death};
use super::{Dice, Fight, Note, Watcher};
use crate::lang::{Event, var};
use crate::load::MONSTERS;
use crate::plan::Programs;
use crate::plan::code::Handler;
use crate::plan::layout::{creature, head, status, world};
use crate::plan::symbols::cause;

impl<'p, D: Dice, W: Watcher> Fight<'p, D, W> {
    #[inline(always)]
    pub(super) fn score(&mut self, who: usize) -> &mut Score {
        &mut self.ledger.entries[self.state.cells[who + creature::ENTRY] as usize]
    }

    #[inline(always)]
    pub(super) fn record(&mut self, who: usize) -> &mut Record {
        self.ledger.record(self.get(who, creature::INDEX) as usize, who)
    }

    /// Damage that comes from a rule and not from an attack.
    pub(super) fn hurt(&mut self, who: usize, amount: i32, threat: usize, frame: &Frame<'_>) -> bool {
        self.deal(&self.exposure(who, threat).programs, who, amount, frame)
    }

    /// The same, as if by the actor's first attack in melee, if it has one.
    pub(super) fn land_blow(&mut self, who: usize, amount: i32, frame: &Frame<'_>) -> bool {
        let first = self.profile(frame.actor).routines[0];
        let rules =
            (first != 0).then(|| self.matchup(frame.actor, &self.plan.swings[first], who).rules.as_deref());
        let Some(rules) = rules.flatten() else { return self.hurt(who, amount, frame.threat, frame) };
        self.deal(&rules.programs, who, amount, frame)
    }

    fn deal(&mut self, programs: &'p Programs, who: usize, amount: i32, frame: &Frame<'_>) -> bool {
        let mut variables = about(who, frame.actor, amount);
        (variables[var::HIT], variables[var::ROLLED]) = (1, amount);
        if amount > 0 && self.run(programs.on(Event::Damage), &mut variables) {
            if self.plan.combat.retreat_when_hopeless && self.side(who) == MONSTERS {
                *self.world(world::SUFFERS) |= i32::from(variables[var::VALUE] > 0);
            }
            self.wound(
                programs.on(Event::Wounded),
                &mut variables,
                self.plan.symbols.rules[frame.rule].cause,
            );
        }
        amount > 0
    }

    /// Deals the damage that the rules have left in `variables`.
    pub(super) fn wound(&mut self, wounded: &'p [Handler], variables: &mut Variables, cause: usize) {
        let (attacker, who, amount) =
            (variables[var::ATTACKER] as usize, variables[var::DEFENDER] as usize, variables[var::VALUE]);
        if amount == 0 || !self.is_present(who) {
            return;
        }
        self.score(who).taken += i64::from(amount);
        if attacker != 0 && attacker != who {
            self.score(attacker).dealt += i64::from(amount);
        }
        if self.plan.combat.drill {
            return;
        }
        *self.cell(who, creature::HP) -= amount;
        self.weakest.note(who, &self.state.cells);
        self.suffer(wounded, variables, cause);
    }

    /// What follows once the damage in `variables` has been taken off.
    #[inline(always)]
    pub(super) fn suffer(&mut self, wounded: &'p [Handler], variables: &mut Variables, cause: usize) {
        let (attacker, who, amount) =
            (variables[var::ATTACKER] as usize, variables[var::DEFENDER] as usize, variables[var::VALUE]);
        *self.cell(who, creature::HP) =
            self.within_limit(self.get(who, creature::HP).into(), "a combatant's hit points");
        self.note(|| Note::Wound { who, amount });
        self.run(wounded, variables);
        if self.get(who, creature::HP) <= 0 {
            self.fall(who, attacker, amount, cause);
        }
    }

    /// At 0 hit points one dies, unless a rule says otherwise. The first rule to decide has the last word.
    #[inline]
    pub(super) fn fall(&mut self, who: usize, attacker: usize, damage: i32, cause: usize) {
        if !self.plan.hears(Event::ZeroHp) || !self.is_spared(who, attacker, damage) {
            self.die(who, attacker, cause);
        }
    }

    #[inline(never)]
    fn is_spared(&mut self, who: usize, attacker: usize, damage: i32) -> bool {
        let mut variables = about(who, attacker, damage);
        self.profile(who).programs.on(Event::ZeroHp).iter().any(|handler| {
            self.spared = 0;
            if self.is_present(who) {
                self.handle(handler, &mut variables);
            }
            self.spared == who || variables[var::CANCELLED] != 0 || self.get(who, creature::HP) > 0
        })
    }

    #[inline]
    pub(super) fn die(&mut self, who: usize, killer: usize, cause: usize) {
        if self.is_present(who) {
            self.set_status(who, status::DEAD, cause);
            count_death(
                self.plan,
                &mut self.ledger.entries,
                &mut self.ledger.causes,
                head(&self.state.cells, who),
                cause,
            );
            self.fire(Event::Death, who, killer, 0);
            if killer != 0 && killer != who {
                self.fire(Event::Kill, killer, who, 0);
            }
        }
    }

    pub(super) fn heal(&mut self, who: usize, amount: i32, healer: usize) -> bool {
        let lacking = self.get(who, creature::MAX_HP) - self.get(who, creature::HP);
        let amount = if amount > 0 && lacking > 0 {
            self.fire(Event::Heal, who, healer, amount).min(lacking)
        } else {
            0
        };
        if amount > 0 && self.is_present(who) {
            *self.cell(who, creature::HP) =
                (self.get(who, creature::HP) + amount).min(self.get(who, creature::MAX_HP));
            self.weakest.note(who, &self.state.cells);
            self.note(|| Note::Healed { who, amount });
            self.wake(who);
        }
        amount > 0
    }

    /// Brings round one who is unconscious but has hit points.
    pub(super) fn wake(&mut self, who: usize) {
        if self.get(who, creature::STATUS) == status::UNCONSCIOUS && self.get(who, creature::HP) > 0 {
            self.set_status(who, self.waking_status(who), 0);
        }
    }

    /// Says whether the status is new.
    #[inline(always)]
    pub(super) fn set_status(&mut self, who: usize, new: i32, cause: usize) -> bool {
        let was = std::mem::replace(self.cell(who, creature::STATUS), new);
        if was == new {
            return false;
        }
        let is_helpless = |status| status == status::OUT || status == status::UNCONSCIOUS;
        if !(is_helpless(was) && is_helpless(new)) {
            let index = self.get(who, creature::INDEX) as usize;
            self.ledger.fates.felled_by[index] = if new == status::STANDING { cause::DAMAGE } else { cause };
        }
        if was == status::STANDING {
            self.leave_line(who);
        } else if new == status::STANDING {
            self.join_line(who);
        }
        if is_helpless(new) && std::mem::replace(self.cell(who, creature::KNOCKED_OUT), 1) == 0 {
            self.score(who).knockouts += 1;
        }
        self.note(|| Note::Status { who, was, cause });
        true
    }

    pub(super) fn switch_sides(&mut self, who: usize, cause: usize) {
        let index = self.get(who, creature::INDEX) as usize;
        self.ledger.fates.won_over_by[index] = cause;
        let stands = self.get(who, creature::STATUS) == status::STANDING;
        if stands {
            self.leave_line(who);
        }
        *self.cell(who, creature::SIDE) = 2 - self.side(who) as i32;
        *self.cell(who, creature::TARGET) = 0;
        *self.world(world::MIXED) = 1;
        if stands {
            self.join_line(who);
        }
        self.note(|| Note::SwitchesSides { who });
    }

    #[inline]
    pub(super) fn join_line(&mut self, who: usize) {
        let side = self.side(who);
        self.weakest.note(who, &self.state.cells);
        self.state.sides[side].join(who, head(&self.state.cells, who), self.plan.ranks);
    }

    #[inline(always)]
    fn leave_line(&mut self, who: usize) {
        let side = self.side(who);
        self.state.sides[side].leave(who, head(&self.state.cells, who), self.plan.ranks, None);
    }
}
