//! Finds the cells whose plans are the same, so that they are fought once.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Plan;
use super::code::Expr;
use super::layout::{Column, creature};
use crate::load::ABILITIES;

/// A plan is held against this many of those that look like it, so that a large study is not quadratic.
const MOST_COMPARED: usize = 64;

/// For each plan, the first that is the same. One that is missing is like no other.
pub(crate) fn first_twins(plans: &[Option<Arc<Plan>>]) -> Vec<usize> {
    let mut distinct: FxHashMap<_, Vec<(usize, &Plan)>> = FxHashMap::default();
    let mut first = |index: usize, plan| {
        let alike = distinct.entry(glance(plan)).or_default();
        let twin =
            alike.iter().rev().take(MOST_COMPARED).find(|(_, other)| is_same(plan, other)).map(|it| it.0);
        alike.extend(twin.is_none().then_some((index, plan)));
        twin.unwrap_or(index)
    };
    plans
        .iter()
        .enumerate()
        .map(|(index, plan)| plan.as_deref().map_or(index, |plan| first(index, plan)))
        .collect()
}

/// What is quick to compare.
fn glance(plan: &Plan) -> (Vec<i32>, Vec<Range<usize>>, u64) {
    (heeded_templates(plan), plan.entries.iter().map(|entry| entry.members.clone()).collect(), plan.heard)
}

/// Move and abilities are nothing to a single fight, unless a program is left that reads or changes them.
fn heeded_templates(plan: &Plan) -> Vec<i32> {
    let mut templates = plan.templates.clone();
    if plan.series.is_some() {
        return templates;
    }
    let abilities = ABILITIES.iter().filter_map(|name| plan.symbols.find_stat(name));
    let mut unheeded: Vec<_> = abilities.chain([creature::MOVE]).collect();
    unheeded.retain(|column| !plan.varying.contains(&Column::creature(*column)));
    let heed = &mut |expr: &Expr| unheeded.retain(|column| !expr.reads(*column));
    plan.walk_muster(heed);
    plan.walk_fight(heed);
    for record in templates.chunks_mut(plan.layout.stride) {
        unheeded.iter().for_each(|column| record[*column] = 0);
    }
    templates
}

/// For two that are alike at a glance. Every field is named, so that a new one cannot be forgotten; `start` is made of
/// the others.
#[rustfmt::skip]
fn is_same(a: &Plan, b: &Plan) -> bool {
    macro_rules! equal {
        ($($field:ident)*; $($other:ident)*) => {{
            let Plan { $($field,)* $($other: _,)* } = a;
            $(*$field == b.$field)&&*
        }};
    }
    equal!(
        rolls_to_hit layout varying entries first_monsters first_summons follows_gear answers
        swings matchups profiles exposures quiet_changes heard ranks attack_limit plain_rounds detail turn_conditions
        counts_initiative fallen_have_turns has_futile_attacks homes always_met summoned resets unbeaten declarers rolls precasts has_expiries ranks_shift retreat metrics
        counted_cause;
        game combat series symbols templates start
    ) && Arc::ptr_eq(&a.game, &b.game) && as_written(a) == as_written(b)
}

/// The parts that hold the user's own phrases. Two are alike only if they were written in one place.
fn as_written(plan: &Plan) -> String {
    format!("{:?}", (&plan.combat, &plan.series, &plan.symbols))
}
