//! Holds every short cut to the reference plan: random scenarios with random rules give the same fights, die for die.
//!
//! `REFERENCE_SEEDS=0..100000 cargo test --lib reference` runs the long form.

mod programs;
mod scenarios;

use std::collections::BTreeSet;

use programs::{Writer, all_rows};

use super::Planner;
use crate::fight::{Dice, Fight, Nobody, Note, Random, Watcher, line};
use crate::input::Result;
use crate::lang::Roll;
use crate::load::{Documents, Study};
use crate::plan::Plan;
use crate::plan::layout::creature;
use crate::tally::measure;

const QUICK: std::ops::Range<u64> = 0..1200;
/// Seeds beyond those, each of a kind that they lack.
const RARE: [u64; 2] = [132_098, 147_340];
const TRIALS: u64 = 8;

/// The optimised plan, and then the reference.
fn plans(text: &str) -> Result<[Plan; 2]> {
    let study = Study::new(&Documents::from_text("random", text)?)?;
    let mut planner = Planner::new(&study)?;
    let mut plan = |optimises| {
        planner.optimises = optimises;
        let mut plan = planner.plan(&study.cells[0])?.plan;
        if plan.symbols.ruins {
            plan.follow_gear();
        }
        Ok(plan)
    };
    Ok([plan(true)?, plan(false)?])
}

/// All that a trial leaves behind, by name. `None` if a rule went wrong, or summoned a horde.
fn traces(
    plan: &Plan,
    fight: &mut Fight<'_, Random, Nobody>,
    trial: u64,
) -> Option<Vec<(&'static str, String)>> {
    fight.dice.start_trial(trial);
    fight.trial();
    let mut measures = Vec::new();
    measure(plan, fight, |value| measures.push(value));
    // A long line keeps gaps, among which the two plans find a random foe with the same odds but other dice.
    let came: usize = fight.ledger.entries.iter().map(|score| score.present as usize).sum();
    if fight.fault.is_some() || came > line::LONG {
        return None;
    }
    let unused_dice: Vec<_> =
        (0..plan.symbols.rules.len()).map(|stream| fight.dice.roll(stream, Roll::plain(1, 1000))).collect();
    fight.dice.attack();
    let bookkeeping = [
        creature::PROFILE,
        creature::PLAIN_SWING,
        creature::PLAIN_SHOT,
        creature::ATTACKED,
        creature::ENGAGED,
        creature::DECLARED,
    ];
    let cells = &fight.state.cells;
    let record = |index| {
        let record = cells[plan.layout.creature(index)..][..plan.layout.stride].iter().enumerate();
        // Those who never came have not been made.
        let came = cells[plan.layout.creature(index) + creature::STATUS] != 0;
        record
            .filter(|(column, _)| came && !bookkeeping.contains(column))
            .map(|(_, value)| *value)
            .collect::<Vec<_>>()
    };
    let (ledger, fates) = (&fight.ledger, &fight.ledger.fates);
    let lives: Vec<_> =
        ledger.creatures.iter().map(|record| [0, 1, 2, 3].map(|it| record.life(it))).collect();
    let changes: Vec<_> =
        plan.symbols.rules.iter().map(|rule| &rule.name).zip(ledger.all_changes(plan)).collect();
    Some(vec![
        ("measures", format!("{measures:?}")),
        ("scores", format!("{:?} {:?}", ledger.entries, ledger.causes)),
        ("fates", format!("{:?}", [&fates.lengths, &fates.helpless, &fates.fled, &fates.decided])),
        ("records", format!("{:?}", (0..plan.creatures()).map(record).collect::<Vec<_>>())),
        ("lives", format!("{lives:?}")),
        ("counters", format!("{:?}", ledger.counters)),
        ("changes", format!("{changes:?}")),
        ("dice", format!("{unused_dice:?} {}", fight.dice.target(1 << 20))),
    ])
}

enum Agreement {
    Alike,
    Refused,
    /// A rule divided by zero or the like, as random ones do, and the optimiser may have dropped that part. Or a horde came.
    Faulty,
    Different(String),
}

fn compare(text: &str) -> Agreement {
    let Ok([optimised, reference]) = &plans(text) else { return Agreement::Refused };
    let [mut quick, mut plain] =
        [optimised, reference].map(|plan| Fight::new(plan, Random::new(plan, 1), Nobody));
    for trial in 0..TRIALS {
        let Some(wanted) = traces(reference, &mut plain, trial) else { return Agreement::Faulty };
        let Some(got) = traces(optimised, &mut quick, trial) else {
            return Agreement::Different(format!(
                "in fight {} only the optimised plan goes wrong",
                trial + 1
            ));
        };
        if let Some(((what, got), (_, wanted))) = got.iter().zip(&wanted).find(|(got, wanted)| got != wanted)
        {
            return Agreement::Different(format!(
                "in fight {} the {what} are\n{got}\nand not\n{wanted}",
                trial + 1
            ));
        }
    }
    Agreement::Alike
}

/// Takes out each line and each part between semicolons that the difference does not need.
fn shrunk(mut text: String, mut why: String) -> String {
    for separator in ['\n', ';', '\n'] {
        let mut parts: Vec<_> = text.split(separator).map(str::to_owned).collect();
        for index in (0..parts.len()).rev() {
            let part = parts.remove(index);
            match compare(&parts.join(&separator.to_string())) {
                Agreement::Different(still) => why = still,
                _ => parts.insert(index, part),
            }
        }
        text = parts.join(&separator.to_string());
    }
    format!("{why}\n\n{text}")
}

/// Rules nest within rules more deeply than a test's own stack allows.
fn with_room(test: fn()) {
    std::thread::Builder::new().stack_size(64 << 20).spawn(test).unwrap().join().unwrap();
}

#[test]
fn the_optimised_plan_fights_as_the_reference_does() {
    with_room(|| {
        let seeds = std::env::var("REFERENCE_SEEDS").map_or(QUICK, |range| {
            let (first, end) = range.split_once("..").expect("a range, such as 0..100000");
            first.parse().unwrap()..end.parse().unwrap()
        });
        let (mut alike, mut refused, mut faulty) = (0, 0, 0);
        let mut failures = Vec::new();
        let both = |seed| {
            let mut writer = Writer::new(seed, false);
            let text =
                if seed % 16 == 15 { writer.scenario_without_attack_rolls() } else { writer.scenario() };
            [(seed, text), (seed, writer.bare_scenario())]
        };
        for (seed, text) in seeds.chain(RARE).flat_map(both) {
            match compare(&text) {
                Agreement::Alike => alike += 1,
                Agreement::Refused => refused += 1,
                Agreement::Faulty => faulty += 1,
                Agreement::Different(why) => failures.push(format!("seed {seed}: {}", shrunk(text, why))),
            }
            if failures.len() == 8 {
                break;
            }
        }
        println!(
            "{alike} scenarios alike, {refused} refused, {faulty} with a rule that went wrong or a horde"
        );
        assert!(failures.is_empty(), "{}", failures.join("\n\n"));
        assert!(alike > 9 * (refused + faulty), "too few scenarios are compared");
    });
}

/// Hears what traced programs say, which is the rows that they use.
#[derive(Default)]
struct Listener(BTreeSet<usize>);

impl Watcher for Listener {
    const WATCHING: bool = true;

    fn note(&mut self, note: Note<'_>, _: &[i32]) {
        if let Note::Says { words, .. } = note {
            self.0.insert(words);
        }
    }
}

#[test]
fn the_quick_form_runs_every_row_of_the_language_in_a_fight() {
    with_room(|| {
        let mut unreached = all_rows();
        for seed in QUICK {
            let Ok([_, plan]) = &plans(&Writer::new(seed, true).scenario()) else { continue };
            let mut fight = Fight::new(plan, Random::new(plan, 1), Listener::default());
            for trial in 0..TRIALS {
                fight.dice.start_trial(trial);
                fight.trial();
            }
            for row in fight.watcher.0.iter().flat_map(|words| plan.symbols.sayings[*words].split(' ')) {
                unreached.remove(row);
            }
        }
        assert!(unreached.is_empty(), "never reached: {unreached:?}");
    });
}
