//! Finds the cells whose plans are the same, so that they are fought once.

use std::hash::{BuildHasher, BuildHasherDefault};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHasher};

use super::Plan;

/// A plan is held against this many of those that look like it, so that a large study is not quadratic.
const MOST_COMPARED: usize = 64;

/// For each plan, the first that is the same. One that is missing is like no other.
pub(crate) fn first_twins(plans: &[Option<Arc<Plan>>]) -> Vec<usize> {
    let mut distinct: FxHashMap<u64, Vec<(usize, &Plan)>> = FxHashMap::default();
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

fn glance(plan: &Plan) -> u64 {
    let sizes: Vec<_> = plan.entries.iter().map(|entry| &entry.members).collect();
    BuildHasherDefault::<FxHasher>::default().hash_one((&plan.templates, sizes, plan.heard))
}

/// Every field is named, so that a new one cannot be forgotten.
#[rustfmt::skip]
fn is_same(a: &Plan, b: &Plan) -> bool {
    macro_rules! equal {
        ($($field:ident)*; $($other:ident)*) => {{
            let Plan { $($field,)* $($other: _,)* } = a;
            $(*$field == b.$field)&&*
        }};
    }
    equal!(
        rolls_to_hit layout templates start varying entries first_monsters first_summons follows_gear answers
        swings matchups profiles exposures quiet_changes heard ranks attack_limit plain_rounds detail turn_conditions
        counts_initiative fallen_have_turns has_futile_attacks homes always_met summoned resets unbeaten declarers rolls precasts has_expiries ranks_shift retreat metrics
        counted_cause;
        game combat series symbols
    ) && Arc::ptr_eq(&a.game, &b.game) && as_written(a) == as_written(b)
}

/// The parts that hold the user's own phrases. Two are alike only if they were written in one place.
fn as_written(plan: &Plan) -> String {
    format!("{:?}", (&plan.combat, &plan.series, &plan.symbols))
}
