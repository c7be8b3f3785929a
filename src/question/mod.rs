//! What can be asked of a scenario. Each question is a job, and gives a typed answer that `report` puts into words.
//! docs/questions.md gives each one's method.

mod arena;
pub(crate) mod gauntlet;
mod ladder;
mod precision;
mod probe;
pub(crate) mod rate;
mod results;
mod robust;
#[cfg(any(feature = "workbench", test))]
mod sharpen;
mod solve;
mod staging;
mod trace;
mod worth;

pub(crate) use arena::Arena;
pub(crate) use ladder::{Even, MOST, spread};
pub(crate) use precision::Attained;
pub(crate) use results::{Share, exact, run, share, stated_fights};
pub(crate) use robust::{Repeat, Robustness, refuse_too_many_pairs, robust};
pub(crate) use solve::{BreakEvens, solve};
pub(crate) use trace::{Crossing, Trace};
pub(crate) use worth::{Equivalent, SHIFTS, Worths, worth};
#[cfg(any(feature = "workbench", test))]
pub(crate) use {sharpen::USUAL_REACH, sharpen::sharpen, staging::FIGHT_KEYS};

use crate::estimate::Estimate;
use crate::input::{Node, Source, Value};

/// Fights for each figure that an answer rests on, unless the scenario says.
const FIGHTS: u64 = 100_000;
/// The most trials whose every measure is held at once.
const PIECE: u64 = 4_000;

/// Which side of `target` a figure lies on beyond noise: -1, 1, or 0 if that is in doubt. A question looks
/// at many figures, so its interval is doubled, to about four standard errors.
pub(crate) fn side(estimate: Estimate, target: f64) -> i32 {
    let Estimate { value, low, high } = estimate;
    i32::from(2.0 * low - value > target) - i32::from(2.0 * high - value < target)
}

/// An argument as a value that messages can point at.
pub(crate) fn argument(flag: &str, text: &str) -> Node {
    Node::new(Value::Text(text.to_owned()), &Source::new(flag, text).whole())
}
