//! Picks the members of a selection.

use std::ops::Range;

use super::eval::Frame;
use super::state::State;
use super::{Dice, Fight, Watcher};
use crate::lang::{Roll, var};
use crate::plan::Plan;
use crate::plan::bytecode::{Among, Picker};
use crate::plan::code::Whose;
use crate::plan::layout::{creature, item, world};

#[inline(always)]
fn side_meant(cells: &[i32], whose: Whose, frame: &Frame<'_>) -> usize {
    let is_monster = |me: usize| cells[frame.variables[me % var::COUNT] as usize + creature::SIDE] == 2;
    match whose {
        Whose::Allies(me) => is_monster(me).into(),
        Whose::Foes(me) => (!is_monster(me)).into(),
        Whose::Side(side) => side & 1,
        Whose::Everyone => 0,
    }
}

/// Visits those of one list who pass the sieve, until `visit` says to stop. Gives the length of the list, or `None` if
/// the group is no one list.
#[inline(always)]
fn sift(
    (plan, State { cells, sides, .. }, targets): (&Plan, &State, &[i32]),
    picker: &Picker,
    frame: &Frame<'_>,
    mut visit: impl FnMut(usize) -> bool,
) -> Option<usize> {
    let (list, own): (&[i32], _) = match picker.among {
        Among::Standing(whose) => (&sides[side_meant(cells, whose, frame)].standing, None),
        Among::All(whose) => {
            let side = side_meant(cells, whose, frame);
            // `all_party` is the party as listed, whoever has been charmed or summoned.
            let column = if let Whose::Side(_) = whose { creature::HOME } else { creature::SIDE };
            let mixed = column == creature::SIDE && cells[plan.layout.world + world::MIXED] != 0;
            (&plan.rolls[if mixed { 2 } else { side }], Some((column, side as i32 + 1)))
        }
        Among::Targets => (targets, None),
        Among::Everyone | Among::Gear(_) => return None,
    };
    for who in list.iter().filter_map(|who| usize::try_from(*who).ok()) {
        if picker.sieve.as_ref().is_none_or(|sieve| sieve.passes(cells, who))
            && own.is_none_or(|(column, side)| cells[who + column] == side)
            && !visit(who)
        {
            break;
        }
    }
    Some(list.len())
}

impl<'p, D: Dice, W: Watcher> Fight<'p, D, W> {
    /// Leaves the members on top of `picked`, for the caller to take off.
    #[inline(always)]
    pub(super) fn select(&mut self, picker: &'p Picker, frame: &mut Frame<'_>) -> Range<usize> {
        let start = self.picked.len();
        self.gather(picker, frame);
        if picker.narrows {
            self.narrow(picker, start, frame);
        }
        start..self.picked.len()
    }

    #[inline(never)]
    fn narrow(&mut self, picker: &'p Picker, start: usize, frame: &mut Frame<'_>) {
        if picker.filter.is_some() || picker.key.is_some() {
            let mut kept = start;
            for index in start..self.picked.len() {
                let member = self.picked[index].1;
                frame.variables[picker.it % var::COUNT] = member as i32;
                if picker.filter.as_ref().is_none_or(|filter| self.execute(filter, frame) != 0) {
                    self.picked[kept] =
                        (picker.key.as_ref().map_or(0, |key| self.read(key, 0, frame)), member);
                    kept += 1;
                }
            }
            self.picked.truncate(kept);
        }
        let found = self.picked.len() - start;
        let wanted = picker
            .limit
            .as_ref()
            .map_or(found, |limit| found.min(self.read(limit, 0, frame).max(0) as usize));
        if picker.key.is_some() {
            self.picked[start..].sort_unstable();
        } else if picker.shuffled {
            for place in 0..wanted.min(found.saturating_sub(1)) {
                let drawn = self.dice.roll(frame.rule, Roll::plain(1, (found - place) as i32)) as usize - 1;
                self.picked.swap(start + place, start + place + drawn);
            }
        }
        self.picked.truncate(start + wanted);
        if let Some(budget) = &picker.budget {
            let mut left = self.read(budget, 0, frame);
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
    }

    /// How many members a plain selection has, up to `most`.
    #[inline(never)]
    pub(super) fn count_plain(&mut self, picker: &'p Picker, most: i32, frame: &mut Frame<'_>) -> i32 {
        let mut found = 0;
        // One who passes the sieve is enough to show that the filter is needed.
        let enough = if picker.filter.is_some() { 1 } else { most };
        let steps = sift((self.plan, &self.state, &self.targets), picker, frame, |_| {
            found += 1;
            found < enough
        });
        match steps.filter(|_| found == 0 || picker.filter.is_none()) {
            Some(steps) => _ = self.spend_steps(steps, frame),
            None => found = self.count_filtered(picker, most, frame),
        }
        found
    }

    #[inline(never)]
    fn count_filtered(&mut self, picker: &'p Picker, most: i32, frame: &mut Frame<'_>) -> i32 {
        let (start, mut found) = (self.picked.len(), 0);
        self.gather(picker, frame);
        for index in start..self.picked.len() {
            frame.variables[picker.it % var::COUNT] = self.picked[index].1 as i32;
            found += i32::from(picker.filter.as_ref().is_none_or(|filter| self.execute(filter, frame) != 0));
            if found == most {
                break;
            }
        }
        self.picked.truncate(start);
        found
    }

    /// Puts on `picked` those of the group who pass the sieve.
    #[inline(never)]
    fn gather(&mut self, picker: &'p Picker, frame: &mut Frame<'_>) {
        let start = self.picked.len();
        let steps = sift((self.plan, &self.state, &self.targets), picker, frame, |who| {
            self.picked.push((0, who));
            true
        });
        let steps = steps.unwrap_or_else(|| self.gather_otherwise(picker, frame));
        if !self.spend_steps(steps, frame) {
            self.picked.truncate(start);
        }
    }

    /// For gear, or for both sides. Gives how many it looked at.
    #[inline(never)]
    fn gather_otherwise(&mut self, picker: &'p Picker, frame: &mut Frame<'_>) -> usize {
        if let Among::Gear(bearer) = &picker.among {
            let (bearer, layout) = (self.read(bearer, 0, frame) as usize, self.plan.layout);
            let items = (0..layout.slots).map(|slot| bearer + layout.slot(slot));
            self.picked.extend(items.filter(|at| self.state.cells[at + item::KIND] != 0).map(|at| (0, at)));
            return layout.slots;
        }
        let State { cells, sides, .. } = &self.state;
        let passes = |who: &usize| picker.sieve.as_ref().is_none_or(|sieve| sieve.passes(cells, *who));
        self.picked
            .extend(sides.iter().flat_map(|side| side.standing.members()).filter(passes).map(|who| (0, who)));
        sides.iter().map(|side| side.standing.count()).sum()
    }

    #[inline(always)]
    pub(super) fn side_meant(&self, whose: Whose, frame: &Frame<'_>) -> usize {
        side_meant(&self.state.cells, whose, frame)
    }
}
