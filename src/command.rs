//! Writes the command that does something again.

use crate::load::{Cell, Documents, Study};

/// The flags that pick out one cell.
pub(crate) fn cell_flags(study: &Study, cell: &Cell) -> Vec<String> {
    let pins = study
        .swept(cell)
        .flat_map(|(path, value)| ["--set".to_owned(), format!("{}={}", path.text, value.to_toml())]);
    [format!("--variant={}", study.variants[cell.variant])].into_iter().chain(pins).collect()
}

/// `fights` takes the place of any `--fights` that was given.
pub(crate) fn command(verb: &str, documents: &Documents, fights: Option<u64>, flags: &[String]) -> String {
    let mut words = vec!["hitdice".to_owned(), verb.to_owned(), documents.path.display().to_string()];
    for (flag, setting) in
        documents.overrides.iter().filter(|(flag, _)| fights.is_none() || flag != "--fights")
    {
        let value = setting.split_once('=').filter(|_| flag != "--set").map_or(&setting[..], |it| it.1);
        words.extend([flag.clone(), value.to_owned()]);
    }
    words.extend(fights.into_iter().flat_map(|fights| ["--fights".to_owned(), fights.to_string()]));
    words.iter().chain(flags).map(|word| quoted(word)).collect::<Vec<_>>().join(" ")
}

/// One word for a shell. Double quotes serve on Windows too, so they are used where they can be.
fn quoted(word: &str) -> String {
    if !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./=+:".contains(c)) {
        word.to_owned()
    } else if word.contains(['"', '$', '`', '\\', '!']) {
        format!("'{}'", word.replace('\'', r"'\''"))
    } else {
        format!("\"{word}\"")
    }
}
