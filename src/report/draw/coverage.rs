//! Works out how much of each pixel a shape covers, for smooth edges.

use super::{Point, regular};

/// Scan lines to a row of pixels. Along a scan line the coverage is exact.
const SCANS: usize = 4;

/// Outlines, all wound the same way, that together make a line with round joins.
pub(super) fn stroke(points: &[Point], width: f64) -> Vec<Vec<Point>> {
    let radius = width / 2.0;
    let segments = points.windows(2).filter(|pair| pair[0] != pair[1]).map(|pair| {
        let (a, b) = (pair[0], pair[1]);
        let scale = radius / (b.0 - a.0).hypot(b.1 - a.1);
        let (x, y) = ((b.1 - a.1) * scale, (a.0 - b.0) * scale);
        vec![(a.0 + x, a.1 + y), (b.0 + x, b.1 + y), (b.0 - x, b.1 - y), (a.0 - x, a.1 - y)]
    });
    segments.chain(points.windows(3).map(|bend| regular(bend[1], radius, 8, 0.0))).collect()
}

/// Gives `plot` the coverage of the pixels in and near the union of `outlines`, within `size`.
pub(super) fn fill(outlines: &[Vec<Point>], size: (u32, u32), mut plot: impl FnMut(i32, i32, f64)) {
    // How much more each pixel of a row is covered than the one to its left.
    let mut rises = vec![0.0; size.0 as usize + 2];
    for row in crossings(outlines, size).chunk_by(|a, b| a.scan / SCANS == b.scan / SCANS) {
        let (mut winding, mut first, mut last) = (0, usize::MAX, 0);
        for crossing in row {
            let was_inside = winding != 0;
            winding += crossing.winding;
            let rise = f64::from(i32::from(winding != 0) - i32::from(was_inside)) / SCANS as f64;
            let pixel = crossing.x as usize;
            let part = crossing.x - pixel as f64;
            rises[pixel] += rise * (1.0 - part);
            rises[pixel + 1] += rise * part;
            (first, last) = (first.min(pixel), last.max(pixel + 1));
        }
        let mut covered = 0.0;
        for (x, rise) in rises.iter_mut().enumerate().take(last + 1).skip(first) {
            covered += std::mem::take(rise);
            plot(x as i32, (row[0].scan / SCANS) as i32, covered);
        }
    }
}

/// Where an edge meets a scan line.
struct Crossing {
    scan: usize,
    x: f64,
    winding: i32,
}

/// In reading order.
fn crossings(outlines: &[Vec<Point>], (width, height): (u32, u32)) -> Vec<Crossing> {
    let first_below = |y: f64| ((y * SCANS as f64 - 0.5).ceil() as usize).min(height as usize * SCANS);
    let mut crossings = Vec::new();
    for (a, b) in outlines.iter().flat_map(|outline| outline.iter().zip(outline.iter().cycle().skip(1))) {
        for scan in first_below(a.1.min(b.1))..first_below(a.1.max(b.1)) {
            let along = ((scan as f64 + 0.5) / SCANS as f64 - a.1) / (b.1 - a.1);
            let x = (a.0 + along * (b.0 - a.0)).clamp(0.0, width.into());
            crossings.push(Crossing { scan, x, winding: if a.1 < b.1 { 1 } else { -1 } });
        }
    }
    crossings.sort_by(|a, b| a.scan.cmp(&b.scan).then(a.x.total_cmp(&b.x)));
    crossings
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slanted_line_inks_its_own_area_once_even_across_a_join() {
        let mut area = 0.0;
        fill(&stroke(&[(10.0, 10.0), (25.0, 30.0), (40.0, 50.0)], 4.0), (60, 60), |_, _, ink| area += ink);
        assert!((area - 50.0 * 4.0).abs() < 1.0, "{area}");
    }
}
