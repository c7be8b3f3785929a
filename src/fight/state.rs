//! All that decides how a fight goes on. It can be copied, compared and hashed.

use super::line::Line;
use crate::plan::Plan;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct State {
    /// Every record, as `plan::layout` describes.
    pub cells: Vec<i32>,
    /// Who stands on each side, in file order.
    pub standing: [Line; 2],
    /// How many of those are the side's own, and neither summoned nor won over.
    pub own: [i32; 2],
    /// Those who act now, in order. One who was helpless when all set out at once is negative.
    pub queue: Line,
    /// How many of the queue have begun their turn.
    pub cursor: usize,
    /// What follows the queue.
    pub next: Next,
    /// Those yet to act under separate initiatives, with the next last.
    pub waiting: Vec<(i32, u32)>,
    /// Under `side-once`, who won the toss.
    pub first_side: usize,
    pub turn: Turn,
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
        Self { cells: plan.start.clone(), standing: [line(), line()], queue: line(), ..Self::default() }
    }
}
