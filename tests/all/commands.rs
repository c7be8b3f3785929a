//! The commands that run no fights.

use serde_json::Value;

use crate::support::{Desk, rows, toml_files};

#[test]
fn the_starter_scenario_runs_and_is_never_written_over() {
    let desk = Desk::new();
    desk.succeed(&["new", "mine"]);
    desk.succeed(&["run", "mine.toml", "--fights", "500", "--no-charts"]);
    assert!(rows(&desk.path("output/mine/summary.csv")).len() > 1);
    desk.write("mine.toml", "edited");
    desk.refuse(&["new", "mine.toml"], &["exists already"]);
    assert_eq!(desk.read("mine.toml"), "edited");
}

#[test]
fn lists_hold_what_is_shipped() {
    let desk = Desk::new();
    // The book has nine classes, and Pahvelorn two kinds of elf.
    for (what, count) in [("monsters", 156), ("classes", 9 + 2), ("studies", toml_files("scenarios").len())] {
        assert_eq!(desk.succeed(&["list", what]).lines().count(), count, "{what}");
    }
    for (what, name) in [("weapons", "dagger"), ("spells", "sleep"), ("RULES", "hd-as-dr")] {
        assert!(
            desk.succeed(&["list", what]).to_lowercase().lines().any(|line| line.starts_with(name)),
            "{what}"
        );
    }
}

#[test]
fn show_finds_a_name_in_any_order_and_lists_the_candidates_for_an_ambiguous_one() {
    let desk = Desk::new();
    assert_eq!(desk.succeed(&["show", "giant", "rat"]), desk.succeed(&["show", "Rat, Giant"]));
    desk.refuse(&["show", "centipede"], &["more than one", "Man Sized", "lethal"]);
    desk.refuse(&["show", "trol"], &["Troll"]);
}

#[test]
fn what_show_prints_fights_as_the_shipped_one_does() {
    let desk = Desk::new();
    let scenario =
        "party = [{ class = 'magic-user', level = 4, count = 3 }]\nmonsters = [{ kind = 'troll' }]\n";
    desk.write("plain/fight.toml", scenario);
    let troll = desk.succeed(&["show", "troll"]).replace("Troll", "Copy");
    desk.write(
        "copy/fight.toml",
        scenario.replace("kind = 'troll'", "kind = 'copy', name = 'Troll'") + &troll,
    );
    desk.write("copy/rules/regeneration.toml", desk.succeed(&["show", "regeneration"]));
    desk.write("copy/rules/web.toml", desk.succeed(&["show", "web"]));
    let [plain, copy] = ["plain", "copy"].map(|folder| {
        desk.succeed(&[
            "run",
            &format!("{folder}/fight.toml"),
            "--fights",
            "300",
            "--no-charts",
            "--out",
            "out",
        ]);
        desk.read("out/summary.csv")
    });
    assert_eq!(plain, copy);
}

#[test]
fn every_command_s_help_has_an_example_and_no_colour_if_none_is_wanted() {
    let desk = Desk::new();
    let help = desk.hitdice(&["--help"]).stdout;
    let listed = help.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    let commands: Vec<_> = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next()).collect();
    assert!(commands.contains(&"run") && commands.contains(&"schema"));
    for command in commands.into_iter().filter(|command| !["", "help"].contains(command)) {
        let output =
            desk.command(&[command, "--help"]).env("CLICOLOR_FORCE", "1").env("NO_COLOR", "1").output();
        let help = String::from_utf8(output.unwrap().stdout).unwrap();
        assert!(help.contains("Example") && !help.contains('\u{1b}'), "{help}");
    }
}

#[cfg(unix)]
#[test]
fn bash_completes_a_flag() {
    let script = "source <(hitdice completions bash); COMP_WORDS=(hitdice run --prec); COMP_CWORD=2; \
                  _hitdice hitdice --prec run; echo ${COMPREPLY[@]}";
    if crate::support::on_path(&["bash"]).is_some() {
        assert_eq!(Desk::new().shell(&format!("bash -c '{script}'")).stdout.trim(), "--precision");
    }
}

/// The first key of `value` that `schema` has no place for.
fn stray(value: &toml::Value, schema: &Value, root: &Value) -> Option<String> {
    let schema = schema["$ref"].as_str().map_or(schema, |pointer| root.pointer(&pointer[1..]).unwrap());
    match value {
        toml::Value::Array(list) => {
            let items = schema["items"].get("then").unwrap_or(&schema["items"]);
            list.iter().find_map(|item| stray(item, items, root))
        }
        toml::Value::Table(table) => table.iter().find_map(|(key, value)| {
            let inner = schema["properties"].get(key).unwrap_or(&schema["additionalProperties"]);
            if *inner == Value::Bool(false) { Some(key.clone()) } else { stray(value, inner, root) }
        }),
        _ => None,
    }
}

#[test]
fn the_schemas_have_a_place_for_every_shipped_key_and_none_for_a_misspelt_one() {
    let desk = Desk::new();
    for (arguments, folder, misspelt) in [
        (&["schema"][..], "scenarios", "[[party]]\nweapen = 'club'"),
        (&["schema", "--rule"], "rules", "weapen = 'club'"),
    ] {
        let schema: Value = serde_json::from_str(&desk.succeed(arguments)).unwrap();
        let stray = |text: &str| stray(&toml::Value::Table(text.parse().unwrap()), &schema, &schema);
        for path in toml_files(folder) {
            assert_eq!(stray(&std::fs::read_to_string(&path).unwrap()), None, "{}", path.display());
        }
        assert_eq!(stray(misspelt).as_deref(), Some("weapen"));
    }
}
