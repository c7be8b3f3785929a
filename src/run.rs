//! A scenario made ready to fight: any stretch of its trials, and the results that their tallies make.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::assemble::{Plans, check_rules};
use crate::command::{cell_flags, command};
use crate::estimate::{CellLegend, Intervals, Legend, Results, unknown_cause};
use crate::input::{Error, Result};
use crate::load::{Documents, MONSTERS, PARTY, Study};
use crate::plan::Plan;
use crate::tally::{Mishap, Pair, ROUNDS, Tallier, Tallies, most_remembered, pairs, refuse_long_curves};

const DEFAULT_FIGHTS: u64 = 1_000_000;
/// Each is dozens of fights.
const DEFAULT_EXPEDITIONS: u64 = 10_000;
/// The bytes of plans that a job keeps.
pub(crate) const ROOM: usize = 80 << 20;
/// A stretch has about this much work, and this much for each cell if that is more. The unit is one combatant's
/// round, which takes from 10 to 200 nanoseconds.
const WORK: u64 = 250_000;
const WORK_A_CELL: u64 = 20_000;
/// The length of a fight until it is known: a long one, so that the first results come soon.
const GUESSED_ROUNDS: u64 = 100;
/// A stretch holds at most this many measures at once, and for the cache's sake at most this many trials.
const HELD: usize = 1 << 21;
const LONGEST: usize = 4_000;

/// Some trials of a run.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Trials {
    /// They count from 0 here, and from 1 wherever users see them.
    pub range: Range<u64>,
    /// Which sweep points have them, if not all do.
    pub(crate) points: Option<Vec<bool>>,
}

impl From<Range<u64>> for Trials {
    fn from(range: Range<u64>) -> Self {
        Self { range, points: None }
    }
}

/// A scenario that has been read, checked and planned.
pub struct Prepared {
    pub(crate) documents: Documents,
    pub(crate) study: Study,
    pub(crate) plans: Plans,
    legends: Vec<CellLegend>,
    pub(crate) pairs: Vec<Pair>,
    /// Its results before any fight, with the warnings so far.
    pub(crate) outline: Results,
}

impl Prepared {
    pub(crate) fn new(documents: &Documents) -> Result<Self> {
        Self::within(documents, ROOM, &AtomicBool::new(false))
    }

    /// `room` is for its plans. With less it runs more slowly, to the same results.
    pub(crate) fn within(documents: &Documents, room: usize, stop: &AtomicBool) -> Result<Self> {
        let (study, errors) = Study::read(documents);
        errors.finish().map_err(|error| error.and(check_rules(&study, documents.words())))?;
        let (mut plans, legends) = Plans::new(&study, room, stop, CellLegend::new)?;
        plans.warnings.extend(unknown_cause(&study, &legends));
        Ok(Self {
            documents: documents.clone(),
            pairs: pairs(&study),
            outline: Results::outline(&study, &plans)?,
            study,
            plans,
            legends,
        })
    }

    pub(crate) fn plan(&self, cell: usize) -> Arc<Plan> {
        self.plans.get(&self.study, cell)
    }

    /// The trials in each cell, for a scenario that does not say.
    pub(crate) fn usual_fights(&self) -> u64 {
        if self.outline.is_site() { DEFAULT_EXPEDITIONS } else { DEFAULT_FIGHTS }
    }

    /// How many trials make a stretch, judging by the tallies so far. Work is counted, since there is no clock.
    pub(crate) fn pace(&self, so_far: &Tallies, points: Option<&[bool]>) -> u64 {
        let cells = &self.study.cells;
        let fought = self.sources(points).into_iter().enumerate().filter(|(index, it)| *it == Some(*index));
        let work = fought.map(|(index, _)| {
            let cell = &cells[index];
            let [party, monsters] =
                [PARTY, MONSTERS].map(|side| cell.sides[side].iter().map(|who| who.most()).sum::<i32>());
            let outings = cell.series.as_ref().map(|series| series.outings as u64);
            let rounds = so_far.cells.get(index).map(|it| it.measures[ROUNDS].sum as u64 / it.trials + 1);
            // A series meets its monsters a few at a time.
            let present = party + outings.map_or(monsters, |_| party);
            rounds.unwrap_or(GUESSED_ROUNDS * outings.unwrap_or(1)) * present as u64
        });
        let held = most_remembered(&self.plans.twins, &self.pairs) * self.outline.metrics().len();
        // Making a plan again takes about a quarter of a unit for each byte, and is to be a small part of a stretch.
        let wanted = WORK.max(WORK_A_CELL * cells.len() as u64) + self.plans.dropped as u64;
        (wanted / work.sum::<u64>().max(1)).min((HELD / held).min(LONGEST) as u64).max(1)
    }

    /// For each cell at these sweep points, the first of them with the same plan.
    fn sources(&self, points: Option<&[bool]>) -> Vec<Option<usize>> {
        let mut first = vec![None; self.plans.twins.len()];
        let is_wanted = |cell: usize| points.is_none_or(|points| points[cell % points.len()]);
        let twins = self.plans.twins.iter().enumerate();
        twins.map(|(cell, twin)| is_wanted(cell).then(|| *first[*twin].get_or_insert(cell))).collect()
    }

    /// Fights a stretch of trials. A range stands for those of every cell.
    pub fn fight(&self, trials: impl Into<Trials>, stop: &AtomicBool) -> Result<Tallies> {
        let Trials { range: mut trials, points } = trials.into();
        let (sources, measures) = (self.sources(points.as_deref()), self.outline.metrics().len());
        let twins: Vec<_> = sources.iter().enumerate().map(|(cell, source)| source.unwrap_or(cell)).collect();
        let (mut tallier, mut first) = (Tallier::new(&twins, &self.pairs, measures), None);
        for (cell, source) in sources.into_iter().enumerate() {
            // After a fault, all that matters is whether another cell has one in an earlier trial.
            if first.is_some() {
                tallier = Tallier::new(&[0], &[], measures);
            }
            let fought = match source {
                Some(twin) if twin == cell => {
                    tallier.fight_cell(&self.plan(cell), self.study.seed, trials.clone(), stop)
                }
                Some(twin) if first.is_none() => {
                    tallier.copy_cell(twin);
                    Ok(())
                }
                _ => {
                    tallier.skip_cell();
                    Ok(())
                }
            };
            if let Err(mishap) = fought {
                trials.end = mishap.trial;
                first = Some(self.blame(mishap, cell));
                if trials.is_empty() {
                    break;
                }
            }
            refuse_long_curves(tallier.curve_steps)?;
        }
        first.map_or(Ok(tallier.tallies), Err)
    }

    pub(crate) fn blame(&self, Mishap { trial, error }: Mishap, cell: usize) -> Error {
        let mut flags = cell_flags(&self.study, &self.study.cells[cell]);
        flags.extend(["--fight".to_owned(), (trial + 1).to_string()]);
        error.help(format!("to see it happen: {}", command("replay", &self.documents, None, &flags)))
    }

    pub(crate) fn legend(&self) -> Legend {
        Legend::new(&self.study, self.legends.clone(), self.pairs.clone())
    }

    pub(crate) fn results(&self, tallies: &Tallies) -> Results {
        let mut results = self.outline.clone();
        results.fill(&self.legend(), tallies, Intervals::new);
        results
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plans_that_are_made_again_fight_as_those_that_are_kept() {
        // Only the last variant can ruin gear, whose lives are then counted in all.
        let text = "party = [{ class = 'fighter' }, { class = 'cleric' }]
            monsters = [{ kind = 'orc' }]
            variant = [{ name = 'book' }, { name = 'wear', rules.wear = true }]
            sweep = { 'party.*.level' = [1, 4], 'monsters.Orc.count' = [2, 5] }";
        let documents = Documents::from_text("test", text).unwrap();
        let [kept, made_again] =
            [ROOM, 0].map(|room| Prepared::within(&documents, room, &false.into()).unwrap());
        assert!(kept.plans.dropped == 0 && made_again.plans.dropped > 0);
        assert_eq!(
            kept.fight(0..50, &false.into()).unwrap(),
            made_again.fight(0..50, &false.into()).unwrap()
        );
    }

    #[test]
    fn cells_with_one_plan_are_fought_once_to_the_same_tallies() {
        let text = "party = [{ name = 'A', hd = 2, move = 12, weapon = 'spear' }]
            monsters = [{ name = 'B', hd = 2, move = 9, weapon = 'spear' }]
            variant = [{ name = 'book' }, { name = 'dodge', rules.move-dodge = true }]
            sweep = { 'rules.move-dodge.cap' = [2, 3, 4], 'combat.max_rounds' = [2, 3] }";
        let documents = Documents::from_text("test", text).unwrap();
        let [once, each] = [ROOM, 0].map(|room| Prepared::within(&documents, room, &false.into()).unwrap());
        // The cap is nothing to the book, and a lead of 3 is all that there is to cap.
        assert_eq!(once.plans.twins, [0, 1, 0, 1, 0, 1, 6, 7, 8, 9, 8, 9]);
        assert_eq!(each.plans.twins, Vec::from_iter(0..12));
        for points in [None, Some(vec![false, true, true, false, true, true])] {
            let trials = Trials { range: 0..50, points };
            let [once, each] = [&once, &each].map(|it| it.fight(trials.clone(), &false.into()).unwrap());
            assert_eq!(once, each);
        }
    }

    #[test]
    fn cells_that_differ_in_move_or_an_ability_are_one_only_if_nothing_reads_it() {
        let twins = |sweep: &str, more: &str| {
            let text = format!(
                "party = [{{ name = 'A', class = 'fighter', count = 2 }}, {{ name = 'C', class = 'fighter', count = '1d2' }}]
                 monsters = [{{ name = 'B', hd = 2, weapon = 'spear' }}]
                 rules.encumbrance = false
                 sweep.'party.A.{sweep}' = [10, 11]
                 {more}"
            );
            let documents = Documents::from_text("test", &text).unwrap();
            let [once, each] =
                [ROOM, 0].map(|room| Prepared::within(&documents, room, &false.into()).unwrap());
            let [few, all] = [&once, &each].map(|it| it.fight(0..200, &false.into()).unwrap());
            assert_eq!(few, all, "{text}");
            once.plans.twins
        };
        for (key, stat) in [("move", "move"), ("abilities.cha", "cha")] {
            assert_eq!(twins(key, ""), [0, 0]);
            let rule =
                |handler: &str| format!("rules.mine = true\ndefine.mine = {{ about = 'x', {handler} }}");
            for more in [
                format!("metrics.pace = 'total(all_party, it.{stat})'"),
                format!("combat.retreat_at = 'any(party where it.{stat} == 11)'"),
                format!(
                    "variant = [{{ name = 'late', monsters.B.arrives = 'any(party where it.{stat} == 11)' }}]"
                ),
                format!(
                    "variant = [{{ name = 'picky', monsters.B.tactics = ['attack where it.{stat} == 11'] }}]"
                ),
                rule(&format!("on_attack = 'to_hit += first(party).{stat}'")),
                rule(&format!("on_hit = 'defender.{stat} = 10'")),
            ] {
                assert_eq!(twins(key, &more), [0, 1], "{more}");
            }
        }
    }
}
