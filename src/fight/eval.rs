//! Runs programs.

use super::tie::Moment;
use super::{Dice, Fault, Fight, Note, Watcher};
use crate::lang::ast::Op;
use crate::lang::{Event, Roll, var};
use crate::limits;
use crate::plan::code::{Expr, Handler, Question, Statement, Step};
use crate::plan::layout::{creature, world};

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

/// The number that a rule has said the roll must be at or under.
pub(super) fn under(variables: &Variables) -> Option<i32> {
    (variables[var::ROLLS_UNDER] != 0).then_some(variables[var::UNDER])
}

impl<'p, D: Dice, W: Watcher> Fight<'p, D, W> {
    /// Runs a creature's program for an event, and gives the number as the rules leave it.
    #[inline(always)]
    pub(super) fn fire(&mut self, event: Event, me: usize, other: usize, value: i32) -> i32 {
        if self.plan.hears(event) { self.fire_heard(event, me, other, value) } else { value }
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
            if self.is_present(who) && !self.profile(who).programs.on(event).is_empty() {
                self.fire_heard(event, who, 0, 0);
                self.wind_up();
            }
        }
    }

    /// Says whether the event goes ahead: false once a rule cancels it.
    #[inline(always)]
    pub(super) fn run(&mut self, program: &'p [Handler], variables: &mut Variables) -> bool {
        for handler in program {
            // A condition's handler would find the same, at more cost.
            if handler.source.is_some_and(|source| self.get(variables[handler.me] as usize, source - 1) == 0)
            {
                continue;
            }
            self.handle(handler, variables);
            if std::mem::take(&mut variables[var::CANCELLED]) != 0 {
                return false;
            }
        }
        true
    }

    pub(super) fn handle(&mut self, handler: &'p Handler, variables: &mut Variables) -> bool {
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
            self.block(&handler.body, &mut frame);
        }
        self.depth -= 1;
        let mut changed = frame.changed;
        if handler.floors {
            variables[var::VALUE] = variables[var::VALUE].max(0);
        }
        if let Some(before) = before.filter(|before| *before != variables[..var::WRITABLE]) {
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
        changed
    }

    /// Works out an expression that stands alone, with `me` for its `self`.
    pub(super) fn ask(&mut self, question: &'p Question, me: usize) -> i32 {
        self.ask_of(question, me, 0)
    }

    pub(super) fn ask_of(&mut self, question: &'p Question, me: usize, it: usize) -> i32 {
        self.in_frame(question.rule, question.site, me, |fight, frame| {
            frame.variables[var::LOCALS] = it as i32;
            fight.eval(&question.expr, frame)
        })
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

    fn block(&mut self, block: &'p [Statement], frame: &mut Frame<'_>) {
        let mut statements = block.iter();
        while let Some(statement) = statements.next() {
            frame.site = statement.site;
            if let Step::If(test, then, otherwise) = &statement.step {
                let branch = if self.test(test, frame) != 0 { then } else { otherwise };
                if statements.len() == 0 {
                    statements = branch.iter();
                } else if !branch.is_empty() {
                    self.block(branch, frame);
                }
            } else if let Step::Count { slot, offset, column, amount, report } = &statement.step {
                self.count(
                    frame.variables[*slot % var::COUNT] as usize + offset,
                    *column,
                    *amount,
                    *report,
                    frame,
                );
            } else {
                self.step(&statement.step, frame);
            }
        }
    }

    /// Kept apart so that the commonest steps need little stack.
    #[inline(never)]
    fn step(&mut self, step: &'p Step, frame: &mut Frame<'_>) {
        match step {
            Step::If(..) | Step::Count { .. } => {}
            Step::Let(slot, value) | Step::Set(slot, value) => {
                frame.variables[*slot] = self.eval(value, frame)
            }
            Step::Store { at, column, op, value, report } => {
                let (at, value) = (self.eval(at, frame) as usize, self.eval(value, frame));
                let value = op.map_or(value, |op| self.operate(op, self.get(at, column.index), value, frame));
                self.store(at, *column, value, *report, frame);
            }
            Step::Each(selection, body) => {
                let members = self.select(selection, frame);
                for index in members.clone() {
                    frame.variables[selection.it] = self.picked[index].1 as i32;
                    self.block(body, frame);
                }
                self.picked.truncate(members.start);
            }
            Step::Repeat(times, body) => {
                let times = self.eval(times, frame);
                self.turns(times, frame).for_each(|_| self.block(body, frame));
            }
            Step::Effect(effect, subject, other) => {
                let (subject, other) = (self.eval(subject, frame), self.eval(other, frame));
                if self.fault.is_none() {
                    frame.changed |= self.effect(*effect, subject, other, frame);
                }
            }
            Step::Say(words) => self.note(|| Note::Says { who: frame.me, rule: frame.rule, words: *words }),
        }
    }

    #[inline(always)]
    pub(super) fn operate(&mut self, op: Op, left: i32, right: i32, frame: &Frame<'_>) -> i32 {
        match op.apply(left, right) {
            Some(result) => result,
            None => self.fail_arithmetic(op, right, frame),
        }
    }

    #[cold]
    fn fail_arithmetic(&mut self, op: Op, right: i32, frame: &Frame<'_>) -> i32 {
        match (op, right) {
            (Op::Divide | Op::Remainder, 0) => self.fail(frame, "divides by zero".to_owned()),
            _ => self.fail(frame, format!("works out a number past the limit of {}", limits::NUMBER)),
        }
    }

    #[inline(always)]
    pub(super) fn eval(&mut self, expr: &'p Expr, frame: &mut Frame<'_>) -> i32 {
        if let Expr::Cell(slot, offset) = expr {
            self.get(frame.variables[*slot % var::COUNT] as u32 as usize, *offset)
        } else if let Expr::Const(value) = expr {
            *value
        } else if let Expr::Var(slot) = expr {
            frame.variables[*slot % var::COUNT]
        } else {
            self.work_out(expr, frame)
        }
    }

    /// As `eval`, for what is most often a comparison, or several.
    #[inline(always)]
    pub(super) fn test(&mut self, expr: &'p Expr, frame: &mut Frame<'_>) -> i32 {
        let tests = if let Expr::All(tests) = expr { tests } else { std::slice::from_ref(expr) };
        let mut value = 0;
        for test in tests {
            let record = |slot: usize| frame.variables[slot % var::COUNT] as u32 as usize;
            value = if let Expr::Within { of, low, span } = test {
                (self.eval(of, frame).wrapping_sub(*low) as u32 <= *span).into()
            } else if let Expr::Below { left, times, right, plus } = test {
                let [left, right] = [left, right]
                    .map(|[slot, offset]| i64::from(self.get(record(*slot as usize), *offset as usize)));
                (left * i64::from(*times) < right + i64::from(*plus)).into()
            } else if let Expr::ByProfile(slot, values) = test {
                values[self.get(record(*slot), creature::PROFILE) as usize]
            } else {
                self.eval(test, frame)
            };
            if value == 0 {
                break;
            }
        }
        value
    }

    fn work_out(&mut self, expr: &'p Expr, frame: &mut Frame<'_>) -> i32 {
        let layout = &self.plan.layout;
        match expr {
            Expr::Const(_) | Expr::Var(_) | Expr::Cell(..) => self.eval(expr, frame),
            Expr::Within { .. } | Expr::Below { .. } | Expr::ByProfile(..) | Expr::All(_) => {
                self.test(expr, frame)
            }
            Expr::Any(selection) => self.count_members(selection, 1, frame),
            Expr::Count(selection) if selection.is_sifted_alone() => {
                self.count_members(selection, i32::MAX, frame)
            }
            Expr::Offset(slot, offset) => frame.variables[*slot] + *offset as i32,
            Expr::Field(at, column) => {
                let at = self.eval(at, frame);
                self.get(at as usize, column.index)
            }
            Expr::Binary(op, left, right) => {
                let (left, right) = (self.eval(left, frame), self.eval(right, frame));
                self.operate(*op, left, right, frame)
            }
            Expr::If(parts) => {
                let branch = if self.test(&parts[0], frame) != 0 { &parts[1] } else { &parts[2] };
                self.eval(branch, frame)
            }
            Expr::World(column) => *self.world(*column),
            Expr::Gear(bearer, slot) => self.eval(bearer, frame) + layout.slot(*slot) as i32,
            Expr::InHand(bearer) => {
                let bearer = self.eval(bearer, frame);
                bearer + self.get(bearer as usize, creature::WEAPON)
            }
            Expr::Is(subject, test) => {
                let subject = self.eval(subject, frame);
                self.plan.answers[*test][self.get(subject as usize, creature::PROFILE) as usize].into()
            }
            Expr::Has(subject, condition) => {
                let subject = self.eval(subject, frame);
                (self.get(subject as usize, self.plan.symbols.conditions[*condition].column) != 0).into()
            }
            Expr::Roll(roll) => self.throw(*roll, frame),
            _ => self.work_out_rare(expr, frame),
        }
    }

    /// Kept apart so that the common cases need little stack.
    #[inline(never)]
    fn work_out_rare(&mut self, expr: &'p Expr, frame: &mut Frame<'_>) -> i32 {
        let layout = &self.plan.layout;
        match expr {
            Expr::BearerOf(item) => layout.bearer(self.eval(item, frame) as usize) as i32,
            Expr::SideOf(who) => {
                let who = self.eval(who, frame);
                layout.side(self.side(who as usize)) as i32
            }
            Expr::Successes(tries, test) => {
                let tries = self.eval(tries, frame);
                self.turns(tries, frame).map(|_| i32::from(self.test(test, frame) != 0)).sum()
            }
            Expr::Dice { count, sides, keep, explode, odd } => {
                let roll = Roll {
                    count: self.eval(count, frame),
                    sides: self.eval(sides, frame),
                    keep: *keep,
                    explode: *explode,
                };
                match (roll.objection(), odd) {
                    (Some(objection), _) => {
                        self.fail(frame, format!("asks for dice that cannot be: {objection}"))
                    }
                    (None, None) => self.throw(roll, frame),
                    (None, Some(odd)) => {
                        let total = self.dice.roll_odd(frame.rule, roll, odd);
                        self.note(|| Note::Rolled { rule: frame.rule, roll, odd: Some(odd), total });
                        total
                    }
                }
            }
            Expr::Switch(index, rows) => {
                let index = self.eval(index, frame);
                match rows.iter().find(|(low, high, _)| (*low..=*high).contains(&index)) {
                    Some((.., row)) => self.eval(row, frame),
                    None => self.fail(frame, format!("looks up {index}, for which its table has no row")),
                }
            }
            Expr::Tagged(bits) => (frame.variables[var::TAGS] & bits != 0).into(),
            Expr::Count(selection) | Expr::First(selection) | Expr::Total(selection, _) => {
                let members = self.select(selection, frame);
                let value = match expr {
                    Expr::Total(_, each) => members.clone().fold(0, |total, index| {
                        frame.variables[selection.it] = self.picked[index].1 as i32;
                        let value = self.eval(each, frame);
                        self.operate(Op::Add, total, value, frame)
                    }),
                    Expr::First(_) => self.picked.get(members.start).map_or(0, |(_, first)| *first as i32),
                    _ => members.len() as i32,
                };
                self.picked.truncate(members.start);
                value
            }
            Expr::Saves { who, bonus, threat } => {
                let (who, bonus) = (self.eval(who, frame), self.eval(bonus, frame));
                self.saves(who as usize, bonus, *threat, frame).into()
            }
            Expr::Spend(copper) => {
                let copper = self.eval(copper, frame);
                let purse = *self.world(world::PURSE);
                let left = self.operate(Op::Subtract, purse, copper, frame);
                if left < 0 {
                    return 0;
                }
                *self.world(world::PURSE) = left;
                self.ledger.trial.spent += i64::from(copper.max(0));
                frame.changed |= copper != 0;
                self.note(|| Note::Spends { rule: frame.rule, copper });
                1
            }
            _ => self.fail(frame, "uses a part of an attack where there is none".to_owned()),
        }
    }

    /// The turns of a loop, or none if they are too many.
    fn turns(&mut self, times: i32, frame: &Frame<'_>) -> std::ops::Range<i32> {
        if times > limits::REPEATS {
            self.fail(frame, format!("repeats {times} times, and the limit is {}", limits::REPEATS));
        }
        0..if self.spend_steps(times.max(0) as usize, frame) { times } else { 0 }
    }

    pub(super) fn throw(&mut self, roll: Roll, frame: &Frame<'_>) -> i32 {
        let total = self.dice.roll(frame.rule, roll);
        self.note(|| Note::Rolled { rule: frame.rule, roll, odd: None, total });
        total
    }
}
