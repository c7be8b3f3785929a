//! One creature's turn: an action, or its attacks.

use super::eval::about;
use super::state::{Next, Turn};
use super::{Dice, Fight, Note, Watcher};
use crate::lang::{Event, var};
use crate::limits::ATTACKS_A_ROUND;
use crate::plan::detail::GEAR;
use crate::plan::layout::{creature, status};

impl<'p, D: Dice, W: Watcher> Fight<'p, D, W> {
    /// Makes one attack, takes one action or moves on to those who act next. False once the fight is over.
    #[inline(never)]
    pub fn advance(&mut self) -> bool {
        if self.state.turn.swing == 0 {
            let Some(&queued) = self.state.queue.get(self.state.cursor) else {
                return self.next_phase::<GEAR>();
            };
            self.state.cursor += 1;
            let actor = queued.unsigned_abs() as usize;
            self.state.turn = Turn { actor, ..Turn::default() };
            if !self.state.fresh.is_empty() {
                self.withhold_fresh(actor);
            }
            self.open_turn(actor, queued > 0);
        }
        if self.state.turn.swing != 0 {
            self.swing();
        }
        if self.state.turn.swing == 0 && !(self.state.fresh.is_empty() && self.state.lingering.is_empty()) {
            self.linger(self.state.turn.actor);
            self.restore_fresh(self.state.turn.actor);
        }
        true
    }

    #[inline(always)]
    fn swing(&mut self) {
        let turn = &mut self.state.turn;
        let (actor, swing) = (turn.actor, &self.plan.swings[turn.swing]);
        turn.swing = swing.then;
        if turn.repeats > 0 && turn.swing == 0 {
            (turn.swing, turn.repeats) = (turn.routine, turn.repeats - 1);
        }
        self.attack(actor, swing, 0);
        self.wind_up();
    }

    /// A creature's first swing where it now stands.
    pub(super) fn routine(&self, who: usize) -> usize {
        self.profile(who).routines[usize::from(self.get(who, creature::ENGAGED) == 0)]
    }

    /// `set_out` is whether it could act when its phase began, which is all that counts when all act at once.
    #[inline(never)]
    fn open_turn(&mut self, actor: usize, set_out: bool) {
        let at_once = self.at_once();
        if self.fault.is_some()
            || self.is_parley()
            || !(at_once || self.get(actor, creature::STATUS) == status::STANDING)
        {
            return;
        }
        if self.plan.symbols.heeds_turns && self.state.next != Next::Retreated {
            self.end_with_turn(actor);
        }
        let (could, parting) = (self.can_act(actor), self.state.next == Next::Retreated);
        let routines =
            if !parting && self.heeds(actor, Event::Turn) { self.run_turn_rules(actor) } else { 1 };
        self.wind_up();
        let able = self.can_act(actor) || (at_once && !could);
        if !(able && set_out) && self.get(actor, creature::STATUS) == status::STANDING {
            self.note(|| Note::Helpless { who: actor });
        }
        if routines > 0 && able && set_out && !self.is_parley() && (parting || self.choose(actor)) {
            let (routine, turn) = (self.routine(actor), &mut self.state.turn);
            (turn.swing, turn.routine) = (routine, routine);
            turn.repeats = routines - 1;
        }
        *self.cell(actor, creature::CASTING) = 0;
        self.wind_up();
    }

    /// Gives the number of routines, which is 0 if the turn is lost.
    #[inline(never)]
    fn run_turn_rules(&mut self, actor: usize) -> i32 {
        let mut variables = about(actor, 0, 1);
        let goes_on = self.run(self.profile(actor).programs.on(Event::Turn), &mut variables);
        self.wind_up();
        if variables[var::VALUE] > ATTACKS_A_ROUND {
            self.fail_routines(actor);
        }
        if goes_on { variables[var::VALUE] } else { 0 }
    }

    #[cold]
    fn fail_routines(&mut self, actor: usize) {
        let program = self.profile(actor).programs.on(Event::Turn);
        if let Some(handler) = program.iter().rfind(|handler| handler.reassigned >> var::VALUE & 1 != 0) {
            self.in_frame(handler.rule, handler.body[0].site, actor, |fight, frame| {
                fight.fail(frame, format!("asks for more than {ATTACKS_A_ROUND} routines in a turn"))
            });
        }
    }
}
