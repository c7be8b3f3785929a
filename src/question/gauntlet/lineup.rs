//! Every variant's party at every level, and the levels at which each can be compared with the rival.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::Gauntlet;
use super::entrants::{SetAside, stage};
use crate::estimate::Estimate;
use crate::input::{Error, Result};
use crate::load::{Combatant, Documents, PARTY, RunSize, Study};
use crate::question::arena::{Arena, Pairing, leaves_the_fights};
use crate::{limits, parallel};

const USUAL_LEVELS: RangeInclusive<usize> = 1..=10;
/// How far above the last level the rival is tried.
const REACH: usize = 10;
/// The fights of one match-up are these, shared among the challengers, but no fewer than `FEWEST`.
const FIGHTS: u64 = 400;
const FEWEST: u64 = 100;
const MOST_FIGHTS: u64 = 100_000;

pub(crate) struct Lineup {
    pub arena: Arena,
    /// The rival first.
    pub entrants: Vec<Entrant>,
    /// The levels that were asked for. The party's level is that of the rival's lowest character, and the others keep
    /// their distance from it. `None` if the rival has no levels to gain.
    pub levels: Option<RangeInclusive<usize>>,
    /// The parties as they were written.
    pub written: Study,
    pub fights: u64,
    pub aside: SetAside,
    pub warnings: Vec<String>,
}

pub(crate) struct Entrant {
    pub set: usize,
    pub levels: RangeInclusive<usize>,
    /// The entries of the rival's party whose level is the measure, and the highest that they are tried at.
    pub measured: Vec<usize>,
    pub top: usize,
    /// Its class and the rival's, if it has one in place of the other.
    pub classes: Option<[String; 2]>,
    /// What a rule keeps one of its party from using: a phrase, whether melee is the cause, and the levels.
    pub barred: BTreeMap<(String, bool), Vec<usize>>,
}

impl Lineup {
    pub(super) fn new(mut documents: Documents, asked: &Gauntlet) -> Result<Self> {
        let (monsters, aside) = stage(&mut documents, asked)?;
        let written = Study::new(&documents)?;
        if !leaves_the_fights(&written, &monsters) {
            return Err(Error::input(
                "`gauntlet` chooses the monsters and their numbers itself, for single fights",
            )
            .help("leave out any override of those, and any sweep, metric, series or drill"));
        }
        let fights = match written.size {
            Some(RunSize::Precision(_)) => {
                return Err(Error::input("a gauntlet takes no precision")
                    .help("for narrower intervals, raise --fights"));
            }
            Some(RunSize::Fights(fights)) => fights,
            None => (FIGHTS / (written.cells.len() as u64 - 1)).max(FEWEST),
        };
        if !(FEWEST..=MOST_FIGHTS).contains(&fights) {
            return Err(Error::input(format!(
                "--fights for a gauntlet must be from {FEWEST} to {MOST_FIGHTS}"
            ))
            .help("it counts the fights with each monster at each level"));
        }
        let rival = &written.cells[0].sides[PARTY];
        let base = climbers(rival).iter().map(|entry| rival[*entry].stat("level")).min();
        if base.is_none() && asked.levels.is_some() {
            return Err(Error::input("--levels needs a party with levels to gain, and this one has none"));
        }
        let levels = base.map(|_| asked.levels.clone().unwrap_or(USUAL_LEVELS));
        let entrant = |set| Entrant::new(&written, set, base.zip(levels.clone()));
        let mut entrants = (0..written.cells.len()).map(entrant).collect::<Result<Vec<_>>>()?;
        // The written level is among them, since tactics may name a spell that lower levels lack.
        let highest = entrants.iter().map(|entrant| entrant.top).fold(base.unwrap_or(1) as usize, usize::max);
        if highest * entrants.len() * monsters.len() > limits::STAT_LINES {
            let message =
                format!("the levels, variants and monsters make over {} stat lines", limits::STAT_LINES);
            return Err(Error::input(message).help("choose some with --levels, --variant or --monster"));
        }
        let at_level = |level: usize| {
            let mut documents = documents.clone();
            documents.level_shift = base.map_or(0, |base| level as i32 - base);
            Study::new(&documents)
        };
        let arena = Arena::new(
            monsters,
            parallel::map(1..highest + 1, at_level).into_iter().collect::<Result<_>>()?,
        )?;
        let warnings = arena.warnings(&aside.warnings)?;
        for Entrant { set, levels, barred, .. } in &mut entrants {
            for level in levels.clone() {
                let party = &arena.cell(*set, level).sides[PARTY];
                let all = arena.plan(Pairing::duel(0, *set, level))?.barred;
                for own in all.iter().filter(|it| party.iter().any(|who| who.name == it.who)) {
                    barred.entry((own.assumption(), own.by_melee)).or_default().push(level);
                }
            }
        }
        entrants.iter_mut().flat_map(|entrant| entrant.barred.values_mut()).for_each(Vec::dedup);
        Ok(Self { arena, entrants, levels, written, fights, aside, warnings })
    }

    /// The XP that a variant's measured characters need for each level from 1, as far as their class says.
    pub fn xp_table(&self, entrant: &Entrant, set: usize) -> Vec<f64> {
        let party = |level| &self.arena.cell(set, level).sides[PARTY];
        let next = |level: usize| {
            let who = party(level).get(*entrant.measured.first()?)?;
            who.next_level_at.filter(|_| entrant.classes.is_some() && who.stat("level") == level as i32)
        };
        let steps: Vec<f64> = (1..entrant.top).map_while(next).map(f64::from).collect();
        if steps.is_empty() { steps } else { [vec![0.0], steps].concat() }
    }

    /// The XP at which the rival's class fights as the entrant's does at `level`, where it is `lead` levels ahead.
    pub fn suggested_xp(&self, entrant: &Entrant, level: usize, lead: Estimate) -> Option<Estimate> {
        let table = self.xp_table(entrant, 0);
        if table.is_empty() || (level > 1 && lead.value.is_infinite()) || !self.starts_level(entrant) {
            return None;
        }
        // Everyone starts with none.
        let at = |lead: f64| if level == 1 { 0.0 } else { between_levels(&table, level as f64 + lead) };
        Some(Estimate { value: at(lead.value), low: at(lead.low), high: at(lead.high) })
            .filter(|it| it.value.is_finite())
    }

    /// Whether its measured characters are of the same level as the rival's.
    fn starts_level(&self, entrant: &Entrant) -> bool {
        let level = |set: usize, entry: usize| self.written.cells[set].sides[PARTY][entry].stat("level");
        entrant.measured.iter().all(|entry| level(0, *entry) == level(entrant.set, *entry))
    }
}

/// Reads a table that starts at level 1 along straight lines. It is 0 below that, and endless past its last level.
fn between_levels(table: &[f64], level: f64) -> f64 {
    let place = (level - 1.0).clamp(0.0, table.len() as f64);
    match [place.floor(), place.ceil()].map(|index| table.get(index as usize)) {
        [Some(below), Some(above)] => below + place.fract() * (above - below),
        _ => f64::INFINITY,
    }
}

/// The entries of a party that have levels to gain.
fn climbers(party: &[Combatant]) -> Vec<usize> {
    let climbs =
        |who: &Combatant| who.most() > 0 && who.class.as_ref().is_some_and(|class| class.top_level > 1);
    (0..party.len()).filter(|entry| climbs(&party[*entry])).collect()
}

/// The entries in which one party has one class in place of another, and the two, if no other class differs.
fn swapped([own, rival]: [&[Combatant]; 2]) -> Option<(Vec<usize>, [String; 2])> {
    let classes =
        |entry: usize| [own, rival].map(|party| party[entry].class.as_ref().map(|it| it.name.clone()));
    let entries =
        (0..own.len()).filter(|entry| own.len() == rival.len() && classes(*entry)[0] != classes(*entry)[1]);
    let entries: Vec<_> = entries.collect();
    let pair = classes(*entries.first()?);
    let fits = entries.iter().all(|entry| classes(*entry) == pair && climbers(rival).contains(entry));
    let [own, theirs] = pair;
    fits.then_some((entries, [own?, theirs?]))
}

impl Entrant {
    /// `levels` are the party's as it is written, and those asked for.
    fn new(written: &Study, set: usize, levels: Option<(i32, RangeInclusive<usize>)>) -> Result<Self> {
        let barred = BTreeMap::new();
        let Some((base, asked)) = levels else {
            return Ok(Self { set, levels: 1..=1, measured: Vec::new(), top: 1, classes: None, barred });
        };
        let [own, rival] = [set, 0].map(|set| &written.cells[set].sides[PARTY][..]);
        let (own_measured, measured, classes) = match swapped([own, rival]) {
            Some((entries, classes)) => (entries.clone(), entries, Some(classes)),
            None => (climbers(own), climbers(rival), None),
        };
        // The party's levels at which the last of these reaches the top of its class, and at which all are of level 1 or more.
        let top = |party: &[Combatant], entries: &[usize]| {
            let top = |who: &Combatant| Some(who.class.as_ref()?.top_level - who.stat("level") + base);
            entries.iter().filter_map(|entry| top(&party[*entry])).max().unwrap_or(base) as usize
        };
        let lowest = climbers(own)
            .iter()
            .map(|entry| base - own[*entry].stat("level") + 1)
            .max()
            .unwrap_or(base)
            .max(1);
        let possible = lowest as usize..=top(own, &own_measured).min(top(rival, &measured));
        let levels = *asked.start().max(possible.start())..=*asked.end().min(possible.end());
        if levels.is_empty() {
            let (name, (first, last)) = (&written.variants[set], possible.into_inner());
            return Err(Error::input(format!(
                "`{name}` can run the gauntlet only at levels {first} to {last}"
            ))
            .help("choose among those with --levels"));
        }
        Ok(Self {
            set,
            top: top(rival, &measured).min(levels.end() + REACH),
            levels,
            measured,
            classes,
            barred,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_xp_table_is_read_along_straight_lines_and_not_past_its_end() {
        let read = |level| between_levels(&[0.0, 2000.0, 4000.0, 8000.0], level);
        let levels = [f64::NEG_INFINITY, 1.5, 3.25, 4.0, 4.1, f64::INFINITY];
        assert_eq!(levels.map(read), [0.0, 1000.0, 5000.0, 8000.0, f64::INFINITY, f64::INFINITY]);
    }
}
