//! What the programs that are left after folding can still do. Most rules of a game come to nothing in any one cell.

use std::collections::BTreeSet;

use crate::plan::Plan;
use crate::plan::code::{Effect, Step, walk_steps};
use crate::plan::layout::Column;

#[derive(Default)]
pub(super) struct Leftover {
    pub stored: BTreeSet<Column>,
    /// The conditions that can be applied, each with whether that is for a number of rounds.
    pub applied: BTreeSet<(usize, bool)>,
}

impl Leftover {
    pub fn of(plan: &Plan) -> Self {
        let mut found = Self::default();
        for handler in plan.handlers() {
            walk_steps(&handler.body, &mut |step| match step {
                Step::Store { column, .. } | Step::Count { column, .. } => found.stored.extend([*column]),
                Step::Effect(Effect::Apply { condition, timed }, ..) => {
                    found.applied.extend([(*condition, *timed)])
                }
                _ => {}
            });
        }
        found
    }
}
