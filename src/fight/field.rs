//! The records that are in use. A series lists far more monsters than one fight meets.

use std::ops::Range;

use super::{Dice, Fight, Watcher};
use crate::load::{MONSTERS, PARTY};

/// The records in some spans of the state, in order.
#[derive(Clone)]
pub(super) struct Records<const SPANS: usize> {
    now: Range<usize>,
    later: std::array::IntoIter<Range<usize>, SPANS>,
    stride: usize,
}

impl<const SPANS: usize> Iterator for Records<SPANS> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.now.is_empty() {
            self.now = self.later.next()?;
        }
        self.now.start += self.stride;
        Some(self.now.start - self.stride)
    }
}

impl<D: Dice, W: Watcher> Fight<'_, D, W> {
    #[inline(always)]
    pub(super) fn records<const SPANS: usize>(
        &self,
        first: Range<usize>,
        later: [Range<usize>; SPANS],
    ) -> Records<SPANS> {
        Records { now: first, later: later.into_iter(), stride: self.plan.layout.stride }
    }

    /// The span of a side's listed members that can be in this fight.
    #[inline(always)]
    pub(super) fn listed(&self, side: usize) -> Range<usize> {
        if side == PARTY { self.plan.homes[PARTY][0].clone() } else { self.met.clone() }
    }

    /// The party's own members.
    #[inline(always)]
    pub(super) fn party(&self) -> Records<0> {
        self.records(self.listed(PARTY), [])
    }

    /// The listed monsters that can be in this fight.
    #[inline(always)]
    pub(super) fn monsters(&self) -> Records<0> {
        self.records(self.listed(MONSTERS), [])
    }

    /// All who can be in this fight, whether or not they have arrived.
    #[inline(always)]
    pub(super) fn everyone(&self) -> Records<2> {
        self.records(self.listed(PARTY), [self.listed(MONSTERS), self.plan.summoned.clone()])
    }

    /// Counts an entry of monsters among those of this fight.
    pub(super) fn meet(&mut self, entry: usize) {
        let span = self.plan.layout.span(&self.plan.entries[entry].members);
        self.met = match self.met.is_empty() {
            true => span,
            false => self.met.start.min(span.start)..self.met.end.max(span.end),
        };
    }

    /// Leaves no trace of the monsters, or of anyone summoned.
    #[inline(always)]
    pub(super) fn clear_away_the_rest(&mut self) {
        for span in
            [std::mem::replace(&mut self.met, self.plan.always_met.clone()), self.plan.summoned.clone()]
        {
            self.restore(span);
        }
    }

    #[inline(always)]
    pub(super) fn restore(&mut self, span: Range<usize>) {
        if !span.is_empty() {
            self.state.cells[span.clone()].copy_from_slice(&self.plan.start[span]);
        }
    }
}
