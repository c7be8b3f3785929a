//! Hit Dice as stat lines print them, and what follows from them.

use super::TERMS;
use crate::input::{Node, Result, Value};
use crate::lang::ast::{Form, Op, Phrase};
use crate::lang::{Roll, parse_expression};
use crate::limits;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct HitDice {
    /// What rules read: 4 for `4+4`, 0 for a half.
    pub whole: i32,
    pub dice: Roll,
    pub bonus: i32,
    /// The `1d4` of `12+1d4`.
    pub extra: Option<Roll>,
}

impl HitDice {
    pub fn one(die: i32) -> Self {
        Self { whole: 1, dice: Roll::plain(1, die), bonus: 0, extra: None }
    }

    /// `die` is the sides of the game's Hit Die.
    pub fn read(node: &Node, die: i32) -> Result<Self> {
        let wrong = || node.expected("Hit Dice such as 4, \"4+4\", \"1-1\", \"1/2\", \"7d10\" or \"1d6 hp\"");
        let text = node.to_string().to_lowercase();
        let squeezed = text.replace(char::is_whitespace, "");
        if let Some(fraction) = TERMS.fractions.iter().find(|it| it.written.contains(&squeezed)) {
            return Ok(Self { whole: 0, dice: Roll::plain(1, fraction.sides), ..Self::one(die) });
        }
        let points = text.trim_end().strip_suffix("hp");
        let written = Node::new(Value::Text(points.unwrap_or(&text).to_owned()), &node.place);
        let expr = parse_expression(&written).map_err(|_| wrong())?;
        // The last 1 of `12+1d6+1`.
        let (expr, added) = match &expr.form {
            Form::Binary(Op::Add, sum, last) => match (&sum.form, &last.form) {
                (Form::Binary(Op::Add, _, dice), Form::Number(added @ ..=limits::STAT))
                    if roll(dice).is_some() =>
                {
                    (&**sum, *added)
                }
                _ => (&expr, 0),
            },
            _ => (&expr, 0),
        };
        let (first, rest) = match &expr.form {
            Form::Binary(op @ (Op::Add | Op::Subtract), first, rest) => (&**first, Some((*op, &**rest))),
            _ => (expr, None),
        };
        let dice = match first.form {
            Form::Number(count) if points.is_some() => Some(Roll::plain(count, 1)),
            Form::Number(count) => Some(Roll::plain(count, die)),
            _ => roll(first),
        };
        let dice = dice.filter(|dice| (1..=limits::DICE).contains(&dice.count)).ok_or_else(wrong)?;
        let (bonus, extra) = match rest.map(|(op, rest)| (op, &rest.form, roll(rest))) {
            None => (0, None),
            Some((Op::Add, Form::Number(bonus @ ..=limits::STAT), _)) => (*bonus, None),
            Some((Op::Add, _, Some(extra))) => (added, Some(extra)),
            Some((_, Form::Number(number), _)) if *number > limits::STAT => {
                return Err(node.error(format!("{number} is over the limit of {}", limits::STAT)));
            }
            Some((_, Form::Number(less), _)) if *less <= dice.count || dice.sides != die => (-less, None),
            Some((Op::Subtract, Form::Number(_), _)) => {
                return Err(node
                    .error("this looks like a range of Hit Dice")
                    .help("choose one number, or sweep `hd`"));
            }
            _ => return Err(wrong()),
        };
        Ok(Self { whole: if points.is_some() { 0 } else { dice.count }, dice, bonus, extra })
    }

    /// As a stat line has them, such as `4+1` or `1/2`. Rules may have changed how many are `whole`.
    pub fn printed(self, whole: i32) -> String {
        let added = self.added();
        let is_rolled = |sides| whole == 0 && self.dice == Roll::plain(1, sides) && added.is_empty();
        match TERMS.fractions.iter().find(|it| is_rolled(it.sides)) {
            Some(fraction) => fraction.written[0].clone(),
            None if self.whole == 0 => whole.to_string(),
            None => format!("{whole}{added}"),
        }
    }

    /// What follows the dice.
    fn added(self) -> String {
        let extra = self.extra.map_or(String::new(), |extra| format!("+{extra}"));
        if self.bonus == 0 { extra } else { format!("{extra}{:+}", self.bonus) }
    }
}

fn roll(expr: &Phrase) -> Option<Roll> {
    let Form::Dice { count, sides, keep: 0, explode: false, odd: None } = &expr.form else { return None };
    let (Form::Number(count), Form::Number(sides)) = (&count.form, &sides.form) else { return None };
    Some(Roll::plain(*count, *sides))
}

/// The roll for hit points.
impl std::fmt::Display for HitDice {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", self.dice, self.added())
    }
}
