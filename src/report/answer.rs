//! The printed text and the CSV files of an answer that is not a run's results.

pub(crate) use super::chart::ranking::{Ranked, Ranking};
use super::table::{Column, side_by_side, total_width};
use super::{COLUMNS, OutputFile, number, paragraph, sheets};
use crate::estimate::Estimate;

/// Names are shortened no further than this to keep a table within the page.
const SHORT_NAME: usize = 28;

/// Laid out like a run's report.
#[derive(Default)]
pub(crate) struct Answer {
    pub title: String,
    pub subtitle: String,
    /// The first column holds names, and the others figures.
    pub headings: Vec<String>,
    pub rows: Vec<Vec<String>>,
    pub findings: Vec<String>,
    pub small_print: String,
    pub warnings: Vec<String>,
    pub files: Vec<OutputFile>,
}

impl Answer {
    pub fn text(&self) -> String {
        let column = |index: usize, widest| {
            let entries = self.rows.iter().map(|row| row.get(index).cloned().unwrap_or_default());
            Column::new(self.headings.get(index).map_or("", String::as_str), entries, widest, index == 0)
        };
        let mut table: Vec<_> = (1..self.headings.len()).map(|index| column(index, COLUMNS)).collect();
        table.insert(0, column(0, COLUMNS.saturating_sub(total_width(&table) + 2).max(SHORT_NAME)));
        let blocks = [
            [paragraph(&self.title, ""), paragraph(&self.subtitle, "")].concat(),
            side_by_side(&table, self.rows.len()),
            self.findings.iter().flat_map(|finding| paragraph(&format!("- {finding}"), "  ")).collect(),
            paragraph(&self.small_print, ""),
        ];
        let blocks = blocks.iter().filter(|lines| !lines.is_empty()).map(|lines| lines.join("\n") + "\n");
        blocks.collect::<Vec<_>>().join("\n")
    }
}

/// One row of a CSV file: each field under its column's name.
#[derive(Clone, Default)]
pub(crate) struct Record(Vec<(String, String)>);

impl Record {
    pub fn text(mut self, column: &str, text: &str) -> Self {
        let field = if text.parse::<f64>().is_ok() { text.to_owned() } else { sheets::text(text) };
        self.0.push((sheets::text(column), field));
        self
    }

    /// A number that is missing or endless is left empty.
    pub fn number(self, column: &str, value: Option<f64>) -> Self {
        self.text(column, &value.map(number::field).unwrap_or_default())
    }

    pub fn estimate(self, column: &str, estimate: Option<Estimate>) -> Self {
        self.number(column, estimate.map(|it| it.value))
            .number(&format!("{column}_low"), estimate.map(|it| it.low))
            .number(&format!("{column}_high"), estimate.map(|it| it.high))
    }
}

/// The records must all have the same columns.
pub(crate) fn sheet(name: &str, records: &[Record]) -> Result<OutputFile, String> {
    let write = || -> Result<_, Box<dyn std::error::Error>> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        if let Some(first) = records.first() {
            writer.write_record(first.0.iter().map(|(column, _)| column))?;
        }
        records.iter().try_for_each(|record| writer.write_record(record.0.iter().map(|(_, field)| field)))?;
        Ok(writer.into_inner()?)
    };
    let bytes = write().map_err(|error| format!("cannot make {name}: {error}"))?;
    Ok(OutputFile { name: name.to_owned(), bytes })
}
