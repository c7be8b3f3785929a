//! The parties that ratings are measured against, at each level.

use super::{LEVELS, Rate};
use crate::input::{Error, KeyValue, Result};
use crate::load::{CellSetup, Combatant, Documents, Listed, Mechanic, PARTY, Shelf, Study};
use crate::parallel;
use crate::question::arena::{Arena, is_single, leaves_the_fights};
use crate::question::argument;
use crate::question::staging::{self, PARTY_SIZE};

const LEVELS_FOR_A_PLUS: usize = 4;

pub(super) fn arena(mut documents: Documents, asked: &mut Rate) -> Result<(Arena, Vec<String>)> {
    let warnings = set_aside(&mut documents, &asked.rules)?;
    let typed: Vec<_> = asked.monsters.iter().map(|name| argument("MONSTER", name)).collect();
    let monsters = documents.monsters(&typed, asked.own)?;
    if monsters.is_empty() {
        return Err(Error::at(
            &documents.place,
            "this scenario has no [bestiary] entries of its own to rate",
        ));
    }
    if asked.party.len() > PARTY_SIZE {
        return Err(Error::input(format!("--party takes at most {PARTY_SIZE} classes")));
    }
    staging::lay_monsters(&mut documents, &monsters);
    // A game with no levels has no fighter to set against each, so its first class stands for a character.
    let game = documents.own_game()?;
    let top = if game.has(Mechanic::Levels) { LEVELS } else { 1 };
    if top == 1 && asked.party.is_empty() {
        asked.party.extend(game.names(Shelf::Classes).next().map(str::to_owned));
    }
    let levels = parallel::map(1..top + 1, |level| at_level(&documents, &asked.party, level));
    let levels = levels.into_iter().collect::<Result<Vec<_>>>()?;
    for (level, study) in (1..).zip(&levels) {
        check(study, level, &monsters, asked.party.len().max(1))?;
    }
    let arena = Arena::new(monsters, levels)?;
    let warnings = arena.warnings(&warnings)?;
    Ok((arena, warnings))
}

/// Takes out what a rating has no use for, with a warning for each, and adds the rule sets of `--rules`.
fn set_aside(documents: &mut Documents, rules: &[String]) -> Result<Vec<Error>> {
    let mut warnings = Vec::new();
    let taken: Vec<_> = ["party"].iter().chain(&staging::FIGHT_KEYS).map(|key| documents.take(key)).collect();
    let unused: Vec<&KeyValue> = taken.iter().filter_map(|entries| entries.last()).collect();
    if let Some(first) = unused.first() {
        let keys = crate::input::names::quoted(unused.iter().map(|entry| &entry.key));
        let warning =
            first.error(format!("`rate` sets up its own fights, and does not use the scenario's {keys}"));
        warnings.push(
            warning.help("it uses the rules, the variants, [combat] and entries such as [bestiary.NAME]"),
        );
    }
    let mut variants = documents.take_variants()?;
    for variant in &mut variants {
        let name = variant.get("name").map(ToString::to_string).unwrap_or_default();
        for lost in staging::drop_overrides(variant, &["party", "monsters"], "rules only") {
            let warning = lost.error(format!("the variant `{name}` is rated without this override"));
            warnings.push(warning.help("only `party.*` and `monsters.*` reach those who fight for a rating"));
        }
    }
    variants.extend(rules.iter().map(|list| staging::rule_set(list)));
    documents.lay_variants(variants);
    Ok(warnings)
}

fn at_level(documents: &Documents, classes: &[String], level: usize) -> Result<Study> {
    let (mut documents, plus) = (documents.clone(), level / LEVELS_FOR_A_PLUS);
    if classes.is_empty() {
        let fighter = format!(
            "[[party]]\nname = 'Fighter'\nclass = 'fighter'\nlevel = {level}\narmor = 'chain'\nshield = true\n\
             weapon = [{{ kind = 'long sword', plus = {plus} }}, 'silver dagger']"
        );
        documents.lay("the reference fighter", &fighter)?;
    } else {
        let game = documents.own_game()?;
        documents.lay_list("party", staging::members(&game, "--party", classes, level));
        let plain = Study::new(&documents)?;
        if plus == 0 || plain.cells[0].sides[PARTY].iter().all(|member| member.weapons.is_empty()) {
            return Ok(plain);
        }
        documents.lay("--party", &format!("party.'*'.weapon.plus = {plus}"))?;
    }
    Study::new(&documents)
}

/// Refuses overrides that the search would undo, or that make the fight something else.
fn check(study: &Study, level: i32, monsters: &[Listed], members: usize) -> Result<()> {
    let usual = |member: &Combatant| member.class.as_ref().map_or(level, |class| level.min(class.top_level));
    let fits = |cell: &CellSetup| {
        cell.sides[PARTY].len() == members
            && cell.sides[PARTY]
                .iter()
                .all(|member| is_single(member) && member.stat("level") == usual(member))
    };
    if leaves_the_fights(study, monsters) && study.size.is_none() && study.cells.iter().all(fits) {
        return Ok(());
    }
    Err(Error::input(
        "`rate` chooses the sides, their counts, the party's level and the number of fights itself",
    )
    .help("leave out any override of those, and any sweep, metric, series or drill"))
}
