//! Questions that take several runs to answer. docs/questions.md gives each one's method.

mod crossing;
mod precision;
mod probe;
mod rate;
mod robust;
mod solve;
mod worth;

pub(crate) use precision::Precision;
pub(crate) use rate::{Rate, rate};
pub(crate) use robust::robust;
pub(crate) use solve::solve;
pub(crate) use worth::worth;

use crate::estimate::{Estimate, Results};
use crate::input::{Error, Node, Result, Source, Value};
use crate::load::{Cell, Study};
use crate::report::answer::{Record, sheet};
use crate::report::{OutputFile, number, words};

/// Fights for each figure that an answer rests on, unless the scenario says.
const FIGHTS: u64 = 100_000;

/// Which side of `target` a figure lies on beyond noise: -1, 1, or 0 if that is in doubt. A question looks
/// at many figures, so its interval is doubled, to about four standard errors.
fn side(estimate: Estimate, target: f64) -> i32 {
    let Estimate { value, low, high } = estimate;
    i32::from(2.0 * low - value > target) - i32::from(2.0 * high - value < target)
}

/// An argument as a value that messages can point at.
fn argument(flag: &str, text: &str) -> Node {
    Node::new(Value::Text(text.to_owned()), &Source::new(flag, text).whole())
}

/// The columns with which every CSV file begins, less the swept paths that `leave_out`.
fn record(study: &Study, cell: &Cell, leave_out: impl Fn(&str) -> bool) -> Record {
    let start = Record::default().text("variant", &study.variants[cell.variant]);
    let swept = study.swept(cell).filter(|(path, _)| !leave_out(&path.text));
    swept.fold(start, |record, (path, value)| record.text(&path.text, &value.to_string()))
}

fn file(name: &str, records: &[Record]) -> Result<OutputFile> {
    sheet(name, records).map_err(Error::failure)
}

fn small_print(outline: &Results, fights: u64) -> String {
    format!(
        "{} {} for each figure that an answer rests on, seed {}, 95% intervals. Assumes: {}.",
        number::grouped(fights),
        words::trials(outline),
        outline.seed,
        outline.assumptions.join("; ")
    )
}

/// The first few of a list, in a sentence.
fn some_of(items: &[String], most: usize) -> String {
    let more = items.len().saturating_sub(most);
    let shown = items[..items.len() - more].join("; ");
    if more == 0 { shown } else { format!("{shown}; and {more} more") }
}
