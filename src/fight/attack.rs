//! One attack: target, roll, damage, riders and wear.

use super::eval::about;
use super::{Dice, Fight, Note, Watcher};
use crate::load::Targeting;
use crate::plan::code::var;
use crate::plan::layout::{creature, item, status};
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
        let matchup = self.matchup(attacker, swing, defender);
        if W::WATCHING
            || matchup.always
            || self.get(attacker, creature::CONDITIONS) | self.get(defender, creature::CONDITIONS) != 0
        {
            return self.attack_with_rules(attacker, swing, defender, None);
        }
        let needs = self.get(defender, creature::AAC) - self.bonus(attacker, matchup) - matchup.to_hit;
        let roll = self.dice.d20(needs, matchup.telling_rolls & (matchup.busy | matchup.busy >> 32) as u32);
        let hit = roll >= needs;
        if matchup.busy >> (roll + 32 * i32::from(hit)) & 1 != 0 {
            return self.attack_with_rules(attacker, swing, defender, Some(roll));
        }
        // On this roll the rules do only what the matchup's numbers say, so none needs to run.
        self.count_attack(attacker, matchup, defender);
        let dice = self.dice.damage(matchup.dice, hit);
        let rolled = self.rolled_damage(attacker, matchup, dice);
        let dealt = matchup.dealt.get(rolled as usize).copied().unwrap_or(rolled) * i32::from(hit);
        if matchup.tally != 0 {
            let way = if matchup.dealt.is_empty() { 1 } else { 2 + rolled as usize };
            self.ledger.quiet[matchup.tally + way * usize::from(hit)] += 1;
        }
        self.score(attacker).dealt += i64::from(dealt);
        self.score(defender).taken += i64::from(dealt);
        let hp = self.cell(defender, creature::HP);
        *hp -= dealt;
        if *hp <= 0 && dealt > 0 {
            self.fall(defender, attacker, dealt, cause::DAMAGE);
        }
    }

    #[inline(always)]
    fn matchup(&self, attacker: usize, swing: &Swing, defender: usize) -> &'p Matchup {
        let mut matchup = &self.plan.matchups[swing.row + self.get(defender, creature::PROFILE) as usize];
        while matchup.fragile && self.get(attacker + matchup.item, item::INTACT) == 0 {
            matchup = &self.plan.matchups[matchup.fallback];
        }
        matchup
    }

    #[inline(always)]
    fn bonus(&self, attacker: usize, matchup: &Matchup) -> i32 {
        self.get(attacker, creature::ATTACK_BONUS) + self.get(attacker + matchup.item, item::BONUS)
    }

    #[inline(always)]
    fn rolled_damage(&self, attacker: usize, matchup: &Matchup, dice: i32) -> i32 {
        let bonus = self.get(attacker, creature::DAMAGE_BONUS)
            + self.get(attacker + matchup.item, item::DAMAGE_BONUS);
        (dice + matchup.plus + bonus).max(1) * matchup.least
    }

    #[inline(always)]
    fn count_attack(&mut self, attacker: usize, matchup: &Matchup, defender: usize) {
        *self.cell(defender, creature::ATTACKED) += 1;
        if self.plan.follows_gear {
            self.record(attacker).swung += u32::from(matchup.first_weapon);
            self.record(defender).attacked += 1;
        }
    }

    /// `roll` is the d20, if it has been thrown already.
    #[inline(never)]
    fn attack_with_rules(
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
        self.count_attack(attacker, matchup, defender);
        let (bonus, aac) = (
            self.bonus(attacker, matchup) + rules.to_hit + variables[var::TO_HIT],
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
            let rolled = self.rolled_damage(attacker, matchup, dice);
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
        if !swing.open
            || self.state.turn.tactic != 0
            || self.plan.attack_limit.is_some_and(|limit| self.any_at_limit(foes, limit))
        {
            return self.choose_target(attacker, swing);
        }
        self.dice.attack();
        foes[self.dice.target(foes.len())] as usize
    }

    #[inline]
    fn any_at_limit(&self, foes: &[u32], limit: i32) -> bool {
        foes.iter().fold(false, |any, foe| any | (self.get(*foe as usize, creature::ATTACKED) >= limit))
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
