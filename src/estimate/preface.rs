//! What a reader is told before any figure: what the study is about, and who fought whom.

use std::collections::HashSet;
use std::hash::Hash;

use crate::input::names;
use crate::load::{CellSetup, Combatant, Encounters, MONSTERS, Mechanic, PARTY, Study};

/// Of a side's entries, and of the sides or kinds that take turns in one place.
const MOST_ENTRIES: usize = 6;
const MOST_RIVALS: usize = 3;

#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Preface {
    pub about: Option<String>,
    /// Such as "4 fighters of level 1 to 10 against 2 werewolves, in Swords & Wizardry". It holds for all cells.
    pub line_up: String,
    /// The chart that the scenario asks the report to open with.
    pub chart: Option<String>,
}

impl Preface {
    pub fn new(study: &Study) -> Self {
        let games: Vec<_> = study.games().iter().map(|game| game.title.clone()).collect();
        Self {
            about: study.about.clone(),
            line_up: format!("{}, in {}", Self::sides(study), listed(&games, "and")),
            chart: None,
        }
    }

    /// The line-up without its game.
    pub fn sides(study: &Study) -> String {
        let party = side(&study.cells, PARTY);
        let is_calendar = |cell: &CellSetup| match cell.series.as_ref().map(|it| &it.encounters) {
            Some(Encounters::Table { draws: Some(draws), .. }) => draws.constant() == Some(0),
            _ => false,
        };
        if study.cells.iter().all(is_calendar) {
            return format!("{party} with no fights");
        }
        let monsters = site(&study.cells).unwrap_or_else(|| side(&study.cells, MONSTERS));
        format!("{party} against {monsters}")
    }
}

/// A site has too many monsters to count them out.
fn site(cells: &[CellSetup]) -> Option<String> {
    let rooms: Option<Vec<_>> = cells.iter().map(|cell| Some(cell.site()?.rooms.len() as i32)).collect();
    let rooms = span(rooms.filter(|rooms| !rooms.is_empty())?.into_iter());
    let monsters = cells.iter().flat_map(|cell| cell.sides[MONSTERS].iter()).filter(|who| who.most() > 0);
    let kind = |who: &Combatant| who.kind.as_deref().map_or(who.name.clone(), |kind| plural(&noun(kind)));
    let mut kinds = once_each(monsters.map(kind));
    if kinds.len() > MOST_ENTRIES {
        let more = kinds.split_off(MOST_RIVALS).len();
        kinds.push(format!("{more} more kinds"));
    }
    let held = if kinds.is_empty() { String::new() } else { format!(" with {}", listed(&kinds, "and")) };
    Some(format!("a site of {}{held}", names::counted(rooms, "room")))
}

fn side(cells: &[CellSetup], side: usize) -> String {
    let roll = |cell: &'_ CellSetup| cell.sides[side].iter().map(|who| who.name.clone()).collect::<Vec<_>>();
    let rolls = once_each(cells.iter().map(roll));
    if rolls.len() > MOST_RIVALS {
        return format!(
            "each of {} {}",
            rolls.len(),
            if side == PARTY { "parties" } else { "sets of monsters" }
        );
    }
    let group = |names: &Vec<String>| {
        let cells: Vec<_> = cells.iter().filter(|cell| roll(cell) == *names).collect();
        let forms = |at: usize| cells.iter().map(|cell| &cell.sides[side][at]).collect::<Vec<_>>();
        let entries = (0..names.len()).map(forms).filter(|forms| forms.iter().any(|who| who.most() > 0));
        let has_levels = cells.iter().any(|cell| cell.game.has(Mechanic::Levels));
        let entries = entries.map(|forms| entry(&forms));
        let mut entries: Vec<_> = entries.map(|(who, level)| (who, level.filter(|_| has_levels))).collect();
        // A level that all share is said once.
        let level = entries.first().and_then(|first| first.1.clone());
        let shared =
            level.filter(|level| entries.len() > 1 && entries.iter().all(|it| it.1.as_ref() == Some(level)));
        if entries.len() > MOST_ENTRIES {
            let more = entries.split_off(MOST_ENTRIES - 1).len();
            entries.push((format!("{more} more kinds"), None));
        }
        let phrase = |(who, level): (String, Option<String>)| match level.filter(|_| shared.is_none()) {
            Some(level) => format!("{who} of {level}"),
            None => who,
        };
        let entries: Vec<_> = entries.into_iter().map(phrase).collect();
        let is_apart = |cell: &&CellSetup| {
            cell.series
                .as_ref()
                .is_some_and(|it| !matches!(&it.encounters, Encounters::List(all) if all.len() == 1))
        };
        let apart = if side == MONSTERS && entries.len() > 1 && cells.iter().any(is_apart) {
            " in separate encounters"
        } else {
            ""
        };
        listed(&entries, "and") + apart + &shared.map_or(String::new(), |level| format!(", all of {level},"))
    };
    rolls.iter().map(group).collect::<Vec<_>>().join(", or ").replace(",,", ",")
}

/// One entry in all the forms that the cells give it: who they are, and their level or Hit Dice.
fn entry(forms: &[&Combatant]) -> (String, Option<String>) {
    let counts = once_each(forms.iter().map(|who| who.count.as_ref().map_or("1", |count| &count.text)));
    let count = match counts[..] {
        [only] => only.to_owned(),
        _ => span(forms.iter().flat_map(|who| [who.count.as_ref().map_or(1, |it| it.min), who.most()])),
    };
    let number = |noun: &str| if count == "1" { noun.to_owned() } else { plural(noun) };
    let (name, kinds) = (&forms[0].name, once_each(forms.iter().map(|who| who.kind.as_deref())));
    let kinds: Vec<_> = kinds.into_iter().map(|kind| kind.map_or(name.clone(), noun)).collect();
    let is_in =
        |kind: &str| name.split([' ', ',', '-']).all(|word| names::fold(kind).contains(&names::fold(word)));
    let counted = |nouns: String| match count.as_str() {
        "1" if nouns.starts_with(['a', 'e', 'i', 'o']) || nouns.starts_with("um") => format!("an {nouns}"),
        "1" => format!("a {nouns}"),
        _ => format!("{count} {nouns}"),
    };
    let named = if count == "1" { name.clone() } else { counted(plural(name)) };
    let who = match &kinds[..] {
        [_] if forms[0].kind.is_none() => named,
        [kind] if !is_in(kind) => format!("{named} ({})", number(kind)),
        few if few.len() <= MOST_RIVALS => {
            counted(listed(&few.iter().map(|it| number(it)).collect::<Vec<_>>(), "or"))
        }
        many => {
            let sort =
                if many.iter().any(|kind| is_in(kind)) { "creature".into() } else { name.to_lowercase() };
            let each = if counts.len() == 1 { format!("{count} of ") } else { String::new() };
            format!("{each}each of {} kinds of {sort}", many.len())
        }
    };
    let level = if forms.iter().all(|who| who.is("character")) {
        Some(format!("level {}", span(forms.iter().map(|who| who.stat("level")))))
    } else {
        let dice = || forms.iter().map(|who| who.hit_dice.whole);
        let is_plain = |who: &&Combatant| who.kind.is_none() && who.hp.is_none() && who.hit_dice.whole > 1;
        let varies = kinds.len() == 1 && dice().min() != dice().max();
        (varies || forms.iter().all(is_plain)).then(|| format!("{} HD", span(dice())))
    };
    (who, level)
}

/// A bestiary's "Spider, Giant (4ft diameter)" as "giant spider (4ft diameter)".
pub(crate) fn noun(kind: &str) -> String {
    let (kind, note) = kind.split_at(kind.find(" (").unwrap_or(kind.len()));
    let kind = kind.to_lowercase();
    match kind.split_once(", ") {
        Some((genus, sort)) if sort.ends_with(genus) => format!("{sort}{note}"),
        Some((genus, sort)) => format!("{sort} {genus}{note}"),
        None => kind + note,
    }
}

/// Good for the names in bestiaries. One that looks plural already is left as it is.
pub(crate) fn plural(name: &str) -> String {
    #[rustfmt::skip]
    const ENDINGS: [(&str, &str); 16] = [
        ("uman", "umans"), ("haman", "hamans"), ("man", "men"), ("lf", "lves"), ("arf", "arves"), ("hief", "hieves"),
        ("folk", "folk"), ("fish", "fish"), ("dead", "dead"), ("ss", "sses"), ("us", "uses"), ("s", "s"), ("x", "xes"),
        ("ch", "ches"), ("sh", "shes"), ("ey", "eys"),
    ];
    let end = [" (", " of ", "-at-"].iter().filter_map(|mark| name.find(mark)).min();
    let (head, rest) = name.split_at(end.unwrap_or(name.len()));
    let (old, new) = match ENDINGS.iter().find(|(old, _)| head.ends_with(old)) {
        Some(ending) => *ending,
        None if !head.ends_with(|it: char| it.is_ascii_lowercase()) => ("", ""),
        None if head.ends_with('y') && !head.ends_with("ay") && !head.ends_with("oy") => ("y", "ies"),
        None => ("", "s"),
    };
    format!("{}{new}{rest}", &head[..head.len() - old.len()])
}

/// Such as "a, b and c".
pub(crate) fn listed(items: &[String], last_link: &str) -> String {
    match items {
        [first @ .., last] if !first.is_empty() => format!("{} {last_link} {last}", first.join(", ")),
        _ => items.concat(),
    }
}

fn span(numbers: impl Iterator<Item = i32> + Clone) -> String {
    let (least, most) = (numbers.clone().min().unwrap_or(0), numbers.max().unwrap_or(0));
    if least == most { least.to_string() } else { format!("{least} to {most}") }
}

pub(super) fn once_each<T: Clone + Eq + Hash>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = HashSet::new();
    items.filter(|item| seen.insert(item.clone())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::load::Documents;

    fn line_up(scenario: &str) -> String {
        let line_up =
            Preface::new(&Study::new(&Documents::from_text("s", scenario).unwrap()).unwrap()).line_up;
        line_up.replace(", in Swords & Wizardry", "")
    }

    #[test]
    fn a_line_up_holds_for_every_variant_and_sweep_point() {
        let sides =
            "party = [{ class = 'thief', count = 4 }]\nmonsters = [{ kind = 'Werewolf', count = 2 }]\n";
        for (more, expected) in [
            ("", "4 thieves of level 1 against 2 werewolves"),
            ("sweep.'party.*.level' = '2..9'", "4 thieves of level 2 to 9 against 2 werewolves"),
            (
                "series = { table.Werewolf = 1, draws = 0, outings = 1 }",
                "4 thieves of level 1 with no fights",
            ),
            ("sweep.'monsters.*.count' = [1, '2d4']", "4 thieves of level 1 against 1 to 8 werewolves"),
            ("sweep.'monsters.*.kind' = ['harpy', 'orc']", "4 thieves of level 1 against 2 harpies or orcs"),
            (
                "variant = [{ name = 'a' }, { name = 'b', monsters = [{ kind = 'ogre' }] }]",
                "4 thieves of level 1 against 2 werewolves, or an ogre",
            ),
        ] {
            assert_eq!(line_up(&format!("{sides}{more}")), expected);
        }
    }

    #[test]
    fn names_of_the_user_s_own_are_kept_beside_what_they_are() {
        let scenario = "party = [{ name = 'Aldo', class = 'cleric', level = 3 }, { class = 'fighter', level = 3 }]
            monsters = [{ name = 'Brute', hd = 2, count = 3 }, { name = 'Spider', kind = 'Spider, Giant (4ft diameter)' }]";
        let expected = "Aldo (cleric) and a fighter, all of level 3, against 3 Brutes of 2 HD and a giant spider (4ft diameter)";
        assert_eq!(line_up(scenario), expected);
    }
}
