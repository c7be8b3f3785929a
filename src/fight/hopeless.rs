//! Fights that the party cannot win, since one of its foes is beyond its harm.

use super::tactics::Asking;
use super::{Dice, Fight, Watcher};
use crate::load::{MONSTERS, PARTY};
use crate::plan::code::{Effect, Step, walk_steps};
use crate::plan::layout::{creature, side, status, world};
use crate::plan::{Action, Entry, Swing, Tactic};

impl<'p, D: Dice, W: Watcher> Fight<'p, D, W> {
    /// As a round ends, a monster that those of the party who stand have no way left to beat.
    #[inline(never)]
    pub(super) fn unbeatable_foe(&mut self) -> Option<usize> {
        let suffers = std::mem::take(self.world(world::SUFFERS)) != 0;
        let plan = self.plan;
        if suffers || self.state.awaited.iter().any(|entry| plan.entries[*entry].side == PARTY) {
            return None;
        }
        let party: Vec<_> = self.state.sides[PARTY].standing.members().collect();
        let foes: Vec<_> = plan.listed(MONSTERS).filter_map(|entry| self.first_standing(entry)).collect();
        let (proof, open): (Vec<_>, Vec<_>) = foes.into_iter().partition(|foe| {
            !self.is_warded(*foe)
                && party.iter().all(|who| self.has_no_blow_for(*who, *foe) && !self.has_deed_for(*who, *foe))
        });
        // The loss of its companions may yet put it to flight.
        let can_rout =
            plan.combat.morale && !open.is_empty() && self.get(plan.layout.side(MONSTERS), side::TESTED) < 2;
        proof.into_iter().find(|foe| !(can_rout && self.get(*foe, creature::MORALE) < 12))
    }

    /// Whether a monster stands that no attack of the party's, standing or fallen, could have hurt.
    #[inline(never)]
    pub(super) fn met_a_foe_beyond_harm(&mut self) -> bool {
        let plan = self.plan;
        let came = |fight: &Self, who: usize| fight.get(who, creature::STATUS) != status::ABSENT;
        let party = self.records(self.listed(PARTY), [plan.homes[PARTY][1].clone()]);
        plan.listed(MONSTERS).any(|entry| {
            self.first_standing(entry).is_some_and(|foe| {
                !self.is_warded(foe)
                    && party.clone().all(|who| !came(self, who) || self.has_no_blow_for(who, foe))
                    && party.clone().any(|who| came(self, who) && self.has_a_blow_for(who, foe))
            })
        })
    }

    /// It is taken to speak for its entry, so that a battle's cost does not grow with the square of its size.
    fn first_standing(&self, entry: &Entry) -> Option<usize> {
        let mut members = entry.members.clone().map(|index| self.plan.layout.creature(index));
        members
            .find(|who| self.get(*who, creature::STATUS) == status::STANDING && self.side(*who) == MONSTERS)
    }

    /// Whether its own side has given a monster a condition that will run out.
    fn is_warded(&self, foe: usize) -> bool {
        self.plan.symbols.conditions.iter().any(|condition| {
            self.get(foe, condition.column) > 0
                && self.side(self.get(foe, condition.column + 1) as usize) == MONSTERS
        })
    }

    /// The attacks that one can make, in melee or at a distance.
    fn blows(&self, who: usize) -> impl Iterator<Item = &'p Swing> + use<'p, D, W> {
        let (plan, profile) = (self.plan, self.profile(who));
        let routines = profile.routines.into_iter().take(if profile.always_in_melee { 1 } else { 2 });
        routines.flat_map(|first| plan.routine(first))
    }

    fn has_a_blow_for(&self, who: usize, foe: usize) -> bool {
        self.blows(who).any(|swing| self.matchup(who, swing, foe).rules.is_some())
    }

    fn has_no_blow_for(&mut self, who: usize, foe: usize) -> bool {
        self.blows(who)
            .all(|swing| self.matchup(who, swing, foe).rules.is_none() || self.is_futile(who, swing, foe))
    }

    /// Whether one would now take an action against this foe, or use up one that might give the party a way.
    fn has_deed_for(&mut self, who: usize, foe: usize) -> bool {
        let profile = self.profile(who);
        let mut helps = |tactic: &'p Tactic, action: &Action| {
            self.is_ready(who, tactic, Asking::Worthwhile)
                && match self.targets.iter().any(|target| self.side(*target as usize) == MONSTERS) {
                    true => self.targets.contains(&(foe as i32)),
                    false => action.uses.or(action.slots).is_some() && !heals(action),
                }
        };
        profile.tactics.iter().any(|it| it.action.is_some_and(|action| helps(it, &profile.actions[action])))
    }
}

fn heals(action: &Action) -> bool {
    let mut heals = false;
    if let Some(effect) = &action.effect {
        walk_steps(&effect.body, &mut |step| heals |= matches!(step, Step::Effect(Effect::Heal, ..)));
    }
    heals
}
