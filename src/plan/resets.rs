//! The cells of a character's record that a series puts back, and when.

use std::ops::Range;

use super::Plan;
use super::symbols::Holds;
use crate::load::{Lasts, Owner};

/// Each list is of offsets in a record.
#[derive(Default, PartialEq)]
pub(crate) struct Resets {
    /// The optional stats that go back to what they were as a fight began.
    pub stats: Vec<usize>,
    /// The counters that go back to what they were made with: after a fight, and after an outing.
    pub counters: [Vec<usize>; 2],
    /// The same, of a side's record.
    pub side_counters: [Vec<usize>; 2],
    /// Spells and the uses of actions, which mostly lie side by side.
    pub stock: Vec<Range<usize>>,
}

impl Resets {
    pub fn of(plan: &Plan) -> Self {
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
        let optional = (plan.symbols.extras(Owner::Creature))
            .filter(|(_, extra)| extra.holds == Holds::Stat && !plan.game.outlasts_a_fight(&extra.name));
        let stock = holding(Owner::Creature, &|it| it == Holds::Stock);
        let spans = [Lasts::Fight, Lasts::Outing];
        Self {
            stats: optional.map(|(column, _)| column).collect(),
            counters: spans.map(with_gear),
            side_counters: spans.map(|span| counters(Owner::Side, span)),
            stock: stock.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[0] + run.len()).collect(),
        }
    }
}
