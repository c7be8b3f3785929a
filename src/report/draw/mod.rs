//! A picture as a list of shapes, laid out once and then drawn as SVG and as PNG.

#[cfg(feature = "cli")]
mod bitmap;
mod font;
#[cfg(feature = "cli")]
mod letters;
mod svg;

pub(super) use font::Font;
use plotters::style::{Color, RGBAColor, RGBColor};

/// In pixels of the SVG, from the top left.
pub(super) type Point = (f64, f64);

/// The width of every picture that is saved as a file.
pub(super) const WIDTH: f64 = 900.0;
const NARROW: f64 = 460.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Align {
    Left,
    Center,
    Right,
    /// Centred, and reading upwards.
    Upright,
}

#[derive(Debug)]
enum Shape {
    /// By its top left and bottom right corners.
    Rectangle(Point, Point),
    Polygon(Vec<Point>),
    Line {
        points: Vec<Point>,
        width: f64,
    },
    /// `at` is halfway up the line of text.
    Text {
        text: String,
        at: Point,
        font: Font,
        align: Align,
    },
}

/// A picture that grows downwards as it is laid out.
#[derive(Debug, Default)]
pub(super) struct Canvas {
    shapes: Vec<(Shape, RGBAColor)>,
    /// The height used so far.
    pub bottom: f64,
    /// Laid out for a phone.
    pub narrow: bool,
}

impl Canvas {
    pub fn width(&self) -> f64 {
        if self.narrow { NARROW } else { WIDTH }
    }

    pub fn rectangle(&mut self, a: Point, b: Point, color: RGBColor) {
        let shape = Shape::Rectangle((a.0.min(b.0), a.1.min(b.1)), (a.0.max(b.0), a.1.max(b.1)));
        self.shapes.push((shape, color.to_rgba()));
    }

    pub fn polygon(&mut self, points: Vec<Point>, color: impl Color) {
        self.shapes.push((Shape::Polygon(points), color.to_rgba()));
    }

    pub fn line(&mut self, points: impl Into<Vec<Point>>, width: f64, color: RGBColor) {
        self.shapes.push((Shape::Line { points: points.into(), width }, color.to_rgba()));
    }

    pub fn dashes(&mut self, [a, b]: [Point; 2], width: f64, color: RGBColor) {
        let dashes = ((b.0 - a.0).hypot(b.1 - a.1) / (3.0 + 3.5 * width)).round().max(1.0);
        // Three fifths of each stretch is inked, and the last has no gap after it.
        let at = |stretches: f64| {
            let share = stretches / (dashes - 0.4);
            (a.0 + (b.0 - a.0) * share, a.1 + (b.1 - a.1) * share)
        };
        for dash in (0..dashes as u32).map(f64::from) {
            self.line([at(dash), at(dash + 0.6)], width, color);
        }
    }

    pub fn text(&mut self, text: &str, at: Point, font: Font, align: Align) {
        let text = super::words::clean(text);
        if !text.is_empty() {
            self.shapes.push((Shape::Text { text, at, font, align }, font.color.to_rgba()));
        }
    }

    /// Lines of text, one below another from `top`.
    pub fn lines(&mut self, lines: &[String], (x, top): Point, font: Font, align: Align) {
        for (row, line) in lines.iter().enumerate() {
            self.text(line, (x, top + (row as f64 + 0.5) * font.leading()), font, align);
        }
    }

    /// Each piece of text with the corners of the box that it fills.
    #[cfg(test)]
    pub fn text_boxes(&self) -> Vec<(&str, Point, Point)> {
        let boxes = self.shapes.iter().filter_map(|(shape, _)| {
            let Shape::Text { text, at: (x, y), font, align } = shape else { return None };
            let (length, half) = (font.width(text), font.size / 2.0);
            let start = -align.share() * length;
            Some(match align {
                Align::Upright => (text.as_str(), (x - half, y + start), (x + half, y - start)),
                _ => (text.as_str(), (x + start, y - half), (x + start + length, y + half)),
            })
        });
        boxes.collect()
    }
}

#[cfg(any(feature = "cli", test))]
impl Align {
    /// How much of the text comes before its anchor.
    fn share(self) -> f64 {
        match self {
            Self::Left => 0.0,
            Self::Center | Self::Upright => 0.5,
            Self::Right => 1.0,
        }
    }
}

/// The corners of a regular polygon, one of them `turn` of a side round from the top.
pub(super) fn regular((x, y): Point, radius: f64, sides: usize, turn: f64) -> Vec<Point> {
    let angles = (0..sides).map(|corner| (corner as f64 + turn) / sides as f64 * std::f64::consts::TAU);
    angles.map(|angle| (x + radius * angle.sin(), y - radius * angle.cos())).collect()
}
