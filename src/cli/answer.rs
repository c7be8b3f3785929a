//! What the commands that answer a question share.

use std::path::{Path, PathBuf};

use super::Console;
use super::output::CsvArguments;
use crate::input::{Error, Result};
use crate::report::{self, answer::Answer};

/// Prints an answer, and saves its files in `out`, or else in `output/<name>`.
pub(super) fn give(
    answer: Answer,
    out: Option<&PathBuf>,
    csv: CsvArguments,
    name: &str,
    console: &Console,
) -> Result<()> {
    console.warn(&answer.warnings);
    let printed = console.print(&answer.text());
    let folder = out.cloned().unwrap_or_else(|| Path::new("output").join(name));
    csv.apply(answer.files).and_then(|files| report::save(&folder, &files)).map_err(Error::failure)?;
    console.note(&format!("\nThe results are in {}", folder.display()));
    printed
}

/// Reads how far an interval may reach: `0.002` or `0.2%`.
pub(super) fn reach(text: &str) -> std::result::Result<f64, String> {
    crate::load::parse_reach(text).ok_or_else(|| "expected a number above 0, such as 0.01 or 1%".to_owned())
}
