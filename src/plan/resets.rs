//! The cells of a character's record that a series puts back, and when.

use super::Plan;
use super::layout::creature;
use super::symbols::Holds;
use crate::load::{Lasts, Owner};

/// Each list is of offsets in a record.
#[derive(Default, PartialEq)]
pub(crate) struct Resets {
    /// The stats that go back to what they were as a fight began.
    pub stats: Vec<usize>,
    /// The counters that go back to what they were made with: after a fight, and after an outing.
    pub counters: [Vec<usize>; 2],
    /// The same, of a side's record.
    pub side_counters: [Vec<usize>; 2],
    /// Spells, and the uses of actions.
    pub stock: Vec<usize>,
}

impl Resets {
    pub fn of(plan: &Plan) -> Self {
        use creature::*;
        let layout = plan.layout;
        let holding = |owner, wanted: &dyn Fn(Holds) -> bool| -> Vec<usize> {
            plan.symbols.extras(owner).filter(|(_, it)| wanted(it.holds)).map(|(column, _)| column).collect()
        };
        let counters =
            |owner, span| holding(owner, &|it| matches!(it, Holds::Counter(lasts) if lasts <= span));
        let with_gear = |span| {
            let of_gear = counters(Owner::Item, span).into_iter();
            let of_gear =
                of_gear.flat_map(|column| (0..layout.slots).map(move |it| layout.slot(it) + column));
            counters(Owner::Creature, span).into_iter().chain(of_gear).collect()
        };
        #[rustfmt::skip]
        let fixed = [
            AAC, ATTACK_BONUS, DAMAGE_BONUS, SIDE, ENGAGED, ATTACKED, TARGET, DECLARED, CASTING, LIFESPAN, SAVE,
            MORALE, BACK_RANK, HD, LEVEL, MOVE,
        ];
        let optional = (plan.symbols.extras(Owner::Creature))
            .filter(|(_, extra)| extra.holds == Holds::Stat && !plan.game.outlasts_a_fight(&extra.name));
        let spans = [Lasts::Fight, Lasts::Outing];
        Self {
            stats: fixed.into_iter().chain(optional.map(|(column, _)| column)).collect(),
            counters: spans.map(with_gear),
            side_counters: spans.map(|span| counters(Owner::Side, span)),
            stock: holding(Owner::Creature, &|it| it == Holds::Stock),
        }
    }
}
