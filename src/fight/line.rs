//! A list of creatures, made so that a short one changes without a loop or a branch on its length.

use std::ops::Deref;

/// A list of up to this many is copied and shifted whole.
const SHORT: usize = 8;
/// Fills the room past the end of a list that is kept in order.
const NOBODY: i32 = i32::MAX;

#[derive(Clone, Debug, Default)]
pub(crate) struct Line {
    /// Longer than the list can become, by more than `SHORT`.
    places: Vec<i32>,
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
        Self { places: vec![NOBODY; most + SHORT + 1], length: 0 }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.places[..SHORT].fill(NOBODY);
        if self.length > SHORT {
            self.places[..self.length].fill(NOBODY);
        }
        self.length = 0;
    }

    #[inline(always)]
    pub fn push(&mut self, who: i32) {
        self.places[self.length] = who;
        self.length += 1;
    }

    /// Adds a list that is kept in order to the end.
    #[inline(always)]
    pub(super) fn append(&mut self, other: &Line) {
        self.places[self.length..][..SHORT].copy_from_slice(&other.places[..SHORT]);
        if other.length > SHORT {
            self.places[self.length..][..other.length].copy_from_slice(other);
        }
        self.length += other.length;
    }

    /// Adds to a list that is kept in order.
    #[inline(always)]
    pub(super) fn insert(&mut self, who: i32) {
        let out_of_order = self.last().is_some_and(|last| *last > who);
        self.push(who);
        if out_of_order {
            self.places[..self.length].sort_unstable();
        }
    }

    /// Takes a member out of a list that is kept in order.
    #[inline(always)]
    pub(super) fn remove(&mut self, who: i32) {
        if self.length <= SHORT {
            let places = &mut self.places[..=SHORT];
            let shifted: [i32; SHORT] =
                std::array::from_fn(|at| if places[at] < who { places[at] } else { places[at + 1] });
            places[..SHORT].copy_from_slice(&shifted);
        } else {
            let at = self.partition_point(|other| *other < who);
            self.places.copy_within(at + 1..=self.length, at);
        }
        self.length -= 1;
    }

    /// Keeps those for whom `change` gives something, as what it gives.
    pub(super) fn revise(&mut self, change: impl Fn(i32) -> Option<i32>) {
        for at in 0..std::mem::take(&mut self.length) {
            change(std::mem::replace(&mut self.places[at], NOBODY))
                .into_iter()
                .for_each(|who| self.push(who));
        }
    }
}
