//! The report's vocabulary, and fitting text into a width.

use textwrap::wrap_algorithms::wrap_first_fit;
use unicode_width::UnicodeWidthStr;

use super::number::grouped;
use crate::estimate::{FEWEST, Metric, Results};

/// What one trial is.
pub(crate) fn trial(results: &Results) -> &'static str {
    if results.is_site() {
        "expedition"
    } else if results.series {
        "series"
    } else {
        "fight"
    }
}

pub(crate) fn trials(results: &Results) -> &'static str {
    if results.is_site() {
        "expeditions"
    } else if results.series {
        "series"
    } else {
        "fights"
    }
}

/// A metric's name in a sentence.
pub(crate) fn metric(results: &Results, metric: Metric) -> String {
    let name = match metric {
        Metric::Win if results.series => "chance of winning every fight",
        Metric::Win => "party win rate",
        Metric::Loss => "party loss rate",
        Metric::Stalemate => "stalemate rate",
        Metric::Retreat => "retreat rate",
        Metric::Tpk => "chance of a total party kill",
        Metric::AnyDeath => "chance of a party death",
        Metric::Deaths => "party deaths",
        Metric::Rounds => "rounds",
        Metric::DamageTaken => "damage to the party",
        Metric::MonstersSlain => "monsters slain",
        Metric::Extra { .. } => {
            let words = results.extra(metric).map_or("", |extra| &extra.words);
            match (results.is_released(metric), metric.is_rate()) {
                (true, true) => return format!("chance of \"{words}\""),
                (true, false) => return words.into(),
                (false, true) => return format!("chance of {words}"),
                (false, false) => words,
            }
        }
    };
    if metric.is_rate() { name.into() } else { format!("{name} per {}", trial(results)) }
}

pub(super) fn title(results: &Results) -> String {
    flagged(results, &results.title)
}

/// A title, with a warning before it if the run was stopped short.
pub(super) fn flagged(results: &Results, title: &str) -> String {
    format!("{}{title}", if results.planned.is_some() { "PARTIAL: " } else { "" })
}

/// Who fought whom, as a sentence. Shards of an earlier build may not say.
pub(super) fn line_up(results: &Results) -> String {
    let line_up = &results.preface.line_up;
    if line_up.is_empty() { String::new() } else { capitalized(line_up) + "." }
}

pub(super) fn interruption(results: &Results) -> Option<String> {
    let (done, planned) = (grouped(results.trials), grouped(results.planned?));
    Some(format!(
        "These results are partial: the run was stopped after {done} of {planned} {}.",
        trials(results)
    ))
}

/// There were too few trials to give the headline an interval.
pub(super) fn lacks_bounds(results: &Results) -> bool {
    !results.exact && results.trials < FEWEST && !results.headline.is_rate()
}

/// What a difference is called if its interval holds zero.
pub(super) fn doubt(results: &Results) -> &'static str {
    match (results.exact, lacks_bounds(results)) {
        (true, _) => "no different",
        (_, true) if results.is_site() => "too few expeditions to tell",
        (_, true) if results.series => "too few series to tell",
        (_, true) => "too few fights to tell",
        _ => "too close to call",
    }
}

/// A further sentence about the intervals, or nothing if there were enough trials.
pub(crate) fn too_few(results: &Results, count: u64) -> String {
    let unit = trials(results);
    let sentence = format!(" That is too few {unit} to tell how far a mean may be out: it takes {FEWEST}.");
    if count < FEWEST { sentence } else { String::new() }
}

/// How the figures were come by.
pub(super) fn sample(results: &Results) -> String {
    if results.exact {
        return "Exact figures, with no sampling.".to_owned();
    }
    let unit = if results.trials == 1 { trial(results) } else { trials(results) };
    let each = if results.cells.len() > 1 { " for each result" } else { "" };
    let too_few = too_few(results, results.trials);
    format!("{} {unit}{each}, seed {}, 95% intervals.{too_few}", how_many(results), results.seed)
}

/// The number of trials, or its range.
pub(super) fn how_many(results: &Results) -> String {
    let (fewest, most) = (grouped(results.fewest_trials()), grouped(results.trials));
    if fewest == most { most } else { format!("{fewest} to {most}") }
}

/// The sample size, the seed and the assumptions, which every report states.
pub(super) fn small_print(results: &Results) -> String {
    let sample = interruption(results).into_iter().chain([sample(results)]).collect::<Vec<_>>().join(" ");
    match results.assumptions.as_slice() {
        [] => sample,
        assumptions => format!("{sample} Assumes: {}.", assumptions.join("; ")),
    }
}

pub(crate) fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// It would break an SVG, drive a terminal or turn text around.
fn unfit(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// One line without unfit characters.
pub(super) fn clean(text: &str) -> String {
    text.replace(unfit, " ").split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Text without unfit characters, laid out as it was.
pub(super) fn clean_lines(text: &str) -> String {
    text.replace(|c| unfit(c) && c != '\n' && c != '\t', " ")
}

/// The width of `text` in a terminal.
pub(super) fn columns(text: &str) -> f64 {
    text.width() as f64
}

/// Cuts the middle out of `text` until it fits: similar names tend to differ at their ends.
pub(super) fn shorten(text: &str, width: f64, measure: impl Fn(&str) -> f64) -> String {
    let text = clean(text);
    if measure(&text) <= width {
        return text;
    }
    let letters: Vec<char> = text.chars().collect();
    let keeping = |kept: usize| -> String {
        let (head, tail) = (&letters[..kept - kept / 3], &letters[letters.len() - kept / 3..]);
        head.iter().chain(&['…']).chain(tail).collect()
    };
    keeping((1..letters.len()).take_while(|&kept| measure(&keeping(kept)) <= width).count())
}

/// Breaks `text` between words into at most `most` lines, shortening what still does not fit.
pub(super) fn wrap(text: &str, width: f64, most: usize, measure: impl Fn(&str) -> f64) -> Vec<String> {
    let (text, space) = (clean(text), measure(" "));
    let words: Vec<_> =
        text.split_whitespace().map(|text| Word { text, width: measure(text), space }).collect();
    let mut lines: Vec<Vec<_>> = wrap_first_fit(&words, &[width]).into_iter().map(Vec::from).collect();
    let last = lines.split_off(lines.len().min(most.max(1)) - 1).concat();
    let line = |words: &Vec<Word<'_>>| words.iter().map(|word| word.text).collect::<Vec<_>>().join(" ");
    lines
        .iter()
        .chain([&last])
        .filter(|it| !it.is_empty())
        .map(|it| shorten(&line(it), width, &measure))
        .collect()
}

/// A word as wide as a terminal or a font makes it.
#[derive(Clone, Debug)]
struct Word<'a> {
    text: &'a str,
    width: f64,
    space: f64,
}

impl textwrap::core::Fragment for Word<'_> {
    fn width(&self) -> f64 {
        self.width
    }

    fn whitespace_width(&self) -> f64 {
        self.space
    }

    fn penalty_width(&self) -> f64 {
        0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shortened_names_keep_the_end_that_tells_them_apart() {
        assert_eq!(shorten("dodging with a cap of 12", 13.0, columns), "dodging …f 12");
    }

    #[test]
    fn wrapping_drops_control_characters_and_keeps_to_its_lines() {
        assert_eq!(wrap("one\u{1b}two\nthree four five", 9.0, 2, columns), ["one two", "three …ve"]);
    }
}
