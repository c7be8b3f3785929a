//! `hitdice import`.

use std::path::PathBuf;

use clap::Args;

use super::Console;
use crate::import::{System, to_toml};
use crate::input::{Error, Node, Result};
use crate::load::{MONSTERS, PARTY, SIDES, read_creatures};
use crate::question::argument;

#[derive(Args)]
#[command(
    after_help = "Examples:\n  hitdice import monsters.txt --system bx\n  hitdice import party.xlsx --party > party.toml"
)]
pub(super) struct ImportArguments {
    /// A bestiary or stat lines as text, Markdown, YAML or JSON, or a CSV, TSV or xlsx file
    file: PathBuf,
    #[command(flatten)]
    options: FileOptions,
    /// Print [[party]] tables
    #[arg(long)]
    party: bool,
}

/// How to read a file of creatures.
#[derive(Args)]
pub(super) struct FileOptions {
    /// The game that a file's figures are from: sw, whitebox, bx, bfrpg, adnd, lotfp or cairn
    #[arg(long)]
    system: Option<String>,
    /// The sheet of a workbook to read [default: the first with a header]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
}

impl FileOptions {
    pub fn read(&self) -> Result<(Option<System>, Option<Node>)> {
        let flag = |name, value: &Option<String>| value.as_ref().map(|value| argument(name, value));
        let system = flag("--system", &self.system).as_ref().map(System::read).transpose()?;
        Ok((system, flag("--sheet", &self.sheet)))
    }
}

pub(super) fn import(arguments: &ImportArguments, console: &Console) -> Result<()> {
    let (system, sheet) = arguments.options.read()?;
    let batch = read_creatures(&crate::input::Disk, &arguments.file, system, sheet.as_ref())?;
    let mut warnings = batch.warnings;
    let (mut tables, mut refused, mut doubted) = (Vec::new(), Vec::new(), 0);
    for creature in batch.creatures {
        let mut creature = match creature {
            Ok(creature) => creature,
            Err(one) => {
                refused.push(
                    one.error.help(format!("{} is left out", one.name.as_deref().unwrap_or("this creature"))),
                );
                continue;
            }
        };
        let name = creature.name().unwrap_or_default();
        doubted += usize::from(!creature.warnings.is_empty());
        warnings.extend(creature.warnings.drain(..).map(|doubt| doubt.help(format!("check {name}"))));
        if let Some(lacking) = creature.table.get("unsimulated") {
            let lacking: Vec<String> = lacking.one_or_many().iter().map(Node::to_string).collect();
            warnings.push(Error::input(format!(
                "{name} fights without what is not simulated: {}",
                lacking.join("; ")
            )));
        }
        tables.push(to_toml(SIDES[if arguments.party { PARTY } else { MONSTERS }], &creature.table));
    }
    console.warn(&warnings.iter().map(Error::as_warning).collect::<Vec<_>>());
    refused.iter().for_each(|error| console.complain(&format!("{error}\n")));
    let count =
        format!("{} read, {doubted} read with doubts, {} refused", tables.len() - doubted, refused.len());
    let summary =
        format!("{} of {} creatures could not be read", refused.len(), refused.len() + tables.len());
    // Saved to a file, a part must not pass for the whole.
    if !refused.is_empty() && !tables.is_empty() {
        tables.insert(0, format!("# Incomplete: {summary}.\n"));
    }
    console.print(&tables.join("\n"))?;
    if !refused.is_empty() {
        return Err(Error::input(format!("{summary}: {count}")));
    }
    console.note(&count);
    Ok(())
}
