//! Attack routines: "2 claws (1d3), bite (1d6)", or "3 (2 claws/1 sting)" with "1d10/1d10/1d4 + poison".

use super::creature::{Creature, text_or_int};
use super::label::{Field, Label};
use super::text::{self, pattern};
use super::{System, phrases};
use crate::input::{Entry, Node, Place, Result, Table, Value};
use crate::limits;

/// One entry of `attacks` in the making.
#[derive(Clone, Debug)]
pub(super) struct Blow {
    pub name: String,
    pub count: i32,
    pub damage: Option<String>,
    /// The words that follow its damage.
    pub rider: String,
    /// Its tags, bonus and abilities.
    pub keys: Table,
    pub place: Place,
}

const BETWEEN_ATTACKS: &[&str] = &[",", "/", ";", " and ", " & "];

impl Creature<'_> {
    /// Takes from `loose` any attacks that are printed with no label.
    pub(super) fn read_attacks(&mut self, loose: &mut [Field]) -> Result<()> {
        let (named, counted) = (self.field(Label::Attacks), self.field(Label::AttackCount));
        let damage = self.field(Label::Damage);
        let unlabelled = if named.or(counted).or(damage).is_none() { take_unlabelled(loose) } else { None };
        let mut blows = Vec::new();
        if let Some(field) = named.or(counted).or(unlabelled.as_ref()) {
            blows = self.read_routine(field, &field.text, damage.is_some(), true)?;
        }
        if let (Some(_), Some(counted)) = (named, counted) {
            let count = counted.text.parse().map_err(|_| counted.expected("a number of attacks"))?;
            spread(&mut blows, count, counted)?;
        }
        if let Some(field) = damage {
            blows = self.deal_damage(blows, field)?;
        }
        if blows.iter().map(|blow| blow.count).sum::<i32>() > limits::ATTACKS_A_ROUND {
            let message =
                format!("these are more than the limit of {} attacks a round", limits::ATTACKS_A_ROUND);
            return Err(crate::input::Error::at(&blows[0].place, message));
        }
        blows.into_iter().for_each(|blow| self.admit(blow));
        Ok(())
    }

    /// Reads the first of the routines that `or` parts, and reports the others.
    fn read_routine(
        &mut self,
        field: &Field,
        text: &str,
        has_damage: bool,
        outermost: bool,
    ) -> Result<Vec<Blow>> {
        let text = self.first_choice(text);
        if pattern!(r"^\d+ ?(?:-|/|to) ?\d+(?: |$)").is_match(text)
            && (has_damage || field.label == Label::AttackCount)
        {
            return Err(field.error(format!("`{text}` is not a fixed number of attacks")).help("choose one"));
        }
        let text = pattern!(r"\) ?\+ ?(\d+ ?x? [A-Za-z])").replace_all(text, "), $1");
        let text = pattern!(r"(?i)(?:by )?weapon, (?:usually|typically|often) (?:an? )?").replace(&text, "");
        let marks = [BETWEEN_ATTACKS, if has_damage { &[" + "] } else { &[] }].concat();
        let mut blows: Vec<Blow> = Vec::new();
        for piece in text::pieces(text::unbracketed(&text), &marks) {
            if pattern!(r"(?i)^(\d*d\d+|\d+-\d+) [a-z ]+(\(|$)")
                .captures(piece)
                .is_some_and(|found| has_damage || &found[2] == "(")
            {
                return Err(field
                    .error(format!("`{piece}` is not a fixed number of attacks"))
                    .help("choose one"));
            }
            if piece.eq_ignore_ascii_case("special") && !blows.is_empty() {
                self.report("its special attack");
                continue;
            }
            let head = pattern!(r"^(?i)(?:(\d{1,3})(?: ?x ?| |$|\b))?(?:([-+]\d\d?)\b ?)?").captures(piece);
            // A piece that opens with dice has neither count nor name.
            let head = head.filter(|_| !pattern!(r"^(?i)\d*d\d|^\d+-\d").is_match(piece));
            let part = |index| head.as_ref().and_then(|head| head.get(index)).map(|part| part.as_str());
            let rest = &piece[part(0).map_or(0, str::len)..];
            let name_end =
                pattern!(r"(?i)[(\[:+]|\b\d*d\d|\b\d|\bx ?\d|\b(?:for|doing|at) \d|-\d").find(rest);
            let (name, mut rest) = rest.split_at(name_end.map_or(rest.len(), |end| end.start()));
            let mut blow = Blow::new(name, part(1).and_then(|count| count.parse().ok()), &field.place);
            let mut plus = part(2);
            if let Some(after) =
                pattern!(r"^([-+]\d\d?)(?: |$)").captures(rest).and_then(|found| found.get(1))
            {
                (plus, rest) = (plus.or(Some(after.as_str())), &rest[after.end()..]);
            }
            self.read_plus(&mut blow, plus, field);
            let rest = pattern!(r"^(?i)[ :]*(?:(?:for|doing|at) )?").replace(rest, "");
            let rest = blow.take_count(&rest, has_damage);
            match text::bracketed(rest) {
                Some((inside, after))
                    if outermost
                        && blow.name.is_empty()
                        && pattern!(r"^(?i)(\d+ ?x? )?[a-z]{2}").is_match(inside) =>
                {
                    let mut named = self.read_routine(field, inside, has_damage, false)?;
                    spread(&mut named, blow.count, field)?;
                    self.report_rest(field, after);
                    blows.extend(named);
                    continue;
                }
                Some((inside, after)) => {
                    let after = blow.take_count(after.trim_start(), false);
                    let each = text::pieces(inside, &["/"]);
                    if each.len() > 1 && each.iter().all(|one| text::dice(one).is_some()) {
                        let damage = Field { text: format!("{inside} {after}"), ..field.clone() };
                        // In "claw/claw/bite (1d3/1d3/1d6)" they are for the names before this one too.
                        let first =
                            blows.iter().rposition(|blow| blow.damage.is_some()).map_or(0, |last| last + 1);
                        let sharers = [blows.split_off(first), vec![blow]].concat();
                        blows.extend(self.deal_damage(sharers, &damage)?);
                        continue;
                    }
                    blow.take_damage(inside);
                    blow.rider = format!("{}, {after}", blow.rider);
                }
                None => blow.take_damage(rest),
            }
            blows.push(blow);
        }
        Ok(blows)
    }

    fn first_choice<'t>(&mut self, text: &'t str) -> &'t str {
        let (first, others) = text::cut(text, &[" or "]);
        // "1d6 or by weapon" offers nothing else to simulate.
        if !others.is_empty() && !phrases::is_any_weapon(others) {
            self.report(format!("or {others}"));
        }
        first
    }

    /// A plus on a weapon is magic. Alone it is the attack bonus, and on a claw it could be either.
    fn read_plus(&mut self, blow: &mut Blow, plus: Option<&str>, field: &Field) {
        let Some(plus) = plus.and_then(|plus| plus.parse::<i32>().ok()) else { return };
        if blow.name.is_empty() && !self.has(&["attack_bonus", "thac0"]) {
            self.set_int("attack_bonus", plus, field);
        } else if (1..=3).contains(&plus) && phrases::is_weapon(&blow.name) {
            blow.keys.insert(Entry::new(
                "bonus",
                &field.place,
                Node::new(Value::Int(plus.into()), &field.place),
            ));
            phrases::add_tag(&mut blow.keys, "magic", &field.place);
            (1..=plus)
                .for_each(|grade| phrases::add_tag(&mut blow.keys, &format!("magic+{grade}"), &field.place));
        } else {
            self.report(format!("the {plus:+} on its {}", blow.title()));
        }
    }

    /// Shares out a field such as "1-3/1-3/1-6" among the attacks.
    fn deal_damage(&mut self, mut blows: Vec<Blow>, field: &Field) -> Result<Vec<Blow>> {
        let (text, remarks) = text::cut(self.first_choice(&field.text), &[";", ". "]);
        let mut rolls: Vec<Blow> = Vec::new();
        let mut remarks = vec![remarks];
        for (index, clause) in text::pieces(text, &[", "]).into_iter().enumerate() {
            if index > 0 && text::dice(clause).is_none() {
                remarks.push(clause);
                continue;
            }
            for piece in text::pieces(clause, &["/"]) {
                let mut roll = Blow::new("", None, &field.place);
                let times = pattern!(r"^(\d\d?) ?x ?").captures(piece);
                roll.count = times.as_ref().and_then(|times| times[1].parse().ok()).unwrap_or(1);
                roll.take_damage(&piece[times.map_or(0, |times| times[0].len())..]);
                rolls.extend(std::iter::repeat_n(roll.clone(), roll.count as usize));
            }
        }
        if rolls.is_empty() {
            return Err(field.expected("damage such as 1d6 or 1-3/1-3/1-6"));
        }
        if blows.is_empty() {
            blows.push(Blow::new("", Some(rolls.len() as i32), &field.place));
        }
        let total: i32 = blows.iter().map(|blow| blow.count).sum();
        if rolls.len() == total as usize {
            let singly =
                |blow: &Blow| std::iter::repeat_n(Blow { count: 1, ..blow.clone() }, blow.count as usize);
            blows = blows.iter().flat_map(singly).collect();
        } else if rolls.len() != 1 && rolls.len() != blows.len() {
            return Err(field
                .error(format!(
                    "{} damage rolls do not fit {total} attack{}",
                    rolls.len(),
                    if total == 1 { "" } else { "s" }
                ))
                .help("give one roll for all, or one for each, as in 1d3/1d3/1d6"));
        }
        let names: Vec<String> = blows.iter().map(|blow| blow.name.clone()).collect();
        for (index, blow) in blows.iter_mut().enumerate() {
            // "1d6 bite, 1d4 claw" says which is which.
            let naming = |roll: &Blow| roll.rider_after(&blow.name);
            let roll =
                rolls.iter().find(|roll| naming(roll).is_some()).unwrap_or(&rolls[index % rolls.len()]);
            if names.iter().any(|name| *name != blow.name && roll.rider_after(name).is_some()) {
                return Err(field.error(format!("no damage is given for its {}", blow.title())));
            }
            let rider = naming(roll).unwrap_or_else(|| roll.rider.clone());
            if blow.damage.is_some() && roll.damage.is_some() && blow.damage != roll.damage {
                return Err(field.error(format!("its {} has two different damage rolls", blow.title())));
            }
            blow.damage = blow.damage.take().or(roll.damage.clone());
            blow.rider = format!("{}, {rider}", blow.rider);
        }
        for remark in remarks.into_iter().filter(|remark| !remark.is_empty()) {
            let for_all = pattern!(r"^(?i)(?:all|each)\b ?").find(remark);
            let reached = if for_all.is_some() { 0 } else { blows.len().saturating_sub(1) };
            let remark = &remark[for_all.map_or(0, |all| all.end())..];
            blows[reached..].iter_mut().for_each(|blow| blow.rider = format!("{}, {remark}", blow.rider));
        }
        if let [first, .., last] = &blows[..]
            && first.damage == last.damage
            && first.rider != last.rider
            && last.rider_suits_every_attack()
        {
            self.report(format!(
                "`{}` on any attack but the last",
                text::trim(&last.rider).trim_start_matches(['+', ' '])
            ));
        }
        Ok(blows)
    }

    /// Settles an attack's damage and riders, and adds it to those that are made.
    fn admit(&mut self, mut blow: Blow) {
        let mut by_weapon = phrases::is_weapon(&blow.name);
        for clause in blow.riders() {
            let clause =
                pattern!(r"^(?i)(?:(?:points? of damage|damage|dmg|points?|hp|each|all|plus|and)\b ?)+")
                    .replace(&clause, "");
            let clause = text::unbracketed(&clause);
            if phrases::is_any_weapon(clause) || (blow.damage.is_none() && phrases::is_weapon(clause)) {
                by_weapon = true;
                if blow.name.is_empty() && blow.damage.is_none() {
                    blow.name =
                        if phrases::is_any_weapon(clause) { "weapon".into() } else { clause.to_lowercase() };
                }
            } else if !clause.is_empty() && !blow.apply_rider(clause) {
                self.report(format!("{}: {clause}", blow.title()));
            }
        }
        if blow.damage.is_none() {
            blow.damage = if blow.keys.get("special").is_some() && !by_weapon {
                Some("0".to_owned())
            } else if self.setting.system == Some(System::WhiteBox)
                && (by_weapon || phrases::is_attack(&blow.name))
            {
                Some("1d6".to_owned())
            } else if by_weapon {
                self.report(format!("the damage of its {}, which is not given (1d6 is used)", blow.name));
                Some("1d6".to_owned())
            } else {
                None
            };
        }
        if blow.damage.is_none() {
            if !self.has(&["weapon", "class", "kind"]) || blow.count != 1 || !blow.name.is_empty() {
                self.report(format!("its {}, for which no damage is given", blow.title()));
            }
        } else if blow.count > 0 {
            phrases::tag_attack(&blow.name, &mut blow.keys, &blow.place);
            let is_same = |last: &&mut Blow| {
                Blow { count: blow.count, ..(**last).clone() }.node().to_string() == blow.node().to_string()
            };
            match self.attacks.last_mut().filter(is_same) {
                Some(last) => last.count += blow.count,
                None => self.attacks.push(blow),
            }
        }
    }

    pub(super) fn write_attacks(&mut self) {
        let mut names: Vec<String> = Vec::new();
        for blow in &mut self.attacks {
            // An override finds an attack by its name.
            let title = blow.title().to_owned();
            let earlier = names.iter().filter(|name| **name == title).count();
            blow.name = if earlier == 0 { title.clone() } else { format!("{title} {}", earlier + 1) };
            names.push(title);
        }
        let inherits = self.has(&["kind", "stats"]) || self.is_given(&["weapon", "class"]);
        if self.attacks.is_empty() && inherits {
            return;
        }
        let is_printed = |field: &Field| field.label.keys() == ["attacks"];
        if self.attacks.is_empty() && !self.fields.iter().any(is_printed) && !self.is_given(&["attacks"]) {
            self.report("its attacks, which are not given");
        }
        let list = self.attacks.iter().map(Blow::node).collect();
        self.set("attacks", Value::List(list), self.place);
    }
}

impl Blow {
    fn new(name: &str, count: Option<i32>, place: &Place) -> Self {
        let name = text::trim(name).to_lowercase();
        let spelled = ["one ", "two ", "three ", "four "].iter().position(|word| name.starts_with(word));
        let name = pattern!(r"^(?:one|two|three|four|an?|by) | ?\battacks?$| -$").replace_all(&name, "");
        let count = count.or(spelled.map(|index| index as i32 + 1));
        // "claws" without a number stays one attack, as printed.
        let name = if count.is_some_and(|count| count > 1) { singular(&name) } else { name.into_owned() };
        let (count, place) = (count.unwrap_or(1), place.clone());
        Self { name, count, damage: None, rider: String::new(), keys: Table::default(), place }
    }

    /// The clauses of its rider.
    pub fn riders(&self) -> Vec<String> {
        let rider = pattern!(r"(?i)\bor (by)\b|\+ ?([a-z])|\+ (\d)").replace_all(&self.rider, ", $1$2$3");
        let rider = pattern!(r"(?i)poison[,;] (save (?:at )?[-+]\d+)").replace_all(&rider, "poison ($1)");
        let clauses = text::pieces(text::unbracketed(&rider), &[",", ";", " plus ", " and ", "&"]);
        clauses.into_iter().map(str::to_owned).collect()
    }

    pub fn title(&self) -> &str {
        if self.name.is_empty() { "attack" } else { &self.name }
    }

    /// Takes "x2" or "(x2)" from the start of `text`; also "(2)", if damage is given elsewhere.
    fn take_count<'t>(&mut self, text: &'t str, bare: bool) -> &'t str {
        let found = pattern!(r"^(?i)(?:\(x ?(\d\d?)\)|x ?(\d\d?)\b|\((\d\d?)\)) ?").captures(text);
        let found =
            found.filter(|found| found.get(3).is_none() || bare || text[found[0].len()..].starts_with('('));
        let Some(found) = found else { return text };
        let count = found.iter().skip(1).flatten().find_map(|count| count.as_str().parse().ok());
        self.count = self.count.saturating_mul(count.unwrap_or(1)).min(limits::ATTACKS_A_ROUND + 1);
        self.name = singular(&self.name);
        &text[found[0].len()..]
    }

    fn take_damage(&mut self, text: &str) {
        let text = text.trim();
        let text = pattern!(r"^(?i)(?:by )?weapon ?\((\d*d\d[^()]*)\)$|^(?:by )?weapon,? (?:or )?(\d*d\d.*)")
            .replace(text, "$1$2");
        // In "(1 level)" the number is not damage.
        let is_other = |rest: &str| {
            pattern!(r"^(?i) ?(?:levels?|rounds?|turns?|str|strength|con|dex|wis|ft|feet)\b").is_match(rest)
        };
        match text::dice(&text).filter(|(_, rest)| !is_other(rest)) {
            Some((dice, rest)) => {
                self.rider = self.take_count(rest.trim_start(), false).to_owned();
                self.damage = Some(dice);
            }
            None => self.rider = text.into_owned(),
        }
    }

    fn node(&self) -> Node {
        let entry = |key, value| Entry::new(key, &self.place, Node::new(value, &self.place));
        let mut entries = vec![entry("name", Value::Text(self.title().to_owned()))];
        entries.extend(self.damage.iter().map(|damage| entry("damage", text_or_int(damage))));
        entries.extend((self.count != 1).then(|| entry("count", Value::Int(self.count.into()))));
        entries.extend(self.keys.entries.iter().cloned());
        Node::new(Value::Table(Table { entries }), &self.place)
    }
}

fn singular(name: &str) -> String {
    let name = pattern!(r"(ch|sh|ss)es$|([^su])s$").replace(name, "$1$2");
    name.replace("hoove", "hoof").replace("knive", "knife")
}

/// Makes the named attacks add up to the number that is printed beside them.
fn spread(blows: &mut [Blow], count: i32, field: &Field) -> Result<()> {
    let total: i32 = blows.iter().map(|blow| blow.count).sum();
    let plurals: Vec<usize> = (0..blows.len())
        .filter(|index| {
            blows.len() == 1
                || (blows[*index].count == 1 && singular(&blows[*index].name) != blows[*index].name)
        })
        .collect();
    match plurals[..] {
        _ if total == count => Ok(()),
        [only] if blows[only].count == 1 && (total..=limits::ATTACKS_A_ROUND).contains(&count) => {
            blows[only].count += count - total;
            blows[only].name = singular(&blows[only].name);
            Ok(())
        }
        _ => Err(field.error(format!("this gives {count} as the number of attacks, but names {total}"))),
    }
}

/// Gathers clauses such as "sword 1d8" and "1 bite attack doing 1d6 damage".
fn take_unlabelled(loose: &mut [Field]) -> Option<Field> {
    let mut taken: Option<Field> = None;
    for field in loose {
        let is_attack = |clause: &&str| {
            let found = pattern!(r"^(?i)(?:\d+ )?([a-z -]+?) \(?\d*d\d").captures(clause);
            found.is_some_and(|found| phrases::is_attack(&found[1]))
        };
        let (attacks, others): (Vec<&str>, Vec<&str>) =
            text::pieces(&field.text, &[",", ";", ". "]).into_iter().partition(is_attack);
        if !attacks.is_empty() {
            let all = taken.get_or_insert_with(|| Field { text: String::new(), ..field.clone() });
            all.text = format!("{}, {}", all.text, attacks.join(", "));
            field.text = others.join(", ");
        }
    }
    taken
}
