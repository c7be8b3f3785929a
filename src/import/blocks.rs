//! Finds the stat blocks of a text file, whether each takes one line or many.

use std::ops::Range;

use super::label::Label;
use super::line;
use super::text::pattern;

/// The range of each block, in order. Text that belongs to no block comes as a block of its own.
pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let mut blocks: Vec<Range<usize>> = Vec::new();
    let mut seen: Vec<Label> = Vec::new();
    // Lines without labels, which go with the block above unless they head the one below.
    let mut waiting: Vec<Range<usize>> = Vec::new();
    let (mut at, mut after_gap) = (0, false);
    for whole in text.split_inclusive('\n') {
        let (line, range) = (whole.trim(), at..at + whole.trim_end().len());
        at += whole.len();
        let (labels, named) = line::labels(line);
        let is_core = |label: &Label| matches!(label, Label::Armor | Label::Ascending | Label::HitDice);
        // After other words one label may be prose, but "Orc: HD 1" opens a block.
        let after_name = line.split_once(':').and_then(|(_, rest)| Label::opening(rest.trim_start()));
        let opens = !labels.is_empty() && after_name.is_some_and(|(label, _)| is_core(&label));
        let has_figures = opens || labels.len() > usize::from(named);
        if !line.contains(char::is_alphanumeric) {
            after_gap = true;
        } else if is_comment(line) {
            settle(&mut blocks, &mut waiting, !seen.is_empty());
            seen.clear();
        } else if has_figures {
            let repeats = |label: &Label| !label.can_repeat() && seen.contains(label);
            let is_whole = seen.iter().filter(|label| is_core(label)).count() >= 2;
            let starts = seen.is_empty()
                || labels.iter().any(|label| is_core(label) && repeats(label))
                || (is_whole && !named && repeats(&labels[0]))
                || (is_whole && after_gap && labels[0] != Label::Special);
            if starts {
                let heading =
                    waiting.iter().rposition(|line| is_title(&text[line.clone()])).filter(|_| !named);
                let start = heading.and_then(|index| waiting.split_off(index).first().map(|line| line.start));
                settle(&mut blocks, &mut waiting, !seen.is_empty());
                blocks.push(start.unwrap_or(range.start)..range.end);
                seen.clear();
            } else {
                waiting.push(range);
                settle(&mut blocks, &mut waiting, true);
            }
            seen.extend(labels.into_iter().filter(|label| !seen.contains(label)).collect::<Vec<_>>());
            after_gap = false;
        } else {
            waiting.push(range);
        }
    }
    settle(&mut blocks, &mut waiting, !seen.is_empty());
    blocks
}

fn settle(blocks: &mut Vec<Range<usize>>, waiting: &mut Vec<Range<usize>>, continues: bool) {
    if let (Some(first), Some(last)) = (waiting.first(), waiting.last()) {
        match blocks.last_mut().filter(|_| continues) {
            Some(block) => block.end = last.end,
            None => blocks.push(first.start..last.end),
        }
    }
    waiting.clear();
}

/// `#AT 1` is no comment, and `## Orc` is a heading.
fn is_comment(line: &str) -> bool {
    line.starts_with("//")
        || (line.starts_with('#') && !line.starts_with("##") && Label::opening(line).is_none())
}

fn is_title(line: &str) -> bool {
    line.split_whitespace().count() <= 7 && !pattern!(r"^\s*[-a-z]|[.,;]$|: ").is_match(line)
}
