//! Chooses the charts that the results call for, and lays each one out.
//!
//! `outcomes`, `deaths` and `survival` decide what is plotted; `rows`, `lines`, `columns` and `heat`
//! plot it; the rest is what they share.

mod columns;
mod deaths;
mod grid;
mod heat;
mod lines;
mod medians;
mod odds;
mod outcomes;
mod page;
pub(super) mod ranking;
mod rooms;
mod rows;
mod scale;
mod slice;
mod survival;
#[cfg(test)]
mod tests;
mod theme;
mod view;

use super::OutputFile;
use super::draw::Canvas;
use super::study::StudyView;
use crate::estimate::{Metric, Results};

pub(super) struct Chart {
    /// The file's name without its ending. It never holds the user's text.
    pub name: String,
    pub canvas: Canvas,
}

pub(super) fn may_be_named(outline: &Results, file: &str) -> bool {
    matches!(file.rsplit_once('.'), Some((name, "svg" | "png")) if outline.chart_names().iter().any(|it| it == name))
}

/// Of the charts that were `drawn`, those that the report opens with.
pub(super) fn opening<'a>(study: &StudyView, drawn: &[&'a str]) -> Vec<&'a str> {
    let results = study.results;
    let find = |name: &str| drawn.iter().copied().find(|it| *it == name);
    // Variants are easier to compare as lines than as a heat map each.
    let of_measure = |metric| {
        let name = results.chart_of(metric);
        find(&format!("{name}-lines")).filter(|_| study.fought().len() > 1).or(find(name))
    };
    let is_drill = results.headline == Metric::Win && results.cells.iter().any(|cell| cell.drill);
    let choices: [Vec<_>; 6] = [
        results.preface.chart.iter().filter_map(|name| find(name)).collect(),
        of_measure(results.headline)
            .into_iter()
            .chain(find(rooms::NAME))
            .filter(|_| results.is_site())
            .collect(),
        results.stopping_short().into_iter().flatten().filter_map(of_measure).collect(),
        drawn.iter().copied().filter(|name| is_drill && name.starts_with("survival-")).take(1).collect(),
        of_measure(results.headline).into_iter().collect(),
        drawn.iter().copied().take(1).collect(),
    ];
    choices.into_iter().find(|names| !names.is_empty()).unwrap_or_default()
}

pub(super) fn all(study: &StudyView) -> Vec<Chart> {
    [rooms::charts, outcomes::charts, deaths::charts, survival::charts]
        .iter()
        .flat_map(|charts| charts(study))
        .collect()
}

pub(super) fn files(study: &StudyView) -> Result<Vec<OutputFile>, String> {
    pictures(&all(study))
}

pub(super) fn odds_files(odds: &super::Odds) -> Result<Vec<OutputFile>, String> {
    pictures(&[odds::chart(odds)])
}

fn pictures(charts: &[Chart]) -> Result<Vec<OutputFile>, String> {
    let draw = |Chart { name, canvas }: &Chart| {
        let failed = |error| format!("cannot draw {name}: {error}");
        // A browser makes its own PNGs.
        let files = [
            ("svg", canvas.svg().map_err(failed)?),
            #[cfg(feature = "cli")]
            ("png", canvas.png().map_err(failed)?),
        ];
        Ok(files.map(|(ending, bytes)| OutputFile { name: format!("{name}.{ending}"), bytes }))
    };
    Ok(crate::parallel::map(0..charts.len(), |index| draw(&charts[index]))
        .into_iter()
        .collect::<Result<Vec<_>, String>>()?
        .into_iter()
        .flatten()
        .collect())
}
