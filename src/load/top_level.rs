//! The keys at the top of a scenario.

use super::combat::COMBAT_KEYS;
use super::gear::{ARMOR_KEYS, MATERIAL_KEYS, WEAPON_KEYS};
use super::run_size::read_reach;
use super::series::SERIES_KEYS;
use super::site::{ROOM_KEYS, SITE_KEYS};
use super::{COMBATANT_KEYS, RULE_KEYS};
use crate::input::{KeyList, KeyTable, Takes};
use crate::limits;

/// Those that no variant or sweep can change.
#[rustfmt::skip]
pub(crate) static STUDY_KEYS: KeyTable = KeyTable::new(|| KeyList::new("the scenario", [
    ("format", Takes::whole(1, 1), "The version of the file's format."),
    ("title", Takes::Text, "Heads the report."),
    ("about", Takes::Text, "What the study is about, in a few sentences under the title."),
    ("fights", Takes::Whole(1, limits::FIGHTS), "For each variant at each sweep point. By default 1,000,000, or 10,000 for a site."),
    ("precision", Takes::Parsed("a number, or a percentage in quotes", |node| read_reach(node).map(drop)), "In place of `fights`: fight until every headline and difference is known to within this, either way. 0.005 is half a point of a rate."),
    ("max_fights", Takes::Whole(1, limits::FIGHTS), "The most that `precision` may take for each variant at each sweep point. By default 20,000,000."),
    ("seed", Takes::Whole(0, i64::MAX), "The number that all dice follow from."),
    ("extends", Takes::Words, "Files or shipped studies to start from."),
    ("variant", Takes::Other("a list of tables"), "What is compared: each has a `name`, and any overrides."),
    ("sweep", Takes::Other("a table"), "Each path with a list of values, or a range such as \"1..10\"."),
    ("report", Takes::Table(&REPORT_KEYS), "What the report leads with, and what it calls things."),
    ("metrics", Takes::Other("a table of expressions"), "Measures of your own, over a finished fight."),
]));

#[rustfmt::skip]
static REPORT_KEYS: KeyTable = KeyTable::new(|| KeyList::new("[report]", [
    ("metric", Takes::Other("a column of summary.csv"), "Leads the table, findings and charts."),
    ("labels", Takes::Other("a table of text"), "Words for each swept path."),
    ("names", Takes::Other("a table of tables"), "For a swept path, a name for each value: { 1 = \"masterwork\" }."),
    ("chart", Takes::Text, "The chart that the report opens with, by its file's name without the ending."),
]));

/// Those that an override can reach.
#[rustfmt::skip]
pub(crate) static CELL_KEYS: KeyTable = KeyTable::new(|| KeyList::new("the scenario", [
    ("game", Takes::Text, "The game that is played: a shipped one, or a folder in `games` beside the scenario."),
    ("combat", Takes::Table(&COMBAT_KEYS), "The settings of the fight."),
    ("party", Takes::List(&COMBATANT_KEYS), "The party's entries, or the name of a spreadsheet."),
    ("monsters", Takes::List(&COMBATANT_KEYS), "The monsters' entries, or the name of a spreadsheet."),
    ("rules", Takes::Other("a table"), "Each rule with true, false or its parameters. They run in this order."),
    ("define", Takes::Named(&RULE_KEYS), "Rules written in place. This does not turn them on."),
    ("series", Takes::Table(&SERIES_KEYS), "Fights in a row."),
    ("room", Takes::List(&ROOM_KEYS), "The rooms of a keyed site, in the order in which they are entered."),
    ("site", Takes::Table(&SITE_KEYS), "How the party makes its trips through the rooms."),
    ("bestiary", Takes::Named(&COMBATANT_KEYS), "Monsters of your own, or changes to shipped ones."),
    ("classes", Takes::Other("a table of tables"), "Classes of your own, or changes to shipped ones."),
    ("ancestries", Takes::Named(&COMBATANT_KEYS), "Ancestries of your own, or changes to shipped ones."),
    ("weapons", Takes::Named(&WEAPON_KEYS), "Weapons of your own, or changes to shipped ones."),
    ("armors", Takes::Named(&ARMOR_KEYS), "Armour and shields of your own, or changes to shipped ones."),
    ("materials", Takes::Named(&MATERIAL_KEYS), "Materials of your own, or changes to shipped ones."),
]));
