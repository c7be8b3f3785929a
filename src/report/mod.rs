//! Tables, findings, CSV files, charts and the written report.

pub(crate) mod answer;
mod chart;
mod dimension;
mod document;
mod draw;
mod excel;
mod findings;
#[cfg(test)]
mod fixture;
mod json;
mod lifetime;
pub(crate) mod number;
mod odds;
#[cfg(feature = "cli")]
mod save;
mod sheets;
mod site;
mod study;
mod table;
#[cfg(test)]
mod tests;
mod thinning;
pub(crate) mod words;

use crate::estimate::Results;
pub(crate) use document::PAGE;
#[cfg(any(feature = "workbench", test))]
pub(crate) use document::view;
pub(crate) use excel::for_excel;
pub(crate) use odds::Odds;
#[cfg(feature = "cli")]
pub(crate) use save::{OutputFolder, RESULTS, save};
use study::StudyView;

/// The width that the printed report keeps within.
const COLUMNS: usize = 100;

/// One file of a run's output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct OutputFile {
    pub name: String,
    pub bytes: Vec<u8>,
}

/// What `run` prints: the title, a table, the findings and the assumptions.
pub(crate) fn text(results: &Results) -> String {
    let study = StudyView::new(results);
    spaced([
        [words::title(results), words::line_up(results)].iter().flat_map(|it| paragraph(it, "")).collect(),
        paragraph(results.preface.about.as_deref().unwrap_or_default(), ""),
        table::lines(&study),
        findings(&study).iter().flat_map(|finding| paragraph(&format!("- {finding}"), "  ")).collect(),
        paragraph(&words::small_print(results), ""),
    ])
}

/// Blocks of lines as one text, with an empty line between each two.
fn spaced<const N: usize>(blocks: [Vec<String>; N]) -> String {
    let blocks = blocks.iter().filter(|lines| !lines.is_empty()).map(|lines| lines.join("\n") + "\n");
    blocks.collect::<Vec<_>>().join("\n")
}

/// Such as "silver at party level 3", less the sweeps that stand still or have a path to `leave_out`.
pub(crate) fn cell_name(
    outline: &Results,
    variant: usize,
    point: &[usize],
    leave_out: impl Fn(&str) -> bool,
) -> String {
    let axes = outline.axes.iter().zip(point);
    let moving =
        axes.filter(|(axis, _)| axis.steps.len() > 1 && !axis.paths.iter().all(|path| leave_out(path)));
    let steps: Vec<_> = moving.map(|(axis, step)| dimension::Dimension::new(axis, None).at(*step)).collect();
    let variant = words::clean(&outline.variants[variant]);
    if steps.is_empty() { variant } else { format!("{variant} at {}", steps.join(", ")) }
}

fn findings(study: &StudyView) -> Vec<String> {
    [site::findings(study), findings::all(study)].concat()
}

/// The CSV files and `results.json`.
pub(crate) fn data(results: &Results) -> Result<Vec<OutputFile>, String> {
    Ok(sheets::files(results)?.into_iter().chain([results_json(results)?]).collect())
}

pub(crate) fn results_json(results: &Results) -> Result<OutputFile, String> {
    json::file(&StudyView::new(results)).map_err(|error| format!("cannot make {}: {error}", json::NAME))
}

/// `report.html` alone.
#[cfg(any(feature = "workbench", test))]
pub(crate) fn page(results: &Results) -> Result<OutputFile, String> {
    document::files(&StudyView::new(results)).map(|[page, _]| page)
}

/// The data, each chart as SVG and PNG, and the written report.
pub(crate) fn files(results: &Results) -> Result<Vec<OutputFile>, String> {
    let study = StudyView::new(results);
    let (data, charts) = crate::parallel::join(|| data(results), || chart::files(&study));
    Ok(data?.into_iter().chain(charts?).chain(document::files(&study)?).collect())
}

/// Whether a run with this outline could write a file of that name, as part of `files` or else of `data`.
pub(crate) fn may_write(outline: &Results, name: &str, in_full: bool) -> bool {
    let shown = || [PAGE, document::POST].contains(&name) || chart::may_be_named(outline, name);
    name == json::NAME || sheets::of_run(outline).any(|sheet| sheet.0 == name) || (in_full && shown())
}

/// Wraps `text` for the terminal, with `indent` before every line but the first.
fn paragraph(text: &str, indent: &str) -> Vec<String> {
    let mut lines = words::wrap(text, (COLUMNS - indent.len()) as f64, usize::MAX, words::columns);
    lines.iter_mut().skip(1).for_each(|line| line.insert_str(0, indent));
    lines
}
