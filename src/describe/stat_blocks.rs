//! Everyone's resolved stats and the rules in force.

use super::names::{armor_class, spoken};
use crate::assemble::Plans;
use crate::input::names::{counted, fold};
use crate::lang::Event;
use crate::load::{
    ABILITIES, Applied, Attack, Bearer, CellSetup, Combatant, Item, MONSTERS, Mechanic, Study, TERMS,
    short_name,
};
use crate::plan::layout::{creature, item, slot};
use crate::plan::{HitPoints, Plan};

pub(crate) fn check(study: &Study, plans: &Plans) -> String {
    let cells = counted(study.cells.len(), "cell");
    format!("{}\n\nThe scenario is valid: {cells}.\n", stats(study, plans))
}

/// The baseline in full, and of each other variant what differs. A sweep is shown at its first point.
pub(crate) fn stats(study: &Study, plans: &Plans) -> String {
    let mut lines = vec![study.title.clone()];
    for sweep in &study.sweeps {
        let paths: Vec<_> = sweep.paths.iter().map(|path| path.text.as_str()).collect();
        let step = |step: &Vec<_>| step.iter().map(ToString::to_string).collect::<Vec<_>>().join(" and ");
        lines.push(format!(
            "Sweeps {} over {}.",
            paths.join(" and "),
            sweep.steps.iter().map(step).collect::<Vec<_>>().join(", ")
        ));
    }
    if !study.sweeps.is_empty() {
        lines.push("The first sweep point is shown; pin another with --set.".to_owned());
    }
    let (mut baseline, mut usual_rules) = (Vec::new(), Vec::new());
    for (index, cell) in study.cells.iter().enumerate().step_by(study.cells.len() / study.variants.len()) {
        let plan = plans.get(study, index);
        let (mut blocks, rules) = (blocks(cell, &plan), rules_in_force(cell, &plan));
        let told = if cell.variant == 0 {
            vec![rule_list("Rules in force", &rules)]
        } else {
            rule_changes(&usual_rules, &rules)
        };
        blocks.splice(1..1, told);
        let name = &study.variants[cell.variant];
        lines.push(if cell.variant == 0 {
            format!("\nVariant \"{name}\" (the baseline)")
        } else {
            format!("\nVariant \"{name}\", where it differs")
        });
        let differing: Vec<String> =
            blocks.iter().filter(|block| !baseline.contains(*block)).cloned().collect();
        lines.extend(
            differing
                .is_empty()
                .then(|| "  Nowhere, at this sweep point.".to_owned())
                .into_iter()
                .chain(differing),
        );
        if cell.variant == 0 {
            (baseline, usual_rules) = (blocks, rules);
        }
    }
    lines.join("\n")
}

/// Each rule's name, and the line that tells of it.
type RuleLines<'a> = Vec<(&'a str, String)>;

fn rules_in_force<'a>(cell: &'a CellSetup, plan: &Plan) -> RuleLines<'a> {
    let has_effect = |applied: &&Applied| {
        let is_borne = plan.symbols.rules.iter().any(|rule| rule.name == applied.rule.name);
        cell.named_rules.iter().any(|(name, _)| *name == applied.rule.name)
            || (is_borne && (cell.series.is_some() || !applied.rule.is_only_for_series()))
    };
    let line = |it: &'a Applied| (&*it.rule.name, format!("\n    {}: {}", it.label_in_full(), it.rule.about));
    cell.in_force.iter().filter(has_effect).map(line).collect()
}

fn rule_list(heading: &str, rules: &RuleLines) -> String {
    let lines: String = rules.iter().map(|it| it.1.as_str()).collect();
    format!("  {heading}:{}", if rules.is_empty() { " none." } else { &lines })
}

/// A game has a dozen rules by default, among which a variant's one would be lost.
fn rule_changes(usual: &RuleLines, own: &RuleLines) -> Vec<String> {
    let new: Vec<_> = own.iter().filter(|it| !usual.contains(it)).cloned().collect();
    let gone: Vec<_> =
        usual.iter().map(|it| it.0).filter(|name| own.iter().all(|it| it.0 != *name)).collect();
    let new = (!new.is_empty()).then(|| rule_list("Rules added or changed", &new));
    let gone = (!gone.is_empty()).then(|| format!("  Rules not in force: {}.", gone.join(", ")));
    new.into_iter().chain(gone).collect()
}

fn blocks(cell: &CellSetup, plan: &Plan) -> Vec<String> {
    let mut blocks = vec![format!("  Procedure: {}.", cell.assumptions().join("; "))];
    for (side, label) in ["Party", "Monsters"].into_iter().enumerate() {
        let roll: Vec<_> = cell.sides[side]
            .iter()
            .map(|who| format!("{} {}", who.count.as_ref().map_or("1", |count| &count.text), who.name))
            .collect();
        match cell.site().filter(|_| side == MONSTERS) {
            Some(site) => blocks.extend(super::site::key(cell, site)),
            None => blocks.push(format!("  {label}: {}", roll.join(", "))),
        }
        let first = blocks.len();
        for (who, entry) in cell.sides[side].iter().zip(plan.listed(side)) {
            let block = stat_block(who, cell, plan, entry.profile);
            // A site has one kind in many rooms.
            if cell.site().is_none() || !blocks[first..].contains(&block) {
                blocks.push(block);
            }
        }
    }
    blocks
}

/// A combatant as the rules have made it.
pub(crate) fn stat_block(who: &Combatant, cell: &CellSetup, plan: &Plan, profile: usize) -> String {
    let (record, compiled) = (&plan.templates[plan.template(profile)..], &plan.profiles[profile]);
    let hp = match &compiled.hit_points {
        HitPoints::Simple(dice, hp) if dice.count == 0 => hp.to_string(),
        HitPoints::Simple(dice, 0) => dice.to_string(),
        HitPoints::Simple(dice, plus) => format!("{dice}{plus:+}"),
        HitPoints::Worked(_) => {
            who.hp.as_ref().map_or_else(|| who.hit_dice.to_string(), |hp| hp.text.clone())
        }
    };
    let each = TERMS.saves.iter().zip(&who.save_shifts);
    let saves = match who.save_shifts.iter().all(|shift| *shift == 0) {
        true => record[creature::SAVE].to_string(),
        false => each
            .map(|(kind, shift)| format!("{} {}", kind.name, record[creature::SAVE] + shift))
            .collect::<Vec<_>>()
            .join(" / "),
    };
    let game = &cell.game;
    let if_it_has = |mechanic, figure: String| game.has(mechanic).then_some(figure);
    let rank = if who.is("character") {
        if_it_has(Mechanic::Levels, format!("level {}", record[creature::LEVEL]))
    } else {
        if_it_has(Mechanic::HitDice, format!("HD {}", who.hit_dice.printed(record[creature::HD])))
    };
    let mut head: Vec<_> = rank.into_iter().chain([format!("hp {hp}")]).collect();
    let (aac, bonus) = (armor_class(plan, record[creature::AAC]), record[creature::ATTACK_BONUS]);
    head.extend(if_it_has(Mechanic::AttackRolls, format!("{aac}, attack {bonus:+}")));
    head.extend(
        (record[creature::DAMAGE_BONUS] != 0).then(|| format!("damage {:+}", record[creature::DAMAGE_BONUS])),
    );
    head.extend(if_it_has(Mechanic::SaveScores, format!("save {saves}")));
    head.extend(if_it_has(Mechanic::Move, format!("move {}", record[creature::MOVE])));
    for pace in ["fly", "swim"] {
        let rate = plan.symbols.find_stat(pace).map_or(who.stat(pace), |column| record[column]);
        head.extend((rate != 0).then(|| format!("{pace} {rate}")));
    }
    head.extend(
        (plan.combat.morale && compiled.side != 0).then(|| format!("morale {}", record[creature::MORALE])),
    );
    head.extend((record[creature::BACK_RANK] != 0).then(|| "back rank".to_owned()));
    let gear = |place: usize, gear: &Item| {
        let stats = &record[plan.layout.slot(place)..];
        let (bonus, damage) = (stats[item::BONUS], stats[item::DAMAGE_BONUS]);
        let mut parts = match &gear.attack {
            Some(attack) => attack_parts(attack, if plan.rolls_to_hit { bonus } else { 0 }, damage),
            None => vec![format!("{bonus:+}")],
        };
        parts.extend((gear.quality != 0 && plan.symbols.ruins).then(|| format!("quality {}", gear.quality)));
        format!("{} ({})", gear.name, parts.join(", "))
    };
    let worn = [(slot::ARMOR, &who.armor), (slot::SHIELD, &who.shield)]
        .into_iter()
        .filter_map(|(place, item)| Some(gear(place, item.as_ref()?)));
    let own = |applied: &&Applied| {
        applied.rule.attached || !cell.in_force.iter().any(|general| general.label() == applied.label())
    };
    let special =
        who.rules.iter().filter(|applied| applied.copies.is_none()).filter(own).map(|applied| match applied
            .bearer
        {
            Bearer::Attack(index) => format!("{} on its {}", applied.label(), who.attacks[index].name),
            Bearer::Weapon(index) => format!("{} on its {}", applied.label(), who.weapons[index].name),
            _ => applied.label(),
        });
    let stock = |pack: bool| {
        let held = who.rules.iter().filter(|applied| {
            applied.copies.is_some_and(|copies| copies > 0) && (applied.bearer == Bearer::Pack) == pack
        });
        held.map(|applied| {
            spoken(&applied.rule.name)
                + &applied
                    .copies
                    .filter(|copies| *copies > 1)
                    .map_or(String::new(), |copies| format!(" x{copies}"))
        })
        .collect()
    };
    let scores = game.abilities.iter().filter_map(|name| {
        let ability = ABILITIES.iter().position(|ability| *ability == short_name(name))?;
        Some(format!("{name} {}", who.abilities[ability].as_ref()?.text))
    });
    let later = compiled
        .programs
        .on(Event::Create)
        .iter()
        .chain(compiled.programs.on(Event::HitPoints))
        .map(|handler| plan.symbols.rules[handler.rule].name.clone());
    let lists: [(&str, Vec<String>); 10] = [
        ("abilities", scores.collect()),
        (
            "weapons",
            (slot::FIRST_WEAPON..).zip(&who.weapons).map(|(place, weapon)| gear(place, weapon)).collect(),
        ),
        (
            "attacks",
            who.attacks
                .iter()
                .map(|attack| {
                    format!("{} ({})", attack.name, attack_parts(attack, attack.to_hit, 0).join(", "))
                })
                .collect(),
        ),
        ("wears", worn.collect()),
        ("harmed by", who.harmed_by.clone()),
        ("special", special.collect()),
        ("spells", stock(false)),
        ("carries", stock(true)),
        (
            "tactics",
            compiled
                .listed_tactics
                .iter()
                .map(|action| {
                    action.map_or("attack".to_owned(), |action| spoken(&compiled.actions[action].name))
                })
                .collect(),
        ),
        ("changed further, fight by fight, by", later.collect()),
    ];
    let lists = lists
        .into_iter()
        .filter(|(_, list)| !list.is_empty())
        .map(|(label, list)| format!("\n      {label}: {}", list.join(", ")));
    format!("    {}: {}{}", who.name, head.join(", "), lists.collect::<String>())
}

fn attack_parts(attack: &Attack, to_hit: i32, damage: i32) -> Vec<String> {
    let own_name = fold(&attack.name);
    let numbers = [
        Some(attack.damage.text.clone()),
        (damage != 0).then(|| format!("{damage:+} damage")),
        (to_hit != 0).then(|| format!("{to_hit:+} to hit")),
        (attack.count != 1).then(|| format!("{} a round", attack.count)),
    ];
    numbers
        .into_iter()
        .flatten()
        .chain(
            attack
                .tags
                .iter()
                .filter(|tag| !own_name.contains(*tag) && *tag != "natural" || *tag == "silver")
                .cloned(),
        )
        .collect()
}
