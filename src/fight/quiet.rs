//! Attacks in which no rule needs to run, since the matchup's numbers say all that the rules would do.

use std::hint::select_unpredictable;

use super::state::Turn;
use super::{Dice, Fight, Ledger, Watcher};
use crate::plan::layout::{Head, creature, head, item, status, world};
use crate::plan::symbols::cause;
use crate::plan::{Matchup, Plan, Swing};

/// What is left to do after an attack has been tried quietly.
pub(super) enum Rest {
    Nothing,
    /// This much damage has brought the defender to 0 hit points.
    Fall(i32),
    /// The whole attack, with the d20 if it has been thrown.
    Rules(Option<i32>),
}

#[inline(always)]
pub(super) fn matchup<'p>(
    plan: &'p Plan,
    cells: &[i32],
    attacker: usize,
    swing: &Swing,
    foe: i32,
) -> &'p Matchup {
    let mut matchup = &plan.matchups[swing.row + foe as usize];
    while matchup.fragile && cells[attacker + matchup.item + item::INTACT] == 0 {
        matchup = &plan.matchups[matchup.fallback];
    }
    matchup
}

/// What the attacker and its weapon add to hit, and to damage.
#[inline(always)]
pub(super) fn bonuses(cells: &[i32], attacker: usize, me: &Head, matchup: &Matchup) -> (i32, i32) {
    let weapon = attacker + matchup.item;
    let (to_hit, damage) = matchup
        .weapon_bonuses
        .unwrap_or_else(|| (cells[weapon + item::BONUS], cells[weapon + item::DAMAGE_BONUS]));
    (me[creature::ATTACK_BONUS] + to_hit, me[creature::DAMAGE_BONUS] + damage)
}

/// Counts an attack toward the limit on one target, and toward the lives of gear.
#[inline(always)]
pub(super) fn count_attack(
    plan: &Plan,
    cells: &mut [i32],
    ledger: &mut Ledger,
    attacker: usize,
    matchup: &Matchup,
    defender: usize,
) {
    if let Some(limit) = plan.attack_limit {
        cells[defender + creature::ATTACKED] += 1;
        cells[plan.layout.world + world::CROWDED] |= i32::from(cells[defender + creature::ATTACKED] >= limit);
    }
    if plan.follows_gear {
        ledger.creatures[cells[attacker + creature::INDEX] as usize].swung += u32::from(matchup.first_weapon);
        ledger.creatures[cells[defender + creature::INDEX] as usize].attacked += 1;
    }
}

#[inline(always)]
pub(super) fn try_quietly(
    plan: &Plan,
    cells: &mut [i32],
    ledger: &mut Ledger,
    dice: &mut impl Dice,
    (attacker, swing, defender): (usize, &Swing, usize),
) -> Rest {
    let (me, foe) = (*head(cells, attacker), *head(cells, defender));
    let matchup = matchup(plan, cells, attacker, swing, foe[creature::PROFILE]);
    if i32::from(matchup.always) | me[creature::CONDITIONS] | foe[creature::CONDITIONS] != 0 {
        return Rest::Rules(None);
    }
    let (to_hit, damage_bonus) = bonuses(cells, attacker, &me, matchup);
    let needs = foe[creature::AAC] - to_hit - matchup.to_hit;
    let roll = dice.d20(needs, matchup.telling_rolls & (matchup.busy | matchup.busy >> 32) as u32);
    let hit = roll >= needs;
    if matchup.busy != 0 && matchup.busy >> (roll + 32 * i32::from(hit)) & 1 != 0 {
        return Rest::Rules(Some(roll));
    }
    count_attack(plan, cells, ledger, attacker, matchup, defender);
    let mut damage = matchup.rolled(dice.damage(matchup.dice, hit) + damage_bonus);
    if matchup.tally != 0 {
        let way = if matchup.dealt.is_empty() { 1 } else { 2 + damage as usize };
        ledger.quiet[matchup.tally + select_unpredictable(hit, way, 0)] += 1;
        damage = matchup.dealt.get(damage as usize).copied().unwrap_or(damage);
    }
    let dealt = select_unpredictable(hit, damage, 0);
    ledger.entries[me[creature::ENTRY] as usize].dealt += i64::from(dealt);
    ledger.entries[foe[creature::ENTRY] as usize].taken += i64::from(dealt);
    cells[defender + creature::HP] = foe[creature::HP] - dealt;
    // One who fights on below 1 hit point falls only to fresh damage.
    if dealt >= foe[creature::HP].max(1) { Rest::Fall(dealt) } else { Rest::Nothing }
}

impl<'p, D: Dice, W: Watcher> Fight<'p, D, W> {
    #[inline(always)]
    pub(super) fn finish_attack(
        &mut self,
        (attacker, swing, defender): (usize, &'p Swing, usize),
        rest: Rest,
    ) {
        match rest {
            Rest::Nothing => {}
            Rest::Fall(dealt) => self.fall(defender, attacker, dealt, cause::DAMAGE),
            Rest::Rules(roll) => self.attack_with_rules(attacker, swing, defender, roll),
        }
    }

    /// Does what `advance` would, turn after turn, for as long as those in the queue simply attack at random.
    #[inline(always)]
    pub(super) fn take_plain_turns(&mut self) {
        while self.state.turn.swing == 0
            && let Some((attack, rest)) = self.attack_until_stirred()
        {
            self.finish_attack(attack, rest);
            self.wind_up();
        }
    }

    /// Stops at an attack that leaves something to do, or else at a turn that is not plain.
    #[inline(always)]
    fn attack_until_stirred(&mut self) -> Option<((usize, &'p Swing, usize), Rest)> {
        let (plan, at_once, state) = (self.plan, self.at_once(), &mut self.state);
        let (cells, queue) = (&mut state.cells[..], &state.queue[..]);
        let lines = [&state.standing[1][..], &state.standing[0][..]];
        loop {
            let actor = usize::try_from(*queue.get(state.cursor)?).ok()?;
            let me = head(cells, actor);
            let mut next = plan.profiles[me[creature::PROFILE] as usize].plain_routine;
            if next == 0
                || me[creature::CONDITIONS] != 0
                || !(at_once | (me[creature::STATUS] == status::STANDING))
            {
                return None;
            }
            state.cursor += 1;
            let foes = lines[usize::from(me[creature::SIDE] == 2)];
            while next != 0 && !foes.is_empty() {
                if plan.attack_limit.is_some() && cells[plan.layout.world + world::CROWDED] != 0 {
                    state.turn = Turn { actor, swing: next, ..Turn::default() };
                    return None;
                }
                let swing = &plan.swings[next];
                next = swing.then;
                self.dice.attack();
                let attack = (actor, swing, foes[self.dice.target(foes.len())] as usize);
                match try_quietly(plan, cells, &mut self.ledger, &mut self.dice, attack) {
                    Rest::Nothing => {}
                    rest => {
                        state.turn = Turn { actor, swing: next, ..Turn::default() };
                        return Some((attack, rest));
                    }
                }
            }
        }
    }
}
