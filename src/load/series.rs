//! The `[series]` table: outings of one or more fights, with downtime between them.

use super::cell_settings::CellSettings;
use super::path::PathReach;
use super::site::SITE_KEYS;
use super::{Bearer, Combatant, Formula, Library, MONSTERS, Site, TERMS};
use crate::input::{Error, KeyList, KeyTable, Node, Place, Result, Table, Takes, Value, all, names};
use crate::lang::{EXPRESSION, ast, parse_expression};
use crate::limits;

#[derive(Clone, Debug)]
pub(crate) struct Series {
    /// In a site, the most trips.
    pub outings: i32,
    pub encounters: Encounters,
    pub turn_back: Option<ast::Phrase>,
    /// Days between outings.
    pub downtime: Option<Formula>,
    pub usual_downtime: i32,
    /// In gold pieces.
    pub purse: Option<Formula>,
    pub resupply: Vec<Supply>,
    pub gain_levels: bool,
    /// The level past which nobody rises.
    pub level_limit: i32,
    pub replace_dead: bool,
}

/// A potion or scroll that is for sale, and its price.
#[derive(Clone, Debug)]
pub(crate) struct Supply {
    pub name: String,
    place: Place,
    pub copper: i32,
}

/// Each encounter is a list of positions in `[[monsters]]`.
#[derive(Clone, Debug)]
pub(crate) enum Encounters {
    List(Vec<Vec<usize>>),
    Table { weighted: Vec<(Vec<usize>, i32)>, draws: Option<Formula> },
    Site(Site),
}

#[rustfmt::skip]
pub(super) static SERIES_KEYS: KeyTable = KeyTable::new(|| KeyList::new("[series]", [
    ("outings", Takes::whole(1, limits::OUTINGS), "How many outings a series has."),
    ("encounters", Takes::Words, "The fights of each outing, such as \"Goblin + Wolf\"."),
    ("table", Takes::Other("a table of whole numbers"), "In place of `encounters`, weights to draw them by."),
    ("draws", Formula::TYPE, "Fights drawn for each outing."),
].into_iter().chain(between_outings())));

/// The keys that a series and a site both have.
#[rustfmt::skip]
pub(super) fn between_outings() -> [(&'static str, Takes, &'static str); 7] {[
    ("turn_back", EXPRESSION, "A test, made between fights, that sends the party home."),
    ("downtime", Formula::TYPE, "Days of rest each time that it comes home."),
    ("purse", Formula::TYPE, "The party's starting gold."),
    ("resupply", Takes::Other("a table of prices in gold"), "Potions and scrolls that are bought again in downtime."),
    ("gain_levels", Takes::Flag, "Characters rise with their XP."),
    ("level_limit", Takes::whole(1, 100), "The level past which nobody rises."),
    ("replace_dead", Takes::Flag, "After each downtime, newcomers take the place of the dead."),
]}

impl Series {
    /// The cell's series or site, if it has one. `monsters` are its entries, if they could all be read.
    pub(super) fn read(
        given: &CellSettings,
        monsters: Option<&[Combatant]>,
        library: &Library<'_>,
    ) -> Result<Option<Self>> {
        let (series, site) = (given.tables.entry("series"), given.tables.entry("site"));
        if !given.site.is_empty() {
            if let Some(series) = series {
                let error = series.error("a scenario with rooms has no [series]");
                return Err(error.help("put `turn_back`, `downtime` and their like under [site]"));
            }
            if let Some(listed) = given.sides[MONSTERS].first() {
                let error = Error::at(&listed.place, "in a site, monsters are listed in their rooms");
                return Err(error.help("write [[room.monsters]]; or [bestiary.NAME], for rooms to name"));
            }
            let none = Table::default();
            let table = site.map_or(Ok(&none), |site| site.node.table())?;
            return SITE_KEYS.read(table, || {
                let site = Site::read(table, &given.site, monsters)?;
                let trips = table.whole("trips").unwrap_or(site.usual_trips());
                Self::from_keys(table, trips, || Ok(Encounters::Site(site)), library).map(Some)
            });
        }
        if let Some(site) = site.filter(|_| !given.is_partial) {
            return Err(site.error("this site has no rooms").help("give each a [[room]] table"));
        }
        let Some(node) = series.map(|series| &series.node) else { return Ok(None) };
        let table = node.table()?;
        let Some(monsters) = monsters else { return SERIES_KEYS.check(table).map(|()| None) };
        SERIES_KEYS.read(table, || {
            let outings =
                table.whole("outings").ok_or_else(|| node.error("a series needs a number of `outings`"))?;
            Self::from_keys(table, outings, || encounters(table, monsters), library).map(Some)
        })
    }

    fn from_keys(
        table: &Table,
        outings: i32,
        encounters: impl FnOnce() -> Result<Encounters>,
        library: &Library<'_>,
    ) -> Result<Self> {
        let formula = |key, most| table.read(key, |node| Formula::read_unsigned(node, most));
        let gain_levels = table.flag("gain_levels")?;
        if let Some(entry) = table.entry("gain_levels").filter(|_| gain_levels) {
            library.game.refuse(super::Mechanic::Levels, &entry.key, &entry.place)?;
        }
        if let (None, Some(idle)) = (table.get("gain_levels"), table.entry("level_limit")) {
            return Err(idle.error("`level_limit` needs `gain_levels = true`"));
        }
        let encounters = encounters()?;
        let is_site = matches!(encounters, Encounters::Site(_));
        Ok(Self {
            outings,
            encounters,
            turn_back: table.read("turn_back", parse_expression)?,
            downtime: formula("downtime", limits::OUTINGS)?,
            usual_downtime: library.game.downtime_days,
            purse: formula("purse", limits::STAT)?,
            resupply: table.read("resupply", |node| supplies(node, library))?.unwrap_or_default(),
            gain_levels,
            level_limit: table.whole("level_limit").unwrap_or(i32::MAX),
            replace_dead: table.read("replace_dead", Node::bool)?.unwrap_or(is_site),
        })
    }

    pub fn site(&self) -> Option<&Site> {
        if let Encounters::Site(site) = &self.encounters { Some(site) } else { None }
    }

    /// A price must be for something that the party carries in some cell.
    pub(super) fn note_supplies(&self, party: &[Combatant], reach: &mut PathReach) {
        for Supply { name, place, .. } in &self.resupply {
            let mut carried = party.iter().flat_map(|who| &who.rules);
            if carried.any(|it| it.bearer == Bearer::Pack && it.listed_as == *name) {
                reach.hit(place);
            }
            reach.miss(place, || {
                Error::at(place, format!("nobody in the party carries `{name}`"))
                    .help("only what a member lists under `potions` is bought again")
            });
        }
    }

    pub fn assumptions(&self) -> Vec<String> {
        let outings = format!("{} of", names::counted(self.outings, "outing"));
        let mut phrases = match &self.encounters {
            Encounters::List(list) if list.len() == 1 => vec![format!("{outings} one fight")],
            Encounters::List(list) => vec![format!("{outings} {} fights", list.len())],
            Encounters::Table { draws: None, .. } => vec![format!("{outings} one random fight")],
            Encounters::Table { draws: Some(draws), .. } => {
                vec![format!("{outings} {} random fights", draws.text)]
            }
            Encounters::Site(site) => site.assumptions(self.outings),
        };
        phrases.push(match (self.replace_dead, self.site()) {
            (false, _) => "the dead are not replaced".to_owned(),
            (true, None) => "the dead are replaced".to_owned(),
            (true, Some(_)) => "the dead are replaced, unless all die".to_owned(),
        });
        phrases.extend(match &self.turn_back {
            Some(ast::Phrase { form: ast::Form::Truth(false), .. }) => {
                Some("the party never turns back".to_owned())
            }
            Some(when) => Some(format!("the party turns back when {}", when.span.place().text())),
            None => self
                .site()
                .map(|_| "the party turns back once one has fallen or half its hit points are gone".into()),
        });
        let days = self.downtime.as_ref().map_or(self.usual_downtime.to_string(), |days| days.text.clone());
        phrases.extend((self.outings > 1).then(|| format!("{} of downtime", names::counted(days, "day"))));
        let prices = self.resupply.iter().map(|it| {
            format!(
                "{} is bought again at {} gp",
                it.name.replace('-', " "),
                f64::from(it.copper) / TERMS.coppers_in_gold
            )
        });
        phrases.into_iter().chain(prices).collect()
    }
}

/// `false` is for no sale, of one thing or of any.
fn supplies(node: &Node, library: &Library<'_>) -> Result<Vec<Supply>> {
    let is_sold = |node: &Node| node.as_bool() != Some(false);
    let prices = match node.as_table() {
        None if is_sold(node) => return Err(node.expected("prices in gold, such as { healing-potion = 50 }")),
        table => table.map_or(&[][..], |table| &table.entries),
    };
    all(prices.iter().filter(|entry| is_sold(&entry.node)).map(|entry| {
        Ok(Supply {
            name: library.rule(&entry.key, &entry.place)?.name.clone(),
            place: entry.place.clone(),
            copper: (entry.node.float(0.0..=limits::STAT.into())? * TERMS.coppers_in_gold).round() as i32,
        })
    }))
}

fn encounters(table: &Table, monsters: &[Combatant]) -> Result<Encounters> {
    let encounters = match (table.get("encounters"), table.get("table"), table.get("draws")) {
        (Some(_), Some(second), _) => return Err(second.error("give `encounters` or `table`, not both")),
        (_, None, Some(draws)) => return Err(draws.error("`draws` needs a `table` to draw from")),
        (None, None, _) => return Ok(Encounters::List(vec![(0..monsters.len()).collect()])),
        (Some(list), ..) => {
            let read = |node: &Node| encounter(node.text()?, &node.place, monsters);
            let encounters = all(list.one_or_many().iter().map(read))?;
            if encounters.is_empty() {
                return Err(list.error("an outing needs at least one encounter"));
            }
            Encounters::List(encounters)
        }
        (_, Some(rows), draws) => {
            let mut weighted = Vec::new();
            for row in &rows.table()?.entries {
                weighted.push((encounter(&row.key, &row.place, monsters)?, row.node.int(0..=1000)?));
            }
            let total = Node::new(Value::Int(weighted.iter().map(|row| i64::from(row.1)).sum()), &rows.place);
            total
                .int(1..=limits::DIE_SIDES)
                .map_err(|_| rows.error("these weights must add up to between 1 and 100000"))?;
            Encounters::Table {
                weighted,
                draws: draws.map(|draws| Formula::read_unsigned(draws, 100)).transpose()?,
            }
        }
    };
    Ok(encounters)
}

/// Reads `"Goblin + Wolf"`.
fn encounter(text: &str, place: &Place, monsters: &[Combatant]) -> Result<Vec<usize>> {
    let all = monsters.iter().map(|monster| monster.name.as_str());
    let find = |name: &str| {
        let unknown = || {
            Error::at(place, format!("no [[monsters]] entry is named `{name}`")).suggest(name, all.clone())
        };
        names::spelled(name, all.clone()).ok_or_else(unknown)
    };
    let mut entries = match names::spelled(text, all.clone()) {
        Some(whole) => vec![whole],
        None => text.split('+').map(|name| find(name.trim())).collect::<Result<_>>()?,
    };
    entries.sort_unstable();
    if entries.windows(2).any(|pair| pair[0] == pair[1]) {
        return Err(Error::at(place, "this names one entry twice").help("raise its `count` instead"));
    }
    Ok(entries)
}
