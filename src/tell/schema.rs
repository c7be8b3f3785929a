//! A JSON Schema of scenario and rule files, with which an editor can offer keys and names.
//!
//! hitdice takes a number in quotes and one value for a list, so the schema says little about types.

use serde_json::{Map, Value, json};

use crate::input::Result;
use crate::load::shipped::{Shipped, shipped};
use crate::load::{Combat, Combatant, Event, Initiative, Rule, Series, Shelf, Targeting};

/// Each key with what it means. A key that is not here is still offered.
const MEANINGS: &str = "\
title: Heads the report and the charts.
fights: For each variant at each sweep point. By default 1,000,000.
seed: The number that all dice follow from.
format: The version of the file's format, which is 1.
extends: A file or a shipped study to start from.
sweep: Each path with a list of values, or a range such as \"1..10\".
metrics: Measures of your own, as expressions over a finished fight.
count: How many: a number, or dice rolled for each fight.
kind: A bestiary entry to start from.
class: A character class to start from.
stats: A stat line as printed.
hd: Hit Dice, such as 4, \"4+4\" or \"1/2\".
hp: Hit points: a number, or dice rolled for each fight.
aac: Ascending armour class, with armour and shield included.
ac: Descending armour class, with armour and shield included.
save: The d20 roll that saves, or a table of five.
weapon: A name from the catalogue, a table, or a list with spares.
attacks: Natural attacks: a list of { name, damage, count, tags, poison }.
harmed_by: Only an attack with one of these tags does harm.
special: The rules that it bears.
tactics: What it does each round: the first line that holds.
attacks_per_target: A foe already attacked this often in a round cannot be picked.
max_rounds: After this many the fight is a stalemate.
drill: Nobody is hurt, so that gear is tested for all the rounds.
frontage: How many of a side can be in melee.
retreat_at: The share of the party that must be down, or a test.
outings: How many outings a series has.
turn_back: A test, made between an outing's fights.
downtime: Days of rest after each outing.
params: The rule's parameters and their defaults.
stage: When it runs among the rules of one event.";

pub(crate) fn schema(of_rule: bool) -> Result<String> {
    let (shipped, reference) = (shipped()?, |name: &str| json!({ "$ref": format!("#/definitions/{name}") }));
    let events = Event::ALL.iter().filter(|event| **event != Event::Expire).map(|event| event.key());
    let rule = table(Rule::KEYS.iter().copied().chain(events), [("stage", choices(&Rule::STAGES))]);
    let mut root = if of_rule {
        rule
    } else {
        // A side may also be a file's name, or a table of overrides by name.
        let side = json!({ "items": { "if": { "type": "object", "not": { "required": ["file"] } }, "then": reference("combatant") } });
        let combat =
            [("initiative", choices(&Initiative::CHOICES)), ("targeting", choices(&Targeting::CHOICES))];
        let varied = [
            ("combat", table(Combat::KEYS.iter().copied(), combat)),
            ("party", side.clone()),
            ("monsters", side),
            ("rules", reference("rules")),
            ("define", json!({ "additionalProperties": rule })),
            ("series", table(Series::KEYS.iter().copied(), [])),
        ];
        let variant = json!({ "required": ["name"], "properties": table([], varied.clone())["properties"] });
        let heads = [
            ("variant", json!({ "type": "array", "items": variant })),
            ("report", table(["metric", "labels"], [])),
        ];
        let mut scenario = table(crate::load::scenario_keys(), varied.into_iter().chain(heads));
        scenario["definitions"] = json!({ "combatant": combatant(shipped), "rules": rules(shipped) });
        scenario
    };
    root["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    root["title"] = if of_rule { "A hitdice rule" } else { "A hitdice scenario" }.into();
    Ok(format!("{root:#}\n"))
}

/// A table that has no other keys than these.
fn table<'k>(
    keys: impl IntoIterator<Item = &'k str>,
    shapes: impl IntoIterator<Item = (&'k str, Value)>,
) -> Value {
    let plain = keys.into_iter().map(|key| (key, json!({})));
    let described = |(key, mut shape): (&str, Value)| {
        if let Some(meaning) = MEANINGS.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(": ")) {
            shape["description"] = meaning.into();
        }
        (key.to_owned(), shape)
    };
    let properties: Map<_, _> = plain.chain(shapes).map(described).collect();
    json!({ "properties": properties, "additionalProperties": false })
}

fn choices<T>(choices: &[(&str, T)]) -> Value {
    json!({ "enum": choices.iter().map(|(name, _)| *name).collect::<Vec<_>>() })
}

fn combatant(shipped: &Shipped) -> Value {
    // A scenario can add to any shelf, so its names are offered and not required.
    let names = |shelf: Shelf| json!({ "examples": shipped.shelves[shelf as usize].entries.iter().map(|it| &it.key).collect::<Vec<_>>() });
    let shelves = [
        ("kind", Shelf::Bestiary),
        ("class", Shelf::Classes),
        ("ancestry", Shelf::Ancestries),
        ("weapon", Shelf::Weapons),
        ("armor", Shelf::Armors),
        ("armour", Shelf::Armors),
    ];
    let shapes = shelves.map(|(key, shelf)| (key, names(shelf))).into_iter();
    table(Combatant::KEYS.iter().copied(), shapes.chain([("targeting", choices(&Targeting::CHOICES))]))
}

fn rules(shipped: &Shipped) -> Value {
    let setting = |rule: &Rule| {
        let params: Map<_, _> = rule.params.iter().map(|param| (param.name.clone(), json!({}))).collect();
        json!({ "description": rule.about, "type": ["boolean", "object"], "properties": params })
    };
    let rules: Map<_, _> = shipped.rules.iter().map(|(name, rule)| (name.clone(), setting(rule))).collect();
    json!({ "properties": rules })
}
