//! `hitdice rate`.

use std::path::PathBuf;

use clap::Args;

use super::Console;
use crate::input::{Error, Result};
use crate::load::Documents;
use crate::question::{self, Rate};

#[derive(Args)]
#[command(after_help = "Examples:
  hitdice rate orc ogre troll
  hitdice rate --rules hd-as-dr
  hitdice rate ghoul --party fighter,fighter,cleric,magic-user
  hitdice rate --scenario my-monsters.toml --own")]
pub(super) struct RateArguments {
    /// Monsters of the bestiary [default: all of them]
    #[arg(value_name = "MONSTER")]
    monsters: Vec<String>,
    /// Rate again with these rules on, and compare. Repeat it for further rule sets
    #[arg(long, value_name = "RULE,...")]
    rules: Vec<String>,
    /// A scenario whose variants are the rule sets, and whose [bestiary] entries can be rated
    #[arg(long, value_name = "SCENARIO")]
    scenario: Option<PathBuf>,
    /// Rate only the scenario's own [bestiary] entries
    #[arg(long, requires = "scenario", conflicts_with = "monsters")]
    own: bool,
    /// Measure against parties of these classes, and not against the reference fighter
    #[arg(long, value_name = "CLASS,...", value_delimiter = ',')]
    party: Vec<String>,
    /// Override a value, as in combat.attacks_per_target=6. May be repeated
    #[arg(long, value_name = "PATH=VALUE")]
    set: Vec<String>,
    /// How far a rating's 95% interval may reach, as a share of the rating
    #[arg(long, value_name = "SHARE", default_value = "1%", value_parser = super::answer::reach)]
    precision: f64,
    /// The number that all dice follow from
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<String>,
    /// The folder for the results [default: output/ratings]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write only the CSV files
    #[arg(long)]
    no_charts: bool,
}

pub(super) fn rate(arguments: &RateArguments, console: &Console) -> Result<()> {
    let RateArguments { monsters, rules, party, own, precision, .. } = arguments;
    if !(0.0005..=0.2).contains(precision) {
        return Err(Error::input("--precision for a rating must be from 0.05% to 20%")
            .help("write one in a hundred as 0.01 or 1%"));
    }
    let mut documents =
        arguments.scenario.as_deref().map_or_else(|| Documents::from_text("rate", ""), Documents::open)?;
    arguments.set.iter().try_for_each(|setting| documents.set("--set", setting))?;
    arguments.seed.iter().try_for_each(|seed| documents.set("--seed", &format!("seed={seed}")))?;
    let asked =
        Rate { monsters, rules, party, own: *own, precision: *precision, charts: !arguments.no_charts };
    super::answer::give(
        |progress| question::rate(documents, &asked, progress),
        arguments.out.as_ref(),
        "ratings",
        console,
    )
}
