//! An expedition: trips through a site's rooms, until all are cleared, the party is dead or the trips run out.

use super::ledger::mark;
use super::series::PARTS;
use super::survivors::Garrison;
use super::{Dice, Fight, Note, Watcher};
use crate::lang::Roll;
use crate::load::{Chance, PARTY, Site};
use crate::plan::SeriesPlan;
use crate::plan::layout::{creature, outcome, world};
use crate::plan::symbols::stream;

/// What happened in one room in one expedition.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RoomScore {
    pub reached: bool,
    pub cleared: bool,
    pub wiped_out: bool,
    pub turned_back: bool,
    pub deaths: i64,
    pub fights: i64,
    /// By the party.
    pub taken: i64,
    pub gold: i64,
}

/// Rooms are given by their positions.
#[derive(Clone, Copy, Debug)]
pub(crate) enum SiteNote {
    PassesBy { room: usize },
    Enters { room: usize, again: bool, survivors: usize },
    Wandering,
    Trap { room: usize, sprung: bool },
    Cleared,
    Restocked { room: usize },
    Ends { finished: bool, wiped_out: bool, cleared: usize, deaths: i64 },
}

#[derive(Clone, Default)]
struct RoomState {
    /// The party has something to do here.
    pending: bool,
    trap_met: bool,
    garrison: Garrison,
    /// How often each `RoomEvent` has come.
    events: [u64; 5],
}

/// Each has dice of its own, so that a room's first fight has the same in every cell, on whichever trip it falls.
#[derive(Clone, Copy)]
enum RoomEvent {
    Finding,
    Approach,
    Trap,
    Fight,
    Restocking,
}

/// A site as it is being explored.
struct Expedition<'p> {
    series: &'p SeriesPlan,
    site: &'p Site,
    rooms: Vec<RoomState>,
    /// How many are still to be cleared for the first time.
    left: usize,
}

impl Expedition<'_> {
    /// Above those of any outing.
    fn dice(&mut self, room: usize, event: RoomEvent) -> u64 {
        let count = &mut self.rooms[room].events[event as usize];
        *count += 1;
        (room as u64 + 1) << 48 | (event as u64) << 32 | *count
    }
}

impl<'p, D: Dice, W: Watcher> Fight<'p, D, W> {
    pub(super) fn explore(&mut self, series: &'p SeriesPlan, site: &'p Site) {
        let rooms = site.rooms.len();
        let mut expedition = Expedition { series, site, rooms: vec![RoomState::default(); rooms], left: 0 };
        self.ledger.trial.party = self.state.sides[PARTY].own as u32;
        self.ledger.rooms.clear();
        self.ledger.rooms.resize(rooms + 2, RoomScore::default());
        for (index, room) in site.rooms.iter().enumerate() {
            self.dice.begin(expedition.dice(index, RoomEvent::Finding));
            expedition.rooms[index].pending = self.comes_up(room.chance);
            expedition.left += usize::from(expedition.rooms[index].pending);
        }
        for trip in 1..=series.terms.outings {
            *self.world(world::OUTING) = trip;
            self.ledger.trial.trips += 1;
            self.note(|| Note::Outing);
            self.trip(&mut expedition, trip as u64 * PARTS);
            if self.fault.is_some() || self.ledger.trial.wiped_out {
                break;
            }
            self.dice.begin((trip as u64 + 1) * PARTS - 1);
            self.booked_to(rooms + 1, |fight| fight.downtime(series));
            if expedition.left == 0 || self.ledger.trial.wiped_out || trip == series.terms.outings {
                break;
            }
            self.restock(&mut expedition);
        }
        let wiped_out = self.ledger.trial.wiped_out;
        let finished = expedition.left == 0 && !wiped_out;
        self.ledger.trial.finished = finished;
        let cleared = self.ledger.rooms.iter().filter(|room| room.cleared).count();
        let deaths = self.toll().deaths;
        self.note(|| Note::Site(SiteNote::Ends { finished, wiped_out, cleared, deaths }));
    }

    fn trip(&mut self, expedition: &mut Expedition<'p>, way_out: u64) {
        let (wandering, standing) = (expedition.rooms.len(), self.state.sides[PARTY].own);
        let (mut last, mut result) = (None, outcome::UNDECIDED);
        for room in 0..expedition.rooms.len() {
            if expedition.left == 0 || self.heed_stop() {
                return;
            } else if !expedition.rooms[room].pending {
                if !self.ledger.rooms[room].reached {
                    self.note(|| Note::Site(SiteNote::PassesBy { room }));
                }
                continue;
            } else if self.state.sides[PARTY].own == 0 {
                break;
            }
            self.dice.begin(expedition.dice(room, RoomEvent::Approach));
            result = self.wander(expedition.site);
            if result != outcome::UNDECIDED && self.turns_back(expedition.series, result, standing) {
                last = Some(wandering);
                break;
            }
            result = self.booked_to(room, |fight| fight.enter(expedition, room));
            if expedition.left > 0 && self.turns_back(expedition.series, result, standing) {
                last = Some(room);
                break;
            }
        }
        if expedition.left == 0 || self.ledger.trial.wiped_out || self.fault.is_some() {
            return;
        }
        self.ledger.trial.turned_back = true;
        last.into_iter().for_each(|last| self.ledger.rooms[last].turned_back = true);
        self.note(|| Note::TurnsBack);
        if result != outcome::LOSS && self.state.sides[PARTY].own > 0 {
            self.dice.begin(way_out);
            self.wander(expedition.site);
        }
    }

    /// `set_out` is how many stood as the trip began.
    fn turns_back(&mut self, series: &'p SeriesPlan, result: i32, set_out: i32) -> bool {
        let standing = self.state.sides[PARTY].own;
        if result == outcome::LOSS || result == outcome::RETREAT || standing == 0 || self.fault.is_some() {
            return true;
        }
        if let Some(test) = &series.turn_back {
            return self.ask(test, 0) != 0;
        }
        let total = |column| -> i64 {
            self.party().filter(|who| self.is_present(*who)).map(|who| i64::from(self.get(who, column))).sum()
        };
        standing < set_out || 2 * total(creature::HP) <= total(creature::MAX_HP)
    }

    /// Gives the outcome of the fight, if there is one.
    fn wander(&mut self, site: &'p Site) -> i32 {
        if !self.comes_up(site.wandering_chance) {
            return outcome::UNDECIDED;
        }
        let entries = self.draw(&site.wandering);
        self.note(|| Note::Site(SiteNote::Wandering));
        self.ledger.rooms[site.rooms.len()].reached = true;
        self.booked_to(site.rooms.len(), |fight| fight.encounter(entries))
    }

    /// Gives the outcome of the fight, if there is one.
    fn enter(&mut self, expedition: &mut Expedition<'p>, index: usize) -> i32 {
        let (room, planned) = (&expedition.site.rooms[index], &expedition.series.rooms[index]);
        let again = std::mem::replace(&mut self.ledger.rooms[index].reached, true);
        let survivors = expedition.rooms[index].garrison.survivors();
        self.note(|| Note::Site(SiteNote::Enters { room: index, again, survivors }));
        // With no monsters to beat first, a trap comes before the treasure.
        self.pass_trap(expedition, index, room.monsters.is_empty());
        if self.state.sides[PARTY].own == 0 {
            return outcome::UNDECIDED;
        }

        self.dice.begin(expedition.dice(index, RoomEvent::Fight));
        let mut garrison = std::mem::take(&mut expedition.rooms[index].garrison);
        self.muster_garrison(&garrison, room.monsters.clone(), expedition.site.monsters_heal);
        self.take_field();
        let result = if self.has_foes() { self.give_battle() } else { outcome::UNDECIDED };
        if result != outcome::WIN && result != outcome::UNDECIDED {
            self.leave_garrison(&mut garrison, room.monsters.clone());
            expedition.rooms[index].garrison = garrison;
            self.close_encounter();
            return result;
        }

        let is_first = !std::mem::replace(&mut self.ledger.rooms[index].cleared, true);
        let hoard = planned.treasure.as_ref().filter(|_| is_first).map_or(0, |gold| self.ask(gold, 0));
        self.lay_out_the_beaten(garrison);
        if hoard > 0 || self.monsters().any(|who| self.is_beaten(who)) {
            self.award(hoard);
        }
        self.close_encounter();
        self.pass_trap(expedition, index, true);
        expedition.rooms[index].pending = false;
        expedition.left -= usize::from(is_first);
        self.note(|| Note::Site(SiteNote::Cleared));
        result
    }

    /// A trap has one chance. After that it is spent, or known.
    fn pass_trap(&mut self, expedition: &mut Expedition<'p>, room: usize, is_won: bool) {
        let trap = expedition.site.rooms[room].trap.as_ref().zip(expedition.series.rooms[room].trap.as_ref());
        if let Some((trap, planned)) = trap.filter(|(trap, _)| is_won || !trap.after_fight)
            && !std::mem::replace(&mut expedition.rooms[room].trap_met, true)
        {
            self.dice.begin(expedition.dice(room, RoomEvent::Trap));
            self.meet_trap(room, trap, planned);
        }
    }

    fn restock(&mut self, expedition: &mut Expedition<'p>) {
        for (index, room) in expedition.site.rooms.iter().enumerate() {
            if self.ledger.rooms[index].cleared
                && !expedition.rooms[index].pending
                && !room.monsters.is_empty()
            {
                self.dice.begin(expedition.dice(index, RoomEvent::Restocking));
                if self.comes_up(room.restock) {
                    expedition.rooms[index].pending = true;
                    self.note(|| Note::Site(SiteNote::Restocked { room: index }));
                }
            }
        }
    }

    pub(super) fn comes_up(&mut self, chance: Chance) -> bool {
        chance
            .settled()
            .unwrap_or_else(|| self.dice.roll(stream::SERIES, Roll::plain(1, chance.sides)) <= chance.faces)
    }

    /// Puts all that befalls the party meanwhile down to one room.
    fn booked_to<T>(&mut self, room: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.toll();
        let done = work(self);
        let (after, score) = (self.toll(), &mut self.ledger.rooms[room]);
        score.wiped_out |= after.wiped_out && !before.wiped_out;
        score.deaths += after.deaths - before.deaths;
        score.fights += after.fights - before.fights;
        score.taken += after.taken - before.taken;
        score.gold += after.gold - before.gold;
        done
    }

    /// The whole expedition's, so far.
    fn toll(&self) -> RoomScore {
        let (ledger, trial) = (&self.ledger, &self.ledger.trial);
        let party = &ledger.entries[..self.plan.first_monsters];
        let unsettled: i64 = self.party().map(|who| ledger.marks[who + mark::TAKEN]).sum();
        RoomScore {
            wiped_out: trial.wiped_out,
            deaths: party.iter().map(|score| score.deaths).sum(),
            fights: trial.fights.into(),
            taken: party.iter().map(|score| score.taken).sum::<i64>() + unsettled,
            gold: trial.found,
            ..RoomScore::default()
        }
    }
}
