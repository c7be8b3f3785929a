//! Sets programs going: the handlers of an event, or a question.

use super::tie::Moment;
use super::{Dice, Fault, Fight, Note, Watcher};
use crate::lang::{Event, var};
use crate::plan::bytecode::{Guarded, Sited};
use crate::plan::code::{Handler, Question};
use crate::plan::layout::{creature, head};
use crate::{compile, limits};

pub(super) type Variables = [i32; var::COUNT];

/// One handler, or one question, as it runs.
pub(super) struct Frame<'v> {
    pub variables: &'v mut Variables,
    pub rule: usize,
    pub event: Option<Event>,
    pub site: usize,
    pub threat: usize,
    pub me: usize,
    /// Whose doing its effects are.
    pub actor: usize,
    /// Tells this run from all others, or 0 if nobody can resist it.
    pub serial: u64,
    pub changed: bool,
}

/// The variables of an event about `me`, with the other one involved and the number that rules may change.
pub(super) fn about(me: usize, other: usize, value: i32) -> Variables {
    let mut variables = [0; var::COUNT];
    (variables[var::DEFENDER], variables[var::ATTACKER], variables[var::VALUE]) =
        (me as i32, other as i32, value);
    variables
}

/// Written out, since a comparison of slices is a call.
#[inline(always)]
fn differs(before: &[i32; var::WRITABLE], now: &Variables) -> bool {
    before.iter().zip(now).fold(0, |bits, (old, new)| bits | old ^ new) != 0
}

/// The number that a rule has said the roll must be at or under.
pub(super) fn under(variables: &Variables) -> Option<i32> {
    (variables[var::ROLLS_UNDER] != 0).then_some(variables[var::UNDER])
}

impl<'p, D: Dice, W: Watcher> Fight<'p, D, W> {
    /// Runs a creature's program for an event, and gives the number as the rules leave it.
    #[inline(always)]
    pub(super) fn fire(&mut self, event: Event, me: usize, other: usize, value: i32) -> i32 {
        if self.plan.hears(event) && self.heeds(me, event) {
            self.fire_heard(event, me, other, value)
        } else {
            value
        }
    }

    #[inline(always)]
    pub(super) fn heeds(&self, who: usize, event: Event) -> bool {
        let record = head(&self.state.cells, who);
        self.plan.profiles[record[creature::PROFILE] as usize]
            .programs
            .heeds(event, record[creature::CONDITIONS])
    }

    #[inline(never)]
    fn fire_heard(&mut self, event: Event, me: usize, other: usize, value: i32) -> i32 {
        let mut variables = about(me, other, value);
        self.run(self.profile(me).programs.on(event), &mut variables);
        variables[var::VALUE]
    }

    #[inline(always)]
    pub(super) fn fire_for_all(&mut self, event: Event) {
        if self.plan.hears(event) {
            self.fire_heard_for_all(event);
        }
    }

    fn fire_heard_for_all(&mut self, event: Event) {
        for who in self.everyone_in_turn(Moment::Event(event), true) {
            if self.heeds(who, event) && self.is_present(who) {
                self.fire_heard(event, who, 0, 0);
                self.wind_up();
            }
        }
    }

    /// Says whether the event goes ahead: false once a rule cancels it.
    #[inline(always)]
    pub(super) fn run(&mut self, program: &'p [Handler], variables: &mut Variables) -> bool {
        program.is_empty() || self.run_each(program, variables)
    }

    #[inline(never)]
    fn run_each(&mut self, program: &'p [Handler], variables: &mut Variables) -> bool {
        for handler in program {
            // This spares compiling the handlers of conditions that nobody gets.
            if handler.source.is_some_and(|source| self.get(variables[handler.me] as usize, source - 1) == 0)
            {
                continue;
            }
            self.handle_in_place(handler, variables);
            if std::mem::take(&mut variables[var::CANCELLED]) != 0 {
                return false;
            }
        }
        true
    }

    #[inline(never)]
    pub(super) fn handle(&mut self, handler: &'p Handler, variables: &mut Variables) {
        self.handle_in_place(handler, variables);
    }

    #[inline(always)]
    fn handle_in_place(&mut self, handler: &'p Handler, variables: &mut Variables) {
        let Guarded { guards, code } =
            handler.compiled.0.get_or_init(|| compile::handler(self.plan, handler));
        for (slot, offset, band) in guards {
            let value = variables[*slot as usize % var::COUNT];
            if band.has(offset.map_or(value, |offset| self.get(value as usize, offset as usize))) {
                return;
            }
        }
        self.carry_out(handler, &code[guards.len()..], variables);
    }

    #[inline(always)]
    fn carry_out(&mut self, handler: &'p Handler, code: &'p [Sited], variables: &mut Variables) {
        let assigns = handler.reassigned & ((1 << var::WRITABLE) - 1) != 0;
        let before: Option<[i32; var::WRITABLE]> =
            assigns.then(|| std::array::from_fn(|index| variables[index]));
        let me = variables[handler.me] as usize;
        self.steps += 1;
        let (actor, serial) =
            handler.source.map_or((me, self.steps), |source| (self.get(me, source) as usize, 0));
        let mut frame = Frame {
            variables,
            rule: handler.rule,
            event: handler.event,
            site: 0,
            threat: handler.threat,
            me,
            actor,
            serial,
            changed: handler.has_changed,
        };
        if self.depth == 0 {
            self.steps_before = self.steps;
        } else if let Some(first) = handler.body.first() {
            frame.site = first.site;
            if self.depth >= limits::CHAIN {
                self.fail(&frame, "sets itself off without end".to_owned());
            }
            self.spend_steps(0, &frame);
        }
        self.depth += 1;
        if self.fault.is_none() {
            self.execute(code, &mut frame);
        }
        self.depth -= 1;
        let mut changed = frame.changed;
        if handler.floors {
            variables[var::VALUE] = variables[var::VALUE].max(0);
        }
        if let Some(before) = before.filter(|before| differs(before, variables)) {
            changed = true;
            for (variable, (old, new)) in before
                .into_iter()
                .zip(*variables)
                .enumerate()
                .filter(|(_, (old, new))| W::WATCHING && old != new)
            {
                self.note(|| Note::Changed { handler, variable, old, new, me });
            }
        }
        self.ledger.changes[handler.rule] += u64::from(changed);
    }

    /// Works out an expression that stands alone, with `me` for its `self`.
    pub(super) fn ask(&mut self, question: &'p Question, me: usize) -> i32 {
        self.ask_of(question, me, 0)
    }

    pub(super) fn ask_of(&mut self, question: &'p Question, me: usize, it: usize) -> i32 {
        self.in_frame(question.rule, question.site, me, |fight, frame| {
            frame.variables[var::LOCALS] = it as i32;
            fight.answer(question, frame)
        })
    }

    #[inline(always)]
    pub(super) fn answer(&mut self, question: &'p Question, frame: &mut Frame<'_>) -> i32 {
        let code =
            question.compiled.0.get_or_init(|| compile::expr(self.plan, question.site, &question.expr));
        self.execute(code, frame)
    }

    pub(super) fn in_frame<T>(
        &mut self,
        rule: usize,
        site: usize,
        me: usize,
        work: impl FnOnce(&mut Self, &mut Frame<'_>) -> T,
    ) -> T {
        let variables = &mut about(me, 0, 0);
        if self.depth == 0 {
            self.steps_before = self.steps;
        }
        work(
            self,
            &mut Frame {
                variables,
                rule,
                event: None,
                site,
                threat: 0,
                me,
                actor: me,
                serial: 0,
                changed: false,
            },
        )
    }

    /// Says whether the program may go on. Rules that branch can do without end what no one chain of them does.
    #[inline(always)]
    pub(super) fn spend_steps(&mut self, steps: usize, frame: &Frame<'_>) -> bool {
        self.steps += steps as u64;
        if self.steps > self.next_check {
            self.check_steps(frame);
        }
        self.fault.is_none()
    }

    /// In a large battle there is also room for everyone to look at everyone a few times.
    #[cold]
    fn check_steps(&mut self, frame: &Frame<'_>) {
        let most = limits::STEPS + 2 * (self.plan.creatures() as u64).pow(2);
        self.next_check = (self.steps_before + most).min(self.steps + (1 << 16));
        if !self.heed_stop() && self.steps - self.steps_before > most {
            self.fail(frame, format!("sets itself off, or loops, for more than {} steps", limits::STEPS));
        }
    }

    #[cold]
    pub(super) fn fail(&mut self, frame: &Frame<'_>, what: String) -> i32 {
        self.fault.get_or_insert(Fault { culprit: Some((frame.rule, frame.site)), what });
        self.stirred = true;
        0
    }
}
