//! Writes the command that does something again.

use std::path::{MAIN_SEPARATOR, Path};

use crate::input::names;
use crate::load::{CellSetup, Documents, RunSize, SIZE_KEYS, Study};

/// The overrides that hold every sweep at a cell's point.
pub(crate) fn pins<'a>(study: &'a Study, cell: &'a CellSetup) -> impl Iterator<Item = String> + 'a {
    study.swept(cell).map(|(path, value)| format!("{}={}", path.text, value.to_toml()))
}

/// The flags that pick out one cell.
pub(crate) fn cell_flags(study: &Study, cell: &CellSetup) -> Vec<String> {
    let pins = pins(study, cell).flat_map(|pin| ["--set".to_owned(), pin]);
    [format!("--variant={}", study.variants[cell.variant])].into_iter().chain(pins).collect()
}

/// `size` takes the place of any that the overrides give.
pub(crate) fn command(verb: &str, documents: &Documents, size: Option<RunSize>, flags: &[String]) -> String {
    let mut words = vec!["hitdice".to_owned(), verb.to_owned(), path_word(&documents.path)];
    for (flag, setting) in &documents.overrides {
        let (path, value) = setting.split_once('=').unwrap_or_default();
        let sets = |keys: &[&str]| names::spelled(path.trim(), keys.iter().copied()).is_some();
        // Only `run` has flags for a precision.
        if !((size.is_some() && sets(&SIZE_KEYS)) || (verb != "run" && sets(&["precision", "max_fights"]))) {
            words.extend([flag.as_str(), if flag == "--set" { setting } else { value }].map(String::from));
        }
    }
    words.extend(size.into_iter().flat_map(RunSize::keys).flat_map(|(key, value)| [flag_for(key), value]));
    words.iter().chain(flags).map(|word| quoted(word)).collect::<Vec<_>>().join(" ")
}

/// The flag that overrides a top-level key.
pub(crate) fn flag_for(key: &str) -> String {
    format!("--{}", key.replace('_', "-"))
}

/// One word for this system's shell.
pub(crate) fn quoted(word: &str) -> String {
    if cfg!(windows) { for_windows(word) } else { shell_escape::unix::escape(word.into()).into_owned() }
}

/// A path as a word of a command. Windows takes `/` too, and then no shell has to be told of `\`.
pub(crate) fn path_word(path: &Path) -> String {
    path.display().to_string().replace(MAIN_SEPARATOR, "/")
}

/// cmd.exe knows only double quotes, and would act on a bare `&`, or on one that follows `\"`.
fn for_windows(word: &str) -> String {
    if !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./=+:".contains(c)) {
        return word.to_owned();
    }
    // Backslashes escape only where a quote follows them.
    let part = |part: &str| format!("{part}{}", &part[part.trim_end_matches('\\').len()..]);
    format!("\"{}\"", word.split('"').map(part).collect::<Vec<_>>().join("\"\""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_for_windows_is_in_double_quotes_or_none() {
        for (word, written) in [
            ("dir/x.toml", "dir/x.toml"),
            ("party.*.hp=3", r#""party.*.hp=3""#),
            ("a&b", r#""a&b""#),
            (r#"title="R&D""#, r#""title=""R&D""""#),
            (r"dir\my x\", r#""dir\my x\\""#),
            ("Gary's", r#""Gary's""#),
        ] {
            assert_eq!(for_windows(word), written);
        }
    }
}
