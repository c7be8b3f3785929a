//! A round: initiative, who acts when, and how a fight ends.

use super::state::{Next, Turn};
use super::tie::Moment;
use super::{Dice, Fight, Note, Watcher};
use crate::lang::Event;
use crate::load::{Initiative, Lasts, MONSTERS, PARTY};
use crate::plan::detail::{GEAR, ROUNDS, RULES};
use crate::plan::layout::{creature, head, outcome, side, status, world};
use crate::plan::symbols::cause;

impl<D: Dice, W: Watcher> Fight<'_, D, W> {
    /// Called when the queue has run out. False once the fight is over.
    #[inline(always)]
    pub(super) fn next_phase<const DETAIL: u8>(&mut self) -> bool {
        self.state.queue.clear();
        self.state.cursor = 0;
        if DETAIL >= RULES {
            self.state.turn = Turn::default();
            if DETAIL >= ROUNDS && !self.state.held.is_empty() {
                self.land_held_blows();
            }
            self.state.fresh.clear();
        }
        let plain = DETAIL < ROUNDS || self.plan.plain_rounds;
        if !plain && !self.state.lingering.is_empty() {
            self.stop_lingering();
        }
        if !plain && self.is_parley() && self.state.next != Next::Retreated {
            self.state.waiting.clear();
            self.state.next = if self.state.next == Next::Waiting { Next::Waiting } else { Next::RoundEnd };
        }
        if let Next::Side(side) = self.state.next {
            self.line_up(&[side], Next::RoundEnd, plain);
            return DETAIL < RULES || self.fault.is_none();
        }
        if std::mem::take(self.world(world::SIMULTANEOUS)) != 0 && !plain && self.state.next == Next::Waiting
        {
            self.everyone().for_each(|who| *self.cell(who, creature::APART) = 0);
        }
        if !plain && self.state.next == Next::Waiting && !self.state.waiting.is_empty() {
            self.next_count();
        } else if !plain && self.state.next == Next::Retreated {
            self.end_fight(if self.state.sides[PARTY].own > 0 { outcome::RETREAT } else { outcome::LOSS });
        } else if self.state.next == Next::RoundStart || self.end_round(plain) {
            self.start_round::<DETAIL>(plain);
            return DETAIL < RULES || self.fault.is_none();
        } else if plain {
            return false;
        }
        self.state.next != Next::Over && self.fault.is_none()
    }

    #[inline(always)]
    fn start_round<const DETAIL: u8>(&mut self, plain: bool) {
        self.state.next = Next::RoundStart;
        *self.world(world::ROUND) += 1;
        self.note(|| Note::Round);
        if DETAIL >= RULES {
            self.weakest.forget();
        }
        if DETAIL >= GEAR {
            *self.world(world::CROWDED) = 0;
        }
        if DETAIL >= ROUNDS && (std::mem::take(&mut self.state.stored) || self.plan.attack_limit.is_some()) {
            self.clear_round_counters();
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
        if !plain && self.plan.counts_initiative {
            self.roll_separately(scores);
        } else if scores[PARTY] == scores[MONSTERS] {
            let sides = self.toss(Moment::Tie(scores[PARTY], false), self.plan.detail >= RULES);
            self.line_up(&sides, Next::RoundEnd, plain);
        } else {
            let first = usize::from(scores[MONSTERS] > scores[PARTY]);
            self.line_up(&[first], Next::Side(1 - first), plain);
        }
    }

    #[inline(never)]
    fn clear_round_counters(&mut self) {
        let counters = &self.plan.resets.counters[Lasts::Round as usize];
        for who in self.everyone() {
            let record = &mut self.state.cells[who..];
            // One who is still to come has what it will be made with.
            if record[creature::STATUS] != status::ABSENT {
                counters.own.iter().for_each(|offset| record[*offset] = 0);
            }
        }
        self.clear_sides(&counters.of_sides);
    }

    pub(super) fn clear_sides(&mut self, columns: &[usize]) {
        for side in [PARTY, MONSTERS].map(|side| self.plan.layout.side(side)) {
            columns.iter().for_each(|column| *self.cell(side, *column) = 0);
        }
    }

    /// All that comes before initiative. Says whether it is passed over, for surprise or a parley.
    #[inline(never)]
    fn prepare_round(&mut self) -> bool {
        let round = *self.world(world::ROUND);
        *self.world(world::CLOSING) =
            (self.plan.combat.missile_rounds > 0 && round <= self.plan.combat.missile_rounds).into();
        let layout = self.plan.layout;
        let surprised = (0..2).find(|side| self.get(layout.side(*side), side::SURPRISED) != 0);
        if !self.state.awaited.is_empty() {
            self.reinforce();
        }
        self.close_ranks();
        self.fire_for_all(Event::RoundStart);
        if self.is_parley() {
            return true;
        }
        let declarers = &self.plan.declarers;
        let both = declarers.iter().all(|side| !side.is_empty());
        for side in if both { self.toss(Moment::Declaring, true) } else { [PARTY, MONSTERS] } {
            for who in declarers[side].iter().map(|who| *who as usize) {
                if self.profile(who).declares && Some(self.side(who)) != surprised {
                    self.declare(who);
                    self.wind_up();
                }
            }
        }
        surprised.inspect(|surprised| self.line_up(&[1 - surprised], Next::RoundEnd, false)).is_some()
    }

    #[inline(always)]
    fn line_up(&mut self, sides: &[usize], next: Next, plain: bool) {
        if !plain && self.plan.hears(Event::FallenTurn) && next != Next::Retreated {
            self.turns_of_the_fallen(sides);
        }
        for side in sides {
            self.state.queue.append(&self.state.sides[*side & 1].standing);
        }
        (self.state.next, self.leading_side) = (next, sides[0]);
        self.set_out(sides.len() > 1, plain);
    }

    /// They come before those of the same sides who stand, so that one who rises has its turn.
    #[inline(never)]
    fn turns_of_the_fallen(&mut self, sides: &[usize]) {
        for side in sides {
            for who in self.everyone() {
                if self.side(who) == *side {
                    self.fallen_turn(who);
                }
            }
        }
    }

    pub(super) fn fallen_turn(&mut self, who: usize) {
        if self.is_present(who) && self.get(who, creature::STATUS) != status::STANDING {
            self.fire(Event::FallenTurn, who, 0, 0);
            self.wind_up();
        }
    }

    #[inline(always)]
    pub(super) fn set_out(&mut self, at_once: bool, plain: bool) {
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

    /// Whether a creature's turn in this round is past, or beyond stopping.
    pub(super) fn has_acted(&self, who: usize) -> bool {
        let queued = !self.at_once() && self.state.queue[self.state.cursor..].contains(&(who as i32));
        !queued
            && match self.state.next {
                Next::RoundStart | Next::Over => false,
                Next::Side(side) => self.side(who) != side,
                Next::Waiting => !self.state.waiting.iter().any(|waiting| waiting.who.0 == who),
                Next::RoundEnd | Next::Ending | Next::Retreated => true,
            }
    }

    /// Says whether another round follows.
    #[inline(always)]
    fn end_round(&mut self, plain: bool) -> bool {
        if !plain && !self.is_parley() {
            self.close_round();
        }
        let [mut party, mut monsters] = [PARTY, MONSTERS].map(|side| self.state.sides[side].own);
        if !plain && party.min(monsters) == 0 && !self.state.awaited.is_empty() {
            party += i32::from(party == 0 && self.awaits_help(PARTY));
            monsters += i32::from(monsters == 0 && self.awaits_help(MONSTERS));
        }
        if party.min(monsters) == 0 {
            let escaped = !plain && self.get(self.plan.layout.side(PARTY), side::ESCAPED) != 0;
            let gone = if escaped { outcome::RETREAT } else { outcome::LOSS };
            self.end_fight(std::hint::select_unpredictable(party == 0, gone, outcome::WIN));
        } else if !plain && self.is_parley() {
            self.end_fight(outcome::STALEMATE);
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
        if self.is_parley() {
            return;
        }
        if *self.world(world::TIMED) != 0 {
            for who in self.everyone_in_turn(Moment::CountingDown, self.plan.has_expiries) {
                let record = head(&self.state.cells, who);
                if record[creature::CONDITIONS] != 0 || record[creature::LIFESPAN] >= 0 {
                    self.count_down(who);
                }
            }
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
        if self.plan.has_futile_attacks && result == outcome::LOSS {
            self.ledger.trial.hopeless |= self.met_a_foe_beyond_harm();
        }
        let left_behind = result == outcome::LOSS || result == outcome::RETREAT;
        // Without rules, all who have fallen are dead.
        if self.plan.detail >= RULES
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
        let rounds = *self.world(world::ROUND);
        self.ledger.trial.rounds += i64::from(rounds);
        self.ledger.fates.count_length(rounds.max(0) as usize);
        if self.plan.detail >= RULES {
            self.count_fates(result);
        }
    }
}
