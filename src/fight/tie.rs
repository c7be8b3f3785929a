//! What happens to both sides at once must be worked out in some order. This keeps that order from favouring either.

use super::field::Records;
use super::state::{Fresh, Lingering};
use super::{Dice, Fight, Watcher};
use crate::lang::Event;
use crate::plan::layout::world;

/// A point in a round at which neither side has the initiative.
#[derive(Clone, Copy)]
pub(super) enum Moment {
    Event(Event),
    Precasting,
    Arriving,
    Declaring,
    /// Both sides act on this initiative, with missiles or not.
    Tie(i32, bool),
    CountingDown,
}

impl<D: Dice, W: Watcher> Fight<'_, D, W> {
    /// Both sides, in the order in which they are dealt with.
    #[inline(always)]
    pub(super) fn toss(&mut self, moment: Moment, matters: bool) -> [usize; 2] {
        let (kind, number) = match moment {
            Moment::Event(event) => (0, event as i32),
            Moment::Precasting => (1, 0),
            Moment::Arriving => (1, 1),
            Moment::Declaring => (2, 0),
            Moment::CountingDown => (3, 0),
            Moment::Tie(initiative, missiles) => (4 + u64::from(missiles), initiative),
        };
        let round = *self.world(world::ROUND) as u64;
        let first = self.dice.toss(round << 40 | kind << 32 | u64::from(number as u32), matters);
        [first, 1 - first]
    }

    /// Every creature's record, a side at a time.
    #[inline(always)]
    pub(super) fn everyone_in_turn(&mut self, moment: Moment, matters: bool) -> Records<3> {
        let [first, second] = self.toss(moment, matters);
        let summoned = |side: usize| self.plan.homes[side & 1][1].clone();
        self.records(self.listed(first), [summoned(first), self.listed(second), summoned(second)])
    }

    /// Notes a condition that is gained on a tie, by one whose part in the tie is still to be worked out.
    pub(super) fn note_fresh(&mut self, who: usize, condition: usize) {
        let to_come = &self.state.queue[self.state.cursor..];
        if self.at_once() && to_come.iter().any(|queued| queued.unsigned_abs() as usize == who) {
            self.state.fresh.push(Fresh { who, condition, withheld: 0 });
        }
    }

    /// The actor's turn came no later than the blows that gave it these conditions, so it takes the turn without them.
    #[inline(never)]
    pub(super) fn withhold_fresh(&mut self, actor: usize) {
        for index in 0..self.state.fresh.len() {
            let Fresh { who, condition, .. } = self.state.fresh[index];
            if who == actor {
                self.state.fresh[index].withheld = self.lift(who, condition);
            }
        }
    }

    /// Ends the conditions that last until this turn. On a tie the others' blows come no later than the turn, so until
    /// the tie is over they meet the actor as it was before: see `linger`.
    #[inline(never)]
    pub(super) fn end_with_turn(&mut self, who: usize) {
        for (condition, _) in self.plan.symbols.conditions.iter().enumerate().filter(|(_, it)| it.until_turn)
        {
            let before = self.get(who, self.plan.symbols.conditions[condition].column);
            self.remove(who, condition);
            if self.at_once() && !self.state.fresh.iter().any(|it| (it.who, it.condition) == (who, condition))
            {
                self.state.lingering.push(Lingering { who, condition, before, after: 0 });
            }
        }
    }

    #[inline(never)]
    pub(super) fn linger(&mut self, actor: usize) {
        for index in 0..self.state.lingering.len() {
            let Lingering { who, condition, before, .. } = self.state.lingering[index];
            if who == actor {
                self.state.lingering[index].after = self.lift(who, condition);
                self.prolong(who, condition, before);
            }
        }
    }

    #[inline(never)]
    pub(super) fn stop_lingering(&mut self) {
        while let Some(Lingering { who, condition, before, after }) = self.state.lingering.pop() {
            if before != 0 {
                self.lift(who, condition);
            }
            self.prolong(who, condition, after);
        }
    }

    #[inline(never)]
    pub(super) fn restore_fresh(&mut self, actor: usize) {
        while let Some(index) = self.state.fresh.iter().position(|fresh| fresh.who == actor) {
            let Fresh { condition, withheld, .. } = self.state.fresh.remove(index);
            self.prolong(actor, condition, withheld);
        }
    }
}
