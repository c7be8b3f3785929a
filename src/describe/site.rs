//! A site in words: its key, and the lines that a replay has between fights.

use crate::fight::SiteNote;
use crate::input::names::counted;
use crate::load::{CellSetup, Chance, Combatant, MONSTERS, Room, Site, TRAP, Trap};

/// Each room and the wandering table, as they were understood.
pub(super) fn key(cell: &CellSetup, site: &Site) -> Vec<String> {
    let monsters = &cell.sides[MONSTERS];
    let band = |members: Vec<&Combatant>| {
        let member =
            |who: &&Combatant| format!("{} {}", who.count.as_ref().map_or("1", |it| &it.text), who.name);
        members.iter().map(member).collect::<Vec<_>>().join(" + ")
    };
    let room = |room: &Room| {
        let parts = [
            (!room.monsters.is_empty()).then(|| band(monsters[room.monsters.clone()].iter().collect())),
            room.trap.as_ref().map(trap),
            room.treasure.as_ref().map(|gold| format!("{} gp", gold.text)),
            unless_sure(room.chance, "entered"),
            (room.restock.faces > 0 && !room.monsters.is_empty())
                .then(|| format!("restocked {}", room.restock)),
        ];
        let parts: Vec<_> = parts.into_iter().flatten().collect();
        format!("  {}: {}.", room.name, if parts.is_empty() { "empty".to_owned() } else { parts.join("; ") })
    };
    let row = |(entries, weight): &(Vec<usize>, i32)| {
        let weight = if *weight == 1 { String::new() } else { format!(" (weight {weight})") };
        band(entries.iter().map(|entry| &monsters[*entry]).collect()) + &weight
    };
    let rows: Vec<_> = site.wandering.iter().map(row).collect();
    let wandering = (!rows.is_empty()).then(|| format!("  Wandering: {}.", rows.join("; ")));
    let heading = (!monsters.is_empty()).then(|| "  Monsters:".to_owned());
    site.rooms.iter().map(room).chain(wandering).chain(heading).collect()
}

fn unless_sure(chance: Chance, what: &str) -> Option<String> {
    (chance.settled() != Some(true)).then(|| format!("{what} {chance}"))
}

fn trap(trap: &Trap) -> String {
    let harm = trap.damage.as_ref().map_or("death".to_owned(), |damage| format!("{} damage", damage.text));
    let save = trap.save.map(|bonus| {
        let bonus = if bonus == 0 { String::new() } else { format!(" at {bonus:+}") };
        let kind = trap.kind_of_save.map_or(String::new(), |kind| format!("{kind} "));
        format!("a {kind}save{bonus} for {}", if trap.save_halves { "half" } else { "none" })
    });
    let parts = [
        Some(format!("{harm} to {}", trap.victims.as_ref().map_or("all", |victims| &victims.text))),
        save,
        unless_sure(trap.chance, "sprung"),
        trap.after_fight.then(|| "after the fight".to_owned()),
    ];
    format!("{} ({})", trap.name, parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
}

/// A heading, if the note opens a new passage, and the lines beneath it.
pub(super) fn telling(site: &Site, note: SiteNote) -> (Option<String>, Vec<String>) {
    let name = |room: usize| &site.rooms[room].name;
    let plain = |text: String| (Some(text), Vec::new());
    match note {
        SiteNote::PassesBy { room } => plain(format!("The party passes by {}.", name(room))),
        SiteNote::Enters { room, again, survivors } => {
            let about = site.rooms[room].about.lines().filter(|_| !again).map(|line| line.trim().to_owned());
            let verb = if survivors == 1 { "is" } else { "are" };
            let left =
                (survivors > 0).then(|| format!("{} {verb} still here.", counted(survivors, "monster")));
            let heading = format!("== {}{} ==", name(room), if again { ", again" } else { "" });
            (Some(heading), about.chain(left).collect())
        }
        SiteNote::Wandering => plain("== Wandering monsters ==".to_owned()),
        SiteNote::Trap { room, sprung } => {
            let trap = site.rooms[room].trap.as_ref().map_or(TRAP, |trap| &trap.name);
            let named = if trap == TRAP { String::new() } else { format!(" ({trap})") };
            (None, vec![format!("The trap{named} is {}.", if sprung { "sprung" } else { "not sprung" })])
        }
        SiteNote::Cleared => (None, vec!["The room is cleared.".to_owned()]),
        SiteNote::Restocked { room } => (None, vec![format!("Monsters move back into {}.", name(room))]),
        SiteNote::Ends { finished, wiped_out, cleared, deaths } => {
            let end = match (finished, wiped_out) {
                (true, _) => "The site is cleared",
                (_, true) => "The party is wiped out",
                _ => "The trips have run out",
            };
            let (rooms, deaths) = (counted(site.rooms.len(), "room"), counted(deaths, "death"));
            plain(format!("{end}: {cleared} of {rooms}, and {deaths}."))
        }
    }
}
