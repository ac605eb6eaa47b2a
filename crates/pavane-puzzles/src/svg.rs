//! The little of SVG that the pictures share.

use std::fmt::Write;

/// The colour of lines and text.
pub(crate) const INK: &str = "#1c2330";
pub(crate) const BLUE: &str = "#2563c9";

/// A drawing with its origin at the top left corner.
pub(crate) struct Picture {
    pub(crate) width: f64,
    pub(crate) height: f64,
    body: String,
}

/// Rounds to what the eye can see, so that files stay short.
pub(crate) fn short(value: f64) -> f64 {
    (value * 100.0).round() / 100.0 + 0.0
}

/// Makes any text safe as the content of an element. XML cannot hold control characters at all.
pub(crate) fn escape(text: &str) -> String {
    let text = text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

pub(crate) type Point = (f64, f64);

/// The top left and bottom right corners of the box round some points.
pub(crate) fn frame(points: impl Iterator<Item = Point>) -> (Point, Point) {
    points.fold(((f64::MAX, f64::MAX), (f64::MIN, f64::MIN)), |(least, most), (x, y)| {
        ((least.0.min(x), least.1.min(y)), (most.0.max(x), most.1.max(y)))
    })
}

/// Path data for straight lines through the points.
pub(crate) fn polyline(points: impl IntoIterator<Item = (f64, f64)>) -> String {
    let mut data = String::new();
    for (x, y) in points {
        let _ = write!(data, "{}{} {}", if data.is_empty() { 'M' } else { 'L' }, short(x), short(y));
    }
    data
}

impl Picture {
    pub(crate) fn new(width: f64, height: f64) -> Self {
        Self { width, height, body: String::new() }
    }

    /// Adds an element that holds no text of a user's.
    pub(crate) fn add(&mut self, element: std::fmt::Arguments) {
        let _ = writeln!(self.body, "{element}");
    }

    pub(crate) fn fill(&mut self, path: &str, colour: &str) {
        if !path.is_empty() {
            self.add(format_args!(r#"<path d="{path}" fill="{colour}"/>"#));
        }
    }

    pub(crate) fn stroke(&mut self, path: &str, colour: &str, width: f64, extra: &str) {
        if !path.is_empty() {
            self.add(format_args!(
                r#"<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}"{extra}/>"#
            ));
        }
    }

    /// Adds text whose middle is at height `y`. It is centred on `x` unless `extra` sets another anchor.
    pub(crate) fn text(&mut self, (x, y): (f64, f64), size: f64, extra: &str, text: &str) {
        let x = short(x);
        let y = short(y + 0.35 * size);
        let text = escape(text);
        self.add(format_args!(r#"<text x="{x}" y="{y}" font-size="{size}"{extra}>{text}</text>"#));
    }

    /// Lays pictures out in rows of `columns`, with a margin of `gap` between them.
    pub(crate) fn sheet(pictures: &[Self], columns: usize, gap: f64) -> Self {
        let mut sheet = Self::new(0.0, 0.0);
        let mut top = 0.0;
        for row in pictures.chunks(columns.max(1)) {
            let height = row.iter().map(|picture| picture.height).fold(0.0, f64::max);
            let mut left = 0.0;
            for picture in row {
                let x = short(left);
                let y = short(top + (height - picture.height) / 2.0);
                sheet.add(format_args!("<g transform=\"translate({x} {y})\">\n{}</g>", picture.body));
                sheet.width = sheet.width.max(left + picture.width);
                left += picture.width + gap;
            }
            sheet.height = top + height;
            top += height + gap;
        }
        sheet
    }

    /// The whole file, on white, with a title for screen readers.
    pub(crate) fn finish(&self, title: &str) -> String {
        const MARGIN: f64 = 16.0;
        let width = short(self.width + 2.0 * MARGIN);
        let height = short(self.height + 2.0 * MARGIN);
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" width=\"{width}\" \
             height=\"{height}\" font-family=\"Helvetica, Arial, sans-serif\" text-anchor=\"middle\" \
             fill=\"{INK}\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n<title>{}</title>\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n\
             <g transform=\"translate({MARGIN} {MARGIN})\">\n{}</g>\n</svg>\n",
            escape(title),
            self.body
        )
    }
}
