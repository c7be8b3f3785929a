//! Attack tables: each attack against each profile.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::fitter::Fitter;
use super::futility::futile_attack;
use super::roster::{Roster, slot_of};
use super::weapon_choice::Worth;
use crate::check::Occasion;
use crate::input::{Error, Result};
use crate::lang::{Event, Roll, var};
use crate::limits;
use crate::load::{Attack, Bearer, Combat, Targeting};
use crate::optimise::QuietRolls;
use crate::plan::code::{Expr, Question};
use crate::plan::layout::slot;
use crate::plan::symbols::stream;
use crate::plan::{AttackRules, Matchup, Profile, Swing};

/// The most outcomes of one throw that an attack's word can decide alone.
const WORD_OUTCOMES: f64 = 131_072.0;

/// An attack with its damage checked.
#[derive(Clone)]
pub(super) struct Arm<'a> {
    pub attack: &'a Attack,
    pub using: Bearer,
    pub damage: Expr,
}

/// What a profile can attack with.
pub(super) struct Arms<'a> {
    pub weapons: Vec<Arm<'a>>,
    pub natural: Vec<Arm<'a>>,
}

pub(super) struct AttackTables<'a> {
    pub swings: Vec<Swing>,
    pub matchups: Vec<Matchup>,
    pub quiet: QuietRolls,
    roster: &'a Roster<'a>,
    profiles: &'a [Profile],
    /// Someone can be out of melee.
    ranks: bool,
    fitter: Fitter<'a>,
    combat: &'a Combat,
    unarmed: Arm<'a>,
    /// Most matchups have the same rules as some other, and share them.
    distinct: FxHashSet<Arc<AttackRules>>,
    rule_bytes: usize,
    /// Those of the profile in hand, by what they are made with and against whom. A weapon can be in several rows.
    made: FxHashMap<(*const Attack, usize, usize), (Matchup, Worth)>,
}

impl Matchup {
    fn none() -> Self {
        let (dice, dealt) = (Roll::plain(0, 1), Box::default());
        Self {
            busy: !0,
            followed: 0,
            kills_quietly: false,
            bonuses_vary: false,
            telling_rolls: !0,
            sequels: Box::default(),
            minds: Self::ALWAYS,
            item: 0,
            fragile: false,
            first_weapon: false,
            to_hit: 0,
            dice,
            plus: 0,
            dealt,
            tally: 0,
            fallback: 0,
            rules: None,
        }
    }
}

impl<'a> AttackTables<'a> {
    pub fn new(
        roster: &'a Roster<'a>,
        profiles: &'a [Profile],
        ranks: bool,
        fitter: Fitter<'a>,
        combat: &'a Combat,
        unarmed: Arm<'a>,
    ) -> Self {
        let none = Swing {
            row: 0,
            then: 0,
            targeting: Targeting::Random,
            front_only: false,
            choosy: false,
            varies: false,
            usual: Matchup::none(),
        };
        Self {
            profiles,
            ranks,
            swings: vec![none],
            matchups: vec![Matchup::none()],
            quiet: QuietRolls::new(combat.drill),
            roster,
            fitter,
            combat,
            unarmed,
            distinct: FxHashSet::default(),
            rule_bytes: 0,
            made: FxHashMap::default(),
        }
    }

    /// `profile` is the last to have been given its attacks.
    pub fn refuse_too_large(&self, profile: usize) -> Result<()> {
        if self.rule_bytes + size_of_val(&self.matchups[..]) <= limits::ATTACK_TABLE_BYTES {
            return Ok(());
        }
        let message =
            format!("one cell's attack tables are over the limit of {} MB", limits::ATTACK_TABLE_BYTES >> 20);
        Err(Error::at(&self.roster.stat_lines[profile - 1].who.place, message)
            .help("each attack has a row for each foe's stat line: try fewer stat lines, weapons or rules"))
    }

    /// A profile's first swing in melee and at a distance.
    pub fn routines(&mut self, profile: usize, arms: &Arms<'a>) -> [usize; 2] {
        self.made.clear();
        let (missiles, melee): (Vec<_>, Vec<_>) =
            arms.weapons.iter().cloned().partition(|arm| arm.attack.is("missile"));
        let mut rows = self.weapon_rows(profile, if melee.is_empty() { &missiles } else { &melee }, true);
        let natural = |tables: &mut Self, keep: &dyn Fn(&Attack) -> bool| {
            let kept = arms.natural.iter().filter(|arm| keep(arm.attack));
            kept.flat_map(|arm| {
                vec![tables.row(profile, std::slice::from_ref(arm), false); arm.attack.count as usize]
            })
            .collect::<Vec<_>>()
        };
        rows.extend(natural(self, &|attack| !attack.is("distant")));
        let close = self.chain(profile, &rows);
        if !self.ranks {
            return [close, 0];
        }
        let mut rows = self.weapon_rows(profile, &missiles, false);
        rows.extend(natural(self, &|attack| attack.has_range()));
        [close, self.chain(profile, &rows)]
    }

    /// The swing for an attack that stands alone.
    pub fn single(&mut self, profile: usize, arm: &Arm<'a>) -> usize {
        let row = self.row(profile, std::slice::from_ref(arm), false);
        self.chain(profile, &[row])
    }

    /// A row for each attack that the fastest of these weapons makes in a round.
    fn weapon_rows(&mut self, profile: usize, weapons: &[Arm<'a>], bare_hands: bool) -> Vec<(usize, bool)> {
        let shots = weapons.iter().map(|arm| arm.attack.count).max().unwrap_or(0);
        let for_shot = |tables: &mut Self, shot| tables.row_for_shot(profile, weapons, bare_hands, shot);
        (0..shots).map(|shot| for_shot(self, shot)).collect()
    }

    fn row(&mut self, profile: usize, choices: &[Arm<'a>], bare_hands: bool) -> (usize, bool) {
        self.row_for_shot(profile, choices, bare_hands, -1)
    }

    /// Adds a matchup against each profile. Gives where they start, and whether they reach the back rank.
    fn row_for_shot(
        &mut self,
        profile: usize,
        choices: &[Arm<'a>],
        bare_hands: bool,
        shot: i32,
    ) -> (usize, bool) {
        let (row, parts) = (self.matchups.len(), &self.roster.stat_lines);
        self.matchups.resize(row + 1 + parts.len(), Matchup::none());
        let ruins = self.ruins();
        for foe in 1..=parts.len() {
            if !self.can_meet(profile, foe) {
                continue;
            }
            let mut ranked: Vec<_> =
                choices.iter().map(|arm| (arm.attack.count, self.matchup(profile, arm, foe))).collect();
            // One keeps to the first weapon, unless the foe shrugs it off.
            if ranked.first().is_some_and(|(_, (_, worth))| worth.resisted || worth.damage == 0) {
                ranked.sort_by_key(|(_, (_, worth))| -worth.damage);
            }
            if ruins && bare_hands {
                ranked.push((1, self.matchup(profile, &self.unarmed.clone(), foe)));
            }
            ranked.truncate(if ruins { usize::MAX } else { 1 });
            let mut fallback = 0;
            for (index, (shots, (mut matchup, _))) in ranked.into_iter().enumerate().rev() {
                matchup.fallback = fallback;
                if shot >= shots {
                    matchup =
                        Matchup { item: matchup.item, fragile: matchup.fragile, fallback, ..Matchup::none() };
                }
                if index == 0 {
                    self.matchups[row + foe] = matchup;
                } else {
                    fallback = self.matchups.len();
                    self.matchups.push(matchup);
                }
            }
        }
        (row, choices.iter().all(|arm| arm.attack.has_range()))
    }

    fn can_meet(&self, profile: usize, foe: usize) -> bool {
        self.roster.stat_lines[foe - 1].side != self.roster.stat_lines[profile - 1].side
            || self.fitter.folder.knowledge.symbols.crosses_sides
            || !self.fitter.optimises
    }

    fn ruins(&self) -> bool {
        self.fitter.folder.knowledge.symbols.ruins || !self.fitter.optimises
    }

    fn chain(&mut self, profile: usize, rows: &[(usize, bool)]) -> usize {
        let first = self.swings.len();
        let targeting = self.roster.stat_lines[profile - 1].who.targeting.unwrap_or(self.combat.targeting);
        for (index, (row, missile)) in rows.iter().copied().enumerate() {
            let then = if index + 1 < rows.len() { first + index + 1 } else { 0 };
            // A rule may have it strike a friend, but it picks only among foes.
            let (lines, switches) =
                (&self.roster.stat_lines, self.fitter.folder.knowledge.symbols.switches_sides);
            let foes =
                (1..=lines.len()).filter(|foe| switches || lines[foe - 1].side != lines[profile - 1].side);
            let mut numbers = foes.clone().map(|foe| Matchup {
                rules: None,
                fallback: 0,
                ..self.matchups[row + foe].clone()
            });
            let usual = numbers.next().unwrap_or_else(Matchup::none);
            let varies = numbers.any(|other| other != usual);
            let futile = foes.flat_map(|foe| {
                let next = |it: &&Matchup| (it.fallback != 0).then(|| &self.matchups[it.fallback]);
                std::iter::successors(Some(&self.matchups[row + foe]), next)
            });
            let futile: Vec<_> = futile.filter_map(|matchup| Some(&matchup.rules.as_ref()?.futile)).collect();
            // The reference looks at every foe, but for a random one, whom a long line finds with other dice.
            let choosy = (!self.fitter.optimises && targeting != Targeting::Random)
                || !(!self.combat.know_immunities
                    || futile.iter().all(|test| test.is_none())
                    || futile
                        .iter()
                        .all(|test| test.as_ref().is_some_and(|test| test.expr == Expr::Const(1))));
            self.swings.push(Swing {
                choosy,
                row,
                then,
                targeting,
                front_only: self.ranks && !missile,
                varies,
                usual,
            });
        }
        if rows.is_empty() { 0 } else { first }
    }

    fn matchup(&mut self, profile: usize, arm: &Arm<'a>, foe: usize) -> (Matchup, Worth) {
        let key = (std::ptr::from_ref(arm.attack), slot_of(arm.using), foe);
        self.made.get(&key).cloned().unwrap_or_else(|| {
            let made = self.make_matchup(profile, arm, foe);
            self.made.insert(key, made.clone());
            made
        })
    }

    fn make_matchup(&mut self, profile: usize, arm: &Arm<'a>, foe: usize) -> (Matchup, Worth) {
        let (attack, slot) = (arm.attack, slot_of(arm.using));
        let damage = self.fitter.clone().expr(&arm.damage);
        let occasion = Occasion {
            tags: &attack.tags,
            missile: Some(attack.has_range()),
            slot,
            dice: Some(damage.clone()),
            max_damage: attack.damage.usual_max,
            max_dice: attack.damage.usual_max - attack.damage.simple().map_or(0, |(_, plus)| plus),
            harmed_by: &self.roster.stat_lines[foe - 1].who.harmed_by,
            ..Occasion::default()
        };
        let fitter = self
            .fitter
            .on(&occasion)
            .with(var::ATTACKER, profile)
            .with(var::DEFENDER, foe)
            .with(var::AIMED_AT, foe);
        let programs = |optimises| {
            self.roster.attack_programs([profile, foe], arm.using, &Fitter { optimises, ..fitter.clone() })
        };
        let simple = attack
            .damage
            .simple()
            .filter(|(dice, _)| f64::from(dice.sides).powi(dice.count) <= WORD_OUTCOMES);
        let (dice, plus) = simple.unwrap_or((Roll::plain(0, 1), 0));
        // What a combatant foresees is read from the folded programs, whichever are run.
        let mut rules = AttackRules {
            plus,
            harmless: attack.damage.constant() == Some(0),
            name: attack.name.clone(),
            dice: attack.damage.text.clone(),
            to_hit: attack.to_hit,
            futile: None,
            formula: simple.is_none().then(|| Question::new(stream::DAMAGE, 0, damage)),
            programs: programs(true),
        };
        let worth = Worth::of(&rules, &attack.damage, &fitter.folder);
        rules.futile =
            futile_attack(&rules, attack, &fitter.folder).map(|test| Question::new(stream::TACTICS, 0, test));
        let mut matchup = Matchup {
            item: fitter.folder.knowledge.layout.slot(slot),
            fragile: self.ruins() && slot != slot::BARE,
            first_weapon: slot == slot::FIRST_WEAPON,
            dice,
            ..Matchup::none()
        };
        if fitter.optimises {
            let heeds = |profile: usize, event| !self.profiles[profile].programs.on(event).is_empty();
            matchup.kills_quietly =
                !(heeds(foe, Event::ZeroHp) || heeds(foe, Event::Death) || heeds(profile, Event::Kill));
            // Blows between friends are too rare to be worth the planning.
            let is_usual = self.roster.stat_lines[foe - 1].side != self.roster.stat_lines[profile - 1].side;
            self.quiet.speed_up(&mut matchup, &mut rules, &fitter.folder, &attack.damage, is_usual);
        } else {
            rules.programs = programs(false);
        }
        matchup.rules = Some(self.distinct.get(&rules).cloned().unwrap_or_else(|| {
            self.rule_bytes += rules.bytes();
            let rules = Arc::new(rules);
            self.distinct.insert(rules.clone());
            rules
        }));
        (matchup, worth)
    }
}
