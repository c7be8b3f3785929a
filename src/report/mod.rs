//! Tables, findings, CSV files and charts.

mod chart;
mod dimension;
mod draw;
mod findings;
#[cfg(test)]
mod fixture;
mod lifetime;
mod number;
mod save;
mod sheets;
mod study;
mod table;
#[cfg(test)]
mod tests;
mod words;

use crate::estimate::Results;
pub(crate) use save::save;
pub(crate) use sheets::files as sheets;
use study::Study;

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
    let study = Study::new(results);
    let findings = findings::outcomes(&study).into_iter().chain(lifetime::findings(&study));
    let blocks = [
        paragraph(&results.title, ""),
        table::lines(&study),
        findings.flat_map(|finding| paragraph(&format!("- {finding}"), "  ")).collect(),
        paragraph(&words::small_print(results), ""),
    ];
    let blocks = blocks.iter().filter(|lines| !lines.is_empty()).map(|lines| lines.join("\n") + "\n");
    blocks.collect::<Vec<_>>().join("\n")
}

/// The CSV files, then each chart as SVG and PNG.
pub(crate) fn files(results: &Results) -> Result<Vec<OutputFile>, String> {
    let (sheets, charts) = rayon::join(|| sheets::files(results), || chart::files(&Study::new(results)));
    Ok(sheets?.into_iter().chain(charts?).collect())
}

/// Wraps `text` for the terminal, with `indent` before every line but the first.
fn paragraph(text: &str, indent: &str) -> Vec<String> {
    let mut lines = words::wrap(text, (COLUMNS - indent.len()) as f64, usize::MAX, words::columns);
    lines.iter_mut().skip(1).for_each(|line| line.insert_str(0, indent));
    lines
}
