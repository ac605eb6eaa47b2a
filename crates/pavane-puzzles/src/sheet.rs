//! Figures on numbered pages, none of which a printer cuts.
//!
//! Each page is a drawing of its own, scaled to whatever the paper leaves. So one file suits A4 and Letter.

use std::str::FromStr;

use crate::error::bail;
use crate::svg::{BOLD, Picture, Point, escape, root_style, size_within};
use crate::{Error, Result};

/// A page, in a ratio between those of A4 and Letter, and the margin inside it.
const PAGE: Point = (720.0, 980.0);
const MARGIN: f64 = 20.0;
/// The room for a page's heading and its number, for a figure's caption, and between figures.
const HEADING: f64 = 34.0;
const FOOTER: f64 = 22.0;
const CAPTION: f64 = 22.0;
const GAP: f64 = 18.0;
/// The room for figures.
const AREA: Point = (PAGE.0 - 2.0 * MARGIN, PAGE.1 - 2.0 * MARGIN - HEADING - FOOTER);

/// The least scale of a figure that people write or lay pieces in, and of one that they only look at. A figure that
/// needs a whole page may be smaller.
pub(crate) const WORKING_SCALE: f64 = 0.7;
pub(crate) const READING_SCALE: f64 = 0.4;

/// Where a sheet shows solutions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Solutions {
    /// In the puzzles.
    Inside,
    /// On pages of their own, after the puzzles.
    Apart,
    /// Nowhere.
    None,
}

impl FromStr for Solutions {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Ok(match name.trim().to_ascii_lowercase().as_str() {
            "inside" => Self::Inside,
            "apart" => Self::Apart,
            "none" => Self::None,
            _ => bail!("solutions go `inside`, `apart` or `none`, not `{name}`"),
        })
    }
}

pub(crate) struct Figure {
    pub(crate) number: Option<usize>,
    pub(crate) remark: String,
    pub(crate) picture: Picture,
}

fn joined(first: &str, second: &str) -> String {
    format!("{first}{}{second}", if first.is_empty() || second.is_empty() { "" } else { ": " })
}

/// Figures that start on a new page.
pub(crate) struct Section {
    pub(crate) heading: String,
    pub(crate) figures: Vec<Figure>,
    pub(crate) least_scale: f64,
}

impl Section {
    /// Solutions that follow their puzzles.
    pub(crate) fn of_solutions(title: &str, figures: Vec<Figure>, least_scale: f64) -> Self {
        let heading = if title.is_empty() { "Solutions".into() } else { joined(title, "solutions") };
        Self { heading, figures, least_scale }
    }
}

/// Puzzles or their solutions, laid out for printing.
pub struct Sheet {
    title: String,
    pages: Vec<Picture>,
    /// A lone figure under its heading, which needs no page round it on a screen.
    lone: Option<Picture>,
}

impl Sheet {
    pub(crate) fn new(title: &str, sections: &[Section]) -> Self {
        let mut pages: Vec<Picture> = sections.iter().flat_map(paginate).collect();
        let count = pages.len();
        for (page, number) in pages.iter_mut().zip(1..) {
            page.text((PAGE.0 / 2.0, PAGE.1 - MARGIN - 6.0), 12.0, "", &format!("page {number} of {count}"));
        }
        let lone = match sections {
            [Section { heading, figures, .. }] if figures.len() == 1 => Some(headed(heading, &figures[0])),
            _ => None,
        };
        Self { title: title.to_owned(), pages, lone }
    }

    /// The number of pages.
    pub fn page_count(&self) -> usize {
        self.pages.len()
    }

    /// An SVG file with the pages one below the other. A lone figure comes without a page.
    pub fn to_svg(&self) -> String {
        if let Some(lone) = &self.lone {
            return lone.finish(&self.title);
        }
        let count = self.pages.len().max(1);
        let share = 100.0 / count as f64;
        // A browser cuts a drawing at each page's end, so in print it is a whole number of pages high.
        let mut svg = format!(
            "<svg {} width=\"{}\" height=\"{}\">\n<title>{}</title>\n\
             <style>@media print {{ svg:root {{ width: 100vw; height: {}vh }} }}</style>\n\
             <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n",
            root_style(),
            PAGE.0,
            PAGE.1 * count as f64,
            escape(&self.title),
            100 * count
        );
        for (index, page) in self.pages.iter().enumerate() {
            svg += &framed(page, &format!("y=\"{:.6}%\" height=\"{share:.6}%\"", share * index as f64));
        }
        svg + "</svg>\n"
    }

    /// A web page that breaks between the pages.
    pub fn to_html(&self) -> String {
        let mut html = format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width\">\n<title>{}</title>\n<style>\n\
             body {{ margin: 0; background: #fff }}\n\
             svg {{ display: block; margin: auto; width: 100%; max-width: {}px }}\n\
             svg + svg {{ break-before: page }}\n\
             @media print {{ svg {{ max-width: none; height: 99vh }} }}\n</style>\n",
            escape(&self.title),
            PAGE.0
        );
        for page in &self.pages {
            html += &framed(page, &root_style());
        }
        html + "</html>\n"
    }
}

fn framed(page: &Picture, attributes: &str) -> String {
    format!("<svg {attributes} viewBox=\"0 0 {} {}\">\n{}</svg>\n", PAGE.0, PAGE.1, page.body())
}

/// A figure under whatever there is to say of it but its number.
fn headed(heading: &str, Figure { remark, picture, .. }: &Figure) -> Picture {
    let text = joined(heading, remark);
    let above = if text.is_empty() { 0.0 } else { HEADING };
    let mut whole = Picture::new(picture.width, picture.height + above);
    whole.place(picture, (0.0, above), 1.0);
    whole.text((picture.width / 2.0, 10.0), 18.0, BOLD, &text);
    whole
}

/// The columns and the scale for figures of one size: as many to a page as the least scale allows, as large as can be.
fn arrangement(picture: &Picture, count: usize, least_scale: f64) -> (usize, f64) {
    let fitting = |room: f64, length: f64, beside: f64| {
        ((room + GAP) / (length * least_scale + beside + GAP)).floor().max(1.0)
    };
    let columns = fitting(AREA.0, picture.width, 0.0).min(count as f64);
    let rows = fitting(AREA.1, picture.height, CAPTION).min((count as f64 / columns).ceil());
    let across = ((AREA.0 + GAP) / columns - GAP) / picture.width;
    let down = ((AREA.1 + GAP) / rows - GAP - CAPTION) / picture.height;
    (columns as usize, across.min(down).min(2.0 * least_scale))
}

fn paginate(section: &Section) -> Vec<Picture> {
    let mut pages: Vec<Picture> = Vec::new();
    let mut top = f64::INFINITY;
    let size = |figure: &Figure| (figure.picture.width, figure.picture.height);
    for alike in section.figures.chunk_by(|a, b| size(a) == size(b)) {
        let (columns, scale) = arrangement(&alike[0].picture, section.figures.len(), section.least_scale);
        let width = scale * size(&alike[0]).0;
        let height = CAPTION + scale * size(&alike[0]).1;
        let stride = (AREA.0 + GAP) / columns as f64;
        for row in alike.chunks(columns) {
            if top + height > AREA.1 + 0.01 {
                let mut page = Picture::new(PAGE.0, PAGE.1);
                let size = size_within(&section.heading, 18.0, AREA.0);
                page.text((PAGE.0 / 2.0, MARGIN + 10.0), size, BOLD, &section.heading);
                pages.push(page);
                top = 0.0;
            }
            let page = pages.last_mut().expect("the first row starts a page");
            for (column, Figure { number, remark, picture }) in row.iter().enumerate() {
                let caption = &joined(&number.map_or(String::new(), |number| number.to_string()), remark);
                let middle = MARGIN + stride * column as f64 + (stride - GAP) / 2.0;
                let y = MARGIN + HEADING + top;
                page.add(format_args!("<g class=\"figure\">"));
                page.text((middle, y + 9.0), size_within(caption, 13.0, stride - GAP), "", caption);
                page.place(picture, (middle - width / 2.0, y + CAPTION), scale);
                page.add(format_args!("</g>"));
            }
            top += height + GAP;
        }
    }
    pages
}
