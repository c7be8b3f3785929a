//! `solve`, `worth`, `rate`, `run --precision` and `run --robust`, on fights of one round whose odds are plain.

use crate::support::{Desk, Outcome, Row, rows};

/// Any hit kills. The party hits on 8 rolls of 20, and the monster on 10.
const DUEL: &str = r#"
combat = { initiative = "party-first", max_rounds = 1 }
party = [{ name = "A", hp = 1, aac = 11, attack_bonus = 0, attacks = [{ damage = 1 }] }]
monsters = [{ name = "B", hp = 1, aac = 13, attack_bonus = 0, attacks = [{ damage = 1 }] }]
"#;
const KEEN: &str = r#"variant = [{ name = "plain" }, { name = "keen", party.A.attack_bonus = 2 }]"#;

/// Runs a command, whose words hold no spaces, beside `s.toml`.
pub fn ask(scenario: &str, command: &str) -> (Desk, Outcome) {
    let desk = Desk::new();
    desk.write("s.toml", scenario);
    let mut outcome = desk.hitdice(&command.split(' ').chain(["--out", "out"]).collect::<Vec<_>>());
    outcome.stdout = outcome.stdout.split_whitespace().collect::<Vec<_>>().join(" ");
    (desk, outcome)
}

pub fn answer(scenario: &str, command: &str, file: &str) -> (Vec<Row>, Outcome) {
    let (desk, outcome) = ask(scenario, command);
    assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
    (rows(&desk.path("out").join(file)), outcome)
}

pub fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap_or_else(|_| panic!("{column} in {row:?}"))
}

/// The interval is no wider than `width`, and the figure is no further than that width from the exact value.
pub fn assert_finds(row: &Row, column: &str, exact: f64, width: f64) {
    let own = number(row, &format!("{column}_high")) - number(row, &format!("{column}_low"));
    assert!(own <= width && (number(row, column) - exact).abs() <= own, "{column} is not {exact} in {row:?}");
}

pub fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "no `{words}` in {text}");
}

#[test]
fn precision_narrows_every_interval_and_gives_the_same_bytes_on_any_threads() {
    let run = |threads| {
        let command = format!("run s.toml --precision 0.008 --no-charts --threads {threads}");
        let (desk, outcome) = ask(&format!("{DUEL}{KEEN}"), &command);
        for row in rows(&desk.path("out/summary.csv")) {
            // A rate of a half needs (1.96 × 0.5 / 0.008)² = 15,006 fights.
            assert!(number(&row, "win_rate_high") - number(&row, "win_rate") <= 0.008);
            assert!((15_000.0..18_000.0).contains(&number(&row, "fights")));
        }
        (
            outcome.stdout,
            ["summary", "comparison"]
                .map(|name| std::fs::read(desk.path(&format!("out/{name}.csv"))).unwrap()),
        )
    };
    let one = run(1);
    assert!(one == run(2) && one == run(7));
}

#[test]
fn precision_warns_when_its_ceiling_binds() {
    let (rows, outcome) =
        answer(DUEL, "run s.toml --precision 0.001 --max-fights 2500 --no-charts", "summary.csv");
    assert_eq!(rows[0]["fights"], "2500");
    assert_says(&outcome.stderr, "raise --max-fights");
    assert_says(&outcome.stdout, "was not reached");
}

#[test]
fn the_nearest_of_fights_and_precision_decides_the_size_of_a_run() {
    let desk = Desk::new();
    desk.write("exact.toml", format!("precision = '2%'\nmax_fights = 2000{DUEL}"));
    desk.write("counted.toml", "extends = 'exact'\nfights = 70");
    desk.write("again.toml", "extends = 'counted'\nprecision = 0.02");
    // A rate of 0.4 needs 1.96² × 0.4 × 0.6 / 0.02² = 2,305 fights.
    let enough = 2_305..2_900;
    for (command, expected) in [
        ("exact.toml", 2000..2001),
        ("exact.toml --fights 60", 60..61),
        ("exact.toml --set fights=50", 50..51),
        ("exact.toml --max-fights 1500", 1500..1501),
        ("exact.toml --precision 0.02", enough.clone()),
        ("counted.toml", 70..71),
        ("counted.toml --set precision=2%", enough.clone()),
        ("again.toml", enough),
    ] {
        let run = |command: &str| {
            let words = command.split(' ').chain(["--no-charts", "--out", "out"]);
            assert_eq!(desk.hitdice(&words.collect::<Vec<_>>()).status, Some(0), "{command}");
            number(&rows(&desk.path("out/summary.csv"))[0], "fights") as u64
        };
        let fights = run(&format!("run {command}"));
        assert!(expected.contains(&fights), "{command}: {fights}");
        let saved: serde_json::Value = serde_json::from_str(&desk.read("out/results.json")).unwrap();
        let again = saved["command"].as_str().unwrap().replace(['\'', '"'], "");
        assert_eq!(run(again.strip_prefix("hitdice ").unwrap()), fights, "{again}");
    }
}

#[test]
fn a_size_that_makes_no_sense_is_refused_at_its_place() {
    for (keys, command, words) in [
        ("fights = 9\nprecision = 0.1", "check", ["s.toml:2", "not both"]),
        ("precision = 0", "check", ["s.toml:1", "above 0"]),
        ("precision = 'fine'", "check", ["s.toml:1", "\"0.5%\""]),
        ("precision = nan", "check", ["s.toml:1", "above 0"]),
        ("fights = 9\nmax_fights = 9", "check", ["s.toml:2", "there is none"]),
        ("", "run --max-fights 9", ["--max-fights", "there is none"]),
        ("", "gauntlet --set precision=0.1 --rules wear", ["no precision", "--fights"]),
    ] {
        let desk = Desk::new();
        desk.write("s.toml", format!("{keys}{DUEL}"));
        desk.refuse(&command.split(' ').chain(["s.toml"]).collect::<Vec<_>>(), &words);
    }
    let (_, outcome) = ask(&format!("precision = 0.5{DUEL}"), "run s.toml --no-charts");
    assert_says(&outcome.stderr, "±50.0 points");
}

#[test]
fn solve_gives_its_figures_the_fights_that_a_precision_takes() {
    let command = "solve s.toml --vary party.A.attack_bonus=-7..6";
    let (rows, _) = answer(&format!("precision = 0.02{DUEL}"), command, "curve.csv");
    // A rate of a half needs (1.96 × 0.5 / 0.02)² = 2,401 fights, and the first value far fewer.
    let most = rows.iter().map(|row| number(row, "fights")).fold(0.0, f64::max);
    assert!((2_401.0..3_000.0).contains(&most), "{most}");
}

#[test]
fn robust_tells_a_ranking_that_holds_from_one_that_turns_over() {
    let command = "run s.toml --robust --fights 10000 --no-charts";
    let (rows, outcome) = answer(&format!("{DUEL}{KEEN}"), command, "robust.csv");
    assert_says(&outcome.stdout, "holds under all 9 other settings");
    let second = rows.iter().find(|row| row["setting"] == "monsters-first initiative").unwrap();
    assert_finds(second, "win_rate", 0.5 * 0.4, 0.02);

    // Striking first, keen wins 0.5 to 0.4. When the monster always gets its blow, it wins 0.5 × 0.5 to 0.75 × 0.4.
    let rivals = KEEN.replace(r#""plain""#, r#""armoured", party.A.aac = 16"#);
    let (_, outcome) = answer(&format!("{DUEL}{rivals}"), command, "robust.csv");
    assert_says(
        &outcome.stdout,
        "keen is above armoured with the scenario's own settings, but below it with \
         simultaneous initiative, monsters-first initiative.",
    );
}

#[test]
fn robust_leaves_alone_a_setting_that_the_variants_are_about() {
    let variants =
        r#"variant = [{ name = "first" }, { name = "second", combat.initiative = "monsters-first" }]"#;
    let (rows, outcome) =
        answer(&format!("{DUEL}{variants}"), "run s.toml --robust --fights 500 --no-charts", "robust.csv");
    assert!(rows.iter().all(|row| !row["setting"].contains("initiative")));
    assert_says(&outcome.stdout, "Robustness to initiative was not tried");
}

#[test]
fn solve_finds_each_variants_break_even_at_each_point_of_the_sweep() {
    // The party wins (21 - AAC + bonus) / 20, which is 0.525 at an AAC of 10.5 + bonus.
    let scenario = format!("{DUEL}{KEEN}\nsweep = {{ 'monsters.B.aac' = [1, 2], 'monsters.B.hp' = [1, 2] }}");
    let command = "solve s.toml --vary monsters.B.aac=5..18 --target win_rate=52.5% --fights 20000";
    let (rows, outcome) = answer(&scenario, command, "solve.csv");
    assert_finds(&rows[0], "break_even", 10.5, 0.3);
    assert_finds(&rows[2], "break_even", 12.5, 0.3);
    assert_eq!([&rows[2]["variant"], &rows[2]["lower"], &rows[2]["upper"]], ["keen", "12", "13"]);
    assert_finds(&rows[2], "lower_figure", 0.55, 0.015);
    // One blow of 1 cannot take 2 hit points.
    assert_eq!(
        [&rows[1]["monsters.B.hp"], &rows[1]["verdict"], &rows[1]["break_even"]],
        ["2", "never crosses", ""]
    );
    assert_says(&outcome.stdout, "takes the place of the scenario's own sweep of monsters.B.aac");
}

#[test]
fn solve_gives_every_crossing_of_a_users_own_metric() {
    // The monster falls on 12 - 2|x| rolls of 20, which is 9 at x = ±1.5.
    let scenario = format!(
        "{DUEL}rules.peak = true
        define.peak = {{ about = '', params.x = 0, on_attack = 'to_hit += 4 - 2 * abs(x)' }}
        metrics.felled = 'not any(monsters)'"
    );
    let command = "solve s.toml --vary rules.peak.x=-4..4 --target felled=0.45 --fights 20000";
    let (rows, outcome) = answer(&scenario, command, "solve.csv");
    assert_eq!(rows.len(), 2);
    assert_finds(&rows[0], "break_even", -1.5, 0.15);
    assert_finds(&rows[1], "break_even", 1.5, 0.15);
    assert_says(&outcome.stdout, "more than once");
}

#[test]
fn worth_is_the_shift_that_matches_a_variant_and_is_never_extrapolated() {
    // Striking second, the party wins (10 + AC) / 20 × (8 + to-hit) / 20, and with a spare hit point 0.4.
    let variants = KEEN.replace("}]", r#"}, { name = "sure", party.A.attack_bonus = 12 }]"#);
    let command = "worth s.toml --set combat.initiative=monsters-first --fights 20000";
    let (rows, _) = answer(&format!("{DUEL}{variants}"), command, "worth.csv");
    assert_finds(&rows[0], "ac", 2.5, 0.6);
    assert_finds(&rows[0], "to_hit", 2.0, 0.05);
    assert_finds(&rows[0], "hp", 0.25, 0.1);
    assert_eq!(
        [&rows[1]["ac"], &rows[1]["ac_note"], &rows[1]["to_hit_note"]],
        ["", "beyond +10", "beyond +10"]
    );
}

/// Dummies that any hit fells. Whatever its level, a character hits one on `rolls` of 20.
const DUMMIES: &str = r#"
combat.max_rounds = 1
rules.flat = true
define.flat = { about = "", params.rolls = 4, on_attack_roll = "hit = attack.roll <= rolls" }
variant = [{ name = "hard" }, { name = "easy", rules.flat.rolls = 8 }]
[bestiary]
Dummy = { hd = 2, hp = 1, attacks = [], challenge = 3, unsimulated = "creaking" }
"Magic Dummy" = { kind = "Dummy", harmed_by = ["magic"], challenge = 5 }
"Wet Dummy" = { kind = "Dummy", harmed_by = ["fire"] }
"#;

#[test]
fn a_rating_is_the_harmonic_mean_of_interpolated_even_fights() {
    let (desk, outcome) = ask(DUMMIES, "rate --scenario s.toml --own --precision 2%");
    assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
    let ratings = rows(&desk.path("out/ratings.csv"));
    // Three fighters win 1 - 0.8³ = 0.488 and four win 0.5904. With 8 rolls, one wins 0.4 and two win 0.64.
    let (hard, easy) = (3.0 + 0.012 / 0.1024, 1.0 + 0.1 / 0.24);
    let mean_level = |first: u8| 12.0 / (first..=12).map(|level| 1.0 / f64::from(level)).sum::<f64>();
    assert_finds(&ratings[0], "ehd", hard * mean_level(1), 0.5);
    assert_finds(&ratings[3], "ehd", easy * mean_level(1), 0.25);
    assert_finds(&ratings[3], "change", easy / hard - 1.0, 0.03);
    // The sword is magical from level 4.
    assert_finds(&ratings[1], "ehd", hard * mean_level(4), 1.25);
    let levels = rows(&desk.path("out/levels.csv"));
    assert_eq!([&levels[14]["level"], &levels[14]["note"], &levels[15]["note"]], ["3", "unbeatable", ""]);
    assert_eq!([&ratings[2]["ehd"], &ratings[2]["note"]], ["", "unbeatable"]);
    assert_says(&outcome.stdout, "Dummy: creaking");
    for (chart, words) in [("changes", "that easy changes most"), ("challenge", "Magic Dummy")] {
        assert_says(&std::fs::read_to_string(desk.path(&format!("out/{chart}.svg"))).unwrap(), words);
    }
}

#[test]
fn a_classed_party_is_counted_by_its_characters() {
    // A party of two wins 1 - 0.8² = 0.36, and two such parties 0.5904.
    let command = "rate dummy --scenario s.toml --party fighter,fighter --precision 2% --no-charts";
    let (levels, _) = answer(DUMMIES, command, "levels.csv");
    assert_finds(&levels[0], "characters_per_monster", 2.0 * (1.0 + 0.14 / 0.2304), 0.4);
}

#[test]
fn ratings_are_the_same_on_any_threads_and_nearly_so_with_any_seed() {
    let rate = |flags: &str| answer("", &format!("rate orc ogre --no-charts {flags}"), "ratings.csv").0;
    let first = rate("--threads 1");
    assert_eq!(first, rate("--threads 3"));
    for (one, other) in first.iter().zip(rate("--seed 2")) {
        let moved = (number(one, "ehd") / number(&other, "ehd") - 1.0).abs();
        assert!(moved > 0.0 && moved < 0.03, "{one:?} {other:?}");
    }
}

#[test]
fn a_question_that_makes_no_sense_is_refused_with_its_cause() {
    for (command, cause) in [
        ("solve s.toml --vary party.A.hp=1.5..3", "with whole numbers"),
        ("solve s.toml --vary party.A.hp=3..1", "from a lower number"),
        ("solve s.toml --vary party.Z.hp=1..3", "named `Z`"),
        ("solve s.toml --vary party.A.hp=1..3 --set party.A.hp=2", "both set and varied"),
        ("solve s.toml --vary party.A.hp=1..3 --target win_rate=50", "between 0 and 1"),
        ("solve s.toml --vary party.A.hp=1..3 --target win_rat=0.5", "`win_rate`"),
        ("worth s.toml", "no variant to weigh"),
        ("rate ogrr", "`Ogre`"),
        ("rate ogre --rules hd-as-rd", "`hd-as-dr`"),
        ("rate ogre --set party.*.level=3", "the party's level"),
        ("run s.toml --precision 0", "above 0"),
    ] {
        let (_, outcome) = ask(DUEL, command);
        assert_eq!(outcome.status, Some(2), "{command}");
        assert_says(&outcome.stderr, cause);
    }
}

#[test]
fn a_rating_gives_the_warnings_of_rules() {
    let scenario = "rules.frail = true\ndefine.frail = { about = 'x', on_create = 'warn(\"is frail\")' }";
    let (_desk, outcome) = ask(scenario, "rate kobold --scenario s.toml --no-charts");
    assert!(outcome.stderr.contains("is frail"), "{}", outcome.stderr);
}
