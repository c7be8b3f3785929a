//! The last pass over a program: it fuses the commonest shapes, so that the engine takes fewer steps.

use super::{Folder, Knowledge, Known};
use crate::check::Occasion;
use crate::lang::ast::Op;
use crate::lang::{Event, var};
use crate::load::Owner;
use crate::plan::bytecode::Band;
use crate::plan::code::{Expr, Group, Handler, Order, Question, Report, Selection, Statement, Step, Whose};
use crate::plan::layout::creature;
use crate::plan::{HitPoints, Profile, Programs};

/// With more profiles than this, tables by profile would make planning slow.
const TABLED_PROFILES: usize = 32;

pub(super) struct Fuser<'a> {
    knowledge: Knowledge<'a>,
    /// What each variable is only another name for.
    aliases: [Option<Expr>; var::COUNT],
    /// What is known of the creatures in the variables.
    known: [Known; var::COUNT],
    reassigned: u32,
    making: bool,
}

impl<'a> Fuser<'a> {
    pub fn new(folder: &Folder<'a>) -> Self {
        let Folder { knowledge, known, .. } = *folder;
        Self { knowledge, known, aliases: Default::default(), reassigned: 0, making: false }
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
                tactic.needs_list = !eligible.is_plain()
                    || tactic.filter.is_some()
                    || (tactic.when.is_some() && !tactic.weighs_first);
            }
        }
    }

    pub fn programs(&mut self, programs: &mut Programs) {
        programs.all_mut().iter_mut().for_each(|handler| self.handler(handler));
        programs.drop_idle();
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
            Step::Set(slot, value) => {
                self.expr(value);
                return *value != Expr::Var(*slot);
            }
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
        let profiles = self.profiles_in(&selection.group);
        let Selection { group, it, filter, order, limit, budget } = selection;
        let bearer = if let Group::Gear(bearer) = group { Some(bearer) } else { None };
        [bearer, limit.as_mut(), budget.as_mut()].into_iter().flatten().for_each(|part| self.expr(part));
        self.aliases[*it] = None;
        let key = if let Order::Rising(key) = order { Some(key) } else { None };
        for part in [filter.as_mut(), key].into_iter().flatten() {
            self.tabulate(part, *it, &profiles);
            self.expr(part);
        }
        filter.take_if(|filter| *filter == Expr::Const(1));
    }

    /// The profiles that a group's members can have. It is empty for gear, or if there are too many to table.
    fn profiles_in(&self, group: &Group) -> Vec<usize> {
        let Knowledge { templates, layout, symbols, .. } = self.knowledge;
        let side_of = |slot: usize| match self.known[slot] {
            Known::Like(template) => Some(templates[template + creature::SIDE]),
            _ => None,
        };
        let side = match *group {
            _ if templates.len() > TABLED_PROFILES * layout.stride => return Vec::new(),
            Group::Gear(_) => return Vec::new(),
            _ if symbols.switches_sides => None,
            Group::Creatures { whose: Whose::Allies(me), .. } => side_of(me),
            Group::Creatures { whose: Whose::Foes(me), .. } => side_of(me).map(|side| 3 - side),
            Group::Creatures { whose: Whose::Side(side), .. } => Some(side as i32 + 1),
            _ => None,
        };
        let records = templates.chunks(layout.stride).enumerate().skip(1);
        records
            .filter(|(_, it)| side.is_none_or(|side| it[creature::SIDE] == side))
            .map(|(index, _)| index)
            .collect()
    }

    /// Makes a look-up of each part that depends only on which of these profiles the creature in `it` has.
    fn tabulate(&self, expr: &mut Expr, it: usize, profiles: &[usize]) {
        let Some(last) = profiles.last() else { return };
        if !matches!(expr, Expr::Binary(..) | Expr::If(_) | Expr::Is(..)) {
            return;
        }
        let (occasion, mut values) = (Occasion::default(), vec![0; last + 1]);
        for profile in profiles {
            match Folder::new(self.knowledge, &occasion).with(it, *profile).expr(expr) {
                Expr::Const(value) => values[*profile] = value,
                _ => return expr.parts_mut(&mut |part| self.tabulate(part, it, profiles)),
            }
        }
        *expr = match profiles.iter().all(|profile| values[*profile] == values[*last]) {
            true => Expr::Const(values[*last]),
            false => Expr::ByProfile(it, values.into()),
        };
    }

    fn expr(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Count(selection) | Expr::First(selection) => self.selection(selection),
            Expr::Total(selection, each) => {
                self.selection(selection);
                self.tabulate(each, selection.it, &self.profiles_in(&selection.group));
                self.expr(each);
            }
            _ => expr.parts_mut(&mut |part| self.expr(part)),
        }
        *expr = self.fused(std::mem::replace(expr, Expr::Const(0)));
    }

    fn fused(&self, expr: Expr) -> Expr {
        match expr {
            Expr::Count(ref it) | Expr::First(ref it) | Expr::Total(ref it, _)
                if it.filter == Some(Expr::Const(0)) && it.is_plain() =>
            {
                Expr::Const(0)
            }
            Expr::Switch(ref index, ref rows) => match rows[..] {
                [(i32::MIN, i32::MAX, ref only), ..] if index.is_pure() => only.clone(),
                _ => expr,
            },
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
                (Expr::Const(left), _, Expr::Const(right)) if let Some(value) = op.apply(left, right) => {
                    Expr::Const(value)
                }
                (left, Op::Add | Op::Subtract, Expr::Const(0)) => left,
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
                [test, Expr::Const(then), Expr::Const(otherwise)] if then == otherwise && test.is_pure() => {
                    Expr::Const(then)
                }
                [
                    test @ (Expr::Within { .. } | Expr::Below { .. } | Expr::Any(_)),
                    Expr::Const(1),
                    Expr::Const(0),
                ] => test,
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
        Expr::Within { of, low, span } if (op, number) == (Op::Equal, 0) => {
            let Band { low, span } = Band { low, span }.opposite();
            Expr::Within { of, low, span }
        }
        _ => Expr::Within { of: Box::new(value), low, span: high.wrapping_sub(low) as u32 },
    }
}
