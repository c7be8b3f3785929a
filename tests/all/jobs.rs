//! A run as a job: driven by hand, watched and stopped.

use std::sync::atomic::AtomicBool;

use hitdice::{Results, Scenario, Tallies};

use crate::support::Desk;

static NEVER: AtomicBool = AtomicBool::new(false);

fn scenario(fights: u64) -> Scenario {
    Scenario::open("wear-shows").unwrap().set("fights", fights).unwrap()
}

fn sheets(results: &Results) -> Vec<(String, Vec<u8>)> {
    let desk = Desk::new();
    results.save(desk.path("out")).unwrap();
    desk.files("out").into_iter().filter(|(name, _)| name.ends_with(".csv")).collect()
}

#[test]
fn stretches_done_out_of_order_here_or_by_another_copy_give_the_same_bytes() {
    let scenario = scenario(60);
    let (mut job, twin) = (scenario.prepare().unwrap().start(7), scenario.prepare().unwrap());
    let (mut out, mut done) = (Vec::new(), Vec::new());
    loop {
        out.extend(std::iter::from_fn(|| job.next_stretch()));
        let Some(last) = out.pop() else { break };
        let trials = last.trials().unwrap();
        done.push(trials.range.start);
        if done.len() % 2 == 0 {
            last.run(&NEVER);
        } else {
            let sent = serde_json::to_string(&twin.fight(trials, &NEVER).unwrap()).unwrap();
            last.give(Ok(serde_json::from_str::<Tallies>(&sent).unwrap()));
        }
    }
    assert!(done.len() >= 7 && !done.is_sorted(), "{done:?}");
    assert_eq!(job.progress(), (60, 60));
    let by_hand = sheets(&job.finish().unwrap());
    assert!(by_hand.len() >= 4 && by_hand == sheets(&scenario.run().unwrap()));
}

#[test]
fn the_results_so_far_and_those_of_a_stopped_job_are_its_first_fights() {
    let mut job = scenario(60).prepare().unwrap().start(7);
    let [first, _second, third] = [(); 3].map(|()| job.next_stretch().unwrap());
    let fights = first.trials().unwrap().range.end;
    third.run(&NEVER);
    job.next_stretch();
    assert!(job.so_far().is_none());
    first.run(&NEVER);
    job.next_stretch();
    let rounds =
        |results: Results| results.cells().map(|it| it.estimate("mean_rounds").unwrap()).collect::<Vec<_>>();
    let expected = rounds(scenario(fights).run().unwrap());
    assert_eq!(rounds(job.so_far().unwrap()), expected);
    assert_eq!(job.progress(), (fights, 60));
    assert_eq!(rounds(job.finish().unwrap()), expected);
}

#[test]
fn the_first_fault_is_the_same_however_the_trials_are_shared_out() {
    let desk = Desk::new();
    let rare = "rules.rare = true
        define.rare = { params = { odds = 300 }, on_round_start = 'self.hp += 0 / (1d(odds) - 1)' }
        sweep.'rules.rare.odds' = [3000, 100, 300]";
    desk.write("rare.toml", format!("{rare}\n{}", crate::support::DUEL));
    let [one, many] =
        ["1", "7"].map(|threads| desk.hitdice(&["run", "rare.toml", "--threads", threads]).stderr);
    assert!(one.contains("to see it happen") && one == many, "{one}\n{many}");
}

/// Left alone, each of these would take many minutes over its first fight or solution.
#[cfg(unix)]
#[test]
fn a_signal_stops_one_long_fight_series_rule_or_exact_solution() {
    let sides = |count| {
        format!(
            "party = [{{ name = 'A', hp = 9, count = {count}, attacks = [{{ damage = 1, count = 100 }}] }}]
         monsters = [{{ name = 'B', hp = 9, count = {count}, attacks = [] }}]\nrules.own = true\n"
        )
    };
    let drill = "combat = { drill = true, max_rounds = 100000 }\n";
    for (name, count, more, flag) in [
        ("INT", 5000, format!("{drill}define.own.about = 'Nothing.'"), "--quiet"),
        (
            "TERM",
            5000,
            "define.own.on_round_start = 'repeat 1000 { repeat 1000 { self.aac = d6 } }'".to_owned(),
            "--quiet",
        ),
        (
            "INT",
            500,
            "series = { outings = 100, downtime = 10000 }\ndefine.own.on_day = 'self.aac = d6'".to_owned(),
            "--quiet",
        ),
        (
            "TERM",
            1,
            format!(
                "{drill}define.own.on_round_start = 'if round > 0 {{ repeat 1000 {{ repeat 1000 {{ self.aac = round }} }} }}'"
            ),
            "--exact",
        ),
    ] {
        let desk = Desk::new();
        desk.write("long.toml", sides(count) + &more);
        let mut command = desk.command(&["run", "long.toml", "--out", "out", flag]);
        let child = command.stderr(std::process::Stdio::piped()).spawn().unwrap();
        desk.wait_for("out");
        crate::support::signal(name, child.id());
        let output = child.wait_with_output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(130) && said.contains("Interrupted before"), "{more}: {said}");
    }
}
