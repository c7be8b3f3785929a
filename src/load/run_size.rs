//! How long a run is: a number of fights, or as many as a precision takes.

use serde::{Deserialize, Serialize};

use crate::input::{Errors, KeyValue, Node, Result, Table, Value};

/// The keys that say so.
pub(crate) const SIZE_KEYS: [&str; 3] = ["fights", "precision", "max_fights"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum RunSize {
    Fights(u64),
    Precision(Precision),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Precision {
    /// The most that an interval may reach on either side of its figure, in the headline's own units.
    pub reach: f64,
    pub max_fights: Option<u64>,
}

impl RunSize {
    /// The nearest file that gives `fights` or `precision` decides, and the overrides are nearest of all. A
    /// `max_fights` from further off belonged to the precision that was replaced.
    pub(super) fn read(files: &[Table], overrides: &[KeyValue], errors: &mut Errors) -> Option<Self> {
        let is_choice = |entry: &&KeyValue| ["fights", "precision"].contains(&entry.id.as_str());
        for file in files {
            if let Some(second) = file.entries.iter().filter(is_choice).nth(1) {
                let error = second.error("give `fights` or `precision`, not both");
                errors.add(error.help("to limit the fights that a precision may take, give `max_fights`"));
            }
        }
        let (mut chosen, mut limit) = (None, None);
        for entries in files.iter().map(|file| &file.entries[..]).chain([overrides]) {
            if let Some(entry) = entries.iter().rfind(is_choice) {
                (chosen, limit) = (Some(entry), None);
            }
            limit = entries.iter().rfind(|entry| entry.id == "max-fights").or(limit);
        }
        // A bad value is told when the keys are checked.
        let count = |entry: &KeyValue| entry.node.as_int().map(|count| count as u64);
        match chosen {
            Some(entry) if entry.id == "precision" => {
                let reach = read_reach(&entry.node).ok()?;
                Some(Self::Precision(Precision { reach, max_fights: limit.and_then(count) }))
            }
            _ => {
                if let Some(limit) = limit {
                    let error =
                        limit.error("this limits the fights that a precision takes, and there is none");
                    errors.add(error.help("give a `precision` in place of any `fights`, or leave this out"));
                }
                chosen.and_then(count).map(Self::Fights)
            }
        }
    }

    /// The keys that ask for it, each with its value as TOML.
    pub fn keys(self) -> Vec<(&'static str, String)> {
        match self {
            Self::Fights(fights) => vec![("fights", fights.to_string())],
            Self::Precision(Precision { reach, max_fights }) => {
                let limit = max_fights.map(|most| ("max_fights", most.to_string()));
                [("precision", reach.to_string())].into_iter().chain(limit).collect()
            }
        }
    }
}

/// `0.002` or `0.2%`, which are the very same number.
pub(crate) fn parse_reach(text: &str) -> Option<f64> {
    let text = text.trim();
    let number = text.strip_suffix('%').map_or(text.parse(), |it| format!("{}e-2", it.trim_end()).parse());
    number.ok().filter(|number: &f64| number.is_finite() && *number > 0.0)
}

pub(super) fn read_reach(node: &Node) -> Result<f64> {
    let reach = match &node.value {
        Value::Int(_) | Value::Text(_) => parse_reach(&node.to_string()),
        Value::Float(number) => parse_reach(&number.to_string()),
        _ => None,
    };
    reach.ok_or_else(|| node.expected("a number above 0, such as 0.005 or \"0.5%\""))
}
