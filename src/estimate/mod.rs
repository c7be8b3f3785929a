//! Turns integer tallies into figures with 95% intervals.

mod metric;
mod results;

pub(crate) use metric::Metric;
pub use results::{Estimate, Results};
pub(crate) use results::*;
