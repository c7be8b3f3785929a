//! The commands, and the arguments that several of them share.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;

use clap::{Args, Parser, Subcommand};

use crate::command::flag_for;
use crate::input::{Disk, Result, World};
use crate::load::{Documents, shipped::shipped};

/// Tells a game designer what a house rule does to the odds.
#[derive(Parser)]
#[command(name = "hitdice", version, after_help = "Start with: hitdice run werewolf")]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Use this many threads, and not one for each core. The results are the same
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Print no progress and no notes. Warnings and errors are still printed
    #[arg(long, short, global = true)]
    pub quiet: bool,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Run a scenario, print its findings, and write its report, CSV files and charts
    Run(super::run::RunArguments),
    /// Find the value of a path at which a fight breaks even
    Solve(super::solve::SolveArguments),
    /// Say what each variant is worth in points of AC, to-hit and hit points
    Worth(super::worth::WorthArguments),
    /// Rate monsters in equivalent Hit Dice, by how many make an even fight
    Rate(super::rate::RateArguments),
    /// Say what changed between two folders of results, and which figures moved beyond noise
    Diff(super::diff::DiffArguments),
    /// Say in levels how a class, party or rule compares with its rival, across the bestiary
    Gauntlet(super::gauntlet::GauntletArguments),
    /// Join the shards of a run, and write what a single run would
    Merge(super::shards::MergeArguments),
    /// Check a scenario, and print everyone's stats and the rules in force
    #[command(after_help = "Example:\n  hitdice check dungeon-party --set 'party.*.level=5'")]
    Check(ScenarioArguments),
    /// Tell one fight blow by blow
    Replay(super::replay::ReplayArguments),
    /// Give the exact odds of dice, or of one attack in a scenario
    Dice(super::dice::DiceArguments),
    /// List the shipped monsters, classes, weapons, armors, spells, rules, games or scenarios
    List(super::browse::ListArguments),
    /// Print one monster, class, item, spell, rule or study
    Show(super::browse::ShowArguments),
    /// Write a commented scenario to start from
    New(super::browse::NewArguments),
    /// Print stat lines or a spreadsheet as tables for a scenario
    Import(super::import::ImportArguments),
    /// Print a script with which a shell completes commands and flags
    Completions(super::editors::CompletionsArguments),
    /// Print a JSON Schema with which an editor completes and checks scenarios
    Schema(super::editors::SchemaArguments),
    /// Print the licences of the game content, the font and the code, and the notices that they require
    #[command(visible_alias = "licenses", after_help = "Example:\n  hitdice licences > licences.txt")]
    Licences,
}

#[derive(Args)]
pub(super) struct ScenarioArguments {
    /// A scenario file, or the name of a shipped study
    pub scenario: PathBuf,
    /// Override a value, as in party.Fighter.hp=12. May be repeated
    #[arg(long, value_name = "PATH=VALUE")]
    pub set: Vec<String>,
    /// Fights for each variant at each sweep point; in a series, whole series. It replaces the scenario's precision
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub fights: Option<String>,
    /// The number that all dice follow from
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub seed: Option<String>,
}

impl ScenarioArguments {
    pub fn open(&self) -> Result<Documents> {
        self.open_in(Arc::new(Disk))
    }

    pub fn open_in(&self, world: Arc<dyn World>) -> Result<Documents> {
        let mut documents = Documents::open_in(world, &self.scenario, shipped()?)?;
        set_all(&mut documents, &self.set, &self.fights, &self.seed).map(|()| documents)
    }
}

/// Adds the overrides of `--set`, `--fights` and `--seed`.
pub(super) fn set_all(
    documents: &mut Documents,
    set: &[String],
    fights: &Option<String>,
    seed: &Option<String>,
) -> Result<()> {
    set.iter().try_for_each(|setting| documents.set("--set", setting))?;
    set_key(documents, "fights", fights.as_ref())?;
    set_key(documents, "seed", seed.as_ref())
}

/// Adds the override of the flag that is named for a top-level key, if it was given.
pub(super) fn set_key(documents: &mut Documents, key: &str, value: Option<impl Display>) -> Result<()> {
    value.map_or(Ok(()), |value| documents.set(&flag_for(key), &format!("{key}={value}")))
}
