//! Writes imported creatures as TOML.

use toml_writer::{ToTomlKey, ToTomlValue};

use crate::input::{Entry, Node, Table, Value};

const WIDTH: usize = 100;

/// One entry of a side, such as `[[monsters]]`.
pub(crate) fn to_toml(side: &str, table: &Table) -> String {
    let line = |entry: &Entry| match (&entry.node.value, pair(entry)) {
        (Value::List(list), line) if line.len() > WIDTH && list.len() > 1 => {
            let items: String = list.iter().map(|item| format!("    {},\n", value(item))).collect();
            format!("{} = [\n{items}]\n", entry.key.to_toml_key())
        }
        (_, line) => line + "\n",
    };
    format!("[[{side}]]\n{}", table.entries.iter().map(line).collect::<String>())
}

fn pair(entry: &Entry) -> String {
    format!("{} = {}", entry.key.to_toml_key(), value(&entry.node))
}

fn value(node: &Node) -> String {
    match &node.value {
        Value::Text(text) => text.to_toml_value(),
        Value::List(list) => format!("[{}]", list.iter().map(value).collect::<Vec<_>>().join(", ")),
        Value::Table(table) => {
            format!("{{ {} }}", table.entries.iter().map(pair).collect::<Vec<_>>().join(", "))
        }
        _ => node.to_string(),
    }
}
