//! What the engine runs: one cell, with every name resolved. `assemble` makes it, and `optimise` makes it quick.

pub(crate) mod bytecode;
pub(crate) mod code;
pub(crate) mod detail;
pub(crate) mod layout;
mod likeness;
mod programs;
mod reading;
mod resets;
mod sieve;
mod size;
pub(crate) mod symbols;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use bytecode::{Compiled, Picker};
use code::{Handler, Question, Selection};
use layout::{Column, Layout};
pub(crate) use likeness::first_twins;
pub(crate) use programs::Programs;
pub(crate) use resets::{Counters, Resets};
pub(crate) use sieve::{Mesh, Sieve};
use symbols::Symbols;

use crate::lang::{Event, Roll};
use crate::load::{Combat, Game, Series, Site, Targeting};

pub(crate) struct Plan {
    pub game: Arc<Game>,
    pub combat: Combat,
    /// If not, every attack hits.
    pub rolls_to_hit: bool,
    pub series: Option<SeriesPlan>,
    pub layout: Layout,
    pub symbols: Symbols,
    /// A record for each profile as it is when made, laid out like the creatures of a fight.
    pub templates: Vec<i32>,
    /// The state before anyone has arrived.
    pub start: Vec<i32>,
    /// The columns that can come to differ from their template's.
    pub varying: BTreeSet<Column>,
    /// The party's entries, the monsters', and then the creatures that can be summoned.
    pub entries: Vec<Entry>,
    /// Where among them the monsters' begin, and where those that can be summoned do.
    pub first_monsters: usize,
    pub first_summons: usize,
    /// Gear can be ruined in some cell of the study, so the lives of items are counted.
    pub follows_gear: bool,
    /// Profile 0 is nobody's.
    pub profiles: Vec<Profile>,
    /// For each tag test, its answer by profile or kind of item.
    pub answers: Vec<Vec<bool>>,
    /// Swing 0 stands for none.
    pub swings: Vec<Swing>,
    pub matchups: Vec<Matchup>,
    /// By threat, then by the profile of its victim.
    pub exposures: Vec<Vec<Exposure>>,
    /// For each way in which a quiet attack can go, the rules that it counts as a change for.
    pub quiet_changes: Vec<Vec<usize>>,
    /// A bit for each event that anyone has a program for.
    pub heard: u64,
    /// Someone stands behind others, or the front is narrow.
    pub ranks: bool,
    /// `attacks_per_target`, if it can ever bind.
    pub attack_limit: Option<i32>,
    /// Nothing happens before the fight, or at a round's start or end, but initiative and the test for a winner.
    pub plain_rounds: bool,
    /// One of `detail`.
    pub detail: u8,
    /// The bits of the conditions whose bearers have no plain turn.
    pub turn_conditions: i32,
    /// Creatures act by their own initiatives, and not a side at a time.
    pub counts_initiative: bool,
    /// Some rule has `on_fallen_turn`, so the fallen have an initiative too.
    pub fallen_have_turns: bool,
    /// Some attack may be unable to hurt some foe.
    pub has_futile_attacks: bool,
    /// For each side, the span of the records of its listed members, and of those that it can summon.
    pub homes: [[Range<usize>; 2]; 2],
    /// The span of the monsters that are looked at in every fight, met or not.
    pub always_met: Range<usize>,
    /// The span of all who can be summoned.
    pub summoned: Range<usize>,
    pub resets: Resets,
    /// The column of the stat `unbeaten`, if any rule uses it.
    pub unbeaten: Option<usize>,
    /// For each side, the records of those who can have spells to declare.
    pub declarers: [Vec<i32>; 2],
    /// The records of each side's own members and of those that it can summon; and then of everyone.
    pub rolls: [Vec<i32>; 3],
    /// Someone casts a spell before the fight.
    pub precasts: bool,
    /// Some condition has `on_expire`.
    pub has_expiries: bool,
    /// Who is in melee can change although nobody comes or goes.
    pub ranks_shift: bool,
    pub retreat: Option<Question>,
    /// The user's own measures.
    pub metrics: Vec<Question>,
    /// Set if the party's deaths by one cause are a measure: that cause, if this cell has it.
    pub counted_cause: Option<Option<usize>>,
}

#[derive(Debug)]
pub(crate) struct SeriesPlan {
    pub terms: Series,
    pub turn_back: Option<Question>,
    pub draws: Question,
    pub downtime: Question,
    pub purse: Question,
    /// One for each room of a site.
    pub rooms: Vec<RoomPlan>,
}

#[derive(Debug)]
pub(crate) struct RoomPlan {
    pub treasure: Option<Question>,
    pub trap: Option<TrapPlan>,
}

#[derive(Debug)]
pub(crate) struct TrapPlan {
    pub rule: usize,
    pub site: usize,
    pub threat: usize,
    pub damage: Option<Question>,
    pub victims: Option<Question>,
}

/// One `[[party]]` or `[[monsters]]` table, or one kind that a side can summon.
#[derive(PartialEq)]
pub(crate) struct Entry {
    pub name: String,
    pub side: usize,
    pub profile: usize,
    /// The indexes of as many creatures as it can have.
    pub members: Range<usize>,
    /// Its size, if that is rolled.
    pub count: Option<Question>,
    pub arrival: Option<Arrival>,
    /// Which of the cell's summons it holds.
    pub summons: Option<usize>,
}

/// When an entry comes, if it is not there from the start.
#[derive(PartialEq)]
pub(crate) enum Arrival {
    Round(i32),
    When(Question),
}

/// What all creatures of one kind, side and level have in common.
#[derive(Default, PartialEq)]
pub(crate) struct Profile {
    pub side: usize,
    pub summoned: bool,
    pub caster: bool,
    /// The names of the items in its slots.
    pub gear: Vec<String>,
    pub has_gear: bool,
    /// The rolls for abilities that are not fixed, each with its column if any rule reads it.
    pub abilities: Vec<(Option<usize>, Question)>,
    /// The rules that changed it when the plan was made.
    pub changed_by: Vec<usize>,
    pub hit_points: HitPoints,
    pub programs: Programs,
    /// It arrives with no more than a roll for hit points.
    pub plain_arrival: bool,
    /// Its first swing in melee, and at a distance.
    pub routines: [usize; 2],
    /// So it never makes the second of those.
    pub always_in_melee: bool,
    /// The swing for each attack that a rule can have it make.
    pub rule_swings: Vec<usize>,
    pub actions: Vec<Action>,
    pub tactics: Vec<Tactic>,
    /// The action of each tactic, for the stat block. It keeps those that the optimiser finds impossible.
    pub listed_tactics: Vec<Option<usize>>,
    pub precast: Vec<Tactic>,
    /// It has spells, which it must declare before initiative.
    pub declares: bool,
    pub treasure: Option<Question>,
    /// The XP at which it becomes another profile.
    pub next_level: Option<(i32, usize)>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum HitPoints {
    Simple(Roll, i32),
    Worked(Question),
}

impl Default for HitPoints {
    fn default() -> Self {
        Self::Simple(Roll::plain(0, 1), 0)
    }
}

/// Something done in place of attacking.
#[derive(PartialEq)]
pub(crate) struct Action {
    pub name: String,
    pub rule: usize,
    /// The name that its bearer lists, which differs if it stands in for another.
    pub listed_as: String,
    /// The column that counts its uses left.
    pub uses: Option<usize>,
    /// The column of the slots that it takes.
    pub slots: Option<usize>,
    /// 0 if it is not a spell that its bearer casts.
    pub spell_level: i32,
    pub scroll: bool,
    pub free: bool,
    pub after_fight: bool,
    pub programs: Programs,
    /// `None` for a spell that does nothing in a fight.
    pub effect: Option<Handler>,
}

#[derive(PartialEq)]
pub(crate) struct Tactic {
    /// `None` to attack.
    pub action: Option<usize>,
    pub requires: Option<Question>,
    /// Who could be a target, and how the targets are then chosen from them.
    pub targets: Option<(Selection, Selection)>,
    pub pickers: Compiled<Box<[Picker; 2]>>,
    pub filter: Option<Question>,
    pub when: Option<Question>,
    /// `when` needs no list of targets, and is asked before one is made.
    pub weighs_first: bool,
    /// Whether it can be followed is known only from a list of its targets.
    pub needs_list: bool,
    /// Two columns that must be above 0: its action's `uses` and `slots`, or for either that it lacks, the profile.
    pub stock: [usize; 2],
    /// As its action has them.
    pub is_free: bool,
    pub is_spell: bool,
}

/// One attack of a routine.
#[derive(Clone, PartialEq)]
#[repr(align(128))]
pub(crate) struct Swing {
    /// Its matchup against a profile is at this position plus the profile's.
    pub row: usize,
    /// The swing that follows it, or 0.
    pub then: usize,
    pub targeting: Targeting,
    /// It cannot reach those who are out of melee, and there can be some.
    pub front_only: bool,
    /// Some foes may be beyond its harm while others are not.
    pub choosy: bool,
    /// Its numbers depend on the foe. If not, they begin as the `usual` ones.
    pub varies: bool,
    pub usual: Matchup,
}

/// One attack against one profile.
#[derive(Clone, PartialEq)]
pub(crate) struct Matchup {
    /// A bit for each natural roll on which a rule must run before the blow is dealt: the low half for a miss, the
    /// high for a hit.
    pub busy: u64,
    /// The same, for the rules that follow the blow.
    pub followed: u64,
    /// All ones if any rule reads the roll or its total, else 0.
    pub telling_rolls: u32,
    /// Those that follow it do nothing unless the defender passes one of these.
    pub sequels: Box<[Sieve]>,
    /// Rules must run before every roll if either party has a condition with one of these bits, or if this is `ALWAYS`.
    pub minds: i32,
    /// No rule runs when the defender falls.
    pub kills_quietly: bool,
    /// The offset of the weapon's record in the attacker's.
    pub item: usize,
    /// The attacker's or the weapon's bonuses can change, so they are not in `to_hit` and `plus`.
    pub bonuses_vary: bool,
    /// The weapon can be ruined.
    pub fragile: bool,
    /// It is made with the first weapon, whose life is followed.
    pub first_weapon: bool,
    /// All that is added to a quiet attack and to its damage.
    pub to_hit: i32,
    pub plus: i32,
    pub dice: Roll,
    /// Rolled damage to damage dealt in a quiet attack, if rules come between.
    pub dealt: Box<[i32]>,
    /// Where its quiet attacks are counted, or 0 if no rule changes them.
    pub tally: usize,
    /// The matchup to turn to once the weapon is ruined, or 0.
    pub fallback: usize,
    /// `None` where there is no attack.
    pub rules: Option<Arc<AttackRules>>,
}

/// One attack against one profile, as it is made when rules run.
#[derive(Default, PartialEq, Eq, Hash)]
pub(crate) struct AttackRules {
    pub name: String,
    /// Its damage as written.
    pub dice: String,
    /// The attack's own bonus to hit.
    pub to_hit: i32,
    /// The number written after its dice.
    pub plus: i32,
    /// Its damage is written as 0.
    pub harmless: bool,
    /// The damage, if it is more than one throw and a number.
    pub formula: Option<Question>,
    /// Holds when the attack can do the defender no harm.
    pub futile: Option<Question>,
    /// An attacker's event is under the defender's that it runs with.
    pub programs: Programs,
}

/// How one profile meets one threat.
#[derive(Default, PartialEq)]
pub(crate) struct Exposure {
    pub programs: Programs,
    /// How far the save against it lies from the `save` stat.
    pub save_shift: i32,
}

impl Matchup {
    /// The one bit that is no condition's.
    pub const ALWAYS: i32 = i32::MIN;

    /// A bit for each natural roll on which some rule may run.
    #[inline(always)]
    pub fn stirring_rolls(&self) -> u32 {
        let both = self.busy | self.followed;
        (both | both >> 32) as u32
    }
}

impl Plan {
    #[inline]
    pub fn hears(&self, event: Event) -> bool {
        self.heard >> event as u32 & 1 != 0
    }

    #[inline]
    pub fn site(&self) -> Option<&Site> {
        self.series.as_ref()?.terms.site()
    }

    pub fn creatures(&self) -> usize {
        self.entries.last().map_or(0, |entry| entry.members.end)
    }

    /// The profiles that an entry's members can come to have.
    pub fn career(&self, entry: &Entry) -> impl Iterator<Item = &Profile> {
        let next = |profile: &&Profile| profile.next_level.map(|(_, next)| &self.profiles[next]);
        std::iter::successors(Some(&self.profiles[entry.profile]), next)
    }

    /// A swing and those that follow it.
    pub fn routine(&self, first: usize) -> impl Iterator<Item = &Swing> {
        let swing = |number: usize| (number != 0).then(|| &self.swings[number]);
        std::iter::successors(swing(first), move |last| swing(last.then))
    }

    /// All that can run. An action's cannot unless some tactic leads to it.
    pub fn handlers(&self) -> impl Iterator<Item = &Handler> {
        let actions = self.profiles.iter().flat_map(|profile| {
            let tactics = profile.tactics.iter().chain(&profile.precast);
            tactics.filter_map(|tactic| Some(&profile.actions[tactic.action?]))
        });
        let programs = (self.profiles.iter().map(|it| &it.programs))
            .chain(actions.clone().map(|it| &it.programs))
            .chain(self.matchups.iter().filter_map(|it| Some(&it.rules.as_ref()?.programs)))
            .chain(self.exposures.iter().flatten().map(|it| &it.programs))
            .chain(self.symbols.conditions.iter().map(|it| &it.programs));
        programs.flat_map(|programs| programs.all()).chain(actions.filter_map(|it| it.effect.as_ref()))
    }

    /// The records of the members of some entries.
    pub fn records(&self, of: impl Fn(&Entry) -> bool) -> Vec<i32> {
        let members = self.entries.iter().filter(|entry| of(entry)).flat_map(|entry| entry.members.clone());
        members.map(|index| self.layout.creature(index) as i32).collect()
    }

    /// Has the lives of items counted.
    pub fn follow_gear(&mut self) {
        (self.follows_gear, self.detail) = (true, detail::GEAR);
    }

    /// The entries that the scenario lists for a side.
    #[inline]
    pub fn listed(&self, side: usize) -> std::slice::Iter<'_, Entry> {
        self.entries[[0, self.first_monsters][side]..[self.first_monsters, self.first_summons][side]].iter()
    }

    /// The position of a profile's record among the templates.
    pub fn template(&self, profile: usize) -> usize {
        profile * self.layout.stride
    }
}
