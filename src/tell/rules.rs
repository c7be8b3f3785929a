//! The text of the rules that a study uses.

use std::collections::HashSet;
use std::sync::Arc;

use crate::estimate::RuleText;
use crate::input::{Entry, Node, Table, Value};
use crate::load::{Rule, Study};

/// Those turned on by name first. A rule that variants define in two ways is given twice.
pub(crate) fn rule_texts(study: &Study) -> Vec<RuleText> {
    let (mut texts, mut seen) = (Vec::<RuleText>::new(), HashSet::new());
    for cell in &study.cells {
        let borne = cell.combatants().flat_map(|combatant| &combatant.rules);
        for applied in cell.in_force.iter().chain(borne) {
            let (rule, label) = (&applied.rule, applied.label_in_full());
            let idle = cell.series.is_none() && rule.is_only_for_series() && rule.bundle.is_empty();
            if idle || !seen.insert((Arc::as_ptr(rule), label.clone())) {
                continue;
            }
            let toml = written(rule);
            match texts.iter_mut().find(|text| text.name == rule.name && text.toml == toml) {
                Some(text) if text.uses.contains(&label) => {}
                Some(text) => text.uses.push(label),
                None => texts.push(RuleText {
                    name: rule.name.clone(),
                    about: rule.about.clone(),
                    unverified: rule.table.get("unverified").map(Node::to_string),
                    uses: vec![label],
                    toml,
                }),
            }
        }
    }
    let named: HashSet<_> = study.cells.iter().flat_map(|cell| &cell.named_rules).map(|it| &it.0).collect();
    texts.sort_by_key(|text| !named.contains(&text.name));
    texts
}

/// A rule as a file of its own. One defined inside another file may have been changed by overrides.
fn written(rule: &Rule) -> String {
    let whole_file = rule.place.text().len() == rule.place.source.text.len();
    let text = if whole_file { rule.place.text().to_owned() } else { document(&rule.table) };
    text.trim().to_owned()
}

fn document(table: &Table) -> String {
    let lines = |entries: &mut dyn Iterator<Item = &Entry>| entries.map(|it| pair(it) + "\n").collect();
    let mut text: String = lines(&mut table.entries.iter().filter(|it| it.node.as_table().is_none()));
    for entry in &table.entries {
        if let Some(section) = entry.node.as_table() {
            text += &format!("\n[{}]\n{}", key(entry), lines(&mut section.entries.iter()));
        }
    }
    text
}

fn key(entry: &Entry) -> String {
    let bare = entry.key.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    if bare && !entry.key.is_empty() { entry.key.clone() } else { quoted(&entry.key) }
}

fn pair(entry: &Entry) -> String {
    format!("{} = {}", key(entry), value(&entry.node))
}

/// A JSON string is a TOML string too.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn value(node: &Node) -> String {
    match &node.value {
        Value::Text(text) if text.contains('\n') && !text.contains("'''") => format!("'''\n{text}'''"),
        Value::Text(text) if text.contains('"') && !text.contains(['\'', '\n']) => format!("'{text}'"),
        Value::Text(text) => quoted(text),
        Value::List(list) => format!("[{}]", list.iter().map(value).collect::<Vec<_>>().join(", ")),
        Value::Table(table) => {
            format!("{{ {} }}", table.entries.iter().map(pair).collect::<Vec<_>>().join(", "))
        }
        _ => node.to_string(),
    }
}
