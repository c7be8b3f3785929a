//! Bringing everyone to the field, and closing the books when a trial is over.

use super::ledger::{Life, LifeLength, Record, SELF, Score, Trial};
use super::state::{Next, Turn};
use super::tactics::Asking;
use super::tie::Moment;
use super::{Dice, Fight, Note, Watcher};
use crate::lang::{Event, Roll};
use crate::load::{Initiative, MONSTERS, PARTY};
use crate::plan::HitPoints;
use crate::plan::layout::{creature, head_mut, item, side, slot, status, world};
use crate::plan::symbols::{cause, stream};

#[inline(always)]
pub(super) fn stand(cells: &mut [i32], who: usize, hp: i32) {
    let (record, hp) = (head_mut(cells, who as u32 as usize), hp.max(1));
    (record[creature::HP], record[creature::MAX_HP], record[creature::STATUS]) = (hp, hp, status::STANDING);
}

impl<D: Dice, W: Watcher> Fight<'_, D, W> {
    /// Readies a single fight, up to its first round.
    #[inline]
    pub fn set_up(&mut self) {
        self.open_trial();
        (0..self.plan.first_summons).for_each(|entry| self.muster(entry));
        *self.world(world::FIGHT) = 1;
        self.open_fight();
    }

    #[inline(always)]
    pub(super) fn open_trial(&mut self) {
        self.restore(self.listed(PARTY));
        self.clear_away_the_rest();
        self.restore(self.plan.layout.world..self.plan.start.len());
        self.state.sides.iter_mut().for_each(|side| side.clear());
        self.stand_down();
        self.state.awaited.clear();
        self.ledger.entries.fill(Score::default());
        self.ledger.trial = Trial::default();
        if self.follows_lives() {
            self.ledger.creatures.fill(Record::default());
        }
    }

    #[inline]
    pub(super) fn stand_down(&mut self) {
        self.state.queue.clear();
        self.state.waiting.clear();
        self.state.fresh.clear();
        self.state.held.clear();
        self.state.lingering.clear();
        (self.state.cursor, self.state.next, self.state.turn) = (0, Next::RoundStart, Turn::default());
    }

    #[inline]
    fn follows_lives(&self) -> bool {
        self.plan.follows_gear || self.plan.series.is_some()
    }

    #[inline(always)]
    pub(super) fn muster(&mut self, number: usize) {
        match self.plan.entries[number].arrival {
            None => self.bring_entry(number),
            Some(_) => self.state.awaited.push(number),
        }
    }

    #[inline(always)]
    pub(super) fn bring_entry(&mut self, number: usize) {
        let entry = &self.plan.entries[number];
        let count = entry.count.as_ref().map_or(entry.members.len(), |count| self.ask(count, 0) as usize);
        if count > 0 {
            self.bring_in(number, entry.side, self.plan.layout.creature(entry.members.start), count);
        }
    }

    /// Makes one creature from its untouched record.
    pub(super) fn arrive(&mut self, who: usize) {
        self.bring_in(self.get(who, creature::ENTRY) as usize, self.side(who), who, 1);
        self.weakest.note(who, &self.state.cells);
    }

    /// Makes `count` creatures of one entry from their untouched records, rolls their hit points and stands
    /// them in line.
    #[inline(always)]
    fn bring_in(&mut self, entry: usize, side: usize, first: usize, count: usize) {
        let (profile, stride) =
            (&self.plan.profiles[self.plan.entries[entry].profile], self.plan.layout.stride);
        for rule in &profile.changed_by {
            self.ledger.changes[*rule] += count as u64;
        }
        self.ledger.entries[entry].present += count as i64;
        // A round's counters may start above 0.
        self.state.stored = true;
        let followed = (self.plan.series.is_some() || (self.plan.follows_gear && profile.has_gear))
            && !profile.summoned
            && (profile.side == PARTY || self.plan.series.is_none());
        let members = (0..count).map(|member| first + member * stride);
        let ranks = self.plan.ranks;
        if let (true, HitPoints::Simple(dice, plus)) = (profile.plain_arrival, &profile.hit_points) {
            let mut roll = self.dice.roller(stream::HIT_POINTS + profile.side, *dice);
            let cells = &mut self.state.cells[..];
            for who in members.clone() {
                stand(cells, who, roll() + plus);
            }
            self.state.sides[side].muster(first, count, stride, !profile.summoned, ranks);
        } else {
            for who in members.clone() {
                let hp = self.create(who);
                stand(&mut self.state.cells, who, hp);
                self.join_line(who);
            }
        }
        if followed {
            members.for_each(|who| self.open_lives(who));
        }
    }

    /// Gives its hit points.
    #[inline(never)]
    fn create(&mut self, who: usize) -> i32 {
        for (column, roll) in &self.profile(who).abilities {
            let score = self.ask(roll, who);
            column.iter().for_each(|column| *self.cell(who, *column) = score);
        }
        self.fire(Event::Create, who, 0, 0);
        let rolled = match &self.profile(who).hit_points {
            HitPoints::Simple(dice, plus) => {
                self.dice.roller(stream::HIT_POINTS + self.profile(who).side, *dice)() + plus
            }
            HitPoints::Worked(question) => self.ask(question, who),
        };
        let hp = self.fire(Event::HitPoints, who, 0, rolled.max(1));
        let record = who..who + self.plan.layout.stride;
        if let Some(made) = self.made.get_mut(record.clone()) {
            made.copy_from_slice(&self.state.cells[record]);
        }
        hp
    }

    fn open_lives(&mut self, who: usize) {
        let layout = self.plan.layout;
        let carries = |slot| {
            self.plan.follows_gear
                && slot < layout.slots
                && self.get(who + layout.slot(slot), item::INTACT) != 0
        };
        let lived = [
            carries(slot::FIRST_WEAPON),
            carries(slot::ARMOR),
            carries(slot::SHIELD),
            self.plan.series.is_some(),
        ];
        let level = self.get(who, creature::LEVEL);
        let record = self.record(who);
        if record.lives.iter().all(|life| *life == Life::Unlived) {
            record.lives = lived.map(|lived| if lived { Life::Open } else { Life::Unlived });
            record.level = level;
        }
    }

    /// All that comes between the muster and the first round.
    #[inline]
    pub(super) fn open_fight(&mut self) {
        self.stand_down();
        self.state.stored = true;
        self.note(|| Note::FightBegins);
        self.state.first_side = match self.plan.combat.initiative {
            Initiative::SideOnce => self.dice.roll(stream::INITIATIVE, Roll::plain(1, 2)) as usize - 1,
            Initiative::MonstersFirst => MONSTERS,
            _ => PARTY,
        };
        if !self.plan.plain_rounds {
            self.prepare_fight();
        }
        self.wind_up();
    }

    #[inline(never)]
    fn prepare_fight(&mut self) {
        let (layout, combat) = (self.plan.layout, &self.plan.combat);
        for side in [PARTY, MONSTERS] {
            *self.cell(layout.side(side), side::MUSTERED) = self.state.sides[side].own;
        }
        *self.world(world::CLOSING) = (combat.missile_rounds > 0).into();
        self.close_ranks();
        self.fire_for_all(Event::FightStart);
        if self.plan.precasts {
            for who in self.everyone_in_turn(Moment::Precasting, true) {
                self.precast(who);
                self.flee_at_sight(who);
            }
        } else if combat.morale {
            self.everyone().for_each(|who| self.flee_at_sight(who));
        }
        if combat.surprise {
            let surprised = [PARTY, MONSTERS].map(|side| self.is_surprised(side));
            if surprised[PARTY] != surprised[MONSTERS] {
                *self.cell(layout.side(usize::from(surprised[MONSTERS])), side::SURPRISED) = 1;
                *self.world(world::ROUND) = -1;
            }
        }
    }

    #[inline(always)]
    fn flee_at_sight(&mut self, who: usize) {
        if self.get(who, creature::MORALE) <= 2
            && self.plan.combat.morale
            && self.profile(who).side == MONSTERS
            && self.can_act(who)
        {
            self.set_status(who, status::FLED, cause::MORALE);
        }
    }

    pub(super) fn precast(&mut self, who: usize) {
        let profile = self.profile(who);
        for tactic in &profile.precast {
            if let Some(action) = tactic.action
                && self.can_act(who)
                && self.is_wanted(who, tactic, Asking::Possible)
                && self.is_allowed(who, tactic, false)
            {
                self.take(who, tactic, &profile.actions[action]);
            }
        }
    }

    /// The chance is 2 in 6 until the foes' stealth, and then the side's own wits, change it.
    fn is_surprised(&mut self, side: usize) -> bool {
        let mut chance = 2;
        for (event, whose) in [(Event::Ambush, 1 - side), (Event::Surprise, side)] {
            if !self.plan.hears(event) {
                continue;
            }
            for who in self.everyone() {
                if self.side(who) == whose && self.can_act(who) {
                    chance = self.fire(event, who, 0, chance);
                }
            }
        }
        let roll = self.dice.roll(stream::SURPRISE, Roll::plain(1, 6));
        self.note(|| Note::Surprise { side, roll, chance });
        roll <= chance
    }

    /// Books a single fight that has ended.
    #[inline(always)]
    pub fn close_trial(&mut self) {
        let party = &self.ledger.entries[..self.plan.first_monsters];
        self.ledger.trial.wiped_out =
            party.iter().fold(true, |all, score| all & (score.deaths == score.present));
        self.ledger.trial.outcome = *self.world(world::OUTCOME);
        self.ledger.trial.fights = 1;
    }

    /// Ends the lives of a creature and its gear: it has died, or the fighting is over.
    pub(super) fn close_lives(&mut self, who: usize, died: bool) {
        let resting = *self.world(world::RESTING) != 0;
        let fights = LifeLength { reached: *self.world(world::FIGHT) as u32, outlived: !died || resting };
        (0..=SELF).for_each(|followed| self.record(who).close(followed, died && followed == SELF, fights));
    }
}
