//! Does beforehand all of `on_create` that needs no dice, and so learns which columns can ever change.

use std::collections::BTreeSet;

use super::{Folder, Knowledge, Known};
use crate::check::Occasion;
use crate::lang::var;
use crate::load::Owner;
use crate::plan::code::{Effect, Expr, Handler, Report, Statement, Step, walk_exprs, walk_steps};
use crate::plan::layout::{Column, Layout, creature, item};
use crate::plan::symbols::{Holds, Symbols};

/// A record for each profile.
pub(crate) struct Templates {
    pub layout: Layout,
    pub cells: Vec<i32>,
    pub answers: Vec<Vec<bool>>,
    pub varying: BTreeSet<Column>,
}

/// What is left of a profile's creation.
#[derive(Default)]
pub(crate) struct Creation {
    pub program: Vec<Handler>,
    pub changed_by: Vec<usize>,
}

impl Templates {
    pub fn knowledge<'a>(&'a self, symbols: &'a Symbols) -> Knowledge<'a> {
        Knowledge {
            symbols,
            layout: self.layout,
            templates: &self.cells,
            answers: &self.answers,
            varying: &self.varying,
        }
    }

    /// Makes every profile, and then works out which columns a fight can change. Each comes with its handlers and
    /// their items' slots, and with the columns of its rolled abilities.
    pub fn create<'h>(
        &mut self,
        profiles: impl Iterator<Item = (Vec<(&'h Handler, usize)>, Vec<Column>)>,
        symbols: &Symbols,
    ) -> Vec<Creation> {
        use creature::*;
        let engines = [
            HP, STATUS, CONDITIONS, INDEX, MAX_HP, HELPLESS, ENGAGED, ATTACKED, TARGET, DECLARED, CASTING,
            SUMMONER, LIFESPAN, XP, APART, ENTRY,
        ];
        let stock = symbols
            .extras(Owner::Creature)
            .filter(|(_, extra)| matches!(extra.holds, Holds::Stock | Holds::Pack | Holds::Condition));
        let own = engines.into_iter().chain(stock.map(|(index, _)| index)).map(Column::creature);
        let always: BTreeSet<Column> = own.chain(symbols.stored.get(&Column::SURPRISED).copied()).collect();
        let mut varying = &always | &symbols.stored;
        let mut creations = Vec::new();
        for (profile, (handlers, rolled)) in (1..).zip(profiles) {
            self.varying = always.iter().copied().chain(rolled).collect();
            let (mut creation, mut awaited) = (Creation::default(), BTreeSet::new());
            for (handler, own_slot) in handlers {
                let mut known = [Known::Nothing; var::COUNT];
                known[var::DEFENDER] = Known::Like(profile * self.layout.stride);
                let mut making = Making {
                    templates: self,
                    symbols,
                    handler,
                    own_slot,
                    known,
                    left: Vec::new(),
                    awaited: &mut awaited,
                    changed: false,
                };
                making.block(&handler.body);
                if making.left.iter().any(|statement| !matches!(&statement.step, Step::Let(_, value) | Step::Set(_, value) if value.is_pure())) {
                    creation.program.push(Handler { has_changed: making.changed, ..handler.with_body(making.left) });
                } else if making.changed {
                    creation.changed_by.push(handler.rule);
                }
            }
            varying.append(&mut self.varying);
            creations.push(creation);
        }
        self.varying = varying;
        if symbols.switches_sides {
            self.varying.insert(Column::creature(SIDE));
        }
        self.spread(symbols.ruins);
        creations
    }

    /// Adds the columns that follow from those that already vary.
    fn spread(&mut self, ruins: bool) {
        if ruins {
            self.varying.extend([
                Column::item(item::INTACT),
                Column::item(item::BONUS),
                Column::creature(creature::WEAPON),
            ]);
        }
        if self.varying.contains(&Column::item(item::BONUS)) {
            self.varying.insert(Column::creature(creature::AAC));
        }
    }
}

/// One `on_create` handler being run on a template, as far as it can be without dice.
struct Making<'a> {
    templates: &'a mut Templates,
    symbols: &'a Symbols,
    handler: &'a Handler,
    own_slot: usize,
    known: [Known; var::COUNT],
    left: Vec<Statement>,
    /// The columns that are read by what is left of this profile's creation, which must not see a later change.
    awaited: &'a mut BTreeSet<Column>,
    changed: bool,
}

impl Making<'_> {
    fn fold<T>(&mut self, fold: impl FnOnce(&mut Folder<'_>) -> T) -> T {
        let occasion = Occasion::default();
        let mut folder = Folder::new(self.templates.knowledge(self.symbols), &occasion);
        folder.enter(self.handler);
        (folder.known, folder.own_slot) = (self.known, self.own_slot);
        let folded = fold(&mut folder);
        self.known = folder.known;
        folded
    }

    fn block(&mut self, block: &[Statement]) {
        for statement in block {
            let opened = self.fold(|folder| match &statement.step {
                Step::If(test, then, otherwise) => match folder.expr(test) {
                    Expr::Const(truth) => Some(if truth != 0 { then } else { otherwise }.clone()),
                    _ => None,
                },
                Step::Each(selection, body) => folder.unroll(selection, body, statement.site),
                _ => None,
            });
            if let Some(inner) = opened {
                self.block(&inner);
                continue;
            }
            // What a block stores cannot be known while it is folded, since it is not run here.
            if let Step::If(..) | Step::Each(..) | Step::Repeat(..) = statement.step {
                self.note_changes(std::slice::from_ref(statement));
            }
            let mut folded = Vec::new();
            self.fold(|folder| folder.statement(statement, &mut folded));
            if !matches!(&folded[..], [only] if self.store(&only.step)) {
                self.leave(folded);
            }
        }
    }

    /// Carries out a statement, if it stores a known number in the template.
    fn store(&mut self, step: &Step) -> bool {
        let Step::Store { at, column, op, value: Expr::Const(value), report } = step else { return false };
        let at = self.fold(|folder| folder.like(at));
        let is_open = |column| self.templates.varying.contains(&column) || self.awaited.contains(&column);
        // While the armour class waits on dice, so must whatever moves it.
        let waits = is_open(*column)
            || (*column == Column::item(item::BONUS) && is_open(Column::creature(creature::AAC)));
        let Some(at) = at.filter(|_| !waits) else { return false };
        let (layout, cells) = (self.templates.layout, &mut self.templates.cells);
        let old = cells[at + column.index];
        let Some(new) = op.map_or(Some(*value), |op| op.apply(old, *value)) else {
            return false;
        };
        match column.owner {
            Owner::Item => layout.set_item(cells, at, column.index, new),
            _ => cells[at + column.index] = new,
        }
        self.changed |= new != old && *report != Report::Hidden;
        true
    }

    fn note_changes(&mut self, statements: &[Statement]) {
        let mut ruins = false;
        walk_steps(statements, &mut |step| match step {
            Step::Store { column, .. } => drop(self.templates.varying.insert(*column)),
            Step::Effect(Effect::Ruin, ..) => ruins = true,
            _ => {}
        });
        self.templates.spread(ruins);
    }

    fn leave(&mut self, statements: Vec<Statement>) {
        self.note_changes(&statements);
        walk_exprs(&statements, &mut |expr| {
            if let Expr::Field(_, column) = expr {
                self.awaited.insert(*column);
            }
        });
        self.left.extend(statements);
    }
}
