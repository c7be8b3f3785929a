//! Reads scenario, rule and data files, applies overrides, and checks every key.

mod abilities;
mod attack;
mod borrowing;
mod bundle;
mod cell;
mod cell_settings;
mod chance;
mod combat;
mod combatant;
mod documents;
mod edit;
mod formula;
mod game;
mod gear;
mod hit_dice;
pub(crate) mod implied;
mod in_force;
mod layers;
mod library;
mod mechanic;
mod overrides;
mod param;
mod path;
mod rule;
mod run_size;
mod series;
mod sharing;
mod sheets;
mod shelf;
pub(crate) mod shipped;
mod site;
mod spells;
mod study;
mod sweep;
mod switch;
mod terms;
mod top_level;
mod variant;
mod wording;
mod written;

pub(crate) use abilities::{ABILITIES, short_name};
pub(crate) use attack::Attack;
pub(crate) use cell::CellSetup;
pub(crate) use chance::Chance;
pub(crate) use combat::{Combat, Initiative, Retreat, Targeting};
pub(crate) use combatant::{COMBATANT_KEYS, Combatant, Unrolled};
pub(crate) use documents::Documents;
pub(crate) use edit::Listed;
pub(crate) use formula::{Formula, refuse_range};
pub(crate) use game::{DEFAULT_GAME, Game};
pub(crate) use gear::Item;
pub(crate) use in_force::{Applied, Bearer};
pub(crate) use library::Library;
pub(crate) use mechanic::Mechanic;
pub(crate) use param::Argument;
pub(crate) use rule::{Borrows, Counter, Lasts, Owner, RULE_KEYS, Rule, RuleCondition};
pub(crate) use run_size::{Precision, RunSize, SIZE_KEYS, parse_reach};
pub(crate) use series::{Encounters, Series};
pub(crate) use sharing::Combatants;
#[cfg(any(fuzzing, test))]
pub(crate) use sheets::checked;
pub(crate) use sheets::{read_creatures, read_file};
pub(crate) use shelf::Shelf;
pub(crate) use site::{Room, Site, TRAP, Trap};
pub(crate) use study::Study;
pub(crate) use sweep::Sweep;
pub(crate) use terms::TERMS;
pub(crate) use top_level::{CELL_KEYS, STUDY_KEYS};
#[cfg(any(feature = "workbench", test))]
pub(crate) use {
    game::GAME_KEYS, hit_dice::HitDice, param::Param, param::ParamKind, path::split_outside_quotes,
    sheets::shelved, written::name_of,
};

pub(crate) const PARTY: usize = 0;
pub(crate) const MONSTERS: usize = 1;
pub(crate) const SIDES: [&str; 2] = ["party", "monsters"];
pub(crate) const SPELL_LEVELS: usize = 9;
