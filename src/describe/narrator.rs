//! Tells a fight as a referee would, with each roll and each rule that changed something.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::names::{self, armor_class, spoken};
use crate::fight::{Note, Watcher};
use crate::input::names::counted;
use crate::lang::{Event, var};
use crate::load::{MONSTERS, PARTY, SIDES, short_name};
use crate::plan::Plan;
use crate::plan::code::Handler;
use crate::plan::layout::{creature, outcome, status, world};
use crate::plan::symbols::{cause, stream};

pub(super) struct Narrator<'p> {
    plan: &'p Plan,
    pub lines: Vec<String>,
    /// Past this many lines it says no more, and sets `full`.
    most: usize,
    full: &'p AtomicBool,
    /// The line of the attack or action under way. What follows from it is set in beneath.
    deed: Option<usize>,
    /// Whether the last attack's roll was enough, before any rule had its say.
    rolled_a_hit: bool,
    /// What the attack's roll is called: it is no d20 once a rule has replaced it.
    die: &'static str,
    /// How many lines there were once the last count of initiative was called.
    count_called: usize,
    /// Who made the last attack and on whom, and how many lines there were when it was over.
    last_attack: ([usize; 2], usize),
}

impl Watcher for Narrator<'_> {
    const WATCHING: bool = true;

    fn note(&mut self, note: Note<'_>, cells: &[i32]) {
        if self.lines.len() > self.most {
            return self.full.store(true, Relaxed);
        }
        let plan = self.plan;
        let name = |who| names::creature(plan, cells, who);
        let now = |column| cells[plan.layout.world + column];
        let rule = |rule: usize| &plan.symbols.rules[rule].name;
        match note {
            Note::Outing => {
                let outing = if plan.site().is_some() { "Trip" } else { "Outing" };
                self.heading(format!("=== {outing} {}, day {} ===", now(world::OUTING), now(world::DAY) + 1))
            }
            Note::Site(note) => {
                let Some((heading, lines)) = plan.site().map(|site| super::site::telling(site, note)) else {
                    return;
                };
                heading.into_iter().for_each(|text| self.heading(text));
                lines.into_iter().for_each(|text| self.say(text));
            }
            Note::Buys { who, what, copper } => self.say(format!(
                "{} buys {} for {} gp, and the party has {} gp.",
                name(who),
                spoken(what),
                f64::from(copper) / 100.0,
                f64::from(now(world::PURSE)) / 100.0
            )),
            Note::FightBegins => self.muster(cells),
            Note::Joins { who } => {
                self.say(format!("{} joins with {} hp.", name(who), cells[who + creature::HP]))
            }
            Note::Surprise { side, roll, chance } => {
                let caught = if roll <= chance { "surprised" } else { "alert" };
                self.say(format!(
                    "Surprise for the {}: d6 {roll} against {chance} in 6, {caught}.",
                    SIDES[side]
                ));
            }
            Note::Round if now(world::ROUND) == 0 => self.heading("Surprise round".to_owned()),
            Note::Round => {
                let closing = if now(world::ROUND) <= plan.combat.missile_rounds { ", closing" } else { "" };
                self.heading(format!("Round {}{closing}", now(world::ROUND)));
            }
            Note::Initiative { scores, rolled } => {
                let dice = if rolled {
                    format!("Initiative: party {}, monsters {}. ", scores[PARTY], scores[MONSTERS])
                } else {
                    String::new()
                };
                // Where rules move initiative, the order is told as each count comes up.
                if plan.hears(Event::Initiative) {
                    if rolled {
                        self.say(dice.trim_end().to_owned());
                    }
                    return;
                }
                let order = ["The monsters act first.", "Both sides act at once.", "The party acts first."];
                self.say(format!(
                    "{dice}{}",
                    order[(scores[PARTY] - scores[MONSTERS]).signum().wrapping_add(1) as usize]
                ));
            }
            Note::Count { initiative, shoots } => {
                self.drop_idle_count();
                self.say(format!(
                    "{} initiative {initiative}{}:",
                    if shoots { "Missiles, on" } else { "On" },
                    if now(world::SIMULTANEOUS) != 0 { ", all at once" } else { "" }
                ));
                self.count_called = self.lines.len();
            }
            Note::Declares { who, action } => {
                self.say(format!("{} begins to cast {}.", name(who), spoken(action)))
            }
            Note::Acts { who, action, spell } => self.begin(format!(
                "{} {} {}.",
                name(who),
                if spell { "casts" } else { "uses" },
                spoken(action)
            )),
            Note::Spoiled { who, action } => {
                self.say(format!("{}'s {} is spoiled, and lost.", name(who), spoken(action)))
            }
            Note::Helpless { who } => self.say(format!("{} cannot act.", name(who))),
            Note::Outdone { attacker, is_higher: true } => {
                self.say(format!("It counts in place of the blow from {}.", name(attacker)))
            }
            Note::Outdone { .. } => {
                self.say("Only the highest blow counts, and this is no higher.".to_owned())
            }
            // Nothing has come between the attack and its landing.
            Note::Lands { attacker, defender, .. }
                if self.last_attack == ([attacker, defender], self.lines.len()) =>
            {
                self.deed = Some(self.lines.len())
            }
            Note::Lands { attacker, defender, with } => {
                self.last_attack = Default::default();
                self.begin(format!("The blow from {} lands on {} ({with}).", name(attacker), name(defender)))
            }
            Note::Aims { attacker, defender, with } => {
                (self.rolled_a_hit, self.last_attack.0) = (!plan.rolls_to_hit, [attacker, defender]);
                self.begin(format!("{} attacks {} ({with}).", name(attacker), name(defender)))
            }
            Note::AttackRoll { roll, under: Some(most), .. } => {
                self.rolled_a_hit = roll <= most;
                self.extend(format!(
                    ": {} {roll}, needing {most} or under, {}.",
                    self.die,
                    if roll <= most { "a hit" } else { "a miss" }
                ));
            }
            Note::AttackRoll { roll, bonus, aac, .. } => {
                self.rolled_a_hit = roll + bonus >= aac;
                let sum = if bonus == 0 {
                    String::new()
                } else {
                    format!(" {} {} = {}", if bonus < 0 { '-' } else { '+' }, bonus.abs(), roll + bonus)
                };
                self.extend(format!(
                    ": {} {roll}{sum} against {}, {}.",
                    self.die,
                    armor_class(plan, aac),
                    if self.rolled_a_hit { "a hit" } else { "a miss" }
                ));
            }
            Note::DamageRoll { rolled, dice } if self.rolled_a_hit => {
                self.extend(format!(" for {rolled} ({dice})."))
            }
            Note::DamageRoll { rolled, dice } => self.say(format!("It hits for {rolled} ({dice}).")),
            Note::Wound { who, amount } => {
                self.say(format!("{} takes {amount}, and has {} hp.", name(who), cells[who + creature::HP]))
            }
            Note::AttackOver => (self.deed, self.last_attack.1) = (None, self.lines.len()),
            Note::Healed { who, amount } => {
                self.say(format!("{} heals {amount}, and has {} hp.", name(who), cells[who + creature::HP]))
            }
            Note::Save { who, rule: by, roll, bonus, needs, under, saved } => {
                let (needs, bonus, expected) = match (under, bonus) {
                    (Some(most), _) => (format!("{most} or under"), String::new(), roll <= most),
                    (_, 0) => (needs.to_string(), String::new(), roll >= needs),
                    _ => (needs.to_string(), format!(" {bonus:+}"), roll + bonus >= needs),
                };
                let result = if saved { "saves" } else { "fails" };
                let how = if saved == expected { "and" } else { "but by a house rule" };
                self.say(format!(
                    "[{}] {} needs {needs} to save: d20 {roll}{bonus}, {how} {result}.",
                    rule(by),
                    name(who)
                ));
            }
            Note::Status { who, was, cause } => {
                self.status(&name(who), was, cells[who + creature::STATUS], cause)
            }
            Note::Condition { condition, .. } | Note::ConditionEnds { condition, .. }
                if plan.symbols.conditions[condition].hidden => {}
            Note::Condition { who, condition, rounds } => {
                let time =
                    rounds.map_or(String::new(), |rounds| format!(" for {}", counted(rounds, "round")));
                self.say(format!(
                    "{} is {}{time}.",
                    name(who),
                    spoken(&plan.symbols.conditions[condition].name)
                ));
            }
            Note::ConditionEnds { who, condition } => self.say(format!(
                "{} is no longer {}.",
                name(who),
                spoken(&plan.symbols.conditions[condition].name)
            )),
            Note::SwitchesSides { who } => self.say(format!(
                "{} now fights for the {}.",
                name(who),
                SIDES[cells[who + creature::SIDE] as usize - 1]
            )),
            Note::Item { item, rule: by, ruined } => {
                self.say(format!(
                    "[{}] {} is {}.",
                    rule(by),
                    names::item(plan, cells, item),
                    if ruined { "ruined" } else { "as new" }
                ));
            }
            Note::Rolled { rule: by, roll, odd, total } if by >= stream::NAMES.len() => {
                let roll = odd.map_or(roll.to_string(), |odd| odd.written(roll.count));
                self.say(format!("[{}] rolls {roll}: {total}.", rule(by)))
            }
            Note::Rolled { .. } => {}
            // The line of the save tells it.
            Note::Changed { handler, .. } if handler.event == Some(Event::SaveRoll) => {}
            Note::Changed { handler, variable, old, new, me } => {
                if variable == var::ROLL {
                    self.die = "roll";
                }
                let change = self.change(handler, variable, (old, new), &name(me), cells);
                self.say(format!("[{}] {change}.", rule(handler.rule)));
            }
            Note::Stored { rule: by, at, column, old } => {
                self.say(format!(
                    "[{}] {} goes from {old} to {}.",
                    rule(by),
                    names::cell(plan, cells, at, column),
                    cells[at + column.index]
                ));
            }
            Note::Says { who, rule: by, words } => {
                self.say(format!("[{}] {} {}.", rule(by), name(who), plan.symbols.sayings[words]))
            }
            Note::Spends { rule: by, copper } => {
                self.say(format!(
                    "[{}] The party pays {} gp, and has {} gp.",
                    rule(by),
                    f64::from(copper) / 100.0,
                    f64::from(now(world::PURSE)) / 100.0
                ));
            }
            Note::Morale { roll } => self.say(format!("The monsters test their morale: 2d6 {roll}.")),
            Note::Unbeatable { who } => self.say(format!("The party has no way left to beat {}.", name(who))),
            Note::Retreats => {
                self.say("The party retreats, and the monsters strike at their backs.".to_owned())
            }
            Note::FightEnds => {
                let result = match now(world::OUTCOME) {
                    outcome::WIN => "The party wins",
                    outcome::LOSS => "The party loses",
                    outcome::RETREAT => "The party gets away",
                    _ if now(world::PARLEY) != 0 && now(world::ROUND) <= 0 => {
                        return self.heading("The two sides talk, and do not fight.".to_owned());
                    }
                    _ if now(world::PARLEY) != 0 => "The fight ends in a parley",
                    _ => "It is a stalemate",
                };
                let when = if now(world::ROUND) == 0 {
                    "the surprise round".to_owned()
                } else {
                    counted(now(world::ROUND), "round")
                };
                self.heading(format!("{result} after {when}."));
            }
            Note::Award { who, xp } if xp != 0 => {
                self.say(format!("{} gains {xp} XP, and has {}.", name(who), cells[who + creature::XP]))
            }
            Note::Treasure { gold } if gold != 0 => self.say(format!("The party finds {gold} gp.")),
            Note::Award { .. } | Note::Treasure { .. } => {}
            Note::TurnsBack if plan.site().is_some() => self.heading("The party turns back.".to_owned()),
            Note::TurnsBack => self.say("The outing ends here.".to_owned()),
            Note::Downtime { days } => self.heading(format!("Downtime, {}", counted(days, "day"))),
            Note::Level { who } => self.say(format!(
                "{} reaches level {}, with {} hp.",
                name(who),
                cells[who + creature::LEVEL],
                cells[who + creature::MAX_HP]
            )),
        }
    }
}

impl<'p> Narrator<'p> {
    pub fn new(plan: &'p Plan, most: usize, full: &'p AtomicBool) -> Self {
        Self {
            plan,
            lines: Vec::new(),
            most,
            full,
            deed: None,
            rolled_a_hit: false,
            die: "d20",
            count_called: 0,
            last_attack: Default::default(),
        }
    }

    /// A count on which nobody did anything is not worth a line.
    fn drop_idle_count(&mut self) {
        if std::mem::take(&mut self.count_called) == self.lines.len() {
            self.lines.pop();
        }
    }

    fn heading(&mut self, text: String) {
        self.drop_idle_count();
        self.deed = None;
        self.lines.extend([String::new(), text]);
    }

    fn say(&mut self, text: String) {
        self.lines.push(format!("{}{text}", if self.deed.is_some() { "      " } else { "  " }));
    }

    fn begin(&mut self, text: String) {
        (self.deed, self.die) = (Some(self.lines.len()), "d20");
        self.lines.push(format!("  {text}"));
    }

    /// Carries on the sentence of the attack under way.
    fn extend(&mut self, text: String) {
        if let Some(line) = self.deed.map(|deed| &mut self.lines[deed]) {
            line.pop();
            line.push_str(&text);
        }
    }

    fn muster(&mut self, cells: &[i32]) {
        let plan = self.plan;
        self.heading(if plan.series.is_some() {
            format!("--- Fight {} ---", cells[plan.layout.world + world::FIGHT])
        } else {
            "Hit points".to_owned()
        });
        for (side, label) in ["Party", "Monsters"].into_iter().enumerate() {
            let members = plan
                .listed(side)
                .flat_map(|entry| entry.members.clone())
                .map(|index| plan.layout.creature(index));
            let describe = |who: usize| {
                let (hp, most) = (cells[who + creature::HP], cells[who + creature::MAX_HP]);
                let state = match cells[who + creature::STATUS] {
                    status::ABSENT | status::DEAD => return None,
                    status::STANDING if hp == most => format!("{hp} hp"),
                    status::STANDING => format!("{hp} of {most} hp"),
                    _ => "out of action".to_owned(),
                };
                // Where scores are lost as hit points are, the reader needs both.
                let scores =
                    plan.game.abilities.iter().filter(|_| plan.game.lasting_scores).filter_map(|name| {
                        Some(format!(", {name} {}", cells[who + plan.symbols.find_stat(short_name(name))?]))
                    });
                let state = state + &scores.collect::<String>();
                Some(format!("{} ({state})", names::creature(plan, cells, who)))
            };
            self.say(format!("{label}: {}.", members.filter_map(describe).collect::<Vec<_>>().join(", ")));
        }
    }

    fn status(&mut self, name: &str, was: i32, now: i32, why: usize) {
        self.say(match (now, why) {
            (status::DEAD, cause::DAMAGE) => format!("{name} is slain."),
            (status::DEAD, cause::DEFEAT) => format!("{name} is left to the monsters, and dies."),
            (status::DEAD, _) => format!("{name} dies ({}).", spoken(&self.plan.symbols.causes[why])),
            (status::UNCONSCIOUS, _) => format!("{name} falls unconscious."),
            (status::FLED, _) => format!("{name} leaves the fight."),
            (status::OUT, _) if was == status::STANDING => format!("{name} is out of the fight."),
            (status::OUT, _) => format!("{name} comes round, but is helpless."),
            _ => format!("{name} is back on their feet."),
        });
    }

    fn change(
        &self,
        handler: &Handler,
        variable: usize,
        (old, new): (i32, i32),
        me: &str,
        cells: &[i32],
    ) -> String {
        match (variable, handler.event) {
            (var::CANCELLED, event) => event
                .and_then(|event| event.row().cancel.as_ref())
                .map_or(String::new(), |cancel| cancel.told.replace("{self}", me)),
            (var::DEFENDER, _) => format!(
                "The next attack turns from {} to {}",
                names::creature(self.plan, cells, old as usize),
                names::creature(self.plan, cells, new as usize)
            ),
            (var::TO_HIT, _) => format!("{:+} to hit", new - old),
            (var::HIT, _) => format!("It counts as a {}", if new != 0 { "hit" } else { "miss" }),
            (var::VALUE, Some(Event::Action)) if new == 0 => {
                format!("{me} keeps the copy or use, though a spell still takes a slot")
            }
            (var::TAGS, _) => {
                let added = self
                    .plan
                    .symbols
                    .added_tags
                    .iter()
                    .enumerate()
                    .filter(|(bit, _)| (new & !old) >> bit & 1 != 0);
                format!(
                    "The attack counts as {}",
                    added.map(|(_, tag)| tag.as_str()).collect::<Vec<_>>().join(" and ")
                )
            }
            (_, event) => {
                let what = event
                    .into_iter()
                    .flat_map(Event::variables)
                    .find(|known| known.slot == variable)
                    .map_or(String::new(), |known| known.name.replace(['_', '.'], " "));
                let whose =
                    if self.deed.is_some() && handler.floors { String::new() } else { format!("{me}: ") };
                format!("{whose}{what} goes from {old} to {new}")
            }
        }
    }
}
