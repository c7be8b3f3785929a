//! A profile's actions and the tactics that choose among them.

use super::fitter::Fitter;
use super::futility::Futility;
use super::roster::{Roster, StatLine, slot_of};
use crate::check::{CheckedAction, Checker, Context, Occasion};
use crate::input::{Error, Result, names};
use crate::lang::{About, var};
use crate::load::{Applied, Bearer, Owner};
use crate::plan::code::{
    Expr, Fact, Group, Handler, Order, Question, Report, Selection, Statement, Step, Whose,
};
use crate::plan::layout::{Column, creature, item, slot};
use crate::plan::symbols::Holds;
use crate::plan::{Action, Tactic};

/// A profile's actions with their columns allotted and its tactics checked, before the layout is fixed.
pub(super) struct Repertoire<'a> {
    known: Vec<KnownAction<'a>>,
    tactics: Vec<WrittenTactic>,
    precast: Vec<usize>,
    /// The first column of spell slots.
    slots: Option<usize>,
}

struct KnownAction<'a> {
    applied: &'a Applied,
    checked: Option<&'a CheckedAction>,
    uses: Option<usize>,
    spell_level: i32,
}

struct WrittenTactic {
    action: Option<usize>,
    filter: Option<Question>,
    when: Option<Question>,
}

impl<'a> Repertoire<'a> {
    pub fn new(stat_line: &StatLine<'a>, context: &mut Context<'_>) -> Result<Self> {
        let mut known = Vec::new();
        for (applied, checked) in stat_line
            .rules
            .iter()
            .filter(|(applied, checked)| checked.action.is_some() || applied.copies.is_some())
        {
            let checked = checked.action.as_ref();
            let limited = applied.copies.is_some() || checked.is_some_and(|action| action.uses.is_some());
            // A potion, once drunk, does not come back in downtime.
            let holds = if applied.bearer == Bearer::Pack { Holds::Pack } else { Holds::Stock };
            let scope = format!("{} {:?} {}", applied.listed_as, applied.bearer, applied.copies.is_some());
            let uses = limited.then(|| context.symbols.column(Owner::Creature, &scope, "uses", holds).index);
            let cast = applied.copies.is_some() && applied.bearer != Bearer::Pack;
            let spell_level =
                applied.rule.spell_level(&stat_line.who.spell_lists).filter(|_| cast).unwrap_or(0);
            known.push(KnownAction { applied, checked, uses, spell_level });
        }
        let has_slots = known.iter().any(|action| action.spell_level > 0)
            || stat_line.who.slots.iter().any(|slots| *slots > 0);
        let slots = has_slots.then(|| context.symbols.slots().index);
        let mut repertoire = Self { known, tactics: Vec::new(), precast: Vec::new(), slots };
        for (name, place) in &stat_line.who.precast {
            let unknown = || {
                Error::at(place, format!("{} has no `{name}` to cast", stat_line.who.name))
                    .suggest(name, repertoire.names())
            };
            let found = repertoire.named(name).next();
            if found.is_none() && !context.ever_has(stat_line.who, name) {
                return Err(unknown().help("a spell cast before the fight must also be among `spells`"));
            }
            repertoire.precast.extend(found);
        }
        repertoire.tactics = repertoire.lines(stat_line, context)?;
        Ok(repertoire)
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.known.iter().map(|action| action.applied.listed_as.as_str())
    }

    fn named(&self, name: &str) -> impl Iterator<Item = usize> {
        let name = names::fold(name).replace(['\'', '’'], "");
        let actions = self.known.iter().enumerate().filter(|(_, action)| action.checked.is_some());
        let has_name = |applied: &Applied| applied.listed_as == name || applied.rule.name == name;
        let taken = actions.clone().any(|(_, action)| has_name(action.applied));
        let fits = |applied: &Applied| {
            if taken { has_name(applied) } else { applied.rule.answers_to.contains(&name) }
        };
        actions
            .filter(|(_, action)| fits(action.applied))
            .map(|(index, _)| index)
            .collect::<Vec<_>>()
            .into_iter()
    }

    fn lines(&self, stat_line: &StatLine<'a>, context: &mut Context<'_>) -> Result<Vec<WrittenTactic>> {
        let mut usual: Vec<usize> =
            (0..self.known.len()).filter(|index| self.known[*index].checked.is_some()).collect();
        usual.sort_by_key(|index| {
            self.known[*index].applied.rule.action.as_ref().map(|action| (!action.free, -action.priority))
        });
        let line = |action| WrittenTactic { action: Some(action), filter: None, when: None };
        let Some(written) = &stat_line.who.tactics else { return Ok(usual.into_iter().map(line).collect()) };
        let mut lines = Vec::new();
        for (index, tactic) in written.iter().enumerate() {
            let name = &tactic.action;
            if index > 0
                && matches!(&written[index - 1], last if last.action.text == "attack" && last.filter.is_none() && last.when.is_none())
            {
                return Err(name
                    .span
                    .error("this tactic is never reached: the `attack` before it always holds"));
            }
            let actions: Vec<Option<usize>> = match name.text.as_str() {
                "attack" => vec![None],
                "default" => usual.iter().copied().map(Some).collect(),
                _ => self.named(&name.text).map(Some).collect(),
            };
            if actions.is_empty() && name.text != "default" && !context.ever_has(stat_line.who, &name.text) {
                let error =
                    name.span.error(format!("{} has no spell or action `{}`", stat_line.who.name, name.text));
                return Err(error.suggest(&name.text, self.names().chain(["attack", "default"])));
            }
            let filter = tactic
                .filter
                .as_ref()
                .map(|filter| Checker::for_tactic(context).filter(filter))
                .transpose()?;
            let when = tactic
                .when
                .as_ref()
                .map(|when| Checker::for_tactic(context).truth_question(when))
                .transpose()?;
            let aimless = |action: &Option<usize>| {
                action.is_some_and(|action| {
                    self.known[action].checked.is_some_and(|action| action.targets.is_none())
                })
            };
            if let (Some(filter), true) = (&tactic.filter, actions.iter().any(aimless)) {
                return Err(filter
                    .span
                    .error(format!("`{}` has no targets to choose among", name.text))
                    .help("use `when` to say when to take it"));
            }
            lines.extend(actions.into_iter().map(|action| WrittenTactic {
                action,
                filter: filter.clone(),
                when: when.clone(),
            }));
        }
        Ok(lines)
    }

    /// Puts slots and prepared spells in the template record.
    pub fn stock(&self, stat_line: &StatLine<'_>, record: &mut [i32]) {
        if let Some(first) = self.slots {
            record[first..first + stat_line.who.slots.len()].copy_from_slice(&stat_line.who.slots);
        }
        for action in &self.known {
            if let (Some(column), Some(copies)) = (action.uses, action.applied.copies) {
                record[column] = copies;
            }
        }
    }

    /// Gives each action that is not prepared its number of uses. What is a plain number goes in the template.
    pub fn uses(&self, fitter: &mut Fitter<'_>) -> (Vec<(usize, i32)>, Vec<Handler>) {
        let (mut fixed, mut rolled) = (Vec::new(), Vec::new());
        for action in self.known.iter().filter(|action| action.applied.copies.is_none()) {
            let (Some(column), Some(uses)) =
                (action.uses, action.checked.and_then(|action| action.uses.as_ref()))
            else {
                continue;
            };
            match fitter.expr(&uses.expr) {
                Expr::Const(number) => fixed.push((column, number)),
                value => {
                    let step = Step::Store {
                        at: Expr::Var(var::DEFENDER),
                        column: Column::creature(column),
                        op: None,
                        value,
                        report: Report::Hidden,
                    };
                    let body = vec![Statement { site: uses.site, step }];
                    rolled.push(Handler {
                        rule: uses.rule,
                        event: None,
                        threat: 0,
                        me: var::DEFENDER,
                        source: None,
                        floors: false,
                        is_late: false,
                        has_changed: false,
                        reassigned: 0,
                        body,
                        compiled: Default::default(),
                    });
                }
            }
        }
        (fixed, rolled)
    }

    pub fn actions(&self, roster: &Roster<'_>, profile: usize, fitter: &Fitter<'_>) -> Vec<Action> {
        let action = |known: &KnownAction<'_>| {
            let mut tags = known.applied.rule.tags.clone();
            tags.push(known.applied.listed_as.clone());
            // Drinking a spell, or having it as a power, is not casting it.
            tags.retain(|tag| tag != "spell" || known.spell_level > 0);
            let (rule, lists) = (&known.applied.rule, &roster.stat_lines[profile - 1].who.spell_lists);
            tags.extend(rule.spell.iter().map(|(list, _)| list.clone()));
            let occasion = Occasion {
                rule: fitter.folder.knowledge.symbols.find_rule(&rule.name).unwrap_or(0),
                tags: &tags,
                spell_level: known.spell_level,
                scroll_level: rule
                    .spell_level(lists)
                    .filter(|_| known.applied.bearer == Bearer::Pack)
                    .unwrap_or(0),
                own_list: rule.spell.iter().any(|(list, _)| lists.contains(list)),
                ..Occasion::default()
            };
            let mut fitter = fitter.on(&occasion);
            let programs = roster.programs(&[About::Action], profile, &fitter);
            fitter.folder.own_slot = slot_of(known.applied.bearer);
            Action {
                name: known.applied.rule.name.clone(),
                rule: occasion.rule,
                scroll: occasion.scroll_level > 0,
                listed_as: known.applied.listed_as.clone(),
                uses: known.uses,
                slots: self
                    .slots
                    .filter(|_| known.spell_level > 0)
                    .map(|first| first + known.spell_level as usize - 1),
                spell_level: known.spell_level,
                free: known.applied.rule.action.as_ref().is_some_and(|action| action.free),
                after_fight: known.applied.rule.action.as_ref().is_some_and(|action| action.after_fight),
                programs,
                effect: known.checked.map(|action| {
                    fitter.handler(&action.effect).unwrap_or(action.effect.with_body(Vec::new()))
                }),
            }
        };
        self.known.iter().map(action).collect()
    }

    /// The tactics for a fight, and those for before it.
    pub fn tactics(
        &self,
        profile: usize,
        actions: &[Action],
        fitter: &Fitter<'_>,
        futility: Option<&Futility<'_>>,
    ) -> (Vec<Tactic>, Vec<Tactic>) {
        let tactic = |line: &WrittenTactic| {
            let known = line.action.map(|action| &self.known[action]);
            let mut fitter = fitter.clone();
            fitter.folder.own_slot = known.map_or(slot::BARE, |known| slot_of(known.applied.bearer));
            let checked = known.and_then(|known| known.checked);
            let foes = Group::Creatures { whose: Whose::Foes(var::DEFENDER), fallen_too: false };
            let plain = Selection {
                group: foes,
                it: var::LOCALS,
                filter: None,
                order: Order::Listed,
                limit: None,
                budget: None,
            };
            let targets = if known.is_some() {
                checked.and_then(|action| action.targets.as_ref())
            } else {
                Some(&plain)
            };
            let targets = targets.map(|targets| fitter.selection(targets)).map(|targets| {
                let effect = checked.and_then(|action| fitter.folder.clone().handler(&action.effect));
                let open = futility
                    .zip(effect)
                    .and_then(|(futility, effect)| futility.open_to(&effect, profile, targets.it));
                let eligible = Selection {
                    group: targets.group.clone(),
                    filter: open.into_iter().chain(targets.filter.clone()).reduce(Expr::and),
                    ..plain.clone()
                };
                (eligible, Selection { group: Group::Targets, filter: None, ..targets })
            });
            let mut requires = checked.and_then(|action| action.requires.clone());
            if let Some(action) = checked.filter(|_| fitter.folder.own_slot != slot::BARE) {
                let intact = Expr::Fact(Fact::OwnItem).field(Column::item(item::INTACT));
                let expr =
                    requires.as_ref().map_or(intact.clone(), |requires| intact.and(requires.expr.clone()));
                requires = Some(Question::new(
                    action.effect.rule,
                    requires.map_or(0, |requires| requires.site),
                    expr,
                ));
            }
            // A line with a test of its own replaces the action's usual judgement.
            let usual = checked.and_then(|action| action.when.as_ref()).filter(|_| line.filter.is_none());
            let mut fit = |question: Option<&Question>| {
                question
                    .map(|question| fitter.question(question))
                    .filter(|question| question.expr != Expr::Const(1))
            };
            let action = line.action.map(|action| &actions[action]);
            Tactic {
                action: line.action,
                weighs_first: false,
                needs_list: true,
                stock: [action.and_then(|it| it.uses), action.and_then(|it| it.slots)]
                    .map(|it| it.unwrap_or(creature::PROFILE)),
                is_free: action.is_some_and(|action| action.free),
                is_spell: action.is_some_and(|action| action.spell_level > 0),
                pickers: Default::default(),
                requires: fit(requires.as_ref()),
                targets,
                filter: fit(line.filter.as_ref()),
                when: fit(line.when.as_ref().or(usual)),
            }
        };
        let before = |action: &usize| Tactic {
            when: None,
            ..tactic(&WrittenTactic { action: Some(*action), filter: None, when: None })
        };
        (self.tactics.iter().map(tactic).collect(), self.precast.iter().map(before).collect())
    }
}
