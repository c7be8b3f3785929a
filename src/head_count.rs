//! For a study too lopsided to tell its variants apart, looks for a head-count that is not, by trying some.

use std::sync::atomic::AtomicBool;

use crate::command::pins;
use crate::estimate::{HeadCount, Metric, Preface, Results};
use crate::load::{CellSetup, Combatant, Documents, MONSTERS, PARTY, SIDES};
use crate::run::{Prepared, ROOM};
use crate::tally::{ROUNDS, fight_trials};

/// Each try gives each variant this many trials.
const TRIALS: u64 = 200;
/// The search gives up after this much work, counted as a run's is, or at a side this large.
const MOST_WORK: i64 = 8_000_000;
const MOST_HEADS: i32 = 200;
const MOST_VARIANTS: usize = 12;
/// A try is even enough if a variant, or their mean, lies this near a half.
const NEAR: f64 = 0.35;

impl Prepared {
    /// Adds a head-count to `results` if they call for one. A shard has no results yet, so its trial alone decides.
    pub(crate) fn suggest_head_count(&self, results: &mut Results, stop: &AtomicBool) {
        if results.planned.is_none() && (results.cells.is_empty() || results.lopsided().is_some()) {
            results.background.head_count = self.head_count(stop);
        }
    }

    /// At the middle of the sweep. The monsters' number is changed if that will do, and else the party's.
    fn head_count(&self, stop: &AtomicBool) -> Option<HeadCount> {
        let (study, metric) = (&self.study, self.outline.headline);
        let is_good = self.outline.is_good(metric).filter(|_| !self.outline.is_site())?;
        let point = study.middle_point();
        let cells: Vec<_> = study.cells.iter().filter(|cell| cell.point == point).collect();
        if !(2..=MOST_VARIANTS).contains(&cells.len()) || cells.iter().any(|cell| cell.combat.drill) {
            return None;
        }
        let mut documents = self.documents.clone();
        pins(study, cells[0]).try_for_each(|pin| documents.set("--set", &pin)).ok()?;
        let mut search = Search { documents, point, metric, is_good, stop, work: 0 };
        let as_written = search.try_out(Vec::new()).filter(|tried| !is_even(tried))?;
        let party_is_ahead = search.party_is_ahead(&as_written);
        [MONSTERS, PARTY]
            .into_iter()
            .find_map(|side| search.along(&cells, side, party_is_ahead == (side == MONSTERS)))
    }
}

fn mean(tried: &HeadCount) -> f64 {
    tried.figures.iter().sum::<f64>() / tried.figures.len() as f64
}

fn is_even(tried: &HeadCount) -> bool {
    tried.figures.iter().chain([&mean(tried)]).any(|figure| (figure - 0.5).abs() <= NEAR)
}

/// The mean of its least and its greatest number.
fn usual_count(who: &Combatant) -> i32 {
    (who.count.as_ref().map_or(1, |count| count.min) + who.most() + 1) / 2
}

struct Search<'a> {
    documents: Documents,
    point: Vec<usize>,
    metric: Metric,
    /// The party gains as the metric rises.
    is_good: bool,
    stop: &'a AtomicBool,
    work: i64,
}

impl Search<'_> {
    fn party_is_ahead(&self, tried: &HeadCount) -> bool {
        (mean(tried) > 0.5) == self.is_good
    }

    /// Doubles one side until the other is behind, or else starts from one, and then halves the doubt. The side's
    /// entries keep their proportions.
    fn along(&mut self, cells: &[&CellSetup], side: usize, grows: bool) -> Option<HeadCount> {
        let roll = |cell: &CellSetup| -> Vec<_> {
            cell.sides[side]
                .iter()
                .map(|who| (who.name.clone(), usual_count(who)))
                .filter(|it| it.1 > 0)
                .collect()
        };
        // To set a count that the variants differ in would undo what they compare.
        let entries = Some(roll(cells[0])).filter(|first| cells.iter().all(|cell| roll(cell) == *first))?;
        let largest = entries.iter().map(|it| it.1).max()?;
        let most = MOST_HEADS * largest / entries.iter().map(|it| it.1).sum::<i32>();
        let (mut few, mut many) = if grows { (largest, most + 1) } else { (0, largest) };
        let mut best: Option<HeadCount> = None;
        while many - few > 1 {
            let count = ((few + many) / 2).min(if grows { few * 2 } else { i32::MAX });
            let setting = |(name, was): &(String, i32)| {
                let name = if name.contains('.') { format!("\"{name}\"") } else { name.clone() };
                let now = ((was * count + largest / 2) / largest).max(1);
                (now != *was).then(|| format!("{}.{name}.count={now}", SIDES[side]))
            };
            let Some(tried) = self.try_out(entries.iter().filter_map(setting).collect()) else { break };
            *if self.party_is_ahead(&tried) == (side == MONSTERS) { &mut few } else { &mut many } = count;
            let lean = |tried: &HeadCount| (mean(tried) - 0.5).abs();
            if is_even(&tried) && best.as_ref().is_none_or(|best| lean(&tried) < lean(best)) {
                best = Some(tried);
            }
        }
        best
    }

    /// `None` if the scenario refuses these settings, or the search has done all the work that it may.
    fn try_out(&mut self, settings: Vec<String>) -> Option<HeadCount> {
        let mut documents = self.documents.clone();
        settings.iter().try_for_each(|setting| documents.set("--set", setting)).ok()?;
        let (prepared, mut columns) = (Prepared::within(&documents, ROOM, self.stop).ok()?, Vec::new());
        let figure = |cell: usize| {
            let (plan, mut count) = (prepared.plan(cell), 0);
            for trial in 0..TRIALS {
                (self.work < MOST_WORK).then_some(())?;
                fight_trials(&plan, prepared.study.seed, trial..trial + 1, self.stop, &mut columns, |_| {})
                    .ok()?;
                self.work += (columns[ROUNDS] + 1) * plan.creatures() as i64;
                count += columns[self.metric.index()];
            }
            Some(count as f64 / TRIALS as f64)
        };
        let figures = (0..prepared.study.cells.len()).map(figure).collect::<Option<_>>()?;
        Some(HeadCount {
            line_up: Preface::sides(&prepared.study),
            point: self.point.clone(),
            settings,
            trials: TRIALS,
            figures,
        })
    }
}
