//! Each question that the page can put, as a job.

use std::sync::{Arc, OnceLock};

use serde::Deserialize;
use ts_rs::TS;

use crate::describe::{self, Sought};
use crate::estimate::Results;
use crate::import::Imported;
use crate::input::{Error, KeyValue, Node, Result, Table, Value, names};
use crate::job::Crew;
use crate::load::{Documents, Precision, Shelf, shelved};
use crate::question::{self, gauntlet, rate};
use crate::report::{Odds, answer, answer::Answer, cell_name, number, words};
use crate::run::Prepared;

/// The most fights that are looked through for one to tell.
const SEARCHED: u64 = 100_000;
const MOST_LINES: usize = 5_000;
const RATING_PRECISION: f64 = 0.02;

#[derive(Deserialize, TS)]
#[serde(tag = "ask", rename_all = "snake_case")]
pub(super) enum Inquiry {
    Run,
    Exact,
    /// Fights count from 1.
    Replay {
        cell: usize,
        fight: u64,
        sought: Option<Sought>,
    },
    Dice {
        expressions: Vec<String>,
    },
    Solve {
        path: String,
        range: String,
        metric: String,
        target: String,
    },
    Worth,
    Rate {
        monsters: Vec<String>,
    },
    /// With no classes, the study's own party and variants.
    Gauntlet {
        classes: Vec<String>,
        against: Option<String>,
        monsters: Vec<String>,
        levels: [usize; 2],
    },
}

pub(super) enum Reply {
    Results(Box<Results>),
    Answer(Answer),
    Telling { title: String, text: String },
    Odds(Odds),
}

impl Inquiry {
    /// `chosen` is told the precision of a run whose study states no size.
    pub async fn answer(
        self,
        crew: Crew,
        prepared: Option<Arc<Prepared>>,
        chosen: Arc<OnceLock<Precision>>,
    ) -> Result<Reply> {
        let prepared = || prepared.clone().ok_or_else(|| Error::failure("no study is open"));
        let documents = || prepared().map(|it| it.documents.clone());
        let results = |results| Reply::Results(Box::new(results));
        Ok(match self {
            Self::Run if prepared()?.study.size.is_some() => results(question::run(crew, prepared()?).await?),
            Self::Run => results(question::sharpen(crew, prepared()?, chosen).await?),
            Self::Exact => results(question::exact(crew, prepared()?).await?),
            Self::Replay { cell, fight, sought } => replay(crew, prepared()?, cell, fight, sought).await?,
            Self::Dice { expressions } => Reply::Odds(Odds::of_expressions(&expressions)?),
            Self::Solve { path, range, metric, target } => {
                let (vary, target) = (format!("{path}={range}"), format!("{metric}={target}"));
                Reply::Answer(answer::solve::write(
                    &question::solve(crew, documents()?, vary, target).await?,
                )?)
            }
            Self::Worth => {
                Reply::Answer(answer::worth::write(&question::worth(crew, documents()?, None).await?)?)
            }
            Self::Rate { monsters } => {
                let mut documents = for_own_fights(documents()?, &monsters)?;
                documents.take("party");
                let (rules, party) = Default::default();
                let asked = rate::Rate { monsters, own: false, rules, party, precision: RATING_PRECISION };
                Reply::Answer(answer::rate::write(&rate::rate(crew, documents, asked).await?, true)?)
            }
            Self::Gauntlet { classes, against, monsters, levels: [first @ 1..=100, last @ 1..=100] }
                if first <= last =>
            {
                let documents = for_own_fights(documents()?, &monsters)?;
                let asked = gauntlet::Gauntlet {
                    classes,
                    against,
                    monsters,
                    levels: Some(first..=last),
                    ..Default::default()
                };
                Reply::Answer(answer::gauntlet::write(
                    &gauntlet::gauntlet(crew, documents, asked).await?,
                    true,
                )?)
            }
            Self::Gauntlet { .. } => return Err(Error::input("the levels must rise, and be from 1 to 100")),
        })
    }
}

/// The page says that these questions set up their own fights, so they need not warn of it. The monsters that they
/// name are as the study has them.
fn for_own_fights(mut documents: Documents, named: &[String]) -> Result<Documents> {
    let mut shelf = Table::default();
    for entry in documents.take("monsters").last().into_iter().flat_map(|side| side.node.one_or_many()) {
        let mut table = entry.table()?.clone();
        let name = table.get("name").or(table.get("kind")).cloned();
        let is_named =
            |name: &Node| names::spelled(&name.to_string(), named.iter().map(String::as_str)).is_some();
        let Some(name) = name.filter(is_named) else { continue };
        table.entries.retain(|it| !["count", "rank", "arrives"].contains(&it.id.as_str()));
        table.insert(KeyValue::new("name", &entry.place, name));
        shelf.insert(shelved(Imported { table, place: entry.place.clone(), warnings: Vec::new() })?);
    }
    let place = documents.place.clone();
    documents.lay_key(Shelf::Bestiary.key(), Node::new(Value::Table(shelf), &place));
    question::FIGHT_KEYS.iter().for_each(|key| drop(documents.take(key)));
    Ok(documents)
}

async fn replay(
    crew: Crew,
    prepared: Arc<Prepared>,
    index: usize,
    fight: u64,
    sought: Option<Sought>,
) -> Result<Reply> {
    let study = &prepared.study;
    let cell = study.cells.get(index).ok_or_else(|| Error::input("the study no longer has that variant"))?;
    let (plan, unit) = (prepared.plan(index), words::trial(&prepared.outline));
    let trial = match sought {
        None => fight.saturating_sub(1),
        Some(sought) => {
            let fights = question::stated_fights(crew, prepared.clone()).await?;
            let searched = fights.unwrap_or(prepared.usual_fights()).min(SEARCHED);
            describe::find(&plan, study.seed, searched, sought).ok_or_else(|| {
                Error::input(format!("no such {unit} is among the first {}", number::grouped(searched)))
            })?
        }
    };
    let (text, fault) = describe::replay(&plan, study.seed, trial, MOST_LINES);
    Ok(Reply::Telling {
        title: format!(
            "{}: {unit} {}, seed {}",
            cell_name(&prepared.outline, cell.variant, &cell.point, |_| false),
            trial + 1,
            study.seed
        ),
        text: text + &fault.map(|fault| format!("\n{fault}")).unwrap_or_default(),
    })
}
