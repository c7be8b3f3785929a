//! What creatures, items and numbers are called in a telling.

use crate::check::vocabulary;
use crate::load::{Owner, SIDES};
use crate::plan::Plan;
use crate::plan::layout::{Column, creature};

/// `Orc 3`, with its side if the other side has an entry of that name.
pub(super) fn creature(plan: &Plan, cells: &[i32], who: usize) -> String {
    let Some(entry) = plan.entries.get(cells[who + creature::ENTRY] as usize).filter(|_| who != 0) else {
        return "nobody".to_owned();
    };
    let number = if entry.members.len() > 1 {
        format!(" {}", cells[who + creature::INDEX] as usize - entry.members.start)
    } else {
        String::new()
    };
    let twin = plan.entries.iter().any(|other| other.name == entry.name && other.side != entry.side);
    let side = if twin { format!(" ({})", SIDES[entry.side]) } else { String::new() };
    format!("{}{number}{side}", entry.name)
}

pub(super) fn item(plan: &Plan, cells: &[i32], at: usize) -> String {
    let bearer = plan.layout.bearer(at);
    let gear = &plan.profiles[cells[bearer + creature::PROFILE] as usize].gear;
    format!(
        "{}'s {}",
        creature(plan, cells, bearer),
        gear.get(plan.layout.slot_of(at)).map_or("gear", String::as_str)
    )
}

/// Whose number this is, and which.
pub(super) fn cell(plan: &Plan, cells: &[i32], at: usize, column: Column) -> String {
    let (owner, index) = match column.owner {
        // A spell slot is reached through a shifted record.
        Owner::Creature => {
            (creature(plan, cells, plan.layout.bearer(at)), column.index + at % plan.layout.stride)
        }
        Owner::Item => (item(plan, cells, at), column.index),
        Owner::Side => (format!("the {}", SIDES[usize::from(at != plan.layout.side(0))]), column.index),
    };
    let stat = vocabulary::stats(column.owner).iter().find(|stat| stat.column() == Some(index));
    let extra = plan.symbols.extras(column.owner).find(|(at, _)| *at == index);
    let name = stat.map(|stat| stat.name).or(extra.map(|(_, extra)| extra.name.as_str()));
    let name = name.map(|name| plan.game.score_name(name).unwrap_or(name));
    format!("{owner}: {}", name.unwrap_or_default().replace('_', " "))
}

/// Both ways of writing it: `5 [14]`.
pub(super) fn armor_class(plan: &Plan, aac: i32) -> String {
    format!("AC {} [{aac}]", i64::from(plan.game.descending_from) - i64::from(aac))
}

/// A rule's or condition's name as words.
pub(super) fn spoken(name: &str) -> String {
    name.replace('-', " ")
}
