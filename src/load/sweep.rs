//! The `[sweep]` table.

use super::path::{Path, split_outside_quotes};
use crate::input::{Entry, Node, Result, Value};
use crate::limits;

/// One line of the table: a path, or several that move together.
#[derive(Clone, Debug)]
pub(crate) struct Sweep {
    pub paths: Vec<Path>,
    /// For each step, one value a path.
    pub steps: Vec<Vec<Node>>,
}

impl Sweep {
    pub(super) fn read_all(entries: &[Entry]) -> Result<Vec<Self>> {
        let mut sweeps = Vec::new();
        for entry in entries {
            // A path typed without quotes reaches us as nested tables.
            let Some(inner) = entry.node.as_table() else {
                sweeps.push(Self::read(entry)?);
                continue;
            };
            for mut sweep in Self::read_all(&inner.entries)? {
                sweep.paths = sweep.paths.into_iter().map(|path| path.under(entry)).collect();
                sweeps.push(sweep);
            }
        }
        sweeps.sort_by_key(|sweep| {
            let place = &sweep.paths[0].place;
            (entries.iter().position(|entry| entry.place.source.name == place.source.name), place.start)
        });
        Ok(sweeps)
    }

    fn read(entry: &Entry) -> Result<Self> {
        let mut paths = Vec::new();
        let mut offset = 0;
        for text in split_outside_quotes(&entry.key, ',') {
            paths.push(Path::parse(text, &entry.place, offset)?);
            offset += text.len() + 1;
        }
        let step = |value: Node| match value.as_list() {
            _ if paths.len() == 1 => Ok(vec![value]),
            Some(values) if values.len() == paths.len() => Ok(values.to_vec()),
            _ => Err(value.expected(&format!("a list of {} values, one for each path", paths.len()))),
        };
        let steps = values(&entry.node)?.into_iter().map(step).collect::<Result<_>>()?;
        Ok(Self { paths, steps })
    }

    /// Holds a path at one value, as `--set` does.
    pub(super) fn pin(&mut self, path: &Path, value: &Node) {
        let Some(column) = self.paths.iter().position(|swept| swept.ids() == path.ids()) else { return };
        let mut seen = std::collections::HashSet::new();
        self.steps.retain_mut(|step| {
            step[column] = value.clone();
            seen.insert(step.iter().map(Node::to_string).collect::<Vec<_>>())
        });
    }
}

/// A list, or a range such as `"1..10"` with both ends included.
pub(super) fn values(node: &Node) -> Result<Vec<Node>> {
    let wrong = || node.expected("a list of values, or a range such as \"1..10\"");
    if let Some(list) = node.as_list() {
        return if list.is_empty() {
            Err(node.error("this list has no values to sweep"))
        } else {
            Ok(list.to_vec())
        };
    }
    let (low, high) = node.as_text().and_then(|text| text.split_once("..")).ok_or_else(wrong)?;
    let end = |text: &str| text.trim().replace('−', "-").parse::<i32>().map(i64::from).map_err(|_| wrong());
    let (low, high) = (end(low)?, end(high)?);
    if low > high {
        return Err(node
            .error("this range runs backwards")
            .help(format!("write \"{high}..{low}\", or list the values")));
    }
    if high - low >= limits::CELLS as i64 {
        return Err(node.error(format!("this range is over the limit of {} cells", limits::CELLS)));
    }
    Ok((low..=high).map(|number| Node::new(Value::Int(number), &node.place)).collect())
}
