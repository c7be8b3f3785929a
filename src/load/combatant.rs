//! One entry of a side, with every default filled in.

use super::gear::{self, placed_words};
use super::hit_dice::HitDice;
use super::in_force::{InForce, switch};
use super::layers::{Flat, Layers, TOP_LEVEL};
use super::path::Reach;
use super::{Applied, Attack, Bearer, Formula, Item, SPELL_LEVELS, Targeting, spells};
use crate::input::{Entry, Error, Node, Place, Result, Table, Value, names};
use crate::lang::{ast, parse_tactic};
use crate::limits::{self, STAT};

pub(crate) const ABILITIES: [&str; 6] = ["str", "int", "wis", "dex", "con", "cha"];
const ABILITY_NAMES: [&str; 6] =
    ["strength", "intelligence", "wisdom", "dexterity", "constitution", "charisma"];

/// The five saves of B/X, each with the tags that call for it.
pub(crate) const SAVE_KINDS: [(&str, &[&str]); 5] = [
    ("death", &["death", "poison"]),
    ("wands", &["wand"]),
    ("paralysis", &["paralysis", "petrification"]),
    ("breath", &["breath"]),
    ("spells", &["spell", "magical"]),
];

#[derive(Clone, Debug)]
pub(crate) struct Combatant {
    pub name: String,
    pub place: Place,
    pub count: Option<Formula>,
    pub tags: Vec<String>,
    pub hit_dice: HitDice,
    pub hp: Option<Formula>,
    /// Its numbers, under the names that rules read.
    pub stats: Vec<(&'static str, i32)>,
    /// How far each of `SAVE_KINDS` lies from `save`.
    pub save_shifts: [i32; 5],
    pub abilities: [Option<Formula>; 6],
    pub targeting: Option<Targeting>,
    pub weapons: Vec<Item>,
    pub armor: Option<Item>,
    pub shield: Option<Item>,
    pub attacks: Vec<Attack>,
    pub harmed_by: Vec<String>,
    pub rules: Vec<Applied>,
    pub spell_lists: Vec<String>,
    pub slots: [i32; SPELL_LEVELS],
    pub precast: Vec<(String, Place)>,
    pub tactics: Option<Vec<ast::Tactic>>,
    pub counters: Vec<(Entry, i32)>,
    /// In gold pieces.
    pub treasure: Option<Formula>,
    /// The XP at which it gains its next level, if its class has one.
    pub next_level_at: Option<i32>,
    pub unsimulated: Vec<String>,
    /// Tags that it carries and tags that harm it, as typed, to catch a misspelt one.
    pub typed_tags: [Vec<(String, Place)>; 2],
    pub warnings: Vec<Error>,
    /// Equal for entries that differ only in name and count.
    pub likeness: String,
}

impl Combatant {
    #[rustfmt::skip]
    pub const KEYS: &[&str] = &[
        "name", "count", "kind", "class", "level", "ancestry", "hd", "hp", "aac", "ac", "natural_aac", "attack_bonus",
        "thac0", "damage_bonus", "save", "move", "morale", "abilities", "weapon", "armor", "shield", "attacks",
        "harmed_by", "tags", "special", "spells", "precast", "potions", "tactics", "targeting", "rank", "counters",
        "challenge", "xp", "treasure", "unsimulated", "about", "source", "unverified", "stats", "system",
    ];

    pub(super) fn read(
        layers: &Layers,
        level: Option<i32>,
        rules: &InForce<'_>,
        reach: &mut Reach,
    ) -> Result<Self> {
        let flat = layers.flatten(rules.library, level, reach)?;
        let table = &flat.table;
        if let Some(poison) = table.entry("poison") {
            return Err(poison
                .error("unknown key `poison` in a combatant")
                .help("it goes on one of its `attacks`, or on its `weapon`"));
        }
        table.allow("a combatant", Self::KEYS)?;
        for key in ["name", "about", "source", "unverified"] {
            table.read(key, Node::text)?;
        }
        let name = layers.name();
        if name.trim().is_empty() {
            return Err(Error::at(&layers.place, "this combatant needs a `name`, a `kind` or a `class`"));
        }
        let hit_dice = table.read("hd", HitDice::read)?.unwrap_or(HitDice::ONE);
        let level = read_level(&flat, hit_dice)?;
        let prepared = spells::prepare(&flat, level, rules.library)?;
        let items = |slot| {
            let nodes =
                table.get(slot).filter(|node| !gear::is_none(node)).map_or(&[][..], Node::one_or_many);
            let most = if slot == "weapon" { limits::WEAPONS } else { 1 };
            match nodes.get(most) {
                Some(extra) => Err(extra.error(format!("`{slot}` holds at most {most}"))),
                None => {
                    nodes.iter().map(|node| Item::read(node, slot, rules.library)).collect::<Result<Vec<_>>>()
                }
            }
        };
        let attacks = table.read("attacks", Node::list)?.unwrap_or_default();
        let unsimulated = table.get("unsimulated").map_or(&[][..], Node::one_or_many);
        let mut likeness = table.clone();
        likeness.entries.retain(|entry| entry.id != "name" && entry.id != "count");
        let mut combatant = Self {
            place: table
                .get("name")
                .or(table.get("kind"))
                .or(table.get("class"))
                .map_or(&layers.place, |node| &node.place)
                .clone(),
            count: table.read("count", |node| Formula::read_unsigned(node, limits::COMBATANTS_A_SIDE))?,
            tags: [table.words("tags")?, flat.tags.clone(), vec![names::fold(&name)]].concat(),
            hit_dice,
            hp: table.read("hp", read_hp)?,
            stats: vec![("level", level), ("hd", if flat.class.is_some() { level } else { hit_dice.whole })],
            save_shifts: [0; 5],
            abilities: read_abilities(table)?,
            targeting: table.read("targeting", |node| node.choice("targeting", &Targeting::CHOICES))?,
            weapons: items("weapon")?,
            armor: items("armor")?.pop(),
            shield: items("shield")?.pop(),
            attacks: attacks.iter().map(Attack::read).collect::<Result<_>>()?,
            harmed_by: table.words("harmed_by")?,
            rules: Vec::new(),
            spell_lists: prepared.lists,
            slots: prepared.slots,
            precast: placed_words(table.get("precast"))?,
            tactics: table.read("tactics", |node| node.one_or_many().iter().map(parse_tactic).collect())?,
            counters: gear::counters(table)?,
            treasure: table.read("treasure", |node| Formula::read_unsigned(node, STAT))?,
            next_level_at: None,
            unsimulated: unsimulated
                .iter()
                .map(|node| node.text().map(str::to_owned))
                .collect::<Result<_>>()?,
            typed_tags: [placed_words(table.get("tags"))?, placed_words(table.get("harmed_by"))?],
            warnings: flat.warnings.clone(),
            likeness: format!("{} {:?}", Node::new(Value::Table(likeness), &layers.place), flat.tags),
            name,
        };
        for attack in attacks {
            combatant.typed_tags[0].extend(placed_words(attack.table()?.get("tags"))?);
        }
        for name in table
            .get("weapon")
            .map_or(&[][..], Node::one_or_many)
            .iter()
            .filter_map(|weapon| gear::missile_in_name_only(weapon, rules.library))
        {
            combatant.warn(
                &name.place,
                &format!("uses this {name} in melee, since a weapon with `damage` looks nothing up"),
                &format!("write kind = \"{name}\", or give its `tags`"),
            );
        }
        combatant.check_hands(&flat);
        combatant.read_stats(&flat)?;
        combatant.read_advancement(&flat)?;
        combatant.add_implied_tags(&flat, !prepared.spells.is_empty());
        combatant.attach_rules(table, &prepared.spells, rules, reach)?;
        Ok(combatant)
    }

    pub fn stat(&self, name: &str) -> i32 {
        self.stats.iter().find(|(stat, _)| *stat == name).map_or(0, |(_, value)| *value)
    }

    /// The most members that it can have.
    pub fn most(&self) -> i32 {
        self.count.as_ref().map_or(1, |count| count.max.unwrap_or(count.min))
    }

    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.weapons.iter().chain(&self.armor).chain(&self.shield)
    }

    fn warn(&mut self, place: &Place, message: &str, help: &str) {
        self.warnings.push(Error::at(place, format!("{} {message}", self.name)).help(help));
    }

    fn check_hands(&mut self, flat: &Flat) {
        let two_handed = self.weapons.first().is_some_and(|weapon| weapon.is("two-handed"));
        if let (true, Some(_), Some(shield)) = (two_handed, &self.shield, flat.table.entry("shield")) {
            if flat.given.contains(&shield.id) {
                self.warn(
                    &shield.place,
                    "has both a two-handed weapon and a shield",
                    "both count; write shield = false to drop it",
                );
            } else {
                self.shield = None;
            }
        }
        if ["weapon", "attacks", "special", "spells"].iter().all(|key| flat.table.get(key).is_none()) {
            self.warn(
                &self.place.clone(),
                "has no `weapon` or `attacks`, and never attacks",
                "write attacks = [] if that is meant",
            );
        }
        let given = |key: &str| flat.given.iter().any(|given| given == key);
        let inherited = self
            .attacks
            .iter()
            .find(|attack| attack.is("iron") || attack.is("weapon"))
            .map(|attack| attack.name.clone());
        if let (Some(weapon), Some(attack), true) =
            (flat.table.entry("weapon"), inherited, given("weapon") && !given("attacks"))
        {
            let help = "write attacks = [] to have the weapon alone, or change the attack, as in attacks.spear.damage";
            self.warn(&weapon.place, &format!("attacks with its {attack} as well as this weapon"), help);
        }
        if let Some(place) = &flat.idle_armor {
            let help = "a given `ac` or `aac` includes armour, so change that too; this armour only wears";
            self.warn(place, "keeps its armour class whatever this armour is", help);
        }
    }

    fn read_stats(&mut self, flat: &Flat) -> Result<()> {
        let table = &flat.table;
        let worn: i32 = self.armor.iter().chain(&self.shield).map(|item| item.bonus).sum();
        let given = either(table, "aac", "ac", |node, descending| self.read_armor_class(node, descending))?;
        if let (Some(_), Some(idle), true) = (given, table.entry("natural_aac"), flat.class.is_none()) {
            return Err(idle.error("`natural_aac` does nothing beside `ac` or `aac`"));
        }
        let aac = given.unwrap_or(table.int_or("natural_aac", -STAT..=STAT, 10)? + worn);
        let attack_bonus = either(table, "attack_bonus", "thac0", |node, descending| {
            node.int(-STAT..=STAT).map(|number| if descending { 19 - number } else { number })
        })?;
        let save = table.read("save", |node| self.read_saves(node))?;
        let back_rank = table.read("rank", |node| node.choice("rank", &[("front", 0), ("back", 1)]))?;
        let challenge =
            table.read("challenge", |node| match node.as_text().map(str::to_uppercase).as_deref() {
                Some("A" | "B") => Ok(0),
                _ => node.int(0..=STAT),
            })?;
        let hit_dice = self.hit_dice;
        self.stats.extend([
            ("aac", aac),
            ("attack_bonus", attack_bonus.unwrap_or(hit_dice.attack_bonus())),
            ("damage_bonus", table.int_or("damage_bonus", -STAT..=STAT, 0)?),
            ("save", save.unwrap_or(hit_dice.save())),
            ("move", table.int_or("move", 0..=STAT, 12)?),
            ("morale", table.int_or("morale", 2..=12, 8)?),
            ("back_rank", back_rank.unwrap_or(0)),
            ("hit_dice", hit_dice.dice.count),
            ("hit_die", hit_dice.dice.sides),
            ("hp_bonus", hit_dice.bonus),
            ("hd_plus", hit_dice.bonus + i32::from(hit_dice.extra.is_some())),
            ("challenge", challenge.unwrap_or(hit_dice.whole)),
            ("load", self.items().map(|item| item.weight).sum()),
            ("items", self.items().count() as i32),
        ]);
        Ok(())
    }

    fn read_advancement(&mut self, flat: &Flat) -> Result<()> {
        let level = self.stat("level");
        let mut xp = 0;
        if let Some(class) = &flat.class {
            let steps = class.read("xp_to_reach", Node::list)?.unwrap_or_default();
            let reach =
                |level: i32| steps.get(level as usize - 1).map(|xp| xp.int(0..=limits::NUMBER)).transpose();
            xp = reach(level)?.unwrap_or(0);
            if level < class.int_or("max_level", 1..=100, TOP_LEVEL)? {
                self.next_level_at = reach(level + 1)?;
            }
        }
        self.stats.push(("xp", flat.table.int_or("xp", 0..=limits::NUMBER, xp)?));
        Ok(())
    }

    /// Reads `14`, `"14"` or `"5 [14]"` as an ascending armour class.
    fn read_armor_class(&mut self, node: &Node, descending: bool) -> Result<i32> {
        let Some((outside, inside)) =
            node.as_text().and_then(|text| text.trim().strip_suffix(']')?.split_once('['))
        else {
            let number = node.int(-STAT..=STAT)?;
            if descending && number > 10 {
                let help = format!("`ac` is descending; for an ascending armour class write aac = {number}");
                self.warn(&node.place, &format!("has AC {number}, which is worse than no armour"), &help);
            }
            return Ok(if descending { 19 - number } else { number });
        };
        let number = |text: &str| Node::new(Value::Text(text.to_owned()), &node.place).int(-STAT..=STAT);
        let (outside, inside) = (number(outside)?, number(inside)?);
        if !descending && outside > inside {
            let help = format!("the bracket is read as ascending; if {outside} is, write aac = {outside}");
            self.warn(&node.place, &format!("has an ascending armour class of {inside}"), &help);
        } else if outside + inside != 19 {
            let message = format!("has AC {outside}, which is [{}] and not [{inside}]", 19 - outside);
            self.warn(&node.place, &message, &format!("the bracket wins: its ascending AC is {inside}"));
        }
        Ok(inside)
    }

    fn read_saves(&mut self, node: &Node) -> Result<i32> {
        let Some(table) = node.as_table() else { return node.int(-STAT..=STAT) };
        table.allow("`save`", &SAVE_KINDS.map(|(kind, _)| kind))?;
        for (shift, (kind, _)) in self.save_shifts.iter_mut().zip(SAVE_KINDS) {
            *shift = table
                .get(kind)
                .ok_or_else(|| node.error(format!("these saves lack `{kind}`")))?
                .int(-STAT..=STAT)?;
        }
        let death = self.save_shifts[0];
        self.save_shifts = self.save_shifts.map(|save| save - death);
        Ok(death)
    }

    fn add_implied_tags(&mut self, flat: &Flat, has_spells: bool) {
        let given = |keys: &[&str]| flat.given.iter().any(|key| keys.contains(&key.as_str()));
        let implied = [
            ("caster", has_spells || self.slots.iter().any(|slots| *slots > 0)),
            ("has-abilities", flat.table.get("abilities").is_some()),
            ("fixed-move", given(&["move"])),
            ("fixed-aac", given(&["ac", "aac"])),
            ("fixed-hp", self.hp.is_some()),
        ];
        self.tags.extend(implied.into_iter().filter(|(_, holds)| *holds).map(|(tag, _)| tag.to_owned()));
    }

    fn attach_rules(
        &mut self,
        table: &Table,
        spells: &[Node],
        rules: &InForce<'_>,
        reach: &mut Reach,
    ) -> Result<()> {
        let mut attached: Vec<Applied> = Vec::new();
        let weapons = self
            .weapons
            .iter()
            .enumerate()
            .map(|(index, weapon)| (&weapon.special.entries[..], Bearer::Weapon(index)));
        let attacks = self
            .attacks
            .iter()
            .enumerate()
            .map(|(index, attack)| (&attack.special.entries[..], Bearer::Attack(index)));
        let worn = [(&self.armor, Bearer::Armor), (&self.shield, Bearer::Shield)];
        let worn =
            worn.into_iter().filter_map(|(item, bearer)| Some((&item.as_ref()?.special.entries[..], bearer)));
        let mut refused = Vec::new();
        for (entries, bearer) in [(table.section("special")?, Bearer::Creature)]
            .into_iter()
            .chain(weapons)
            .chain(worn)
            .chain(attacks)
        {
            for entry in entries {
                let (on, params) = switch(entry)?;
                let applied = rules.attach(&entry.key, &entry.place, &params, reach)?;
                if applied.as_ref().is_some_and(|applied| !applied.rule.bundle.is_empty()) {
                    return Err(
                        entry.error(format!("`{}` is a bundle, which only [rules] can turn on", entry.key))
                    );
                }
                attached.extend(applied.filter(|_| on).map(|applied| Applied { bearer, ..applied }));
                refused.extend((bearer == Bearer::Creature).then_some(&entry.id));
            }
        }
        let applies = |rule: &super::Rule| {
            rule.applies_to.is_empty() || rule.applies_to.iter().any(|(tag, _)| self.tags.contains(tag))
        };
        let general = rules
            .on
            .iter()
            .filter(|on| !on.rule.attached && applies(&on.rule) && !refused.contains(&&on.rule.name));
        attached.splice(0..0, general.cloned());
        let potions = table.get("potions").map_or(&[][..], Node::one_or_many);
        let mut stock = Vec::new();
        for (name, is_potion) in
            spells.iter().map(|name| (name, false)).chain(potions.iter().map(|name| (name, true)))
        {
            stock.push((name.text()?.to_owned(), name.place.clone(), 1, is_potion));
        }
        stock.extend(
            attached
                .iter()
                .flat_map(|applied| &applied.rule.grants)
                .map(|(name, place)| (name.clone(), place.clone(), 0, false)),
        );
        for (name, place, copies, is_potion) in stock {
            let Some(applied) = rules.attach(&name, &place, &Table::default(), reach)? else { continue };
            if is_potion && applied.rule.action.is_none() {
                return Err(Error::at(
                    &place,
                    format!("`{name}` has no action, so it cannot be a potion or scroll"),
                ));
            }
            let bearer = if is_potion { Bearer::Pack } else { Bearer::Creature };
            match attached.iter_mut().find(|old| {
                old.rule.name == applied.rule.name && old.copies.is_some() && old.bearer == bearer
            }) {
                Some(old) => old.copies = old.copies.map(|old| old + copies),
                None => attached.push(Applied { copies: Some(copies), bearer, ..applied }),
            }
        }
        self.rules = attached;
        Ok(())
    }
}

/// A number that can be given two ways. `read` is told whether it has the second, descending one.
fn either(
    table: &Table,
    up: &str,
    down: &str,
    mut read: impl FnMut(&Node, bool) -> Result<i32>,
) -> Result<Option<i32>> {
    match (
        table.read(up, |node| read(node, false))?,
        table.read(down, |node| read(node, true))?,
        table.get(down),
    ) {
        (Some(given), Some(implied), Some(node)) if given != implied => {
            let message =
                format!("`{down}` and `{up}` disagree: this `{down}` means {up} = {implied}, not {given}");
            Err(node.error(message).help("give only one of them; they add up to 19"))
        }
        (up, down, _) => Ok(up.or(down)),
    }
}

fn read_level(flat: &Flat, hit_dice: HitDice) -> Result<i32> {
    match flat.table.entry("level") {
        Some(level) if flat.class.is_none() && flat.table.get("spells").is_none() => Err(level
            .error("`level` needs a `class`, or `spells` to cast at that level")
            .help("for a stat line, give `hd`")),
        Some(level) => level.node.int(1..=100),
        None => Ok(if flat.class.is_some() { 1 } else { hit_dice.whole }),
    }
}

fn read_hp(node: &Node) -> Result<Formula> {
    let hp = Formula::read(node)?;
    if hp.constant().is_some_and(|hp| hp < 1) { Err(node.expected("at least 1 hit point")) } else { Ok(hp) }
}

/// Writes `abilities` as a table by short name, so that one score can be changed alone.
pub(super) fn spread_abilities(entry: &Entry) -> Entry {
    let score = |name: &str, node: &Node| Entry::new(name, &entry.place, node.clone());
    let short = |given: &Entry| match ABILITY_NAMES.iter().position(|name| *name == given.id) {
        Some(index) => Entry { id: ABILITIES[index].to_owned(), ..given.clone() },
        None => given.clone(),
    };
    let entries = match &entry.node.value {
        Value::Table(table) => table.entries.iter().map(short).collect(),
        Value::List(list) if list.len() == 6 => {
            ABILITIES.iter().zip(list).map(|(name, node)| score(name, node)).collect()
        }
        _ => ABILITIES.iter().map(|name| score(name, &entry.node)).collect(),
    };
    Entry { node: Node::new(Value::Table(Table { entries }), &entry.node.place), ..entry.clone() }
}

fn read_abilities(table: &Table) -> Result<[Option<Formula>; 6]> {
    let mut scores: [Option<Formula>; 6] = Default::default();
    if let Some(given) = table.read("abilities", Node::table)? {
        given.allow("`abilities`", &ABILITIES)?;
        for (score, name) in scores.iter_mut().zip(ABILITIES) {
            *score = given.read(name, |node| Formula::read_unsigned(node, 30))?;
        }
    }
    Ok(scores)
}
