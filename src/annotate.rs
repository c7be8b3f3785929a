//! Gathers what a report tells beside the figures: the command, the rules and a sample fight.

use std::collections::BTreeSet;

use crate::command::{cell_flags, command};
use crate::describe;
use crate::estimate::{Background, Results, Sample};
use crate::input::Source;
use crate::load::{CellSetup, Documents, Precision, RunSize, Study};
use crate::run::Prepared;

const MOST_SAMPLES: usize = 12;
const MOST_LINES: usize = 100_000;
/// No more variants are told once this much has been, since telling is far slower than fighting.
const ENOUGH_BYTES: usize = 1 << 20;
/// Of one file of a scenario.
const MOST_BYTES: usize = 100_000;

/// The part that needs no plan. `size` takes the place of any that the overrides give.
pub(crate) fn background(
    documents: &Documents,
    study: &Study,
    size: Option<RunSize>,
    flags: &[String],
) -> Background {
    let lacking = study.cells.iter().flat_map(CellSetup::combatants).filter(|it| !it.unsimulated.is_empty());
    let lacking: BTreeSet<_> = lacking.map(|it| (it.name.clone(), it.unsimulated.clone())).collect();
    Background {
        command: command("run", documents, size, flags),
        inputs: documents.written(study),
        files: documents.texts.iter().rev().map(|text| file(&text.source)).collect(),
        rules: describe::rule_texts(study),
        unsimulated: lacking.into_iter().collect(),
        ..Background::default()
    }
}

/// Its name has no folder, which would tell a reader of the writer's disk.
fn file(Source { name, text, .. }: &Source) -> (String, String) {
    let name = name.rsplit(['/', '\\']).next().unwrap_or(name);
    match text.len() {
        ..=MOST_BYTES => (name.to_owned(), text.clone()),
        _ => {
            let start = &text[..text.floor_char_boundary(MOST_BYTES)];
            (format!("The start of {name}, which is too long to give whole"), start.to_owned())
        }
    }
}

impl RunSize {
    /// That of the run whose whole these results are, although theirs may have been stopped. `precision` is theirs.
    pub(crate) fn of(results: &Results, precision: Option<Precision>) -> Self {
        match precision.filter(|_| results.fewest_trials() < results.trials) {
            Some(precision) => Self::Precision(Precision { max_fights: Some(results.trials), ..precision }),
            None => Self::Fights(results.trials),
        }
    }
}

impl Prepared {
    /// `size` is given if the run was not as long as it was asked to be. `flags` are the others of `run` that change
    /// the figures. Only the reports have a use for `samples`.
    pub(crate) fn background(&self, size: Option<RunSize>, flags: &[String], samples: bool) -> Background {
        Background {
            stats: describe::stats(&self.study, &self.plans),
            samples: if samples { self.samples() } else { Vec::new() },
            ..background(&self.documents, &self.study, size, flags)
        }
    }

    /// Each variant's first trial at the middle of the sweep.
    pub(crate) fn samples(&self) -> Vec<Sample> {
        let (study, middle) = (&self.study, self.study.middle_point());
        let cells = study.cells.iter().zip(0..).filter(|(cell, _)| cell.point == middle);
        let (mut samples, mut told) = (Vec::new(), 0);
        for (cell, index) in cells.take(MOST_SAMPLES) {
            let (telling, _) = describe::replay(&self.plan(index), study.seed, 0, MOST_LINES);
            told += telling.len();
            let command = command("replay", &self.documents, None, &cell_flags(study, cell));
            samples.push(Sample { cell: study.cell_name(cell), command, telling });
            if told > ENOUGH_BYTES {
                break;
            }
        }
        samples
    }
}
