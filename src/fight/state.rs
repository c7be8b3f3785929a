//! All that decides how a fight goes on from between two attacks or actions.

use std::cmp::Reverse;

use super::line::Line;
use crate::plan::Plan;
use crate::plan::layout::{Head, creature};

#[derive(Clone, Debug, Default)]
pub(crate) struct State {
    /// Every record, as `plan::layout` describes.
    pub cells: Vec<i32>,
    pub sides: [Side; 2],
    /// Those who act now, in order. One who was helpless when all set out at once is negative.
    pub queue: Line,
    /// How many of the queue have begun their turn.
    pub cursor: usize,
    /// What follows the queue.
    pub next: Next,
    /// Those yet to act under separate initiatives, with the next last.
    pub waiting: Vec<Waiting>,
    pub fresh: Vec<Fresh>,
    /// On a tie, the conditions that last until a turn: see `tie.rs`.
    pub lingering: Vec<Lingering>,
    /// The highest blow so far on each of those attacked by the queue, in file order: see `blows.rs`.
    pub held: Vec<HeldBlow>,
    /// The entries that have yet to arrive.
    pub awaited: Vec<usize>,
    /// Under `side-once`, who won the toss.
    pub first_side: usize,
    pub turn: Turn,
    /// Some counter of a round may be other than 0.
    pub stored: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct HeldBlow {
    pub matchup: usize,
    /// Those of its event.
    pub variables: [i32; crate::lang::var::LOCALS],
}

/// One who has yet to act. The greatest acts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Waiting {
    /// It acts in the round's phase of missiles.
    pub shoots: bool,
    pub initiative: i32,
    /// Within a side that acts by arm, 2 if it shoots and 1 if it casts.
    pub arm: u8,
    pub who: Reverse<usize>,
}

/// A condition gained on a tie, before its bearer's turn was worked out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Fresh {
    pub who: usize,
    pub condition: usize,
    /// During that turn, the rounds that it has left.
    pub withheld: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Lingering {
    pub who: usize,
    pub condition: usize,
    /// The rounds that it had left before its bearer's turn, and after.
    pub before: i32,
    pub after: i32,
}

#[derive(Clone, Debug, Default)]
#[repr(align(64))]
pub(crate) struct Side {
    /// Those who stand, in file order.
    pub standing: Line,
    /// Those of them who are in melee. It is kept only where there are ranks.
    pub front: Line,
    /// How many who stand are the side's own, and neither summoned nor won over.
    pub own: i32,
    /// Nobody has come, or gone from melee, since the ranks last closed.
    pub closed: bool,
}

/// Whom an attack can be aimed at.
#[derive(Clone, Copy)]
pub(super) enum Reach {
    All,
    Front,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Next {
    #[default]
    RoundStart,
    Side(usize),
    Waiting,
    RoundEnd,
    /// The round's end is under way: everyone has had their turn.
    Ending,
    /// The party has left, under the blows of those in the queue.
    Retreated,
    Over,
}

/// The turn under way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Turn {
    pub actor: usize,
    /// The next swing, or 0 once the turn is over.
    pub swing: usize,
    /// The routine's first swing, and how many more times to go through it.
    pub routine: usize,
    pub repeats: i32,
    /// One more than the tactic that narrows the choice of target, or 0.
    pub tactic: usize,
}

impl State {
    pub(super) fn new(plan: &Plan) -> Self {
        let line = || Line::with_room(plan.creatures());
        let side = || Side { standing: line(), front: line(), own: 0, closed: false };
        Self { cells: plan.start.clone(), sides: [side(), side()], queue: line(), ..Self::default() }
    }
}

impl Side {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.standing.clear();
        self.front.clear();
        (self.own, self.closed) = (0, false);
    }

    #[inline(always)]
    pub fn join(&mut self, who: usize, record: &Head, ranks: bool) {
        self.own += i32::from(record[creature::HOME] == record[creature::SIDE]);
        self.closed = false;
        self.standing.insert_all(who, 1, 0);
        if ranks && record[creature::ENGAGED] != 0 {
            self.front.insert_all(who, 1, 0);
        }
    }

    /// Newcomers are all in melee until the ranks next close.
    #[inline(always)]
    pub(super) fn muster(&mut self, first: usize, count: usize, stride: usize, own: bool, ranks: bool) {
        self.own += if own { count as i32 } else { 0 };
        self.closed = false;
        self.standing.insert_all(first, count, stride);
        if ranks {
            self.front.insert_all(first, count, stride);
        }
    }

    /// `place` is where it stands in line, if that is known.
    #[inline(always)]
    pub(super) fn leave(&mut self, who: usize, record: &Head, ranks: bool, place: Option<usize>) {
        self.own -= i32::from(record[creature::HOME] == record[creature::SIDE]);
        self.closed &= ranks && record[creature::ENGAGED] == 0;
        match place {
            Some(place) => self.standing.remove_at(place),
            None => self.standing.remove(who as i32),
        }
        if ranks && record[creature::ENGAGED] != 0 {
            self.front.remove(who as i32);
        }
    }

    #[inline(always)]
    pub(super) fn within(&self, reach: Reach) -> &Line {
        match reach {
            Reach::All => &self.standing,
            Reach::Front => &self.front,
        }
    }
}
