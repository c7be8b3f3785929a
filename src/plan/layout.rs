//! Where each number of a fight lives in its one flat list of integers.
//!
//! The list holds a template record that stands for nobody, a record for each creature, and then the
//! world's and the two sides' records. A creature's record ends with its items'. A creature, item
//! or side is referred to by the position of its record.

use std::ops::Range;

use crate::load::Owner;

macro_rules! columns {
    ($module:ident: $($column:ident)*) => {
        pub(crate) mod $module {
            #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
            enum Position { $($column,)* COUNT }
            $(pub const $column: usize = Position::$column as usize;)*
            pub const COUNT: usize = Position::COUNT as usize;
        }
    };
}

// SIDE, INDEX and DECLARED (a tactic) count from 1. CASTING is -1 once the spell is spoiled.
// CONDITIONS has the `Condition::bit` of each that it has.
// WEAPON is the offset of the weapon in hand. HOME is the side whose own it is, or 0 if it was summoned.
// PLAIN_SWING and PLAIN_SHOT are its first swing in melee and at a distance, if its turn is its routine at random
// foes whenever it casts no spell; otherwise -1. APART is set while others tie for initiative and it is not among them.
columns!(creature: PROFILE HP AAC ATTACK_BONUS DAMAGE_BONUS STATUS CONDITIONS ENTRY SIDE HOME PLAIN_SWING
    PLAIN_SHOT ENGAGED MAX_HP INDEX ATTACKED HELPLESS TARGET CASTING DECLARED WEAPON SUMMONER LIFESPAN SAVE MORALE BACK_RANK HD LEVEL MOVE XP KNOCKED_OUT APART);
columns!(item: KIND INTACT BONUS DAMAGE_BONUS);
// MUSTERED is how many began the fight; TESTED is how many morale tests it has passed; ESCAPED is set once a
// member has got away of its own will.
columns!(side: SURPRISED MUSTERED TESTED ESCAPED);
// CROWDED is set once anyone has been attacked as often as the round allows, and TIMED once anyone has had
// rounds to count down. SUFFERS is set, for a party that would run, in a round in which a lasting effect hurts a monster.
// MIXED is set once anyone has switched sides.
columns!(world: ROUND SIMULTANEOUS CROWDED TIMED CLOSING OUTCOME FIGHT OUTING DAY RESTING REMADE PURSE PARLEY SUFFERS MIXED);

/// The columns that every creature's record begins with.
pub(crate) const HEAD: usize = creature::COUNT;
pub(crate) type Head = [i32; HEAD];

#[inline(always)]
pub(crate) fn head(cells: &[i32], who: usize) -> &Head {
    cells[who..who + HEAD].try_into().expect("the range is as long as a head")
}

#[inline(always)]
pub(crate) fn head_mut(cells: &mut [i32], who: usize) -> &mut Head {
    (&mut cells[who..who + HEAD]).try_into().expect("the range is as long as a head")
}

pub(crate) mod status {
    pub const ABSENT: i32 = 0;
    pub const STANDING: i32 = 1;
    /// Helpless for the rest of the fight.
    pub const OUT: i32 = 2;
    pub const UNCONSCIOUS: i32 = 3;
    pub const FLED: i32 = 4;
    pub const DEAD: i32 = 5;
}

pub(crate) mod outcome {
    pub const UNDECIDED: i32 = 0;
    pub const WIN: i32 = 1;
    pub const LOSS: i32 = 2;
    pub const STALEMATE: i32 = 3;
    pub const RETREAT: i32 = 4;
}

/// The places for items in a creature's record. The bare one is always empty.
pub(crate) mod slot {
    pub const BARE: usize = 0;
    pub const ARMOR: usize = 1;
    pub const SHIELD: usize = 2;
    pub const FIRST_WEAPON: usize = 3;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Column {
    pub owner: Owner,
    pub index: usize,
}

impl Column {
    pub const SURPRISED: Self = Self { owner: Owner::Side, index: side::SURPRISED };

    pub const fn creature(index: usize) -> Self {
        Self { owner: Owner::Creature, index }
    }

    pub const fn item(index: usize) -> Self {
        Self { owner: Owner::Item, index }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Layout {
    pub creature_columns: usize,
    pub item_columns: usize,
    pub side_columns: usize,
    pub slots: usize,
    /// The length of a creature's record, items included.
    pub stride: usize,
    /// The position of the world's record.
    pub world: usize,
}

impl Layout {
    #[inline]
    pub fn creature(&self, index: usize) -> usize {
        (index + 1) * self.stride
    }

    /// The cells of the records of the creatures with these indexes.
    #[inline]
    pub fn span(&self, indexes: &Range<usize>) -> Range<usize> {
        self.creature(indexes.start)..self.creature(indexes.end)
    }

    /// The offset of an item's record within its bearer's.
    #[inline]
    pub fn slot(&self, slot: usize) -> usize {
        self.creature_columns + slot * self.item_columns
    }

    #[inline]
    pub fn side(&self, side: usize) -> usize {
        self.world + world::COUNT + side * self.side_columns
    }

    pub fn bearer(&self, item: usize) -> usize {
        item - item % self.stride
    }

    pub fn slot_of(&self, item: usize) -> usize {
        (item % self.stride).saturating_sub(self.creature_columns) / self.item_columns
    }

    /// The column that lies at an offset in a creature's record.
    pub fn column_at(&self, offset: usize) -> Column {
        let in_gear = offset.checked_sub(self.creature_columns);
        in_gear.map_or(Column::creature(offset), |offset| Column::item(offset % self.item_columns))
    }

    /// Sets a column of an item. Protection is part of its bearer's armour class, which follows it.
    pub fn set_item(&self, cells: &mut [i32], at: usize, column: usize, value: i32) {
        if column == item::BONUS && self.slot_of(at) < slot::FIRST_WEAPON {
            cells[self.bearer(at) + creature::AAC] += value - cells[at + column];
        }
        cells[at + column] = value;
    }
}
