//! A fight's state cut down to what can still matter, so that states which will go on alike are one.

use super::survey::Survey;
use crate::fight::{Fresh, HeldBlow, Lingering, Next, State, Turn, Waiting};
use crate::load::Owner;
use crate::plan::Plan;
use crate::plan::layout::{Column, creature, head, status, world};

pub(super) struct Keys<'p> {
    plan: &'p Plan,
    /// The cells that can change and that anything reads.
    live: Vec<usize>,
    /// Nothing reads the hit points of the fallen.
    fallen_are_alike: bool,
}

/// The round is not part of it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Key {
    /// The live cells, and then the rest of the queue.
    numbers: Box<[i32]>,
    next: Next,
    waiting: Box<[Waiting]>,
    fresh: Box<[Fresh]>,
    lingering: Box<[Lingering]>,
    held: Box<[HeldBlow]>,
    awaited: Box<[usize]>,
    first_side: usize,
    turn: Turn,
}

impl<'p> Keys<'p> {
    pub fn new(plan: &'p Plan, survey: &Survey) -> Self {
        let layout = plan.layout;
        let matters = |column: &&Column| match (column.owner, column.index) {
            (Owner::Creature, creature::MAX_HP) => survey.minds_max_hp,
            (Owner::Creature, creature::ATTACKED) => plan.attack_limit.is_some(),
            (Owner::Creature, creature::INDEX) | (Owner::Side, _) => false,
            _ => true,
        };
        let offsets = plan.varying.iter().filter(matters).flat_map(|column| match column.owner {
            Owner::Item => (1..layout.slots).map(|slot| layout.slot(slot) + column.index).collect(),
            _ => vec![column.index],
        });
        let records = (0..plan.creatures())
            .flat_map(|index| offsets.clone().map(move |offset| layout.creature(index) + offset));
        let rest = (layout.world..plan.start.len()).filter(|at| *at != layout.world + world::ROUND);
        Self { plan, live: records.chain(rest).collect(), fallen_are_alike: !survey.minds_hp }
    }

    pub fn key(&self, state: &mut State) -> Key {
        for who in (0..self.plan.creatures())
            .map(|index| self.plan.layout.creature(index))
            .filter(|_| self.fallen_are_alike)
        {
            if state.cells[who + creature::STATUS] == status::DEAD || state.cells[who + creature::HP] < 0 {
                state.cells[who + creature::HP] = 0;
            }
        }
        // One who has fallen, and does not strike back as it falls, will only be passed over.
        let at_once = state.cells[self.plan.layout.world + world::SIMULTANEOUS] != 0;
        let to_act = |who: &i32| at_once || state.cells[*who as usize + creature::STATUS] != status::DEAD;
        let queue = state.queue[state.cursor..].iter().copied().filter(to_act);
        Key {
            numbers: self.live.iter().map(|at| state.cells[*at]).chain(queue).collect(),
            next: state.next,
            waiting: state.waiting[..].into(),
            fresh: state.fresh[..].into(),
            lingering: state.lingering[..].into(),
            held: state.held[..].into(),
            awaited: state.awaited[..].into(),
            first_side: state.first_side,
            turn: if state.turn.swing == 0 { Turn::default() } else { state.turn },
        }
    }

    pub fn restore(&self, key: &Key, round: i32, state: &mut State) {
        let (cells, queue) = key.numbers.split_at(self.live.len());
        self.live.iter().zip(cells).for_each(|(at, value)| state.cells[*at] = *value);
        state.cells[self.plan.layout.world + world::ROUND] = round;
        state.sides.iter_mut().for_each(|side| side.clear());
        for who in (0..self.plan.creatures()).map(|index| self.plan.layout.creature(index)) {
            let record = head(&state.cells, who);
            if record[creature::STATUS] == status::STANDING {
                state.sides[record[creature::SIDE] as usize - 1].join(who, record, self.plan.ranks);
            }
        }
        state.stored = true;
        state.queue.clear();
        queue.iter().for_each(|who| state.queue.push(*who));
        state.waiting.splice(.., key.waiting.iter().copied());
        state.fresh.splice(.., key.fresh.iter().copied());
        state.lingering.splice(.., key.lingering.iter().copied());
        state.held.splice(.., key.held.iter().copied());
        state.awaited.splice(.., key.awaited.iter().copied());
        (state.cursor, state.next, state.first_side, state.turn) = (0, key.next, key.first_side, key.turn);
    }
}
