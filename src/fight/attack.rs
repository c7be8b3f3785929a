//! One attack: target, roll, damage, riders and wear.

use super::eval::about;
use super::quiet::{Rest, bonuses, count_attack, matchup, try_quietly};
use super::{Dice, Fight, Note, Watcher};
use crate::load::Targeting;
use crate::plan::code::var;
use crate::plan::layout::{creature, head, status, world};
use crate::plan::symbols::{cause, stream};
use crate::plan::{Matchup, Swing};

impl<'p, D: Dice, W: Watcher> Fight<'p, D, W> {
    /// Makes one attack out of turn, and no extra attack that follows from it.
    pub fn strike_once(&mut self, attacker: usize, swing: usize, target: usize) {
        self.attack(attacker, &self.plan.swings[swing], target);
        self.strikes.clear();
    }

    /// `target` is 0 to pick one.
    #[inline(always)]
    pub(super) fn attack(&mut self, attacker: usize, swing: &'p Swing, target: usize) {
        let defender = if target == 0 { self.pick_target(attacker, swing) } else { self.take_aim(target) };
        if defender == 0 {
            return;
        }
        let attack = (attacker, swing, defender);
        let rest = match W::WATCHING {
            true => Rest::Rules(None),
            false => try_quietly(self.plan, &mut self.state.cells, &mut self.ledger, &mut self.dice, attack),
        };
        self.finish_attack(attack, rest);
    }

    fn matchup(&self, attacker: usize, swing: &Swing, defender: usize) -> &'p Matchup {
        matchup(self.plan, &self.state.cells, attacker, swing, self.get(defender, creature::PROFILE))
    }

    fn bonuses(&self, attacker: usize, matchup: &Matchup) -> (i32, i32) {
        bonuses(&self.state.cells, attacker, head(&self.state.cells, attacker), matchup)
    }

    /// `roll` is the d20, if it has been thrown already.
    #[inline(never)]
    pub(super) fn attack_with_rules(
        &mut self,
        attacker: usize,
        swing: &'p Swing,
        mut defender: usize,
        roll: Option<i32>,
    ) {
        let mut matchup = self.matchup(attacker, swing, defender);
        let Some(mut rules) = matchup.rules.as_deref() else { return };
        let variables = &mut about(defender, attacker, 0);
        if !self.run(&rules.aim, variables) {
            return;
        }
        if variables[var::DEFENDER] as usize != defender {
            defender = variables[var::DEFENDER] as usize;
            matchup = self.matchup(attacker, swing, defender);
            let Some(others) = matchup.rules.as_deref().filter(|_| self.is_present(defender)) else { return };
            rules = others;
        }
        self.note(|| Note::Aims { attacker, defender, with: &rules.name });
        if !self.run(&rules.before, variables) {
            return self.note(|| Note::AttackOver);
        }
        count_attack(self.plan, &mut self.state.cells, &mut self.ledger, attacker, matchup, defender);
        let (bonus, aac) = (
            self.bonuses(attacker, matchup).0 + rules.to_hit + variables[var::TO_HIT],
            self.get(defender, creature::AAC),
        );
        let roll = roll.unwrap_or_else(|| self.dice.d20(aac.saturating_sub(bonus), matchup.telling_rolls));
        (variables[var::ROLL], variables[var::TOTAL]) = (roll, roll + bonus);
        (variables[var::MARGIN], variables[var::HIT]) =
            ((roll + bonus).saturating_sub(aac), (roll + bonus >= aac).into());
        self.note(|| Note::AttackRoll { roll, bonus, aac });
        self.run(&rules.rolled, variables);
        if variables[var::HIT] != 0 {
            let dice = match &rules.formula {
                None => self.dice.damage(matchup.dice, true),
                Some(formula) => {
                    self.dice.large_damage();
                    self.in_frame(stream::DAMAGE, 0, attacker, |fight, frame| fight.eval(formula, frame))
                }
            };
            let rolled = matchup.rolled(dice + self.bonuses(attacker, matchup).1);
            (variables[var::VALUE], variables[var::ROLLED]) = (rolled, rolled);
            self.note(|| Note::DamageRoll { rolled, dice: &rules.dice });
            if self.run(&rules.damage, variables) {
                self.note(|| Note::Dealt { amount: variables[var::VALUE] });
                self.wound(&rules.wounded, variables, cause::DAMAGE);
                if (variables[var::VALUE] > 0 || rolled == 0) && self.is_present(defender) {
                    self.run(&rules.hit, variables);
                }
            } else {
                variables[var::VALUE] = 0;
            }
        }
        self.run(&rules.end, variables);
        self.note(|| Note::AttackOver);
    }

    fn take_aim(&mut self, target: usize) -> usize {
        if !self.is_present(target) {
            return 0;
        }
        self.dice.attack();
        target
    }

    /// 0 if there is nobody to attack.
    #[inline(always)]
    fn pick_target(&mut self, attacker: usize, swing: &Swing) -> usize {
        let foes = &self.state.standing[1 - self.side(attacker)];
        if foes.is_empty() {
            return 0;
        }
        if !swing.open || self.state.turn.tactic != 0 || self.get(self.plan.layout.world, world::CROWDED) != 0
        {
            return self.choose_target(attacker, swing);
        }
        self.dice.attack();
        foes[self.dice.target(foes.len())] as usize
    }

    #[inline(never)]
    fn choose_target(&mut self, attacker: usize, swing: &Swing) -> usize {
        let (start, cells) = (self.picked.len(), &self.state.cells);
        let in_reach = |foe: &usize| {
            (swing.missile || cells[foe + creature::ENGAGED] != 0)
                && self.plan.attack_limit.is_none_or(|limit| cells[foe + creature::ATTACKED] < limit)
        };
        let foes = self.state.standing[1 - self.side(attacker)].iter().map(|foe| *foe as usize);
        self.picked.extend(foes.filter(in_reach).map(|foe| (cells[foe + creature::HP], foe)));
        let turn = self.state.turn;
        if let Some(filter) = turn
            .tactic
            .checked_sub(1)
            .filter(|_| turn.actor == attacker)
            .and_then(|tactic| self.profile(attacker).tactics[tactic].filter.as_ref())
        {
            self.prefer(start, |fight, foe| fight.ask_of(filter, attacker, foe) != 0);
        }
        match swing.targeting {
            Targeting::Casters => self.prefer(start, |fight, foe| fight.profile(foe).caster),
            Targeting::Sticky => {
                self.prefer(start, |fight, foe| foe as i32 == fight.get(attacker, creature::TARGET))
            }
            _ => {}
        }
        let choices = &self.picked[start..];
        let target = choices.first().map_or(0, |(_, first)| {
            self.dice.attack();
            match swing.targeting {
                Targeting::First => *first,
                Targeting::Weakest => choices.iter().min().map_or(0, |(_, weakest)| *weakest),
                _ => choices[self.dice.target(choices.len())].1,
            }
        });
        self.picked.truncate(start);
        if swing.targeting == Targeting::Sticky && self.get(target, creature::STATUS) == status::STANDING {
            *self.cell(attacker, creature::TARGET) = target as i32;
        }
        target
    }

    /// Narrows the choices to those that pass a test, if any does.
    fn prefer(&mut self, start: usize, mut test: impl FnMut(&mut Self, usize) -> bool) {
        let mut kept = start;
        for index in start..self.picked.len() {
            if test(self, self.picked[index].1) {
                self.picked[kept] = self.picked[index];
                kept += 1;
            }
        }
        if kept > start {
            self.picked.truncate(kept);
        }
    }
}
