//! The one error type: a cause, the place that holds it, and what to do next.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::{Place, names};

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Why hitdice stopped. Its `Display` form shows the file, the line and a caret where there is one.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    message: String,
    place: Option<Place>,
    help: Vec<String>,
    bad_input: bool,
}

impl Error {
    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self(Box::new(Details { message: message.into(), place: None, help: Vec::new(), bad_input: true }))
    }

    /// A failure that no change to the input would mend, such as a full disk.
    pub(crate) fn failure(message: impl Into<String>) -> Self {
        let mut error = Self::input(message);
        error.0.bad_input = false;
        error
    }

    pub(crate) fn at(place: &Place, message: impl Into<String>) -> Self {
        let mut error = Self::input(message);
        error.0.place = Some(place.clone());
        error
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help.push(help.into());
        self
    }

    /// Adds the valid name nearest to `typed`, or else a list of them.
    pub(crate) fn suggest<S: AsRef<str>>(self, typed: &str, valid: impl IntoIterator<Item = S>) -> Self {
        match names::hint(typed, valid) {
            Some(hint) => self.help(hint),
            None => self,
        }
    }

    /// True if the fault lies in a scenario, a rule or an argument, and not in the machine.
    pub fn is_bad_input(&self) -> bool {
        self.0.bad_input
    }

    /// Equal for two errors that say the same of the same place.
    pub(crate) fn identity(&self) -> (String, Option<usize>) {
        (self.0.message.clone(), self.0.place.as_ref().map(|place| place.start))
    }

    pub(crate) fn as_warning(&self) -> String {
        self.render(Level::WARNING)
    }

    fn render(&self, level: Level<'_>) -> String {
        let mut group = Group::with_title(level.primary_title(&self.0.message));
        if let Some(place) = &self.0.place {
            let caret = AnnotationKind::Primary.span(place.first_line());
            group =
                group.element(Snippet::source(&place.source.text).path(&place.source.name).annotation(caret));
        }
        group = group.elements(self.0.help.iter().map(|help| Level::HELP.message(help)));
        Renderer::plain().render(&[group])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(Level::ERROR))
    }
}

impl std::error::Error for Error {}
