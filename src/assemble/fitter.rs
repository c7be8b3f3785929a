//! Fits checked code to the place in a plan where it will run.

use crate::check::Occasion;
use crate::lang::var;
use crate::optimise::{Folder, Knowledge};
use crate::plan::code::{Expr, Handler, Question, Selection, Statement, Step};

#[derive(Clone)]
pub(super) struct Fitter<'a> {
    pub folder: Folder<'a>,
    /// If not, it only says what `attack`, `effect` and `item` are, and leaves all else as it was written.
    pub optimises: bool,
}

impl<'a> Fitter<'a> {
    pub fn new(knowledge: Knowledge<'a>, occasion: &'a Occasion<'a>, optimises: bool) -> Self {
        Self { folder: Folder::new(knowledge, occasion), optimises }
    }

    /// For code about another attack or effect.
    pub fn on<'b>(&self, occasion: &'b Occasion<'b>) -> Fitter<'b>
    where
        'a: 'b,
    {
        let mut fitter: Fitter<'b> = self.clone();
        fitter.folder.occasion = occasion;
        fitter
    }

    /// With a creature of this profile in a variable.
    pub fn with(&self, variable: usize, profile: usize) -> Self {
        Self { folder: self.folder.clone().with(variable, profile), ..*self }
    }

    /// `None` if nothing is left of it.
    pub fn handler(&mut self, handler: &Handler) -> Option<Handler> {
        if self.optimises {
            return self.folder.handler(handler);
        }
        let mut handler = handler.clone();
        self.bind_block(&mut handler.body, handler.me);
        Some(handler)
    }

    pub fn expr(&mut self, expr: &Expr) -> Expr {
        if self.optimises {
            return self.folder.expr(expr);
        }
        let mut expr = expr.clone();
        self.bind(&mut expr, var::DEFENDER);
        expr
    }

    pub fn question(&mut self, question: &Question) -> Question {
        Question::new(question.rule, question.site, self.expr(&question.expr))
    }

    pub fn selection(&mut self, selection: &Selection) -> Selection {
        if self.optimises {
            return self.folder.selection(selection);
        }
        let mut selection = selection.clone();
        selection.parts_mut().for_each(|part| self.bind(part, var::DEFENDER));
        selection
    }

    fn bind_block(&self, block: &mut [Statement], me: usize) {
        for statement in block {
            let (exprs, blocks): (Vec<&mut Expr>, Vec<&mut Vec<Statement>>) = match &mut statement.step {
                Step::Let(_, value) | Step::Set(_, value) => (vec![value], vec![]),
                Step::Store { at: a, value: b, .. } | Step::Effect(_, a, b) => (vec![a, b], vec![]),
                Step::If(test, then, otherwise) => (vec![test], vec![then, otherwise]),
                Step::Each(selection, body) => (selection.parts_mut().collect(), vec![body]),
                Step::Repeat(times, body) => (vec![times], vec![body]),
                Step::Say(_) | Step::Count { .. } => continue,
            };
            exprs.into_iter().for_each(|expr| self.bind(expr, me));
            blocks.into_iter().for_each(|block| self.bind_block(block, me));
        }
    }

    fn bind(&self, expr: &mut Expr, me: usize) {
        let Folder { occasion, knowledge, own_slot, .. } = self.folder;
        match expr {
            Expr::Fact(fact) => *expr = occasion.fact(*fact, knowledge.symbols, (me, own_slot)),
            Expr::Count(selection) | Expr::First(selection) => {
                selection.parts_mut().for_each(|part| self.bind(part, me))
            }
            Expr::Total(selection, each) => {
                selection.parts_mut().chain([&mut **each]).for_each(|part| self.bind(part, me))
            }
            _ => expr.parts_mut(&mut |part| self.bind(part, me)),
        }
    }
}
