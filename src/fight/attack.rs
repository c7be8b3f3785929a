//! One attack: roll, damage, riders and wear.

use super::eval::{Variables, about, under};
use super::quiet::{QuietBlow, Rest, count_attack, matchup, try_quietly};
use super::{Dice, Fight, Note, Watcher};
use crate::lang::{Event, var};
use crate::plan::code::Handler;
use crate::plan::detail::GEAR;
use crate::plan::layout::{creature, item};
use crate::plan::symbols::cause;
use crate::plan::{AttackRules, Matchup, Swing};

#[inline(always)]
fn record_roll(variables: &mut Variables, roll: i32, bonus: i32, aac: i32) {
    (variables[var::ROLL], variables[var::TOTAL]) = (roll, roll + bonus);
    (variables[var::MARGIN], variables[var::HIT]) =
        ((roll + bonus).saturating_sub(aac), (roll + bonus >= aac).into());
}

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
        let rest = match W::WATCHING || attacker == defender {
            true => Rest::Rules(None),
            false => try_quietly::<GEAR>(
                self.plan,
                &mut self.state.cells,
                (&mut self.ledger.marks, &mut self.ledger.quiet),
                &mut self.dice,
                attack,
            ),
        };
        self.weakest.note(defender, &self.state.cells);
        self.finish_attack(attack, rest);
    }

    #[inline(always)]
    pub(super) fn matchup(&self, attacker: usize, swing: &Swing, defender: usize) -> &'p Matchup {
        matchup::<GEAR>(self.plan, &self.state.cells, attacker, swing, self.get(defender, creature::PROFILE))
    }

    /// What the attacker and its weapon add to hit, and to damage.
    fn bonuses(&self, attacker: usize, matchup: &Matchup) -> (i32, i32) {
        let weapon = attacker + matchup.item;
        (
            self.get(attacker, creature::ATTACK_BONUS) + self.get(weapon, item::BONUS),
            self.get(attacker, creature::DAMAGE_BONUS) + self.get(weapon, item::DAMAGE_BONUS),
        )
    }

    /// The rest of an attack whose blow was dealt quietly.
    #[inline(never)]
    pub(super) fn follow_blow(
        &mut self,
        attacker: usize,
        swing: &'p Swing,
        defender: usize,
        blow: QuietBlow,
    ) {
        let matchup = self.matchup(attacker, swing, defender);
        let Some(rules) = matchup.rules.as_deref() else { return };
        let variables = &mut about(defender, attacker, blow.dealt);
        let bonus = matchup.to_hit + if matchup.bonuses_vary { self.bonuses(attacker, matchup).0 } else { 0 };
        record_roll(variables, blow.roll, bonus, self.get(defender, creature::AAC));
        variables[var::ROLLED] = blow.rolled;
        if blow.dealt > 0 {
            self.suffer(rules.programs.on(Event::Wounded), variables, cause::DAMAGE);
            self.ride(rules, variables);
        }
        self.run(rules.programs.on(Event::DefendEnd), variables);
    }

    #[inline(always)]
    fn ride(&mut self, rules: &'p AttackRules, variables: &mut Variables) {
        if !rules.programs.on(Event::Struck).is_empty() && self.is_present(variables[var::DEFENDER] as usize)
        {
            self.run(rules.programs.on(Event::Struck), variables);
        }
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
        // The attacker may turn to another foe, whose rules may then put yet another in its place.
        for is_attacker in [true, false] {
            variables[var::AIMED_AT] = defender as i32;
            if !self.run(
                if is_attacker {
                    rules.programs.on(Event::Target)
                } else {
                    rules.programs.on(Event::Targeted)
                },
                variables,
            ) {
                return;
            }
            if variables[var::DEFENDER] as usize != defender {
                defender = variables[var::DEFENDER] as usize;
                matchup = self.matchup(attacker, swing, defender);
                let Some(others) = matchup.rules.as_deref().filter(|_| self.is_present(defender)) else {
                    return;
                };
                rules = others;
            }
        }
        // One who is felled by its own blow makes no more.
        self.stirred |= defender == attacker;
        self.swing = Some(swing);
        self.note(|| Note::Aims { attacker, defender, with: &rules.name });
        if !self.run(rules.programs.on(Event::Defend), variables) {
            return self.note(|| Note::AttackOver);
        }
        count_attack(self.plan, &mut self.state.cells, &mut self.ledger.marks, attacker, matchup, defender);
        if self.plan.rolls_to_hit {
            self.roll_to_hit(matchup, rules, roll, variables);
        } else {
            variables[var::HIT] = 1;
        }
        if variables[var::HIT] == 0 {
            return self.end_attack(rules, variables);
        }
        let dice = match &rules.formula {
            None => self.dice.damage(matchup.dice, true),
            Some(formula) => {
                self.dice.large_damage();
                self.ask(formula, attacker)
            }
        };
        let rolled =
            if rules.harmless { 0 } else { (dice + rules.plus + self.bonuses(attacker, matchup).1).max(1) };
        (variables[var::VALUE], variables[var::ROLLED]) = (rolled, rolled);
        self.note(|| Note::DamageRoll { rolled, dice: &rules.dice });
        if self.plan.combat.highest_blow && self.state.turn.actor != 0 {
            self.hold(matchup, rules, variables);
        } else {
            self.land(rules.programs.on(Event::Damage), rules, variables);
        }
    }

    #[inline(always)]
    fn roll_to_hit(
        &mut self,
        matchup: &Matchup,
        rules: &'p AttackRules,
        roll: Option<i32>,
        variables: &mut Variables,
    ) {
        let [attacker, defender] = [var::ATTACKER, var::DEFENDER].map(|slot| variables[slot] as usize);
        let (bonus, aac) = (
            self.bonuses(attacker, matchup).0 + rules.to_hit + variables[var::TO_HIT],
            self.get(defender, creature::AAC),
        );
        let roll = roll.unwrap_or_else(|| self.dice.d20(aac.saturating_sub(bonus), matchup.telling_rolls));
        (variables[var::ROLL], variables[var::TO_HIT]) = (roll, bonus);
        self.run(rules.programs.on(Event::AttackDie), variables);
        self.run(rules.programs.on(Event::DefendDie), variables);
        let (roll, under) = (variables[var::ROLL], under(variables));
        record_roll(variables, roll, bonus, aac);
        if let Some(most) = under {
            (variables[var::MARGIN], variables[var::HIT]) = (most - roll, (roll <= most).into());
        }
        self.note(|| Note::AttackRoll { roll, bonus, aac, under });
        self.run(rules.programs.on(Event::DefendRoll), variables);
    }

    /// The rest of an attack that has hit, from these rules for its damage on.
    #[inline(always)]
    pub(super) fn land(&mut self, program: &'p [Handler], rules: &'p AttackRules, variables: &mut Variables) {
        if !self.run(program, variables) {
            return self.waste(rules, variables);
        }
        self.wound(rules.programs.on(Event::Wounded), variables, cause::DAMAGE);
        if variables[var::VALUE] > 0 || variables[var::ROLLED] == 0 {
            self.ride(rules, variables);
        }
        self.end_attack(rules, variables);
    }

    /// Ends a hit that comes to nothing.
    pub(super) fn waste(&mut self, rules: &'p AttackRules, variables: &mut Variables) {
        variables[var::VALUE] = 0;
        self.end_attack(rules, variables);
    }

    #[inline(always)]
    fn end_attack(&mut self, rules: &'p AttackRules, variables: &mut Variables) {
        self.run(rules.programs.on(Event::DefendEnd), variables);
        self.note(|| Note::AttackOver);
    }
}
