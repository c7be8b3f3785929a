//! Draws a canvas as PNG.
//!
//! Plotters neither smooths thick lines and polygons nor spaces letters evenly, so those reach its
//! bitmap as partly covered pixels. That costs far less than drawing large and scaling down.

use plotters::prelude::{BitMapBackend, Color, DrawingBackend};

use super::{Align, Canvas, Font, Point, Shape, coverage, on_grid};

/// Pixels of the PNG to one of the SVG: enough to stay sharp on a dense screen.
const SCALE: f64 = 2.0;
/// From the middle of a line of text down to its baseline, in ems: half the height of an x.
const BASELINE: f64 = 0.28;

impl Canvas {
    pub fn png(&self) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
        let (width, height) = ((self.width() * SCALE) as u32, (self.bottom.ceil() * SCALE) as u32);
        let mut pixels = vec![u8::MAX; width as usize * height as usize * 3];
        self.paint(&mut BitMapBackend::with_buffer(&mut pixels, (width, height)))?;

        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width, height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fast);
        encoder.set_filter(png::FilterType::Up);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&pixels)?;
        writer.finish()?;
        Ok(file)
    }

    fn paint(&self, backend: &mut BitMapBackend) -> Result<(), Box<dyn std::error::Error>> {
        let size = backend.get_size();
        let scaled =
            |points: &[Point]| points.iter().map(|(x, y)| (x * SCALE, y * SCALE)).collect::<Vec<_>>();
        for (shape, color) in &self.shapes {
            let mut outcome = Ok(());
            let mut plot = |x, y, ink: f64| {
                if ink > 0.004 && outcome.is_ok() {
                    outcome = backend.draw_pixel((x, y), color.mix(ink.min(1.0)).to_backend_color());
                }
            };
            match shape {
                Shape::Rectangle(a, b) => {
                    let (a, b) = (on_grid(*a, SCALE), on_grid(*b, SCALE));
                    if a.0 < b.0 && a.1 < b.1 {
                        backend.draw_rect(a, b, color, true)?;
                    }
                }
                Shape::Polygon(points) => coverage::fill(&[scaled(points)], size, plot),
                Shape::Line { points, width } => {
                    coverage::fill(&coverage::stroke(&scaled(points), width * SCALE), size, plot);
                }
                Shape::Text { text, at, font, align } => {
                    let font = Font { size: font.size * SCALE, ..*font };
                    let (x, y) = on_grid(*at, SCALE);
                    let (back, down) = on_grid((font.width(text) * align.share(), font.size * BASELINE), 1.0);
                    font.rasterize(text, |along, below, ink| match align {
                        Align::Upright => plot(x + down + below, y + back - along, ink),
                        _ => plot(x - back + along, y + down + below, ink),
                    });
                }
            }
            outcome?;
        }
        Ok(())
    }
}
