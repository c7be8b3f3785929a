//! Folds expressions and selections.

use super::{Folder, Known};
use crate::lang::ast::Op;
use crate::lang::{Roll, var};
use crate::load::Owner;
use crate::plan::code::{Expr, Group, Order, Selection};
use crate::plan::layout::{Column, creature};

impl Folder<'_> {
    pub fn selection(&mut self, selection: &Selection) -> Selection {
        let (limit, budget) =
            (selection.limit.as_ref().map(|e| self.expr(e)), selection.budget.as_ref().map(|e| self.expr(e)));
        let group = if let Group::Gear(bearer) = &selection.group {
            Group::Gear(self.expr(bearer))
        } else {
            selection.group.clone()
        };
        self.known[selection.it] = Known::Nothing;
        let filter = selection
            .filter
            .as_ref()
            .map(|filter| self.expr(filter))
            .filter(|filter| *filter != Expr::Const(1));
        let order = if let Order::Rising(key) = &selection.order {
            Order::Rising(self.expr(key))
        } else {
            selection.order.clone()
        };
        Selection { group, it: selection.it, filter, order, limit, budget }
    }

    fn boxed(&mut self, expr: &Expr) -> Box<Expr> {
        Box::new(self.expr(expr))
    }

    pub fn expr(&mut self, expr: &Expr) -> Expr {
        match expr {
            Expr::Const(_) | Expr::World(_) | Expr::Roll(_) => expr.clone(),
            Expr::Cell(..)
            | Expr::Within { .. }
            | Expr::Below { .. }
            | Expr::Offset(..)
            | Expr::ByProfile(..)
            | Expr::All(_)
            | Expr::Any(_) => expr.clone(),
            Expr::Var(slot) => {
                if let Known::Value(value) = self.known[*slot] {
                    Expr::Const(value)
                } else {
                    expr.clone()
                }
            }
            Expr::Field(at, column) => {
                let at = self.expr(at);
                self.field(at, *column)
            }
            Expr::Gear(bearer, slot) => Expr::Gear(self.boxed(bearer), *slot),
            Expr::InHand(bearer) => {
                let bearer = self.expr(bearer);
                match self.field(bearer.clone(), Column::creature(creature::WEAPON)) {
                    Expr::Const(offset) => {
                        Expr::Gear(Box::new(bearer), self.knowledge.layout.slot_of(offset as usize))
                    }
                    _ => Expr::InHand(Box::new(bearer)),
                }
            }
            Expr::BearerOf(item) => Expr::BearerOf(self.boxed(item)),
            Expr::SideOf(creature) => Expr::SideOf(self.boxed(creature)),
            Expr::Binary(op, left, right) => match (self.expr(left), op, self.expr(right)) {
                (left, Op::Add | Op::Subtract, Expr::Const(0)) => left,
                (left, Op::Equal | Op::Unequal, Expr::Const(0))
                    if matches!(left, Expr::Var(_)) && self.like(&left).is_some() =>
                {
                    Expr::Const(((*op == Op::Unequal) != self.is_nothing(&left)).into())
                }
                (left, _, right) => {
                    let folded = Expr::binary(*op, left, right);
                    folded.constant().map_or(folded, Expr::Const)
                }
            },
            Expr::If(parts) => match self.expr(&parts[0]) {
                Expr::Const(truth) => self.expr(&parts[if truth != 0 { 1 } else { 2 }]),
                test => match (self.expr(&parts[1]), self.expr(&parts[2])) {
                    (then @ Expr::Const(_), otherwise) if then == otherwise && test.is_pure() => then,
                    (Expr::Const(1), Expr::Const(0)) => test,
                    (then, otherwise) => Expr::If(Box::new([test, then, otherwise])),
                },
            },
            Expr::Successes(tries, test) => Expr::Successes(self.boxed(tries), self.boxed(test)),
            Expr::Dice { count, sides, keep, explode, odd } => {
                let (count, sides, keep, explode) = (self.boxed(count), self.boxed(sides), *keep, *explode);
                let roll = count.constant().zip(sides.constant()).map(|(count, sides)| Roll {
                    count,
                    sides,
                    keep,
                    explode,
                });
                roll.filter(|roll| roll.objection().is_none() && odd.is_none())
                    .map_or(Expr::Dice { count, sides, keep, explode, odd: odd.clone() }, Expr::Roll)
            }
            Expr::Switch(index, rows) => {
                let index = self.boxed(index);
                match index
                    .constant()
                    .and_then(|index| rows.iter().find(|(low, high, _)| (low..=high).contains(&&index)))
                {
                    Some((.., row)) => self.expr(row),
                    None => Expr::Switch(
                        index,
                        rows.iter().map(|(low, high, row)| (*low, *high, self.expr(row))).collect(),
                    ),
                }
            }
            Expr::Is(subject, test) => {
                let (subject, answers) = (self.boxed(subject), &self.knowledge.answers[*test]);
                match self.like(&subject) {
                    Some(template) => {
                        Expr::Const(answers[self.knowledge.templates[template] as usize].into())
                    }
                    None if !answers.contains(&true) => Expr::Const(0),
                    None => Expr::Is(subject, *test),
                }
            }
            Expr::Has(subject, condition) => match self.boxed(subject) {
                subject
                    if self.calm
                        && self.like(&subject).is_some()
                        && !self.knowledge.symbols.conditions[*condition].is_mark =>
                {
                    Expr::Const(0)
                }
                subject => Expr::Has(subject, *condition),
            },
            Expr::Tagged(bits) => {
                if let Known::Value(tags) = self.known[var::TAGS] {
                    Expr::Const((tags & bits != 0).into())
                } else {
                    expr.clone()
                }
            }
            Expr::Count(selection) => Expr::Count(Box::new(self.selection(selection))),
            Expr::First(selection) => Expr::First(Box::new(self.selection(selection))),
            Expr::Total(selection, each) => {
                Expr::Total(Box::new(self.selection(selection)), self.boxed(each))
            }
            Expr::Saves { who, bonus, threat } => {
                Expr::Saves { who: self.boxed(who), bonus: self.boxed(bonus), threat: *threat }
            }
            Expr::Spend(copper) => Expr::Spend(self.boxed(copper)),
            Expr::Fact(fact) => {
                let known = self.occasion.fact(*fact, self.knowledge.symbols, (self.me, self.own_slot));
                self.expr(&known)
            }
        }
    }

    fn field(&self, at: Expr, column: Column) -> Expr {
        if column == Column::SURPRISED && !self.knowledge.varying.contains(&column) && at.is_pure() {
            return Expr::Const(0);
        }
        let Some(template) = self.like(&at).filter(|_| column.owner != Owner::Side) else {
            return at.field(column);
        };
        if self.is_nothing(&at) || (self.calm && column == Column::creature(creature::HELPLESS)) {
            Expr::Const(0)
        } else if self.knowledge.varying.contains(&column) {
            at.field(column)
        } else {
            Expr::Const(self.knowledge.templates[template + column.index])
        }
    }
}
