//! Charts of the party's deaths: how many, and of what.

use plotters::style::RGBColor;

use super::Chart;
use super::columns::{self, Stack};
use super::page::{self, Swatch};
use super::rows::{self, ChartRow, MOST_ROWS, RowSection};
use super::scale::{AxisUnit, Ruler, Scale};
use super::slice::Slice;
use super::theme::{self, MOST_SERIES};
use crate::estimate::{CellResult, FEWEST, Metric};
use crate::report::study::{StudyView, distinct};
use crate::report::{number, words};

const MOST_PARTS: usize = 8;

/// A measure split into parts that add up to it.
struct Breakdown<'a> {
    name: &'static str,
    subject: String,
    total: Metric,
    heading: &'static str,
    parts: Vec<(String, RGBColor)>,
    /// The size of a part in a cell.
    size: &'a dyn Fn(&CellResult, usize) -> f64,
}

pub(super) fn charts(study: &StudyView) -> Vec<Chart> {
    let cells: Vec<_> = study.results.cells.iter().filter(|cell| !cell.drill).collect();
    by_count(study, &cells).into_iter().chain(by_cause(study, &cells)).collect()
}

fn by_count(study: &StudyView, cells: &[&CellResult]) -> Option<Chart> {
    let most = cells.iter().filter_map(|cell| cell.death_counts.iter().rposition(|&share| share > 0.0)).max();
    // If no more than one ever dies, the chart by cause says it all.
    let most = most.filter(|&most| most > 1)?;
    let width = most.div_ceil(MOST_PARTS);
    let count = most.div_ceil(width);
    let part = |part: usize| {
        let ends = distinct([part * width + 1, most.min((part + 1) * width)].map(|end| end.to_string()));
        (ends.join(" to "), theme::ranked(theme::EMBERS, part, count))
    };
    let breakdown = Breakdown {
        name: "deaths-by-count",
        subject: format!(
            "share of {} in which some of the party die, by how many",
            words::trials(study.results)
        ),
        total: Metric::AnyDeath,
        heading: "deaths",
        parts: (0..count).map(part).collect(),
        size: &|cell, part| cell.death_counts.iter().skip(part * width + 1).take(width).sum(),
    };
    breakdown.chart(study)
}

/// The party's mean deaths from each cause, an entry at a time.
fn tolls(cell: &CellResult) -> impl Iterator<Item = (&str, f64)> {
    let party = cell.combatants.iter().filter(|entry| entry.side == "party" && !entry.summoned);
    party.flat_map(|entry| {
        entry.deaths_by_cause.iter().map(|(cause, rate)| (cause.as_str(), rate * entry.count))
    })
}

fn by_cause(study: &StudyView, cells: &[&CellResult]) -> Option<Chart> {
    let mut causes =
        distinct(cells.iter().flat_map(|cell| tolls(cell)).filter(|toll| toll.1 > 0.0).map(|it| it.0));
    // The headline's cause goes at the foot of each bar, where it can be read off the axis.
    let headline = study.results.column(study.results.headline).strip_prefix("mean_deaths_by_");
    causes.sort_by_key(|cause| headline != Some(&cause.replace('-', "_")));
    let last = MOST_PARTS - 1;
    let part_of = |cause: &str| causes.iter().position(|known| *known == cause).map(|part| part.min(last));
    let part = |(part, cause): (usize, &&str)| {
        let label = if part == last && causes.len() > MOST_PARTS { "others" } else { cause };
        (label.replace('-', " "), theme::distinct(part))
    };
    let split = if let [only] = causes[..] { format!("all from {only}") } else { "by cause".into() };
    let breakdown = Breakdown {
        name: "deaths-by-cause",
        subject: format!("{}, {split}", words::metric(study.results, Metric::Deaths)),
        total: Metric::Deaths,
        heading: "cause",
        parts: causes.iter().enumerate().take(MOST_PARTS).map(part).collect(),
        size: &|cell, part| tolls(cell).filter(|it| part_of(it.0) == Some(part)).map(|it| it.1).sum(),
    };
    breakdown.chart(study)
}

impl Breakdown<'_> {
    fn stack(&self, study: &StudyView, variant: usize, point: &[usize]) -> Option<Stack> {
        let cell = Some(study.at(variant, point)?.cell).filter(|cell| !cell.drill)?;
        let parts = self.parts.iter().enumerate().map(|(part, &(_, color))| ((self.size)(cell, part), color));
        Some(Stack { parts: parts.collect(), total: *cell.metrics.get(self.total.index())? })
    }

    /// A bar for each variant, or along an axis of words a section of bars for each.
    fn sections(&self, study: &StudyView, slice: &mut Slice) -> Vec<RowSection> {
        let row = |label: String, variant, point: Vec<usize>| {
            let stack = self.stack(study, variant, &point)?;
            let figure = vec![number::in_full(self.total, stack.total)];
            Some(vec![ChartRow { label, stack, dot: None, figure }])
        };
        let Some(&axis) = slice.free.first() else {
            let variants = slice.first(study.fought(), MOST_ROWS, "variants").into_iter();
            return vec![(
                String::new(),
                variants.filter_map(|it| row(study.name(it), it, slice.point(&[]))).collect(),
            )];
        };
        let variants = slice.first(study.fought(), MOST_SERIES / 2, "variants");
        let totals = |slice: &Slice, step| {
            variants
                .iter()
                .filter_map(|&it| Some(self.stack(study, it, &slice.point(&[step]))?.total.value))
                .collect()
        };
        let steps = slice.ranked(2 * MOST_ROWS / variants.len(), totals);
        let section = |&variant: &usize| {
            let row = |step: &Option<usize>| match *step {
                Some(step) => row(study.dimensions[axis].step(step).into(), variant, slice.point(&[step])),
                None => Some(vec![ChartRow::gap()]),
            };
            (study.panel_title(variant), steps.iter().filter_map(row).collect())
        };
        variants.iter().map(section).collect()
    }

    fn chart(&self, study: &StudyView) -> Option<Chart> {
        if self.parts.is_empty() || study.fought().is_empty() {
            return None;
        }
        let mut slice = Slice::new(study, &study.dimensions, 1);
        let mut canvas = page::start(study, &slice.title(&self.subject));
        let keys: Vec<_> =
            self.parts.iter().map(|(label, color)| (label.clone(), Swatch::Block(*color))).collect();
        if keys.len() > 1 {
            page::legend(&mut canvas, self.heading, &keys);
        }
        let (label, unit) = (words::metric(study.results, self.total), AxisUnit::of(self.total));

        if let Some(&axis) = slice.free.first().filter(|&&axis| !study.dimensions[axis].is_words()) {
            let steps = slice.steps(axis, 30);
            let variants = slice.first(study.fought(), MOST_SERIES, "variants");
            let panel = |&variant: &usize| {
                (
                    study.panel_title(variant),
                    steps.iter().map(|&step| self.stack(study, variant, &slice.point(&[step]))).collect(),
                )
            };
            let panels: Vec<(_, Vec<_>)> = variants.iter().map(panel).collect();
            let totals = panels.iter().flat_map(|(_, stacks)| stacks).flatten().map(|stack| stack.total);
            let x = Ruler::slots(&study.dimensions[axis], &steps);
            columns::draw(&mut canvas, &panels, &x, &Scale::around(&label, unit, totals));
        } else {
            let sections = self.sections(study, &mut slice);
            let totals = sections.iter().flat_map(|(_, rows)| rows).flatten().map(|row| row.stack.total);
            rows::draw_sections(&mut canvas, &sections, &Scale::around(&label, unit, totals));
        }
        if self.total.is_rate() || study.results.trials >= FEWEST {
            slice.notes.push("The black mark is the interval of the whole bar.".into());
        }
        Some(page::close(canvas, study.results, self.name, &slice.notes))
    }
}
