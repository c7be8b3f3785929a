//! Programs with every name resolved, as trees that can be studied and rewritten.
//!
//! All values are integers. Truth is 1 or 0, and a creature, item or side is its record's position.

use std::sync::Arc;

use super::bytecode::{Compiled, Guarded};
use super::layout::Column;
use crate::lang::Roll;
use crate::lang::ast::Op;
use crate::lang::{Event, OddDice, var};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Expr {
    Const(i32),
    Var(usize),
    /// The cell so far past the record in a variable. This and the next six come only from `fuse`.
    Cell(usize, usize),
    /// Whether a number is `low` or up to `span` more, counting on from the highest number to the lowest.
    Within {
        of: Box<Expr>,
        low: i32,
        span: u32,
    },
    /// Whether one such cell, so many times over, is less than another and a number.
    Below {
        left: [u32; 2],
        times: i32,
        right: [u32; 2],
        plus: i32,
    },
    /// The record so far past the one in a variable.
    Offset(usize, usize),
    /// A number for each profile, for the creature in a variable.
    ByProfile(usize, Box<[i32]>),
    /// The last, if none before it is 0.
    All(Vec<Expr>),
    /// Whether a plain selection has a member.
    Any(Box<Selection>),
    Field(Box<Expr>, Column),
    World(usize),
    /// The item in one of a creature's slots.
    Gear(Box<Expr>, usize),
    InHand(Box<Expr>),
    BearerOf(Box<Expr>),
    SideOf(Box<Expr>),
    Binary(Op, Box<Expr>, Box<Expr>),
    If(Box<[Expr; 3]>),
    Roll(Roll),
    Dice {
        count: Box<Expr>,
        sides: Box<Expr>,
        keep: i16,
        explode: bool,
        odd: Option<Arc<OddDice>>,
    },
    /// How many of so many tries of a test hold.
    Successes(Box<Expr>, Box<Expr>),
    /// A look-up table, each row with the lowest and highest number that picks it.
    Switch(Box<Expr>, Vec<(i32, i32, Expr)>),
    /// Looks a creature's profile or an item's kind up in one of the plan's tag tests.
    Is(Box<Expr>, usize),
    Has(Box<Expr>, usize),
    /// Whether a rule has added one of these bits' tags to the attack.
    Tagged(i32),
    Count(Box<Selection>),
    First(Box<Selection>),
    Total(Box<Selection>, Box<Expr>),
    Saves {
        who: Box<Expr>,
        bonus: Box<Expr>,
        threat: usize,
    },
    Spend(Box<Expr>),
    /// Known once the program is specialised for a bearer and an attack, so never run.
    Fact(Fact),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Fact {
    /// The attack or effect has one of the words of this tag test.
    Is(usize),
    Melee,
    Missile,
    Resisted,
    Weapon,
    DamageDice,
    MaxDamage,
    MaxDice,
    SpellLevel,
    /// The level of the spell on a scroll, or 0 for what is no scroll.
    ScrollLevel,
    /// The spell is on a list that its user's class casts from.
    OwnList,
    /// The number of the effect's rule.
    Rule,
    /// The item that the rule is attached to.
    OwnItem,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Selection {
    pub group: Group,
    /// The variable that holds each member in turn.
    pub it: usize,
    pub filter: Option<Expr>,
    pub order: Order,
    pub limit: Option<Expr>,
    pub budget: Option<Expr>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Group {
    Creatures { whose: Whose, fallen_too: bool },
    Targets,
    Gear(Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Whose {
    /// The side of the creature in this variable.
    Allies(usize),
    Foes(usize),
    Side(usize),
    Everyone,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Order {
    Listed,
    Rising(Expr),
    Shuffled,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Statement {
    /// Where it was written, for a fault's message.
    pub site: usize,
    pub step: Step,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Step {
    Let(usize, Expr),
    Set(usize, Expr),
    Store {
        at: Expr,
        column: Column,
        op: Option<Op>,
        value: Expr,
        report: Report,
    },
    /// A `Store` that adds a positive number to a counter of the record so far past the one in a variable. It comes
    /// only from `fuse`.
    Count {
        slot: usize,
        offset: usize,
        column: Column,
        amount: i32,
        report: Report,
    },
    If(Expr, Vec<Statement>, Vec<Statement>),
    Each(Selection, Vec<Statement>),
    Repeat(Expr, Vec<Statement>),
    /// An effect on a creature or item, with one number or creature more.
    Effect(Effect, Expr, Expr),
    /// Words for the replay.
    Say(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Report {
    Stat,
    Counter(usize),
    Hidden,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Effect {
    Hurt {
        threat: usize,
    },
    Heal,
    Kill,
    KnockOut,
    Flee,
    Escape,
    Parley,
    LandBlow,
    SwitchSides,
    Apply {
        condition: usize,
        timed: bool,
    },
    Remove {
        condition: usize,
    },
    Interrupt,
    Ruin,
    Renew,
    Strike {
        attack: Option<usize>,
    },
    AlsoAttack,
    /// Its creature is the number to summon, and its number their lifespan.
    Summon {
        kind: usize,
    },
    Tag {
        bit: i32,
    },
    /// The spell's name is among the sayings.
    Prepare {
        spell: usize,
    },
    /// Likewise the name of the spell that is taken if it can be.
    Learn {
        choice: Option<usize>,
    },
    /// Its number is the rule of the spell, which is given on a scroll or as if prepared.
    Give {
        scroll: bool,
    },
    Forget,
    /// Its creature is the number to roll under.
    RollUnder,
}

/// One rule's part in an event.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Handler {
    pub rule: usize,
    /// `None` for an action's effect.
    pub event: Option<Event>,
    /// What the rule's effects count as.
    pub threat: usize,
    /// The variable that holds `self`.
    pub me: usize,
    /// For a condition's handler, the column that holds who applied it, and who gets the credit.
    pub source: Option<usize>,
    /// Damage cannot be left below 0.
    pub floors: bool,
    /// Its rule is of the last stage.
    pub is_late: bool,
    /// It is what is left of one that changed something when the plan was made.
    pub has_changed: bool,
    /// A bit for each variable that it assigns, other than by `let`.
    pub reassigned: u32,
    pub body: Vec<Statement>,
    pub compiled: Compiled<Guarded>,
}

/// An expression that stands alone.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Question {
    pub rule: usize,
    pub site: usize,
    pub expr: Expr,
    pub compiled: Compiled,
}

impl Question {
    pub fn new(rule: usize, site: usize, expr: Expr) -> Self {
        Self { rule, site, expr, compiled: Compiled::default() }
    }
}

impl Handler {
    pub fn with_body(&self, body: Vec<Statement>) -> Self {
        Self { body, compiled: Compiled::default(), ..*self }
    }

    /// This handler, to be run only if `test` holds.
    pub fn only_if(&self, test: Expr) -> Self {
        let guard = |first: &Statement| Statement {
            site: first.site,
            step: Step::If(test, self.body.clone(), Vec::new()),
        };
        self.with_body(self.body.first().map(guard).into_iter().collect())
    }

    /// A ruined item's rules stop.
    pub fn while_intact(&self) -> Self {
        self.only_if(Expr::Fact(Fact::OwnItem).field(Column::item(super::layout::item::INTACT)))
    }
}

impl Expr {
    pub fn binary(op: Op, left: Expr, right: Expr) -> Self {
        Self::Binary(op, Box::new(left), Box::new(right))
    }

    pub fn field(self, column: Column) -> Self {
        Self::Field(Box::new(self), column)
    }

    pub fn stat(self, index: usize) -> Self {
        self.field(Column::creature(index))
    }

    /// One of the attacker's columns, plus one of the item in its slot.
    pub fn with_weapon(own: usize, slot: usize, weapons: usize) -> Self {
        let weapon = Self::Gear(Box::new(Self::Var(var::ATTACKER)), slot).field(Column::item(weapons));
        Self::binary(Op::Add, Self::Var(var::ATTACKER).stat(own), weapon)
    }

    pub fn equals(self, number: i32) -> Self {
        Self::binary(Op::Equal, self, Self::Const(number))
    }

    pub fn differs_from(self, number: i32) -> Self {
        Self::binary(Op::Unequal, self, Self::Const(number))
    }

    pub fn and(self, other: Expr) -> Self {
        Self::If(Box::new([self, other, Self::Const(0)]))
    }

    pub fn or(self, other: Expr) -> Self {
        Self::If(Box::new([self, Self::Const(1), other]))
    }

    /// Calls `visit` on this expression and on all within it.
    pub fn walk(&self, visit: &mut impl FnMut(&Expr)) {
        visit(self);
        match self {
            Self::Const(_)
            | Self::Var(_)
            | Self::Cell(..)
            | Self::Below { .. }
            | Self::Offset(..)
            | Self::ByProfile(..)
            | Self::World(_)
            | Self::Roll(_)
            | Self::Tagged(_)
            | Self::Fact(_) => {}
            Self::Field(inner, _)
            | Self::Within { of: inner, .. }
            | Self::Gear(inner, _)
            | Self::InHand(inner)
            | Self::BearerOf(inner)
            | Self::SideOf(inner)
            | Self::Is(inner, _)
            | Self::Has(inner, _)
            | Self::Spend(inner) => inner.walk(visit),
            Self::Binary(_, a, b)
            | Self::Successes(a, b)
            | Self::Dice { count: a, sides: b, .. }
            | Self::Saves { who: a, bonus: b, .. } => {
                a.walk(visit);
                b.walk(visit);
            }
            Self::If(parts) => parts.iter().for_each(|part| part.walk(visit)),
            Self::All(parts) => parts.iter().for_each(|part| part.walk(visit)),
            Self::Switch(index, rows) => {
                index.walk(visit);
                rows.iter().for_each(|(_, _, row)| row.walk(visit));
            }
            Self::Count(selection) | Self::First(selection) | Self::Any(selection) => selection.walk(visit),
            Self::Total(selection, each) => {
                selection.walk(visit);
                each.walk(visit);
            }
        }
    }

    /// Calls `visit` on the expressions directly within this one, but for those of a selection.
    pub fn parts_mut(&mut self, visit: &mut impl FnMut(&mut Expr)) {
        match self {
            Self::Field(inner, _)
            | Self::Gear(inner, _)
            | Self::InHand(inner)
            | Self::BearerOf(inner)
            | Self::SideOf(inner)
            | Self::Is(inner, _)
            | Self::Has(inner, _)
            | Self::Spend(inner) => visit(inner),
            Self::Binary(_, a, b)
            | Self::Successes(a, b)
            | Self::Dice { count: a, sides: b, .. }
            | Self::Saves { who: a, bonus: b, .. } => {
                visit(a);
                visit(b);
            }
            Self::If(parts) => parts.iter_mut().for_each(visit),
            Self::Switch(index, rows) => {
                visit(index);
                rows.iter_mut().for_each(|(_, _, row)| visit(row));
            }
            _ => {}
        }
    }

    /// Its value, if it is of numbers alone.
    pub fn constant(&self) -> Option<i32> {
        match self {
            Self::Const(number) => Some(*number),
            Self::Binary(op, left, right) => op.apply(left.constant()?, right.constant()?),
            Self::If(parts) => parts[if parts[0].constant()? != 0 { 1 } else { 2 }].constant(),
            _ => None,
        }
    }

    /// It throws no dice and spends nothing, so that leaving it out changes no fight.
    pub fn is_pure(&self) -> bool {
        let mut pure = true;
        self.walk(&mut |expr| {
            pure &= match expr {
                Self::Roll(_)
                | Self::Dice { .. }
                | Self::Saves { .. }
                | Self::Spend(_)
                | Self::Fact(Fact::DamageDice) => false,
                Self::Count(selection) | Self::First(selection) | Self::Total(selection, _) => {
                    selection.order != Order::Shuffled
                }
                _ => true,
            }
        });
        pure
    }
}

impl Selection {
    /// It is a group with at most a filter, which throws no dice.
    pub fn is_plain(&self) -> bool {
        self.keeps_all() && self.filter.as_ref().is_none_or(Expr::is_pure)
    }

    /// Its members are all who pass its filter, as they are listed.
    pub fn keeps_all(&self) -> bool {
        matches!((&self.order, &self.limit, &self.budget), (Order::Listed, None, None))
    }

    pub fn parts_mut(&mut self) -> impl Iterator<Item = &mut Expr> {
        let bearer = if let Group::Gear(bearer) = &mut self.group { Some(bearer) } else { None };
        let key = if let Order::Rising(key) = &mut self.order { Some(key) } else { None };
        [bearer, self.filter.as_mut(), key, self.limit.as_mut(), self.budget.as_mut()].into_iter().flatten()
    }

    pub fn walk(&self, visit: &mut impl FnMut(&Expr)) {
        let bearer = if let Group::Gear(bearer) = &self.group { Some(bearer) } else { None };
        let key = if let Order::Rising(key) = &self.order { Some(key) } else { None };
        let parts = [bearer, self.filter.as_ref(), key, self.limit.as_ref(), self.budget.as_ref()];
        parts.into_iter().flatten().for_each(|part| part.walk(visit));
    }
}

/// Calls `visit` on each statement of a block and of the blocks within it.
pub(crate) fn walk_steps(block: &[Statement], visit: &mut impl FnMut(&Step)) {
    for statement in block {
        visit(&statement.step);
        match &statement.step {
            Step::If(_, then, otherwise) => {
                walk_steps(then, visit);
                walk_steps(otherwise, visit);
            }
            Step::Each(_, body) | Step::Repeat(_, body) => walk_steps(body, visit),
            _ => {}
        }
    }
}

/// Calls `visit` on every expression in a block.
pub(crate) fn walk_exprs(block: &[Statement], visit: &mut impl FnMut(&Expr)) {
    walk_steps(block, &mut |step| match step {
        Step::Let(_, expr) | Step::Set(_, expr) | Step::If(expr, ..) | Step::Repeat(expr, _) => {
            expr.walk(visit)
        }
        Step::Store { at: a, value: b, .. } | Step::Effect(_, a, b) => {
            a.walk(visit);
            b.walk(visit);
        }
        Step::Each(selection, _) => selection.walk(visit),
        Step::Say(_) | Step::Count { .. } => {}
    });
}
