//! `hitdice run`.

use clap::Args;

use super::arguments::ScenarioArguments;
use super::output::OutputArguments;
use super::{Console, interrupt, shards};
use crate::input::Result;
use crate::run::{Control, Prepared};
use crate::shard::Part;

#[derive(Args)]
#[command(
    after_help = "Examples:\n  hitdice run scenarios/werewolf.toml\n  hitdice run werewolf --fights 100000 --set combat.targeting=weakest"
)]
pub(super) struct RunArguments {
    #[command(flatten)]
    scenario: ScenarioArguments,
    #[command(flatten)]
    output: OutputArguments,
    /// Run only share I of N, and save its tallies for `hitdice merge`
    #[arg(long, value_name = "I/N", conflicts_with = "open")]
    shard: Option<Part>,
}

pub(super) fn run(arguments: &RunArguments, console: &Console) -> Result<()> {
    if let Some(part) = arguments.shard {
        return shards::run(part, &arguments.scenario, &arguments.output, console);
    }
    let documents = arguments.scenario.open()?;
    let prepared = Prepared::new(&documents)?;
    console.warn(&prepared.outline.warnings);
    let stop = interrupt::watch();
    let folder = arguments.output.claim(&documents, &prepared.outline)?;
    let bar = console.progress(prepared.fights());
    let results = prepared.run(Control { progress: &|trials| bar.inc(trials), stop });
    bar.finish_and_clear();
    let mut results = results?;
    console.warn(&results.warnings[prepared.outline.warnings.len()..]);
    prepared.annotate(&mut results, &documents, &[], !arguments.output.no_charts);
    arguments.output.deliver(&results, folder, console)
}
