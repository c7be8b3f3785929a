//! A scenario's own text as the forms show it. Nothing is checked, so the forms outlast most errors.

use std::ops::Range;

use serde::Serialize;
use ts_rs::TS;

use super::catalogue::RuleCard;
use super::edit::ReadAs;
use super::problem::in_utf16;
use super::references::as_step;
use super::study::StudyFiles;
use crate::input::{KeyValue, Node, Result, Source, Table, Value, names};
use crate::load::{Game, Rule, SIDES, name_of, split_outside_quotes};

#[derive(Serialize, TS)]
pub(super) struct Outline {
    top: FormValue,
    own_rules: Vec<RuleCard>,
    /// What variants and sweeps most often change, each with a sweep to start from.
    paths: Vec<PathOffer>,
}

#[derive(Serialize, TS)]
struct FormValue {
    /// As a field shows it, such that typing it again changes nothing.
    typed: String,
    /// Where it is written, with its key.
    from: usize,
    to: usize,
    items: Option<Vec<FormValue>>,
    entries: Option<Vec<FormEntry>>,
    /// In an entry of a side, each key that the sweep overrides, and the key of that line of the sweep.
    swept: Vec<(String, String)>,
}

#[derive(Serialize, TS)]
struct FormEntry {
    key: String,
    /// The key as the catalogue names it.
    id: String,
    value: FormValue,
}

#[derive(Serialize, TS)]
struct PathOffer {
    path: String,
    words: String,
    sweep: String,
    value: String,
}

pub(super) fn outline(files: &StudyFiles) -> Result<Outline> {
    let table = files.scenario.table()?;
    let place = Source::new("", "").whole();
    let mut top = FormValue::new(&Node::new(Value::Table(table.clone()), &place), None, 0);
    let sweeps = table.section("sweep").unwrap_or_default();
    for side in top.entries.iter_mut().flatten().filter(|it| SIDES.contains(&it.id.as_str())) {
        for (shown, entry) in side.value.items.iter_mut().flatten().zip(table.each(&side.id)) {
            shown.swept = swept(sweeps, &side.id, entry.as_table().and_then(name_of).as_deref());
        }
    }
    let game = files.documents().and_then(|it| it.own_game()).unwrap_or_default();
    let own_rules = own_rules(files, &table, &game);
    Ok(Outline { top, paths: paths(&table, &game, &own_rules), own_rules })
}

impl FormValue {
    fn new(node: &Node, key: Option<&KeyValue>, depth: usize) -> Self {
        let start = key.map_or(node.place.start, |key| key.place.start.min(node.place.start));
        let Range { start: from, end: to } = in_utf16(&node.place.source.text, start..node.place.end);
        let entry = |it: &KeyValue| FormEntry {
            key: it.key.clone(),
            id: it.id.replace('-', "_"),
            value: Self::new(&it.node, Some(it), depth + 1),
        };
        // No form shows what is in these, and a bestiary can be long.
        let is_shown = depth != 1 || key.is_none_or(|key| !["bestiary", "define"].contains(&key.id.as_str()));
        Self {
            typed: if depth == 0 || !is_shown {
                String::new()
            } else {
                typed(node, key.map_or("", |key| &key.id))
            },
            from,
            to,
            items: node.as_list().map(|list| list.iter().map(|it| Self::new(it, None, depth + 1)).collect()),
            entries: node
                .as_table()
                .filter(|_| is_shown)
                .map(|table| table.entries.iter().map(entry).collect()),
            swept: Vec::new(),
        }
    }
}

/// Quotes and brackets are left out where the field would read it the same without them.
fn typed(node: &Node, key: &str) -> String {
    let (read_as, between) = if key == "tactics" { (ReadAs::Lines, "\n") } else { (ReadAs::Values, ", ") };
    let Some(list) = node.as_list() else {
        return if node.as_table().is_some() { node.to_toml() } else { node.to_string() };
    };
    let is_plain = |item: &Node| match &item.value {
        Value::Text(text) => {
            !text.trim().is_empty() && read_as.value(text).as_str().is_some() || key == "tactics"
        }
        other => matches!(other, Value::Int(_) | Value::Float(_) | Value::Bool(_)),
    };
    match !list.is_empty() && list.iter().all(is_plain) {
        true => list.iter().map(Node::to_string).collect::<Vec<_>>().join(between),
        false => node.to_toml(),
    }
}

fn swept(sweeps: &[KeyValue], side: &str, name: Option<&str>) -> Vec<(String, String)> {
    let is_it = |step: &str| step == "*" || names::spelled(step, name.into_iter()).is_some();
    let of_line = |line: &KeyValue| -> Vec<_> {
        let key = |path| match &split_outside_quotes(path, '.')[..] {
            [first, who, key] if names::fold(first) == side && is_it(who.trim_matches('"')) => {
                Some((names::fold(key).replace('-', "_"), line.key.clone()))
            }
            _ => None,
        };
        split_outside_quotes(&line.key, ',').into_iter().filter_map(key).collect()
    };
    sweeps.iter().flat_map(of_line).collect()
}

/// Those that can be read. The others have their errors told when the study is opened.
pub(super) fn own_rules(files: &StudyFiles, scenario: &Table, game: &Game) -> Vec<RuleCard> {
    let defined = scenario.section("define").unwrap_or_default().iter();
    let defined = defined.filter_map(|it| Rule::read(&it.id, &it.place, it.node.as_table()?).ok());
    let place = Source::new("", "").whole();
    let beside = files
        .beside
        .iter()
        .filter_map(|it| Rule::read(&names::fold(it.rule()?), &place, &it.table().ok()?).ok());
    defined.chain(beside).map(|rule| RuleCard::new(&rule, game)).collect()
}

fn paths(table: &Table, game: &Game, own: &[RuleCard]) -> Vec<PathOffer> {
    let offer = |path: String, words: String, sweep: &str, value: &str| PathOffer {
        path,
        words,
        sweep: sweep.into(),
        value: value.into(),
    };
    let mut all = Vec::new();
    let has = |key: &str| game.has_key(key);
    all.extend(has("level").then(|| offer("party.*.level".into(), "the party's level".into(), "1..6", "3")));
    for side in [SIDES[1], SIDES[0]] {
        for name in table.each(side).iter().filter_map(Node::as_table).filter_map(name_of) {
            let keys = [
                ("count", "how many", "1..8", "2"),
                ("level", "level", "1..6", "3"),
                ("hp", "hit points", "4, 8, 12, 16", "10"),
                ("ac", "armour class", "2..9", "5"),
                ("weapon", "weapon", "dagger, mace, spear", "spear"),
            ];
            let fits = |key: &str| has(key) && (side == SIDES[0] || !["level", "weapon"].contains(&key));
            for (key, words, sweep, value) in keys.into_iter().filter(|it| fits(it.0)) {
                all.push(offer(
                    format!("{side}.{}.{key}", as_step(&name)),
                    format!("{name}: {words}"),
                    sweep,
                    value,
                ));
            }
        }
    }
    let tables = table.each("variant").iter().filter_map(Node::as_table).chain([table]);
    let named = tables.flat_map(|it| it.section("rules").unwrap_or_default()).map(|it| &it.id);
    for name in named.collect::<std::collections::BTreeSet<_>>() {
        let shipped = game.rules.get(name).map(|rule| RuleCard::new(rule, game));
        for param in
            own.iter().find(|it| it.name == *name).or(shipped.as_ref()).into_iter().flat_map(|it| &it.params)
        {
            let (path, words) = (format!("rules.{name}.{}", param.name), format!("{name}: {}", param.name));
            all.extend(param.trial().map(|(sweep, value)| offer(path, words, &sweep, &value)));
        }
    }
    all.push(offer("combat.initiative".into(), "initiative".into(), "side, individual", "individual"));
    all.push(offer("combat.targeting".into(), "targeting".into(), "random, weakest", "weakest"));
    all.push(offer("combat.morale".into(), "morale".into(), "false, true", "true"));
    all.push(offer("game".into(), "the game".into(), "swords-wizardry, bx", "bx"));
    all
}
