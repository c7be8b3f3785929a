//! Exact distributions as text, CSV and a chart.

use super::OutputFile;
use super::chart;
use super::sheets::{self, text as guarded};
use super::words::{clean, columns};
use crate::exact::{Distribution, calculate};

const MOST_ROWS: usize = 100;
const BAR: f64 = 40.0;

/// Distributions to set side by side.
pub(crate) struct Odds {
    pub title: String,
    /// What is counted, such as `damage`.
    pub quantity: String,
    pub series: Vec<(String, Distribution)>,
    pub notes: Vec<String>,
}

impl Odds {
    pub fn of_expressions(expressions: &[String]) -> crate::input::Result<Self> {
        let series = expressions.iter().map(|text| Ok((text.clone(), calculate(text)?)));
        let series = series.collect::<crate::input::Result<_>>()?;
        Ok(Self {
            title: expressions.join(" against "),
            quantity: "value".to_owned(),
            series,
            notes: Vec::new(),
        })
    }

    /// Every value that any of them can take.
    fn values(&self) -> Vec<i32> {
        let all: std::collections::BTreeSet<i32> =
            self.series.iter().flat_map(|(_, series)| &series.0).map(|(value, _)| *value).collect();
        all.into_iter().collect()
    }

    /// The values without the tails that are too thin to see.
    pub(super) fn likely_values(&self) -> Vec<i32> {
        let mut values = self.values();
        if values.len() > 40 {
            let tails: Vec<Vec<f64>> =
                self.series.iter().map(|(_, series)| series.at_least(&values)).collect();
            let first = (1..values.len())
                .find(|index| tails.iter().any(|tail| tail[*index] < 1.0 - 1e-5))
                .map_or(0, |index| index - 1);
            let last =
                (0..values.len()).rfind(|index| tails.iter().any(|tail| tail[*index] > 1e-5)).unwrap_or(0);
            values = values[first.min(last)..=last].to_vec();
        }
        values
    }

    pub fn text(&self, titled: bool) -> String {
        let heads = titled.then_some(&self.title).into_iter().chain(&self.notes);
        let mut lines: Vec<String> = heads.flat_map(|note| super::paragraph(note, "")).collect();
        lines.extend((!lines.is_empty()).then(String::new));
        for (name, series) in &self.series {
            let (least, most) = (series.0.first().map_or(0, |it| it.0), series.0.last().map_or(0, |it| it.0));
            let endless = series.0.last().is_some_and(|(_, chance)| *chance < 1e-13)
                && series.0.first().is_some_and(|(_, chance)| *chance > 1e-9);
            let range = if endless { format!("{least} upward") } else { format!("{least} to {most}") };
            lines.extend([
                clean(name),
                format!("mean {}", trimmed(series.mean())),
                format!("spread {} (standard deviation), from {range}\n", trimmed(series.spread())),
            ]);
        }
        let likely = self.likely_values();
        let step = likely.len().div_ceil(MOST_ROWS).max(1);
        let values: Vec<i32> = likely.iter().copied().step_by(step).collect();
        let mut table = vec![
            [self.quantity.clone()].into_iter().chain(values.iter().map(i32::to_string)).collect::<Vec<_>>(),
        ];
        let bar_width = if self.series.len() == 1 { BAR } else { BAR / self.series.len() as f64 };
        let tallest = self
            .series
            .iter()
            .flat_map(|(_, series)| values.iter().map(|value| series.chance(*value)))
            .fold(0.0, f64::max);
        let mut names = " ".repeat(table[0].iter().map(String::len).max().unwrap_or(0));
        for (name, series) in &self.series {
            let row = |(value, tail): (&i32, f64)| {
                let bar = "█".repeat((series.chance(*value) / tallest * bar_width).round() as usize);
                format!(
                    "{:>8} {:>9}  {bar}",
                    percent(if series.0.len() == 1 {
                        series.chance(*value).round()
                    } else {
                        series.chance(*value)
                    }),
                    percent(tail)
                )
            };
            let rows = values.iter().zip(series.at_least(&values)).map(row);
            let width = (bar_width as usize + 20).max(columns(&clean(name)) as usize);
            table.push(
                [format!("{:>8} {:>9}", "chance", "at least")]
                    .into_iter()
                    .chain(rows)
                    .map(|cell| format!("{cell:width$}"))
                    .collect(),
            );
            names += &format!("  {:width$}", clean(name));
        }
        lines.extend((self.series.len() > 1).then(|| names.trim_end().to_owned()));
        let first = table[0].iter().map(String::len).max().unwrap_or(0);
        let line = |row: usize| {
            table[1..]
                .iter()
                .fold(format!("{:>first$}", table[0][row]), |line, column| line + "  " + &column[row])
        };
        lines.extend((0..=values.len()).map(|row| line(row).trim_end().to_owned()));
        lines.extend(
            (values.len() < self.values().len())
                .then(|| "Not every value is shown; --out writes them all.".to_owned()),
        );
        lines.join("\n") + "\n"
    }

    /// `dice.csv`, and the chart as SVG and PNG.
    pub fn files(&self) -> Result<Vec<OutputFile>, String> {
        let mut rows = vec![["name", "value", "chance", "at_least"].map(String::from)];
        for (name, series) in &self.series {
            let values: Vec<i32> = series.0.iter().map(|(value, _)| *value).collect();
            let row = |((value, chance), tail): (&(i32, f64), f64)| {
                [guarded(name), value.to_string(), super::number::field(*chance), super::number::field(tail)]
            };
            rows.extend(series.0.iter().zip(series.at_least(&values)).map(row));
        }
        Ok([sheets::file("dice.csv", rows)?].into_iter().chain(chart::odds_files(self)?).collect())
    }
}

fn trimmed(number: f64) -> String {
    let text = format!("{:.6}", number + 0.0);
    text.trim_end_matches('0')
        .trim_end_matches('.')
        .replace("-0", if number.abs() < 5e-7 { "0" } else { "-0" })
}

/// Only what is impossible is 0%, and only what is certain is 100%.
fn percent(chance: f64) -> String {
    match chance {
        0.0 => "0%".to_owned(),
        1.0 => "100%".to_owned(),
        ..0.00005 => "<0.01%".to_owned(),
        0.99995.. => ">99.99%".to_owned(),
        _ => format!("{:.2}%", chance * 100.0),
    }
}
