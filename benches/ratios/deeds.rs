//! The time that one attack or action takes, in the library.

use hitdice::Scenario;

use crate::runs::seconds;
use crate::support::{check, known, win_rate};

fn extending(scenario: &str, more: &str) -> Scenario {
    Scenario::from_toml("bench", &format!("extends = '{scenario}'\n{more}")).unwrap()
}

/// Seconds for each attack or action. A shorter run, on other dice and with a rule that counts, gives their number.
fn time_a_deed(scenario: &str, more: &str, fights: u64) -> f64 {
    const COUNTING: &str = "
        rules.counting = true
        metrics.deeds = 'total(all_party, it.deeds) + total(all_monsters, it.deeds)'
        [define.counting]
        about = 'Counts attacks and actions.'
        counters.deeds = {}
        on_attack_end = 'self.deeds += 1'
        on_action = 'self.deeds += 1'";
    let counting = extending(scenario, &format!("seed = 2\nfights = {}\n{more}{COUNTING}", fights / 10));
    let counted = counting.run().unwrap();
    let deeds: f64 = counted.cells().map(|cell| cell.estimate("deeds").unwrap().value).sum();
    let wins = counted.cells().next().unwrap().estimate("win_rate").unwrap().value;
    seconds(|| check(win_rate(&extending(scenario, more), fights), wins, fights / 10)) / deeds / fights as f64
}

pub fn per_deed(scenario: &str, fights: u64) -> f64 {
    time_a_deed(scenario, "", fights) / time_a_deed(&known("skirmish"), "", 2_000_000)
}

pub fn crowd(size: u64) -> f64 {
    // The orcs are made a match for the veterans, so that the win rate tells something.
    let sides =
        format!("party.Veteran.count = {size}\nmonsters.Orc = {{ count = {size}, hp = '2d8', aac = 15 }}\n");
    time_a_deed(&known("skirmish"), &sides, 4_000_000 / size)
}

pub fn copied_rule() -> f64 {
    const FIGHTS: u64 = 1_000_000;
    let text = std::fs::read_to_string("rules/wear.toml").unwrap();
    let copy = format!("rules = {{ wear = false, my-wear = true }}\n[define.my-wear]\n{text}");
    let mut wins = Vec::new();
    let [copied, shipped] = [copy.as_str(), ""]
        .map(|more| seconds(|| wins.push(win_rate(&extending(&known("skirmish-rules"), more), FIGHTS))));
    check(wins[0], wins[1], FIGHTS);
    copied / shipped
}
