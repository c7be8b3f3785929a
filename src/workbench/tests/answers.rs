use serde_json::{Value, json};

use super::{Workbench, call, each, study};
use crate::workbench::bytes::NamedBytes;

/// One blow each way, and any hit kills. The party strikes first, and hits AAC 13 on 8 of 20 rolls.
const DUEL: &str = r#"
combat = { initiative = "party-first", max_rounds = 1 }
party = [{ name = "A", hp = 1, attack_bonus = 0, attacks = [{ damage = 1 }] }]
monsters = [{ name = "B", hp = 1, aac = 13, attacks = [{ damage = 1 }] }]
"#;

/// A lead, after a hand has fought at most `stretches` for it, out of order.
fn driven(text: &str, question: Value, stretches: usize) -> Result<Workbench, String> {
    let (mut lead, mut hand) = (Workbench::default(), Workbench::default());
    for bench in [&mut lead, &mut hand] {
        bench.try_to("open", json!({ "files": study(text) }))?;
    }
    lead.try_to("ask", json!({ "question": question, "hands": 2 }))?;
    let (mut waiting, mut fought) = (Vec::new(), Value::Null);
    for turn in 0..=stretches {
        let headway = lead.try_to("advance", json!({ "fought": fought }))?;
        waiting.extend_from_slice(each(&headway["orders"]));
        if headway["is_over"] == true {
            break;
        }
        assert!(question["ask"] != "run" || !waiting.is_empty(), "the lead keeps a run's work to itself");
        if turn % 2 == 0 {
            waiting.reverse();
        }
        fought = waiting
            .pop()
            .map_or(Ok(Value::Null), |orders| hand.try_to("fight", json!({ "orders": orders })))?;
    }
    Ok(lead)
}

fn results(lead: &mut Workbench) -> Value {
    lead.try_to("view", json!({ "narrow": false })).unwrap();
    serde_json::from_str(lead.try_to("pin", json!({})).unwrap().as_str().unwrap()).unwrap()
}

#[test]
fn a_run_that_is_stopped_is_the_whole_of_a_shorter_one() {
    let mut lead = driven(&format!("fights = 1_000_000\n{DUEL}"), json!({ "ask": "run" }), 8).unwrap();
    lead.try_to("stop", json!({})).unwrap();
    let stopped = results(&mut lead);
    let fights = stopped["fights"].as_u64().unwrap();
    assert!((1..1_000_000).contains(&fights));
    let whole =
        crate::Scenario::from_toml("study", DUEL).unwrap().set("fights", fights).unwrap().run().unwrap();
    let whole: Value = serde_json::from_slice(&crate::report::results_json(&whole).unwrap().bytes).unwrap();
    assert_eq!(stopped["cells"], whole["cells"]);
    assert_eq!(stopped["command"], format!("hitdice run study.toml --fights {fights}"));
}

/// The party hits on 8 rolls of 20, then on 1, and then on 1 again.
const STEPS: &str = "sweep.'monsters.B.aac' = [13, 20, 21]";

#[test]
fn a_run_with_no_number_gives_each_sweep_point_what_it_needs() {
    let found =
        results(&mut driven(&format!("{DUEL}{STEPS}"), json!({ "ask": "run" }), usize::MAX - 1).unwrap());
    let fights = |cell: usize| found["cells"][cell]["fights"].as_u64().unwrap();
    // Half a point takes 1.96² × 0.4 × 0.6 / 0.005² = 36,879 fights at a rate of 0.4, and 7,299 at 0.05.
    assert!((36_879..45_000).contains(&fights(0)) && fights(2) < 15_000, "{} and {}", fights(0), fights(2));
}

#[test]
fn wherever_a_run_stops_its_study_downloads_as_one_that_gives_the_same_figures() {
    for size in ["", "precision = '0.6%'\nmax_fights = 24_000", "fights = 9_000"] {
        let mut sizes = std::collections::BTreeSet::new();
        for stretches in [2, 5, 8, 10, 11, 12, 13, 14, 1_000] {
            let mut lead =
                driven(&format!("{size}{DUEL}{STEPS}"), json!({ "ask": "run" }), stretches).unwrap();
            if lead.try_to("stop", json!({})).is_err() {
                continue;
            }
            let ours = results(&mut lead);
            let file = lead.try_to("download", json!({ "what": "study" })).unwrap();
            let text = serde_json::from_value::<NamedBytes>(file).unwrap().bytes().unwrap();
            let study = crate::Scenario::from_toml("study", str::from_utf8(&text).unwrap()).unwrap();
            let theirs = crate::report::results_json(&study.run().unwrap()).unwrap();
            let theirs: Value = serde_json::from_slice(&theirs.bytes).unwrap();
            for part in ["cells", "comparisons"] {
                assert!(ours[part].is_array() && ours[part] == theirs[part], "{size}, after {stretches}");
            }
            sizes.insert([0, 2].map(|cell| ours["cells"][cell]["fights"].as_u64()));
        }
        let unlike = sizes.iter().filter(|[first, last]| first != last).count();
        assert!(size.starts_with("fights") || unlike > 1, "{size}: {sizes:?}");
    }
}

#[test]
fn a_rule_that_goes_wrong_on_a_hand_is_told_by_the_lead() {
    let text = format!("{DUEL}rules.x = true\ndefine.x.on_attack = 'to_hit += 1 / (d2 - 1)'");
    let said = driven(&text, json!({ "ask": "run" }), 100).err().unwrap();
    assert!(said.contains("zero"), "{said}");
}

#[test]
fn an_exact_answer_is_set_against_a_pinned_one() {
    let pinned = results(&mut driven(DUEL, json!({ "ask": "exact" }), 100).unwrap()).to_string();
    let mut lead = driven(&DUEL.replace("bonus = 0", "bonus = 3"), json!({ "ask": "exact" }), 100).unwrap();
    let view = lead.try_to("view", json!({ "narrow": true, "pinned": pinned })).unwrap();
    let verdict = view["against_pin"][0]["text"].as_str().unwrap();
    assert!(verdict.starts_with("The win rate rose from 40.0") && verdict.contains("to 55.0"), "{verdict}");
}

#[test]
fn an_enormous_study_says_so() {
    let opened = call("open", json!({ "files": study(&format!("fights = 1_000_000_000\n{DUEL}")) }));
    assert!(opened["enormous"].as_str().unwrap().contains("1,000,000,000 fights"));
}

#[test]
fn a_monster_is_rated_as_the_study_has_it() {
    let rating = |changes: &str| {
        let text =
            format!("party = [{{ class = 'thief' }}]\nmonsters = [{{ name = 'Orc', count = 9, {changes} }}]");
        let mut lead = driven(&text, json!({ "ask": "rate", "monsters": ["orc"] }), 100).unwrap();
        let view = lead.try_to("view", json!({ "narrow": false })).unwrap();
        assert_eq!(view["warnings"], json!([]));
        each(&view["sections"][0]["blocks"]).iter().find(|it| it["is"] == "table").unwrap()["rows"][0].clone()
    };
    let [shipped, changed, own] =
        ["kind = 'orc'", "kind = 'orc', hp = 30", "hp = 30, attacks = [{ damage = 9 }]"].map(rating);
    assert!(shipped != changed && changed != own && own != shipped);
}
