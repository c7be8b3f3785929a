//! What a plan's programs can still read or change, now that they are folded.

use crate::load::Targeting;
use crate::plan::code::{Effect, Expr, Question, Step, walk_exprs, walk_steps};
use crate::plan::layout::{Column, creature, world};
use crate::plan::{Arrival, Plan};

/// What an exact solution must keep apart.
#[derive(Default)]
pub(super) struct Survey {
    pub reads_round: bool,
    /// Something reads hit points, or adds to them.
    pub minds_hp: bool,
    pub minds_max_hp: bool,
}

impl Survey {
    /// For a single fight.
    pub fn of(plan: &Plan) -> Self {
        let minds_hp = plan.swings.iter().any(|swing| swing.targeting == Targeting::Weakest);
        let mut survey = Self { minds_hp, ..Self::default() };
        for handler in plan.handlers() {
            walk_exprs(&handler.body, &mut |expr| survey.read(expr));
            walk_steps(&handler.body, &mut |step| {
                let stats = [creature::HP, creature::MAX_HP].map(Column::creature);
                let changes = matches!(step, Step::Effect(Effect::Heal, ..))
                    || matches!(step, Step::Store { column, .. } if stats.contains(column));
                survey.minds_hp |= changes;
                survey.minds_max_hp |= changes;
            });
        }
        let mut questions: Vec<&Question> = plan.metrics.iter().chain(&plan.retreat).collect();
        for entry in &plan.entries {
            match &entry.arrival {
                Some(Arrival::When(test)) => questions.push(test),
                arrival => survey.reads_round |= arrival.is_some(),
            }
        }
        for tactic in plan.profiles.iter().flat_map(|profile| profile.tactics.iter().chain(&profile.precast))
        {
            questions.extend([&tactic.requires, &tactic.filter, &tactic.when].into_iter().flatten());
            for selection in tactic.targets.iter().flat_map(|(eligible, chosen)| [eligible, chosen]) {
                selection.walk(&mut |expr| survey.read(expr));
            }
        }
        let futile = plan.matchups.iter().filter_map(|matchup| matchup.rules.as_ref()?.futile.as_ref());
        questions.extend(futile);
        questions.iter().for_each(|question| question.expr.walk(&mut |expr| survey.read(expr)));
        survey
    }

    fn read(&mut self, expr: &Expr) {
        let is = |index| match expr {
            Expr::Field(_, column) => *column == Column::creature(index),
            // An item's cell may pass for a creature's here, which only keeps more states apart.
            Expr::Cell(_, offset) => *offset == index,
            Expr::Below { left, right, .. } => [left[1], right[1]].contains(&(index as u32)),
            _ => false,
        };
        self.reads_round |= *expr == Expr::World(world::ROUND);
        self.minds_hp |= is(creature::HP);
        self.minds_max_hp |= is(creature::MAX_HP);
    }
}
