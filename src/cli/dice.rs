//! `hitdice dice`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::Console;
use crate::exact::{calculate, one_attack};
use crate::input::{Error, Result, names};
use crate::load::{Documents, MONSTERS, PARTY, shipped};
use crate::plan::{Entry, Plan};
use crate::report::{self, Odds};
use crate::run::Prepared;

#[derive(Args)]
#[command(
    after_help = "Examples:\n  hitdice dice 4d6kh3 3d6\n  hitdice dice \"let x = d6; if x > d6 { x } else { 0 }\"\n  hitdice dice d6 --to-reach 4d6\n  hitdice dice werewolf --hits"
)]
pub(super) struct DiceArguments {
    /// Expressions to set side by side; or a scenario, for one attack's damage under each variant
    #[arg(required = true, value_name = "EXPRESSION")]
    expressions: Vec<String>,
    /// Count the rolls that it takes to add up to this, as in hits to kill
    #[arg(long, value_name = "EXPRESSION")]
    to_reach: Option<String>,
    /// Write dice.csv and a chart into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// With a scenario: who attacks [default: the first of the party]
    #[arg(long, value_name = "NAME")]
    attacker: Option<String>,
    /// With a scenario: who is attacked [default: the first of the other side]
    #[arg(long, value_name = "NAME")]
    defender: Option<String>,
    /// With a scenario: leave out the misses
    #[arg(long)]
    hits: bool,
    /// With a scenario: override a value. May be repeated
    #[arg(long, value_name = "PATH=VALUE")]
    set: Vec<String>,
}

pub(super) fn dice(arguments: &DiceArguments, console: &Console) -> Result<()> {
    let is_scenario = |name: &str| {
        name.to_lowercase().ends_with(".toml")
            || shipped::studies().any(|(study, _)| study == names::fold(name))
    };
    let of_scenario = matches!(&arguments.expressions[..], [only] if is_scenario(only));
    let mut odds = match &arguments.expressions[..] {
        [scenario] if of_scenario => attack(Path::new(scenario), arguments, console)?,
        _ if arguments.hits
            || !arguments.set.is_empty()
            || arguments.attacker.is_some()
            || arguments.defender.is_some() =>
        {
            return Err(Error::input(
                "--attacker, --defender, --hits and --set go with a scenario, not with expressions",
            ));
        }
        expressions => Odds::of_expressions(expressions)?,
    };
    if let Some(text) = &arguments.to_reach {
        let total = calculate(text)?;
        for (_, series) in &mut odds.series {
            *series = series.rolls_to_reach(&total).map_err(Error::input)?;
        }
        odds.quantity = "rolls".to_owned();
        odds.notes.push(format!("The rolls that it takes to add up to {text}."));
    }
    console.print(&odds.text(of_scenario))?;
    arguments.out.iter().try_for_each(|folder| {
        odds.files().and_then(|files| report::save(folder, &files)).map_err(Error::failure)
    })
}

fn attack(scenario: &Path, arguments: &DiceArguments, console: &Console) -> Result<Odds> {
    let mut documents = Documents::open(scenario)?;
    arguments.set.iter().try_for_each(|setting| documents.set("--set", setting))?;
    let Prepared { study, plans, outline, .. } = Prepared::new(&documents)?;
    console.warn(&outline.warnings);
    let points = study.points();
    let (mut series, mut chances, mut blows) = (Vec::new(), Vec::new(), Vec::new());
    for (index, cell) in study.cells.iter().enumerate().step_by(points) {
        let plan = &plans.get(&study, index);
        let attacker = entry(plan, arguments.attacker.as_deref(), &[PARTY, MONSTERS])?;
        let defender = entry(plan, arguments.defender.as_deref(), &[1 - attacker.side])?;
        let attack = one_attack(plan, attacker, defender, arguments.hits)?;
        let variant = &study.variants[cell.variant];
        blows.push(format!("{}'s {} on {}", attacker.name, attack.weapon, defender.name));
        let blow =
            blows.last().filter(|blow| **blow != blows[0]).map_or(String::new(), |blow| format!(" ({blow})"));
        chances.push(format!("{:.2}% in {variant}{blow}", attack.hits * 100.0));
        series.push((variant.clone(), attack.damage));
    }
    let notes = [
        Some(format!("It hits {}.", chances.join("; "))),
        Some(
            "The fight has just begun, and rolled hit points and abilities take their middle values."
                .to_owned(),
        ),
        study.point_name(&study.cells[0]).map(|point| format!("The sweep is at {point}.")),
    ];
    Ok(Odds {
        title: format!(
            "Damage of one {}: {}",
            if arguments.hits { "hit" } else { "attack, hit or miss" },
            blows[0]
        ),
        quantity: "damage".to_owned(),
        series,
        notes: notes.into_iter().flatten().collect(),
    })
}

fn entry<'p>(plan: &'p Plan, name: Option<&str>, sides: &[usize]) -> Result<&'p Entry> {
    let entries: Vec<&Entry> =
        sides.iter().flat_map(|side| plan.listed(*side)).filter(|entry| !entry.members.is_empty()).collect();
    let all = entries.iter().map(|entry| entry.name.as_str());
    let find = |name| {
        names::spelled(name, all.clone()).ok_or_else(|| {
            let among = if sides.len() == 1 { "on the side that is attacked" } else { "in this scenario" };
            Error::input(format!("nobody {among} is named `{name}`")).suggest(name, all.clone())
        })
    };
    Ok(entries[name.map_or(Ok(0), find)?])
}
