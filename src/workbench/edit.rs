//! What a form can do to a study.

use serde::{Deserialize, Serialize};
use toml_edit::{Array, DocumentMut, Table, Value};
use ts_rs::TS;

use super::own_rules;
use super::references::EntryNames;
use super::study::StudyFiles;
use super::tree::{PathStep, Tree};
use crate::input::{Error, Result, names};

#[derive(Deserialize, TS)]
#[serde(tag = "do", rename_all = "snake_case")]
pub(super) enum Edit {
    /// With nothing typed, the key is removed.
    Set {
        path: Vec<PathStep>,
        typed: String,
        read_as: ReadAs,
    },
    Remove {
        path: Vec<PathStep>,
    },
    /// Adds an entry, given as lines of TOML, to a side or a room.
    Add {
        path: Vec<PathStep>,
        entry: String,
    },
    /// Adds one that has only a `kind`, a `class` or a `name`.
    AddNamed {
        path: Vec<PathStep>,
        key: String,
        name: String,
    },
    /// The monsters become those of a first room.
    MakeSite,
    /// Adds a variant that switches this rule, or else one that changes nothing yet.
    AddVariant {
        rule: Option<String>,
        on: bool,
    },
    /// Adds a variant in which the whole party has this ability.
    GiveParty {
        rule: String,
    },
    /// Adds a copy of a shipped rule, or a recipe, as a file of the study.
    CopyRule {
        name: String,
    },
    UseRecipe {
        name: String,
    },
}

/// How what is typed into a field becomes a value.
#[derive(Clone, Copy, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub(super) enum ReadAs {
    Text,
    /// As `--set` reads it: TOML, or else text.
    Value,
    /// A list of those, with commas between. One alone needs no list.
    Values,
    /// A range, or else a list even of one.
    Steps,
    /// A list of text, with commas or line ends between.
    Words,
    Lines,
}

impl ReadAs {
    pub fn value(self, typed: &str) -> Value {
        let parsed = |text: &str| text.trim().parse::<Value>().ok().filter(|it| !it.is_datetime());
        let value = |text: &str| parsed(text).unwrap_or_else(|| text.trim().into());
        let parts =
            |between: &'static [char]| typed.split(between).map(str::trim).filter(|it| !it.is_empty());
        let list = parsed(typed).filter(Value::is_array);
        match self {
            Self::Text => typed.into(),
            Self::Value => value(typed),
            Self::Values if !typed.contains(',') => value(typed),
            Self::Values => parsed(typed)
                .or_else(|| parsed(&format!("[{typed}]")))
                .unwrap_or_else(|| parts(&[',']).map(value).collect()),
            Self::Steps => match Self::Values.value(typed) {
                steps if steps.is_array() || steps.as_str().is_some_and(|it| it.contains("..")) => steps,
                only => Value::from_iter([only]),
            },
            Self::Words => {
                list.unwrap_or_else(|| Array::from_iter(parts(&[',', '\n']).flat_map(copies)).into())
            }
            Self::Lines => list.unwrap_or_else(|| Array::from_iter(parts(&['\n'])).into()),
        }
    }
}

/// `sleep x2` is two, as a stat block prints it.
fn copies(word: &str) -> impl Iterator<Item = &str> {
    let counted = word.rsplit_once(['x', '×']).filter(|(name, _)| name.ends_with(' '));
    let counted = counted.and_then(|(name, count)| Some((name.trim_end(), count.trim().parse::<u8>().ok()?)));
    let (name, count) = counted.unwrap_or((word, 1));
    std::iter::repeat_n(name, count.into())
}

pub(super) fn apply(mut files: StudyFiles, edits: &[Edit]) -> Result<StudyFiles> {
    let mut tree = Tree::of(&files.scenario)?;
    edits.iter().try_for_each(|edit| edit.apply(&mut files, &mut tree))?;
    files.scenario.text = tree.text();
    Ok(files)
}

impl Edit {
    fn apply(&self, files: &mut StudyFiles, tree: &mut Tree) -> Result<()> {
        let before = EntryNames::of(tree);
        match self {
            Self::Set { path, typed, .. } if typed.trim().is_empty() => tree.remove(path),
            Self::Set { path, typed, read_as } => set(tree, path, read_as.value(typed))?,
            Self::Remove { path } => tree.remove(path),
            Self::Add { path, entry } => {
                let entry: DocumentMut = entry.parse().map_err(|cause| Error::failure(format!("{cause}")))?;
                tree.push(path, entry.into_table())?;
            }
            Self::AddNamed { path, key, name } => tree.push(path, Table::from_iter([(key, name)]))?,
            Self::AddVariant { rule, on } => add_variant(tree, rule.as_deref(), *on)?,
            Self::GiveParty { rule } => give_party(tree, rule)?,
            Self::MakeSite => make_site(files, tree)?,
            Self::CopyRule { name } => own_rules::copy(files, tree, name)?,
            Self::UseRecipe { name } => own_rules::use_recipe(files, tree, name)?,
        }
        before.follow(tree, self)
    }
}

/// A run has a number of fights or a precision, so the one takes the place of the other.
pub(super) fn set(tree: &mut Tree, path: &[PathStep], value: Value) -> Result<()> {
    let replaced: &[&str] = match path {
        [PathStep::Key(key)] if key == "fights" => &["precision", "max_fights"],
        [PathStep::Key(key)] if key == "precision" => &["fights"],
        _ => &[],
    };
    replaced.iter().for_each(|key| tree.remove(&[PathStep::key(key)]));
    tree.set(path, value)
}

fn make_site(files: &mut StudyFiles, tree: &mut Tree) -> Result<()> {
    let [monsters, room] = ["monsters", "room"].map(PathStep::key);
    let list = tree.get(std::slice::from_ref(&monsters)).and_then(|it| it.clone().into_value().ok());
    while tree.len(std::slice::from_ref(&monsters)) > 0 {
        Edit::Remove { path: vec![monsters.clone(), PathStep::Index(0)] }.apply(files, tree)?;
    }
    [monsters, PathStep::key("series")].into_iter().for_each(|key| tree.remove(&[key]));
    let mut first = Table::from_iter([("name", "Room 1")]);
    first.extend(list.map(|list| ("monsters", list.decorated(" ", ""))));
    tree.push(&[room], first)
}

/// A variant with only a name so far. A study with none first gets the baseline to compare it with.
fn new_variant(tree: &mut Tree, name: &str) -> Result<Table> {
    let list = [PathStep::key("variant")];
    let name_at = |index| [list[0].clone(), PathStep::Index(index), PathStep::key("name")];
    let mut taken: Vec<_> = (0..tree.len(&list)).filter_map(|index| tree.text_at(&name_at(index))).collect();
    let named = |name: &str| Table::from_iter([("name", name)]);
    if tree.len(&list) == 0 {
        taken.push("as written".to_owned());
        tree.push(&list, named(&taken[0]))?;
    }
    Ok(named(&free_name(&name.replace('-', " "), " ", &taken)))
}

pub(super) fn add_variant(tree: &mut Tree, rule: Option<&str>, on: bool) -> Result<()> {
    let name = rule.map_or("variant".to_owned(), |rule| format!("{}{rule}", if on { "" } else { "no " }));
    let mut variant = new_variant(tree, &name)?;
    if let Some(rule) = rule {
        let mut rules = Table::from_iter([(rule, on)]);
        rules.set_dotted(true);
        variant.insert("rules", rules.into());
    }
    tree.push(&[PathStep::key("variant")], variant)
}

pub(super) fn give_party(tree: &mut Tree, rule: &str) -> Result<()> {
    let mut variant = new_variant(tree, rule)?;
    variant.insert(&format!("party.*.special.{rule}"), true.into());
    tree.push(&[PathStep::key("variant")], variant)
}

/// `name`, with a number after it if it is taken.
pub(super) fn free_name(name: &str, between: &str, taken: &[String]) -> String {
    let mut tries =
        [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name}{between}{number}")));
    tries
        .find(|it| names::spelled(it, taken.iter().map(String::as_str)).is_none())
        .expect("numbers never end")
}
