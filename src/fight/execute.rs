//! Carries out bytecode.

use super::eval::Frame;
use super::{Dice, Fight, Note, Watcher};
use crate::lang::ast::Op;
use crate::lang::{Roll, var};
use crate::limits;
use crate::plan::bytecode::{Instruction, Operand, Sited};
use crate::plan::layout::{creature, world};

impl<'p, D: Dice, W: Watcher> Fight<'p, D, W> {
    /// Gives the last value worked out.
    #[inline(never)]
    pub(super) fn execute(&mut self, code: &'p [Sited], frame: &mut Frame<'_>) -> i32 {
        use Instruction::*;
        let (mut code, mut last) = (code.iter(), 0);
        while let Some(Sited { instruction, site }) = code.next() {
            let mut skip_if = |test: bool, far: usize| {
                if test {
                    code = code.as_slice().get(far..).unwrap_or_default().iter();
                }
            };
            match instruction {
                Skip(far) => skip_if(true, *far),
                SkipIf(far, operand, band) => skip_if(band.has(self.read(operand, last, frame)), *far),
                SkipIfCell(far, cell, band) => skip_if(band.has(self.read_cell(*cell, frame)), *far),
                SkipIfBelow(far, truth, [left, right], [times, plus]) => {
                    let (left, right) = (self.read_cell(*left, frame), self.read_cell(*right, frame));
                    let below = i64::from(left) * i64::from(*times) < i64::from(right) + i64::from(*plus);
                    skip_if(below == *truth, *far)
                }
                Switch(index, rows) => {
                    let index = self.read(index, last, frame);
                    match rows.iter().find(|(low, high, _)| (*low..=*high).contains(&index)) {
                        Some((.., far)) => skip_if(true, *far),
                        None => return self.fail_look_up(index, *site, frame),
                    }
                }
                Load(operand) => last = self.read(operand, last, frame),
                Within(operand, band) => last = band.has(self.read(operand, last, frame)).into(),
                Set(slot, operand) => {
                    frame.variables[*slot as usize % var::COUNT] = self.read(operand, last, frame)
                }
                Binary(op, left, right) => {
                    let (left, right) = (self.read(left, last, frame), self.read(right, last, frame));
                    frame.site = *site;
                    last = self.operate(*op, left, right, frame);
                }
                Field(at, column) => {
                    let at = self.read(at, last, frame);
                    last = self.get(at as usize, *column)
                }
                ByProfile(who, values) => {
                    let who = self.read(who, last, frame);
                    last = values[self.get(who as usize, creature::PROFILE) as usize]
                }
                Standing(whose, most) => {
                    last =
                        (self.state.sides[self.side_meant(*whose, frame)].standing.count() as i32).min(*most)
                }
                CountPlain(picker, most) => {
                    frame.site = *site;
                    last = self.count_plain(picker, *most, frame)
                }
                Store([at, value], column, op, report) => {
                    let (at, value) = (self.read(at, last, frame) as usize, self.read(value, last, frame));
                    frame.site = *site;
                    let value =
                        op.map_or(value, |op| self.operate(op, self.get(at, column.index), value, frame));
                    self.store(at, *column, value, *report, frame);
                }
                Count((slot, offset), column, amount, report) => {
                    let at = frame.variables[*slot as usize % var::COUNT] as usize + *offset as usize;
                    frame.site = *site;
                    self.count(at, *column, *amount, *report, frame);
                }
                Effect(effect, [subject, other]) => {
                    let (subject, other) = (self.read(subject, last, frame), self.read(other, last, frame));
                    frame.site = *site;
                    if self.fault.is_none() {
                        frame.changed |= self.effect(*effect, subject, other, frame);
                    }
                }
                Instruction::Roll(roll) => last = self.throw(*roll, frame),
                _ => {
                    frame.site = *site;
                    last = self.execute_rare(instruction, last, frame)
                }
            }
        }
        last
    }

    #[inline(always)]
    pub(super) fn read(&mut self, operand: &'p Operand, last: i32, frame: &mut Frame<'_>) -> i32 {
        match operand {
            Operand::Cell(slot, offset) => self.read_cell((*slot, *offset), frame),
            Operand::Number(number) => *number,
            Operand::Variable(slot, plus) => frame.variables[*slot as usize % var::COUNT] + plus,
            Operand::Last => last,
            Operand::Worked(code) => self.execute(code, frame),
        }
    }

    #[inline(always)]
    fn read_cell(&self, (slot, offset): (u8, u32), frame: &Frame<'_>) -> i32 {
        self.get(frame.variables[slot as usize % var::COUNT] as u32 as usize, offset as usize)
    }

    /// Kept apart so that the common cases need little stack.
    #[inline(never)]
    fn execute_rare(&mut self, instruction: &'p Instruction, last: i32, frame: &mut Frame<'_>) -> i32 {
        use Instruction::*;
        let (layout, site) = (&self.plan.layout, frame.site);
        match instruction {
            InHand => last + self.get(last as usize, creature::WEAPON),
            BearerOf => layout.bearer(last as usize) as i32,
            SideOf => layout.side(self.side(last as usize)) as i32,
            Tagged(bits) => (frame.variables[var::TAGS] & bits != 0).into(),
            Dice([count, sides], roll, odd) => {
                let (count, sides) = (self.read(count, last, frame), self.read(sides, last, frame));
                let roll = crate::lang::Roll { count, sides, ..*roll };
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
            Successes(code) | Repeat(code) => {
                self.turns(last, frame).map(|_| i32::from(self.execute(code, frame) != 0)).sum()
            }
            CountMembers(picker) | First(picker) | Total(picker, _) | Each(picker, _) => {
                let (members, mut value) = (self.select(picker, frame), 0);
                match instruction {
                    Total(_, code) | Each(_, code) => {
                        for index in members.clone() {
                            frame.variables[picker.it % var::COUNT] = self.picked[index].1 as i32;
                            let more = self.execute(code, frame);
                            if let Total(..) = instruction {
                                frame.site = site;
                                value = self.operate(Op::Add, value, more, frame);
                            }
                        }
                    }
                    First(_) => value = self.picked.get(members.start).map_or(0, |(_, first)| *first as i32),
                    _ => value = members.len() as i32,
                }
                self.picked.truncate(members.start);
                value
            }
            Saves([who, bonus], threat) => {
                let (who, bonus) = (self.read(who, last, frame), self.read(bonus, last, frame));
                self.saves(who as usize, bonus, *threat, frame).into()
            }
            Spend => self.spend(last, frame).into(),
            Say(words) => {
                self.note(|| Note::Says { who: frame.me, rule: frame.rule, words: *words });
                last
            }
            _ => self.fail(frame, "uses a part of an attack where there is none".to_owned()),
        }
    }

    fn spend(&mut self, copper: i32, frame: &mut Frame<'_>) -> bool {
        let purse = *self.world(world::PURSE);
        let left = self.operate(Op::Subtract, purse, copper, frame);
        if left >= 0 {
            *self.world(world::PURSE) = left;
            self.ledger.trial.spent += i64::from(copper.max(0));
            frame.changed |= copper != 0;
            self.note(|| Note::Spends { rule: frame.rule, copper });
        }
        left >= 0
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

    #[cold]
    fn fail_look_up(&mut self, index: i32, site: usize, frame: &mut Frame<'_>) -> i32 {
        frame.site = site;
        self.fail(frame, format!("looks up {index}, for which its table has no row"))
    }

    /// The turns of a loop, or none if they are too many.
    fn turns(&mut self, times: i32, frame: &Frame<'_>) -> std::ops::Range<i32> {
        if times > limits::REPEATS {
            self.fail(frame, format!("repeats {times} times, and the limit is {}", limits::REPEATS));
        }
        0..if self.spend_steps(times.max(0) as usize, frame) { times } else { 0 }
    }

    #[inline(never)]
    fn throw(&mut self, roll: Roll, frame: &Frame<'_>) -> i32 {
        let total = self.dice.roll(frame.rule, roll);
        self.note(|| Note::Rolled { rule: frame.rule, roll, odd: None, total });
        total
    }
}
