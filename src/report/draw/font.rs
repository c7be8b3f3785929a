//! Measures and outlines text in the embedded DejaVu Sans.

use std::sync::LazyLock;

use ab_glyph::{Font as _, FontRef, GlyphId, point};
use plotters::style::RGBColor;

use crate::report::words;

static FACES: LazyLock<[FontRef<'static>; 2]> = LazyLock::new(|| {
    [dejavu::sans::regular(), dejavu::sans::bold()]
        .map(|bytes| FontRef::try_from_slice(bytes).expect("the embedded font is valid"))
});

#[derive(Clone, Copy, Debug)]
pub(in crate::report) struct Font {
    /// Pixels to the em.
    pub size: f64,
    pub bold: bool,
    pub color: RGBColor,
}

impl Font {
    /// The distance from one line to the next.
    pub fn leading(self) -> f64 {
        self.size * 1.3
    }

    pub fn width(self, text: &str) -> f64 {
        self.glyphs(text).map(|(_, advance)| advance).sum()
    }

    pub fn widest<S: AsRef<str>>(self, texts: impl IntoIterator<Item = S>) -> f64 {
        texts.into_iter().map(|text| self.width(text.as_ref())).fold(0.0, f64::max)
    }

    pub fn wrap(self, text: &str, width: f64, most: usize) -> Vec<String> {
        words::wrap(text, width, most, |text| self.width(text))
    }

    pub fn shorten(self, text: &str, width: f64) -> String {
        words::shorten(text, width, |text| self.width(text))
    }

    fn face(self) -> &'static FontRef<'static> {
        &FACES[usize::from(self.bold)]
    }

    /// Pixels to one of the face's own units.
    fn unit(self) -> f64 {
        self.size / f64::from(self.face().units_per_em().unwrap_or(2048.0))
    }

    fn glyphs(self, text: &str) -> impl Iterator<Item = (GlyphId, f64)> {
        let (face, unit) = (self.face(), self.unit());
        text.chars().map(|letter| face.glyph_id(letter)).map(move |glyph| match glyph {
            // A browser finds the missing letter elsewhere, and it may be a full em wide.
            GlyphId(0) => (glyph, self.size),
            _ => (glyph, f64::from(face.h_advance_unscaled(glyph)) * unit),
        })
    }

    /// Gives `plot` each inked pixel, from the start of the baseline, and how much of it is covered.
    pub(super) fn rasterize(self, text: &str, mut plot: impl FnMut(i32, i32, f64)) {
        let height = self.face().height_unscaled() * self.unit() as f32;
        let mut pen = 0.0;
        for (glyph, advance) in self.glyphs(text) {
            let placed = glyph.with_scale_and_position(height, point(pen as f32, 0.0));
            if let Some(outline) = self.face().outline_glyph(placed) {
                let corner = outline.px_bounds().min;
                outline.draw(|x, y, ink| {
                    plot(corner.x as i32 + x as i32, corner.y as i32 + y as i32, ink.into())
                });
            }
            pen += advance;
        }
    }
}
