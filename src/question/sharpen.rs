//! A run that states no size, for someone who is watching: it chooses its own precision.

use std::sync::{Arc, OnceLock};

use super::precision::first_look;
use crate::estimate::Results;
use crate::input::Result;
use crate::job::Crew;
use crate::load::Precision;
use crate::run::Prepared;

/// How far the interval of a rate may reach.
pub(crate) const USUAL_REACH: f64 = 0.005;
/// That of a mean may reach this share of the greatest, which is taken to be no less than the first look can see.
const SHARE: f64 = 0.01;
const LEAST_MEAN: f64 = 0.001;

/// `chosen` is told the precision before any sweep point has more trials than another.
pub(crate) async fn sharpen(
    crew: Crew,
    prepared: Arc<Prepared>,
    chosen: Arc<OnceLock<Precision>>,
) -> Result<Results> {
    let ceiling = prepared.usual_fights();
    let tallies = first_look(&crew, &prepared, ceiling).await?;
    let first = prepared.results(&tallies);
    let headlines = first.cells.iter().map(|cell| cell.metrics[first.headline.index()].value.abs());
    // Two digits, since it is written into a study that is downloaded.
    let of_mean = format!("{:.1e}", SHARE * headlines.fold(LEAST_MEAN, f64::max)).parse().ok();
    let reach = of_mean.filter(|_| !first.headline.is_rate()).unwrap_or(USUAL_REACH);
    chosen.get_or_init(|| Precision { reach, max_fights: Some(ceiling) }).run(&crew, &prepared, tallies).await
}
