//! The plain question: every cell's figures, sampled or exact.

use std::iter::successors;
use std::ops::Range;
use std::sync::Arc;

use super::precision::{first_look, stage};
use crate::estimate::Results;
use crate::input::Result;
use crate::job::{Crew, stopped};
use crate::load::RunSize;
use crate::run::{Prepared, Trials};
use crate::tally::Tallies;

/// Cells are solved side by side only if each takes at most one part in this many of the solver's limits.
const SHARES: u64 = 16;

/// If it is stopped, the results are those of its first trials.
pub(crate) async fn run(crew: Crew, prepared: Arc<Prepared>) -> Result<Results> {
    if let Some(precision) = prepared.study.precision() {
        let tallies = first_look(&crew, &prepared, precision.ceiling()).await?;
        return precision.run(&crew, &prepared, tallies).await;
    }
    let Share { sizes, tallies, is_partial } = share(crew, prepared.clone(), |fights| 0..fights).await?;
    Ok(Results { planned: is_partial.then_some(sizes[0]), ..prepared.results(&tallies) })
}

/// Some of a run's trials, as for a shard.
pub(crate) struct Share {
    /// The whole run's trials at each sweep point.
    pub sizes: Vec<u64>,
    pub tallies: Tallies,
    /// It was stopped before its last trial.
    pub is_partial: bool,
}

/// `part` says which of so many trials are this share's. It takes that part of each stage, so that shares are alike in work.
pub(crate) async fn share(
    crew: Crew,
    prepared: Arc<Prepared>,
    part: impl Fn(u64) -> Range<u64>,
) -> Result<Share> {
    let all_get = |fights| vec![fights; prepared.study.points()];
    let sizes = match prepared.study.size {
        Some(RunSize::Precision(precision)) => {
            precision.pilot(&crew, &prepared).await?.ok_or_else(stopped)?
        }
        Some(RunSize::Fights(fights)) => all_get(fights),
        None => all_get(prepared.usual_fights()),
    };
    let own = |Trials { range, points }| {
        let own = part(range.end - range.start);
        Trials { range: range.start + own.start..range.start + own.end, points }
    };
    let stages: Vec<_> =
        successors(stage(&sizes, 0), |last| stage(&sizes, last.range.end)).map(own).collect();
    crew.expect(stages.iter().map(|it| it.range.end - it.range.start).sum());
    let mut tallies = Tallies::default();
    for stage in stages {
        let wanted = tallies.trials + stage.range.end - stage.range.start;
        tallies = crew.tally(&prepared, tallies, stage).await?;
        if tallies.trials < wanted {
            return if tallies.trials == 0 {
                Err(stopped())
            } else {
                Ok(Share { sizes, tallies, is_partial: true })
            };
        }
    }
    Ok(Share { sizes, tallies, is_partial: false })
}

/// For a question that gives every figure the same number of trials: the scenario's `fights`, or about the most that its
/// precision takes.
pub(crate) async fn stated_fights(crew: Crew, prepared: Arc<Prepared>) -> Result<Option<u64>> {
    match prepared.study.size {
        Some(RunSize::Precision(precision)) => precision.most_needed(&crew, &prepared).await.map(Some),
        Some(RunSize::Fights(fights)) => Ok(Some(fights)),
        None => Ok(None),
    }
}

/// Solves every cell, with no sampling.
pub(crate) async fn exact(crew: Crew, prepared: Arc<Prepared>) -> Result<Results> {
    let solve = |index: usize, shares| {
        let prepared = prepared.clone();
        crew.ask(move |stop| {
            let (study, cell) = (&prepared.study, &prepared.study.cells[index]);
            crate::exact::solve(cell, &prepared.plan(index), shares, stop)
                .map_err(|error| error.help(format!("this is in {}", study.cell_name(cell))))
        })
    };
    let cells = prepared.study.cells.len();
    crew.expect(cells as u64 - 1);
    // Cells are alike in size, so the first is tried alone: if it is too large, that is soon known.
    let mut solutions = vec![solve(0, 1).result().await?];
    let tries: Vec<_> = (1..cells).map(|index| solve(index, SHARES)).collect();
    for (index, small) in (1..).zip(tries) {
        solutions.push(match small.result().await {
            Ok(solution) => solution,
            Err(_) => solve(index, 1).result().await?,
        });
        crew.advance(1);
    }
    let mut results = prepared.outline.clone();
    results.fill_exactly(&prepared.study, &prepared.pairs, &solutions);
    Ok(results)
}
