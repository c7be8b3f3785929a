//! A list of creatures, made so that a short one changes without a loop or a branch on its length.

use std::ops::Deref;

/// This many places are copied or shifted at once, whether or not they are in use.
const SHORT: usize = 8;

#[derive(Clone, Debug, Default)]
pub(crate) struct Line {
    /// Longer than the list can become, by more than `SHORT`.
    places: Box<[i32]>,
    length: usize,
}

impl Deref for Line {
    type Target = [i32];

    #[inline(always)]
    fn deref(&self) -> &[i32] {
        &self.places[..self.length]
    }
}

impl PartialEq for Line {
    fn eq(&self, other: &Self) -> bool {
        self[..] == other[..]
    }
}

impl Eq for Line {}

impl std::hash::Hash for Line {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self[..].hash(hasher);
    }
}

impl Line {
    pub(super) fn with_room(most: usize) -> Self {
        Self { places: vec![0; most + SHORT + 1].into(), length: 0 }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.length
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    #[inline(always)]
    pub(super) fn at(&self, place: usize) -> usize {
        self.places[place] as u32 as usize
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.length = 0;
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
            std::hint::cold_path();
            self.places[end..][..other.length].copy_from_slice(other);
        }
        self.length = end + other.length;
    }

    /// Adds records that lie `stride` apart to a list that is kept in order.
    #[inline(always)]
    pub(super) fn insert_all(&mut self, first: usize, count: usize, stride: usize) {
        let out_of_order = self.last().is_some_and(|last| *last > first as i32);
        let room = &mut self.places[self.length..];
        let fill = |places: &mut [i32]| {
            (0..).zip(places).for_each(|(at, place)| *place = first as i32 + at * stride as i32)
        };
        if count <= SHORT {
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
        self.remove_at(self.partition_point(|other| *other < who));
    }

    #[inline(always)]
    pub(super) fn remove_at(&mut self, place: usize) {
        if self.length <= SHORT {
            self.places[place..place + SHORT + 1].copy_within(1.., 0);
        } else {
            self.places.copy_within(place + 1..self.length, place);
        }
        self.length -= 1;
    }

    /// Keeps those for whom `change` gives something, as what it gives.
    pub(super) fn revise(&mut self, change: impl Fn(i32) -> Option<i32>) {
        for at in 0..std::mem::take(&mut self.length) {
            change(self.places[at]).into_iter().for_each(|who| self.push(who));
        }
    }
}
