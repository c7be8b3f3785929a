//! `run --shard` and `merge`.

use crate::support::{DUEL, Desk};

/// A series with wear, spread over three files, so that every kind of tally and of input is in play.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("in/duel.toml", DUEL);
    desk.write("in/rules/grit.toml", "about = \"Hits harder.\"\non_damage = \"damage += 1\"\n");
    let study = "extends = \"duel\"\nseries.outings = 3\nrules = { grit = true, wear = true }
        sweep.\"party.Hero.hp\" = [8, 20]\n";
    desk.write("in/study.toml", study);
    desk
}

fn shard(desk: &Desk, part: &str, out: &str, more: &[&str]) {
    let outcome = desk.hitdice(&[&["run", "in/study.toml", "--shard", part, "--out", out], more].concat());
    assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
}

fn assert_refused(desk: &Desk, folders: &[&str], cause: &str) {
    let outcome = desk.hitdice(&[&["merge", "--out", "merged"], folders].concat());
    assert!(outcome.status == Some(2) && outcome.stderr.contains(cause), "{cause}: {}", outcome.stderr);
    assert!(!desk.path("merged").exists());
}

#[test]
fn shards_merge_in_any_order_to_the_bytes_of_a_single_run_without_the_scenario_s_files() {
    let (desk, settings) = (desk(), ["--seed", "7", "--set", "monsters.Orc.hd=2"]);
    let single = desk.hitdice(&[&["run", "in/study.toml", "--out", "single"], &settings[..]].concat());
    for (part, out) in [("1/3", "a"), ("2/3", "b"), ("3/3", "b")] {
        shard(&desk, part, out, &settings);
    }
    std::fs::remove_dir_all(desk.path("in")).unwrap();
    let merged = desk.hitdice(&["merge", "b", "a", "--out", "merged"]);
    assert_eq!(merged.stdout, single.stdout, "{}", merged.stderr);
    assert!(desk.files("merged") == desk.files("single"));
}

/// One blow, which kills on 8 rolls of 20, on 1, and on 1 again.
const BLOW: &str = "combat = { initiative = 'party-first', max_rounds = 1 }
    party = [{ name = 'A', hp = 1, attack_bonus = 0, attacks = [{ damage = 1 }] }]
    monsters = [{ name = 'B', hp = 1, attacks = [] }]
    sweep.'monsters.B.aac' = [13, 20, 21]\n";

#[test]
fn the_shards_of_a_precision_share_out_the_sizes_of_one_pilot() {
    for settings in [&["--no-charts"][..], &["--no-charts", "--precision", "0.005", "--max-fights", "15000"]]
    {
        let desk = Desk::new();
        desk.write("in/study.toml", format!("precision = '1%'\n{BLOW}"));
        let single = desk.hitdice(&[&["run", "in/study.toml", "--out", "single"], settings].concat());
        ["1/3", "2/3", "3/3"].iter().for_each(|part| shard(&desk, part, "shards", settings));
        let merged = desk.hitdice(&["merge", "shards", "--out", "merged"]);
        assert_eq!(merged.stdout, single.stdout, "{}", merged.stderr);
        assert!(desk.files("merged") == desk.files("single"));
        let cells = crate::support::rows(&desk.path("merged/summary.csv"));
        assert_ne!(cells[0]["fights"], cells[2]["fights"]);
    }
}

#[test]
fn merge_says_so_if_the_pilot_gave_too_few_fights() {
    // A prize that comes 1 time in 1,000 has a variance of 84, and takes 32,000 fights. Most pilots see none.
    let rare = "precision = 0.1\nreport.metric = 'prize'\nmetrics.prize = 'total(all_party, it.aac)'\nrules.luck = true
        define.luck.on_round_start = 'if self is party and d1000 == 1 { self.aac = 300 }'";
    let desk = Desk::new();
    desk.write("in/study.toml", format!("{BLOW}{rare}"));
    let falls_short = |seed: &str| {
        shard(&desk, "1/1", "shards", &["--no-charts", "--seed", seed]);
        let merged = desk.hitdice(&["merge", "shards", "--out", "merged"]);
        let first = &crate::support::rows(&desk.path("merged/summary.csv"))[0];
        let is_short =
            first["prize_high"].parse::<f64>().unwrap() - first["prize"].parse::<f64>().unwrap() > 0.1;
        assert_eq!(merged.stderr.contains("the pilot gave too few"), is_short, "{}", merged.stderr);
        is_short
    };
    assert!(["1", "2", "3", "4", "5", "6"].into_iter().any(falls_short));
}

#[test]
fn there_may_be_more_shards_than_fights() {
    let (desk, settings) = (desk(), ["--fights", "2", "--no-charts"]);
    desk.hitdice(&[&["run", "in/study.toml", "--out", "single"], &settings[..]].concat());
    ["1/3", "2/3", "3/3"].iter().for_each(|part| shard(&desk, part, "shards", &settings));
    desk.hitdice(&["merge", "shards", "--out", "merged"]);
    assert!(desk.files("merged") == desk.files("single"));
}

#[test]
fn merge_refuses_shards_that_are_missing_doubled_or_from_different_inputs() {
    let desk = desk();
    shard(&desk, "1/2", "one", &[]);
    shard(&desk, "2/2", "two", &[]);
    assert_refused(&desk, &["one"], "1 of the 2 shards is missing: 2/2");
    assert_refused(&desk, &["one", "in"], "in holds no finished shard");
    assert_refused(&desk, &["one", "two", "one"], "shard 1/2 is given twice");
    shard(&desk, "2/3", "third", &[]);
    assert_refused(&desk, &["one", "third"], "one is shard 1/2 and the other 2/3");
    shard(&desk, "2/2", "two", &["--seed", "2"]);
    assert_refused(&desk, &["one", "two"], "the other [seed=2]");
    desk.write("in/rules/grit.toml", desk.read("in/rules/grit.toml").replace("+= 1", "+= 2"));
    shard(&desk, "2/2", "two", &[]);
    assert_refused(&desk, &["one", "two"], "grit.toml is not the same in both");
}

#[test]
fn merge_refuses_a_shard_that_is_damaged_or_in_an_unknown_format() {
    let desk = desk();
    shard(&desk, "1/1", "one", &[]);
    let saved = desk.read("one/shard-1-of-1.json");
    let changes = [
        (saved.replacen("\"format\":2", "\"format\":3", 1), "it is in format 3"),
        (saved.replacen("\"format\":2", "\"format\":1", 1), "it is in format 1 of hitdice"),
        (saved.replacen("\"trials\":", "\"trials\":1", 1), "its checksum is wrong"),
        (saved[..saved.len() / 2].to_owned(), "it is damaged"),
    ];
    for (text, cause) in changes {
        desk.write("one/shard-1-of-1.json", text);
        assert_refused(&desk, &["one"], cause);
    }
}

#[test]
fn the_shards_of_another_build_merge_with_one_another_but_never_with_this_build_s() {
    let desk = desk();
    desk.hitdice(&["run", "in/study.toml", "--no-charts", "--out", "single"]);
    for (part, name) in [("1/2", "shard-1-of-2.json"), ("2/2", "shard-2-of-2.json")] {
        shard(&desk, part, &part[..1], &["--no-charts"]);
        let saved = desk.read(&format!("{}/{name}", &part[..1]));
        desk.write(
            &format!("other-{}/{name}", &part[..1]),
            saved.replacen("\"hitdice\":\"", "\"hitdice\":\"9", 1),
        );
    }
    assert_refused(&desk, &["1", "other-2"], "are from different builds of hitdice");
    let outcome = desk.hitdice(&["merge", "other-1", "other-2", "--out", "merged"]);
    assert!(outcome.stderr.contains("These fights were run by hitdice 9"), "{}", outcome.stderr);
    assert!(desk.files("merged") == desk.files("single"));
}

#[test]
fn a_shard_s_number_must_lie_within_their_count() {
    for part in ["0/2", "3/2", "1/0", "1", "a/b"] {
        let outcome = desk().hitdice(&["run", "in/study.toml", "--shard", part]);
        assert!(outcome.status == Some(2) && outcome.stderr.contains("I from 1 to N"), "{part}");
    }
}

#[cfg(unix)]
#[test]
fn merge_refuses_a_shard_that_was_interrupted() {
    let desk = desk();
    let arguments =
        ["run", "in/study.toml", "-q", "--fights", "1000000000", "--shard", "1/1", "--out", "one"];
    let child = desk.command(&arguments).stderr(std::process::Stdio::null()).spawn().unwrap();
    desk.wait_for("one/.hitdice-shard-1-of-1-lock");
    crate::support::signal("INT", child.id());
    assert_eq!(child.wait_with_output().unwrap().status.code(), Some(130));
    assert_refused(&desk, &["one"], "it is partial");
}

/// The first try of shard 2 is killed once it has taken its folder. It is given more fights, to be still at work.
#[cfg(unix)]
const WORKER: &str = r#"
run="hitdice run in/study.toml --shard $1/4 --out shards/$1"
if [ "$1" = 2 ] && [ ! -e killed ]; then
    $run --fights 1000000000 &
    until [ -e shards/2/.hitdice-shard-2-of-4-lock ] || ! kill -0 $!; do sleep 0.05; done
    kill -KILL $!
    wait $!
    echo $? > killed
    exit 137
fi
exec $run
"#;

#[cfg(unix)]
#[test]
fn under_gnu_parallel_a_killed_worker_is_retried_and_the_merge_is_a_single_run() {
    if crate::support::on_path(&["parallel"]).is_none() {
        return;
    }
    let desk = desk();
    desk.write("worker.sh", WORKER);
    let outcome = desk.shell(
        "HOME=$PWD parallel --jobs 2 --retries 2 sh worker.sh {} ::: 1 2 3 4 &&
        hitdice merge shards/* --out merged && hitdice run in/study.toml --out single",
    );
    assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
    assert_eq!(desk.read("killed"), "137\n");
    assert!(desk.files("merged") == desk.files("single"));
}
