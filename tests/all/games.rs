//! Choosing a game, and writing one.

use std::collections::BTreeSet;

use hitdice::Scenario;

use crate::support::{Desk, rows, toml_files};

const ORC: &str = "monsters = [{ name = 'Brute', hd = 1, attacks = [{ damage = '1d6' }] }]\n";

#[test]
fn the_game_in_the_manual_can_be_played_listed_and_shown() {
    let page = std::fs::read_to_string("docs/games.md").unwrap().replace("\r\n", "\n");
    let desk = Desk::new();
    desk.write(
        "games/barrow/game.toml",
        page.split("```toml\n").nth(1).unwrap().split("```").next().unwrap(),
    );
    let sides = "party = [{ class = 'magic-user', level = 3 }]\nmonsters = [{ kind = 'barrow hound' }]";
    desk.write("s.toml", format!("game = 'barrow'\n{sides}"));
    let told = desk.succeed(&["check", "s.toml"]);
    // The die is its own, and the saves and the hound's attack bonus are those of B/X.
    for words in ["The Barrow Marches;", "; morale", "splintering-shields", "hp 3d6", "death 13", "attack +2"]
    {
        assert!(told.contains(words), "{words}: {told}");
    }
    desk.refuse(&["check", "s.toml", "--set", "party.*.level=6"], &["1 to 5"]);
    assert!(desk.succeed(&["list", "monsters", "--game", "barrow"]).contains("barrow hound"));
    assert!(desk.succeed(&["show", "magic-user", "--game", "barrow"]).contains("max_level = 5"));

    // A shard carries the game with it.
    desk.succeed(&["run", "s.toml", "--fights", "100", "--no-charts", "--shard", "1/1", "--out", "part"]);
    std::fs::remove_dir_all(desk.path("games")).unwrap();
    desk.succeed(&["merge", "part", "--no-charts", "--out", "whole"]);
    assert_eq!(rows(&desk.path("whole/summary.csv"))[0]["fights"], "100");
}

#[test]
fn a_game_can_be_split_into_files_and_extend_its_namesake() {
    let desk = Desk::new();
    desk.write("in/games/bx/game.toml", "extends = 'bx'\nhit_die = 6\nrules.luck = true");
    desk.write("in/games/bx/weapons.toml", "sword.damage = '2d4'");
    // The tag is one of a monster who is not in the fight.
    desk.write("in/games/bx/bestiary.toml", "cat = { tags = ['unlucky-beast'], attacks = [] }");
    desk.write(
        "in/games/bx/rules/luck.toml",
        "about = 'Lucky.'\non_attack = 'if self is not unlucky-beast { to_hit += 1 }'",
    );
    desk.write("in/s.toml", format!("game = 'bx'\nparty = [{{ class = 'dwarf' }}]\n{ORC}"));
    let told = desk.succeed(&["check", "in/s.toml"]);
    for words in ["sword (2d4, slashing", "HD 1, hp 1d6", "luck: Lucky."] {
        assert!(told.contains(words), "{words}: {told}");
    }
}

#[test]
fn armour_class_descends_from_the_game_s_own_number() {
    let desk = Desk::new();
    desk.write("games/mine/game.toml", "extends = 'bx'\ndescending_from = 20");
    let party = "party = [{ name = 'Hero', hp = 99, ac = 5, attacks = [] }]";
    let rule = "rules.peek = true\ndefine.peek.on_attack = 'to_hit += defender.ac'";
    desk.write("s.toml", format!("game = 'mine'\ncombat.max_rounds = 1\n{party}\n{ORC}{rule}"));
    let told = desk.succeed(&["check", "s.toml"]);
    assert!(told.contains("hp 99, AC 5 [15]"), "{told}");
    let told = desk.succeed(&["replay", "s.toml"]);
    assert!(told.contains("against AC 5 [15]") && told.contains("[peek] +5 to hit"), "{told}");
}

#[test]
fn a_fault_in_a_game_is_told_with_its_place() {
    let faults: [(&str, &str, &[&str]); 8] = [
        ("game.toml", "extends = 'mine'", &["`mine` extends itself"]),
        ("game.toml", "extends = 'b/x'", &["unknown game `b/x`", "`bx`"]),
        ("game.toml", "title = 'Bare'", &["has no `descending_from`", "extends ="]),
        ("game.toml", "extends = 'bx'\nhit_dice = 6", &["game.toml:2", "did you mean `hit_die`"]),
        ("game.toml", "extends = 'bx'\nsave = []", &["this list is empty"]),
        ("monsters.toml", "", &["monsters.toml is not one of a game's files", "`bestiary`"]),
        ("bestiary.toml.txt", "", &["a name that ends in .toml"]),
        ("bestiary.toml", "unused.hdd = 3", &["bestiary.toml:1", "did you mean `hd`"]),
    ];
    for (file, text, words) in faults {
        let desk = Desk::new();
        desk.write("games/mine/game.toml", "extends = 'bx'");
        desk.write(&format!("games/mine/{file}"), text);
        desk.write("s.toml", format!("game = 'mine'\nparty = [{{ class = 'dwarf' }}]\n{ORC}"));
        desk.refuse(&["check", "s.toml"], words);
    }
}

#[test]
fn commands_take_a_game() {
    let desk = Desk::new();
    assert!(desk.succeed(&["list", "games"]).contains("B/X"));
    assert_eq!(desk.succeed(&["list", "classes", "--game", "bx"]).lines().count(), 7);
    assert!(desk.succeed(&["show", "sleep", "--game", "bx"]).contains("2d8 Hit Dice"));
    desk.refuse(&["show", "paladin", "--game", "bx"], &["`bx` lacks it; it is in `swords-wizardry`"]);
    assert!(!desk.hitdice(&["show", "lich", "--game", "bx"]).stderr.contains("Lion"));
    desk.refuse(&["show", "bastard sword", "--game", "bx"], &["`bx` has", "`sword`"]);
    assert!(desk.succeed(&["list", "spells", "--game", "cairn"]).contains("has none"));
    // B/X prints no challenge levels.
    assert!(!desk.succeed(&["list", "monsters", "--game", "bx"]).contains("CL "));
    desk.refuse(&["new", "s", "--game", "odd"], &["unknown game `odd`"]);
    desk.succeed(&["new", "s", "--game", "bx"]);
    assert!(desk.read("s.toml").contains("game = \"bx\""));
    desk.write("m.toml", "bestiary.Brute = { hd = 1, attacks = [{ damage = '1d6' }] }");
    let rate = [
        "rate",
        "--scenario",
        "m.toml",
        "--own",
        "--game",
        "bx",
        "--party",
        "halfling",
        "--precision",
        "20%",
        "--no-charts",
    ];
    assert!(desk.succeed(&rate).contains("B/X"));
}

/// Each game, with sides that give its rules something to work on.
const GAMES: [(&str, &str); 3] = [
    (
        "swords-wizardry",
        "party = [{ class = 'fighter', level = 3 }, { class = 'cleric', level = 3 }, { class = 'magic-user', level = 3 }]",
    ),
    (
        "bx",
        "party = [{ class = 'dwarf', level = 3 }, { class = 'cleric', level = 3 }, { class = 'elf', level = 3, abilities = '3d6', potions = ['web'] }]",
    ),
    (
        "cairn",
        "party = [{ class = 'fighter' }, { class = 'ranger', rank = 'back' }, { class = 'adventurer', count = 3, shield = true }]",
    ),
];

#[test]
fn every_house_rule_runs_under_every_game_or_is_refused_with_the_reason() {
    let desk = Desk::new();
    let games = desk.succeed(&["list", "games"]);
    assert!(games.lines().map(|line| line.split(' ').next().unwrap()).eq(GAMES.map(|(game, _)| game)));
    for (game, party) in GAMES {
        let (levels, brute) = match game {
            "cairn" => (false, "hp = 5"),
            _ => (true, "hd = 2, xp = 9000"),
        };
        let scenario = format!(
            "game = '{game}'\nfights = 3\ncombat = {{ morale = true, surprise = true, missile_rounds = 1 }}\n\
             series = {{ outings = 2, gain_levels = {levels} }}\n{party}\n\
             monsters = [{{ name = 'Brute', count = 6, {brute}, tags = ['undead'], attacks = [{{ damage = 4, poison = true }}] }}]"
        );
        let listed = ["rules", "abilities"].map(|of| desk.succeed(&["list", of, "--game", game]));
        let [own, abilities] =
            listed.each_ref().map(|list| list.lines().map(|line| line.split(' ').next().unwrap().to_owned()));
        let shipped =
            toml_files("rules").into_iter().map(|path| path.file_stem().unwrap().display().to_string());
        let fitting: BTreeSet<_> = own.clone().chain(abilities).collect();
        for name in shipped.chain(own).collect::<BTreeSet<_>>() {
            let scenario = Scenario::from_toml("s", &scenario).unwrap().threads(1);
            let ran = scenario.set(&format!("rules.{name}"), true).unwrap().run();
            match (ran.map(drop).map_err(|error| error.to_string()), fitting.contains(&name)) {
                (Ok(()), true) => {}
                (Err(why), false)
                    if why.contains(&format!("`{name}` does not fit")) && why.contains("help: ") => {}
                (ran, _) => panic!("{name} under {game}: {ran:?}"),
            }
        }
    }
}

#[test]
fn check_tells_only_the_rules_in_which_a_variant_differs() {
    let desk = Desk::new();
    let variants =
        "variant = [{ name = 'a' }, { name = 'b', rules = { save-at-zero = true, slow-weapons = false } }]";
    desk.write(
        "s.toml",
        format!("game = 'bx'\nparty = [{{ class = 'elf' }}]\nmonsters = [{{ kind = 'orc' }}]\n{variants}"),
    );
    let told = desk.succeed(&["check", "s.toml"]);
    let (baseline, variant) = told.split_once("where it differs").unwrap();
    assert!(baseline.contains("natural-20-hits") && !variant.contains("natural-20-hits"), "{told}");
    assert!(variant.contains("save-at-zero") && variant.contains("not in force: slow-weapons."), "{told}");
}
