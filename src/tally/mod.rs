//! Runs trials on all cores and adds them up in integers, which merge exactly in any order.

mod cell;
mod harness;
mod lives;
mod measure;
mod sums;

pub(crate) use cell::{CellTally, EntryTally};
pub(crate) use harness::{Batch, Pair, Tallies, pairs};
pub(crate) use lives::{LifeTally, Unit};
pub(crate) use measure::{DAMAGE_TAKEN, FIXED_MEASURES, GOLD_SCALE, ROUNDS, measure, measures};
pub(crate) use sums::{Moments, Ratio};
