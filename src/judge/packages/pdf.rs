//! Plain A4 pages of ASCII text, in the fonts that every PDF reader has.

use pdf_writer::{Content, Name, Pdf, Rect, Ref, Str};

const PAGE: (f32, f32) = (595.0, 842.0);
const MARGIN: f32 = 64.0;

/// This many characters of prose fit on a line, unless most are capitals.
const PROSE_WIDTH: usize = 90;

const FONTS: [Name; 3] = [Name(b"Helvetica"), Name(b"Helvetica-Bold"), Name(b"Courier")];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Title,
    Heading,
    /// Wrapped, with code between backticks.
    Prose,
    Code,
}

/// Cuts prose at its backticks, and says which pieces are code.
pub(super) fn pieces(prose: &str) -> impl Iterator<Item = (&str, bool)> {
    prose.split('`').zip([false, true].into_iter().cycle())
}

pub(super) fn document(blocks: &[(Style, String)]) -> Vec<u8> {
    let [plain, bold, code] = FONTS;
    let (mut pages, mut y) = (Vec::new(), 0.0);
    for (style, text) in blocks {
        // A heading keeps room for a few lines below it.
        let (font, size, space_above, room_below) = match style {
            Style::Title => (bold, 20.0, 0.0, 0.0),
            Style::Heading => (bold, 13.0, 12.0, 48.0),
            Style::Prose => (plain, 11.0, 6.0, 0.0),
            Style::Code => (code, 10.0, 4.0, 0.0),
        };
        y -= space_above;
        for line in if *style == Style::Prose { wrap(text) } else { text.lines().map(Into::into).collect() } {
            if y - 1.3 * size < MARGIN + room_below {
                pages.push(Content::new());
                y = PAGE.1 - MARGIN;
            }
            y -= 1.3 * size;
            let page = pages.last_mut().expect("the first line starts a page");
            page.begin_text().next_line(MARGIN, y);
            for (piece, is_code) in pieces(&line) {
                page.set_font(if is_code { code } else { font }, size).show(Str(piece.as_bytes()));
            }
            page.end_text();
        }
    }
    assemble(pages)
}

fn wrap(prose: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in prose.split(' ') {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < PROSE_WIDTH => line.extend([" ", word]),
            _ => lines.push(word.into()),
        }
    }
    lines
}

fn assemble(pages: Vec<Content>) -> Vec<u8> {
    let (mut pdf, mut next) = (Pdf::new(), Ref::new(1));
    let (catalog, tree, fonts) = (next.bump(), next.bump(), FONTS.map(|font| (font, next.bump())));
    for (font, id) in fonts {
        pdf.type1_font(id).base_font(font).encoding_predefined(Name(b"WinAnsiEncoding"));
    }
    let mut kids = Vec::new();
    for content in pages {
        let (page, stream) = (next.bump(), next.bump());
        let size = Rect::new(0.0, 0.0, PAGE.0, PAGE.1);
        pdf.page(page).parent(tree).media_box(size).contents(stream).resources().fonts().pairs(fonts);
        pdf.stream(stream, &content.finish());
        kids.push(page);
    }
    pdf.catalog(catalog).pages(tree);
    pdf.pages(tree).count(kids.len() as i32).kids(kids);
    pdf.finish()
}
