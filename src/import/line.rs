//! Cuts a stat line into its name and its labelled fields.

use std::ops::Range;

use super::label::{Field, Label};
use super::text::{self, pattern};
use crate::input::{Error, Place, Result};
use crate::limits;

/// A label, from where it starts to where its value does.
struct Mark {
    label: Label,
    heading: Range<usize>,
    start: usize,
    value: usize,
}

/// `locate` gives the place of a range of `printed`.
pub(super) fn fields(printed: &str, locate: &dyn Fn(Range<usize>) -> Place) -> Result<Vec<Field>> {
    if printed.len() > limits::STAT_LINE_BYTES {
        let message = format!("this stat line is longer than the limit of {} bytes", limits::STAT_LINE_BYTES);
        return Err(Error::at(&locate(0..1), message));
    }
    let (mut text, offsets) = text::plain_with_offsets(printed);
    let marks = marks(&mut text);
    let Some(first) = marks.first() else {
        return Err(Error::at(
            &locate(0..printed.len()),
            "this is not a stat line: it has no HD, AC or like label",
        )
        .help("one looks like \"HD 4+4; AC 5[14]; Atk bite (2d4); Save 13; Move 12\""));
    };
    let mut fields = Vec::new();
    let mut add = |label, heading: &str, range: Range<usize>| {
        let value = text::trim(&text[range.clone()]);
        let start = range.start + text[range].find(value).unwrap_or(0);
        let place = locate(offsets[start]..offsets[start + value.len()]);
        if !value.is_empty() {
            fields.push(Field { label, heading: heading.to_owned(), text: text::unwrap_lines(value), place });
        }
    };
    // Lines between a heading and the figures describe the creature.
    let opening = text[..first.start].trim_end().len();
    let name_end = text[..opening].find('\n').unwrap_or(opening);
    add(Label::Name, "", 0..name_end);
    add(Label::Loose, "", name_end..opening);
    for (index, mark) in marks.iter().enumerate() {
        let end = marks.get(index + 1).map_or(text.len(), |next| next.start);
        if mark.heading.start > mark.start {
            add(mark.label, &text[mark.heading.clone()], mark.start..mark.heading.start);
            add(Label::Loose, "", mark.value..end);
        } else {
            let own = mark.value + value_length(mark.label, &text[mark.value..end]);
            add(mark.label, &text[mark.heading.clone()], mark.value..own);
            add(Label::Loose, "", own..end);
        }
    }
    Ok(fields)
}

/// The labels of one line of a file, and whether words stand before the first.
pub(super) fn labels(line: &str) -> (Vec<Label>, bool) {
    let mut text = text::plain_with_offsets(&line[..line.floor_char_boundary(limits::STAT_LINE_BYTES)]).0;
    let marks = marks(&mut text);
    let named = marks.first().is_some_and(|first| text[..first.start].contains(char::is_alphabetic));
    (marks.iter().map(|mark| mark.label).collect(), named)
}

/// Finds the labels, and blanks out any brackets around the figures as a whole.
fn marks(text: &mut String) -> Vec<Mark> {
    let mut marks: Vec<Mark> = Vec::new();
    let (mut open, mut wrappers, mut blanks) = (Vec::new(), 0, Vec::new());
    let mut previous = ' ';
    for (at, character) in text.char_indices() {
        let starts_word = !previous.is_alphanumeric() && !"#'/+".contains(previous) && character != ' ';
        previous = character;
        if marks.last().is_some_and(|last| at < last.value) {
            continue;
        }
        match character {
            '(' | '[' => open.push(at),
            ')' | ']' => {
                open.pop();
                if open.len() < wrappers {
                    wrappers -= 1;
                    blanks.push(at);
                }
            }
            // An unclosed bracket must not hide the lines below it.
            '\n' if Label::opening(&text[at + 1..]).is_some() => open.truncate(wrappers),
            _ if starts_word && (marks.is_empty() || open.len() == wrappers) => {
                if let Some(mark) = label_first(text, at, &marks).or_else(|| number_first(text, at, &marks)) {
                    if marks.is_empty() {
                        wrappers = open.len();
                        blanks.extend(&open);
                    }
                    marks.push(mark);
                }
            }
            _ => {}
        }
    }
    blanks.into_iter().for_each(|at| text.replace_range(at..=at, ";"));
    marks
}

fn follows_a_break(text: &str, at: usize) -> bool {
    let before = text[..at].trim_end_matches([' ', '*']);
    before.is_empty() || before.ends_with([',', ';', '.', '\n', '(', '[', ':'])
}

fn is_new(label: Label, marks: &[Mark]) -> bool {
    label.can_repeat() || marks.iter().all(|mark| mark.label != label)
}

fn label_first(text: &str, at: usize, marks: &[Mark]) -> Option<Mark> {
    let (label, length) = Label::opening(&text[at..])?;
    let heading = &text[at..at + length];
    let line = text[..at].rsplit('\n').next().unwrap_or_default();
    // In a row of a table, a bar stands for the colon.
    let gap = if line.trim() == ";" {
        pattern!(r"^ ?([:;])?[ ;]*")
    } else {
        pattern!(r"^(?:\.? ?([:=])|\.(?: |\b))? ?")
    };
    let gap = gap.captures(&text[at + length..])?;
    let value = at + length + gap[0].len();
    let mark = Mark { label, heading: at..at + length, start: at, value };
    let (parted, capital) = (follows_a_break(text, at), !heading.starts_with(char::is_lowercase));
    let last = marks.last();
    let in_prose = last.is_some_and(|last| last.label.is_prose());
    let rest = text[value..].trim_start();
    if gap.get(1).is_some() {
        // "- Speed: Attacks twice a round." describes an ability, and "Swarm 2 HD: AC 7" is a name.
        let is_a_note = line.trim() == "-"
            && pattern!(r"^[A-Z][a-z]+( [^ \n]+){2,}\.(\n|$)")
                .find(rest)
                .is_some_and(|note| !text::has_dice(note.as_str()));
        let is_a_name = last.is_none()
            && label == Label::HitDice
            && Label::opening(rest).is_some_and(|(it, _)| it != Label::Damage);
        if (is_a_note && label != Label::Special) || is_a_name {
            return None;
        }
        // In "Poison Damage: 2d6" among the specials, the last word is not the creature's own.
        return (is_new(label, marks) || !in_prose)
            .then_some(mark)
            .filter(|_| parted || capital || !in_prose);
    }
    let a_label_follows = Label::opening(rest).is_some_and(|(_, length)| rest[length..].starts_with(':'));
    let is_figure = label.fits(rest) && rest.starts_with(|c: char| c.is_ascii_digit() || "-+[<".contains(c));
    let is_word = ["at", "d", "st", "in lair", "sp", "al", "na", "hits"].contains(&heading);
    let stands_out = match last {
        // No name starts with these, as one may with "Attack".
        None if ["AL", "Atk", "ATK", "Att", "ATT"].contains(&heading) => parted,
        None => (is_figure || (label == Label::Armor && label.fits(rest))) && (!label.is_prose() || parted),
        Some(last) if text[last.value..at].trim().is_empty() => false,
        Some(_) if heading == "D" => parted || in_prose,
        Some(_) if label == Label::Immunities => false,
        Some(_) if label == Label::Special => parted && capital,
        Some(_) => {
            capital || (is_figure && (parted || !in_prose)) || (parted && !in_prose && label.is_prose())
        }
    };
    let is_kind_of_save =
        last.is_some_and(|last| last.label == Label::Save) && heading.eq_ignore_ascii_case("sp");
    // A second creature's figures must not pass for more of the first one's attacks.
    let starts_again = ["HD", "AC"].contains(&heading)
        && is_figure
        && parted
        && last.is_some_and(|last| last.label.keys() == ["attacks"]);
    (stands_out
        && !is_word
        && !is_kind_of_save
        && !a_label_follows
        && (is_new(label, marks) || starts_again)
        && label.fits(rest))
    .then_some(mark)
}

/// "3 Hit Dice, 15hp", as Lamentations of the Flame Princess prints them.
fn number_first(text: &str, at: usize, marks: &[Mark]) -> Option<Mark> {
    if !text[at..].starts_with(|c: char| c.is_ascii_digit()) || !follows_a_break(text, at) {
        return None;
    }
    let found = pattern!(r"^(?i)\d[\dd+/-]{0,9} ?(hit dic?e|hd|hp|hit points)(?: each)? ?(?:[,;.(\n]|$)")
        .captures(&text[at..])?;
    let heading = found.get(1)?;
    let label = Label::opening(heading.as_str())?.0;
    let is_a_value = marks.last().is_some_and(|last| text[last.value..at].trim().is_empty());
    let heading = at + heading.start()..at + heading.end();
    (is_new(label, marks) && !is_a_value).then_some(Mark { label, value: heading.end, heading, start: at })
}

/// How much of the text up to the next label belongs to this one.
fn value_length(label: Label, text: &str) -> usize {
    let ends = |at: &usize| {
        let rest = &text[*at..];
        match rest.as_bytes()[0] {
            _ if label.is_prose() || text[..*at].trim().is_empty() => false,
            b',' if label == Label::Save => {
                !pattern!(r"^(?i), ?(\d+\b|[wpbsr][a-z/ ]*:? ?\d+\b)").is_match(rest)
            }
            b',' => !pattern!(r"^, ?\d+(?:x\d+)?(?: ?[,;.(\n]| each| ?$)").is_match(rest),
            b';' | b'\n' => true,
            b'.' => pattern!(r"^\. [A-Z]").is_match(rest),
            b' ' => label != Label::Save && pattern!(r"^ [A-Z][A-Za-z]+(?: [A-Z][A-Za-z]+)?:").is_match(rest),
            _ => false,
        }
    };
    text::outside_brackets(text).find(ends).unwrap_or(text.len())
}
