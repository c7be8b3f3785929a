//! `hitdice run`.

use std::sync::Arc;

use clap::Args;

use super::arguments::{ScenarioArguments, set_key};
use super::output::OutputArguments;
use super::{Console, interrupt, shards};
use crate::input::{Disk, Result, World};
use crate::load::{Documents, RunSize};
use crate::question;
use crate::report::answer;
use crate::run::Prepared;
use crate::shard::Part;

#[derive(Args)]
#[command(
    after_help = "Examples:\n  hitdice run scenarios/werewolf.toml\n  hitdice run werewolf --fights 100000 --set combat.targeting=weakest\n  hitdice run werewolf --precision 0.002 --robust"
)]
pub(super) struct RunArguments {
    #[command(flatten)]
    scenario: ScenarioArguments,
    #[command(flatten)]
    pub output: OutputArguments,
    /// Run only share I of N, and save its tallies for `hitdice merge`
    #[arg(long, value_name = "I/N", conflicts_with_all = ["open", "excel"])]
    shard: Option<Part>,
    /// Fight until every headline and difference is known to within this, either way: 0.002 is 0.2 points of a rate
    #[arg(long, value_name = "REACH", value_parser = super::answer::reach, conflicts_with = "fights")]
    precision: Option<f64>,
    /// The most fights for each result that a precision may take [default: 20000000]
    #[arg(long, value_name = "N", conflicts_with = "fights", value_parser = clap::value_parser!(u64).range(1..=crate::limits::FIGHTS as u64))]
    max_fights: Option<u64>,
    /// Repeat the comparison under the other initiative and targeting settings, and say if the ranking holds
    #[arg(long, conflicts_with = "shard")]
    robust: bool,
    /// Work the figures out exactly, with no sampling. For duels and small groups
    #[arg(long, conflicts_with_all = ["fights", "seed", "shard", "precision", "max_fights", "robust"])]
    exact: bool,
}

impl RunArguments {
    pub fn open_in(&self, world: Arc<dyn World>) -> Result<Documents> {
        let mut documents = self.scenario.open_in(world)?;
        set_key(&mut documents, "precision", self.precision)?;
        set_key(&mut documents, "max_fights", self.max_fights).map(|()| documents)
    }
}

pub(super) fn run(arguments: &RunArguments, console: &Console) -> Result<()> {
    if let Some(part) = arguments.shard {
        return shards::run(part, arguments, console);
    }
    let documents = arguments.open_in(Arc::new(Disk))?;
    let prepared = Arc::new(Prepared::new(&documents)?);
    console.warn(&prepared.outline.warnings);
    if arguments.robust {
        question::refuse_too_many_pairs(&prepared.study)?;
    }
    let stop = interrupt::watch();
    let folder = arguments.output.claim(&documents.path, &prepared.outline)?;
    let mut flags = Vec::new();
    let mut results = if arguments.exact {
        flags.push("--exact".to_owned());
        console.drive(|crew| question::exact(crew, prepared.clone()))?
    } else {
        console.drive(|crew| crate::scenario::run(crew, prepared.clone()))?
    };
    let mut robust = None;
    if arguments.robust && results.planned.is_none() {
        match console.drive(|crew| question::robust(crew, prepared.clone(), results.trials)) {
            Err(_) if interrupt::happened() => results.remarks.push(answer::robust::STOPPED.to_owned()),
            found => {
                robust = Some(answer::robust::write(&found?, &prepared.study, &mut results.remarks)?);
                flags.push("--robust".to_owned());
            }
        }
    }
    console.warn(&results.warnings[prepared.outline.warnings.len()..]);
    let shortened = results.planned.map(|_| RunSize::of(&results, prepared.study.precision()));
    results.background = prepared.background(shortened, &flags, !arguments.output.no_charts);
    prepared.suggest_head_count(&mut results, stop);
    arguments.output.deliver(&results, robust, folder, console)
}
