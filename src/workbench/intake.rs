//! Pasted stat blocks or a dropped file, with what was and was not understood.

use serde::Serialize;
use ts_rs::TS;

use super::bytes::NamedBytes;
use super::problem::Problem;
use crate::import::{Imported, Refused, System};
use crate::input::{Error, Files, Node, Result};
use crate::load::read_creatures;
use crate::question::argument;

#[derive(Serialize, TS)]
pub(super) struct Intake {
    creatures: Vec<Newcomer>,
    /// About the file as a whole.
    problems: Vec<Problem>,
}

#[derive(Serialize, TS)]
struct Newcomer {
    name: Option<String>,
    /// Its keys as lines of TOML, unless it was refused.
    entry: Option<String>,
    unsimulated: Vec<String>,
    problems: Vec<Problem>,
}

fn warnings(all: &[Error]) -> Vec<Problem> {
    Problem::all(&all.iter().map(Error::warning).collect::<Vec<_>>())
}

pub(super) fn read(file: &NamedBytes, system: Option<&str>) -> Result<Intake> {
    let system = system.map(|name| System::read(&argument("", name)));
    let world = Files::from([(file.name.clone().into(), file.bytes()?)]);
    let batch = read_creatures(&world, file.name.as_ref(), system.transpose()?, None)?;
    let newcomer = |creature: std::result::Result<Imported, Refused>| match creature {
        Ok(it) => Newcomer {
            name: it.name(),
            entry: Some(it.table.to_toml()),
            unsimulated: it.table.each("unsimulated").iter().map(Node::to_string).collect(),
            problems: warnings(&it.warnings),
        },
        Err(it) => Newcomer {
            name: it.name,
            entry: None,
            unsimulated: Vec::new(),
            problems: Problem::all(it.error.diagnostics()),
        },
    };
    Ok(Intake {
        problems: warnings(&batch.warnings),
        creatures: batch.creatures.into_iter().map(newcomer).collect(),
    })
}
