//! A scenario as a flat list of paths and values, by which two runs' inputs are compared.

use std::collections::{HashMap, HashSet};

use super::library::{STANDALONE, is_from_sheet};
use super::{CellSetup, Documents, Shelf, Study};
use crate::input::{Node, Table, Value, names};

/// The keys by which a table in a list is known, as they are to a path.
const NAMING_KEYS: [&str; 3] = ["name", "kind", "class"];

#[derive(Default)]
struct Written {
    values: Vec<(String, String)>,
    positions: HashMap<String, usize>,
}

impl Documents {
    /// Every value in the files and overrides, but for the run's size and seed. A later one replaces an earlier.
    pub fn written(&self, study: &Study) -> Vec<(String, String)> {
        let combatants = study.cells.iter().flat_map(CellSetup::combatants);
        let met: HashSet<&String> = combatants.flat_map(|it| &it.tags).collect();
        let mut written = Written::default();
        for entry in self.files.iter().flat_map(|file| &file.entries) {
            match entry.node.as_table().filter(|_| entry.id == Shelf::Bestiary.key()) {
                // A sheet may hold thousands that never fight.
                Some(shelf) => shelf
                    .entries
                    .iter()
                    .filter(|it| met.contains(&it.id) || !it.node.as_table().is_some_and(is_from_sheet))
                    .for_each(|it| written.add(format!("{}.{}", entry.key, it.key), &it.node)),
                None => written.add(entry.key.clone(), &entry.node),
            }
        }
        self.settings.iter().for_each(|(path, value)| written.add(path.text.clone(), value));
        written.values.retain(|(path, _)| {
            !["fights", "precision", "max-fights", "seed"].contains(&names::fold(path).as_str())
        });
        written.values
    }
}

impl Written {
    fn add(&mut self, path: String, node: &Node) {
        match &node.value {
            Value::Table(table) if !table.entries.is_empty() => {
                let entries = table.entries.iter().filter(|entry| entry.id != STANDALONE);
                entries.for_each(|entry| self.add(format!("{path}.{}", entry.key), &entry.node));
            }
            Value::List(items) if items.iter().any(|item| item.as_table().is_some()) => {
                let mut taken = HashSet::new();
                for (item, number) in items.iter().zip(1..) {
                    let name = item.as_table().and_then(name_of).filter(|name| taken.insert(name.clone()));
                    self.add(format!("{path}.{}", name.unwrap_or_else(|| format!("{number}"))), item);
                }
            }
            _ => {
                let position = *self.positions.entry(names::fold(&path)).or_insert(self.values.len());
                match self.values.get_mut(position) {
                    Some((_, value)) => *value = node.to_toml(),
                    None => self.values.push((path, node.to_toml())),
                }
            }
        }
    }
}

pub(crate) fn name_of(table: &Table) -> Option<String> {
    NAMING_KEYS.iter().find_map(|key| table.get(key)).map(Node::to_string)
}
