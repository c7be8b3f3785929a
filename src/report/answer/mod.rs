//! The printed text and the CSV files of an answer that is not a run's results.

pub(crate) mod diff;
pub(crate) mod gauntlet;
pub(crate) mod precision;
pub(crate) mod rate;
pub(crate) mod robust;
pub(crate) mod solve;
pub(crate) mod worth;

use super::table::{TextColumn, side_by_side, total_width};
use super::{COLUMNS, OutputFile, number, paragraph, sheets, spaced, words};
use crate::estimate::{Estimate, Results};
use crate::input::{Error, Result};
use crate::load::{CellSetup, PARTY, Study};
use crate::question::Arena;

/// Names are shortened no further than this to keep a table within the page.
const SHORT_NAME: usize = 28;
/// Above this share of stalemates, the limit on rounds has a hand in an even fight.
const STALEMATES: f64 = 0.1;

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
            TextColumn::new(self.headings.get(index).map_or("", String::as_str), entries, widest, index == 0)
        };
        let mut table: Vec<_> = (1..self.headings.len()).map(|index| column(index, COLUMNS)).collect();
        table.insert(0, column(0, COLUMNS.saturating_sub(total_width(&table) + 2).max(SHORT_NAME)));
        spaced([
            [paragraph(&self.title, ""), paragraph(&self.subtitle, "")].concat(),
            side_by_side(&table, self.rows.len()),
            self.findings.iter().flat_map(|finding| paragraph(&format!("- {finding}"), "  ")).collect(),
            paragraph(&self.small_print, ""),
        ])
    }
}

/// One row of a CSV file: each field under its column's name.
#[derive(Clone, Default)]
struct CsvRow(Vec<(String, String)>);

impl CsvRow {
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
fn file(name: &str, records: &[CsvRow]) -> Result<OutputFile> {
    let header = records.first().map(|first| first.0.iter().map(|(column, _)| column).collect::<Vec<_>>());
    let rows = records.iter().map(|record| record.0.iter().map(|(_, field)| field).collect());
    sheets::file(name, header.into_iter().chain(rows)).map_err(Error::failure)
}

/// The columns with which every CSV file begins, less the swept paths that `leave_out`.
fn record(study: &Study, cell: &CellSetup, leave_out: impl Fn(&str) -> bool) -> CsvRow {
    let start = CsvRow::default().text("variant", &study.variants[cell.variant]);
    let swept = study.swept(cell).filter(|(path, _)| !leave_out(&path.text));
    swept.fold(start, |record, (path, value)| record.text(&path.text, &value.to_string()))
}

/// Names the cells of a study by their variants and by the sweeps that move.
struct Labels<'a> {
    study: &'a Study,
    /// For each swept path, whether it tells cells apart.
    shown: Vec<bool>,
}

impl<'a> Labels<'a> {
    fn new(study: &'a Study, leave_out: impl Fn(&str) -> bool) -> Self {
        let paths = study.sweeps.iter().flat_map(|sweep| sweep.paths.iter().map(move |path| (sweep, path)));
        Self {
            study,
            shown: paths.map(|(sweep, path)| sweep.steps.len() > 1 && !leave_out(&path.text)).collect(),
        }
    }

    fn paths(&self) -> Vec<String> {
        self.kept(self.study.swept(&self.study.cells[0]).map(|(path, _)| path.text.clone()))
    }

    fn heading(&self) -> String {
        Self::at("variant", &self.paths())
    }

    fn of(&self, cell: &CellSetup) -> String {
        let values = self.kept(self.study.swept(cell).map(|(_, value)| value.to_string()));
        Self::at(&self.study.variants[cell.variant], &values)
    }

    fn kept(&self, all: impl Iterator<Item = String>) -> Vec<String> {
        all.zip(&self.shown).filter_map(|(text, shown)| shown.then_some(text)).collect()
    }

    fn at(name: &str, point: &[String]) -> String {
        if point.is_empty() { name.to_owned() } else { format!("{name} at {}", point.join(", ")) }
    }
}

fn small_print(outline: &Results, fights: u64) -> String {
    format!(
        "{} {} for each figure that an answer rests on, seed {}, 95% intervals.{} Assumes: {}.",
        number::grouped(fights),
        words::trials(outline),
        outline.seed,
        words::too_few(outline, fights),
        outline.assumptions.join("; ")
    )
}

/// What the first rule set assumes, and what each other adds to that.
fn assumptions(arena: &Arena) -> String {
    let sets = arena.rule_sets();
    let phrases = |set: usize| {
        let cell = arena.cell(set, 1);
        let lacking = cell.sides[PARTY].iter().filter(|who| !who.unsimulated.is_empty());
        let lacking = lacking.map(|who| format!("{} without {}", who.name, who.unsimulated.join(" or ")));
        let rules = cell
            .in_force
            .iter()
            .filter(|rule| cell.named_rules.iter().any(|(name, _)| *name == rule.rule.name));
        [cell.game.title.clone()]
            .into_iter()
            .chain(cell.combat.assumptions())
            .chain(lacking)
            .chain(rules.map(|rule| rule.label()))
            .collect::<Vec<_>>()
    };
    let mut assumptions = phrases(0);
    for (set, name) in sets.iter().enumerate().skip(1) {
        let own: Vec<_> = phrases(set)
            .into_iter()
            .filter(|it| !name.split(" + ").any(|rule| rule == it) && !phrases(0).contains(it))
            .collect();
        assumptions.extend((!own.is_empty()).then(|| format!("{} (in {name})", own.join(", "))));
    }
    assumptions.join("; ")
}

/// The first few of a list, in a sentence.
fn some_of(items: &[String], most: usize) -> String {
    let more = items.len().saturating_sub(most);
    let shown = items[..items.len() - more].join("; ");
    if more == 0 { shown } else { format!("{shown}; and {more} more") }
}
