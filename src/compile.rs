//! Lays a program out as bytecode. The short cuts are `optimise`'s: without its fused shapes, this takes none.

use crate::lang::ast::Op;
use crate::optimise::sift;
use crate::plan::bytecode::{Among, Band, Bytecode, Guarded, Instruction, Operand, Picker, Sited};
use crate::plan::code::{Expr, Group, Handler, Order, Selection, Statement, Step, Whose};
use crate::plan::layout::status;
use crate::plan::{Plan, Sieve};

#[cold]
pub(crate) fn handler(plan: &Plan, handler: &Handler) -> Guarded {
    let code = Writer::new(plan, 0).apart(|writer| writer.block(&handler.body));
    let guard = |(at, it): (usize, &Sited)| match it.instruction {
        _ if handler.has_changed => None,
        Instruction::SkipIfCell(far, (slot, offset), band) if at + 1 + far == code.len() => {
            Some((slot, Some(offset), band))
        }
        Instruction::SkipIf(far, Operand::Variable(slot, 0), band) if at + 1 + far == code.len() => {
            Some((slot, None, band))
        }
        _ => None,
    };
    Guarded { guards: code.iter().enumerate().map_while(guard).collect(), code }
}

#[cold]
pub(crate) fn expr(plan: &Plan, site: usize, expr: &Expr) -> Bytecode {
    Writer::new(plan, site).apart(|writer| writer.value(expr))
}

#[cold]
pub(crate) fn selection(plan: &Plan, site: usize, selection: &Selection) -> Picker {
    *Writer::new(plan, site).picker(selection)
}

struct Writer<'p> {
    plan: &'p Plan,
    site: usize,
    code: Vec<Sited>,
}

/// The positions of the skips that lead to one place, which is still to come.
type Skips = Vec<usize>;

impl<'p> Writer<'p> {
    fn new(plan: &'p Plan, site: usize) -> Self {
        Self { plan, site, code: Vec::new() }
    }

    fn apart(&self, write: impl FnOnce(&mut Self)) -> Bytecode {
        let mut writer = Self::new(self.plan, self.site);
        write(&mut writer);
        writer.code.into()
    }

    fn write(&mut self, instruction: Instruction) {
        self.code.push(Sited { instruction, site: self.site });
    }

    fn skip(&mut self, instruction: Instruction) -> Skips {
        self.write(instruction);
        vec![self.code.len() - 1]
    }

    /// Has these lead to the next instruction.
    fn land(&mut self, skips: Skips) {
        use Instruction::*;
        for from in skips {
            let passed = self.code.len() - from - 1;
            if let Skip(far) | SkipIf(far, ..) | SkipIfCell(far, ..) | SkipIfBelow(far, ..) =
                &mut self.code[from].instruction
            {
                *far = passed;
            }
        }
    }

    fn block(&mut self, block: &[Statement]) {
        for Statement { site, step } in block {
            self.site = *site;
            let instruction = match step {
                Step::If(test, then, otherwise) => {
                    let unless = self.skip_if(false, test);
                    self.block(then);
                    let past =
                        if otherwise.is_empty() { Vec::new() } else { self.skip(Instruction::Skip(0)) };
                    self.land(unless);
                    self.block(otherwise);
                    self.land(past);
                    continue;
                }
                Step::Let(slot, value) | Step::Set(slot, value) => {
                    Instruction::Set(*slot as u8, self.operand(value))
                }
                Step::Store { at, column, op, value, report } => {
                    Instruction::Store(self.operands(at, value), *column, *op, *report)
                }
                Step::Count { slot, offset, column, amount, report } => {
                    Instruction::Count((*slot as u8, *offset as u32), *column, *amount, *report)
                }
                Step::Each(selection, body) => {
                    Instruction::Each(self.picker(selection), self.apart(|writer| writer.block(body)))
                }
                Step::Repeat(times, body) => {
                    self.value(times);
                    Instruction::Repeat(self.apart(|writer| writer.block(body)))
                }
                Step::Effect(effect, subject, other) => {
                    Instruction::Effect(*effect, self.operands(subject, other))
                }
                Step::Say(words) => Instruction::Say(*words),
            };
            self.write(instruction);
        }
    }

    /// Writes a test, which goes on to the next instruction unless its truth is this.
    fn skip_if(&mut self, truth: bool, test: &Expr) -> Skips {
        let (of, band) = match test {
            Expr::Const(value) if (*value != 0) == truth => return self.skip(Instruction::Skip(0)),
            Expr::Const(_) => return Vec::new(),
            Expr::All(tests) => {
                let Some((last, others)) = tests.split_last() else { return Vec::new() };
                let failed = others.iter().flat_map(|test| self.skip_if(false, test)).collect();
                return self.settled(failed, !truth, truth, last);
            }
            Expr::If(parts) => {
                return match &**parts {
                    [test, Expr::Const(value), rest] | [test, rest, Expr::Const(value)] => {
                        let settling = self.skip_if(matches!(parts[1], Expr::Const(_)), test);
                        self.settled(settling, (*value != 0) == truth, truth, rest)
                    }
                    [test, then, otherwise] => {
                        let unless = self.skip_if(false, test);
                        let (mut skips, past) = (self.skip_if(truth, then), self.skip(Instruction::Skip(0)));
                        self.land(unless);
                        skips.extend(self.skip_if(truth, otherwise));
                        self.land(past);
                        skips
                    }
                };
            }
            Expr::Below { left, times, right, plus } => {
                let cells = [left, right].map(|[slot, offset]| (*slot as u8, *offset));
                return self.skip(Instruction::SkipIfBelow(0, truth, cells, [*times, *plus]));
            }
            Expr::Within { of, low: 0, span: 0 } => return self.skip_if(!truth, of),
            Expr::Within { of, low, span } => (&**of, Band { low: *low, span: *span }),
            _ => (test, Band::ZERO.opposite()),
        };
        let band = if truth { band } else { band.opposite() };
        let instruction = match self.operand(of) {
            Operand::Cell(slot, offset) => Instruction::SkipIfCell(0, (slot, offset), band),
            operand => Instruction::SkipIf(0, operand, band),
        };
        self.skip(instruction)
    }

    /// As `skip_if` for the `rest` of a test, which is settled already for those who take the `early` skips.
    fn settled(&mut self, early: Skips, they_skip: bool, truth: bool, rest: &Expr) -> Skips {
        let mut skips = self.skip_if(truth, rest);
        if they_skip {
            skips.extend(early)
        } else {
            self.land(early)
        }
        skips
    }

    /// One that takes no instruction.
    fn ready(expr: &Expr) -> Option<Operand> {
        Some(match *expr {
            Expr::Const(number) => Operand::Number(number),
            Expr::Var(slot) => Operand::Variable(slot as u8, 0),
            Expr::Offset(slot, offset) => Operand::Variable(slot as u8, offset as i32),
            Expr::Cell(slot, offset) => Operand::Cell(slot as u8, offset as u32),
            _ => return None,
        })
    }

    /// For the next instruction.
    fn operand(&mut self, expr: &Expr) -> Operand {
        Self::ready(expr).unwrap_or_else(|| {
            self.value(expr);
            Operand::Last
        })
    }

    /// One that is worked out when it is read.
    fn deferred(&self, expr: &Expr) -> Operand {
        Self::ready(expr).unwrap_or_else(|| Operand::Worked(self.apart(|writer| writer.value(expr))))
    }

    /// The second is worked out first only where that cannot change the first.
    fn operands(&mut self, first: &Expr, second: &Expr) -> [Operand; 2] {
        match Self::ready(first).filter(|it| !matches!(it, Operand::Cell(..)) || second.is_pure()) {
            Some(first) => [first, self.operand(second)],
            None => [self.operand(first), self.deferred(second)],
        }
    }

    fn value(&mut self, expr: &Expr) {
        use Instruction::*;
        let Plan { layout, symbols, answers, .. } = self.plan;
        let after = |writer: &mut Self, inner, instruction| {
            writer.value(inner);
            instruction
        };
        let instruction = match expr {
            Expr::Const(_) | Expr::Var(_) | Expr::Offset(..) | Expr::Cell(..) => Load(self.deferred(expr)),
            Expr::Within { of, low, span } => Within(self.operand(of), Band { low: *low, span: *span }),
            Expr::Below { .. } => {
                let unless = self.skip_if(false, expr);
                return self.either(unless, &Expr::Const(1), &Expr::Const(0));
            }
            Expr::All(tests) => {
                let Some((last, others)) = tests.split_last() else { return };
                let unless = others.iter().flat_map(|test| self.skip_if(false, test)).collect();
                return self.either(unless, last, &Expr::Const(0));
            }
            Expr::If(parts) => {
                let unless = self.skip_if(false, &parts[0]);
                return self.either(unless, &parts[1], &parts[2]);
            }
            Expr::Switch(index, rows) => return self.switch(index, rows),
            Expr::Binary(op, left, right) => {
                let [left, right] = self.operands(left, right);
                Binary(*op, left, right)
            }
            Expr::Field(at, column) => Field(self.operand(at), column.index),
            Expr::World(column) => Field(Operand::Number(layout.world as i32), *column),
            Expr::Gear(bearer, slot) => {
                Binary(Op::Add, self.operand(bearer), Operand::Number(layout.slot(*slot) as i32))
            }
            Expr::Has(who, condition) => {
                let rounds = Field(self.operand(who), symbols.conditions[*condition].column);
                self.write(rounds);
                Binary(Op::Unequal, Operand::Last, Operand::Number(0))
            }
            Expr::ByProfile(slot, values) => ByProfile(Operand::Variable(*slot as u8, 0), values.clone()),
            Expr::Is(subject, test) => {
                ByProfile(self.operand(subject), answers[*test].iter().map(|it| i32::from(*it)).collect())
            }
            Expr::InHand(bearer) => after(self, bearer, InHand),
            Expr::BearerOf(item) => after(self, item, BearerOf),
            Expr::SideOf(who) => after(self, who, SideOf),
            Expr::Spend(copper) => after(self, copper, Spend),
            Expr::Tagged(bits) => Tagged(*bits),
            Expr::Roll(roll) => Instruction::Roll(*roll),
            Expr::Dice { count, sides, keep, explode, odd } => {
                let roll = crate::lang::Roll { count: 0, sides: 0, keep: *keep, explode: *explode };
                Dice(self.operands(count, sides), roll, odd.clone())
            }
            Expr::Successes(tries, test) => {
                let test = self.apart(|writer| writer.value(test));
                after(self, tries, Successes(test))
            }
            Expr::Any(selection) => self.count_plain(selection, 1),
            Expr::Count(selection) if selection.is_plain() => self.count_plain(selection, i32::MAX),
            Expr::Count(selection) => CountMembers(self.picker(selection)),
            Expr::First(selection) => First(self.picker(selection)),
            Expr::Total(selection, each) => {
                Total(self.picker(selection), self.apart(|writer| writer.value(each)))
            }
            Expr::Saves { who, bonus, threat } => Saves(self.operands(who, bonus), *threat),
            Expr::Fact(_) => Misplaced,
        };
        self.write(instruction);
    }

    fn either(&mut self, unless: Skips, then: &Expr, otherwise: &Expr) {
        self.value(then);
        let past = self.skip(Instruction::Skip(0));
        self.land(unless);
        self.value(otherwise);
        self.land(past);
    }

    fn switch(&mut self, index: &Expr, rows: &[(i32, i32, Expr)]) {
        let (index, mut past) = (self.operand(index), Vec::new());
        let at = self.skip(Instruction::Skip(0))[0];
        let row = |(low, high, value): &(i32, i32, Expr)| {
            let passed = self.code.len() - at - 1;
            self.value(value);
            past.extend(self.skip(Instruction::Skip(0)));
            (*low, *high, passed)
        };
        self.code[at].instruction = Instruction::Switch(index, rows.iter().map(row).collect());
        self.land(past);
    }

    fn count_plain(&self, selection: &Selection, most: i32) -> Instruction {
        let picker = self.picker(selection);
        match picker.among {
            Among::Standing(whose) if selection.filter.is_none() => Instruction::Standing(whose, most),
            _ => Instruction::CountPlain(picker, most),
        }
    }

    fn picker(&self, selection: &Selection) -> Box<Picker> {
        let Selection { group, it, filter, order, limit, budget } = selection;
        let among = match *group {
            Group::Creatures { whose: Whose::Everyone, .. } => Among::Everyone,
            Group::Creatures { whose, fallen_too: false } => Among::Standing(whose),
            Group::Creatures { whose, fallen_too: true } => Among::All(whose),
            Group::Targets => Among::Targets,
            Group::Gear(ref bearer) => Among::Gear(self.deferred(bearer)),
        };
        let (mut sieve, left) = match filter {
            Some(filter) if !matches!(among, Among::Gear(_)) => sift(filter, *it),
            _ => (Sieve::OPEN, filter.iter().cloned().collect()),
        };
        if let Among::All(_) = among {
            sieve.statuses &= !(1 << status::ABSENT);
        }
        let filter = left.into_iter().reduce(Expr::and);
        Box::new(Picker {
            narrows: filter.is_some() || !selection.keeps_all(),
            among,
            it: *it,
            sieve: Some(sieve).filter(|sieve| *sieve != Sieve::OPEN),
            filter: filter.map(|filter| self.apart(|writer| writer.value(&filter))),
            key: if let Order::Rising(key) = order { Some(self.deferred(key)) } else { None },
            shuffled: *order == Order::Shuffled,
            limit: limit.as_ref().map(|limit| self.deferred(limit)),
            budget: budget.as_ref().map(|budget| self.deferred(budget)),
        })
    }
}
