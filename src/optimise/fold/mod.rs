//! Specialises a program for what is known when the plan is made: who bears it, the attack, perhaps the dice.

mod expr;

use std::collections::BTreeSet;

use crate::check::Occasion;
use crate::lang::ast::Op;
use crate::lang::var;
use crate::plan::code::{Effect, Expr, Group, Handler, Order, Selection, Statement, Step, walk_steps};
use crate::plan::layout::{Column, Layout, item, slot};
use crate::plan::symbols::Symbols;

/// What holds for the whole plan.
#[derive(Clone, Copy)]
pub(crate) struct Knowledge<'a> {
    pub symbols: &'a Symbols,
    pub layout: Layout,
    /// A record for each profile as it is when made.
    pub templates: &'a [i32],
    /// For each tag test, its answer by profile or kind of item.
    pub answers: &'a [Vec<bool>],
    /// The columns that can come to differ from their template's.
    pub varying: &'a BTreeSet<Column>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Known {
    Nothing,
    Value(i32),
    /// A creature or item with the fixed stats of this record among the templates.
    Like(usize),
}

#[derive(Clone)]
pub(crate) struct Folder<'a> {
    pub knowledge: Knowledge<'a>,
    pub occasion: &'a Occasion<'a>,
    pub known: [Known; var::COUNT],
    /// Take it that neither party has a condition, and that nobody is watching.
    calm: bool,
    /// The slot of the item that the rule is attached to.
    pub own_slot: usize,
    me: usize,
    reassigned: u32,
}

impl<'a> Folder<'a> {
    pub fn new(knowledge: Knowledge<'a>, occasion: &'a Occasion<'a>) -> Self {
        let known = [Known::Nothing; var::COUNT];
        Self {
            knowledge,
            occasion,
            known,
            calm: false,
            own_slot: slot::BARE,
            me: var::DEFENDER,
            reassigned: 0,
        }
    }

    pub fn knowing(mut self, variable: usize, known: Known) -> Self {
        self.known[variable] = known;
        self
    }

    /// With a creature of this profile in a variable.
    pub fn with(self, variable: usize, profile: usize) -> Self {
        let template = profile * self.knowledge.layout.stride;
        self.knowing(variable, Known::Like(template))
    }

    /// For an attack that has just rolled this damage.
    pub fn rolling(&self, damage: i32) -> Self {
        self.clone().knowing(var::VALUE, Known::Value(damage)).knowing(var::ROLLED, Known::Value(damage))
    }

    /// For an event whose variables no rule has yet changed, between two who have no conditions but marks.
    pub fn calm(&self) -> Self {
        let mut calm = Self { calm: true, ..self.clone() };
        calm.known[var::CANCELLED..var::ROLL].fill(Known::Value(0));
        calm
    }

    /// The value of an expression, if it is the same in every fight.
    pub fn fixed(&self, expr: &Expr) -> Option<i32> {
        self.clone().expr(expr).constant()
    }

    /// Says whose program follows, for folding it a statement at a time.
    pub fn enter(&mut self, handler: &Handler) {
        (self.me, self.reassigned) = (handler.me, handler.reassigned);
        self.known[var::LOCALS..].fill(Known::Nothing);
    }

    /// `None` if nothing is left of it.
    pub fn handler(&mut self, handler: &Handler) -> Option<Handler> {
        self.enter(handler);
        let mut body = self.block(&handler.body);
        while let Some(Step::Let(slot, value) | Step::Set(slot, value)) = body.last().map(|last| &last.step)
            && *slot >= var::LOCALS
            && value.is_pure()
        {
            body.pop();
        }
        if let (true, Known::Value(damage)) = (handler.floors, &mut self.known[var::VALUE]) {
            *damage = 0.max(*damage);
        }
        (!body.is_empty()).then(|| handler.with_body(body))
    }

    /// Runs a program here and now, if all that it does is set the event's variables to known numbers.
    /// Gives the rules that changed something.
    pub fn settle(&mut self, program: &[Handler]) -> Option<Vec<usize>> {
        let mut changed = Vec::new();
        for handler in program {
            let before = self.known;
            let left = self.handler(handler).map(|handler| handler.body).unwrap_or_default();
            let plain = |step: &Step| matches!(step, Step::Let(slot, Expr::Const(_)) | Step::Set(slot, Expr::Const(_)) if *slot > var::CANCELLED);
            if !left.iter().all(|statement| plain(&statement.step)) {
                return None;
            }
            changed.extend((before[..var::WRITABLE] != self.known[..var::WRITABLE]).then_some(handler.rule));
        }
        Some(changed)
    }

    pub fn block(&mut self, block: &[Statement]) -> Vec<Statement> {
        let mut folded = Vec::new();
        block.iter().for_each(|statement| self.statement(statement, &mut folded));
        while matches!(folded.last(), Some(Statement { step: Step::Let(_, value), .. }) if value.is_pure()) {
            folded.pop();
        }
        folded
    }

    pub fn statement(&mut self, statement: &Statement, folded: &mut Vec<Statement>) {
        let step = match &statement.step {
            Step::Let(slot, value) | Step::Set(slot, value) => {
                let value = self.expr(value);
                if value == Expr::Var(*slot) {
                    return;
                }
                let known = self.what_is(&value);
                let declares = matches!(statement.step, Step::Let(..));
                let needless =
                    if declares { self.reassigned >> slot & 1 == 0 } else { self.known[*slot] == known };
                self.known[*slot] = known;
                if needless && matches!(known, Known::Value(_)) {
                    return;
                }
                if declares { Step::Let(*slot, value) } else { Step::Set(*slot, value) }
            }
            Step::Store { at, column, op, value, report } => {
                let (at, value) = (self.expr(at), self.expr(value));
                let idle =
                    matches!((op, &value), (Some(Op::Add | Op::Subtract), Expr::Const(0))) && at.is_pure();
                if idle || (self.is_nothing(&at) && value.is_pure()) {
                    return;
                }
                Step::Store { at, column: *column, op: *op, value, report: *report }
            }
            Step::If(test, then, otherwise) => match self.expr(test) {
                Expr::Const(truth) => {
                    return folded.extend(self.block(if truth != 0 { then } else { otherwise }));
                }
                test => {
                    let before = self.known;
                    let then = self.block(then);
                    let after_then = std::mem::replace(&mut self.known, before);
                    let otherwise = self.block(otherwise);
                    for (known, other) in self.known.iter_mut().zip(after_then) {
                        *known = if *known == other { other } else { Known::Nothing };
                    }
                    if then.is_empty() && otherwise.is_empty() && test.is_pure() {
                        return;
                    }
                    Step::If(test, then, otherwise)
                }
            },
            Step::Each(selection, body) => {
                if let Some(unrolled) = self.unroll(selection, body, statement.site) {
                    return folded.extend(self.block(&unrolled));
                }
                let selection = self.selection(selection);
                let left = self.loop_body(body);
                if left.is_empty() && Expr::Count(Box::new(selection.clone())).is_pure() {
                    return;
                }
                Step::Each(selection, left)
            }
            Step::Repeat(times, body) => Step::Repeat(self.expr(times), self.loop_body(body)),
            Step::Effect(effect, subject, other) => {
                if let Effect::Tag { .. } = effect {
                    self.known[var::TAGS] = Known::Nothing;
                }
                Step::Effect(*effect, self.expr(subject), self.expr(other))
            }
            Step::Say(_) if self.calm => return,
            step @ (Step::Say(_) | Step::Count { .. }) => step.clone(),
        };
        folded.push(Statement { site: statement.site, step });
    }

    /// A loop over a known creature's gear, written out item by item.
    pub fn unroll(
        &mut self,
        selection: &Selection,
        body: &[Statement],
        site: usize,
    ) -> Option<Vec<Statement>> {
        let Selection {
            group: Group::Gear(bearer @ Expr::Var(held_in)),
            order: Order::Listed,
            limit: None,
            filter: filter @ (None | Some(Expr::Is(..))),
            ..
        } = selection
        else {
            return None;
        };
        // Each item is found afresh from its bearer, who must therefore stay the same.
        if self.reassigned >> held_in & 1 != 0 {
            return None;
        }
        let (template, layout) = (self.like(bearer)?, self.knowledge.layout);
        let carried = (0..layout.slots)
            .filter(|slot| self.knowledge.templates[template + layout.slot(*slot) + item::KIND] != 0);
        let each = |slot| {
            let item =
                Statement { site, step: Step::Let(selection.it, Expr::Gear(Box::new(bearer.clone()), slot)) };
            let only_if = |test, body| Statement { site, step: Step::If(test, body, Vec::new()) };
            only_if(
                Expr::Const(1),
                vec![item, only_if(filter.clone().unwrap_or(Expr::Const(1)), body.to_vec())],
            )
        };
        Some(carried.map(each).collect())
    }

    /// A block that may run any number of times.
    fn loop_body(&mut self, body: &[Statement]) -> Vec<Statement> {
        self.forget_assigned(body);
        let left = self.block(body);
        self.forget_assigned(body);
        left
    }

    fn forget_assigned(&mut self, body: &[Statement]) {
        walk_steps(body, &mut |step| match step {
            Step::Set(slot, _) => self.known[*slot] = Known::Nothing,
            Step::Effect(Effect::Tag { .. }, ..) => self.known[var::TAGS] = Known::Nothing,
            _ => {}
        });
    }

    fn what_is(&self, expr: &Expr) -> Known {
        match expr {
            Expr::Const(value) => Known::Value(*value),
            _ => self.like(expr).map_or(Known::Nothing, Known::Like),
        }
    }

    /// The template record of a creature or item.
    pub fn like(&self, expr: &Expr) -> Option<usize> {
        match expr {
            Expr::Const(0) => Some(0),
            Expr::Var(slot) => {
                if let Known::Like(template) = self.known[*slot] {
                    Some(template)
                } else {
                    None
                }
            }
            Expr::Gear(bearer, slot) => Some(self.like(bearer)? + self.knowledge.layout.slot(*slot)),
            Expr::BearerOf(item) => Some(self.knowledge.layout.bearer(self.like(item)?)),
            _ => None,
        }
    }

    /// Nobody, or an empty place for an item: all its numbers are 0 for good.
    fn is_nothing(&self, expr: &Expr) -> bool {
        self.like(expr).is_some_and(|template| self.knowledge.templates[template] == 0)
    }
}
