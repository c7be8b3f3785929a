//! `hitdice run --shard` and `hitdice merge`.

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;

use super::output::OutputArguments;
use super::run::RunArguments;
use super::{Console, interrupt};
use crate::input::{Disk, Error, Recording, Result};
use crate::question::{self, Share};
use crate::report::{self, OutputFolder};
use crate::run::Prepared;
use crate::shard::{self, Inputs, Names, Part, Pilot, Shard};

#[derive(Args)]
#[command(
    after_help = "Example:\n  parallel hitdice run werewolf --shard {}/4 --out shards/{} ::: 1 2 3 4\n  hitdice merge shards/* --out output/werewolf"
)]
pub(super) struct MergeArguments {
    /// The folders that `run --shard` wrote
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputArguments,
}

pub(super) fn run(part: Part, arguments: &RunArguments, console: &Console) -> Result<()> {
    let (world, output) = (Arc::new(Recording::new(Disk)), &arguments.output);
    let documents = arguments.open_in(world.clone())?;
    let (prepared, files) = (Arc::new(Prepared::new(&documents)?), world.files());
    console.warn(&prepared.outline.warnings);
    let stop = interrupt::watch();
    // Each shard is a set of its own, so that all can write into one folder at once.
    let set = format!("{}-{}", report::RESULTS, part.stem());
    let folder = OutputFolder::claim(&output.dir(&documents.path), &set).map_err(Error::failure)?;
    folder.make_sure_of(|name| name.strip_suffix(".json") == Some(&part.stem())).map_err(Error::failure)?;

    let Share { sizes, tallies, is_partial } =
        console.drive(|crew| question::share(crew, prepared.clone(), move |fights| part.trials(fights)))?;
    let inputs = Inputs::new(&documents, files);
    let mut outline = prepared.outline.clone();
    outline.background = prepared.background(None, &[], part.is_first());
    if part.is_first() {
        prepared.suggest_head_count(&mut outline, stop);
    }
    let names = Some(Names::new(outline, prepared.legend()));
    let shard = Shard {
        part,
        partial: is_partial,
        pilot: prepared.study.precision().map(|precision| Pilot { precision, sizes }),
        no_charts: output.no_charts,
        inputs,
        names,
        tallies,
    };
    let dir = folder.save(&[shard.file()?], shard.partial).map_err(Error::failure)?;
    if shard.partial {
        console.complain(&format!("Interrupted. Shard {part} in {} is partial: run it again", dir.display()));
    } else {
        console.note(&format!("Shard {part} is in {}", dir.display()));
    }
    Ok(())
}

pub(super) fn merge(arguments: &MergeArguments, console: &Console) -> Result<()> {
    let whole = shard::merge(&arguments.folders)?;
    let mut output = arguments.output.clone();
    output.no_charts |= whole.no_charts && !output.open;
    let folder = output.claim(&whole.scenario, &whole.results)?;
    console.warn(&whole.results.warnings);
    whole.results.background.provenance.iter().for_each(|it| console.note(&format!("{it}\n")));
    output.deliver(&whole.results, None, folder, console)
}
