//! The CSV files.

use super::number::field;
use super::study::distinct;
use super::{OutputFile, words};
use crate::estimate::{CellResult, Estimate, ROOM_COLUMNS, Results};

const SHEETS: [(&str, Fill); 7] = [
    ("summary.csv", summary),
    ("comparison.csv", comparison),
    ("combatants.csv", combatants),
    ("survival.csv", survival),
    ("rules.csv", rules),
    ("causes.csv", causes),
    ("rooms.csv", rooms),
];

pub(super) fn files(results: &Results) -> Result<Vec<OutputFile>, String> {
    let file = |(name, fill): (&str, Fill)| {
        let mut sheet = Sheet { results, writer: csv::Writer::from_writer(Vec::new()) };
        fill(&mut sheet).map_err(|error| failed(name, &error))?;
        finished(name, sheet.writer)
    };
    of_run(results).map(file).collect()
}

/// A file of whole rows, the header among them.
pub(super) fn file(
    name: &str,
    rows: impl IntoIterator<Item = impl IntoIterator<Item = impl AsRef<[u8]>>>,
) -> Result<OutputFile, String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.into_iter().try_for_each(|row| writer.write_record(row)).map_err(|error| failed(name, &error))?;
    finished(name, writer)
}

fn finished(name: &str, writer: csv::Writer<Vec<u8>>) -> Result<OutputFile, String> {
    Ok(OutputFile { name: name.into(), bytes: writer.into_inner().map_err(|error| failed(name, &error))? })
}

fn failed(name: &str, error: &dyn std::error::Error) -> String {
    format!("cannot make {name}: {error}")
}

/// An exact solution has only the first two, and only a site has the last.
pub(super) fn of_run(results: &Results) -> impl Iterator<Item = (&'static str, Fill)> {
    SHEETS.into_iter().take(if results.exact { 2 } else { SHEETS.len() - usize::from(!results.is_site()) })
}

type Fill = fn(&mut Sheet) -> csv::Result<()>;

/// A file whose rows begin with the variant and the swept values.
pub(super) struct Sheet<'a> {
    results: &'a Results,
    writer: csv::Writer<Vec<u8>>,
}

impl Sheet<'_> {
    fn header<S: AsRef<str>>(&mut self, names: impl IntoIterator<Item = S>) -> csv::Result<()> {
        self.header_with(names, [])
    }

    fn row(&mut self, cell: &CellResult, fields: impl IntoIterator<Item = String>) -> csv::Result<()> {
        self.row_with(cell, fields, [])
    }

    /// The `later` columns follow all that hitdice 0.1.0 wrote, of which `partial` is the last.
    fn header_with<S: AsRef<str>>(
        &mut self,
        names: impl IntoIterator<Item = S>,
        later: impl IntoIterator<Item = String>,
    ) -> csv::Result<()> {
        self.writer.write_field("variant")?;
        for path in self.results.axes.iter().flat_map(|axis| &axis.paths) {
            self.writer.write_field(text(path))?;
        }
        let names = names.into_iter().map(|name| text(name.as_ref()));
        self.writer.write_record(names.chain(self.results.planned.map(|_| "partial".into())).chain(later))
    }

    fn row_with(
        &mut self,
        cell: &CellResult,
        fields: impl IntoIterator<Item = String>,
        later: impl IntoIterator<Item = String>,
    ) -> csv::Result<()> {
        self.writer
            .write_field(self.results.variants.get(cell.variant).map_or(String::new(), |it| text(it)))?;
        for (index, axis) in self.results.axes.iter().enumerate() {
            let values = cell.point.get(index).and_then(|&step| axis.steps.get(step));
            for path in 0..axis.paths.len() {
                match values.and_then(|values| values.get(path)) {
                    Some(value) if value.number.is_some() => self.writer.write_field(&value.text),
                    Some(value) => self.writer.write_field(text(&value.text)),
                    None => self.writer.write_field(""),
                }?;
            }
        }
        self.writer
            .write_record(fields.into_iter().chain(self.results.planned.map(|_| "true".into())).chain(later))
    }
}

/// Guards text that a spreadsheet would otherwise take for a formula.
pub(super) fn text(text: &str) -> String {
    if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{text}") } else { text.into() }
}

fn triple_names(name: &str) -> [String; 3] {
    ["", "_low", "_high"].map(|suffix| format!("{name}{suffix}"))
}

fn triple(estimate: Option<&Estimate>) -> [String; 3] {
    estimate.map(|it| [it.value, it.low, it.high].map(field)).unwrap_or_default()
}

fn summary(sheet: &mut Sheet) -> csv::Result<()> {
    let results = sheet.results;
    let released: Vec<_> = results.metrics().into_iter().filter(|it| results.is_released(*it)).collect();
    let names = released.iter().flat_map(|metric| triple_names(&text(results.column(*metric))));
    let later = results.later_figures(&CellResult::default()).into_iter().flat_map(|it| triple_names(&it.0));
    sheet.header_with(["fights".into()].into_iter().chain(names).chain(["unit".into()]), later)?;
    results.cells.iter().try_for_each(|cell| {
        let figures = released.iter().flat_map(|metric| triple(cell.metrics.get(metric.index())));
        let later = results.later_figures(cell).into_iter().flat_map(|it| triple(it.1.as_ref()));
        let unit = words::trial(results).into();
        sheet.row_with(
            cell,
            [results.trials_of(cell).to_string()].into_iter().chain(figures).chain([unit]),
            later,
        )
    })
}

fn comparison(sheet: &mut Sheet) -> csv::Result<()> {
    let results = sheet.results;
    let any_unswept = results.cells.iter().any(|cell| !cell.unswept.is_empty());
    let names = ["against", "metric", "difference", "low", "high"];
    sheet.header(names.into_iter().chain(any_unswept.then_some("unswept")))?;
    for comparison in &results.comparisons {
        let Some(cell) = results.cells.get(comparison.cell) else { continue };
        let axis = comparison.axis.and_then(|axis| results.axes.get(axis));
        let against = axis.map_or("baseline".into(), |axis| text(&axis.paths.join(", ")));
        let unswept = any_unswept.then(|| text(&results.unswept(comparison).join(", ")));
        for (metric, difference) in results.metrics().into_iter().zip(&comparison.differences) {
            let names = [against.clone(), text(results.column(metric))];
            sheet.row(cell, names.into_iter().chain(triple(Some(difference))).chain(unswept.clone()))?;
        }
    }
    Ok(())
}

fn combatants(sheet: &mut Sheet) -> csv::Result<()> {
    let (cells, series) = (&sheet.results.cells, sheet.results.series);
    let rows = || cells.iter().flat_map(|cell| cell.combatants.iter().map(move |entry| (cell, entry)));
    let causes = distinct(rows().flat_map(|(_, entry)| &entry.deaths_by_cause).map(|(cause, _)| cause));
    let measures = ["death_rate", "knockout_rate", "damage_dealt", "damage_taken"].map(triple_names);
    let names = ["side", "combatant", "count"].map(String::from).into_iter().chain(measures.concat());
    let names = names.chain(causes.iter().map(|cause| format!("killed_by_{cause}")));
    sheet.header_with(names, series.then(|| "turn_backs_after".into()))?;
    rows().try_for_each(|(cell, entry)| {
        let mut fields = vec![entry.side.into(), text(&entry.name), field(entry.count)];
        let measures = [entry.death_rate, entry.knockout_rate, entry.damage_dealt, entry.damage_taken];
        fields.extend(measures.iter().map(Some).flat_map(triple));
        fields.extend(causes.iter().map(|&cause| {
            field(entry.deaths_by_cause.iter().find(|(name, _)| name == cause).map_or(0.0, |&(_, rate)| rate))
        }));
        sheet.row_with(cell, fields, series.then(|| entry.turn_backs.map(field).unwrap_or_default()))
    })
}

fn survival(sheet: &mut Sheet) -> csv::Result<()> {
    sheet.header([
        "side",
        "combatant",
        "item",
        "unit",
        "at",
        "surviving",
        "low",
        "high",
        "ruined",
        "ended",
    ])?;
    for cell in &sheet.results.cells {
        for curve in &cell.curves {
            for (at, step) in curve.steps.iter().enumerate() {
                let names = [curve.side, &curve.combatant, curve.item, curve.unit, &at.to_string()].map(text);
                let shares =
                    triple(Some(&step.surviving)).into_iter().chain([step.ruined, step.ended].map(field));
                sheet.row(cell, names.into_iter().chain(shares))?;
            }
        }
    }
    Ok(())
}

fn causes(sheet: &mut Sheet) -> csv::Result<()> {
    let names = ["side", "cause", "mean_slain", "mean_helpless", "mean_fled"].map(String::from);
    sheet.header(names.into_iter().chain(triple_names("decided_rate")))?;
    for cell in &sheet.results.cells {
        for cause in &cell.causes {
            let means =
                [Some(cause.slain), cause.helpless, cause.fled].map(|it| it.map(field).unwrap_or_default());
            let fields = [cause.side, &cause.name].map(text).into_iter().chain(means);
            sheet.row(cell, fields.chain(triple(cause.decided.as_ref())))?;
        }
    }
    Ok(())
}

fn rooms(sheet: &mut Sheet) -> csv::Result<()> {
    sheet.header(["room".into()].into_iter().chain(ROOM_COLUMNS.iter().flat_map(|it| triple_names(it.0))))?;
    for cell in &sheet.results.cells {
        for room in &cell.site.rooms {
            let figures = ROOM_COLUMNS.iter().flat_map(|(_, figure)| triple(figure(room).as_ref()));
            sheet.row(cell, [text(&room.name)].into_iter().chain(figures))?;
        }
    }
    Ok(())
}

fn rules(sheet: &mut Sheet) -> csv::Result<()> {
    sheet.header(["rule", "measure", "mean"])?;
    for cell in &sheet.results.cells {
        for rule in &cell.rules {
            let counters = rule.counters.iter().map(|(name, mean)| (name.as_str(), *mean));
            for (measure, mean) in [("changes", rule.changes)].into_iter().chain(counters) {
                sheet.row(cell, [text(&rule.name), text(measure), field(mean)])?;
            }
        }
    }
    Ok(())
}
