//! Whether a precision was reached, in words.

use crate::estimate::Results;
use crate::input::Error;
use crate::load::Precision;
use crate::question::Attained;
use crate::report::{number, words};

/// Nobody wants a rate to ten points or worse, so such a number was meant as a percentage or for a mean.
const COARSE: f64 = 0.1;

/// If the run had a precision, adds a remark to its results, and a warning if they fell short.
pub(crate) fn remark(precision: Option<Precision>, results: &mut Results) {
    let Some(Attained { asked, reached, needed, met_ceiling }) = precision.map(|it| it.attained(results))
    else {
        return;
    };
    let fights = format!("{} {}", words::how_many(results), words::trials(results));
    if reached <= asked {
        let reach = if results.headline.is_rate() {
            format!("{:?} points", (asked * 1e9).round() / 1e7)
        } else {
            asked.to_string()
        };
        let measure = words::metric(results, results.headline);
        results.remarks.push(format!(
            "{fights} put every interval for the {measure}, and for its differences, within ±{reach}."
        ));
        if results.headline.is_rate() && asked >= COARSE {
            let warning = Error::input(format!("a precision of {asked} is ±{reach} of the {measure}"));
            results.warnings.push(warning.help("for half a point, write 0.005 or \"0.5%\"").as_warning());
        }
        return;
    }
    let decimals = (1.0 - reached.min(1.0).log10().floor()) as usize;
    let shortfall = format!(
        "after {fights} the widest interval is ±{}, not ±{asked}",
        number::decimal(reached, decimals)
    );
    results.remarks.push(format!("The precision asked for was not reached: {shortfall}."));
    let mut warning = Error::input(shortfall);
    if let Some(needed) = needed {
        warning = warning.help(match met_ceiling {
            true => format!(
                "that takes about {}: raise --max-fights or `max_fights`, or ask for less",
                number::grouped(needed)
            ),
            false => {
                format!("the pilot gave too few: run again with a finer precision, or --fights {needed}")
            }
        });
    }
    results.warnings.push(warning.as_warning());
}
