//! What follows a dot: stats, counters, gear and the parts of an attack.

use super::vocabulary::{self, ATTACK_PARTS, Stat, StatSource};
use super::{Checker, Sense, whole};
use crate::input::{Result, names};
use crate::lang::{Event, Type, ast};
use crate::load::{Counter, Lasts, Owner};
use crate::plan::code::{Expr, Group, Report};
use crate::plan::layout::Column;
use crate::plan::symbols::{Holds, intern};

/// A stat or counter, and how a change to it is reported. `None` if no rule may change it.
pub(super) type Stored = (Column, Option<Report>);

impl<'a> Checker<'a, '_> {
    pub(super) fn field(&mut self, owner: &ast::Phrase, name: &ast::Name) -> Result<Sense> {
        let (checked, kind) = match self.meaning(owner)? {
            Sense::Occasion => return self.attack_part(name),
            _ => self.value(owner)?,
        };
        let (stat, game) = (self.stat(kind, name)?.1, &self.context.cell.game);
        // A rule is judged as it is turned on, since it may be meant for a variant that plays another game.
        if let Some(why) =
            stat.filter(|_| self.applied.is_none()).and_then(|it| game.lacks_word(&format!(".{}", it.name)))
        {
            return Err(game.misfit(&name.text, &name.span.place()).help(why));
        }
        Ok(match stat.map(|stat| stat.source) {
            Some(StatSource::Derived(kind, derive)) => Sense::Value(derive(checked, game), kind),
            Some(StatSource::DamageDice) => Sense::Value(self.weapon_dice(checked)?, Type::Number),
            Some(StatSource::Gear) => whole(Group::Gear(checked)),
            Some(StatSource::HarmedBy) => Sense::HarmedBy(checked),
            Some(StatSource::Slots) => Sense::Slots(checked),
            _ => Sense::Value(checked.field(self.stored(kind, name)?.0), self.held_in(kind, name)?),
        })
    }

    /// Picks among the dice of all the cell's weapons, since any of them may be the item.
    fn weapon_dice(&mut self, item: Expr) -> Result<Expr> {
        let cell = self.context.cell;
        let mut rows = vec![(0, 0, Expr::Const(0))];
        for attack in cell.combatants().flat_map(|who| &who.weapons).flat_map(|weapon| &weapon.attack) {
            let row = 1 + intern(&mut self.symbols().weapon_dice, attack.damage.text.clone());
            if row == rows.len() {
                let dice =
                    Checker::plain(self.context, self.rule).typed(&attack.damage.expr, Type::Number)?;
                rows.push((row as i32, row as i32, dice));
            }
        }
        let column = self.symbols().column(Owner::Item, "", "damage_dice", Holds::Stat);
        Ok(Expr::Switch(Box::new(item.field(column)), rows))
    }

    /// The type of a stat or counter that is stored.
    pub(super) fn held_in(&self, kind: Type, name: &ast::Name) -> Result<Type> {
        let (owner, stat) = self.stat(kind, name)?;
        let counter = match self.applied {
            Some(_) => self.counter(&name.text),
            None => self
                .context
                .cell
                .rules()
                .flat_map(|rule| &rule.counters)
                .find(|it| it.name == name.text && it.on == owner),
        };
        Ok(counter.filter(|_| stat.is_none()).map_or(Type::Number, |counter| counter.holds))
    }

    /// Who has the stats of this type, and its stat of this name unless a counter has the name.
    fn stat(&self, kind: Type, name: &ast::Name) -> Result<(Owner, Option<&'static Stat>)> {
        let owner = match kind {
            Type::Creature => Owner::Creature,
            Type::Item => Owner::Item,
            Type::Side => Owner::Side,
            _ => {
                return Err(name
                    .span
                    .error("only a combatant, an item, a side or an attack has parts after a dot"));
            }
        };
        let is_counter = match self.applied {
            Some(_) => self.counter(&name.text).is_some_and(|counter| counter.on == owner),
            None => self.context.counters.contains(&name.text),
        };
        Ok((
            owner,
            vocabulary::stats(owner)
                .iter()
                .find(|stat| stat.name == name.text && !(stat.gives_way && is_counter)),
        ))
    }

    pub(super) fn counter(&self, name: &str) -> Option<&'a Counter> {
        self.applied?.rule.counters.iter().find(|counter| counter.name == name)
    }

    pub(super) fn stored(&mut self, kind: Type, name: &ast::Name) -> Result<Stored> {
        let (owner, stat) = self.stat(kind, name)?;
        if let Some(stat) = stat {
            let column = match stat.source {
                StatSource::Alias(other) => self.symbols().column(owner, "", other, Holds::Stat),
                StatSource::Column(index) => Column { owner, index },
                StatSource::Optional => self.symbols().column(owner, "", stat.name, Holds::Stat),
                _ if stat.name == "ac" => {
                    return Err(name
                        .span
                        .error("this cannot be changed")
                        .help("change `aac`, where higher is better"));
                }
                _ => return Err(name.span.error("this cannot be changed")),
            };
            return Ok((column, stat.writable.then_some(Report::Stat)));
        }
        if let Some(counter) = self.counter(&name.text).filter(|counter| counter.on == owner) {
            let scope = self.applied.filter(|_| !counter.shared).map_or("", |applied| &applied.rule.name);
            let column = self.symbols().column(owner, scope, &counter.name, Holds::Counter(counter.lasts));
            let shown = (self.rule, counter.name.clone());
            let report = if counter.hidden || counter.holds == Type::Creature {
                Report::Hidden
            } else {
                Report::Counter(intern(&mut self.symbols().counters, shown))
            };
            return Ok((column, Some(report)));
        }
        if self.applied.is_none() {
            // Tactics and measures can read the counter of any rule, if its name is not in doubt.
            let symbols = &self.context.symbols;
            let named = symbols
                .extras(owner)
                .filter(|(_, extra)| matches!(extra.holds, Holds::Counter(_)) && extra.name == name.text);
            match named.collect::<Vec<_>>()[..] {
                [(index, _)] => return Ok((Column { owner, index }, None)),
                [] if self.context.counters.contains(&name.text) => {
                    return Ok((
                        self.symbols().column(owner, "[off]", &name.text, Holds::Counter(Lasts::Series)),
                        None,
                    ));
                }
                [] => {}
                _ => {
                    return Err(name.span.error(format!("more than one rule has a counter `{}`", name.text)));
                }
            }
        }
        let error = name.span.error(format!("{} has no `{}`", kind.noun(), name.text));
        if vocabulary::state(&name.text).is_some()
            || self.context.words.contains(&name.text) && self.counter(&name.text).is_none()
        {
            return Err(error.help(format!("to test for a tag or state, write `... is {}`", name.text)));
        }
        let counters = self
            .applied
            .iter()
            .flat_map(|applied| &applied.rule.counters)
            .filter(|counter| counter.on == owner);
        let known = vocabulary::stats(owner)
            .iter()
            .map(|stat| stat.name)
            .chain(counters.map(|counter| counter.name.as_str()));
        Err(error.suggest(&name.text, known))
    }

    fn attack_part(&mut self, name: &ast::Name) -> Result<Sense> {
        let text = name.text.as_str();
        match ATTACK_PARTS.iter().find(|part| part.name == text) {
            Some(part) if self.event.is_some_and(part.is_known_in) => {
                Ok(Sense::Value((part.value)(), part.kind))
            }
            Some(part) => {
                let events =
                    Event::ALL.iter().filter(|event| (part.is_known_in)(**event)).map(|event| event.key());
                let help = format!("it is in events such as {}", names::quoted(events.take(4)));
                Err(name.span.error(format!("`{text}` is not known yet in this event")).help(help))
            }
            None if self.context.words.contains(text) => {
                Err(name.span.error(format!("an attack has no `{text}`")).help(format!(
                    "to test for a tag, write `attack is {text}`; the natural d20 is `attack.roll`"
                )))
            }
            None => Err(name
                .span
                .error(format!("an attack has no `{text}`"))
                .suggest(text, ATTACK_PARTS.iter().map(|part| part.name))),
        }
    }
}
