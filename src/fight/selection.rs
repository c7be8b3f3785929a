//! Picks the members of a selection.

use std::ops::Range;

use super::eval::Frame;
use super::{Dice, Fight, Watcher};
use crate::lang::{Roll, var};
use crate::plan::code::{Group, Order, Selection, Whose};
use crate::plan::layout::{creature, head, item, status};

impl<'p, D: Dice, W: Watcher> Fight<'p, D, W> {
    /// Leaves the members on top of `picked`, for the caller to take off.
    pub(super) fn select(&mut self, selection: &'p Selection, frame: &mut Frame<'_>) -> Range<usize> {
        let start = self.picked.len();
        self.gather(&selection.group, frame);
        if selection.filter.is_some() || matches!(selection.order, Order::Rising(_)) {
            let mut kept = start;
            for index in start..self.picked.len() {
                let member = self.picked[index].1;
                frame.variables[selection.it] = member as i32;
                let passes = selection.filter.as_ref().is_none_or(|filter| self.test(filter, frame) != 0);
                let key = match &selection.order {
                    Order::Rising(key) if passes => self.eval(key, frame),
                    _ => 0,
                };
                self.picked[kept] = (key, member);
                kept += usize::from(passes);
            }
            self.picked.truncate(kept);
        }
        let found = self.picked.len() - start;
        let wanted = selection
            .limit
            .as_ref()
            .map_or(found, |limit| found.min(self.eval(limit, frame).max(0) as usize));
        match selection.order {
            Order::Listed => {}
            Order::Rising(_) => self.picked[start..].sort_unstable(),
            Order::Shuffled => {
                for place in 0..wanted.min(found.saturating_sub(1)) {
                    let drawn =
                        self.dice.roll(frame.rule, Roll::plain(1, (found - place) as i32)) as usize - 1;
                    self.picked.swap(start + place, start + place + drawn);
                }
            }
        }
        self.picked.truncate(start + wanted);
        if let Some(budget) = &selection.budget {
            let mut left = self.eval(budget, frame);
            let mut kept = start;
            for index in start..self.picked.len() {
                let cost = self.get(self.picked[index].1, creature::HD).max(1);
                if cost <= left {
                    left -= cost;
                    self.picked[kept] = self.picked[index];
                    kept += 1;
                }
            }
            self.picked.truncate(kept);
        }
        start..self.picked.len()
    }

    /// How many members a plain selection has, up to `most`.
    #[inline(never)]
    pub(super) fn count_members(
        &mut self,
        selection: &'p Selection,
        most: i32,
        frame: &mut Frame<'_>,
    ) -> i32 {
        if let (None, Group::Creatures { whose: Whose::Foes(me), fallen_too: false }) =
            (&selection.filter, &selection.group)
        {
            return most
                .min(self.state.sides[1 - self.side(frame.variables[*me] as usize)].standing.count() as i32);
        }
        let (start, mut found) = (self.picked.len(), 0);
        self.gather(&selection.group, frame);
        for index in start..self.picked.len() {
            frame.variables[selection.it % var::COUNT] = self.picked[index].1 as i32;
            found += i32::from(selection.filter.as_ref().is_none_or(|filter| self.test(filter, frame) != 0));
            if found == most {
                break;
            }
        }
        self.picked.truncate(start);
        found
    }

    #[inline(always)]
    fn gather(&mut self, group: &'p Group, frame: &mut Frame<'_>) {
        let start = self.picked.len();
        self.list(group, frame);
        if !self.spend_steps(self.picked.len() - start, frame) {
            self.picked.truncate(start);
        }
    }

    #[inline(always)]
    fn list(&mut self, group: &'p Group, frame: &mut Frame<'_>) {
        match group {
            Group::Targets => self.picked.extend(self.targets.iter().map(|target| (0, *target))),
            Group::Gear(bearer) => {
                let (bearer, layout) = (self.eval(bearer, frame) as usize, self.plan.layout);
                let items = (0..layout.slots).map(|slot| bearer + layout.slot(slot));
                self.picked
                    .extend(items.filter(|at| self.state.cells[at + item::KIND] != 0).map(|at| (0, at)));
            }
            Group::Creatures { whose, fallen_too } => {
                let side = match *whose {
                    Whose::Allies(me) => Some(self.side(frame.variables[me] as usize)),
                    Whose::Foes(me) => Some(1 - self.side(frame.variables[me] as usize)),
                    Whose::Side(side) => Some(side),
                    Whose::Everyone => None,
                };
                if !fallen_too {
                    let sides = side.map_or(0..2, |side| side..side + 1);
                    for side in &self.state.sides[sides] {
                        side.standing.members().for_each(|who| self.picked.push((0, who)));
                    }
                    return;
                }
                // `all_party` is the party as listed, whoever has been charmed or summoned.
                let column = if let Whose::Side(_) = whose { creature::HOME } else { creature::SIDE };
                let (cells, wanted) = (&self.state.cells, side.map_or(-1, |side| side as i32 + 1));
                let home = side.filter(|_| !self.plan.sides_mix);
                let at_home =
                    |side| self.records(self.listed(side), [self.plan.homes[side][1].clone(), 0..0]);
                for who in home.map_or_else(|| self.everyone(), at_home) {
                    let record = head(cells, who);
                    if record[column] == wanted && record[creature::STATUS] != status::ABSENT {
                        self.picked.push((0, who));
                    }
                }
            }
        }
    }
}
