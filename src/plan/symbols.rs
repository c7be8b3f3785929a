//! Everything that a cell's programs refer to by number.

use std::collections::BTreeSet;

use super::Programs;
use super::code::{Effect, Expr, Step};
use super::layout::{Column, creature, item, side};
use crate::input::Place;
use crate::lang::ast::Span;
use crate::load::{Attack, Lasts, Owner, SPELL_LEVELS};

#[derive(Clone, Debug, Default)]
pub(crate) struct Symbols {
    pub rules: Vec<RuleName>,
    /// The columns after the fixed ones, for creatures, items and sides.
    pub columns: [Vec<ExtraColumn>; 3],
    /// The counters that reports show, each with its rule.
    pub counters: Vec<(usize, String)>,
    pub conditions: Vec<Condition>,
    pub threats: Vec<Threat>,
    pub tests: Vec<TagTest>,
    /// The tags that rules add to attacks, by bit.
    pub added_tags: Vec<String>,
    pub sayings: Vec<String>,
    /// The sayings that are also warnings.
    pub warnings: BTreeSet<usize>,
    /// Attacks that rules make, each with its rule.
    pub attacks: Vec<(usize, Attack)>,
    /// The damage of each weapon as written, if some program rolls a weapon's dice.
    pub weapon_dice: Vec<String>,
    pub sites: Vec<Span>,
    /// Causes of death, and of leaving a fight alive.
    pub causes: Vec<String>,
    /// The columns that some program changes after creation.
    pub stored: BTreeSet<Column>,
    pub ruins: bool,
    /// Some rule grants extra attacks.
    pub strikes: bool,
    pub sets_lifespan: bool,
    /// Some rule has `escape` or `parley`.
    pub ends_fights: bool,
    /// Every turn must be taken in full: one may end a condition, or be cut short by a parley.
    pub heeds_turns: bool,
    /// Someone may come to attack their own side.
    pub crosses_sides: bool,
    /// Someone may go over to the other side.
    pub switches_sides: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RuleName {
    pub name: String,
    pub cause: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ExtraColumn {
    /// The rule that it is private to, if any.
    pub scope: String,
    pub name: String,
    pub holds: Holds,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Holds {
    Stat,
    Counter(Lasts),
    /// Slots, and uses of an action: they come back in downtime.
    Stock,
    /// Potions and scrolls, which must be bought.
    Pack,
    Condition,
}

#[derive(Clone, Debug)]
pub(crate) struct Condition {
    pub name: String,
    /// Tells apart the conditions of one rule used with different parameters.
    pub usage: String,
    /// Holds the rounds left, or -1 for no end. The next column holds who applied it.
    pub column: usize,
    pub helpless: bool,
    pub until_turn: bool,
    pub hidden: bool,
    /// It does nothing of itself and is long kept, as an infection is, so quiet attacks are planned for its bearer too.
    pub is_mark: bool,
    pub lasts: Lasts,
    pub modifiers: Vec<(usize, i32)>,
    pub programs: Programs,
}

impl Condition {
    /// From this one on, conditions share a bit.
    pub const LAST_BIT: usize = 30;

    #[inline(always)]
    pub fn bit(index: usize) -> i32 {
        1 << index.min(Self::LAST_BIT)
    }
}

/// What an effect counts as.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Threat {
    pub rule: usize,
    pub tags: Vec<String>,
    pub spell_level: i32,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TagTest {
    pub of: Tested,
    pub words: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Tested {
    Creature,
    HarmedBy,
    Item,
    /// An attack or effect.
    Occasion,
}

/// The dice streams that the procedure itself uses. They come first among the rules.
pub(crate) mod stream {
    pub const NAMES: [&str; 9] = [
        "[party]",
        "[monsters]",
        "[initiative]",
        "[damage]",
        "[creation]",
        "[surprise]",
        "[morale]",
        "[tactics]",
        "[series]",
    ];
    /// The party's hit points; the monsters' follow.
    pub const HIT_POINTS: usize = 0;
    pub const INITIATIVE: usize = 2;
    /// Seeded anew by each attack's word.
    pub const DAMAGE: usize = 3;
    pub const CREATION: usize = 4;
    pub const SURPRISE: usize = 5;
    pub const MORALE: usize = 6;
    pub const TACTICS: usize = 7;
    pub const SERIES: usize = 8;
}

/// The procedure's own causes. They come first.
pub(crate) mod cause {
    pub const NAMES: [&str; 4] = ["damage", "defeat", "morale", "lifespan"];
    pub const DAMAGE: usize = 0;
    pub const DEFEAT: usize = 1;
    pub const MORALE: usize = 2;
    pub const LIFESPAN: usize = 3;
}

pub(crate) fn intern<T: PartialEq>(list: &mut Vec<T>, wanted: T) -> usize {
    list.iter().position(|old| *old == wanted).unwrap_or_else(|| {
        list.push(wanted);
        list.len() - 1
    })
}

impl Symbols {
    pub(crate) fn new() -> Self {
        let rules = stream::NAMES.map(|name| RuleName { name: name.to_owned(), cause: cause::DAMAGE });
        let threats = vec![Threat { rule: 0, tags: Vec::new(), spell_level: 0 }];
        Self {
            rules: rules.to_vec(),
            causes: cause::NAMES.map(String::from).into(),
            threats,
            ..Self::default()
        }
    }

    pub(crate) fn rule(&mut self, name: &str, cause: &str) -> usize {
        let cause = intern(&mut self.causes, cause.to_owned());
        intern(&mut self.rules, RuleName { name: name.to_owned(), cause })
    }

    pub fn find_rule(&self, name: &str) -> Option<usize> {
        self.rules.iter().position(|rule| rule.name == name)
    }

    pub(crate) fn site(&mut self, span: &Span) -> usize {
        self.sites.push(span.clone());
        self.sites.len() - 1
    }

    pub(crate) fn site_at(&mut self, place: &Place) -> usize {
        self.site(&Span { string: place.clone(), start: 0, end: place.text().len() })
    }

    fn fixed_columns(owner: Owner) -> usize {
        [creature::COUNT, item::COUNT, side::COUNT][owner as usize]
    }

    pub fn column_count(&self, owner: Owner) -> usize {
        Self::fixed_columns(owner) + self.columns[owner as usize].len()
    }

    pub(crate) fn column(&mut self, owner: Owner, scope: &str, name: &str, holds: Holds) -> Column {
        let extra = ExtraColumn { scope: scope.to_owned(), name: name.to_owned(), holds };
        Column { owner, index: Self::fixed_columns(owner) + intern(&mut self.columns[owner as usize], extra) }
    }

    /// The first of the columns that hold a caster's slots of each spell level.
    pub(crate) fn slots(&mut self) -> Column {
        let mut level = |level| self.column(Owner::Creature, "", &format!("slots[{level}]"), Holds::Stock);
        (1..=SPELL_LEVELS).map(&mut level).collect::<Vec<_>>()[0]
    }

    /// Each column after the fixed ones, with its index.
    pub fn extras(&self, owner: Owner) -> impl Iterator<Item = (usize, &ExtraColumn)> {
        (Self::fixed_columns(owner)..).zip(&self.columns[owner as usize])
    }

    /// The column of a stat that only some scenarios use.
    pub fn find_stat(&self, name: &str) -> Option<usize> {
        self.extras(Owner::Creature)
            .find(|(_, extra)| extra.holds == Holds::Stat && extra.name == name)
            .map(|(index, _)| index)
    }

    /// The bits of the conditions that pass a test.
    pub fn condition_bits(&self, test: impl Fn(&Condition) -> bool) -> i32 {
        let passing = self.conditions.iter().enumerate().filter(|(_, condition)| test(condition));
        passing.fold(0, |bits, (index, _)| bits | Condition::bit(index))
    }

    /// Keeps track of what the rules can do at all.
    pub fn note_effect(&mut self, step: &Step) {
        let Step::Effect(effect, _, other) = step else { return };
        let strikes = matches!(effect, Effect::Strike { .. });
        self.ruins |= matches!(effect, Effect::Ruin | Effect::Renew);
        self.ends_fights |= matches!(effect, Effect::Escape | Effect::Parley);
        self.heeds_turns |= *effect == Effect::Parley;
        self.strikes |= strikes || *effect == Effect::AlsoAttack;
        self.switches_sides |= *effect == Effect::SwitchSides;
        self.crosses_sides |= matches!(effect, Effect::SwitchSides | Effect::LandBlow | Effect::AlsoAttack)
            || (strikes && *other != Expr::Const(0));
    }
}
