//! A series: outings of fights, with wounds, wear and spent spells carried from one to the next.

use super::eval::about;
use super::tactics::Asking;
use super::{Dice, Fight, Note, Watcher};
use crate::lang::{Event, Roll, var};
use crate::load::{Encounters, Lasts, MONSTERS, PARTY};
use crate::plan::SeriesPlan;
use crate::plan::layout::{creature, head, head_mut, item, outcome, side, slot, status, world};
use crate::plan::symbols::stream;

/// Each outing has this many sets of dice streams: one to plan it, one for each fight, one for downtime.
pub(super) const PARTS: u64 = 1 << 32;
/// The columns of every record that go back to what they were as a fight began.
#[rustfmt::skip]
const PASSING: [usize; 16] = {
    use creature::*;
    [
        AAC, ATTACK_BONUS, DAMAGE_BONUS, SIDE, ENGAGED, ATTACKED, TARGET, DECLARED, CASTING, LIFESPAN, SAVE,
        MORALE, BACK_RANK, HD, LEVEL, MOVE,
    ]
};

impl<'p, D: Dice, W: Watcher> Fight<'p, D, W> {
    pub(super) fn series(&mut self, series: &'p SeriesPlan) {
        self.open_trial();
        let gold = self.ask(&series.purse, 0);
        self.gain_gold(gold.into());
        (0..self.plan.first_monsters).for_each(|entry| self.muster(entry));
        let party = self.listed(PARTY);
        self.made[party.clone()].copy_from_slice(&self.state.cells[party]);
        (self.ledger.trial.outcome, self.ledger.trial.finished) = (outcome::WIN, true);
        match series.terms.site() {
            Some(site) => self.explore(series, site),
            None => self.make_outings(series),
        }
        self.party().for_each(|who| self.close_lives(who, false));
        *self.world(world::OUTCOME) = self.ledger.trial.outcome;
    }

    fn make_outings(&mut self, series: &'p SeriesPlan) {
        for outing in 1..=series.terms.outings {
            *self.world(world::OUTING) = outing;
            self.note(|| Note::Outing);
            self.outing(series, outing as u64 * PARTS);
            self.dice.begin((outing as u64 + 1) * PARTS - 1);
            if self.fault.is_some() || (self.count_the_dead() && !series.terms.replace_dead) {
                self.ledger.trial.finished &= outing == series.terms.outings;
                break;
            }
            self.downtime(series);
        }
        self.ledger.trial.finished &= self.ledger.trial.outcome == outcome::WIN;
    }

    fn outing(&mut self, series: &'p SeriesPlan, first_part: u64) {
        self.dice.begin(first_part);
        let fights = match &series.terms.encounters {
            Encounters::List(list) => list.len(),
            Encounters::Table { .. } => self.ask(&series.draws, 0) as usize,
            Encounters::Site(_) => 0,
        };
        for fight in 0..fights {
            if self.state.sides[PARTY].own == 0 || self.fault.is_some() {
                self.ledger.trial.finished = false;
                break;
            }
            self.dice.begin(first_part + 1 + fight as u64);
            let entries = match &series.terms.encounters {
                Encounters::List(list) => &list[fight][..],
                Encounters::Table { weighted, .. } => self.draw(weighted),
                Encounters::Site(_) => &[],
            };
            let result = self.encounter(entries);
            let gone = result == outcome::LOSS || result == outcome::RETREAT;
            let turns_back = !gone
                && fight + 1 < fights
                && series.turn_back.as_ref().is_some_and(|when| self.ask(when, 0) != 0);
            if turns_back {
                (self.ledger.trial.finished, self.ledger.trial.turned_back) = (false, true);
                entries
                    .iter()
                    .for_each(|it| self.ledger.fates.turn_backs[self.plan.first_monsters + it] += 1);
            }
            if gone || turns_back {
                self.note(|| Note::TurnsBack);
                break;
            }
        }
    }

    pub(super) fn draw(&mut self, weighted: &'p [(Vec<usize>, i32)]) -> &'p [usize] {
        let sides = weighted.iter().map(|(_, weight)| weight).sum();
        let mut left = self.dice.roll(stream::SERIES, Roll::plain(1, sides));
        let drawn = weighted.iter().find(|(_, weight)| {
            left -= weight;
            left <= 0
        });
        drawn.map_or(&[], |(entries, _)| entries)
    }

    /// Gives the outcome.
    pub(super) fn encounter(&mut self, entries: &[usize]) -> i32 {
        for entry in entries.iter().map(|entry| self.plan.first_monsters + entry) {
            self.meet(entry);
            self.muster(entry);
        }
        if !self.has_foes() {
            return outcome::UNDECIDED;
        }
        self.take_field();
        let result = self.give_battle();
        if result == outcome::WIN {
            self.award(0);
        }
        self.close_encounter();
        result
    }

    pub(super) fn has_foes(&self) -> bool {
        self.state.sides[MONSTERS].own > 0 || !self.state.awaited.is_empty()
    }

    /// Notes the stats that `leave_field` will put back.
    pub(super) fn take_field(&mut self) {
        self.party().for_each(|who| self.overlay(who, -1));
        let party = ..self.listed(PARTY).end;
        self.before.clear();
        self.before.extend_from_slice(&self.state.cells[party]);
        self.party().for_each(|who| self.overlay(who, 1));
    }

    /// Gives the outcome.
    pub(super) fn give_battle(&mut self) -> i32 {
        let first_monster = self.plan.first_monsters;
        *self.world(world::FIGHT) += 1;
        *self.world(world::OUTCOME) = outcome::UNDECIDED;
        self.open_fight();
        self.fight_on();

        let result = *self.world(world::OUTCOME);
        let rank = |result| {
            [outcome::WIN, outcome::STALEMATE, outcome::RETREAT, outcome::LOSS]
                .iter()
                .position(|other| *other == result)
        };
        let trial = &mut self.ledger.trial;
        trial.outcome = std::cmp::max_by_key(trial.outcome, result, |result| rank(*result));
        trial.fights += 1;
        trial.fights_unscathed +=
            u32::from(self.ledger.entries[..first_monster].iter().all(|score| score.deaths == 0));
        result
    }

    pub(super) fn close_encounter(&mut self) {
        self.leave_field();
        self.count_the_dead();
        self.tend_wounds();
    }

    /// Says whether all the party is dead.
    pub(super) fn count_the_dead(&mut self) -> bool {
        let mut all_dead = true;
        for who in self.party() {
            match self.get(who, creature::STATUS) {
                status::DEAD => self.close_lives(who, true),
                status => all_dead &= status == status::ABSENT,
            }
        }
        self.ledger.trial.wiped_out |= all_dead;
        all_dead
    }

    /// Adds what conditions and armour give to a creature's stats, or takes it off.
    #[inline(always)]
    fn overlay(&mut self, who: usize, sign: i32) {
        self.modify_all(who, sign);
        let worn =
            [slot::ARMOR, slot::SHIELD].map(|slot| self.get(who + self.plan.layout.slot(slot), item::BONUS));
        *self.cell(who, creature::AAC) += sign * (worn[0] + worn[1]);
    }

    /// Whether a monster that is out of the way yields its XP and treasure.
    pub(super) fn is_beaten(&self, who: usize) -> bool {
        self.get(who, creature::HOME) == MONSTERS as i32 + 1
            && self.get(who, creature::STATUS) != status::ABSENT
            && self.plan.unbeaten.is_none_or(|column| self.get(who, column) == 0)
    }

    /// The living share the XP for the monsters, for their treasure and for a `hoard`. The gold goes into the purse.
    pub(super) fn award(&mut self, hoard: i32) {
        let (mut xp, mut gold) = (0, i64::from(hoard));
        for who in self.monsters() {
            if self.is_beaten(who) {
                xp += i64::from(self.get(who, creature::XP));
                gold += i64::from(
                    self.profile(who).treasure.as_ref().map_or(0, |treasure| self.ask(treasure, who)),
                );
            }
        }
        self.ledger.trial.found += gold;
        self.gain_gold(gold);
        self.note(|| Note::Treasure { gold });
        let lives =
            |fight: &Self, who| ![status::ABSENT, status::DEAD].contains(&fight.get(who, creature::STATUS));
        let shares = self.party().filter(|who| lives(self, *who)).count() as i64;
        for who in self.party() {
            if lives(self, who) {
                let mut variables = about(who, 0, self.within_limit(xp / shares, "a share of XP"));
                variables[var::SECOND_VALUE] = self.within_limit(gold / shares, "a share of treasure");
                self.run(self.profile(who).programs.on(Event::Award), &mut variables);
                let xp = variables[var::VALUE] + variables[var::SECOND_VALUE];
                let total = i64::from(self.get(who, creature::XP)) + i64::from(xp);
                *self.cell(who, creature::XP) = self.within_limit(total, "a character's XP");
                self.note(|| Note::Award { who, xp });
            }
        }
    }

    fn gain_gold(&mut self, gold: i64) {
        let copper = i64::from(*self.world(world::PURSE)) + gold * 100;
        *self.world(world::PURSE) =
            self.within_limit(copper, "the party's purse, in copper at 100 to the gold piece,");
    }

    /// Clears away the monsters, and all that lasted only for the fight.
    fn leave_field(&mut self) {
        let (plan, layout) = (self.plan, self.plan.layout);
        self.clear_away_the_rest();
        self.state.sides.iter_mut().for_each(|side| side.clear());
        for side in [PARTY, MONSTERS] {
            self.state.cells[layout.side(side)..][..side::COUNT].fill(0);
        }
        self.state.awaited.clear();
        [world::ROUND, world::CLOSING, world::PARLEY, world::MIXED]
            .into_iter()
            .for_each(|column| *self.world(column) = 0);
        self.reset_counters(Lasts::Fight);
        for who in self.party() {
            use creature::*;
            self.outlast(who, Lasts::Fight);
            self.overlay(who, -1);
            let (now, before) =
                (&mut self.state.cells[who..][..layout.stride], &self.before[who..][..layout.stride]);
            let (own, as_before) = (head_mut(now, 0), head(before, 0));
            PASSING.into_iter().for_each(|column| own[column] = as_before[column]);
            plan.resets.stats.iter().for_each(|column| now[*column] = before[*column]);
            self.overlay(who, 1);
            if ![status::ABSENT, status::DEAD].contains(&self.get(who, STATUS)) {
                let hp = self.get(who, HP).max(0);
                *self.cell(who, HP) = hp;
                *self.cell(who, STATUS) = if hp == 0 { status::UNCONSCIOUS } else { self.waking_status(who) };
                if self.get(who, STATUS) == status::STANDING {
                    self.join_line(who);
                }
            }
        }
    }

    /// Sets the counters that last no longer than `span` back to what they were at creation.
    pub(super) fn reset_counters(&mut self, span: Lasts) {
        let (counters, stride) = (&self.plan.resets.counters[span as usize], self.plan.layout.stride);
        self.clear_sides(&counters.of_sides);
        for who in self.party() {
            let (now, made) = (&mut self.state.cells[who..][..stride], &self.made[who..][..stride]);
            counters.own.iter().for_each(|offset| now[*offset] = made[*offset]);
        }
    }

    /// Between fights, healing spells and potions are used for as long as their tactics call for them.
    fn tend_wounds(&mut self) {
        for who in self.party() {
            let profile = self.profile(who);
            for tactic in &profile.tactics {
                let Some(action) =
                    tactic.action.map(|action| &profile.actions[action]).filter(|action| action.after_fight)
                else {
                    continue;
                };
                for _ in 0..action.uses.map_or(1, |uses| self.get(who, uses)) {
                    if self.can_act(who)
                        && self.fault.is_none()
                        && self.is_wanted(who, tactic, Asking::Worthwhile)
                        && self.is_allowed(who, tactic, false)
                    {
                        self.take(who, tactic, action);
                    }
                }
            }
        }
    }
}
