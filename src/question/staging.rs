//! Rewrites a scenario for the questions that set up their own fights across the bestiary.

use super::argument;
use crate::input::{KeyValue, Node, Table, Value};
use crate::load::{Documents, Game, Listed};

/// The most classes in a party.
pub(super) const PARTY_SIZE: usize = 16;

/// The keys of a scenario that say what is fought, and what is made of it.
pub(crate) const FIGHT_KEYS: [&str; 10] =
    ["monsters", "series", "room", "site", "sweep", "metrics", "report", "fights", "precision", "max_fights"];

pub(super) fn table<const N: usize>(at: &Node, keys: [(&str, Node); N]) -> Node {
    let entries = keys.into_iter().map(|(key, node)| KeyValue::new(key, &node.place.clone(), node)).collect();
    Node::new(Value::Table(Table { entries }), &at.place)
}

pub(super) fn whole(number: usize) -> Node {
    Node { value: Value::Int(number as i64), ..argument("count", &number.to_string()) }
}

/// Makes the monsters' side one of each.
pub(super) fn lay_monsters(documents: &mut Documents, monsters: &[Listed]) {
    let entry = |listed: &Listed| {
        let name = argument("bestiary", &listed.name);
        table(&name, [("kind", name.clone()), ("name", name.clone()), ("count", whole(1))])
    };
    documents.lay_list("monsters", monsters.iter().map(entry).collect());
}

/// A party's entries for the classes that `flag` names.
pub(super) fn members(game: &Game, flag: &str, classes: &[String], level: usize) -> Vec<Node> {
    let member = |(index, class): (usize, &String)| {
        let level = game.limit_of(class).map_or(level, |top| level.min(top as usize));
        let twins = classes[..index].iter().filter(|earlier| earlier.eq_ignore_ascii_case(class)).count();
        let name = if twins == 0 { class.clone() } else { format!("{class} {}", twins + 1) };
        let class = argument(flag, class);
        table(&class, [("name", argument(flag, &name)), ("class", class.clone()), ("level", whole(level))])
    };
    classes.iter().enumerate().map(member).collect()
}

/// The variant that one `--rules` stands for.
pub(super) fn rule_set(list: &str) -> Table {
    let whole = argument("--rules", list);
    let on =
        |name: &str| KeyValue::new(name.trim(), &whole.place, Node::new(Value::Bool(true), &whole.place));
    let switches =
        Node::new(Value::Table(Table { entries: list.split(',').map(on).collect() }), &whole.place);
    let name = argument("--rules", &list.split(',').map(str::trim).collect::<Vec<_>>().join(" + "));
    let entries =
        [("name", name), ("rules", switches)].map(|(key, node)| KeyValue::new(key, &whole.place, node));
    Table { entries: entries.into() }
}

/// Takes out a variant's series, and its overrides of `sides` but for those through `*`. If there are any, `label` is
/// added to its name, which would else claim that they change nothing.
pub(super) fn drop_overrides(variant: &mut Table, sides: &[&str], label: &str) -> Vec<KeyValue> {
    let is_lost = |entry: &mut KeyValue| {
        let everyone =
            entry.node.as_table().is_some_and(|table| table.entries.iter().all(|it| it.key == "*"));
        ["series", "room", "site"].contains(&entry.id.as_str())
            || (sides.contains(&entry.id.as_str()) && !everyone)
    };
    let lost: Vec<_> = variant.entries.extract_if(.., is_lost).collect();
    if let Some(name) = variant.get_mut("name").filter(|_| !lost.is_empty()) {
        name.value = Value::Text(format!("{name} ({label})"));
    }
    lost
}
