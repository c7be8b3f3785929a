//! Stat lines and sheets, through `import` and in scenarios.

use toml::{Table, Value};

use crate::support::{Desk, Outcome, rows};

const HERO: &str = "[[party]]\nname = 'Hero'\nhd = 3\nweapon = 'long sword'\n";
const SHEET: &str = "Name,HD,AC,Attacks,Damage,Special\n\
    Señor Newt,1-1,7,1,1d6,\n\"Wasp, Giant\",1/2,5,sting,1-4,\"poison, hums\"\n";

pub fn import(name: &str, contents: impl AsRef<[u8]>, flags: &[&str]) -> Outcome {
    let desk = Desk::new();
    desk.write(name, contents);
    desk.hitdice(&[&["import", name], flags].concat())
}

pub fn monsters(outcome: &Outcome) -> Vec<Value> {
    assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
    outcome.stdout.parse::<Table>().unwrap()["monsters"].as_array().unwrap().clone()
}

/// Each key of `expected` must be just so, and nothing is unsimulated unless it says so.
fn assert_has(monster: &Value, expected: &str) {
    let expected: Table = expected.replace(" | ", "\n").parse().unwrap();
    let mut monster = monster.clone();
    for attack in monster.get_mut("attacks").and_then(Value::as_array_mut).into_iter().flatten() {
        attack.as_table_mut().unwrap().remove("tags");
    }
    for key in expected.keys().map(String::as_str).chain(["unsimulated"]) {
        assert_eq!(monster.get(key), expected.get(key), "`{key}` in {monster}");
    }
}

fn assert_refused(outcome: &Outcome, cause: &str) {
    assert!(outcome.status == Some(2) && outcome.stderr.contains(cause), "{cause}: {}", outcome.stderr);
}

#[test]
fn lines_in_each_style_give_their_figures() {
    let lines = include_str!("../import/lines.txt");
    for group in lines.split("\n## ").skip(1) {
        let (system, cases) = group.split_once('\n').unwrap();
        let flags = if system == "any" { vec![] } else { vec!["--system", system] };
        let (expected, printed): (Vec<&str>, Vec<&str>) =
            cases.lines().filter(|line| !line.is_empty()).partition(|line| line.starts_with("=> "));
        let read = monsters(&import("lines.txt", printed.join("\n"), &flags));
        assert_eq!(read.len(), expected.len(), "{read:?}");
        read.iter().zip(expected).for_each(|(monster, expected)| assert_has(monster, &expected[3..]));
    }
}

#[test]
fn a_trait_that_is_read_in_part_names_what_is_not() {
    let traits = "- **Undead:** Never breathe. Immune to fire. Make no noise. \
        Leave wet footprints wherever they have walked in the last hour.";
    let read =
        monsters(&import("a.md", format!("## Piper\nAC 5 [14], HD 3, Att bite (1d6)\n\n{traits}"), &[]));
    let unread =
        "some details of Undead (Make no noise; Leave wet footprints wherever they have walked in...)";
    assert_has(&read[0], &format!("tags = ['undead'] | unsimulated = ['{unread}']"));
}

#[test]
fn a_rule_that_opens_the_trait_undead_is_read_or_reported() {
    for (text, expected) in [
        (
            "Regenerates 3 hp per round.",
            "special = { immune.to = ['sleep', 'charm', 'poison'], regeneration.amount = 3 }",
        ),
        ("Its touch paralyses.", "unsimulated = ['some details of Undead (Its touch paralyses)']"),
    ] {
        let block = format!("## Piper\nAC 5 [14], HD 3, Att bite (1d6)\n\n- **Undead:** {text}");
        assert_has(&monsters(&import("a.md", block, &[]))[0], expected);
    }
}

#[test]
fn what_cannot_be_read_is_refused_with_its_cause() {
    for (line, cause) in [
        ("HD 2; AC 7; Atk bite (1d6); Save 16", "ascending or descending"),
        ("AC 14, HD 2, #At 1 bite, Dam 1d6, Mv 30', Sv F2", "--system"),
        ("HD 1-2; AC 5[14]; Atk bite (1d6)", "range or a choice of Hit Dice"),
        ("HD 1; AC 4-6; #AT 1; D 1-6", "range or a choice of armour"),
        ("HD 3; AC 5; #AT 3; D 1-4/1-6", "2 damage rolls do not fit 3 attacks"),
        ("HD 3; AC 5; #AT 3/2; D 1-8", "not a fixed number of attacks"),
        ("HD 3; AC 5[14]; Atk 1d4 tentacles (1d6)", "not a fixed number of attacks"),
        ("HD 3; AC 5; THACO l7; #AT 1; D 1-8", "expected a whole number"),
        ("AC 5[14]; Atk bite (1d6)", "no Hit Dice or hit points"),
        ("AC 13, HP 9, ATK 1 club +2 (1d6), MV near, LV 2", "a game that hitdice does not read"),
        ("HD 3; AC 5[14]; Atk 3/2 sword (1d8)", "not a fixed number of attacks"),
        ("HD 3; AC 5[14]; Atk up to 4 bites (1d4)", "not a fixed number of attacks"),
        ("HD 3; AC 4 [5]; Atk bite (1d4)", "cannot be one armour class"),
        ("HD 3; AC 5; #AT 1; D 1W6", "expected damage"),
        ("HD 3; AC 5[14]; Atk bite (1d8). Cat: HD 2; AC 7[12]; Atk claw (1d2)", "given twice"),
        ("HD 3 to 5; AC 5[14]; Atk bite (1d6)", "range or a choice of Hit Dice"),
        ("HD 5000; AC 5[14]; Atk bite (1d6)", "expected Hit Dice"),
    ] {
        let outcome = import("one.txt", format!("# A comment.\n{line}"), &[]);
        assert_refused(&outcome, cause);
        assert!(outcome.stderr.contains("one.txt:2:") && outcome.stdout.is_empty(), "{}", outcome.stderr);
    }
}

#[test]
fn a_sheet_reads_the_same_however_it_was_saved() {
    let clean = import("a.csv", SHEET, &[]);
    assert_has(&monsters(&clean)[0], "name = 'Señor Newt' | hd = '1-1' | ac = 7");
    let tabs = "Name\tHit Dice\tArmour Class\t#AT\tDMG\tNotes\nSeñor Newt\t'1-1\t7.0\t1\t1D6\n\
        Wasp, Giant\t½\t5\tsting\t1–4\tpoison, hums\n";
    let saved: [(&str, Vec<u8>); 8] = [
        ("a.csv", format!("{SHEET}Total,,12,,,\n").into()),
        ("a.csv", SHEET.replace(",7,", ",7.00E+00,").replace("1/2", "1月2日").into()),
        ("a.csv", format!("\u{feff}My monsters,,\r\n\r\n{}", SHEET.replace('\n', "\r\n,,,,,\r\n")).into()),
        (
            "a.csv",
            format!("sep=;\n{}", tabs.replace('\t', ";"))
                .chars()
                .map(|c| if c == '–' { 0x96 } else { c as u8 })
                .collect(),
        ),
        ("a.txt", format!("\u{feff}{tabs}").encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("a.csv", SHEET.replace("1-1", "1-Jan").replace("1/2", "2026-01-02").into()),
        ("a.csv", SHEET.replace(",1", ", 1").replace(",\"", ", \"").into()),
        ("a.xlsx", include_bytes!("../import/dates.xlsx").into()),
    ];
    for (name, bytes) in saved {
        let outcome = import(name, &bytes, &[]);
        assert_eq!(outcome.stdout, clean.stdout, "{}", outcome.stderr);
    }
}

#[test]
fn a_damaged_sheet_is_refused_at_its_cell() {
    for (from, to, cause) in [
        ("1d6", "6-Jan", "turned this Damage into the date `6-Jan`"),
        ("1-1", "1-Feb", "turned this HD into the date"),
        ("1-1", "2/1/2026", "turned this HD into the date"),
        ("1-1", "1-Mar", "turned this HD into the date"),
        ("1-1", "2026-01-03", "turned this HD into the date"),
        ("1-1", "46023", "a.csv:2:12"),
        ("1-1", "#REF!", "spreadsheet error"),
        ("\"poison, hums\"", "poison, hums", "more cells than the header"),
        ("1d6,", "1d6,\"croaks", "never closed"),
        ("Damage", "Hit Dice", "hold the same thing"),
        (",5,", ",5-,", "expected an armour class"),
        (",5,", ",15,", "ascending or descending"),
    ] {
        assert_refused(&import("a.csv", SHEET.replacen(from, to, 1), &[]), cause);
    }
    // Its first row has a formula whose result is empty, and its second one with no result.
    let formulas = import("a.xlsx", include_bytes!("../import/formulas.xlsx"), &[]);
    assert_refused(&formulas, "a formula, and not its result");
    assert!(formulas.stdout.contains("Newt") && !formulas.stdout.contains("Toad"), "{}", formulas.stdout);
    assert_refused(&import("a.xlsx", &include_bytes!("../import/dates.xlsx")[..900], &[]), "save it again");
}

#[test]
fn a_column_of_counts_is_read_or_reported() {
    for (heading, cells, counts, warning) in [
        ("#", ["6", "2"], [Some(6), Some(2)], "read as a count"),
        ("#", ["1", "2"], [None, None], "the rows' numbers"),
        ("#", ["1d6", "2"], [None, None], "#: 1d6"),
        ("", ["6", "2"], [None, None], "not a count"),
        ("Number", ["1d6", "2"], [None, None], "number appearing"),
        ("Count", ["n/a", "2"], [None, Some(2)], "`n/a` is not a count"),
    ] {
        let [rats, hounds] = cells;
        let sheet = format!(
            "{heading},Name,HD,AC,Attacks\n{rats},Rat,1,7,bite (1d4)\n{hounds},Hound,2,5,bite (1d6)\n"
        );
        let outcome = import("a.csv", sheet, &[]);
        let read: Vec<_> =
            monsters(&outcome).iter().map(|it| it.get("count").and_then(Value::as_integer)).collect();
        assert!(read == counts && outcome.stderr.contains(warning), "{read:?} {}", outcome.stderr);
    }
}

#[test]
fn a_huge_number_is_kept_whole_or_refused() {
    let line = "Newt: HD 2+1 (9 hp); AC 5 [14]; Atk 2 claws (1d3+1) x2; THAC0 18; Save 16; Move 12; ML 7; XP 25; Special: drains 1 level";
    let ends = (1..line.len())
        .filter(|at| line.as_bytes()[at - 1].is_ascii_digit() && !line.as_bytes()[*at].is_ascii_digit());
    for at in ends {
        let line = format!("{}98765432109{}", &line[..at], &line[at..]);
        let outcome = import("a.txt", &line, &[]);
        assert!(outcome.stderr.contains("98765432109"), "{line}: {}", outcome.stdout);
    }
}

#[test]
fn hit_dice_come_back_from_a_date_that_keeps_their_order() {
    for (date, typed) in [("1.1.2026", "1-1"), ("1/2/2026", "1/2"), ("01-Feb", "1/2"), ("4-Jan", "1/4")] {
        let outcome = import("a.csv", SHEET.replace("1-1", date), &[]);
        assert_has(&monsters(&outcome)[0], &format!("hd = '{typed}'"));
        assert!(outcome.stderr.contains("into the date"), "{}", outcome.stderr);
    }
}

#[test]
fn a_quoted_cell_keeps_its_spaces() {
    let sheet = "Name,HD,AC,Attacks\n\"Newt, \"\"the Bold\"\"\", 1, 7, \"claw (1d4),\nbite (1d6)\"";
    let newt = &monsters(&import("a.csv", sheet, &[]))[0];
    assert_has(newt, "name = 'Newt, \"the Bold\"'");
    assert_eq!(newt["attacks"].as_array().unwrap().len(), 2);
}

#[test]
fn attacks_and_saves_may_each_have_several_columns() {
    let sheet = "Name,HD,AC,Attack 1,Damage 1,Attack 2,Damage 2,Death,Wands,Paralysis,Breath,Spells\n\
        Newt,2,5,2 claws,1d3,bite,2-7,8,9,10,13,12\n";
    assert_has(
        &monsters(&import("a.csv", sheet, &[]))[0],
        "attacks = [{ name = 'claw', damage = '1d3', count = 2 }, { name = 'bite', damage = '1d6+1' }] | \
         save = { death = 8, wands = 9, paralysis = 10, breath = 13, spells = 12 }",
    );
}

#[test]
fn a_bonus_to_hit_is_not_taken_for_a_number_of_attacks() {
    let sheet = "Name,HD,AC,Attack,Damage\nNewt,2,5,+2,1d6\nToad,6,5,6,1d6\n";
    assert_has(
        &monsters(&import("a.csv", sheet, &[]))[1],
        "attack_bonus = 6 | attacks = [{ name = 'attack', damage = '1d6' }]",
    );
    assert_refused(&import("a.csv", sheet.replace('+', ""), &[]), "a bonus to hit, or a number of attacks?");
}

#[test]
fn a_party_reads_as_character_sheets_spell_it_and_warns_of_gaps() {
    let sheet = "Name,Class,Level,Armour,Str,Damage\nUlla,F,3rd,Chain mail + shield,17,1d8+2\nPim,MU,,,,\n";
    let outcome = import("p.csv", sheet, &[]);
    assert_has(&monsters(&outcome)[0], "class = 'fighter' | level = 3 | armor = 'Chain' | shield = true");
    for warning in ["modifier for Strength is added", "has no level"] {
        assert!(outcome.stderr.contains(warning), "{}", outcome.stderr);
    }
}

#[test]
fn rate_takes_files_of_monsters_and_of_characters() {
    let desk = Desk::new();
    desk.write("mine.csv", "Name,HD,AC,Attacks\nTroll,2,13,club (1d8)\n");
    desk.write("party.csv", "Class,Count\nfighter,2\n");
    desk.write(
        "typed.toml",
        "bestiary.Newt = { hd = 2, aac = 13, attacks = [{ name = 'club', damage = '1d8', tags = ['blunt'] }] }",
    );
    let rating = |arguments: &[&str]| {
        let outcome = desk.hitdice(&[&["rate", "--precision", "5%", "--no-charts"], arguments].concat());
        assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
        let rated = rows(&desk.path("output/ratings/ratings.csv"));
        assert_eq!(rated.len(), 1);
        rated[0]["ehd"].parse::<f64>().unwrap()
    };
    let from_files = rating(&["mine.csv", "--system", "bfrpg", "--party", "party.csv"]);
    let typed = rating(&["--scenario", "typed.toml", "--own", "--party", "fighter,fighter"]);
    assert!((from_files / typed - 1.0).abs() < 0.15, "{from_files} against {typed}");
    desk.refuse(&["rate", "mine.csv"], &["ascending or descending", "mine.csv:2:"]);
    desk.refuse(&["rate", "mine.csv", "mine.csv", "--system", "bfrpg"], &["in an earlier file too"]);
    desk.refuse(&["rate", "orc", "--system", "bx"], &["none is named"]);
    desk.refuse(&["rate", "typed.toml"], &["--scenario typed.toml --own"]);
}

#[test]
fn arena_has_d6_hit_dice_and_its_own_specials() {
    let sheet = "Monster,Number,AC,MV,HD,Lair%,Treas,Atk,Dam,Align,Type,EHD,HDD,Env,Source,Special\n\
        Mire Hag,2d4,4,9,5+1,30,C,2,1d6+1,C,U,7,5,D,X,\"Poison (4), Regeneration (3), SilverToHit, Cackle\"\n\
        Mite,1,8,6,1/3,-,-,1,1,N,A,0,0.3,D,X,MagicToHit (2)\n";
    let read = monsters(&import("db.csv", sheet, &[]));
    assert_has(
        &read[0],
        "hd = '5d6+1' | ac = 4 | attack_bonus = 4 | harmed_by = ['silver', 'magic'] | unsimulated = ['Cackle'] | \
         special.regeneration.amount = 3 | attacks = [{ name = 'attack', damage = '1d6+1' }, \
         { name = 'attack 2', damage = '1d6+1', special.poison.save_bonus = 4 }]",
    );
    assert_has(&read[1], "hd = '1d2 hp' | harmed_by = ['magic+2']");
    assert_eq!(read[1].get("count"), None);
}

/// What `check` says of a scenario in a folder of its own, which also holds `files`.
fn check(scenario: &str, files: &[(&str, &str)], set: &[&str]) -> String {
    let desk = Desk::new();
    desk.write("game/s.toml", scenario);
    files.iter().for_each(|(name, text)| desk.write(&format!("game/{name}"), text));
    let outcome = desk.hitdice(&[&["check", "game/s.toml"], set].concat());
    assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
    outcome.stdout
}

#[test]
fn stats_give_the_keys_that_they_stand_for_and_yield_to_others() {
    let typed = "name = 'Bog Hound'\nhd = '4+4'\naac = 16\nsave = 12\nmove = 15\n\
        attacks = [{ name = 'bite', damage = '3d4', tags = ['piercing'] }]";
    let printed = "stats = \"Bog Hound: HD 4+4; AC 4-6; Atk bite (2d4); Save 12; Move 15\"\naac = 16";
    assert_eq!(
        check(
            &format!("{HERO}[[monsters]]\n{printed}"),
            &[],
            &["--set", "monsters.Bog Hound.attacks.bite.damage=3d4"]
        ),
        check(&format!("{HERO}[[monsters]]\n{typed}"), &[], &[]),
    );
}

#[test]
fn a_side_from_a_file_is_what_import_prints() {
    let party = "Character,Class,Level,HP,Weapon,Armour,Shield\nUlla,Fighter,3,17,spear,chain,no\n";
    let printed = import("p.csv", party, &["--party"]).stdout + &import("m.csv", SHEET, &[]).stdout;
    assert!(printed.contains("class = \"Fighter\"") && printed.contains("shield = false"), "{printed}");
    let files = [("p.csv", party), ("m.csv", SHEET)];
    assert_eq!(
        check("party = 'p.csv'\n[[variant]]\nname = 'base'\nmonsters = 'm.csv'", &files, &[]),
        check(&printed, &[], &[])
    );
}

#[test]
fn a_row_of_a_bestiary_owes_nothing_to_the_shipped_monster_of_its_name() {
    let scenario = format!("{HERO}[[monsters]]\nkind = 'troll'");
    let files = [("mine.csv", "Name,HD,AC,Attacks\nTroll,2,7,club (3d10)\n")];
    let mine = check(&format!("bestiary = 'mine.csv'\n{scenario}"), &files, &[]);
    assert!(check(&scenario, &[], &[]).contains("regeneration"));
    assert!(mine.contains("3d10") && !mine.contains("regeneration"), "{mine}");
}
