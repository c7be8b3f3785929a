//! A list of creatures, made so that a short one changes without a loop or a branch on its length.

use std::hint::cold_path;
use std::ops::Deref;

use super::Dice;
use crate::plan::layout::HEAD;

/// This many places are copied or shifted at once, whether or not they are in use.
const SHORT: usize = 8;
/// In a longer list, closing up behind each who leaves would make a battle's cost grow as the square of its size.
/// It keeps gaps instead, until a sixteenth of it is gaps. A gap is the complement of the record that was there.
pub(crate) const LONG: usize = 128;

#[derive(Clone, Debug, Default)]
pub(crate) struct Line {
    /// Longer than the list can become, by more than `SHORT`.
    places: Box<[i32]>,
    length: usize,
    gaps: usize,
}

/// Its places, gaps included. Only a list that members are taken out of has any.
impl Deref for Line {
    type Target = [i32];

    #[inline(always)]
    fn deref(&self) -> &[i32] {
        &self.places[..self.length]
    }
}

impl Line {
    pub(super) fn with_room(most: usize) -> Self {
        Self { places: vec![0; most + SHORT + 1].into(), length: 0, gaps: 0 }
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.length - self.gaps
    }

    #[inline(always)]
    pub(super) fn members(&self) -> impl Iterator<Item = usize> + Clone {
        self.iter().filter_map(|who| usize::try_from(*who).ok())
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// Begins an attack on a member at random, and gives its place and its record.
    #[inline(always)]
    pub(super) fn pick(&self, cells: &[i32], dice: &mut impl Dice) -> Option<(usize, usize)> {
        if self.length == 0 {
            cold_path();
            return None;
        }
        loop {
            dice.attack();
            let place = dice.target(self.length);
            // A gap has no record, so the test that its use needs anyway finds it.
            let who = self.places[place] as u32 as usize;
            if who + HEAD <= cells.len() {
                return Some((place, who));
            }
            cold_path();
        }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        (self.length, self.gaps) = (0, 0);
    }

    #[inline(always)]
    pub fn push(&mut self, who: i32) {
        self.push_if(true, who);
    }

    #[inline(always)]
    pub(super) fn push_if(&mut self, wanted: bool, who: i32) {
        self.places[self.length] = who;
        self.length += usize::from(wanted);
    }

    #[inline(always)]
    pub(super) fn append(&mut self, other: &Line) {
        let end = self.length as u32 as usize;
        self.places[end..end + SHORT].copy_from_slice(&other.places[..SHORT]);
        if other.length > SHORT {
            cold_path();
            return other.members().for_each(|who| self.push(who as i32));
        }
        self.length = end + other.length;
    }

    /// Adds records that lie `stride` apart to a list that is kept in order.
    #[inline(always)]
    pub(super) fn insert_all(&mut self, first: usize, count: usize, stride: usize) {
        if self.gaps > 0 {
            self.close_gaps();
        }
        let out_of_order = self.last().is_some_and(|last| *last > first as i32);
        let room = &mut self.places[self.length..];
        let fill = |places: &mut [i32]| {
            (0..).zip(places).for_each(|(at, place)| *place = first as i32 + at * stride as i32)
        };
        if count == 1 {
            room[0] = first as i32;
        } else if count <= SHORT {
            fill(&mut room[..SHORT])
        } else {
            fill(&mut room[..count])
        }
        self.length += count;
        if out_of_order {
            self.places[..self.length].sort_unstable();
        }
    }

    /// Takes a member out of a list that is kept in order.
    #[inline(always)]
    pub(super) fn remove(&mut self, who: i32) {
        self.remove_at(self.partition_point(|other| *other.max(&!other) < who));
    }

    #[inline(always)]
    pub(super) fn remove_at(&mut self, place: usize) {
        if self.length <= SHORT {
            self.places[place..place + SHORT + 1].copy_within(1.., 0);
        } else if self.length <= LONG {
            self.places.copy_within(place + 1..self.length, place);
        } else {
            return self.leave_gap(place);
        }
        self.length -= 1;
    }

    #[inline(never)]
    fn leave_gap(&mut self, place: usize) {
        self.places[place] = !self.places[place];
        self.gaps += 1;
        if self.gaps > self.length / 16 {
            self.close_gaps();
        }
    }

    #[inline(never)]
    fn close_gaps(&mut self) {
        self.gaps = 0;
        self.revise(|who| (who >= 0).then_some(who));
    }

    /// Keeps those for whom `change` gives something, as what it gives.
    pub(super) fn revise(&mut self, change: impl Fn(i32) -> Option<i32>) {
        for at in 0..std::mem::take(&mut self.length) {
            change(self.places[at]).into_iter().for_each(|who| self.push(who));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_of_any_length_keeps_its_order_as_members_come_and_go() {
        let (mut line, mut expected) = (Line::with_room(500), std::collections::BTreeSet::from_iter(1..=500));
        line.insert_all(1, 500, 1);
        // 173 and 500 have no common factor, so this takes everyone once. Each seventh comes back.
        for who in (0..500).map(|step| 1 + step * 173 % 500) {
            line.remove(who as i32);
            if who % 7 == 0 {
                line.insert_all(who, 1, 0);
            } else {
                expected.remove(&who);
            }
            let mut queue = Line::with_room(500);
            queue.append(&line);
            assert!(line.members().eq(expected.iter().copied()) && line.count() == expected.len());
            assert!(queue.iter().map(|who| *who as usize).eq(expected.iter().copied()));
        }
    }
}
