//! What a game offers the forms: its names, its rules, and the keys of each table with a control for each.

use std::collections::BTreeMap;

use serde::Serialize;
use ts_rs::TS;

use super::edit::ReadAs;
use super::study::StudyFiles;
use crate::describe::{self, Listing};
use crate::input::{KeyList, KeyValue, Node, Result, Takes};
use crate::load::{CELL_KEYS, Combat, Game, HitDice, Param, ParamKind, Rule, STUDY_KEYS, Shelf};

#[derive(Serialize, TS)]
pub(super) struct Catalogue {
    game: String,
    abilities: Vec<String>,
    monsters: Vec<MonsterCard>,
    rules: Vec<RuleCard>,
    /// The keys of each table, by its path, such as `combat` or `room.trap`. The top's path is empty.
    keys: BTreeMap<String, Vec<FormKey>>,
}

#[derive(Serialize, TS)]
struct MonsterCard {
    name: String,
    summary: String,
    /// Whole Hit Dice, in a game that has them.
    hd: Option<i32>,
    tags: Vec<String>,
}

#[derive(Serialize, TS)]
pub(super) struct RuleCard {
    pub name: String,
    pub about: String,
    source: Option<String>,
    unverified: Option<String>,
    /// `[rules]` turns it on. Abilities and spells are listed by their bearers.
    is_house_rule: bool,
    is_spell: bool,
    is_on_by_default: bool,
    pub params: Vec<FormKey>,
}

#[derive(Serialize, TS)]
pub(super) struct FormKey {
    pub name: String,
    pub help: String,
    control: Control,
    /// What holds if it is left out, where that is the same for all.
    usual: Option<String>,
}

#[derive(Serialize, TS)]
#[serde(tag = "is", rename_all = "snake_case")]
enum Control {
    Flag,
    Number {
        least: i64,
        most: i64,
    },
    Choice {
        choices: Vec<String>,
    },
    /// `offers` are names that it may hold. `takes` says what else.
    Typed {
        read_as: ReadAs,
        offers: Vec<String>,
        takes: String,
    },
}

pub(super) fn catalogue(files: &StudyFiles) -> Result<Catalogue> {
    let game = files.documents()?.own_game()?;
    let monster = |(entry, (name, summary)): (&KeyValue, _)| {
        let table = entry.node.as_table().cloned().unwrap_or_default();
        let hd = table.get("hd").and_then(|hd| HitDice::read(hd, game.hit_die).ok());
        MonsterCard {
            name,
            summary,
            hd: hd.map(|it| it.whole),
            tags: table.words("tags").unwrap_or_default(),
        }
    };
    let entries = game.shelves[Shelf::Bestiary as usize].entries.iter();
    let mut keys = BTreeMap::new();
    for top in [&STUDY_KEYS, &CELL_KEYS] {
        add_keys(&mut keys, "", top, &game)?;
    }
    Ok(Catalogue {
        game: game.name.clone(),
        abilities: game.abilities.clone(),
        monsters: entries.zip(describe::rows(&game, Listing::Monsters)?).map(monster).collect(),
        rules: game
            .rules
            .values()
            .filter(|rule| game.takes(rule))
            .map(|rule| RuleCard::new(rule, &game))
            .collect(),
        keys,
    })
}

pub(super) fn stat_block(files: &StudyFiles, kind: &str) -> Result<String> {
    let game = files.documents()?.own_game()?;
    let mut bare = files.clone();
    bare.scenario.text = format!("game = {:?}", game.name);
    describe::as_it_fights(bare.documents()?, "kind", kind)
}

fn add_keys(all: &mut BTreeMap<String, Vec<FormKey>>, path: &str, keys: &KeyList, game: &Game) -> Result<()> {
    let usual = (path == "combat").then(|| Combat::read(&game.combat)).transpose()?.map(|it| it.usual());
    for row in keys.rows.iter().filter(|row| path == "combat" || game.has_key(row.name)) {
        let typed = |read_as, takes: &str| -> Result<_> {
            Ok(Control::Typed { read_as, offers: offers(row.name, game)?, takes: takes.to_owned() })
        };
        let control = match &row.takes {
            Takes::Flag => Control::Flag,
            Takes::Whole(least, most) => Control::Number { least: *least, most: (*most).min(1 << 53) },
            Takes::OneOf(names) => {
                Control::Choice { choices: names.iter().map(|it| it.to_string()).collect() }
            }
            Takes::Text => typed(ReadAs::Text, "")?,
            Takes::Words => typed(ReadAs::Words, "")?,
            Takes::Parsed(noun, _) if row.name == "tactics" => typed(ReadAs::Lines, noun)?,
            Takes::Other(noun)
                if ["weapon", "special", "wandering", "monsters", "abilities"].contains(&row.name) =>
            {
                typed(ReadAs::Values, noun)?
            }
            Takes::Parsed(noun, _) | Takes::Other(noun) => typed(ReadAs::Value, noun)?,
            Takes::Named(_) => continue,
            Takes::Table(inner) | Takes::List(inner) => {
                add_keys(all, format!("{path}.{}", row.name).trim_start_matches('.'), inner, game)?;
                typed(ReadAs::Value, "TOML")?
            }
        };
        let usual = usual.iter().flatten().find(|it| it.0 == row.name).map(|it| it.1.clone());
        let key = FormKey { name: row.name.to_owned(), help: row.help.to_owned(), control, usual };
        all.entry(path.to_owned()).or_default().push(key);
    }
    Ok(())
}

/// The listing whose names a key takes.
pub(super) fn listing_for(key: &str) -> Option<Listing> {
    Some(match key {
        "kind" => Listing::Monsters,
        "class" => Listing::Classes,
        "ancestry" => Listing::Ancestries,
        "weapon" => Listing::Weapons,
        "armor" | "shield" => Listing::Armors,
        "spells" | "precast" | "potions" => Listing::Spells,
        "special" => Listing::Abilities,
        _ => return None,
    })
}

fn offers(key: &str, game: &Game) -> Result<Vec<String>> {
    let rows = listing_for(key).map(|listing| describe::rows(game, listing)).transpose()?;
    let mut names: Vec<_> = rows.into_iter().flatten().map(|(name, _)| name).collect();
    match key {
        "armor" => names.retain(|name| !name.contains("shield")),
        "shield" => names.retain(|name| name.contains("shield")),
        "potions" => {
            let potions = game.rules.values().filter(|rule| rule.place.source.name.ends_with("potions.toml"));
            names.splice(..0, potions.map(|rule| rule.name.clone()));
        }
        _ => {}
    }
    names.extend(["armor", "shield"].contains(&key).then(|| "none".to_owned()));
    Ok(names)
}

impl RuleCard {
    pub fn new(rule: &Rule, game: &Game) -> Self {
        let param = |param: &Param| {
            let typed =
                |read_as| Control::Typed { read_as, offers: Vec::new(), takes: param.kind.to_string() };
            let control = match &param.kind {
                ParamKind::Number(range) => {
                    Control::Number { least: (*range.start()).into(), most: (*range.end()).into() }
                }
                ParamKind::Truth => Control::Flag,
                ParamKind::Choice(choices) => Control::Choice { choices: choices.clone() },
                ParamKind::Dice => typed(ReadAs::Value),
                ParamKind::Tags => typed(ReadAs::Words),
            };
            let usual =
                param.default.one_or_many().iter().map(Node::to_string).collect::<Vec<_>>().join(", ");
            FormKey { name: param.name.clone(), help: param.about.clone(), control, usual: Some(usual) }
        };
        Self {
            name: rule.name.clone(),
            about: rule.about.clone(),
            source: rule.remark("source").map(Into::into),
            unverified: rule.remark("unverified").map(Into::into),
            is_house_rule: describe::listing(rule) == Listing::Rules,
            is_spell: !rule.spell.is_empty(),
            is_on_by_default: game.is_on_by_default(&rule.name),
            params: rule.params.iter().map(param).collect(),
        }
    }
}

impl FormKey {
    /// Values to sweep a parameter over, and one to give it.
    pub fn trial(&self) -> Option<(String, String)> {
        let usual = self.usual.clone().filter(|it| !it.is_empty())?;
        let sweep = match &self.control {
            Control::Flag => "false, true".to_owned(),
            Control::Choice { choices } => choices.join(", "),
            Control::Number { least, most } => {
                let first = usual
                    .parse::<i64>()
                    .ok()
                    .filter(|it| *it <= 20)
                    .map_or(1, |it| it - 2)
                    .max(*least)
                    .max(0);
                format!("{}..{}", first.min(*most), (first + 4).min(*most))
            }
            Control::Typed { .. } => format!("[{usual:?}]"),
        };
        Some((sweep, usual))
    }
}
