//! The cells that are put back as a round, a fight or an outing ends.

use std::ops::Range;

use super::layout::{Layout, creature};
use super::symbols::{Holds, Symbols};
use crate::load::{Game, Lasts, Owner};

/// Each list is of offsets in a record.
#[derive(PartialEq)]
pub(crate) struct Resets {
    /// The optional stats that go back to what they were as a fight began.
    pub stats: Vec<usize>,
    /// Those that last no longer than a round, a fight and an outing.
    pub counters: [Counters; 3],
    /// Spells and the uses of actions, which mostly lie side by side.
    pub stock: Vec<Range<usize>>,
}

#[derive(Default, PartialEq)]
pub(crate) struct Counters {
    /// A creature's, and its gear's.
    pub own: Vec<usize>,
    pub of_sides: Vec<usize>,
}

impl Resets {
    pub fn new(symbols: &Symbols, layout: Layout, game: &Game) -> Self {
        let holding = |owner, wanted: &dyn Fn(Holds) -> bool| -> Vec<usize> {
            symbols.extras(owner).filter(|(_, it)| wanted(it.holds)).map(|(column, _)| column).collect()
        };
        let counters = |span| {
            let of = |owner| holding(owner, &|it| matches!(it, Holds::Counter(lasts) if lasts <= span));
            let in_each_slot = |column| (0..layout.slots).map(move |slot| layout.slot(slot) + column);
            let of_gear = of(Owner::Item).into_iter().flat_map(in_each_slot);
            let attacked = (span == Lasts::Round).then_some(creature::ATTACKED);
            let own = of(Owner::Creature).into_iter().chain(of_gear).chain(attacked).collect();
            Counters { own, of_sides: of(Owner::Side) }
        };
        let stats = (symbols.extras(Owner::Creature))
            .filter(|(_, extra)| extra.holds == Holds::Stat && !game.outlasts_a_fight(&extra.name));
        let stock = holding(Owner::Creature, &|it| it == Holds::Stock);
        Self {
            stats: stats.map(|(column, _)| column).collect(),
            counters: [Lasts::Round, Lasts::Fight, Lasts::Outing].map(counters),
            stock: stock.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[0] + run.len()).collect(),
        }
    }
}
