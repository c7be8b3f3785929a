//! Sets a line of text in pixels, in the embedded font alone, so that a picture is the same on every machine.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use ab_glyph::{Font as _, FontRef, GlyphId};
use rustc_hash::FxHashMap;
use rustybuzz::{Direction, Face, Script, ShapePlan, UnicodeBuffer};
use unicode_bidi::{BidiInfo, Level};

/// A letter may start at this many places within a pixel, which keeps the spacing even.
const SHIFTS: f64 = 4.0;

/// An inked pixel: how far it is to the right of a letter's origin, how far below, and how dark.
pub(super) type Dot = (i16, i16, u8);

pub(super) struct Letter {
    /// Its origin, from the line's anchor.
    pub at: (i32, i32),
    pub dots: Arc<[Dot]>,
}

/// A face, and the work that every chart would otherwise do again.
struct Typeface {
    shaper: Face<'static>,
    outlines: FontRef<'static>,
    plans: FxHashMap<(Direction, Script), ShapePlan>,
    /// By glyph, the bits of its size, and its shift.
    drawn: FxHashMap<(u32, u64, u8), Arc<[Dot]>>,
}

static FACES: LazyLock<[Mutex<Typeface>; 2]> = LazyLock::new(|| {
    [dejavu::sans::regular(), dejavu::sans::bold()].map(|file| {
        Mutex::new(Typeface {
            shaper: Face::from_slice(file, 0).expect("the font is valid"),
            outlines: FontRef::try_from_slice(file).expect("the font is valid"),
            plans: Default::default(),
            drawn: Default::default(),
        })
    })
});

/// `size` is in pixels to the em. The share `before` of the text comes before `anchor`, a place along the line.
pub(super) fn set(text: &str, size: f64, bold: bool, anchor: f64, before: f64) -> Vec<Letter> {
    let mut face = FACES[usize::from(bold)].lock().unwrap_or_else(PoisonError::into_inner);
    let (glyphs, length) = face.shape(text);
    let unit = size / f64::from(face.shaper.units_per_em());
    let letter = |(glyph, x, y): (u32, i32, i32)| {
        let x = ((anchor + (f64::from(x) - before * f64::from(length)) * unit) * SHIFTS).round() / SHIFTS;
        let at = (x.floor() as i32, -(f64::from(y) * unit).round() as i32);
        Letter { at, dots: face.dots(glyph, unit, ((x - x.floor()) * SHIFTS) as u8) }
    };
    glyphs.into_iter().map(letter).collect()
}

impl Typeface {
    /// Each glyph with its place, and the length of them all, in the font's units. Hebrew and Arabic run backwards.
    fn shape(&mut self, text: &str) -> (Vec<(u32, i32, i32)>, i32) {
        let (order, mut glyphs, mut pen) = (BidiInfo::new(text, Some(Level::ltr())), Vec::new(), 0);
        for paragraph in &order.paragraphs {
            let (levels, runs) = order.visual_runs(paragraph, paragraph.range.clone());
            for run in runs {
                let is_backwards = levels[run.start].is_rtl();
                let direction = if is_backwards { Direction::RightToLeft } else { Direction::LeftToRight };
                let mut buffer = UnicodeBuffer::new();
                buffer.push_str(&text[run]);
                buffer.set_direction(direction);
                buffer.guess_segment_properties();
                let script = buffer.script();
                let plan = || ShapePlan::new(&self.shaper, direction, Some(script), None, &[]);
                let plan = self.plans.entry((direction, script)).or_insert_with(plan);
                let shaped = rustybuzz::shape_with_plan(&self.shaper, plan, buffer);
                for (glyph, place) in shaped.glyph_infos().iter().zip(shaped.glyph_positions()) {
                    glyphs.push((glyph.glyph_id, pen + place.x_offset, place.y_offset));
                    pen += place.x_advance;
                }
            }
        }
        (glyphs, pen)
    }

    /// `unit` is the pixels to one of the font's units.
    fn dots(&mut self, glyph: u32, unit: f64, shift: u8) -> Arc<[Dot]> {
        let draw = || {
            let (height, origin) = (unit as f32 * self.outlines.height_unscaled(), f64::from(shift) / SHIFTS);
            let placed = GlyphId(glyph as u16).with_scale_and_position(height, (origin as f32, 0.0));
            let mut dots = Vec::new();
            if let Some(outline) = self.outlines.outline_glyph(placed) {
                let corner = outline.px_bounds().min;
                outline.draw(|x, y, cover| match (cover * 255.0 + 0.5) as u8 {
                    0 => {}
                    cover => dots.push((corner.x as i16 + x as i16, corner.y as i16 + y as i16, cover)),
                });
            }
            dots.into()
        };
        self.drawn.entry((glyph, unit.to_bits(), shift)).or_insert_with(draw).clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn glyphs(text: &str) -> Vec<u32> {
        FACES[0].lock().unwrap().shape(text).0.into_iter().map(|(glyph, ..)| glyph).collect()
    }

    #[test]
    fn hebrew_runs_backwards_within_a_line() {
        assert_eq!(glyphs("a אב z"), ["a ", "ב", "א", " z"].map(glyphs).concat());
    }

    #[test]
    fn arabic_letters_are_joined() {
        // Unicode's final and initial forms of beh.
        assert_eq!(glyphs("بب"), ["\u{fe90}", "\u{fe91}"].map(glyphs).concat());
    }
}
