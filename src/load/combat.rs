//! The `[combat]` table: the settings of the fight's procedure.

use crate::input::{KeyList, KeyTable, Node, Result, Table, Takes, names};
use crate::lang::{ast, parse_expression};
use crate::limits;

#[derive(Clone, Debug)]
pub(crate) struct Combat {
    pub initiative: Initiative,
    /// Both sides shoot before either fights or casts.
    pub missiles_first: bool,
    /// Within a side, those who shoot act first, and then those who cast.
    pub by_arm: bool,
    pub targeting: Targeting,
    /// Of the blows on one foe by those who act together, only the highest counts.
    pub highest_blow: bool,
    /// Combatants know from the start what cannot harm whom.
    pub know_immunities: bool,
    pub attacks_per_target: Option<i32>,
    pub max_rounds: i32,
    /// The fallen are spared after a loss.
    pub capture: bool,
    pub drill: bool,
    pub surprise: bool,
    pub missile_rounds: i32,
    pub frontage: Option<i32>,
    pub morale: bool,
    pub retreat: Option<Retreat>,
    pub retreat_when_hopeless: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Initiative {
    Side,
    Simultaneous,
    SideOnce,
    PartyFirst,
    MonstersFirst,
    Individual,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Targeting {
    Random,
    First,
    Weakest,
    Sticky,
    Casters,
}

#[derive(Clone, Debug)]
pub(crate) enum Retreat {
    /// When this share of the party is down.
    Share(f64),
    When(ast::Phrase),
}

impl Initiative {
    pub const CHOICES: [(&str, Self); 6] = [
        ("side", Self::Side),
        ("simultaneous", Self::Simultaneous),
        ("side-once", Self::SideOnce),
        ("party-first", Self::PartyFirst),
        ("monsters-first", Self::MonstersFirst),
        ("individual", Self::Individual),
    ];
}

impl Targeting {
    pub const CHOICES: [(&str, Self); 5] = [
        ("random", Self::Random),
        ("first", Self::First),
        ("weakest", Self::Weakest),
        ("sticky", Self::Sticky),
        ("casters", Self::Casters),
    ];
}

const DEFEATS: [(&str, bool); 2] = [("death", false), ("capture", true)];
const BLOWS: [(&str, bool); 2] = [("each", false), ("highest", true)];
const LIMIT: Takes = Takes::Parsed("a whole number, or false for no limit", |node| limit(node).map(drop));

#[rustfmt::skip]
pub(super) static COMBAT_KEYS: KeyTable = KeyTable::new(|| KeyList::new("[combat]", [
    ("initiative", Takes::one_of(&Initiative::CHOICES), "Who acts when."),
    ("order", Takes::one_of(&Combat::ORDERS), "When in a round missiles, spells and melee come."),
    ("know_immunities", Takes::Flag, "Combatants know from the start what cannot harm whom."),
    ("targeting", Takes::one_of(&Targeting::CHOICES), "Whom an attack picks."),
    ("blows", Takes::one_of(&BLOWS), "Which count, of the blows on one foe by those who act together."),
    ("attacks_per_target", LIMIT, "A foe already attacked this often in a round cannot be picked."),
    ("max_rounds", Takes::whole(1, limits::ROUNDS), "After this many the fight is a stalemate."),
    ("defeat", Takes::one_of(&DEFEATS), "What becomes of the party's fallen after a loss."),
    ("drill", Takes::Flag, "Nobody is hurt, so that gear is tested for all the rounds."),
    ("surprise", Takes::Flag, "Roll for surprise."),
    ("missile_rounds", Takes::whole(0, limits::ROUNDS), "Rounds of missile fire before the sides meet."),
    ("frontage", LIMIT, "How many of a side can be in melee."),
    ("morale", Takes::Flag, "Monsters test morale."),
    ("retreat_at", Takes::Other("a share of the party that is down, or a test"), "When the party retreats."),
    ("retreat_when_hopeless", Takes::Flag, "The party retreats from a foe that it has no way left to beat."),
]));

fn name<T: PartialEq>(choices: &[(&'static str, T)], chosen: T) -> &'static str {
    choices.iter().find(|(_, choice)| *choice == chosen).map_or("", |(name, _)| name)
}

/// `false` lifts a limit, so that a variant can undo the scenario's.
fn limit(node: &Node) -> Result<Option<i32>> {
    (node.as_bool() != Some(false)).then(|| node.int(1..=limits::STAT)).transpose()
}

impl Combat {
    pub const ORDERS: [(&str, (bool, bool)); 3] =
        [("sides", (false, false)), ("phases", (true, false)), ("missiles-spells-melee", (false, true))];

    pub fn read(table: &Table) -> Result<Self> {
        COMBAT_KEYS.read(table, || Self::from_keys(table))
    }

    fn from_keys(table: &Table) -> Result<Self> {
        let limit = |key| table.read(key, limit).map(Option::flatten);
        let retreat = table.get("retreat_at").filter(|node| node.as_bool() != Some(false));
        let retreat = retreat.map(|node| match node.as_text() {
            Some(text) if !text.contains(['(', '<', '>', '=']) && text.trim().parse::<f64>().is_err() => {
                Err(node
                    .expected("a share of the party such as 0.5, or a test such as \"count(party) <= 2\""))
            }
            Some(text) if text.trim().parse::<f64>().is_err() => parse_expression(node).map(Retreat::When),
            _ => node.float(0.01..=1.0).map(Retreat::Share),
        });
        let initiative = table.read("initiative", |node| node.choice("initiative", &Initiative::CHOICES))?;
        let targeting = table.read("targeting", |node| node.choice("targeting", &Targeting::CHOICES))?;
        let capture = table.read("defeat", |node| node.choice("defeat", &DEFEATS))?;
        let (missiles_first, by_arm) =
            table.read("order", |node| node.choice("order", &Self::ORDERS))?.unwrap_or_default();
        Ok(Self {
            missiles_first,
            by_arm,
            know_immunities: table.get("know_immunities").is_none() || table.flag("know_immunities")?,
            initiative: initiative.unwrap_or(Initiative::Side),
            targeting: targeting.unwrap_or(Targeting::Random),
            highest_blow: table.read("blows", |node| node.choice("blows", &BLOWS))?.unwrap_or(false),
            attacks_per_target: limit("attacks_per_target")?,
            max_rounds: table.whole("max_rounds").unwrap_or(100),
            capture: capture.unwrap_or(false),
            drill: table.flag("drill")?,
            surprise: table.flag("surprise")?,
            missile_rounds: table.whole("missile_rounds").unwrap_or(0),
            frontage: limit("frontage")?,
            morale: table.flag("morale")?,
            retreat: retreat.transpose()?,
            retreat_when_hopeless: table.flag("retreat_when_hopeless")?,
        })
    }

    /// Each key with its value, for a form to show where a scenario gives none.
    #[cfg(any(feature = "workbench", test))]
    pub fn usual(&self) -> Vec<(&'static str, String)> {
        let limit = |limit: Option<i32>| limit.map_or("no limit".to_owned(), |it| it.to_string());
        vec![
            ("initiative", name(&Initiative::CHOICES, self.initiative).into()),
            ("order", name(&Self::ORDERS, (self.missiles_first, self.by_arm)).into()),
            ("know_immunities", self.know_immunities.to_string()),
            ("targeting", name(&Targeting::CHOICES, self.targeting).into()),
            ("blows", name(&BLOWS, self.highest_blow).into()),
            ("attacks_per_target", limit(self.attacks_per_target)),
            ("max_rounds", self.max_rounds.to_string()),
            ("defeat", name(&DEFEATS, self.capture).into()),
            ("drill", self.drill.to_string()),
            ("surprise", self.surprise.to_string()),
            ("missile_rounds", self.missile_rounds.to_string()),
            ("frontage", limit(self.frontage)),
            ("morale", self.morale.to_string()),
            ("retreat_when_hopeless", self.retreat_when_hopeless.to_string()),
        ]
    }

    pub fn may_retreat(&self) -> bool {
        self.retreat.is_some() || self.retreat_when_hopeless
    }

    /// The settings in short phrases. Those that are off by default appear only when on.
    pub fn assumptions(&self) -> Vec<String> {
        let phrases = [
            Some(format!("{} initiative", name(&Initiative::CHOICES, self.initiative))),
            Some(format!("{} targeting", name(&Targeting::CHOICES, self.targeting))),
            Some(format!("at most {}", names::counted(self.max_rounds, "round"))),
            Some(format!("the fallen {} after a loss", if self.capture { "are captured" } else { "die" })),
            self.missiles_first.then(|| "missiles before melee and spells".to_owned()),
            self.by_arm.then(|| "each side shoots, then casts, then fights".to_owned()),
            self.highest_blow.then(|| "only the highest of several blows on one foe counts".to_owned()),
            (!self.know_immunities).then(|| "nobody knows their foes' immunities".to_owned()),
            self.attacks_per_target.map(|most| format!("at most {most} attacks on one target")),
            self.drill.then(|| "a drill in which nobody is hurt".to_owned()),
            self.surprise.then(|| "surprise".to_owned()),
            (self.missile_rounds > 0).then(|| format!("missile fire through round {}", self.missile_rounds)),
            self.frontage.map(|width| format!("a frontage of {width}")),
            self.morale.then(|| "morale".to_owned()),
            self.retreat.as_ref().map(|retreat| match retreat {
                Retreat::Share(share) => format!("retreat with {}% down", (share * 1e4).round() / 100.0),
                Retreat::When(when) => format!("retreat when {}", when.span.place().text()),
            }),
            self.retreat_when_hopeless.then(|| "retreat from a foe that cannot be beaten".to_owned()),
        ];
        phrases.into_iter().flatten().collect()
    }
}
