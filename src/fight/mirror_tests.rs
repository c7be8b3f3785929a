//! Identical sides win equally: swap the two sides' luck, and a fight between them ends exactly the other way round.

use super::tests::{on_d20_shelves, prepare};
use super::{Dice, Fight, Nobody, Random};
use crate::lang::Roll;
use crate::load::{MONSTERS, PARTY, Shelf};
use crate::plan::Plan;
use crate::plan::layout::creature;
use crate::plan::symbols::stream;

/// Seeded dice, with all that falls to one side given to the other if `swapped`.
struct Mirror {
    dice: Random,
    swapped: bool,
    /// Until the fight opens, each side is made with the same dice.
    mustering: bool,
    /// The roll for the second side's surprise.
    surprise: Option<i32>,
}

impl Dice for Mirror {
    fn roll(&mut self, stream: usize, roll: Roll) -> i32 {
        let swap = usize::from(self.swapped);
        match stream {
            PARTY | MONSTERS => self.dice.roll(stream ^ swap, roll),
            _ if self.mustering => (roll.kept() + roll.max()) / 2,
            stream::SURPRISE => self.surprise.take().unwrap_or_else(|| {
                let rolls = [(); 2].map(|()| self.dice.roll(stream, roll));
                self.surprise = Some(rolls[1 - swap]);
                rolls[swap]
            }),
            // The coin of `side-once`.
            stream::INITIATIVE if roll.sides == 2 => 1 + ((self.dice.roll(stream, roll) - 1) ^ swap as i32),
            _ => self.dice.roll(stream, roll),
        }
    }

    fn both_d6(&mut self) -> [i32; 2] {
        let [party, monsters] = self.dice.both_d6();
        if self.swapped { [monsters, party] } else { [party, monsters] }
    }

    fn toss(&mut self, moment: u64, matters: bool) -> usize {
        self.dice.toss(moment, matters) ^ usize::from(self.swapped)
    }

    fn attack(&mut self) {
        self.dice.attack()
    }

    fn target(&mut self, choices: usize) -> usize {
        self.dice.target(choices)
    }

    fn d20(&mut self, needs: i32, apart: u32) -> i32 {
        self.dice.d20(needs, apart)
    }

    fn damage(&mut self, roll: Roll, hit: bool) -> i32 {
        self.dice.damage(roll, hit)
    }

    fn large_damage(&mut self) {
        self.dice.large_damage()
    }
}

/// The hit points and status of each side's members when a fight is over.
fn ending(plan: &Plan, trial: u64, swapped: bool) -> [Vec<[i32; 2]>; 2] {
    let mut dice = Mirror { dice: Random::new(plan, 1), swapped, mustering: true, surprise: None };
    dice.dice.start_trial(trial);
    let mut fight = Fight::new(plan, dice, Nobody);
    fight.open_trial();
    (0..plan.first_summons).for_each(|entry| fight.muster(entry));
    fight.dice.mustering = false;
    fight.open_fight();
    fight.fight_on();
    assert!(fight.fault.is_none());
    [PARTY, MONSTERS].map(|side| {
        let members = plan.rolls[side].iter().map(|who| *who as usize);
        members.map(|who| [creature::HP, creature::STATUS].map(|column| fight.get(who, column))).collect()
    })
}

fn assert_even(entries: &str, more: &str) {
    let text = format!(
        "party = [{entries}]
         monsters = [{entries}]
         combat = {{ defeat = 'capture', max_rounds = 30 }}
         sweep.'combat.initiative' = ['side', 'simultaneous', 'side-once', 'individual']
         {more}"
    );
    for (cell, plan) in super::tests::plans(&prepare(&text)).iter().enumerate() {
        for trial in 0..25 {
            let [party, monsters] = ending(plan, trial, false);
            assert_eq!([monsters, party], ending(plan, trial, true), "cell {cell}, trial {trial} of\n{text}");
        }
    }
}

#[test]
fn every_monster_is_an_even_match_for_itself() {
    for (game, kind) in on_d20_shelves(Shelf::Bestiary) {
        // One who changes sides keeps its place in the list, so such a fight is even in its odds but not die for die.
        let more = if game == "bx" { "rules.enthral.victim = 'stands-aside'" } else { "" };
        assert_even(&format!("{{ kind = {kind:?}, count = 2 }}"), &format!("game = {game:?}\n{more}"));
    }
}

#[test]
fn every_class_is_an_even_match_for_itself() {
    let ways = "variant = [{ name = 'plain' }, { name = 'book', combat = { order = 'phases', surprise = true, missile_rounds = 1 } }, { name = 'arms', combat.order = 'missiles-spells-melee' }]";
    let classes = on_d20_shelves(Shelf::Classes);
    for ((game, class), level) in classes.iter().flat_map(|class| [1_u8, 7, 10].map(|level| (class, level))) {
        let level = if class == "halfling" { level.min(8) } else { level };
        let member = |rank| {
            format!("{{ name = '{rank}', class = {class:?}, level = {level}, count = 2, rank = '{rank}' }}")
        };
        assert_even(&[member("front"), member("back")].join(", "), &format!("game = {game:?}\n{ways}"));
    }
}

#[test]
fn the_toss_is_fair_and_each_moment_has_its_own() {
    let prepared = prepare("party = [{ kind = 'orc' }]\nmonsters = [{ kind = 'orc' }]");
    let (mut dice, mut seen) = (Random::new(&prepared.plan(0), 1), [0; 8]);
    for trial in 0..80_000 {
        dice.start_trial(trial);
        seen[[1 << 40, 1 << 40 | 1, 2 << 40]
            .into_iter()
            .fold(0, |bits, moment| 2 * bits + dice.toss(moment, true))] += 1;
    }
    // Each count has a standard deviation of 94.
    assert!(seen.iter().all(|count: &i32| (count - 10_000).abs() < 400), "{seen:?}");
}
