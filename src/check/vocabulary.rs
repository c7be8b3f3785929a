//! What programs can read: stats, the parts of an attack, facts of the fight, states and groups. Each has one row here.

use crate::lang::ast::Op;
use crate::lang::{About, Event, Rolled, Type, var};
use crate::load::{Game, MONSTERS, Owner, PARTY};
use crate::plan::code::{Expr, Fact, Whose};
use crate::plan::layout::{Column, creature, item, outcome, slot, status, world};

/// What follows the dot after a combatant or an item.
pub(crate) struct Stat {
    pub name: &'static str,
    pub source: StatSource,
    pub writable: bool,
    /// A counter may have its name. Every new stat must give way, since a user's counter may have the name already.
    pub gives_way: bool,
    pub help: &'static str,
}

#[derive(Clone, Copy)]
pub(crate) enum StatSource {
    /// A number that the engine keeps in this column.
    Column(usize),
    /// A number that gets a column only where a program uses it. It starts as `Combatant::stat` says, or at 0.
    Optional,
    /// Another name for such a number.
    Alias(&'static str),
    Derived(Type, fn(Expr, &Game) -> Expr),
    /// A roll of a weapon's dice. Its column holds their place in `Symbols::weapon_dice`, from 1.
    DamageDice,
    Gear,
    HarmedBy,
    Slots,
}

const fn stat(name: &'static str, source: StatSource, help: &'static str) -> Stat {
    let writable = matches!(source, StatSource::Column(_) | StatSource::Optional | StatSource::Alias(_));
    Stat { name, source, writable, gives_way: false, help }
}

impl Stat {
    const fn read_only(self) -> Self {
        Self { writable: false, ..self }
    }

    const fn giving_way(self) -> Self {
        Self { gives_way: true, ..self }
    }

    pub fn column(&self) -> Option<usize> {
        if let StatSource::Column(column) = self.source { Some(column) } else { None }
    }
}

#[rustfmt::skip]
static CREATURE_STATS: &[Stat] = {
    use StatSource::*;
    &[
        stat("hp", Column(creature::HP), "hit points now, never above `max_hp`"),
        stat("max_hp", Column(creature::MAX_HP), "hit points when unhurt"),
        stat("aac", Column(creature::AAC), "ascending armour class"),
        stat("ac", Derived(Type::Number, |it, game| Expr::binary(Op::Subtract, Expr::Const(game.descending_from), it.stat(creature::AAC))), "descending armour class"),
        stat("attack_bonus", Column(creature::ATTACK_BONUS), "added to its attack rolls"),
        stat("damage_bonus", Column(creature::DAMAGE_BONUS), "added to its damage"),
        stat("save", Column(creature::SAVE), "the d20 roll that saves"),
        stat("move", Column(creature::MOVE), "its walking pace"),
        stat("fly", Optional, "its pace in the air, or 0").giving_way(),
        stat("swim", Optional, "its pace in water, or 0").giving_way(),
        stat("morale", Column(creature::MORALE), "from 2 to 12"),
        stat("hd", Column(creature::HD), "whole Hit Dice, or a character's level"),
        stat("hd_plus", Optional, "the 4 of HD 2+4").read_only(),
        stat("level", Column(creature::LEVEL), "its level, or else its Hit Dice"),
        stat("xp", Column(creature::XP), "a character's XP, or what a monster is worth"),
        stat("challenge", Optional, "its challenge level"),
        stat("unbeaten", Optional, "a monster for whom it is not 0 gives no XP or treasure").giving_way(),
        stat("back_rank", Column(creature::BACK_RANK), "1 in the back rank, 0 in the front"),
        stat("lifespan", Column(creature::LIFESPAN), "rounds left to one summoned, or -1"),
        stat("hit_dice", Optional, "how many dice make its hit points"),
        stat("hit_die", Optional, "their sides"),
        stat("hp_bonus", Optional, "added to them"),
        stat("str", Optional, "Strength"), stat("int", Optional, "Intelligence"), stat("wis", Optional, "Wisdom"),
        stat("dex", Optional, "Dexterity"), stat("con", Optional, "Constitution"), stat("cha", Optional, "Charisma"),
        stat("wil", Alias("wis"), "Willpower, which is another name for `wis`").giving_way(),
        stat("str_mod", Optional, MODIFIER), stat("int_mod", Optional, MODIFIER), stat("wis_mod", Optional, MODIFIER),
        stat("dex_mod", Optional, MODIFIER), stat("con_mod", Optional, MODIFIER), stat("cha_mod", Optional, MODIFIER),
        stat("slots", Slots, "`slots[1]` to `slots[9]`: the spells of each level that it can still cast. These can be changed"),
        stat("load", Optional, "pounds of gear"),
        stat("items", Optional, "how many it has").read_only(),
        stat("potions", Optional, "how many it starts with").read_only().giving_way(),
        stat("id", Column(creature::INDEX), "its place in the file, from 1").read_only(),
        stat("entry", Column(creature::ENTRY), "a number that the members of one entry of the scenario share").read_only().giving_way(),
        stat("weapon", Derived(Type::Item, |it, _| Expr::InHand(it.into())), "the first that is not ruined"),
        stat("armor", Derived(Type::Item, |it, _| Expr::Gear(it.into(), slot::ARMOR)), "what it wears"),
        stat("shield", Derived(Type::Item, |it, _| Expr::Gear(it.into(), slot::SHIELD)), "what it carries"),
        stat("gear", Gear, "all its items, as a group"),
        stat("side", Derived(Type::Side, |it, _| Expr::SideOf(it.into())), "the side that it fights for, which can have counters"),
        stat("harmed_by", HarmedBy, "its list of tags, as in `it.harmed_by is silver`"),
        stat("summoner", Derived(Type::Creature, |it, _| it.stat(creature::SUMMONER)), "who brought it, or `nobody`"),
    ]
};
const MODIFIER: &str = "an ability's modifier: 0 until a rule sets it";

static ITEM_STATS: &[Stat] = {
    use StatSource::*;
    &[
        stat("bonus", Column(item::BONUS), "protection, or a weapon's bonus to hit"),
        stat("damage_bonus", Column(item::DAMAGE_BONUS), "added to a weapon's damage"),
        stat(
            "damage_dice",
            DamageDice,
            "rolls a weapon's damage dice, without its magic plus or its bearer's bonus",
        )
        .giving_way(),
        stat("quality", Optional, "its grade, or 0 for none"),
        stat("plus", Optional, "its magic plus"),
        stat("price", Optional, "in copper: 100 to the gold piece"),
        stat("weight", Optional, "in pounds").read_only(),
        stat("bearer", Derived(Type::Creature, |it, _| Expr::BearerOf(it.into())), "who has it").giving_way(),
    ]
};

pub(crate) fn stats(owner: Owner) -> &'static [Stat] {
    [CREATURE_STATS, ITEM_STATS, &[]][owner as usize]
}

/// What follows `attack.` or `effect.`.
pub(crate) struct AttackPart {
    pub name: &'static str,
    pub kind: Type,
    pub is_known_in: fn(Event) -> bool,
    pub value: fn() -> Expr,
    pub help: &'static str,
}

#[rustfmt::skip]
pub(crate) static ATTACK_PARTS: &[AttackPart] = {
    use Type::*;
    const fn part(name: &'static str, kind: Type, is_known_in: fn(Event) -> bool, value: fn() -> Expr, help: &'static str) -> AttackPart {
        AttackPart { name, kind, is_known_in, value, help }
    }
    const ALWAYS: fn(Event) -> bool = |_| true;
    const ROLLED: fn(Event) -> bool = |event| event.rolled() >= Some(Rolled::D20);
    const OWN: fn(Event) -> bool = |event| event.row().about == About::Action;
    &[
        part("melee", Truth, ALWAYS, || Expr::Fact(Fact::Melee), "it is a blow in melee"),
        part("missile", Truth, ALWAYS, || Expr::Fact(Fact::Missile), "it is a missile"),
        part("blow", Truth, ALWAYS, is_blow, "it is either, and so not a spell"),
        part("resisted", Truth, ALWAYS, || Expr::Fact(Fact::Resisted), "a blow that lacks every tag in the defender's `harmed_by`"),
        part("weapon", Item, ALWAYS, || Expr::Fact(Fact::Weapon), "what it is made with"),
        part("roll", Number, |event| event.rolled() >= Some(Rolled::Die), || Expr::Var(var::ROLL), "the natural d20"),
        part("total", Number, ROLLED, || Expr::Var(var::TOTAL), "the d20 with its bonuses"),
        part("margin", Number, ROLLED, || Expr::Var(var::MARGIN), "the total less the defender's AAC"),
        part("hit", Truth, ROLLED, || Expr::Var(var::HIT), "whether it hit"),
        part("rolled_damage", Number, |event| event.rolled() == Some(Rolled::Damage), || Expr::Var(var::ROLLED), "the damage before any rule changed it"),
        part("damage_dice", Number, ALWAYS, || Expr::Fact(Fact::DamageDice), "rolls its damage dice again"),
        part("damage_bonus", Number, ALWAYS, damage_bonus, "what the attacker and the weapon add to them"),
        part("max_damage", Number, ALWAYS, || Expr::binary(Op::Add, Expr::Fact(Fact::MaxDamage), damage_bonus()), "the most that it does"),
        part("max_dice", Number, ALWAYS, || Expr::Fact(Fact::MaxDice), "the most that its dice alone show"),
        part("level", Number, ALWAYS, || Expr::Fact(Fact::SpellLevel), "a spell's level"),
        part("scroll", Truth, OWN, || Expr::Fact(Fact::ScrollLevel).differs_from(0), "it is a spell listed under `potions`"),
        part("scroll_level", Number, OWN, || Expr::Fact(Fact::ScrollLevel), "the level of a scroll's spell"),
        part("own_list", Truth, OWN, || Expr::Fact(Fact::OwnList), "its user's class casts from one of its lists, which are among its tags"),
    ]
};

fn is_blow() -> Expr {
    Expr::Fact(Fact::Melee).or(Expr::Fact(Fact::Missile))
}

fn damage_bonus() -> Expr {
    let weapon = Expr::Fact(Fact::Weapon).field(Column::item(item::DAMAGE_BONUS));
    is_blow().and(Expr::binary(Op::Add, Expr::Var(var::ATTACKER).stat(creature::DAMAGE_BONUS), weapon))
}

/// A name that means something in every program.
pub(crate) struct WorldFact {
    pub name: &'static str,
    pub kind: Type,
    /// It is given the variable that holds `self`.
    pub value: fn(Option<usize>) -> Expr,
    pub help: &'static str,
}

#[rustfmt::skip]
pub(crate) static WORLD_FACTS: &[WorldFact] = {
    use Type::*;
    const fn fact(name: &'static str, kind: Type, value: fn(Option<usize>) -> Expr, help: &'static str) -> WorldFact {
        WorldFact { name, kind, value, help }
    }
    &[
        fact("round", Number, |_| Expr::World(world::ROUND), "from 1, or 0 in a surprise round"),
        fact("closing", Truth, |_| Expr::World(world::CLOSING), "the sides have not yet met"),
        fact("simultaneous", Truth, simultaneous, "both sides act at once, `self` among them"),
        fact("won", Truth, |_| Expr::World(world::OUTCOME).equals(outcome::WIN), "the party has won"),
        fact("lost", Truth, |_| Expr::World(world::OUTCOME).equals(outcome::LOSS), "the party has lost"),
        fact("fight", Number, |_| Expr::World(world::FIGHT), "which fight of a series this is, from 1"),
        fact("outing", Number, |_| Expr::World(world::OUTING), "which outing, from 1"),
        fact("day", Number, |_| Expr::World(world::DAY), "the days that have passed"),
        fact("resting", Truth, |_| Expr::World(world::RESTING), "it is downtime"),
        fact("remade", Truth, |_| Expr::World(world::REMADE), "in `on_create`, at a new level: abilities are kept, and `forget` keeps the spells known"),
        fact("purse", Number, |_| Expr::World(world::PURSE), "the party's money, in copper"),
        fact("nobody", Creature, |_| Expr::Const(0), "no combatant"),
    ]
};

fn simultaneous(me: Option<usize>) -> Expr {
    let among_them = me.map_or(Expr::Const(1), |me| Expr::Var(me).stat(creature::APART).equals(0));
    Expr::World(world::SIMULTANEOUS).and(among_them)
}

/// A word after `is` that tests how things stand, and not a tag.
pub(crate) struct StateWord {
    pub name: &'static str,
    pub of: Owner,
    pub test: fn(Expr) -> Expr,
    pub help: &'static str,
}

#[rustfmt::skip]
pub(crate) static STATES: &[StateWord] = {
    use Owner::*;
    const fn state(name: &'static str, of: Owner, test: fn(Expr) -> Expr, help: &'static str) -> StateWord {
        StateWord { name, of, test, help }
    }
    &[
        state("standing", Creature, |it| it.stat(creature::STATUS).equals(status::STANDING), "still in the fight"),
        state("dead", Creature, |it| it.stat(creature::STATUS).equals(status::DEAD), "slain"),
        state("unconscious", Creature, |it| it.stat(creature::STATUS).equals(status::UNCONSCIOUS), "knocked out"),
        state("fled", Creature, |it| it.stat(creature::STATUS).equals(status::FLED), "gone from the field"),
        state("helpless", Creature, |it| it.stat(creature::HELPLESS).differs_from(0), "kept from acting by a condition"),
        state("engaged", Creature, |it| it.stat(creature::ENGAGED), "in melee"),
        state("surprised", Creature, |it| Expr::SideOf(it.into()).field(Column::SURPRISED), "on the surprised side, in the round of surprise"),
        state("casting", Creature, |it| it.stat(creature::CASTING).equals(1), "has declared a spell, and not yet cast it"),
        state("party", Creature, |it| it.stat(creature::SIDE).equals(PARTY as i32 + 1), "fights for the party now"),
        state("monster", Creature, |it| it.stat(creature::SIDE).equals(MONSTERS as i32 + 1), "fights for the monsters now"),
        state("intact", Item, |it| it.field(Column::item(item::INTACT)), "an item that is there and whole"),
        state("ruined", Item, |it| it.clone().field(Column::item(item::KIND)).differs_from(0).and(it.field(Column::item(item::INTACT)).equals(0)), "an item that has been destroyed"),
    ]
};

pub(crate) fn state(word: &str) -> Option<&'static StateWord> {
    STATES.iter().find(|state| state.name == word)
}

pub(crate) struct GroupName {
    pub name: &'static str,
    /// It is given the variable that holds `self`.
    pub whose: fn(Option<usize>) -> Option<Whose>,
    pub fallen_too: bool,
    pub help: &'static str,
}

pub(crate) static GROUPS: &[GroupName] = {
    const fn group(
        name: &'static str,
        whose: fn(Option<usize>) -> Option<Whose>,
        fallen_too: bool,
        help: &'static str,
    ) -> GroupName {
        GroupName { name, whose, fallen_too, help }
    }
    &[
        group("allies", |me| me.map(Whose::Allies), false, "those who stand on its side, `self` too"),
        group("foes", |me| me.map(Whose::Foes), false, "those who stand against it"),
        group("party", |_| Some(Whose::Side(PARTY)), false, "those who stand for the party"),
        group("monsters", |_| Some(Whose::Side(MONSTERS)), false, "those who stand for the monsters"),
        group("everyone", |_| Some(Whose::Everyone), false, "all who stand"),
        group(
            "all_allies",
            |me| me.map(Whose::Allies),
            true,
            "its side, with the fallen, the fled and the dead",
        ),
        group("all_foes", |me| me.map(Whose::Foes), true, "the other side, likewise"),
        group(
            "all_party",
            |_| Some(Whose::Side(PARTY)),
            true,
            "the party as listed, whatever has become of them",
        ),
        group("all_monsters", |_| Some(Whose::Side(MONSTERS)), true, "the monsters as listed, likewise"),
    ]
};
