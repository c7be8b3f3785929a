//! Which cells are compared trial by trial.

use crate::load::Study;

/// A cell, and the earlier one that it is compared with.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Pair {
    pub cell: usize,
    pub rival: usize,
    /// `None` against the baseline variant; else the sweep whose previous step is the rival.
    pub sweep: Option<usize>,
}

pub(crate) fn pairs(study: &Study) -> Vec<Pair> {
    let points = study.cells.len() / study.variants.len();
    let mut pairs = Vec::new();
    for (index, cell) in study.cells.iter().enumerate() {
        pairs.extend((cell.variant > 0).then_some(Pair { cell: index, rival: index % points, sweep: None }));
        for sweep in (0..study.sweeps.len()).filter(|sweep| cell.point[*sweep] > 0) {
            let stride: usize = study.sweeps[sweep + 1..].iter().map(|later| later.steps.len()).product();
            pairs.push(Pair { cell: index, rival: index - stride, sweep: Some(sweep) });
        }
    }
    pairs
}

/// For each cell, the last that needs its trials, or else itself. A cell has the trials of its twin.
pub(super) fn last_uses(twins: &[usize], pairs: &[Pair]) -> Vec<usize> {
    let mut last: Vec<usize> = (0..twins.len()).collect();
    for pair in pairs {
        [pair.cell, pair.rival].into_iter().for_each(|used| last[twins[used]] = pair.cell);
    }
    last
}

/// The most cells whose trials must be remembered at once, as the cells are fought in order.
pub(crate) fn most_remembered(twins: &[usize], pairs: &[Pair]) -> usize {
    let mut forgotten = vec![0; twins.len()];
    last_uses(twins, pairs).into_iter().for_each(|last| forgotten[last] += 1);
    let held =
        forgotten.into_iter().scan(0, |held, gone| Some(std::mem::replace(held, *held + 1 - gone) + 1));
    held.max().unwrap_or(1)
}
