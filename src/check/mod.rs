//! Checks programs and resolves their names. The result holds for any bearer and any attack.

mod arguments;
pub(crate) mod calls;
mod effect;
mod expr;
mod field;
mod occasion;
mod rule;
mod statement;
mod table;
mod unreachable;
pub(crate) mod vocabulary;

use std::collections::BTreeSet;

pub(crate) use occasion::Occasion;
pub(crate) use rule::{CheckedAction, CheckedRule, check_rule, declare_conditions, usage};
pub(crate) use unreachable::unreachable;

use crate::input::{Node, Result};
use crate::lang::{Event, Time, Type, Variable, ast, var};
use crate::load::{Applied, CellSetup};
use crate::plan::code::{
    Effect, Expr, Group, Handler, Order, Question, Selection, Step, walk_exprs, walk_steps,
};
use crate::plan::symbols::{Symbols, Threat, intern};

/// What every program of a cell is checked against.
pub(crate) struct Context<'a> {
    pub cell: &'a CellSetup,
    /// Every word that a tag test may use.
    pub words: &'a BTreeSet<String>,
    /// The counters of the rules of every variant, which read as 0 where their rule is off.
    pub counters: &'a BTreeSet<String>,
    /// Each combatant's name with each action that it has in any cell.
    pub actions: &'a BTreeSet<(String, String)>,
    pub symbols: Symbols,
}

impl Context<'_> {
    /// A tactic may name a spell that a lower level or another variant lacks.
    pub fn ever_has(&self, who: &crate::load::Combatant, action: &str) -> bool {
        self.actions.contains(&(who.name.clone(), action.to_owned()))
    }
}

pub(crate) struct Checker<'a, 'c> {
    context: &'a mut Context<'c>,
    applied: Option<&'a Applied>,
    rule: usize,
    event: Option<Event>,
    /// The variable that holds `self`, where there is one.
    me: Option<usize>,
    /// The condition whose handler this is.
    condition: Option<usize>,
    has_targets: bool,
    variables: Vec<Variable<String>>,
    /// Parameters and tables being read, which must not come back to themselves.
    depth: usize,
}

/// What an expression stands for. Only the first can exist while a fight runs.
enum Sense {
    Value(Expr, Type),
    Selection(Selection),
    /// The `attack` or `effect`.
    Occasion,
    HarmedBy(Expr),
    Slots(Expr),
    Word {
        word: String,
        choices: Option<Vec<String>>,
    },
    Tags,
    /// Part of a table, and the indexes that lead into it.
    Table(Node, Vec<ast::Phrase>),
}

impl<'a, 'c> Checker<'a, 'c> {
    /// For expressions outside any rule, whose dice come from the procedure's `stream`.
    pub fn plain(context: &'a mut Context<'c>, stream: usize) -> Self {
        let variables = Vec::new();
        Self {
            context,
            applied: None,
            rule: stream,
            event: None,
            me: None,
            condition: None,
            has_targets: false,
            variables,
            depth: 0,
        }
    }

    fn for_rule(context: &'a mut Context<'c>, applied: &'a Applied, event: Option<Event>) -> Self {
        let rule = context.symbols.rule(&applied.rule.name, &applied.rule.cause);
        let me = event.map_or(var::DEFENDER, |event| event.row().me);
        let own = |Variable { name, slot, kind, writable }: Variable| Variable {
            name: name.to_owned(),
            slot,
            kind,
            writable,
        };
        let variables = event.into_iter().flat_map(Event::variables).map(own).collect();
        Self { applied: Some(applied), event, variables, ..Self::plain(context, rule) }.with_self(me)
    }

    fn with_self(mut self, me: usize) -> Self {
        self.variables
            .insert(0, Variable { name: "self".to_owned(), slot: me, kind: Type::Creature, writable: false });
        self.me = Some(me);
        self
    }

    /// For a combatant's tactics.
    pub fn for_tactic(context: &'a mut Context<'c>) -> Self {
        Self { has_targets: true, ..Self::plain(context, crate::plan::symbols::stream::TACTICS) }
            .with_self(var::DEFENDER)
    }

    pub fn number_question(&mut self, expr: &ast::Phrase) -> Result<Question> {
        let checked = self.typed(expr, Type::Number)?;
        Ok(self.question(expr, checked))
    }

    pub fn truth_question(&mut self, expr: &ast::Phrase) -> Result<Question> {
        let checked = self.truth(expr)?;
        Ok(self.question(expr, checked))
    }

    /// A number or a truth; the flag is set for a truth.
    pub fn measure(&mut self, expr: &ast::Phrase) -> Result<(Question, bool)> {
        match self.value(expr)? {
            (checked, Type::Truth) => Ok((self.question(expr, checked), true)),
            _ => Ok((self.number_question(expr)?, false)),
        }
    }

    /// A test of `it`, which is in the first of a program's own variables.
    pub fn filter(&mut self, expr: &ast::Phrase) -> Result<Question> {
        // It is what decides the targets, so it cannot read them.
        self.has_targets = false;
        self.scoped(|this| {
            this.declare("it", Type::Creature, false, &expr.span)?;
            this.truth_question(expr)
        })
    }

    fn question(&mut self, written: &ast::Phrase, expr: Expr) -> Question {
        Question::new(self.rule, self.symbols().site(&written.span), expr)
    }

    fn is_making(&self) -> bool {
        self.event.is_some_and(|event| event.is_at(Time::Making))
    }

    fn symbols(&mut self) -> &mut Symbols {
        &mut self.context.symbols
    }

    /// What this rule's effects count as, with some more tags.
    fn threat(&mut self, more: Vec<String>) -> usize {
        let rule = self.applied.map(|applied| &applied.rule);
        let listed_as = self.applied.map(|applied| applied.listed_as.clone());
        let mut tags: Vec<String> =
            rule.iter().flat_map(|rule| rule.tags.clone()).chain(listed_as).chain(more).collect();
        tags.sort();
        tags.dedup();
        let spell_level = rule.and_then(|rule| rule.spell_level(&[])).unwrap_or(0);
        let threat = Threat { rule: self.rule, tags, spell_level };
        intern(&mut self.symbols().threats, threat)
    }

    fn handler(&mut self, program: &[ast::Sentence]) -> Result<Handler> {
        let body = self.block(program)?;
        let (mut has_effects, mut reassigned) = (self.event.is_none(), 0);
        walk_steps(&body, &mut |step| {
            has_effects |= matches!(step, Step::Effect(..));
            match step {
                Step::Set(slot, _) => reassigned |= 1 << slot,
                Step::Effect(Effect::Tag { .. }, ..) => reassigned |= 1 << var::TAGS,
                _ => {}
            }
        });
        walk_exprs(&body, &mut |expr| has_effects |= matches!(expr, Expr::Saves { .. }));
        Ok(Handler {
            compiled: Default::default(),
            rule: self.rule,
            event: self.event,
            threat: if has_effects { self.threat(Vec::new()) } else { 0 },
            me: self.me.unwrap_or(var::DEFENDER),
            source: self.condition.map(|condition| self.context.symbols.conditions[condition].column + 1),
            floors: self
                .event
                .into_iter()
                .flat_map(Event::variables)
                .any(|it| it.name == "damage" && it.writable),
            is_late: self.own_rule().is_some_and(|rule| rule.is_late()),
            has_changed: false,
            reassigned,
            body,
        })
    }

    fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = self.variables.len();
        let checked = check(self);
        self.variables.truncate(outer);
        checked
    }

    fn declare(&mut self, name: &str, kind: Type, writable: bool, span: &ast::Span) -> Result<usize> {
        let slot = self.variables.iter().map(|variable| variable.slot + 1).fold(var::LOCALS, usize::max);
        if slot == var::COUNT {
            return Err(span
                .error(format!("a program can hold {} names of its own at once", var::COUNT - var::LOCALS)));
        }
        if name != "it" && self.names().iter().any(|taken| taken == name) {
            return Err(span
                .error(format!("`{name}` already means something here"))
                .help("choose another name"));
        }
        self.variables.push(Variable { name: name.to_owned(), slot, kind, writable });
        Ok(slot)
    }

    /// Checks a selection, leaving `it`, and `alias` if given, declared for the caller's scope.
    fn open_selection(&mut self, expr: &ast::Phrase, alias: Option<&ast::Name>) -> Result<Selection> {
        let written = if let ast::Form::Select(selection) = &expr.form { Some(&**selection) } else { None };
        let group_expr = written.map_or(expr, |selection| &selection.group);
        let group = match self.meaning(group_expr)? {
            Sense::Selection(Selection {
                group,
                filter: None,
                order: Order::Listed,
                limit: None,
                budget: None,
                ..
            }) => group,
            _ => {
                return Err(group_expr
                    .span
                    .error("expected a group here, such as `foes`, `allies` or `self.gear`"));
            }
        };
        let mut amount =
            |expr: &Option<ast::Phrase>| expr.as_ref().map(|expr| self.typed(expr, Type::Number)).transpose();
        let (limit, budget) = match written {
            Some(written) => (amount(&written.first)?, amount(&written.budget)?),
            None => (None, None),
        };
        let kind = if matches!(group, Group::Gear(_)) { Type::Item } else { Type::Creature };
        if kind == Type::Item && budget.is_some() {
            return Err(expr.span.error("items have no Hit Dice to fit in a budget"));
        }
        let it = self.declare(
            alias.map_or("it", |alias| &alias.text),
            kind,
            false,
            alias.map_or(&expr.span, |alias| &alias.span),
        )?;
        let (filter, order) = self.scoped(|this| {
            this.variables.push(Variable { name: "it".to_owned(), slot: it, kind, writable: false });
            let filter = written
                .and_then(|written| written.filter.as_ref())
                .map(|filter| this.truth(filter))
                .transpose()?;
            let order = match written.and_then(|written| written.order.as_ref()) {
                None => Order::Listed,
                Some(ast::OrderClause::Random) => Order::Shuffled,
                Some(ast::OrderClause::Rising(key)) => Order::Rising(this.typed(key, Type::Number)?),
                Some(ast::OrderClause::Falling(key)) => Order::Rising(Expr::binary(
                    ast::Op::Subtract,
                    Expr::Const(0),
                    this.typed(key, Type::Number)?,
                )),
            };
            Ok((filter, order))
        })?;
        Ok(Selection { group, it, filter, order, limit, budget })
    }

    fn selection(&mut self, expr: &ast::Phrase) -> Result<Selection> {
        self.scoped(|this| this.open_selection(expr, None))
    }
}

fn whole(group: Group) -> Sense {
    Sense::Selection(Selection {
        group,
        it: 0,
        filter: None,
        order: Order::Listed,
        limit: None,
        budget: None,
    })
}
