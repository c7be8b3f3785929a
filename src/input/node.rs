//! TOML values that keep their order and the place where they were written.

use std::fmt;
use std::ops::RangeInclusive;

use super::{Error, Place, Result, all, names};

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub value: Value,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub(crate) enum Value {
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(String),
    List(Vec<Node>),
    Table(Table),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Table {
    pub entries: Vec<KeyValue>,
}

#[derive(Clone, Debug)]
pub(crate) struct KeyValue {
    /// The key as typed.
    pub key: String,
    /// The key as compared.
    pub id: String,
    pub place: Place,
    pub node: Node,
}

impl KeyValue {
    pub fn new(key: &str, place: &Place, node: Node) -> Self {
        // A key that is a number or a range keeps its signs.
        let numeric = !key.contains(char::is_alphabetic);
        let id = if numeric { key.to_owned() } else { names::fold(key) };
        Self { key: key.to_owned(), id, place: place.clone(), node }
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::at(&self.place, message)
    }

    pub fn unknown<S: AsRef<str>>(&self, owner: &str, keys: impl IntoIterator<Item = S>) -> Error {
        let error = self.error(format!("unknown key `{}` in {owner}", self.key));
        match ["title", "fights", "precision", "max-fights", "seed", "extends", "format"]
            .contains(&self.id.as_str())
        {
            true => error.help(
                "a key belongs to the last [heading] above it; move this one to the top of the scenario",
            ),
            false => error.suggest(&self.key, keys),
        }
    }
}

impl Node {
    pub fn new(value: Value, place: &Place) -> Self {
        Self { value, place: place.clone() }
    }

    /// A table of one key.
    pub fn with_key(key: &str, place: &Place, node: Node) -> Self {
        Self::new(Value::Table(Table { entries: vec![KeyValue::new(key, place, node)] }), place)
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::at(&self.place, message)
    }

    pub fn expected(&self, what: &str) -> Error {
        let found = match &self.value {
            Value::List(_) => "a list".to_owned(),
            Value::Table(_) => "a table".to_owned(),
            Value::Text(text) => format!("the text \"{}\"", text.chars().take(60).collect::<String>()),
            _ => self.to_string(),
        };
        self.error(format!("expected {what}, but found {found}"))
    }

    pub fn as_table(&self) -> Option<&Table> {
        if let Value::Table(table) = &self.value { Some(table) } else { None }
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }

    pub fn as_list(&self) -> Option<&[Node]> {
        if let Value::List(list) = &self.value { Some(list) } else { None }
    }

    /// A whole number, also one in quotes or with `.0`.
    pub fn as_int(&self) -> Option<i64> {
        match &self.value {
            Value::Int(number) => Some(*number),
            Value::Float(number) if number.fract() == 0.0 && number.abs() < 1e15 => Some(*number as i64),
            Value::Text(text) => text.trim().replace(['−', '–'], "-").parse().ok(),
            _ => None,
        }
    }

    pub fn as_bool(&self) -> Option<bool> {
        match &self.value {
            Value::Bool(truth) => Some(*truth),
            Value::Text(text) => text.trim().to_lowercase().parse().ok(),
            _ => None,
        }
    }

    pub fn table(&self) -> Result<&Table> {
        self.as_table().ok_or_else(|| self.expected("a table such as { key = value }"))
    }

    pub fn list(&self) -> Result<&[Node]> {
        self.as_list().ok_or_else(|| self.expected("a list such as [a, b]"))
    }

    /// A list, where one value alone stands for a list of one.
    pub fn one_or_many(&self) -> &[Node] {
        self.as_list().unwrap_or(std::slice::from_ref(self))
    }

    pub fn text(&self) -> Result<&str> {
        self.as_text().ok_or_else(|| self.expected("text in quotes"))
    }

    pub fn bool(&self) -> Result<bool> {
        self.as_bool().ok_or_else(|| self.expected("true or false"))
    }

    pub fn wide_int(&self, range: RangeInclusive<i64>) -> Result<i64> {
        let what = || format!("a whole number from {} to {}", range.start(), range.end());
        self.as_int().filter(|number| range.contains(number)).ok_or_else(|| self.expected(&what()))
    }

    pub fn int(&self, range: RangeInclusive<i32>) -> Result<i32> {
        Ok(self.wide_int(i64::from(*range.start())..=i64::from(*range.end()))? as i32)
    }

    pub fn float(&self, range: RangeInclusive<f64>) -> Result<f64> {
        let number = match &self.value {
            Value::Int(number) => Some(*number as f64),
            Value::Float(number) => Some(*number),
            Value::Text(text) => text.trim().parse().ok(),
            _ => None,
        };
        let what = || format!("a number from {} to {}", range.start(), range.end());
        number.filter(|number| range.contains(number)).ok_or_else(|| self.expected(&what()))
    }

    /// One word or a list of them, folded.
    pub fn words(&self) -> Result<Vec<String>> {
        self.one_or_many().iter().map(|word| Ok(names::fold(word.text()?))).collect()
    }

    pub fn placed_words(&self) -> Result<Vec<(String, Place)>> {
        Ok(self.words()?.into_iter().zip(self.one_or_many().iter().map(|word| word.place.clone())).collect())
    }

    pub fn choice<T: Copy>(&self, what: &str, choices: &[(&str, T)]) -> Result<T> {
        let names = || choices.iter().map(|(name, _)| *name);
        // A choice such as `3.5` looks like a number.
        let number = matches!(self.value, Value::Int(_) | Value::Float(_)).then(|| self.place.text());
        let number = number.filter(|number| names().any(|name| name == *number));
        let typed = self
            .as_text()
            .or(number)
            .ok_or_else(|| self.expected(&format!("one of {}", names::quoted(names()))))?;
        let found = choices.iter().find(|(name, _)| names::fold(name) == names::fold(typed));
        found
            .map(|(_, choice)| *choice)
            .ok_or_else(|| self.error(format!("unknown {what} `{typed}`")).suggest(typed, names()))
    }

    /// Tables merge and other values replace.
    pub fn merge(&mut self, over: &Node) {
        match (&mut self.value, &over.value) {
            (Value::Table(table), Value::Table(over)) => table.merge(over),
            _ => *self = over.clone(),
        }
    }
}

impl Table {
    pub fn entry(&self, key: &str) -> Option<&KeyValue> {
        let id = names::fold(key);
        self.entries.iter().find(|entry| entry.id == id)
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|entry| &entry.node)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Node> {
        let id = names::fold(key);
        self.entries.iter_mut().find(|entry| entry.id == id).map(|entry| &mut entry.node)
    }

    /// Reads a key if it is there.
    pub fn read<'a, T>(&'a self, key: &str, read: impl FnOnce(&'a Node) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    pub fn int_or(&self, key: &str, range: RangeInclusive<i32>, default: i32) -> Result<i32> {
        Ok(self.read(key, |node| node.int(range))?.unwrap_or(default))
    }

    /// A number that `KeyList::read` has found to be in its range.
    pub fn whole(&self, key: &str) -> Option<i32> {
        self.get(key)?.as_int()?.try_into().ok()
    }

    /// The values under `key`: none, one or a list.
    pub fn each(&self, key: &str) -> &[Node] {
        self.get(key).map_or(&[], Node::one_or_many)
    }

    pub fn placed_words(&self, key: &str) -> Result<Vec<(String, Place)>> {
        Ok(self.read(key, Node::placed_words)?.unwrap_or_default())
    }

    pub fn flag(&self, key: &str) -> Result<bool> {
        Ok(self.read(key, Node::bool)?.unwrap_or(false))
    }

    pub fn words(&self, key: &str) -> Result<Vec<String>> {
        Ok(self.read(key, Node::words)?.unwrap_or_default())
    }

    /// The entries of the table under `key`, if any.
    pub fn section(&self, key: &str) -> Result<&[KeyValue]> {
        Ok(self.read(key, Node::table)?.map_or(&[], |table| &table.entries))
    }

    pub fn remove(&mut self, key: &str) -> Option<KeyValue> {
        let id = names::fold(key);
        self.entries.iter().position(|entry| entry.id == id).map(|index| self.entries.remove(index))
    }

    pub fn insert(&mut self, entry: KeyValue) {
        match self.entries.iter_mut().find(|old| old.id == entry.id) {
            Some(old) => *old = entry,
            None => self.entries.push(entry),
        }
    }

    pub fn merge_entry(&mut self, over: &KeyValue) {
        match self.entries.iter_mut().find(|old| old.id == over.id) {
            Some(old) => {
                old.place = over.place.clone();
                old.node.merge(&over.node);
            }
            None => self.entries.push(over.clone()),
        }
    }

    pub fn merge(&mut self, over: &Table) {
        over.entries.iter().for_each(|entry| self.merge_entry(entry));
    }

    /// Refuses any key but these.
    pub fn allow(&self, owner: &str, keys: &[&str]) -> Result<()> {
        let is_stray = |entry: &&KeyValue| keys.iter().all(|key| names::fold(key) != entry.id);
        all(self.entries.iter().filter(is_stray).map(|stray| Err::<(), _>(stray.unknown(owner, keys))))
            .map(drop)
    }
}

/// The value as a report shows it: like TOML, with no quotes around text.
impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.value {
            Value::Bool(truth) => truth.fmt(f),
            Value::Int(number) => number.fmt(f),
            Value::Float(number) => number.fmt(f),
            Value::Text(text) => f.write_str(text),
            Value::List(list) => {
                write!(f, "[{}]", list.iter().map(Node::to_string).collect::<Vec<_>>().join(", "))
            }
            Value::Table(table) => {
                let pairs: Vec<_> = table.entries.iter().map(|e| format!("{} = {}", e.key, e.node)).collect();
                write!(f, "{{ {} }}", pairs.join(", "))
            }
        }
    }
}
