//! `hitdice replay`.

use std::sync::Arc;

use clap::Args;

use super::Console;
use super::arguments::ScenarioArguments;
use crate::describe::{self, Sought};
use crate::fight::Script;
use crate::input::{Error, Result, names};
use crate::report::words;
use crate::run::Prepared;
use crate::{job, question};

#[derive(Args)]
#[command(
    after_help = "Examples:\n  hitdice replay werewolf --variant \"HD as DR\" --fight 12\n  hitdice replay save-or-die --find tpk"
)]
pub(super) struct ReplayArguments {
    #[command(flatten)]
    scenario: ScenarioArguments,
    /// The variant to tell [default: the first]
    #[arg(long, value_name = "NAME")]
    variant: Option<String>,
    /// The fight, or series, to tell, counting from 1
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u64).range(1..), conflicts_with = "find")]
    fight: u64,
    /// Look for a fight of this kind
    #[arg(long, value_name = "KIND", ignore_case = true)]
    find: Option<Sought>,
    /// Use these dice, in order, as in "d6=5 d6=2 pick=1 d20=17 2d4=6". On ties the party is resolved
    /// first; after toss=2 the monsters are
    #[arg(long, value_name = "ROLLS", conflicts_with_all = ["find", "fight", "seed"])]
    dice: Option<String>,
}

pub(super) fn replay(arguments: &ReplayArguments, console: &Console) -> Result<()> {
    let prepared = Arc::new(Prepared::new(&arguments.scenario.open()?)?);
    console.warn(&prepared.outline.warnings);
    let study = &prepared.study;
    let variant = arguments.variant.as_ref().map_or(Ok(0), |name| {
        let exact = study.variants.iter().position(|variant| variant == name);
        let found = exact.or_else(|| names::spelled(name, study.variants.iter().map(String::as_str)));
        found.ok_or_else(|| {
            Error::input(format!("there is no variant `{name}`")).suggest(name, &study.variants)
        })
    })?;
    let points = study.points();
    let (cell, plan) = (&study.cells[variant * points], &prepared.plan(variant * points));
    let unit = words::trial(&prepared.outline);
    let trial = match arguments.find {
        None => arguments.fight - 1,
        Some(sought) => {
            let fights = job::answer(|crew| question::stated_fights(crew, prepared.clone()))?;
            let (fights, name) = (fights.unwrap_or(prepared.usual_fights()), study.cell_name(cell));
            describe::find(plan, study.seed, fights, sought).ok_or_else(|| {
                Error::failure(format!("no such {unit} is among the first {fights} of {name}"))
            })?
        }
    };
    if points > 1 {
        console.note("This is the first sweep point; pin another with --set PATH=VALUE.\n");
    }
    let (which, (telling, fault)) = match &arguments.dice {
        Some(dice) => ("written dice".to_owned(), describe::play(plan, Script::parse("--dice", dice)?)),
        None => (
            format!("{unit} {}, seed {}", trial + 1, study.seed),
            describe::replay(plan, study.seed, trial, crate::limits::LINES_TOLD),
        ),
    };
    console.print(&format!("{}\n{}: {which}\n{telling}", study.title, study.cell_name(cell)))?;
    fault.map_or(Ok(()), Err)
}
