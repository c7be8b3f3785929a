//! Source text and places in it.

use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use super::{Error, Result, World};
use crate::limits;

/// How the files of word processors and browsers begin, in lower case. No TOML begins so.
const NOT_TEXT: [(&[u8], &str); 7] = [
    (b"{\\rtf", "rich text (RTF)"),
    (b"%pdf", "a PDF"),
    (b"pk\x03\x04", "a document or archive, such as .docx, .odt, .pages, .xlsx or .zip"),
    (b"\xd0\xcf\x11\xe0", "a Word or Excel document"),
    (b"<!doctype", "a web page"),
    (b"<html", "a web page"),
    (b"<?xml", "an XML document"),
];

/// A file, or an argument, as text with `\n` line ends.
pub(crate) struct Source {
    pub name: String,
    pub text: String,
    /// Where in `text` each byte stood that was written and left out: a byte-order mark's, or the `\r` of `\r\n`.
    left_out: Vec<usize>,
    line_ends: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(name: impl Into<String>, written: &str) -> Arc<Self> {
        let text = written.trim_start_matches('\u{feff}');
        let returns = text.match_indices("\r\n").enumerate().map(|(before, (at, _))| at - before + 1);
        let left_out = std::iter::repeat_n(0, written.len() - text.len()).chain(returns).collect();
        Arc::new(Self {
            name: name.into(),
            text: text.replace("\r\n", "\n").replace('\r', "\n"),
            left_out,
            line_ends: OnceLock::new(),
        })
    }

    pub fn read(world: &dyn World, path: &Path) -> Result<Arc<Self>> {
        let (name, bytes) = (path.display().to_string(), read_bytes(world, path)?);
        let opening = bytes[..bytes.len().min(64)].trim_ascii_start().to_ascii_lowercase();
        if let Some((_, format)) = NOT_TEXT.iter().find(|(signature, _)| opening.starts_with(signature)) {
            return Err(Error::input(format!("{name} was saved as {format}, and not as plain text")).help(
                "save it as plain text: in TextEdit, choose Format > Make Plain Text; or paste it into Notepad",
            ));
        }
        // Decoding drops the mark, which ranges must count.
        let mark = if bytes.starts_with("\u{feff}".as_bytes()) { "\u{feff}" } else { "" };
        Ok(Self::new(name, &format!("{mark}{}", decode(&bytes))))
    }

    pub fn place(self: &Arc<Self>, range: Range<usize>) -> Place {
        let end = self.text.floor_char_boundary(range.end);
        Place { source: self.clone(), start: self.text.floor_char_boundary(range.start).min(end), end }
    }

    pub fn whole(self: &Arc<Self>) -> Place {
        self.place(0..self.text.len())
    }
}

pub(crate) fn read_bytes(world: &dyn World, path: &Path) -> Result<Vec<u8>> {
    let bytes = world
        .read(path, limits::FILE_BYTES + 1)
        .map_err(|cause| Error::input(format!("cannot read {}: {cause}", path.display())))?;
    if bytes.len() as u64 > limits::FILE_BYTES {
        let limit = limits::FILE_BYTES >> 20;
        return Err(Error::input(format!("{} is larger than the limit of {limit} MB", path.display())));
    }
    if let [1..=255, 0, 1..=255, 0, ..] | [0, 1..=255, 0, 1..=255, ..] = bytes[..] {
        let error = Error::input(format!("{} seems to be UTF-16 with no byte-order mark", path.display()));
        return Err(error.help("save it as UTF-8"));
    }
    Ok(bytes)
}

/// Reads text in any encoding that Notepad or a spreadsheet saves.
pub(crate) fn decode(bytes: &[u8]) -> String {
    // The detector is slow, and would say the same.
    if let Ok(text) = str::from_utf8(bytes) {
        return text.strip_prefix('\u{feff}').unwrap_or(text).to_owned();
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // Without a Western hint, a lone `¼` or `ï` is taken for another alphabet's letter.
    detector.guess(Some(b"uk"), Utf8Detection::Allow).decode(bytes).0.into_owned()
}

/// Where something was written.
#[derive(Clone)]
pub(crate) struct Place {
    pub source: Arc<Source>,
    pub start: usize,
    pub end: usize,
}

impl Place {
    pub fn text(&self) -> &str {
        &self.source.text[self.start..self.end]
    }

    pub fn as_written(&self) -> Range<usize> {
        let written = |at: usize| at + self.source.left_out.partition_point(|gone| *gone <= at);
        written(self.start)..written(self.end)
    }

    pub fn is_built_in(&self) -> bool {
        self.source.name.starts_with("(built in)")
    }

    /// Whether both are in one file.
    pub fn is_beside(&self, other: &Place) -> bool {
        Arc::ptr_eq(&self.source, &other.source)
    }

    /// The line in which it starts, and that line's number.
    pub fn line(&self) -> (Place, usize) {
        let text = &self.source.text;
        let ends = self.source.line_ends.get_or_init(|| text.match_indices('\n').map(|(at, _)| at).collect());
        let before = ends.partition_point(|end| *end < self.start);
        let start = before.checked_sub(1).map_or(0, |last| ends[last] + 1);
        (self.source.place(start..ends.get(before).copied().unwrap_or(text.len())), before + 1)
    }

    /// The place of a part of the TOML string written here, given by offsets into its value.
    pub fn within(&self, range: Range<usize>) -> Place {
        self.source.place(self.written_offset(range.start)..self.written_offset(range.end))
    }

    fn written_offset(&self, offset: usize) -> usize {
        let raw = self.text();
        let opening = ["\"\"\"\n", "'''\n", "\"\"\"", "'''", "\"", "'"].iter().find(|q| raw.starts_with(**q));
        let mut at = opening.map_or(0, |quotes| quotes.len());
        let mut read = 0;
        while let (true, Some(next)) = (read < offset, raw.get(at..).and_then(|rest| rest.chars().next())) {
            let (written, meant) = match next {
                '\\' if raw.starts_with('"') => escape_lengths(&raw[at + 1..]),
                _ => (next.len_utf8(), next.len_utf8()),
            };
            at += written;
            read += meant;
        }
        (self.start + at).min(self.end)
    }
}

/// How long a TOML escape is as written and as read, from the text after its backslash.
fn escape_lengths(rest: &str) -> (usize, usize) {
    let digits = match rest.chars().next() {
        Some('x') => 2,
        Some('u') => 4,
        Some('U') => 8,
        Some(space) if space.is_whitespace() => return (1 + rest.len() - rest.trim_start().len(), 0),
        _ => return (2, 1),
    };
    let code = rest.get(1..=digits).and_then(|hex| u32::from_str_radix(hex, 16).ok());
    (2 + digits, code.and_then(char::from_u32).map_or(1, char::len_utf8))
}

impl fmt::Debug for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}@{}", self.source.name, self.start)
    }
}
