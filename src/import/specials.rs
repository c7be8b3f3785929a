//! Special abilities: each clause is a known phrase, or is reported.

use super::System;
use super::blow::Blow;
use super::creature::Creature;
use super::label::{Field, Label};
use super::phrases::{self, Meaning};
use super::text::{self, pattern};
use crate::input::{Node, Place, Value};

const LAST_OF_A_LIST: &[&str] = &[" and ", " or ", " & ", "/"];

impl Creature<'_> {
    pub(super) fn read_specials(&mut self, field: &Field) {
        let text = pattern!(r"(?i)\b(vs?)\. ").replace_all(&field.text, "$1 ");
        let is_defence = pattern!(r"^(?i)sd$|defen").is_match(&field.heading);
        for sentence in text::pieces(&text, &[";", ". "]) {
            let sentence = sentence.trim_start_matches(['*', '▶']).trim_start_matches("- ").trim();
            if field.label == Label::Immunities && !text::is_blank(sentence) {
                self.read_sentence(&format!("immune to {sentence}"), field, true);
            } else if is_defence
                && phrases::meaning(sentence, &field.place).is_some_and(|it| it.rides.is_some())
            {
                self.report(format!("{}: {sentence}", field.heading));
            } else if self.apply_phrase(sentence, &field.place) {
                continue;
            } else if field.label == Label::Loose && is_description(sentence) {
                self.report(sentence);
            } else {
                self.read_sentence(sentence, field, false);
            }
        }
    }

    /// In "immune to fire, poison and cold", the opening words hold for each item.
    fn read_sentence(&mut self, sentence: &str, field: &Field, is_one_list: bool) {
        let place = &field.place;
        let clauses = text::pieces(sentence, &[", ", ","]);
        let items = |clause: &str| -> Vec<String> {
            text::pieces(&format!(" {clause}"), LAST_OF_A_LIST).into_iter().map(str::to_owned).collect()
        };
        let is_short = |clause: &&&str| items(clause).iter().all(|item| item.split(' ').count() <= 2);
        let closes = |clause: &str| pattern!(r"(?i)(^| )(and|or|&) ").is_match(clause);
        let mut lead: Option<&str> = None;
        for (index, clause) in clauses.iter().enumerate().filter(|(_, clause)| !text::is_blank(clause)) {
            let opening = pattern!(
                r"(?i)^.*?(\b(immun|resist|vulnerab|unaffected|damage)\w* (to|from|by)|\b(vs|versus|against|cures?|detects?|neutrali[sz]es?)|:) "
            )
            .find(clause);
            let (words, rest) = match (opening, lead.filter(|_| is_short(&clause))) {
                (Some(_), _) if self.apply_phrase(clause, place) => (opening.map(|words| words.as_str()), ""),
                (Some(words), _) => (Some(words.as_str()), &clause[words.end()..]),
                (None, Some(words)) => {
                    let is_listed = is_one_list
                        || clauses[index..].iter().take_while(is_short).any(|later| closes(later));
                    match phrases::meaning(clause, place) {
                        Some(own) if !is_listed && own.rides.is_some() => {
                            self.report(format!("{clause} (an attack, or more of `{}`?)", words.trim()));
                            continue;
                        }
                        None if phrases::meaning(&format!("{words}{clause}"), place).is_some() => {
                            (lead, *clause)
                        }
                        _ if is_listed => (lead, *clause),
                        _ => (None, *clause),
                    }
                }
                (None, None) => (None, *clause),
            };
            lead = words.filter(|_| !closes(clause));
            let whole = format!("{}{rest}", words.unwrap_or_default());
            let each: Vec<String> =
                items(rest).iter().map(|item| format!("{}{item}", words.unwrap_or_default())).collect();
            if words.is_some() && each.iter().any(|item| phrases::meaning(item, place).is_some()) {
                each.iter().for_each(|item| self.apply_or_report(item, place));
            } else if !rest.is_empty() {
                self.apply_or_report(&whole, place);
            }
        }
    }

    fn apply_or_report(&mut self, clause: &str, place: &Place) {
        if !self.apply_phrase(clause, place) && clause.contains(char::is_alphanumeric) {
            self.report(clause);
        }
    }

    /// Says whether the clause was understood and found its place.
    pub(super) fn apply_phrase(&mut self, clause: &str, place: &Place) -> bool {
        if let Some(bonus) = pattern!(r"^HitBonus \((\d)\)$").captures(clause)
            && let Some(Node { value: Value::Int(own), .. }) = self.table.get_mut("attack_bonus")
        {
            *own += bonus[1].parse().unwrap_or(0);
            return true;
        }
        let Some(Meaning { keys, rides }) = phrases::meaning(clause, place) else { return false };
        let harmed_by = |keys: &crate::input::Table| keys.get("harmed_by").map(Node::to_string);
        // Two immunities must not add up to a weaker one.
        if harmed_by(&keys).zip(harmed_by(&self.table)).is_some_and(|(new, old)| new != old) {
            return false;
        }
        if keys.entries.is_empty() {
            self.about.push(clause.to_owned());
        }
        let rules = |keys: &crate::input::Table| -> Vec<String> {
            keys.section("special").unwrap_or_default().iter().map(|rule| rule.id.clone()).collect()
        };
        let mut bearers: Vec<usize> = (0..self.attacks.len()).collect();
        // "Bite (1d4 + poison) ... Special: poison" names one poison twice.
        bearers
            .retain(|index| rules(&self.attacks[*index].keys).iter().any(|rule| rules(&keys).contains(rule)));
        match rides.as_deref() {
            Some(_) if !bearers.is_empty() => {}
            None | Some("every") => phrases::join(&mut self.table, &keys),
            Some(name) => match self.bearer(name) {
                Some(index) => bearers.push(index),
                None => return false,
            },
        }
        bearers.into_iter().for_each(|index| phrases::join(&mut self.attacks[index].keys, &keys));
        true
    }

    /// The attack that carries a poison or the like, if the line leaves no doubt.
    fn bearer(&mut self, name: &str) -> Option<usize> {
        let only = |test: &dyn Fn(&Blow) -> bool| {
            let mut found = (0..self.attacks.len()).filter(|index| test(&self.attacks[*index]));
            found.next().filter(|_| found.next().is_none())
        };
        // The poison may be that of a routine that is not used, or one that is already reported.
        let is_in_doubt = |blow: &Blow| {
            blow.rider.to_lowercase().contains("poison")
                || (!blow.name.contains("sting")
                    && pattern!("sting|tail|bite|spit|breath").is_match(&self.passed_over))
        };
        let sole = only(&|_| true)
            .filter(|_| !is_in_doubt(&self.attacks[0]))
            .filter(|_| self.attacks[0].count == 1 || name == "one" && !self.attacks[0].name.is_empty());
        match name {
            "one" if self.setting.system == Some(System::Arena) => {
                // Arena poisons with the last attack alone.
                let last = self.attacks.last_mut()?;
                if last.count > 1 {
                    last.count -= 1;
                    let split = Blow { count: 1, ..last.clone() };
                    self.attacks.push(split);
                }
                Some(self.attacks.len() - 1)
            }
            "one" => sole.or_else(|| only(&|blow| blow.name.contains("sting"))),
            _ => only(&|blow| blow.name.contains(name)).or(sole.filter(|_| self.attacks[0].name.is_empty())),
        }
    }
}

/// In a sentence of prose, a word between commas is not an ability.
fn is_description(sentence: &str) -> bool {
    sentence.starts_with(char::is_uppercase) && sentence.split(' ').count() >= 10
}
