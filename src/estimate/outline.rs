//! What a study's results say before any fight is run: its names, axes, measures and assumptions.

use std::collections::BTreeSet;

use super::{Axis, CellLegend, Extra, LENGTHS, Metric, Preface, Results, SweptValue};
use crate::assemble::{Barred, Plans};
use crate::input::{Error, Node, Result, Value, names};
use crate::load::Study;
use crate::tally::{GOLD_SCALE, Measure};

impl Results {
    /// Results with no cells yet.
    pub(crate) fn outline(study: &Study, plans: &Plans) -> Result<Self> {
        let assumed = study.cells.iter().zip(&plans.barred).map(|(cell, barred)| {
            cell.assumptions().into_iter().chain(barred.iter().map(Barred::assumption)).collect()
        });
        let first = &study.cells[0];
        let measures =
            Measure::of_run(first.series.is_some(), first.site().is_some(), study.counted_cause().is_some());
        let (measures, assumed) = (measures.collect::<Vec<_>>(), assumed.collect::<Vec<_>>());
        Self::unplanned(study, &plans.metrics, &measures, &assumed, &plans.warnings)
    }

    /// The outline, given what planning finds: the user's metrics, each with whether it is a rate, the later
    /// measures, what each cell assumes, and further warnings.
    pub(crate) fn unplanned(
        study: &Study,
        metrics: &[(String, bool)],
        measures: &[Measure],
        assumed: &[Vec<String>],
        later: &[Error],
    ) -> Result<Self> {
        let swept = |node: &Node, name| {
            let number = matches!(node.value, Value::Int(_) | Value::Float(_))
                .then(|| node.float(f64::MIN..=f64::MAX).ok())
                .flatten();
            SweptValue { text: node.to_string(), number, name }
        };
        let axes = study.sweeps.iter().zip(&study.words).map(|(sweep, words)| Axis {
            paths: sweep.paths.iter().map(|path| path.text.clone()).collect(),
            label: words.label.clone(),
            steps: sweep
                .steps
                .iter()
                .map(|step| {
                    (0..).zip(step).map(|(at, it)| swept(it, words.name(at, &it.to_string()))).collect()
                })
                .collect(),
        });
        let series = study.cells[0].series.is_some();
        let of_series = [
            ("mean_fights", "fights per series", 1),
            ("mean_fights_before_death", "fights before the first death", 1),
            ("mean_gold_per_fight", "gold spent per fight", GOLD_SCALE),
        ];
        let extra = |(column, words, scale): (&str, &str, i64)| Extra {
            column: column.to_owned(),
            words: words.to_owned(),
            rate: false,
            scale: scale as f64,
            signed: false,
            measure: None,
        };
        let mut results = Self {
            title: study.title.clone(),
            preface: Preface::new(study),
            seed: study.seed,
            trials: 0,
            series,
            exact: false,
            headline: Metric::Win,
            extras: of_series.into_iter().filter(|_| series).map(extra).collect(),
            variants: study.variants.clone(),
            planned: None,
            background: Default::default(),
            axes: axes.collect(),
            cells: Vec::new(),
            comparisons: Vec::new(),
            assumptions: assumptions(study, assumed),
            remarks: Vec::new(),
            warnings: study.warnings_with(later).iter().map(ToString::to_string).collect(),
        };
        for ((name, rate), (entry, _)) in metrics.iter().zip(&study.metrics) {
            let columns = results.metrics().into_iter().flat_map(|metric| {
                ["", "_low", "_high"].map(|end| format!("{}{end}", results.column(metric)))
            });
            let paths = results.axes.iter().flat_map(|axis| axis.paths.clone());
            if columns
                .chain(paths)
                .chain(["variant", "fights", "unit"].map(String::from))
                .any(|taken| names::fold(&taken) == entry.id)
            {
                return Err(entry
                    .error(format!("`{name}` is already a column of summary.csv"))
                    .help("choose another name"));
            }
            results.extras.push(Extra {
                column: name.clone(),
                words: name.replace('_', " "),
                rate: *rate,
                scale: 1.0,
                signed: true,
                measure: None,
            });
        }
        for measure in measures {
            let extra = Extra::of(*measure, &study.counted_cause().unwrap_or_default());
            results.extras.push(Extra { column: results.yielding(&extra.column), ..extra });
        }
        if let Some(name) = &study.headline {
            results.headline = results.metric_at(name)?;
        } else if let Some(finish) = results.measure(Measure::Finish).filter(|_| results.is_site()) {
            results.headline = finish;
        }
        results.preface.chart = study.chart.as_ref().map(|name| results.chart_at(name)).transpose()?;
        Ok(results)
    }

    /// The metric that a scenario or an argument names.
    pub(crate) fn metric_at(&self, name: &Node) -> Result<Metric> {
        let choices: Vec<_> =
            self.metrics().into_iter().map(|metric| (self.column(metric), metric)).collect();
        let error = |error: Error| {
            match name.as_text().map(names::fold).unwrap_or_default() {
            typed if LENGTHS.iter().any(|(column, _)| names::fold(column) == typed) => {
                name.error("a median or percentile cannot be compared fight by fight").help("use `mean_rounds`")
            }
            typed if ["death", "killed"].iter().any(|word| typed.contains(word)) => {
                error.help("for deaths by one cause, write `metric = \"mean_deaths_by_poison\"` or the like under [report]")
            }
            _ => error,
        }
        };
        name.choice("metric", &choices).map_err(error)
    }
}

/// A warning, if the headline counts deaths by a cause that no cell has.
pub(crate) fn unknown_cause(study: &Study, cells: &[CellLegend]) -> Option<Error> {
    let (cause, headline) = (study.counted_cause()?, study.headline.as_ref()?);
    let known: BTreeSet<_> = cells.iter().flat_map(|cell| &cell.causes).map(|it| names::fold(it)).collect();
    let warning =
        headline.error(format!("nothing in this study kills by `{cause}`, so the headline is always 0"));
    let columns = known.iter().map(|it| Extra::of(Measure::DeathsByCause, it).column);
    (!known.contains(&cause)).then(|| warning.suggest(headline.as_text().unwrap_or_default(), columns))
}

/// Those that hold in every cell, then those that hold in some variants or at some sweep points.
fn assumptions(study: &Study, by_cell: &[Vec<String>]) -> Vec<String> {
    let (mut everywhere, mut in_places, mut swept) = (Vec::new(), Vec::new(), false);
    for phrase in super::preface::once_each(by_cell.iter().flatten()) {
        let variants = by_cell.chunks(by_cell.len() / study.variants.len()).zip(&study.variants);
        let holders: Vec<&str> = variants
            .filter(|(cells, _)| cells.iter().all(|cell| cell.contains(phrase)))
            .map(|(_, name)| name.as_str())
            .collect();
        match holders.len() {
            0 => swept = true,
            all if all == study.variants.len() => everywhere.push(phrase.clone()),
            1..=3 => in_places.push(format!("{phrase} (in {})", holders.join(", "))),
            some => in_places.push(format!("{phrase} (in {some} variants)")),
        }
    }
    everywhere
        .into_iter()
        .chain(in_places)
        .chain(swept.then(|| "other settings as swept".to_owned()))
        .collect()
}
