//! Draws a canvas as PNG. Plotters' own bitmaps neither smooth lines nor space letters evenly, and to render the SVG
//! takes several times as long.

use std::io::Write;
use std::ops::Range;

use plotters::style::RGBAColor;
use tiny_skia::{FillRule, LineJoin, Paint, Path, PathBuilder, Pixmap, Rect, Stroke, Transform};

use super::letters::{self, Letter};
use super::{Align, Canvas, Point, Shape};

/// Pixels of the PNG to one of the SVG: enough to stay sharp on a dense screen.
const SCALE: f64 = 2.0;
/// So many rows are painted at a time: they fit in the processor's cache, and a whole chart may take 20 MB.
const BAND: i32 = 96;

/// A shape in pixels.
enum Mark {
    Block(Rect),
    Area(Path),
    /// `across` is the row of the baseline, or its column if the text is upright.
    Text {
        letters: Vec<Letter>,
        across: i32,
        upright: bool,
    },
}

impl Canvas {
    pub fn png(&self) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
        let [width, height] = [self.width(), self.bottom.ceil()].map(|side| (side * SCALE) as u32);
        let marks: Vec<_> =
            self.shapes.iter().filter_map(|(shape, color)| Some((Mark::of(shape)?, color))).collect();

        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width, height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fastest);
        let mut writer = encoder.write_header()?;
        let mut rows = writer.stream_writer_with_size(1 << 16)?;
        let mut band = Pixmap::new(width, BAND as u32).ok_or("it has no size")?;
        let mut opaque = vec![0; width as usize * 3];
        for top in (0..height as i32).step_by(BAND as usize) {
            band.data_mut().fill(u8::MAX);
            for ((mark, reach), color) in &marks {
                if reach.start < top + BAND && top < reach.end {
                    mark.paint(color, &mut band, top);
                }
            }
            // Many rows repeat the one above.
            let mut above: &[u8] = &[];
            for row in band.data().chunks(width as usize * 4).take(height as usize - top as usize) {
                if row != std::mem::replace(&mut above, row) {
                    drop_alpha(row, &mut opaque);
                }
                rows.write_all(&opaque)?;
            }
        }
        rows.finish()?;
        writer.finish()?;
        Ok(file)
    }
}

/// Two pixels at a time, which is much quicker than one. Every picture's width is even.
fn drop_alpha(row: &[u8], opaque: &mut [u8]) {
    for (from, to) in row.as_chunks().0.iter().zip(opaque.as_chunks_mut::<6>().0) {
        let pair = u64::from_le_bytes(*from);
        to.copy_from_slice(&(pair & 0xff_ffff | pair >> 32 << 24).to_le_bytes()[..6]);
    }
}

fn path(points: &[Point]) -> Option<Path> {
    let mut path = PathBuilder::new();
    let mut pixels = points.iter().map(|(x, y)| ((x * SCALE) as f32, (y * SCALE) as f32));
    pixels.next().map(|(x, y)| path.move_to(x, y))?;
    pixels.for_each(|(x, y)| path.line_to(x, y));
    path.finish()
}

impl Mark {
    /// With the rows that it may reach. A shape of no size has none.
    fn of(shape: &Shape) -> Option<(Self, Range<i32>)> {
        let rows = |bounds: Rect| bounds.top().floor() as i32..bounds.bottom().ceil() as i32;
        let area = |path: Path| (rows(path.bounds()), Self::Area(path));
        let (reach, mark) = match shape {
            Shape::Rectangle(a, b) => {
                // Grid lines and bars keep to whole pixels.
                let [left, top, right, bottom] = [a.0, a.1, b.0, b.1].map(|it| (it * SCALE).round() as f32);
                let block =
                    Rect::from_ltrb(left, top, right, bottom).filter(|_| left < right && top < bottom)?;
                (rows(block), Self::Block(block))
            }
            Shape::Polygon(points) => area(path(points)?),
            Shape::Line { points, width } => {
                let pen =
                    Stroke { width: (width * SCALE) as f32, line_join: LineJoin::Round, ..Stroke::default() };
                area(path(points)?.stroke(&pen, 1.0)?)
            }
            Shape::Text { text, at: (x, y), font, align } => {
                let (size, upright) = (font.size * SCALE, *align == Align::Upright);
                let (along, middle) = if upright { (-y, x) } else { (*x, y) };
                let letters = letters::set(text, size, font.bold, along * SCALE, align.share());
                // The baseline is where the SVG has it.
                let across = (middle * SCALE + size / 4.0).round() as i32;
                let reach =
                    if upright { 0..i32::MAX } else { across - 2 * size as i32..across + size as i32 };
                (reach, Self::Text { letters, across, upright })
            }
        };
        Some((mark, reach))
    }

    /// `top` is the row of the picture at which `band` starts.
    fn paint(&self, &RGBAColor(red, green, blue, alpha): &RGBAColor, band: &mut Pixmap, top: i32) {
        let mut paint = Paint::default();
        paint.set_color_rgba8(red, green, blue, (alpha * 255.0).round() as u8);
        let up = Transform::from_translate(0.0, -top as f32);
        match self {
            Self::Block(block) => {
                if let Some(block) = block.transform(up) {
                    band.fill_rect(block, &Paint { anti_alias: false, ..paint }, Transform::identity(), None);
                }
            }
            Self::Area(path) => band.fill_path(path, &paint, FillRule::Winding, up, None),
            Self::Text { letters, across, upright } => {
                let (width, pixels) = (band.width() as i32, band.data_mut().as_chunks_mut::<4>().0);
                for Letter { at, dots } in letters {
                    for &(right, down, cover) in dots.iter() {
                        let (along, across) = (at.0 + i32::from(right), across + at.1 + i32::from(down));
                        let (x, y) =
                            if *upright { (across, -along - 1 - top) } else { (along, across - top) };
                        if (0..width).contains(&x) && (0..BAND).contains(&y) {
                            blend(&mut pixels[(y * width + x) as usize], [red, green, blue], cover.into());
                        }
                    }
                }
            }
        }
    }
}

fn blend(pixel: &mut [u8; 4], ink: [u8; 3], cover: u16) {
    for (ground, ink) in pixel.iter_mut().zip(ink) {
        *ground = ((u16::from(*ground) * (255 - cover) + u16::from(ink) * cover + 127) / 255) as u8;
    }
}

#[cfg(test)]
mod tests {
    use plotters::style::{BLACK, Color, RGBColor};

    use super::super::{Align, Canvas, Font};

    /// Each pixel that is not white, with its place.
    fn inked(canvas: &Canvas) -> Vec<(u32, u32, [u8; 3])> {
        let mut reader = png::Decoder::new(std::io::Cursor::new(canvas.png().unwrap())).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let width = reader.next_frame(&mut bytes).unwrap().width;
        let pixels = (0..).zip(bytes.as_chunks().0).filter(|(_, pixel)| **pixel != [255; 3]);
        pixels.map(|(at, pixel)| (at % width, at / width, *pixel)).collect()
    }

    #[test]
    fn text_is_inked_where_it_was_measured() {
        for (bold, align) in [(false, Align::Left), (true, Align::Right), (false, Align::Upright)] {
            let mut canvas = Canvas { bottom: 300.0, ..Canvas::default() };
            canvas.text("Hold the ford", (450.0, 145.0), Font { size: 20.0, bold, color: BLACK }, align);
            let (xs, ys): (Vec<u32>, Vec<u32>) =
                inked(&canvas).iter().map(|(x, y, _)| (x / 2, y / 2)).unzip();
            let (_, from, to) = canvas.text_boxes()[0];
            let ends = [xs.iter().min(), xs.iter().max(), ys.iter().min(), ys.iter().max()];
            for (ink, edge) in ends.into_iter().zip([from.0, to.0, from.1, to.1]) {
                assert!((f64::from(*ink.unwrap()) - edge).abs() <= 7.0, "{align:?}: {ink:?} against {edge}");
            }
        }
    }

    #[test]
    fn shapes_fill_their_pixels_across_the_bands() {
        const INK: RGBColor = RGBColor(15, 55, 155);
        type Draw = fn(&mut Canvas);
        // At a fifth of its strength on white, a channel is 204 and a fifth of its own.
        let shapes: [(Draw, [u8; 3]); 3] = [
            (|it| it.rectangle((10.0, 5.0), (13.0, 125.0), INK), [15, 55, 155]),
            (|it| it.line([(11.5, 5.0), (11.5, 125.0)], 3.0, INK), [15, 55, 155]),
            (
                |it| it.polygon(vec![(10.0, 5.0), (13.0, 5.0), (13.0, 125.0), (10.0, 125.0)], INK.mix(0.2)),
                [207, 215, 235],
            ),
        ];
        for (draw, color) in shapes {
            let mut canvas = Canvas { bottom: 130.0, ..Canvas::default() };
            draw(&mut canvas);
            let wanted: Vec<_> = (10..250).flat_map(|y| (20..26).map(move |x| (x, y, color))).collect();
            assert!(inked(&canvas) == wanted, "{color:?}");
        }
    }
}
