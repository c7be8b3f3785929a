//! Matching names as people type them.

/// The form in which keys, rule names and tags are compared: `Long_Sword` and `long sword` are `long-sword`.
pub(crate) fn fold(name: &str) -> String {
    // Most are plain keys, and every look-up in a table comes here.
    let is_plain = |word: &[u8]| {
        !word.is_empty()
            && word != b"armour"
            && word.iter().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit())
    };
    if name.as_bytes().split(|c| matches!(c, b'-' | b'_')).all(is_plain) {
        return name.replace('_', "-");
    }
    // An East Asian keyboard types ｏｒｃ.
    let narrow = |c: char| match c {
        '！'..='～' => char::from_u32(u32::from(c) - 0xfee0).unwrap_or(c),
        _ => c,
    };
    let lower = name.chars().map(narrow).collect::<String>().to_lowercase();
    let words =
        lower.split(|c: char| c == '_' || c == '-' || c.is_whitespace()).filter(|word| !word.is_empty());
    words.map(|word| if word == "armour" { "armor" } else { word }).collect::<Vec<_>>().join("-")
}

/// The words of a catalogue name in sorted order, so that `giant rat` is `Rat, Giant`.
fn words(name: &str) -> Vec<String> {
    let spaced = name.replace(['\'', '’'], "").replace(|c: char| !c.is_alphanumeric() && c != '+', " ");
    let mut words: Vec<String> = fold(&spaced).split('-').map(str::to_owned).collect();
    words.sort();
    words
}

pub(crate) fn share_a_word(one: &str, other: &str) -> bool {
    let others = words(other);
    words(one).iter().any(|word| others.contains(word))
}

/// Two names that `spelled` takes for one have one of these in common.
pub(crate) fn spellings(name: &str) -> [String; 2] {
    [words(name).join(" "), fold(name).replace('-', "")]
}

/// The position of the name that `typed` spells, whatever its case, spaces or word order.
pub(crate) fn spelled<'a>(typed: &str, mut names: impl Iterator<Item = &'a str> + Clone) -> Option<usize> {
    names.clone().position(|name| name.eq_ignore_ascii_case(typed)).or_else(|| {
        let (wanted, squeezed) = (words(typed), fold(typed).replace('-', ""));
        let sum = letter_sum(typed);
        names.position(|name| {
            sum.zip(letter_sum(name)).is_none_or(|(typed, own)| typed == own)
                && (words(name) == wanted || fold(name).replace('-', "") == squeezed)
        })
    })
}

/// Equal for two spellings of an ASCII name, so it rules out most others cheaply. It leaves out the `u` of `armour`.
fn letter_sum(name: &str) -> Option<u64> {
    let letters =
        name.bytes().map(|c| c.to_ascii_lowercase()).filter(|c| c.is_ascii_alphanumeric() && *c != b'u');
    name.is_ascii().then(|| letters.map(u64::from).sum())
}

/// The positions of the names that `typed` may stand for: the one that it spells, or else all that
/// contain each of its words.
pub(crate) fn candidates<'a>(typed: &str, names: impl Iterator<Item = &'a str> + Clone) -> Vec<usize> {
    if let Some(index) = spelled(typed, names.clone()) {
        return vec![index];
    }
    let wanted = words(typed);
    let has_all = |have: Vec<String>| wanted.iter().all(|word| have.contains(word));
    names.enumerate().filter(|(_, name)| has_all(words(name))).map(|(index, _)| index).collect()
}

/// A line of help that names the valid name nearest to `typed`, and that name if it is most likely what was meant.
pub(super) fn hint<S: AsRef<str>>(
    typed: &str,
    valid: impl IntoIterator<Item = S>,
) -> Option<(String, Option<String>)> {
    const LISTED: usize = 14;
    let valid: Vec<String> = valid.into_iter().map(|name| name.as_ref().to_owned()).collect();
    let typed: String = fold(typed).chars().take(80).collect();
    let sorted = words(&typed).join("-");
    let likeness = |name: &str| {
        let edits = strsim::normalized_damerau_levenshtein(&typed, &fold(name))
            .max(strsim::normalized_damerau_levenshtein(&sorted, &words(name).join("-")));
        (edits + strsim::jaro_winkler(&typed, &fold(name))) / 2.0
    };
    let (score, nearest) =
        valid.iter().rev().map(|name| (likeness(name), name)).max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(if score >= 0.55 {
        (format!("did you mean `{nearest}`?"), Some(nearest.clone()))
    } else if valid.len() <= LISTED {
        (format!("the choices are {}", quoted(&valid)), None)
    } else {
        (format!("the nearest valid name is `{nearest}`"), None)
    })
}

/// Such as "1 round" or "2d4 days", for a noun whose plural adds an `s`.
pub(crate) fn counted(count: impl ToString, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

pub(crate) fn quoted<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    names.into_iter().map(|name| format!("`{}`", name.as_ref())).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    const RATS: [&str; 3] = ["Rat, Giant", "Rat, Giant (Monstrously Huge)", "Wererat"];

    #[test]
    fn a_name_matches_whatever_its_case_spaces_or_word_order() {
        for typed in ["giant rat", "RAT,  GIANT", "giant-rat"] {
            assert_eq!(candidates(typed, RATS.into_iter()), [0]);
        }
        assert_eq!(candidates("were rat", RATS.into_iter()), [2]);
        for typed in ["Armour, Living", "ａｒｍｏｒ_living"] {
            assert_eq!(spelled(typed, ["living arm", "Living Armor"].into_iter()), Some(1));
        }
    }

    #[test]
    fn part_of_a_name_gives_every_candidate() {
        assert_eq!(candidates("rat", RATS.into_iter()), [0, 1]);
        assert_eq!(candidates("huge rat", RATS.into_iter()), [1]);
    }

    #[test]
    fn a_typo_gets_the_nearest_name() {
        assert_eq!(
            hint("atack_bonus", ["attacks", "attack_bonus"]).unwrap().0,
            "did you mean `attack_bonus`?"
        );
    }
}
