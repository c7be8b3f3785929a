//! A keyed site: `[[room]]` tables and `[site]`. It is a series whose outings are trips through the same rooms.

mod band;
mod keys;
mod settings;
mod trap;

use std::collections::HashSet;
use std::ops::Range;

use super::cell::refuse_twins;
use super::layers::Layers;
use super::{Chance, Combatant, Formula, Library};
use crate::input::{Error, Node, Result, Table, all, names};
use crate::limits;
pub(super) use band::are_alike;
pub(super) use keys::{ROOM_KEYS, SITE_KEYS};
pub(super) use settings::SiteSettings;
use settings::WrittenRoom;
pub(crate) use trap::{TRAP, Trap};

#[derive(Clone, Debug)]
pub(crate) struct Site {
    pub rooms: Vec<Room>,
    /// Each row's positions among the monsters' entries, and its weight.
    pub wandering: Vec<(Vec<usize>, i32)>,
    pub wandering_chance: Chance,
    pub monsters_heal: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Room {
    pub name: String,
    pub about: String,
    /// Positions among the monsters' entries.
    pub monsters: Range<usize>,
    /// In gold pieces.
    pub treasure: Option<Formula>,
    pub trap: Option<Trap>,
    pub chance: Chance,
    pub restock: Chance,
}

impl SiteSettings {
    /// The monsters' side: an entry for each monster of each room and row.
    pub fn entries(&self, library: &Library<'_>) -> Vec<Layers> {
        let listed = self.rooms.iter().chain(&self.wandering).flat_map(|listing| &listing.monsters);
        listed.map(|entry| band::in_the_singular(entry, library)).collect()
    }
}

impl Site {
    /// `monsters` are the `entries` of `given`, if they could all be read.
    pub(super) fn read(table: &Table, given: &SiteSettings, monsters: Option<&[Combatant]>) -> Result<Self> {
        let (mut next, mut ranges) = (0, Vec::new());
        for listing in given.rooms.iter().chain(&given.wandering) {
            ranges.push(next..next + listing.monsters.len());
            next += listing.monsters.len();
        }
        let restock = table.read("restock", Chance::read)?.unwrap_or(Chance::NEVER);
        let rooms = given.rooms.iter().zip(&ranges).map(|(room, monsters)| {
            ROOM_KEYS.read(&room.table, || Room::read(room, monsters.clone(), restock))
        });
        let rooms = all(rooms)?;
        refuse_namesakes(&given.rooms)?;
        all(monsters
            .iter()
            .flat_map(|all| ranges.iter().map(|it| refuse_twins(&all[it.clone()], "one fight"))))?;

        let rows = given.wandering.iter().zip(&ranges[rooms.len()..]);
        let wandering: Vec<_> =
            rows.map(|(row, monsters)| (monsters.clone().collect(), row.weight)).collect();
        let weight: i64 = wandering.iter().map(|(_, weight)| i64::from(*weight)).sum();
        if let Some(last) =
            given.wandering.last().filter(|_| !(1..=limits::DIE_SIDES.into()).contains(&weight))
        {
            return Err(Error::at(&last.place, "these weights must add up to between 1 and 100000"));
        }
        let chance = table.read("wandering_chance", Chance::read)?;
        if let (Some(idle), None) = (table.entry("wandering_chance"), table.get("wandering")) {
            return Err(idle.error("`wandering_chance` needs a table of `wandering` monsters"));
        }
        let usual = Chance { faces: 1, sides: 6 };
        Ok(Self {
            rooms,
            wandering_chance: if wandering.is_empty() { Chance::NEVER } else { chance.unwrap_or(usual) },
            wandering,
            monsters_heal: table.read("monsters_heal", Node::bool)?.unwrap_or(true),
        })
    }

    /// Enough that the limit seldom ends an expedition that is getting anywhere.
    pub(super) fn usual_trips(&self) -> i32 {
        (2 * self.rooms.len() as i32).max(20)
    }

    pub fn traps(&self) -> impl Iterator<Item = &Trap> {
        self.rooms.iter().filter_map(|room| room.trap.as_ref())
    }

    /// What tells one of the monsters' entries from its namesakes: its room, or its row of the wandering table.
    pub fn home_of(&self, entry: usize) -> String {
        let row = || self.wandering.iter().take_while(|(entries, _)| !entries.contains(&entry)).count() + 1;
        let room = self.rooms.iter().find(|room| room.monsters.contains(&entry));
        room.map_or_else(|| format!("wandering {}", row()), |room| room.name.clone())
    }

    pub(super) fn assumptions(&self, trips: i32) -> Vec<String> {
        let missable = self.rooms.iter().filter(|room| room.chance.settled() != Some(true)).count();
        let missable =
            if missable > 0 { format!(", {missable} of which may be passed by,") } else { String::new() };
        let (rooms, trips) = (names::counted(self.rooms.len(), "room"), names::counted(trips, "trip"));
        let wandering = match self.wandering_chance.settled() {
            Some(false) => "no wandering monsters".to_owned(),
            _ => format!("a chance of {} of wandering monsters before each room", self.wandering_chance),
        };
        let restocks = self.rooms.iter().any(|room| room.restock.faces > 0 && !room.monsters.is_empty());
        let phrases = [
            Some(format!("{rooms} in order{missable} in at most {trips}")),
            Some(wandering),
            restocks.then(|| "cleared rooms can be restocked".to_owned()),
            (!self.monsters_heal).then(|| "monsters keep their wounds".to_owned()),
        ];
        phrases.into_iter().flatten().collect()
    }
}

impl Room {
    fn read(given: &WrittenRoom, monsters: Range<usize>, restock: Chance) -> Result<Self> {
        let table = &given.table;
        Ok(Self {
            name: given.name.clone(),
            about: table.read("about", Node::text)?.unwrap_or_default().trim().to_owned(),
            monsters,
            treasure: table.read("treasure", |node| Formula::read_unsigned(node, limits::STAT))?,
            trap: table.read("trap", Trap::read)?.flatten(),
            chance: table.read("chance", Chance::read)?.unwrap_or(Chance::ALWAYS),
            restock: table.read("restock", Chance::read)?.unwrap_or(restock),
        })
    }
}

fn refuse_namesakes(rooms: &[WrittenRoom]) -> Result<()> {
    let mut seen = HashSet::new();
    match rooms.iter().find(|room| room.name.trim().is_empty() || !seen.insert(names::fold(&room.name))) {
        Some(twin) => Err(Error::at(&twin.place, "each room needs a name of its own")),
        None => Ok(()),
    }
}
