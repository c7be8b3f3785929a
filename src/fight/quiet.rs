//! Blows in which no rule needs to run, since the matchup's numbers say all that the rules would do.

use std::hint::{cold_path, select_unpredictable};

use super::ledger::{count_death, mark};
use super::state::{Reach, State, Turn};
use super::{Dice, Fight, Ledger, Watcher};
use crate::plan::detail::{GEAR, ROUNDS, RULES};
use crate::plan::layout::{HEAD, Head, creature, head, head_mut, item, status, world};
use crate::plan::symbols::cause;
use crate::plan::{Matchup, Plan, Swing};

/// What is left to do after an attack has been tried quietly.
#[derive(Clone, Copy)]
pub(super) enum Rest {
    Nothing,
    /// The blow has been dealt. The defender falls to it, or rules follow it, or both.
    Sequel(QuietBlow),
    /// The whole attack, with the d20 if it has been thrown.
    Rules(Option<i32>),
}

/// How an attack went.
#[derive(Clone, Copy)]
pub(super) struct QuietBlow {
    pub roll: i32,
    /// The damage before the rules and after them, or 0 for a miss.
    pub rolled: i32,
    pub dealt: i32,
    /// The defender dies of it, and no rule cares.
    pub only_kills: bool,
}

#[inline(always)]
pub(super) fn matchup<'p, const DETAIL: u8>(
    plan: &'p Plan,
    cells: &[i32],
    attacker: usize,
    swing: &Swing,
    foe: i32,
) -> &'p Matchup {
    let mut matchup = &plan.matchups[swing.row + foe as usize];
    while DETAIL >= GEAR && matchup.fragile && cells[attacker + matchup.item + item::INTACT] == 0 {
        cold_path();
        matchup = &plan.matchups[matchup.fallback];
    }
    matchup
}

/// Counts an attack toward the limit on one target, and toward the lives of gear.
#[inline(always)]
pub(super) fn count_attack(
    plan: &Plan,
    cells: &mut [i32],
    marks: &mut [i64],
    attacker: usize,
    matchup: &Matchup,
    defender: usize,
) {
    if let Some(limit) = plan.attack_limit {
        cells[defender + creature::ATTACKED] += 1;
        cells[plan.layout.world + world::CROWDED] |= i32::from(cells[defender + creature::ATTACKED] >= limit);
    }
    marks[attacker..attacker + HEAD][mark::SWUNG] += i64::from(matchup.first_weapon);
    marks[defender..defender + HEAD][mark::ATTACKED] += 1;
}

/// `DETAIL` is at least the plan's.
#[inline(always)]
pub(super) fn try_quietly<const DETAIL: u8>(
    plan: &Plan,
    cells: &mut [i32],
    (marks, quiet): (&mut [i64], &mut [u64]),
    dice: &mut impl Dice,
    (attacker, swing, defender): (usize, &Swing, usize),
) -> Rest {
    let (me, foe): (&Head, &Head) = (head(cells, attacker), head(cells, defender));
    let matchup = match DETAIL >= RULES {
        true => matchup::<DETAIL>(plan, cells, attacker, swing, foe[creature::PROFILE]),
        false => &swing.usual,
    };
    let conditions = if DETAIL >= ROUNDS { me[creature::CONDITIONS] | foe[creature::CONDITIONS] } else { 0 };
    if DETAIL >= RULES && (conditions | Matchup::ALWAYS) & matchup.minds != 0 {
        cold_path();
        return Rest::Rules(None);
    }
    let (mut to_hit, mut plus) = (matchup.to_hit, matchup.plus);
    if DETAIL >= GEAR && matchup.bonuses_vary {
        let weapon = &cells[attacker + matchup.item..][..item::COUNT];
        to_hit += me[creature::ATTACK_BONUS] + weapon[item::BONUS];
        plus += me[creature::DAMAGE_BONUS] + weapon[item::DAMAGE_BONUS];
    }
    let (needs, hp) = (foe[creature::AAC] - to_hit, foe[creature::HP]);
    let roll = dice.d20(needs, matchup.telling_rolls & matchup.stirring_rolls());
    let hit = roll >= needs;
    let way = (roll + 32 * i32::from(hit)) & 63;
    if DETAIL >= RULES && matchup.busy >> way & 1 != 0 {
        cold_path();
        return Rest::Rules(Some(roll));
    }
    let rolled = (dice.damage(matchup.dice, hit) + plus).max(if DETAIL >= RULES { 1 } else { i32::MIN });
    let rolled = select_unpredictable(hit, rolled, 0);
    let mut dealt = rolled;
    if DETAIL >= GEAR {
        count_attack(plan, cells, marks, attacker, matchup, defender);
    }
    if DETAIL >= RULES && matchup.tally != 0 {
        match matchup.dealt.get(rolled as u32 as usize) {
            Some(left) => {
                dealt = *left;
                quiet[matchup.tally + rolled as u32 as usize] += 1;
            }
            None => quiet[matchup.tally] += 1,
        }
    }
    cells[defender + creature::HP] = hp - dealt;
    marks[attacker..attacker + HEAD][mark::DEALT] += i64::from(dealt as u32);
    marks[defender..defender + HEAD][mark::TAKEN] += i64::from(dealt as u32);
    let followed =
        DETAIL >= RULES && matchup.followed >> way & 1 != 0 && has_sequel(matchup, cells, defender);
    // One who fights on below 1 hit point falls only to fresh damage.
    if dealt < (if DETAIL >= RULES { hp.max(1) } else { hp }) && !followed {
        return Rest::Nothing;
    }
    Rest::Sequel(QuietBlow {
        roll,
        rolled,
        dealt,
        only_kills: DETAIL < RULES || (matchup.kills_quietly && !followed),
    })
}

#[inline(always)]
fn has_sequel(matchup: &Matchup, cells: &[i32], defender: usize) -> bool {
    matchup.sequels.iter().any(|sieve| sieve.passes(cells, defender))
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
            Rest::Sequel(blow) if blow.only_kills => self.die(defender, attacker, cause::DAMAGE),
            Rest::Sequel(blow) => self.follow_blow(attacker, swing, defender, blow),
            Rest::Rules(roll) => self.attack_with_rules(attacker, swing, defender, roll),
        }
    }

    /// Does what `advance` would, turn after turn, for as long as those in the queue simply attack at random.
    #[inline(always)]
    pub(super) fn take_plain_turns<const DETAIL: u8>(&mut self) {
        while let Some((attack, rest)) = self.attack_until_stirred::<DETAIL>() {
            self.finish_attack(attack, rest);
            self.wind_up();
            if !self.is_between_plain_turns::<DETAIL>() {
                return;
            }
        }
    }

    /// A condition that is gained on a tie must be withheld for its bearer's turn.
    #[inline(always)]
    pub(super) fn is_between_plain_turns<const DETAIL: u8>(&self) -> bool {
        self.state.turn.swing == 0 && (DETAIL < RULES || self.state.fresh.is_empty())
    }

    /// Stops at an attack that leaves something to do, or else at a turn that is not plain.
    #[inline(always)]
    fn attack_until_stirred<const DETAIL: u8>(&mut self) -> Option<((usize, &'p Swing, usize), Rest)> {
        let (plan, State { cells, sides, queue, cursor, turn, .. }) = (self.plan, &mut self.state);
        let Ledger { marks, quiet, entries, causes, .. } = &mut self.ledger;
        let (marks, cells) = (&mut marks[..cells.len()], &mut cells[..]);
        let (mut waiting, mut side) = (queue[*cursor..].iter(), self.leading_side as i32 + 1);
        let mut foes = &mut sides[side as usize & 1];
        let stir = 'turns: loop {
            let Some((actor, me)) = first_of(waiting.as_slice(), cells) else { break None };
            if me[creature::SIDE] != side {
                cold_path();
                side = me[creature::SIDE];
                foes = &mut sides[side as usize & 1];
            }
            let at_a_distance = DETAIL >= ROUNDS && me[creature::ENGAGED] & 1 == 0;
            let mut number = me[creature::PLAIN_SWING + usize::from(at_a_distance)] as u32 as usize;
            let Some(mut swing) = plan.swings.get(number) else { break None };
            if DETAIL >= ROUNDS
                && me[creature::CONDITIONS] & plan.turn_conditions | me[creature::CASTING] != 0
            {
                break None;
            }
            if DETAIL >= RULES && me[creature::STATUS] != status::STANDING {
                cold_path();
                if cells[plan.layout.world + world::SIMULTANEOUS] == 0 {
                    break None;
                }
            }
            waiting.next();
            while DETAIL < RULES || number != 0 {
                if DETAIL >= GEAR
                    && plan.attack_limit.is_some()
                    && cells[plan.layout.world + world::CROWDED] != 0
                {
                    *turn = Turn { actor, swing: number, ..Turn::default() };
                    break 'turns None;
                }
                let reach = if DETAIL >= ROUNDS && swing.front_only { Reach::Front } else { Reach::All };
                if let Some((place, defender)) = foes.within(reach).pick(cells, &mut self.dice) {
                    let attack = (actor, swing, defender);
                    match try_quietly::<DETAIL>(plan, cells, (marks, quiet), &mut self.dice, attack) {
                        Rest::Nothing => {}
                        Rest::Sequel(blow) if blow.only_kills => {
                            let (fallen, ranks) = (head_mut(cells, defender), DETAIL >= ROUNDS && plan.ranks);
                            fallen[creature::STATUS] = status::DEAD;
                            foes.leave(defender, fallen, ranks, (!ranks).then_some(place));
                            count_death(plan, entries, causes, fallen, cause::DAMAGE);
                        }
                        rest => {
                            *turn = Turn { actor, swing: swing.then, ..Turn::default() };
                            break 'turns Some((attack, rest));
                        }
                    }
                }
                if swing.then == 0 {
                    break;
                }
                (number, swing) = (swing.then, &plan.swings[swing.then]);
            }
        };
        if std::mem::replace(cursor, queue.len() - waiting.len()) != *cursor && DETAIL >= RULES {
            self.weakest.forget();
        }
        stir
    }
}

/// The first in a queue, with its record. One who was helpless is negative, and so has none.
#[inline(always)]
fn first_of<'c>(queue: &[i32], cells: &'c [i32]) -> Option<(usize, &'c Head)> {
    let who = *queue.first()? as u32 as usize;
    Some((who, cells.get(who..who + HEAD)?.first_chunk()?))
}
