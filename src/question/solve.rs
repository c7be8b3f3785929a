//! `hitdice solve`: the value of a path at which a metric meets a target.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::probe::{Gauge, Probe};
use super::{FIGHTS, Trace, argument, stated_fights};
use crate::estimate::Metric;
use crate::input::{Error, Result, names};
use crate::job::Crew;
use crate::limits;
use crate::load::{Documents, SIZE_KEYS};
use crate::run::{Prepared, ROOM};

const MOST_VALUES: i64 = 1_000;

pub(crate) struct BreakEvens {
    /// The scenario at the lowest value.
    pub prepared: Arc<Prepared>,
    pub path: String,
    pub metric: Metric,
    pub target: f64,
    pub fights: u64,
    /// For each cell.
    pub traces: Vec<Trace>,
}

/// `vary` is `PATH=LOW..HIGH`, and `target` is `METRIC=VALUE`.
pub(crate) async fn solve(
    crew: Crew,
    documents: Documents,
    vary: String,
    target: String,
) -> Result<BreakEvens> {
    let (path, range) = read_range(&vary)?;
    if let Some(value) = documents.setting(&argument("--vary", path))? {
        return Err(value.error(format!("`{path}` cannot be both set and varied")));
    }
    let scenarios = prepare(&crew, &documents, path, &range).await?;
    let prepared = scenarios[0].clone();
    let (metric, target) = read_target(&prepared, &target)?;
    let (mut fights, mut traces) = (0, Vec::new());
    for scenario in &scenarios {
        fights = fights.max(stated_fights(crew.clone(), scenario.clone()).await?.unwrap_or(FIGHTS));
    }
    crew.expect(prepared.study.cells.len() as u64);
    for cell in 0..prepared.study.cells.len() {
        let probe = |prepared| Probe::new(Gauge { prepared, metric, cell }, None);
        let probes = scenarios.iter().cloned().map(probe).collect();
        traces.push(Trace::new(&crew, *range.start(), probes, target, fights).await?);
        crew.advance(1);
    }
    Ok(BreakEvens { prepared, path: path.to_owned(), metric, target, fights, traces })
}

fn read_range(vary: &str) -> Result<(&str, RangeInclusive<i64>)> {
    let wrong = |message: &str| argument("--vary", vary).error(message);
    let whole = |text: &str| text.trim().replace('−', "-").parse::<i32>().ok().map(i64::from);
    let parts = vary.split_once('=').and_then(|(path, range)| {
        let (low, high) = range.split_once("..")?;
        Some((path.trim(), whole(low)?, whole(high)?))
    });
    let (path, low, high) = parts.ok_or_else(|| {
        wrong("expected PATH=LOW..HIGH, with whole numbers").help("for example, monsters.Orc.count=1..20")
    })?;
    match high - low {
        _ if names::spelled(path, SIZE_KEYS.into_iter().chain(["seed", "title"])).is_some() => {
            Err(wrong(&format!("`{path}` is no part of the fight, so it cannot be varied")))
        }
        ..=0 => Err(wrong("this range must run from a lower number to a higher one")),
        MOST_VALUES.. => Err(wrong(&format!("this range is over the limit of {MOST_VALUES} values"))),
        _ => Ok((path, low..=high)),
    }
}

fn read_target(prepared: &Prepared, typed: &str) -> Result<(Metric, f64)> {
    let wrong = |message: &str| argument("--target", typed).error(message);
    let parts = typed.split_once('=').and_then(|(name, value)| {
        let percent = value.trim().strip_suffix('%');
        let number =
            percent.unwrap_or(value).trim().parse::<f64>().ok().filter(|number| number.is_finite())?;
        Some((name.trim(), number, percent.is_some()))
    });
    let (name, number, percent) = parts
        .ok_or_else(|| wrong("expected METRIC=VALUE").help("for example, win_rate=0.5 or mean_deaths=1"))?;
    let metric = prepared.outline.metric_at(&argument("--target", name))?;
    let target = if percent { number / 100.0 } else { number };
    match metric.is_rate() {
        true if target <= 0.0 || target >= 1.0 => {
            Err(wrong("a rate can cross only a target between 0 and 1").help("write a half as 0.5 or 50%"))
        }
        false if percent => Err(wrong(&format!("`{name}` is a mean, not a rate, so it has no percentage"))),
        _ => Ok((metric, target)),
    }
}

/// The scenario at each value.
async fn prepare(
    crew: &Crew,
    documents: &Documents,
    path: &str,
    range: &RangeInclusive<i64>,
) -> Result<Vec<Arc<Prepared>>> {
    let room = ROOM / range.clone().count();
    let at = |value: i64| {
        let (mut documents, setting) = (documents.clone(), format!("{path}={value}"));
        crew.ask(move |stop| {
            documents.set("--vary", &setting)?;
            Prepared::within(&documents, room, stop).map(Arc::new)
        })
    };
    let mut all = vec![at(*range.start()).result().await?];
    let cells = all[0].study.cells.len() * range.clone().count();
    if cells > limits::CELLS {
        let message =
            format!("the variants, sweeps and range make {cells} cells, over the limit of {}", limits::CELLS);
        return Err(Error::input(message).help("narrow the range, or pin a sweep with --set"));
    }
    let study = &all[0].study;
    study.cells.iter().try_for_each(|cell| cell.refuse_too_many(cells, &study.sweeps, &documents.place))?;
    for prepared in range.clone().skip(1).map(at).collect::<Vec<_>>() {
        all.push(prepared.result().await?);
    }
    Ok(all)
}
