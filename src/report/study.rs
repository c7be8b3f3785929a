//! Finds cells, differences and labels in a run's results.

use std::collections::HashMap;

use super::dimension::Dimension;
use super::words::clean;
use crate::estimate::{CellResult, Estimate, Metric, Results};

/// Results, indexed for reporting.
pub(super) struct StudyView<'a> {
    pub results: &'a Results,
    pub dimensions: Vec<Dimension>,
    /// Its charts are for a phone.
    pub narrow: bool,
    /// Every cell, by variant.
    outcomes: Vec<Vec<Outcome<'a>>>,
    /// Each sweep point's place in `outcomes`, by variant.
    places: Vec<HashMap<&'a [usize], usize>>,
}

/// A cell and its headline figures, which a drill may lack.
#[derive(Clone, Copy)]
pub(super) struct Outcome<'a> {
    pub cell: &'a CellResult,
    pub headline: Option<Estimate>,
    pub effect: Option<Contrast>,
}

/// How a cell's headline stands against the baseline variant at the same point.
#[derive(Clone, Copy)]
pub(super) struct Contrast {
    pub difference: Estimate,
    pub identical: bool,
}

impl CellResult {
    /// Nobody is hurt in a drill, so only what it costs and the user's own measures mean anything.
    fn tells_of(&self, results: &Results, metric: Metric) -> bool {
        !self.drill || results.extra(metric).is_some_and(|it| it.signed || it.column == "mean_gold_per_fight")
    }

    pub(super) fn figure(&self, results: &Results, metric: Metric) -> Option<Estimate> {
        self.metrics.get(metric.index()).copied().filter(|_| self.tells_of(results, metric))
    }
}

impl<'a> StudyView<'a> {
    pub fn new(results: &'a Results) -> Self {
        let metric = results.headline.index();
        let headline = |cell: &CellResult| cell.figure(results, results.headline);
        let against_baseline = results.comparisons.iter().filter(|comparison| comparison.axis.is_none());
        let effects: HashMap<usize, Contrast> = against_baseline
            .filter_map(|comparison| {
                headline(results.cells.get(comparison.cell)?)
                    .and(headline(results.cells.get(comparison.rival)?))?;
                let effect = Contrast {
                    difference: *comparison.differences.get(metric)?,
                    identical: comparison.identical,
                };
                let [own, rival] = [comparison.cell, comparison.rival].map(|it| &results.cells[it].unswept);
                (comparison.cell != comparison.rival && own == rival).then_some((comparison.cell, effect))
            })
            .collect();
        let mut outcomes = vec![Vec::new(); results.variants.len()];
        let mut places = vec![HashMap::new(); results.variants.len()];
        for (index, cell) in results.cells.iter().enumerate() {
            if let Some(list) = outcomes.get_mut(cell.variant) {
                places[cell.variant].insert(cell.point.as_slice(), list.len());
                list.push(Outcome { cell, headline: headline(cell), effect: effects.get(&index).copied() });
            }
        }
        let dimensions = results.axes.iter().map(|axis| Dimension::new(axis, None)).collect();
        Self { results, dimensions, narrow: false, outcomes, places }
    }

    pub fn narrow(results: &'a Results) -> Self {
        Self { narrow: true, ..Self::new(results) }
    }

    pub fn name(&self, variant: usize) -> String {
        let name = self.results.variants.get(variant).map(|name| clean(name)).unwrap_or_default();
        let cells = || self.outcomes(variant).iter().map(|outcome| outcome.cell);
        let is_missed =
            |axis: &usize| cells().next().is_some() && cells().all(|it| it.unswept.contains(axis));
        let missed: Vec<_> = (0..self.dimensions.len()).filter(is_missed).collect();
        match missed.len() {
            0 => name,
            all if all == self.dimensions.len() => format!("{name} (not swept)"),
            _ => {
                let labels: Vec<_> =
                    missed.iter().map(|axis| self.dimensions[*axis].label.as_str()).collect();
                format!("{name} (no {})", labels.join(" or "))
            }
        }
    }

    /// The title of a variant's panel in a chart. A lone variant needs none.
    pub fn panel_title(&self, variant: usize) -> String {
        if self.results.variants.len() > 1 { self.name(variant) } else { String::new() }
    }

    pub fn outcomes(&self, variant: usize) -> &[Outcome<'a>] {
        self.outcomes.get(variant).map_or(&[], Vec::as_slice)
    }

    pub fn at(&self, variant: usize, point: &[usize]) -> Option<&Outcome<'a>> {
        self.outcomes(variant).get(*self.places.get(variant)?.get(point)?)
    }

    /// The variants with a cell that passes `test`.
    pub fn variants_with(&self, test: impl Fn(&Outcome) -> bool) -> Vec<usize> {
        (0..self.outcomes.len()).filter(|&variant| self.outcomes(variant).iter().any(&test)).collect()
    }

    /// The variants with a headline figure somewhere.
    pub fn fought(&self) -> Vec<usize> {
        self.variants_with(|outcome| outcome.headline.is_some())
    }

    /// The axes with more than one step: `--set` may have pinned the others.
    pub fn moving_axes(&self) -> Vec<usize> {
        (0..self.dimensions.len()).filter(|&axis| self.dimensions[axis].steps.len() > 1).collect()
    }
}

/// At most `most` evenly spread indices below `count`, from the first to the last.
pub(super) fn spread(count: usize, most: usize) -> Vec<usize> {
    let shown = count.min(most);
    (0..shown).map(|index| index * (count - 1) / (shown - 1).max(1)).collect()
}

/// The items with the least and the greatest `key`; the earliest of any that tie.
pub(super) fn extremes<T>(items: &[T], key: impl Fn(&T) -> f64) -> Option<(&T, &T)> {
    let order = |a: &&T, b: &&T| key(a).total_cmp(&key(b));
    Some((items.iter().min_by(order)?, items.iter().rev().max_by(order)?))
}

/// The items without repeats, in the order first seen.
pub(super) fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = Vec::new();
    for item in items {
        if !seen.contains(&item) {
            seen.push(item);
        }
    }
    seen
}
