//! The last pass over a program: it fuses the commonest shapes, so that the engine takes fewer steps.

use super::{Folder, Knowledge, Known};
use crate::check::Occasion;
use crate::lang::ast::Op;
use crate::lang::{Event, var};
use crate::load::Owner;
use crate::plan::code::{Expr, Group, Handler, Order, Question, Report, Selection, Statement, Step};
use crate::plan::{HitPoints, Profile, Programs};

/// With more profiles than this, tables by profile would make planning slow.
const TABLED_PROFILES: usize = 32;

pub(super) struct Fuser<'a> {
    knowledge: Knowledge<'a>,
    /// What each variable is only another name for.
    aliases: [Option<Expr>; var::COUNT],
    reassigned: u32,
    making: bool,
}

impl<'a> Fuser<'a> {
    pub fn new(knowledge: Knowledge<'a>) -> Self {
        Self { knowledge, aliases: Default::default(), reassigned: 0, making: false }
    }

    pub fn profile(&mut self, profile: &mut Profile) {
        self.programs(&mut profile.programs);
        for action in &mut profile.actions {
            self.programs(&mut action.programs);
            action.effect.iter_mut().for_each(|handler| self.handler(handler));
        }
        if let HitPoints::Worked(question) = &mut profile.hit_points {
            self.question(question);
        }
        for tactic in &mut profile.tactics {
            if let (Some((eligible, _)), None, Some(when)) =
                (&tactic.targets, &tactic.filter, &mut tactic.when)
                && let Some(expr) = without_targets(&when.expr, eligible)
            {
                (when.expr, tactic.weighs_first) = (expr, true);
            }
            let questions = [&mut tactic.requires, &mut tactic.filter, &mut tactic.when];
            questions.into_iter().flatten().for_each(|question| self.question(question));
            if let Some((eligible, chosen)) = &mut tactic.targets {
                self.selection(eligible);
                self.selection(chosen);
            }
        }
    }

    pub fn programs(&mut self, programs: &mut Programs) {
        programs.all_mut().iter_mut().for_each(|handler| self.handler(handler));
    }

    fn handler(&mut self, handler: &mut Handler) {
        (self.reassigned, self.making) = (handler.reassigned, handler.event == Some(Event::Create));
        self.block(&mut handler.body);
        self.aliases = Default::default();
    }

    fn question(&mut self, question: &mut Question) {
        self.expr(&mut question.expr);
    }

    fn block(&mut self, block: &mut Vec<Statement>) {
        block.retain_mut(|statement| self.step(&mut statement.step));
    }

    /// Says whether the step is still needed.
    fn step(&mut self, step: &mut Step) -> bool {
        match step {
            Step::Let(slot, value) => {
                self.expr(value);
                let fixed = |slot: usize| self.reassigned >> slot & 1 == 0;
                let is_alias = fixed(*slot) && offset_from(value).is_some_and(|(from, _)| fixed(from));
                self.aliases[*slot] = is_alias.then(|| value.clone());
                return !is_alias;
            }
            Step::Set(_, value) => self.expr(value),
            Step::Store { at: first, value: second, .. } | Step::Effect(_, first, second) => {
                self.expr(first);
                self.expr(second);
                if let Step::Store {
                    ref at,
                    column,
                    op: Some(Op::Add),
                    value: Expr::Const(amount @ 1..),
                    report,
                } = *step
                    && report != Report::Stat
                    && !self.making
                    && column.owner != Owner::Side
                    && let Some((slot, offset)) = offset_from(at)
                {
                    *step = Step::Count { slot, offset, column, amount, report };
                }
            }
            Step::If(test, then, otherwise) => {
                self.expr(test);
                self.block(then);
                self.block(otherwise);
            }
            Step::Each(selection, body) => {
                self.selection(selection);
                self.block(body);
            }
            Step::Repeat(times, body) => {
                self.expr(times);
                self.block(body);
            }
            Step::Say(_) | Step::Count { .. } => {}
        }
        true
    }

    fn selection(&mut self, selection: &mut Selection) {
        let Selection { group, it, filter, order, limit, budget } = selection;
        let bearer = if let Group::Gear(bearer) = group { Some(bearer) } else { None };
        let of_creatures = bearer.is_none();
        [bearer, limit.as_mut(), budget.as_mut()].into_iter().flatten().for_each(|part| self.expr(part));
        self.aliases[*it] = None;
        let key = if let Order::Rising(key) = order { Some(key) } else { None };
        for part in [filter.as_mut(), key].into_iter().flatten() {
            if of_creatures {
                self.tabulate(part, *it);
            }
            self.expr(part);
        }
        filter.take_if(|filter| *filter == Expr::Const(1));
    }

    /// Makes a look-up of each part that depends only on which profile the creature in `it` has.
    fn tabulate(&self, expr: &mut Expr, it: usize) {
        let stride = self.knowledge.layout.stride;
        let profiles = self.knowledge.templates.len() / stride;
        if profiles > TABLED_PROFILES || !matches!(expr, Expr::Binary(..) | Expr::If(_) | Expr::Is(..)) {
            return;
        }
        let occasion = Occasion::default();
        let value = |profile| {
            let mut folder =
                Folder::new(self.knowledge, &occasion).knowing(it, Known::Like(profile * stride));
            if let Expr::Const(value) = folder.expr(expr) { Some(value) } else { None }
        };
        match [Some(0)].into_iter().chain((1..profiles).map(value)).collect::<Option<Box<[i32]>>>() {
            Some(values) if values[1..].iter().all(|value| *value == values[1]) => {
                *expr = Expr::Const(values[1])
            }
            Some(values) => *expr = Expr::ByProfile(it, values),
            None => expr.parts_mut(&mut |part| self.tabulate(part, it)),
        }
    }

    fn expr(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Count(selection) | Expr::First(selection) => self.selection(selection),
            Expr::Total(selection, each) => {
                self.selection(selection);
                self.expr(each);
            }
            _ => expr.parts_mut(&mut |part| self.expr(part)),
        }
        *expr = self.fused(std::mem::replace(expr, Expr::Const(0)));
    }

    fn fused(&self, expr: Expr) -> Expr {
        match expr {
            Expr::Var(slot) => self.aliases[slot].clone().unwrap_or(expr),
            Expr::Gear(ref bearer, slot) => match **bearer {
                Expr::Var(bearer) => Expr::Offset(bearer, self.knowledge.layout.slot(slot)),
                _ => expr,
            },
            Expr::Field(ref at, column) if column.owner != Owner::Side => {
                offset_from(at).map_or(expr.clone(), |(from, offset)| Expr::Cell(from, offset + column.index))
            }
            Expr::Has(ref who, condition) => match **who {
                Expr::Var(who) => compared(
                    Expr::Cell(who, self.knowledge.symbols.conditions[condition].column),
                    Op::Unequal,
                    0,
                ),
                _ => expr,
            },
            Expr::Binary(op, left, right) => match (*left, op, *right) {
                (Expr::First(selection), Op::Unequal, Expr::Const(0)) if selection.is_plain() => {
                    Expr::Any(selection)
                }
                (left, _, Expr::Const(number)) => compared(left, op, number),
                (left, Op::Less | Op::AtMost, Expr::Cell(slot, offset))
                    if let Some((left, times)) = multiple(&left) =>
                {
                    Expr::Below {
                        left,
                        times,
                        right: [slot as u32, offset as u32],
                        plus: (op == Op::AtMost).into(),
                    }
                }
                (left, _, right) => Expr::binary(op, left, right),
            },
            Expr::If(parts) => match *parts {
                [Expr::Const(truth), then, otherwise] => {
                    if truth != 0 {
                        then
                    } else {
                        otherwise
                    }
                }
                [test @ Expr::Within { .. }, Expr::Const(1), Expr::Const(0)] => test,
                [Expr::All(mut tests), then, Expr::Const(0)] => {
                    tests.push(then);
                    Expr::All(tests)
                }
                [test, then, Expr::Const(0)] => Expr::All(vec![test, then]),
                parts => Expr::If(Box::new(parts)),
            },
            _ => expr,
        }
    }
}

/// An expression as a variable and a number added to it.
fn offset_from(expr: &Expr) -> Option<(usize, usize)> {
    match expr {
        Expr::Var(slot) => Some((*slot, 0)),
        Expr::Offset(slot, offset) => Some((*slot, *offset)),
        _ => None,
    }
}

/// An expression as a cell and a number that it is multiplied by.
fn multiple(expr: &Expr) -> Option<([u32; 2], i32)> {
    match expr {
        Expr::Cell(slot, offset) => Some(([*slot as u32, *offset as u32], 1)),
        Expr::Binary(Op::Multiply, left, right) => match (&**left, &**right) {
            (Expr::Cell(slot, offset), Expr::Const(times))
            | (Expr::Const(times), Expr::Cell(slot, offset)) => {
                Some(([*slot as u32, *offset as u32], *times))
            }
            _ => None,
        },
        _ => None,
    }
}

/// Writes a tactic's `when` so that it needs no list of targets, if that can be done. Most rounds it is false,
/// and the list is then never made.
fn without_targets(when: &Expr, eligible: &Selection) -> Option<Expr> {
    fn rewrite(expr: &mut Expr, eligible: &Selection) {
        match expr {
            Expr::Count(selection) | Expr::First(selection) | Expr::Total(selection, _)
                if selection.group == Group::Targets && selection.it == eligible.it =>
            {
                let filters = [eligible.filter.clone(), selection.filter.take()];
                (selection.group, selection.filter) =
                    (eligible.group.clone(), filters.into_iter().flatten().reduce(Expr::and));
            }
            _ => expr.parts_mut(&mut |part| rewrite(part, eligible)),
        }
    }
    let (mut when, mut needs_them) = (when.clone(), eligible.group == Group::Targets);
    rewrite(&mut when, eligible);
    when.walk(&mut |expr| {
        needs_them |= match expr {
            Expr::Count(it) | Expr::First(it) | Expr::Total(it, _) => it.group == Group::Targets,
            // These can fail, and may count on there being a target.
            Expr::Binary(Op::Divide | Op::Remainder, _, divisor) => !matches!(**divisor, Expr::Const(1..)),
            Expr::Switch(..) => true,
            _ => false,
        }
    });
    (when.is_pure() && eligible.is_plain() && !needs_them).then_some(when)
}

fn compared(value: Expr, op: Op, number: i32) -> Expr {
    let (low, high) = match op {
        Op::Equal => (number, number),
        Op::Unequal => (number + 1, number - 1),
        Op::Less => (i32::MIN, number - 1),
        Op::AtMost => (i32::MIN, number),
        Op::Greater => (number + 1, i32::MAX),
        Op::AtLeast => (number, i32::MAX),
        _ => return Expr::binary(op, value, Expr::Const(number)),
    };
    match value {
        Expr::Within { of, low: first, span } if (op, number) == (Op::Equal, 0) => {
            Expr::Within { of, low: first.wrapping_add_unsigned(span).wrapping_add(1), span: !span - 1 }
        }
        _ => Expr::Within { of: Box::new(value), low, span: high.wrapping_sub(low) as u32 },
    }
}
