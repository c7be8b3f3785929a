//! Shares a field of damage among the attacks: "1-3/1-3/1-6" by position, or "1d4 claw, 1d6 bite" by name.

use regex_lite::Captures;

use super::blow::{self, Blow, singular};
use crate::import::ability::phrases;
use crate::import::field::Field;
use crate::import::figure::Creature;
use crate::import::text::{self, pattern};
use crate::input::Result;

/// One roll of the field.
#[derive(Clone)]
struct Share {
    printed: String,
    /// The name of the attack that it says it is for.
    owner: Option<String>,
    roll: Blow,
}

impl Creature<'_> {
    pub(crate) fn deal_damage(&mut self, mut blows: Vec<Blow>, field: &Field) -> Result<Vec<Blow>> {
        let text = pattern!(r"(?i) ?/ ?(?:round|rd|rnd)\b").replace_all(&field.text, " per round");
        let text = pattern!(r"(?i)(levels?) ?/ ?(?:hit|touch)\b").replace_all(&text, "$1 per hit");
        let text = self.choose(&text, None);
        let (shares, remarks) = self.read_shares(&text, &blows, field)?;
        if shares.is_empty() {
            return Err(field.expected("damage such as 1d6 or 1-3/1-3/1-6"));
        }
        if blows.is_empty() {
            blows.push(Blow::new("", Some(shares.len() as i32), &field.place));
        }
        let mut dealt = Vec::new();
        for (mut blow, share) in self.pair(blows, &shares, field)? {
            if let Some(Share { roll, .. }) = share {
                if blow.damage.is_some() && roll.damage.is_some() && blow.damage != roll.damage {
                    return Err(field.error(format!("its {} has two different damage rolls", blow.title())));
                }
                blow.damage = blow.damage.take().or(roll.damage.clone());
                blow.add_rider(&roll.rider);
            }
            dealt.push(blow);
        }
        remarks.iter().for_each(|remark| add_remark(&mut dealt, remark));
        let suits_all = |clause: &String| {
            phrases::meaning(clause, &field.place).is_some_and(|it| it.rides.as_deref() == Some("every"))
        };
        if let [first, .., last] = &dealt[..]
            && first.damage == last.damage
            && first.riders() != last.riders()
            && let Some(clause) = last.riders().into_iter().find(suits_all)
        {
            self.report(format!("`{clause}` on any attack but the last"));
        }
        Ok(dealt)
    }

    /// The rolls, and the clauses that only remark on them.
    fn read_shares(
        &mut self,
        text: &str,
        blows: &[Blow],
        field: &Field,
    ) -> Result<(Vec<Share>, Vec<String>)> {
        let (text, after) = text::cut(text, &[";", ". "]);
        // Beside "1 bite + hug", the damage "1d8 + 2d8" is one roll for each.
        let text = match blows.iter().any(|blow| blow.is_extra) {
            true => pattern!(r" \+ (\d*d\d|\d+-\d)").replace_all(text, "/$1"),
            false => text.into(),
        };
        let (mut shares, mut remarks) = (Vec::<Share>::new(), Vec::new());
        for (index, clause) in text::pieces(&text, &[", "]).into_iter().enumerate() {
            let is_for_an_extra = owner(clause, blows).is_some_and(|owner| !phrases::is_attack(&owner.name));
            if index > 0 && text::dice(clause).is_none() && !is_for_an_extra && !self.is_passed_over(clause) {
                remarks.push(clause.to_owned());
                continue;
            }
            for piece in text::pieces(clause, &["/"]) {
                let share = share(piece, blows, field)?;
                let lasts = text::starts_with(share.roll.rider.trim(), "per round");
                if !shares.is_empty() && (lasts || (share.owner.is_none() && self.is_passed_over(piece))) {
                    self.report(piece);
                } else {
                    shares.extend(std::iter::repeat_n(share.clone(), share.roll.count as usize));
                }
            }
        }
        remarks.extend((!after.is_empty()).then(|| after.to_owned()));
        Ok((shares, remarks))
    }

    /// Whether it names an attack of a routine that is not used.
    fn is_passed_over(&self, roll: &str) -> bool {
        words(roll).iter().any(|word| words(&self.passed_over).contains(word))
    }

    /// Each attack with its roll.
    fn pair<'s>(
        &mut self,
        mut blows: Vec<Blow>,
        shares: &'s [Share],
        field: &Field,
    ) -> Result<Vec<(Blow, Option<&'s Share>)>> {
        let own = |blow: &Blow| -> Vec<&Share> {
            shares.iter().filter(|share| share.owner.as_ref() == Some(&blow.name)).collect()
        };
        let (real, extras): (Vec<Blow>, Vec<Blow>) = blows.iter().cloned().partition(|blow| !blow.is_extra);
        // "1d6 punch, by weapon" names its attacks, though the weapon has no roll.
        let is_by_name =
            shares.iter().all(|share| share.owner.is_some()) && real.iter().all(|blow| own(blow).len() <= 1);
        if !real.is_empty() && (is_by_name || real.iter().all(|blow| own(blow).len() == 1)) {
            shares
                .iter()
                .filter(|share| share.owner.is_none())
                .for_each(|share| self.report(format!("{}: {}", field.heading, share.printed)));
            return Ok(blows.into_iter().map(|blow| (blow.clone(), own(&blow).first().copied())).collect());
        }
        let fits = |blows: &[Blow]| shares.len() == blows.len() || shares.len() as i32 == blow::total(blows);
        let mut unpaired = Vec::new();
        if !fits(&blows) && !real.is_empty() {
            (blows, unpaired) = (real, extras);
        }
        let total = blow::total(&blows);
        if shares.len() as i32 == total {
            let singly = |blow: &Blow| vec![Blow { count: 1, ..blow.clone() }; blow.count as usize];
            blows = blows.iter().flat_map(singly).collect();
        } else if shares.len() != 1 && shares.len() != blows.len() {
            let attacks = crate::input::names::counted(total, "attack");
            return Err(field
                .error(format!("{} damage rolls do not fit {attacks}", shares.len()))
                .help("give one roll for all, or one for each, as in 1d3/1d3/1d6"));
        }
        let pair = |(blow, share): (Blow, &'s Share)| match &share.owner {
            Some(owner) if *owner != blow.name => {
                Err(field.error(format!("no damage is given for its {}", blow.title())))
            }
            _ => Ok((blow, Some(share))),
        };
        let paired = blows.into_iter().zip(shares.iter().cycle()).map(pair);
        paired.chain(unpaired.into_iter().map(|blow| Ok((blow, None)))).collect()
    }
}

/// Reads "2 x 1d4" or "1d6 + poison sting".
fn share(piece: &str, blows: &[Blow], field: &Field) -> Result<Share> {
    let owner = owner(piece, blows).map(|blow| blow.name.clone());
    let name = owner.as_deref().map(words).unwrap_or_default();
    let text =
        pattern!(r"(?i)(?:\b(?:per|by) )?\b([a-z]{3,})\b").replace_all(piece, |found: &Captures<'_>| {
            let is_name = words(&found[1]).iter().any(|word| name.iter().any(|own| is_alike(word, own)));
            if is_name { String::new() } else { found[0].to_owned() }
        });
    let text = text.replace("()", "");
    let text = text::trim(&text);
    let mut roll = Blow::new("", None, &field.place);
    let times = pattern!(r"^(\d\d?) ?x ?(\d*d\d|\d+-\d)").captures(text);
    roll.count = times.as_ref().and_then(|times| times[1].parse().ok()).unwrap_or(1);
    roll.take_damage(&text[times.and_then(|times| times.get(2)).map_or(0, |dice| dice.start())..]);
    if text.starts_with(|c: char| c.is_ascii_digit()) && text::dice(text).is_none() {
        return Err(field.expected("damage such as 1d6 or 1-3/1-3/1-6"));
    }
    Ok(Share { printed: piece.to_owned(), owner, roll })
}

/// A remark is on every attack if it says so, else on the one that it names, else on the last.
fn add_remark(blows: &mut [Blow], remark: &str) {
    let real = blows.iter().rposition(|blow| !blow.is_extra).unwrap_or(0);
    let named = owner(remark, blows).map(|blow| blow.name.clone());
    let for_all = pattern!(r"^(?i)(?:all|each)\b ?").find(remark);
    for (index, blow) in blows.iter_mut().enumerate() {
        if for_all.is_some() || named.as_ref().map_or(index == real, |name| *name == blow.name) {
            blow.add_rider(&remark[for_all.map_or(0, |all| all.end())..]);
        }
    }
}

/// The words that might name an attack, in the singular.
fn words(text: &str) -> Vec<String> {
    const IDLE: [&str; 9] = ["per", "and", "the", "see", "below", "weapon", "special", "each", "plus"];
    let text = text.to_lowercase();
    let all = text.split(|c: char| !c.is_alphabetic()).map(singular);
    all.filter(|word| word.len() > 2 && !IDLE.contains(&word.as_str())).collect()
}

/// A "sting" is a "stinger", and a "bite" a "snakebite".
fn is_alike(word: &str, name: &str) -> bool {
    name.ends_with(word) || name.strip_suffix("er") == Some(word) || word.strip_suffix("er") == Some(name)
}

/// The attack whose name shares the most words with a roll, unless another's shares as many.
fn owner<'b>(roll: &str, blows: &'b [Blow]) -> Option<&'b Blow> {
    let said = words(roll);
    // In "1d4 + poison" for "1 bite + poison", the word is the bite's rider.
    let score = |blow: &Blow| match blow.is_extra && roll.to_lowercase().contains(&format!("+ {}", blow.name))
    {
        true => 0,
        false => words(&blow.name).iter().filter(|own| said.iter().any(|word| is_alike(word, own))).count(),
    };
    let scores: Vec<usize> = blows.iter().map(score).collect();
    let most = scores.iter().max().filter(|most| **most > 0)?;
    let mut best = blows.iter().zip(&scores).filter(|(_, score)| *score == most).map(|(blow, _)| blow);
    best.next().filter(|first| best.all(|other| other.name == first.name))
}
