//! Extra attacks, which wait until the attack or action that earned them is over.

use super::{Dice, Fight, Watcher};
use crate::limits;
use crate::plan::layout::{creature, status};

/// An extra attack that a rule has asked for.
#[derive(Clone, Copy)]
pub(super) struct Strike<'p> {
    pub attacker: usize,
    /// 0 to pick one as usual.
    pub target: usize,
    pub attack: Option<usize>,
    /// The attack that it has spread from, and is the same as.
    pub spread: Option<&'p crate::plan::Swing>,
    pub rule: usize,
    pub site: usize,
}

impl<D: Dice, W: Watcher> Fight<'_, D, W> {
    /// Makes the extra attacks that rules have asked for, and ends the turn of an actor who can no longer act.
    #[inline(always)]
    pub(super) fn wind_up(&mut self) {
        if self.stirred {
            self.settle_down();
        }
    }

    #[inline(never)]
    fn settle_down(&mut self) {
        if !self.strikes.is_empty() {
            self.make_strikes();
        }
        self.stirred = false;
        let actor = self.state.turn.actor;
        if self.fault.is_some() || self.is_parley() || !(self.can_act(actor) || self.at_once()) {
            (self.state.turn.swing, self.state.turn.repeats) = (0, 0);
        }
    }

    #[inline(never)]
    fn make_strikes(&mut self) {
        let mut made = 0;
        while let Some(Strike { attacker, target, attack, spread, rule, site }) = self.strikes.pop_front() {
            made += 1;
            if made > limits::EXTRA_ATTACKS.max(2 * self.plan.creatures() as u32) {
                self.in_frame(rule, site, attacker, |fight, frame| {
                    fight.fail(frame, "grants extra attacks without end".to_owned())
                });
            }
            let acting_at_once = self.at_once()
                && attacker == self.state.turn.actor
                && self.get(attacker, creature::STATUS) != status::FLED;
            let swing = attack.map_or(self.routine(attacker), |attack| {
                self.profile(attacker).rule_swings.get(attack).copied().unwrap_or(0)
            });
            if self.fault.is_none()
                && !self.is_parley()
                && (swing != 0 || spread.is_some())
                && (self.can_act(attacker) || acting_at_once)
            {
                self.has_spread = spread.is_some();
                self.attack(attacker, spread.unwrap_or(&self.plan.swings[swing]), target);
                self.has_spread = false;
            }
        }
    }
}
