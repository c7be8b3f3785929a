//! `hitdice completions` and `hitdice schema`.

use clap::{Args, CommandFactory};

use super::Console;
use super::arguments::Arguments;
use crate::input::Result;

#[derive(Args)]
#[command(
    after_help = "Examples:\n  hitdice completions bash > ~/.local/share/bash-completion/completions/hitdice\n  hitdice completions fish > ~/.config/fish/completions/hitdice.fish"
)]
pub(super) struct CompletionsArguments {
    #[arg(ignore_case = true)]
    shell: clap_complete::Shell,
}

#[derive(Args)]
#[command(
    after_help = "Example:\n  hitdice schema > hitdice.schema.json\nThen begin a scenario with the line:\n  #:schema ./hitdice.schema.json"
)]
pub(super) struct SchemaArguments {
    /// Give the schema of a rule file, and not of a scenario
    #[arg(long)]
    rule: bool,
}

pub(super) fn completions(arguments: &CompletionsArguments, console: &Console) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut Arguments::command(), "hitdice", &mut script);
    console.print(&String::from_utf8_lossy(&script))
}

pub(super) fn schema(arguments: &SchemaArguments, console: &Console) -> Result<()> {
    console.print(&crate::tell::schema(arguments.rule)?)
}
