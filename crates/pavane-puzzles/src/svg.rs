//! The little of SVG that the pictures share.

use std::fmt::Write;

/// The colour of lines and text.
pub(crate) const INK: &str = "#1c2330";
pub(crate) const BLUE: &str = "#2563c9";

/// Styles of text: bold, and with a white rim that lines pass behind.
pub(crate) const BOLD: &str = r#" font-weight="bold""#;
pub(crate) const HALO: &str = r##" stroke="#fff" stroke-width="3" paint-order="stroke""##;

/// A drawing with its origin at the top left corner.
pub(crate) struct Picture {
    pub(crate) width: f64,
    pub(crate) height: f64,
    body: String,
    /// The corners of the box round its text, which may reach beyond it.
    text_frame: (Point, Point),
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

/// About the most room that a line of text takes, in any usual sans-serif font, bold or not.
pub(crate) fn text_width(text: &str, size: f64) -> f64 {
    let width = |c: char| match c {
        ' ' | 'i' | 'j' | 'l' | 'I' | '.' | ',' | '\'' => 0.36,
        'f' | 'r' | 't' | '-' | '(' | ')' | ':' | ';' => 0.48,
        'm' | 'w' | 'M' | 'W' | '@' | '%' | '\u{2000}'.. => 1.08,
        'a'..='z' | '0'..='9' => 0.7,
        _ => 0.82,
    };
    size * text.chars().map(width).sum::<f64>()
}

/// `size`, or less if the text would then be wider than `width`.
pub(crate) fn size_within(text: &str, size: f64, width: f64) -> f64 {
    short(size * width / text_width(text, size).max(width))
}

/// The attributes that every drawing starts with.
pub(crate) fn root_style() -> String {
    format!(
        "xmlns=\"http://www.w3.org/2000/svg\" font-family=\"Helvetica, Arial, sans-serif\" text-anchor=\"middle\" \
         fill=\"{INK}\" stroke-linecap=\"round\" stroke-linejoin=\"round\""
    )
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
        Self { width, height, body: String::new(), text_frame: Default::default() }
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

    /// `style` is attributes of SVG.
    pub(crate) fn circle(&mut self, (x, y): Point, radius: f64, style: &str) {
        self.add(format_args!(
            r#"<circle cx="{}" cy="{}" r="{}" {style}/>"#,
            short(x),
            short(y),
            short(radius)
        ));
    }

    /// Adds text whose middle is at height `y`. It is centred on `x` unless `extra` sets another anchor.
    pub(crate) fn text(&mut self, (x, y): (f64, f64), size: f64, extra: &str, text: &str) {
        if text.is_empty() {
            return;
        }
        let width = text_width(text, size);
        let left = match extra.split_once("text-anchor=\"") {
            Some((_, anchor)) if anchor.starts_with("start") => x,
            Some((_, anchor)) if anchor.starts_with("end") => x - width,
            _ => x - width / 2.0,
        };
        let (least, most) = self.text_frame;
        self.text_frame =
            frame([least, most, (left, y - size / 2.0), (left + width, y + size / 2.0)].into_iter());
        let x = short(x);
        let y = short(y + 0.35 * size);
        let text = escape(text);
        self.add(format_args!(r#"<text x="{x}" y="{y}" font-size="{size}"{extra}>{text}</text>"#));
    }

    /// Adds another picture, with its top left corner at a point.
    pub(crate) fn place(&mut self, picture: &Self, (x, y): Point, scale: f64) {
        let scaled = if scale == 1.0 { String::new() } else { format!(" scale({scale:.5})") };
        self.add(format_args!(
            "<g transform=\"translate({} {}){scaled}\">\n{}</g>",
            short(x),
            short(y),
            picture.body
        ));
        let moved = |point: Point| (x + scale * point.0, y + scale * point.1);
        let (least, most) = self.text_frame;
        self.text_frame =
            frame([least, most, moved(picture.text_frame.0), moved(picture.text_frame.1)].into_iter());
    }

    /// The same, grown to hold all its text.
    pub(crate) fn with_room_for_text(&self) -> Self {
        let (least, most) = self.text_frame;
        let mut grown = Self::new(self.width.max(most.0) - least.0, self.height.max(most.1) - least.1);
        grown.place(self, (-least.0, -least.1), 1.0);
        grown
    }

    pub(crate) fn body(&self) -> &str {
        &self.body
    }

    /// Lays pictures out in rows of `columns`, with a margin of `gap` between them.
    pub(crate) fn sheet(pictures: &[Self], columns: usize, gap: f64) -> Self {
        let mut sheet = Self::new(0.0, 0.0);
        let mut top = 0.0;
        for row in pictures.chunks(columns.max(1)) {
            let height = row.iter().map(|picture| picture.height).fold(0.0, f64::max);
            let mut left = 0.0;
            for picture in row {
                sheet.place(picture, (left, top + (height - picture.height) / 2.0), 1.0);
                sheet.width = sheet.width.max(left + picture.width);
                left += picture.width + gap;
            }
            sheet.height = top + height;
            top += height + gap;
        }
        sheet
    }

    /// Centres pictures one below the other.
    pub(crate) fn column(pictures: &[Self], gap: f64) -> Self {
        let mut column = Self::new(pictures.iter().map(|picture| picture.width).fold(0.0, f64::max), -gap);
        for picture in pictures {
            column.place(picture, ((column.width - picture.width) / 2.0, column.height + gap), 1.0);
            column.height += gap + picture.height;
        }
        column
    }

    /// The whole file, on white, with a title for screen readers. It prints on one page.
    pub(crate) fn finish(&self, title: &str) -> String {
        const MARGIN: f64 = 16.0;
        let whole = self.with_room_for_text();
        let width = short(whole.width + 2.0 * MARGIN);
        let height = short(whole.height + 2.0 * MARGIN);
        format!(
            "<svg {} viewBox=\"0 0 {width} {height}\" width=\"{width}\" height=\"{height}\">\n<title>{}</title>\n\
             <style>@media print {{ svg:root {{ max-width: 100vw; max-height: 99vh }} }}</style>\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n\
             <g transform=\"translate({MARGIN} {MARGIN})\">\n{}</g>\n</svg>\n",
            root_style(),
            escape(title),
            whole.body
        )
    }
}
