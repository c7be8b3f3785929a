//! A round: initiative, who acts when, and how a fight ends.

use super::state::{Next, Turn};
use super::{Dice, Fight, Note, Watcher};
use crate::lang::Roll;
use crate::load::{Event, Initiative, MONSTERS, Owner, PARTY};
use crate::plan::layout::{Column, creature, outcome, side, status, world};
use crate::plan::symbols::{cause, stream};

const D6: Roll = Roll::plain(1, 6);

impl<D: Dice, W: Watcher> Fight<'_, D, W> {
    /// Called when the queue has run out. False once the fight is over.
    #[inline(always)]
    pub(super) fn next_phase<const FRILLS: bool>(&mut self) -> bool {
        self.state.queue.clear();
        self.state.cursor = 0;
        if FRILLS {
            self.state.turn = Turn::default();
        }
        let plain = !FRILLS || self.plan.plain_rounds;
        if let Next::Side(side) = self.state.next {
            self.line_up(&[side], Next::RoundEnd, plain);
            return !FRILLS || self.fault.is_none();
        }
        *self.world(world::SIMULTANEOUS) = 0;
        if !plain && self.state.next == Next::Waiting && !self.state.waiting.is_empty() {
            self.next_count();
        } else if !plain && self.state.next == Next::Retreated {
            self.end_fight(if self.state.sides[PARTY].own > 0 { outcome::RETREAT } else { outcome::LOSS });
        } else if self.state.next == Next::RoundStart || self.end_round(plain) {
            self.start_round::<FRILLS>(plain);
            return !FRILLS || self.fault.is_none();
        } else if plain {
            return false;
        }
        self.state.next != Next::Over && self.fault.is_none()
    }

    #[inline(always)]
    fn start_round<const FRILLS: bool>(&mut self, plain: bool) {
        self.state.next = Next::RoundStart;
        *self.world(world::ROUND) += 1;
        self.note(|| Note::Round);
        if FRILLS {
            *self.world(world::CROWDED) = 0;
            self.plan.round_columns.iter().for_each(|column| self.clear(*column));
        }
        if !plain && self.prepare_round() {
            return;
        }
        let initiative = self.plan.combat.initiative;
        let scores = if initiative == Initiative::Side {
            if !plain && self.plan.hears(Event::Initiative) {
                self.dice.both_d6()
            } else {
                self.dice.initiative()
            }
        } else if matches!(initiative, Initiative::Simultaneous | Initiative::Individual) {
            [1, 1]
        } else {
            [2 - self.state.first_side as i32, 1 + self.state.first_side as i32]
        };
        if initiative != Initiative::Individual {
            self.note(|| Note::Initiative { scores, rolled: initiative == Initiative::Side });
        }
        if !plain && (initiative == Initiative::Individual || self.plan.hears(Event::Initiative)) {
            self.roll_separately(scores);
        } else if scores[PARTY] == scores[MONSTERS] {
            self.line_up(&[PARTY, MONSTERS], Next::RoundEnd, plain);
        } else {
            let first = usize::from(scores[MONSTERS] > scores[PARTY]);
            self.line_up(&[first], Next::Side(1 - first), plain);
        }
    }

    /// Sets a counter to 0 for everyone, every item or both sides.
    pub(super) fn clear(&mut self, column: Column) {
        let layout = self.plan.layout;
        match column.owner {
            Owner::Creature => self.everyone().for_each(|who| *self.cell(who, column.index) = 0),
            Owner::Side => (0..2).for_each(|side| *self.cell(layout.side(side), column.index) = 0),
            Owner::Item => self.everyone().for_each(|who| {
                (0..layout.slots).for_each(|slot| *self.cell(who + layout.slot(slot), column.index) = 0)
            }),
        }
    }

    /// All that comes before initiative. Says whether this is a round of surprise, which has none.
    #[inline(never)]
    fn prepare_round(&mut self) -> bool {
        let round = *self.world(world::ROUND);
        *self.world(world::CLOSING) =
            (self.plan.combat.missile_rounds > 0 && round <= self.plan.combat.missile_rounds).into();
        let layout = self.plan.layout;
        let surprised = (0..2).find(|side| self.get(layout.side(*side), side::SURPRISED) != 0);
        self.close_ranks();
        self.fire_for_all(Event::RoundStart);
        for &who in &self.plan.declarers {
            if self.profile(who).declares && Some(self.side(who)) != surprised {
                self.declare(who);
                self.wind_up();
            }
        }
        surprised.inspect(|surprised| self.line_up(&[1 - surprised], Next::RoundEnd, false)).is_some()
    }

    #[inline(always)]
    fn line_up(&mut self, sides: &[usize], next: Next, plain: bool) {
        for side in sides {
            self.state.queue.append(&self.state.sides[*side & 1].standing);
        }
        (self.state.next, self.leading_side) = (next, sides[0]);
        self.set_out(sides.len() > 1, plain);
    }

    #[inline(always)]
    fn set_out(&mut self, at_once: bool, plain: bool) {
        if at_once {
            *self.world(world::SIMULTANEOUS) = 1;
        }
        if !plain {
            self.close_ranks();
            if at_once {
                let cells = &self.state.cells;
                self.state.queue.revise(|who| {
                    Some(if cells[who as usize + creature::HELPLESS] != 0 { -who } else { who })
                });
            }
        }
    }

    #[inline(never)]
    fn roll_separately(&mut self, scores: [i32; 2]) {
        self.state.waiting.clear();
        for who in self.everyone() {
            if self.get(who, creature::STATUS) == status::STANDING {
                let individual = self.plan.combat.initiative == Initiative::Individual;
                let score =
                    if individual { self.dice.roll(stream::INITIATIVE, D6) } else { scores[self.side(who)] };
                let score = self.fire(Event::Initiative, who, 0, score);
                self.state.waiting.push((score, who as u32));
            }
        }
        let cells = &self.state.cells;
        self.state
            .waiting
            .sort_unstable_by_key(|(score, who)| (*score, -cells[*who as usize + creature::SIDE], !who));
        self.state.next = Next::Waiting;
        self.wind_up();
    }

    /// Those with the next highest initiative act, all at once if both sides are among them.
    #[inline(never)]
    fn next_count(&mut self) {
        let initiative = self.state.waiting.last().map_or(0, |(score, _)| *score);
        let mut sides = [false; 2];
        while let Some((_, who)) = self.state.waiting.pop_if(|(score, _)| *score == initiative) {
            if self.get(who as usize, creature::STATUS) == status::STANDING {
                sides[self.side(who as usize)] = true;
                self.state.queue.push(who as i32);
            }
        }
        self.set_out(sides == [true; 2], false);
        if !self.state.queue.is_empty() {
            self.note(|| Note::Count { initiative });
        }
    }

    /// Whether a creature's turn in this round is past, or beyond stopping.
    pub(super) fn has_acted(&self, who: usize) -> bool {
        let queued = !self.at_once() && self.state.queue[self.state.cursor..].contains(&(who as i32));
        !queued
            && match self.state.next {
                Next::RoundStart | Next::Over => false,
                Next::Side(side) => self.side(who) != side,
                Next::Waiting => !self.state.waiting.iter().any(|(_, waiting)| *waiting as usize == who),
                Next::RoundEnd | Next::Ending | Next::Retreated => true,
            }
    }

    /// Says whether another round follows.
    #[inline(always)]
    fn end_round(&mut self, plain: bool) -> bool {
        if !plain {
            self.close_round();
        }
        let [party, monsters] = [PARTY, MONSTERS].map(|side| self.state.sides[side].own);
        if party.min(monsters) == 0 {
            self.end_fight(std::hint::select_unpredictable(party == 0, outcome::LOSS, outcome::WIN));
        } else if !plain && self.would_retreat() {
            self.note(|| Note::Retreats);
            self.line_up(&[MONSTERS], Next::Retreated, false);
            let cells = &self.state.cells;
            self.state.queue.revise(|who| (cells[who as usize + creature::ENGAGED] != 0).then_some(who));
        } else if *self.world(world::ROUND) >= self.plan.combat.max_rounds {
            self.end_fight(outcome::STALEMATE);
        } else {
            return true;
        }
        false
    }

    #[inline(never)]
    fn close_round(&mut self) {
        self.state.next = Next::Ending;
        (0..2).for_each(|side| *self.cell(self.plan.layout.side(side), side::SURPRISED) = 0);
        self.fire_for_all(Event::RoundEnd);
        if *self.world(world::TIMED) != 0 {
            self.everyone().for_each(|who| self.count_down(who));
        }
        self.wind_up();
        if self.plan.combat.morale {
            self.test_morale();
            self.wind_up();
        }
    }

    #[inline(never)]
    fn end_fight(&mut self, result: i32) {
        self.state.next = Next::Over;
        *self.world(world::OUTCOME) = result;
        self.note(|| Note::FightEnds);
        let left_behind = result == outcome::LOSS || result == outcome::RETREAT;
        // Without frills, all who have fallen are dead.
        if self.plan.frills
            && left_behind
            && !self.plan.combat.capture
            && !self.state.sides[MONSTERS].standing.is_empty()
        {
            for index in self.plan.listed(PARTY).flat_map(|entry| entry.members.clone()) {
                let who = self.plan.layout.creature(index);
                if self.is_present(who)
                    && (self.get(who, creature::STATUS) != status::STANDING || self.side(who) != PARTY)
                {
                    self.die(who, 0, cause::DEFEAT);
                }
            }
        }
        self.strikes.clear();
        self.fire_for_all(Event::FightEnd);
        self.ledger.trial.rounds += i64::from(*self.world(world::ROUND));
    }
}
