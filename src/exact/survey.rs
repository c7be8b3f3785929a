//! What a plan's programs can still read or change, now that they are folded.

use crate::load::Targeting;
use crate::plan::code::{Effect, Expr, Step, walk_steps};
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
            walk_steps(&handler.body, &mut |step| {
                let stats = [creature::HP, creature::MAX_HP].map(Column::creature);
                let changes = matches!(step, Step::Effect(Effect::Heal, ..))
                    || matches!(step, Step::Store { column, .. } if stats.contains(column));
                survey.minds_hp |= changes;
                survey.minds_max_hp |= changes;
            });
        }
        survey.reads_round =
            plan.entries.iter().any(|entry| matches!(entry.arrival, Some(Arrival::Round(_))));
        plan.walk_fight(&mut |expr| {
            survey.reads_round |= *expr == Expr::World(world::ROUND);
            survey.minds_hp |= expr.reads(creature::HP);
            survey.minds_max_hp |= expr.reads(creature::MAX_HP);
        });
        survey
    }
}
