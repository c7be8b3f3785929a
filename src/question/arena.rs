//! The fights of the questions that go through the bestiary. Everyone is read once, and then paired off as asked.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;
use std::sync::atomic::AtomicBool;

use super::PIECE;
use super::staging::whole;
use crate::assemble::{Planned, Planner, cautions};
use crate::fight::Ledger;
use crate::input::{Error, Result, names};
use crate::load::{CellSetup, Combatant, Formula, Listed, MONSTERS, PARTY, Study};
use crate::parallel;
use crate::plan::Plan;
use crate::tally::{Mishap, fight_trials};

pub(crate) struct Arena {
    pub monsters: Vec<Listed>,
    /// For each level from 1, a cell for each rule set, with one party and one of every monster.
    levels: Vec<Study>,
    planner: Planner,
}

/// Who fights whom.
#[derive(Clone, Copy)]
pub(super) struct Pairing<'a> {
    pub monster: usize,
    pub set: usize,
    pub level: usize,
    /// Of whole parties, and of monsters. Only a party with one of each entry can be more than one.
    pub counts: [usize; 2],
    /// Another level, and the entries of the party that are of it.
    pub promoted: Option<(usize, &'a [usize])>,
}

impl Pairing<'_> {
    pub fn duel(monster: usize, set: usize, level: usize) -> Self {
        Self { monster, set, level, counts: [1, 1], promoted: None }
    }
}

pub(super) fn is_single(who: &Combatant) -> bool {
    who.count.as_ref().is_none_or(|count| count.constant() == Some(1))
}

/// Whether its cells are still single fights with one of each monster, which an override may have undone.
pub(super) fn leaves_the_fights(study: &Study, monsters: &[Listed]) -> bool {
    // Its name is among its tags, and so is its kind's.
    let is_listed = |(who, listed): (&Combatant, &Listed)| {
        let is_kind = |tag: &&String| names::spelled(tag, [listed.name.as_str()].into_iter()).is_some();
        is_single(who) && who.tags.iter().filter(is_kind).count() > usize::from(who.name == listed.name)
    };
    let fits = |cell: &CellSetup| {
        cell.sides[MONSTERS].len() == monsters.len()
            && cell.sides[MONSTERS].iter().zip(monsters).all(is_listed)
            && cell.series.is_none()
            && !cell.combat.drill
    };
    study.sweeps.is_empty() && study.metrics.is_empty() && study.cells.iter().all(fits)
}

impl Arena {
    pub(super) fn new(monsters: Vec<Listed>, levels: Vec<Study>) -> Result<Self> {
        let mut planner = Planner::new(&levels[0])?;
        levels[1..].iter().for_each(|study| planner.learn(study));
        Ok(Self { monsters, levels, planner })
    }

    pub fn top_level(&self) -> usize {
        self.levels.len()
    }

    pub fn rule_sets(&self) -> &[String] {
        &self.levels[0].variants
    }

    pub fn seed(&self) -> u64 {
        self.levels[0].seed
    }

    pub fn cell(&self, set: usize, level: usize) -> &CellSetup {
        &self.levels[level - 1].cells[set]
    }

    pub fn monster(&self, monster: usize, set: usize) -> &Combatant {
        &self.cell(set, 1).sides[MONSTERS][monster]
    }

    pub(super) fn plan(&self, pairing: Pairing<'_>) -> Result<Planned> {
        self.planner.plan(&self.paired(pairing)?)
    }

    fn paired(&self, Pairing { monster, set, level, counts, promoted }: Pairing<'_>) -> Result<CellSetup> {
        let mut cell = self.cell(set, level).clone();
        cell.sides[MONSTERS] = vec![cell.sides[MONSTERS][monster].clone()].into();
        promoted.iter().for_each(|(level, entries)| cell.swap_in(self.cell(set, *level), entries));
        for (side, count) in cell.sides.iter_mut().zip(counts).filter(|(_, count)| *count > 1) {
            let count = Formula::read(&whole(count))?;
            side.iter_mut().for_each(|who| who.count = Some(count.clone()));
        }
        let borne = || cell.sides.iter().flatten().flat_map(|who| &who.rules);
        cell.summons.retain(|summons| borne().any(|applied| applied.rule.name == summons.rule));
        Ok(cell)
    }

    /// Fights trials of a pairing's plan. `each` sees every one's ledger.
    pub(super) fn fight(
        &self,
        (pairing, plan): (Pairing<'_>, &Plan),
        seed: u64,
        trials: Range<u64>,
        stop: &AtomicBool,
        mut each: impl FnMut(&Ledger),
    ) -> Result<()> {
        let blame = |Mishap { error, .. }| {
            let Pairing { monster, set, level, counts: [parties, monsters], .. } = pairing;
            let members: i32 = self.cell(set, level).sides[PARTY].iter().map(Combatant::most).sum();
            let (name, characters) = (&self.monsters[monster].name, parties * members as usize);
            error.help(format!("it happened with {monsters} of {name} against {characters} of level {level}"))
        };
        let mut columns = Vec::new();
        for start in trials.clone().step_by(PIECE as usize) {
            let piece = start..trials.end.min(start + PIECE);
            fight_trials(plan, seed, piece, stop, &mut columns, &mut each).map_err(blame)?;
        }
        Ok(())
    }

    /// `earlier`, and the warnings of a duel with every monster. So a slip in any rule is found before the long wait.
    pub(super) fn warnings(&self, earlier: &[Error]) -> Result<Vec<String>> {
        let (study, sets) = (&self.levels[0], self.rule_sets().len());
        let duel = |index: usize| {
            let cell = self.paired(Pairing::duel(index / sets, index % sets, 1))?;
            let Planned { plan, tested, .. } = self.planner.plan(&cell)?;
            Ok((tested, cautions(&cell, &plan)))
        };
        let duels: Vec<Result<_>> = parallel::map(0..self.monsters.len() * sets, duel);
        let (tested, cautions): (Vec<_>, Vec<_>) = duels.into_iter().collect::<Result<_>>()?;
        let tested: BTreeSet<_> = tested.concat().into_iter().collect();
        let stray = Planner::warnings(study, &tested)?;
        let own = study.cells.iter().flat_map(CellSetup::combatants).flat_map(|who| &who.warnings);
        let all =
            earlier.iter().chain(&study.warnings).chain(own).chain(&stray).chain(cautions.iter().flatten());
        let mut seen = HashSet::new();
        Ok(all.filter(|warning| seen.insert(warning.identity())).map(Error::as_warning).collect())
    }
}
