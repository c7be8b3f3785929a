//! `hitdice run`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::Console;
use super::arguments::ScenarioArguments;
use crate::input::{Error, Result};
use crate::report;
use crate::run::{Control, Prepared};

#[derive(Args)]
#[command(
    after_help = "Examples:\n  hitdice run scenarios/werewolf.toml\n  hitdice run werewolf --fights 100000 --set combat.targeting=weakest"
)]
pub(super) struct RunArguments {
    #[command(flatten)]
    scenario: ScenarioArguments,
    /// The folder for the results [default: output/<the scenario's name>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write only the CSV files
    #[arg(long)]
    no_charts: bool,
}

pub(super) fn run(arguments: &RunArguments, console: &Console) -> Result<()> {
    let documents = arguments.scenario.open()?;
    let prepared = Prepared::new(&documents)?;
    console.warn(&prepared.outline.warnings);
    let bar = console.progress(prepared.fights());
    let results = prepared.run(Control { progress: &|trials| bar.inc(trials), ..Control::NONE });
    bar.finish_and_clear();
    let results = results?;
    console.warn(&results.warnings[prepared.outline.warnings.len()..]);
    // The findings are printed first, so that a failure to save does not lose them.
    let printed = console.print(&results.to_string());
    let folder = arguments.out.clone().unwrap_or_else(|| Path::new("output").join(&documents.name));
    let files = if arguments.no_charts { report::sheets(&results) } else { report::files(&results) };
    files.and_then(|files| report::save(&folder, &files)).map_err(Error::failure)?;
    console.note(&format!("\nThe results are in {}", folder.display()));
    printed
}
