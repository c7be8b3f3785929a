//! `run --robust`: the scenario again under other initiative and targeting.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::FIGHTS;
use crate::estimate::Results;
use crate::input::{Error, Result};
use crate::job::Crew;
use crate::limits::ROBUST_PAIRS;
use crate::load::{Combat, Documents, Initiative, Study, Targeting};
use crate::run::{Prepared, ROOM};
use crate::tally::{Pair, Tallies};

/// A key of `[combat]`, and its value.
type Choice = (&'static str, &'static str);

pub(crate) struct Robustness {
    pub fights: u64,
    /// The first has the scenario's own settings.
    pub repeats: Vec<Repeat>,
    /// The keys that were left alone, since the scenario itself varies them.
    pub held: Vec<&'static str>,
}

/// The scenario under one setting, with every variant compared with every earlier one.
pub(crate) struct Repeat {
    pub setting: Option<Choice>,
    pub results: Results,
}

/// To be asked before the run, so that the refusal comes at once.
pub(crate) fn refuse_too_many_pairs(study: &Study) -> Result<()> {
    let pairs = study.cells.len() * (study.variants.len() - 1) / 2;
    if pairs > ROBUST_PAIRS {
        let message =
            format!("--robust would compare {pairs} pairs of cells, over the limit of {ROBUST_PAIRS}");
        return Err(Error::input(message).help("try fewer variants, or pin a sweep with --set"));
    }
    Ok(())
}

/// `trials` are those of the run that it follows.
pub(crate) async fn robust(crew: Crew, prepared: Arc<Prepared>, trials: u64) -> Result<Robustness> {
    let (study, fights) = (&prepared.study, trials.min(FIGHTS));
    let mut settings = vec![None];
    let mut held = Vec::new();
    let mut offer = |key: &'static str, others: Option<Vec<&'static str>>| match others {
        Some(others) => settings.extend(others.into_iter().map(|choice| Some((key, choice)))),
        None => held.push(key),
    };
    offer("initiative", others(study, &Initiative::CHOICES, |combat| combat.initiative));
    offer("targeting", others(study, &Targeting::CHOICES, |combat| combat.targeting));
    crew.expect(settings.len() as u64 * fights);
    let mut repeats = Vec::new();
    for setting in settings {
        let documents = prepared.documents.clone();
        let again = Arc::new(crew.ask(move |stop| prepare(documents, setting, stop)).result().await?);
        let tallies = crew.aside().tally(&again, Tallies::default(), (0..fights).into()).await?;
        if tallies.trials < fights {
            return Err(crate::job::stopped());
        }
        let mut results = again.results(&tallies);
        results
            .cells
            .iter_mut()
            .for_each(|cell| (cell.combatants, cell.curves, cell.rules) = Default::default());
        repeats.push(Repeat { setting, results });
    }
    Ok(Robustness { fights, repeats, held })
}

/// The choices that the scenario did not make, unless its cells differ in this setting.
fn others<T: PartialEq>(
    study: &Study,
    choices: &[(&'static str, T)],
    read: fn(&Combat) -> T,
) -> Option<Vec<&'static str>> {
    let own = read(&study.cells[0].combat);
    let shared = study.cells.iter().all(|cell| read(&cell.combat) == own);
    shared.then(|| choices.iter().filter(|(_, choice)| *choice != own).map(|(name, _)| *name).collect())
}

fn prepare(mut documents: Documents, setting: Option<Choice>, stop: &AtomicBool) -> Result<Prepared> {
    if let Some((key, choice)) = setting {
        documents.set("--robust", &format!("combat.{key}={choice}"))?;
    }
    let mut prepared = Prepared::within(&documents, ROOM, stop)?;
    let cells = prepared.study.cells.len();
    let points = prepared.study.points();
    let rivals =
        |cell| (cell % points..cell).step_by(points).map(move |rival| Pair { cell, rival, sweep: None });
    let all = &prepared.study.cells;
    let swept_alike = |pair: &Pair| all[pair.cell].unswept == all[pair.rival].unswept;
    prepared.pairs = (0..cells).flat_map(rivals).filter(swept_alike).collect();
    Ok(prepared)
}
