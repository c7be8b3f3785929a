//! Picks the members of a selection.

use std::ops::Range;

use super::eval::Frame;
use super::{Dice, Fight, Watcher};
use crate::lang::{Roll, var};
use crate::plan::Sieve;
use crate::plan::code::{Expr, Group, Order, Selection, Whose};
use crate::plan::layout::{creature, head, item, status};

impl<'p, D: Dice, W: Watcher> Fight<'p, D, W> {
    /// Leaves the members on top of `picked`, for the caller to take off.
    pub(super) fn select(&mut self, selection: &'p Selection, frame: &mut Frame<'_>) -> Range<usize> {
        let start = self.picked.len();
        let filter = self.gather(selection, frame);
        if filter.is_some() || matches!(selection.order, Order::Rising(_)) {
            let mut kept = start;
            for index in start..self.picked.len() {
                let member = self.picked[index].1;
                frame.variables[selection.it] = member as i32;
                let passes = filter.is_none_or(|filter| self.test(filter, frame) != 0);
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
        if let Group::Creatures { whose, fallen_too } = selection.group {
            let side = self.side_meant(whose, frame);
            match (&selection.filter, selection.sifted.as_deref(), side) {
                (None, _, Some(side)) if !fallen_too => {
                    return most.min(self.state.sides[side].standing.count() as i32);
                }
                (_, Some((sieve, None)), _) => {
                    let mut found = 0;
                    let steps = self.sift(whose, side, fallen_too, sieve, |_| {
                        found += 1;
                        found < most
                    });
                    self.spend_steps(steps, frame);
                    return found;
                }
                _ => {}
            }
        }
        self.count_by_program(selection, most, frame)
    }

    #[inline(never)]
    fn count_by_program(&mut self, selection: &'p Selection, most: i32, frame: &mut Frame<'_>) -> i32 {
        let (start, mut found) = (self.picked.len(), 0);
        let filter = self.gather(selection, frame);
        for index in start..self.picked.len() {
            frame.variables[selection.it % var::COUNT] = self.picked[index].1 as i32;
            found += i32::from(filter.is_none_or(|filter| self.test(filter, frame) != 0));
            if found == most {
                break;
            }
        }
        self.picked.truncate(start);
        found
    }

    /// Puts on `picked` those of the group who pass the sieve. Gives the test that they must still pass.
    #[inline(always)]
    fn gather(&mut self, selection: &'p Selection, frame: &mut Frame<'_>) -> Option<&'p Expr> {
        let start = self.picked.len();
        let (sieve, filter) = match selection.sifted.as_deref() {
            Some((sieve, filter)) => (sieve, filter.as_ref()),
            None => (const { &Sieve::OPEN }, selection.filter.as_ref()),
        };
        let steps = match selection.group {
            Group::Targets => {
                let passing = self.targets.iter().filter(|who| sieve.passes(&self.state.cells, **who));
                passing.for_each(|who| self.picked.push((0, *who)));
                self.targets.len()
            }
            Group::Gear(ref bearer) => {
                let (bearer, layout) = (self.eval(bearer, frame) as usize, self.plan.layout);
                let items = (0..layout.slots).map(|slot| bearer + layout.slot(slot));
                self.picked
                    .extend(items.filter(|at| self.state.cells[at + item::KIND] != 0).map(|at| (0, at)));
                self.picked.len() - start
            }
            Group::Creatures { whose, fallen_too } => {
                let mut picked = std::mem::take(&mut self.picked);
                let steps = self.sift(whose, self.side_meant(whose, frame), fallen_too, sieve, |who| {
                    picked.push((0, who));
                    true
                });
                self.picked = picked;
                steps
            }
        };
        if !self.spend_steps(steps, frame) {
            self.picked.truncate(start);
        }
        filter
    }

    #[inline(always)]
    fn side_meant(&self, whose: Whose, frame: &Frame<'_>) -> Option<usize> {
        match whose {
            Whose::Allies(me) => Some(self.side(frame.variables[me % var::COUNT] as usize)),
            Whose::Foes(me) => Some(1 - self.side(frame.variables[me % var::COUNT] as usize)),
            Whose::Side(side) => Some(side & 1),
            Whose::Everyone => None,
        }
    }

    /// Visits those of a group who pass a sieve, for as long as `visit` says to go on. Gives how many it looked at.
    #[inline(always)]
    fn sift(
        &self,
        whose: Whose,
        side: Option<usize>,
        fallen_too: bool,
        sieve: &Sieve,
        mut visit: impl FnMut(usize) -> bool,
    ) -> usize {
        let (cells, mut steps) = (&self.state.cells[..], 0);
        if !fallen_too {
            for side in &self.state.sides[side.map_or(0..2, |side| side..side + 1)] {
                steps += side.standing.count();
                if !side.standing.members().all(|who| !sieve.passes(cells, who) || visit(who)) {
                    break;
                }
            }
            return steps;
        }
        // `all_party` is the party as listed, whoever has been charmed or summoned.
        let column = if let Whose::Side(_) = whose { creature::HOME } else { creature::SIDE };
        let at_home = |side| self.records(self.listed(side), [self.plan.homes[side][1].clone(), 0..0]);
        let wanted = side.map_or(-1, |side| side as i32 + 1);
        for who in side.filter(|_| !self.plan.sides_mix).map_or_else(|| self.everyone(), at_home) {
            let record = head(cells, who);
            if record[column] == wanted && record[creature::STATUS] != status::ABSENT {
                steps += 1;
                if sieve.passes(cells, who) && !visit(who) {
                    break;
                }
            }
        }
        steps
    }
}
