//! Turns integer tallies into figures with 95% intervals.

mod background;
mod curves;
mod figures;
mod interval;
mod metric;
mod outline;
mod results;
mod view;

pub(crate) use background::{Background, RuleText, Sample};
pub(crate) use interval::Z;
pub(crate) use metric::{Extra, Metric};
pub(crate) use results::*;
pub use results::{Estimate, Results};
pub use view::Cell;
