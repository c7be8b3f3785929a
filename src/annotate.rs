//! Gathers what a report tells beside the figures: the command, the rules and a sample fight.

use std::collections::BTreeSet;

use crate::estimate::{Background, Results, Sample};
use crate::load::{Cell, Documents};
use crate::run::Prepared;
use crate::tell;

const MOST_SAMPLES: usize = 12;
/// No more variants are told once this much has been, since telling is far slower than fighting.
const ENOUGH_BYTES: usize = 1 << 20;

impl Prepared {
    /// `flags` are those of `run` that change the figures. Only the reports have a use for `samples`.
    pub fn annotate(&self, results: &mut Results, documents: &Documents, flags: &[String], samples: bool) {
        let lacking =
            self.study.cells.iter().flat_map(Cell::combatants).filter(|it| !it.unsimulated.is_empty());
        let lacking: BTreeSet<_> = lacking.map(|it| (it.name.clone(), it.unsimulated.clone())).collect();
        // The trials that a stopped run has done are the first ones.
        let fights = results.planned.map(|_| results.trials);
        results.background = Background {
            command: command("run", documents, fights, flags),
            stats: tell::stats(&self.study, &self.plans.cells),
            rules: tell::rule_texts(&self.study),
            samples: if samples { self.samples(documents) } else { Vec::new() },
            unsimulated: lacking.into_iter().collect(),
        };
    }

    /// Each variant's first trial at the middle of the sweep, where the charts hold an axis too.
    fn samples(&self, documents: &Documents) -> Vec<Sample> {
        let study = &self.study;
        let middle: Vec<_> =
            study.sweeps.iter().map(|sweep| sweep.steps.len().saturating_sub(1) / 2).collect();
        let cells = study.cells.iter().zip(&self.plans.cells).filter(|(cell, _)| cell.point == middle);
        let (mut samples, mut told) = (Vec::new(), 0);
        for (cell, plan) in cells.take(MOST_SAMPLES) {
            let mut flags = vec![format!("--variant={}", study.variants[cell.variant])];
            for (path, value) in study.swept(cell) {
                flags.extend(["--set".to_owned(), format!("{}={}", path.text, value.to_toml())]);
            }
            let (telling, _) = tell::replay(plan, study.seed, 0);
            told += telling.len();
            let command = command("replay", documents, None, &flags);
            samples.push(Sample { cell: study.cell_name(cell), command, telling });
            if told > ENOUGH_BYTES {
                break;
            }
        }
        samples
    }
}

fn command(verb: &str, documents: &Documents, fights: Option<u64>, flags: &[String]) -> String {
    let mut words = vec!["hitdice".to_owned(), verb.to_owned(), documents.path.display().to_string()];
    for (flag, setting) in
        documents.overrides.iter().filter(|(flag, _)| fights.is_none() || flag != "--fights")
    {
        let value = setting.split_once('=').filter(|_| flag != "--set").map_or(&setting[..], |it| it.1);
        words.extend([flag.clone(), value.to_owned()]);
    }
    words.extend(fights.into_iter().flat_map(|fights| ["--fights".to_owned(), fights.to_string()]));
    words.iter().chain(flags).map(|word| quoted(word)).collect::<Vec<_>>().join(" ")
}

/// One word for a shell. Double quotes serve on Windows too, so they are used where they can be.
fn quoted(word: &str) -> String {
    if !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./=+:".contains(c)) {
        word.to_owned()
    } else if word.contains(['"', '$', '`', '\\', '!']) {
        format!("'{}'", word.replace('\'', r"'\''"))
    } else {
        format!("\"{word}\"")
    }
}
