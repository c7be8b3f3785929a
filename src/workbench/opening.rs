//! What is known of a study once it has been checked, before any fight.

use std::collections::BTreeMap;

use serde::Serialize;
use ts_rs::TS;

use super::problem::Problem;
use super::study::StudyFiles;
use crate::describe;
use crate::input::{KeyValue, Node, Result, Table, Value, all};
use crate::load::{Bearer, CellSetup, Combatant, Item, MONSTERS, PARTY, RunSize};
use crate::question::USUAL_REACH;
use crate::report::{number, words};
use crate::run::Prepared;

/// Past this many combatants in all of a run's fights, it takes minutes, and the page asks first.
const ENORMOUS: f64 = 5e8;

#[derive(Serialize, TS)]
pub(super) struct Opened {
    /// Its warnings, and the errors of rule files that it does not use.
    problems: Vec<Problem>,
    /// What makes it enormous, if it is.
    enormous: Option<String>,
    cells: Vec<String>,
    /// Each column of `summary.csv`, and its words.
    metrics: Vec<(String, String)>,
    /// The entries of each side in the first cell.
    sides: [Vec<EntryFacts>; 2],
}

#[derive(Serialize, TS)]
struct EntryFacts {
    stat_block: String,
    /// What some of its keys have come to.
    usual: BTreeMap<&'static str, String>,
}

pub(super) fn describe(files: &StudyFiles, prepared: &Prepared) -> Opened {
    let (study, outline, plan) = (&prepared.study, &prepared.outline, prepared.plan(0));
    let mut problems = Problem::all(&study.warnings_with(&prepared.plans.warnings));
    problems.extend(
        check_unused(files, prepared).err().iter().flat_map(|error| Problem::all(error.diagnostics())),
    );
    let first = &study.cells[0];
    let facts = |(who, entry): (&Combatant, &crate::plan::Entry)| EntryFacts {
        stat_block: describe::stat_block(who, first, &plan, entry.profile),
        usual: usual(who),
    };
    Opened {
        problems,
        enormous: enormous(prepared),
        cells: study
            .cells
            .iter()
            .map(|cell| crate::report::cell_name(outline, cell.variant, &cell.point, |_| false))
            .collect(),
        metrics: outline
            .metrics()
            .into_iter()
            .map(|it| (outline.column(it).into(), words::metric(outline, it)))
            .collect(),
        sides: [PARTY, MONSTERS]
            .map(|side| first.sides[side].iter().zip(plan.listed(side)).map(facts).collect()),
    }
}

/// Loading reads a rule's file only if it is named, but its writer wants the errors now.
fn check_unused(files: &StudyFiles, prepared: &Prepared) -> Result<()> {
    let used = describe::rule_texts(&prepared.study);
    let unused = files.beside.iter().filter_map(|file| Some((file.rule()?, file)));
    let defined = unused.filter(|(name, _)| used.iter().all(|it| it.name != *name)).map(|(name, file)| {
        let place = crate::input::Source::new(&file.name, &file.text).place(0..0);
        Ok(KeyValue::new(name, &place, Node::new(Value::Table(file.table()?), &place)))
    });
    let (entries, mut documents) = (all(defined)?, prepared.documents.clone());
    if entries.is_empty() {
        return Ok(());
    }
    documents.lay_key("define", Node::new(Value::Table(Table { entries }), &prepared.documents.place));
    Prepared::new(&documents).map(drop)
}

fn usual(who: &Combatant) -> BTreeMap<&'static str, String> {
    let item = |item: &Option<Item>| item.as_ref().map_or("none".to_owned(), |it| it.name.clone());
    let spells = who.rules.iter().filter(|it| it.bearer != Bearer::Pack);
    let spells = spells
        .flat_map(|it| std::iter::repeat_n(&*it.rule.name, it.copies.unwrap_or(0).clamp(0, 9) as usize));
    BTreeMap::from([
        ("name", who.name.clone()),
        ("count", "1".to_owned()),
        ("level", "1".to_owned()),
        ("morale", who.stat("morale").to_string()),
        ("move", who.stat("move").to_string()),
        ("hd", who.hit_dice.to_string()),
        ("weapon", who.weapons.iter().map(|it| &*it.name).collect::<Vec<_>>().join(", ")),
        ("armor", item(&who.armor)),
        ("shield", item(&who.shield)),
        ("spells", spells.collect::<Vec<_>>().join(", ")),
        ("rank", if who.stat("back_rank") == 0 { "front" } else { "back" }.to_owned()),
    ])
}

fn enormous(prepared: &Prepared) -> Option<String> {
    // A rate near a half takes about this many.
    let likely = |reach: f64| reach.powi(-2).round() as u64;
    let (has, trials) = match prepared.study.size {
        Some(RunSize::Fights(fights)) => ("has", fights),
        Some(RunSize::Precision(precision)) => ("may need", likely(precision.reach).min(precision.ceiling())),
        None => ("may need", likely(USUAL_REACH).min(prepared.usual_fights())),
    };
    let cells = &prepared.study.cells;
    let heads =
        |cell: &CellSetup| cell.sides.iter().flat_map(|it| it.iter()).map(Combatant::most).sum::<i32>();
    let work =
        |cell: &CellSetup| f64::from(heads(cell)) * cell.series.as_ref().map_or(1.0, |it| it.outings.into());
    (cells.iter().map(work).sum::<f64>() * trials as f64 > ENORMOUS).then(|| {
        format!(
            "It {has} {} {} of up to {} combatants{}, which may take many minutes.",
            number::grouped(trials),
            words::trials(&prepared.outline),
            number::grouped(cells.iter().map(heads).max().unwrap_or(0) as u64),
            if cells.len() > 1 {
                format!(" for each of {} results", number::grouped(cells.len() as u64))
            } else {
                String::new()
            },
        )
    })
}
