//! Traits and descriptions. A sentence gives an ability only if it is about this creature and is understood whole.

use super::clauses::{clauses, is_qualified, is_statement, sentences};
use super::phrases;
use crate::import::block::{Passage, Voice};
use crate::import::field::{Field, Label};
use crate::import::figure::Creature;
use crate::import::text::{self, pattern};
use crate::input::{Error, Node};

/// A trait no longer than this is reported whole, and any other by its name.
const BRIEF: usize = 50;

/// How each of the first few sentences or clauses begins.
fn openings(unread: &[String]) -> String {
    const MOST: usize = 3;
    let opening = |said: &String| match text::trim(said) {
        said if said.len() <= BRIEF => said.to_owned(),
        said => {
            let start = &said[..said.floor_char_boundary(BRIEF)];
            format!("{}...", text::trim(start.rsplit_once(' ').map_or(start, |(words, _)| words)))
        }
    };
    let more = (unread.len() > MOST).then(|| format!("and {} more", unread.len() - MOST));
    unread.iter().take(MOST).map(opening).chain(more).collect::<Vec<_>>().join("; ")
}

fn is_cairns_rule(text: &str) -> bool {
    pattern!(r"(?i)impair|enhanc|blast|detachment|damage|immun|resist|unharmed|\bsaves?\b|morale|spell|\b(STR|DEX|WIL|HP|d\d+)\b").is_match(text)
}

impl Creature<'_> {
    pub(crate) fn read_note(&mut self, note: &Passage) {
        let before = self.abilities_read;
        let label = note.name.as_deref().and_then(Label::of_header);
        let is_prose = |name: &str| {
            label == Some(Label::Aside)
                || pattern!(r"^(?i)(combat|tactics|appearance|behaviou?r|ecology|lore)$").is_match(name)
        };
        match (note.name.as_deref(), note.voice) {
            (name, Voice::Unsure) => self.mention(&format!("{} {}", name.unwrap_or_default(), note.text)),
            (Some(name), _)
                if label.is_some_and(Label::is_ability)
                    && !note.text.contains(". ")
                    && !self.is_about_it(&note.text) =>
            {
                self.read_specials(&Field::new(
                    label.unwrap_or(Label::Special),
                    name,
                    &note.text,
                    &note.place,
                ));
            }
            (Some(name), _) if !is_prose(name) => self.read_trait(name, note),
            // Cairn's descriptions are lists, whose items say how it looks as often as what it does.
            (None, Voice::Listed)
                if note.text.split(' ').count() < 14 && !self.is_about_it(&note.text) && !self.is_cairn() =>
            {
                self.read_specials(&Field::new(Label::Special, "", &note.text, &note.place));
            }
            (None, Voice::Listed) if self.is_cairn() && is_cairns_rule(&note.text) => {
                let unread = self.read_sentences(&sentences(&note.text), note);
                unread
                    .iter()
                    .filter(|it| is_cairns_rule(it))
                    .for_each(|it| self.report(it.trim_end_matches('.')));
            }
            _ if phrases::topics(&note.text).is_empty() => {}
            _ => self
                .read_sentences(&sentences(&note.text), note)
                .iter()
                .for_each(|unread| self.mention(unread)),
        }
        if let Some(group) = note.group.as_ref().filter(|_| self.abilities_read > before) {
            let name = self.table.get("name").map_or("this creature".to_owned(), Node::to_string);
            self.warnings.push(Error::at(
                &note.place,
                format!("{name} is taken to share this, as it stands under `{group}`"),
            ));
        }
    }

    /// Notes the rules that unread text may hold.
    fn mention(&mut self, text: &str) {
        let new: Vec<&str> =
            phrases::topics(text).into_iter().filter(|topic| !self.topics.contains(topic)).collect();
        self.topics.extend(new);
    }

    /// Reads "Poison: Causes death (save versus poison)", or a column of a sheet.
    pub(crate) fn read_trait(&mut self, name: &str, note: &Passage) {
        let text = text::trim(&note.text);
        let is_shared = |part: &str| {
            self.notes.iter().any(|other| other.name.as_deref() == Some(part) && other.text != note.text)
        };
        if pattern!(r"^(?i)(no|n|false)$").is_match(text)
            || text::is_blank(text) && !text.is_empty()
            || (text::starts_with(text, "see ") && name.split("; ").all(is_shared))
        {
            return;
        }
        let mut all = sentences(text);
        let before = self.abilities_read;
        let first = match all.first() {
            Some(first) if !pattern!(r"^(?i)(yes|y|true|x)$").is_match(first) => format!("{name}: {first}"),
            _ => name.to_owned(),
        };
        if self.apply_phrase(&first, &note.place) {
            // "Undead:" is understood whatever follows it, which may be a rule of its own.
            let says_more = pattern!(r"^(?i)undead\b").is_match(name)
                && all
                    .first()
                    .is_some_and(|it| phrases::topics(it).iter().any(|topic| *topic != "the undead"));
            all.drain(..all.len().min(usize::from(!says_more)));
        } else if all.is_empty() {
            return self.report(name);
        }
        if pattern!(r"^(?i)immun(e|ity|ities)( to)?$").is_match(name)
            && all.first().is_some_and(|first| !is_statement(first) && !self.is_about_it(first))
        {
            all[0] = format!("immune to {}", all[0]);
        }
        // What a rider, a leader or a lair is immune to, the creature is not.
        let is_its_own = !pattern!(r"(?i)\b(leaders?|chie\w+|kings?|queens?|elders?|young|variants?|riders?|mounts?|pets?|lair|eggs?|spawn|minions?|victims?|form|summon\w*|optional)\b").is_match(name);
        // "Immune to Fire" says all by its name, unless its text limits that.
        if is_statement(name)
            && !pattern!(
                r"(?i)\b(except|but|unless|not|if|when|while|until|only|non-?\w+|normal|natural|some|most)\b"
            )
            .is_match(text)
        {
            self.apply_phrase(name, &note.place);
        }
        let unread = if is_its_own { self.read_sentences(&all, note) } else { all };
        if unread.is_empty() {
        } else if self.abilities_read > before || self.bears(name) {
            self.report(format!("some details of {name} ({})", openings(&unread)));
        } else {
            self.report(if text.len() <= BRIEF { format!("{name}: {text}") } else { name.to_owned() });
        }
    }

    /// Gives back what it did not understand.
    fn read_sentences(&mut self, sentences: &[String], note: &Passage) -> Vec<String> {
        let mut unread = Vec::new();
        // "They" are whoever the last sentence was about.
        let mut is_subject = true;
        for sentence in sentences {
            let like =
                pattern!(r"^(?i)(?:(?:like|as with) (?:all|other|all other)|as they are|being) (\w+)(?: creatures| monsters)?, ")
                    .captures(sentence);
            let rest = &sentence[like.as_ref().map_or(0, |like| like[0].len())..];
            let is_pronoun = pattern!(r"^(?i)(it|they|he|she) ").is_match(rest);
            let predicate = if is_statement(rest) {
                Some(rest)
            } else {
                self.predicate(rest).filter(|_| is_subject || !is_pronoun)
            };
            is_subject = predicate.is_some()
                || if is_pronoun {
                    is_subject
                } else {
                    self.opens_with_it(rest) || note.name.is_some() && !rest.contains(" are ")
                };
            if like.is_some_and(|like| like[1].eq_ignore_ascii_case("undead")) && is_subject {
                self.apply_phrase("undead", &note.place);
            }
            let Some(predicate) =
                predicate.filter(|_| note.name.is_some() || !phrases::topics(sentence).is_empty())
            else {
                unread.push(sentence.clone());
                continue;
            };
            let parted = pattern!(r"(?i),? and (?:thus |so |as such )?(?:they |it )?(is|are|can|may|takes?|ha(?:s|ve)|regenerates?|drains?) ").replace_all(predicate, "\n$1 ");
            // A condition at the end may hold for every part.
            let is_conditional = parted.contains('\n')
                && pattern!(r"(?i)\b(unless|if|when|while|until|during|except)\b").is_match(predicate);
            for part in parted.split('\n') {
                let part =
                    pattern!(r"^(?i)(?:(?:is|are|also|completely|totally|entirely) )+").replace(part, "");
                let each = clauses(&part, true);
                let is_conditional = is_conditional || each.iter().any(|clause| is_qualified(clause));
                for clause in each {
                    let is_rule = !is_conditional && (is_statement(&clause) || clause.contains("undead"));
                    if !(is_rule && self.apply_phrase(&clause, &note.place)) {
                        unread.push(clause);
                    }
                }
            }
        }
        unread
    }

    fn is_about_it(&self, text: &str) -> bool {
        self.predicate(text).is_some()
    }

    /// What a sentence says, if its subject is this creature or a pronoun.
    fn predicate<'t>(&self, sentence: &'t str) -> Option<&'t str> {
        let found = pattern!(
            r"^(?i)((?:[\w'-]+ ){1,5}?)(?:is|are|can|cannot|may|takes?|regenerates?|drains?|surprises?) "
        )
        .captures(sentence)?;
        let subject = found[1].trim().to_lowercase();
        (["it", "they", "he", "she"].contains(&&*subject) || self.is_called(&subject))
            .then(|| &sentence[found[1].len()..])
    }

    fn opens_with_it(&self, sentence: &str) -> bool {
        let words: Vec<&str> = sentence.split(' ').take(4).collect();
        (1..=words.len()).any(|count| self.is_called(&words[..count].join(" ").to_lowercase()))
    }

    /// "Giant bats" and "bats" both speak of a Giant Bat, but "vampires" do not speak of a Vampire Bat.
    fn is_called(&self, subject: &str) -> bool {
        let words: Vec<&str> = subject
            .split(' ')
            .skip_while(|word| ["all", "the", "a", "an", "this", "these", "each"].contains(word))
            .collect();
        let Some((noun, others)) = words.split_last() else { return false };
        let names: Vec<String> = self
            .table
            .get("name")
            .map(Node::to_string)
            .into_iter()
            .chain(self.groups.iter().cloned())
            .collect();
        let is_general = pattern!(r"^(this|these|the) (creature|monster|beast)s?$").is_match(subject);
        let parts = || names.iter().flat_map(|name| text::cut(name, &[" ("]).0.split(','));
        is_general
            || (parts().any(|part| text::mentions(part.rsplit(' ').next().unwrap_or(part), noun))
                && others.iter().all(|word| parts().any(|part| text::mentions(part, word))))
    }
}
