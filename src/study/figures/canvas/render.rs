//! A scene to SVG and PNG, with plotters.

use askama::filters::{Html, escape};
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::FontStyle;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::fonts::{self, BUILT_IN};
use super::{Anchor, Colour, Font, Point, Scene, Shape, printable};

/// plotters has whole coordinates and doesn't smooth edges, so it draws this much larger than the page.
const ZOOM: f64 = 4.0;
/// For a PNG of a printed size, which then has over 300 dots an inch.
const PRINT_ZOOM: f64 = 6.0;
/// Verdana has nearly the same widths, and the others are narrower, so labels stay apart.
const SVG_FAMILIES: &str = "'DejaVu Sans', Verdana, sans-serif";
/// What plotters means by a font's size in SVG, in ems.
const SVG_EMS: f64 = 1.24;

#[derive(Debug, thiserror::Error)]
#[error("cannot draw a figure: {0}")]
pub(crate) struct DrawError(String);

impl DrawError {
    pub(super) fn new(cause: impl ToString) -> Self {
        Self(cause.to_string())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Svg,
    Bitmap,
}

pub(super) fn font(size: f64) -> FontDesc<'static> {
    FontDesc::new(FontFamily::Name(&BUILT_IN.family), size, FontStyle::Normal)
}

fn rgb([red, green, blue]: Colour) -> RGBColor {
    RGBColor(red, green, blue)
}

/// Each pixel of a PNG is the mean of four drawn ones, which leaves two or three across each CSS pixel.
fn halved(drawn: &[u8], width: usize) -> Vec<u8> {
    // Most of a figure is blank.
    let mut pixels = vec![u8::MAX; drawn.len() / 4];
    for (band, row) in drawn
        .chunks_exact(width * 6)
        .zip(pixels.chunks_exact_mut(width / 2 * 3))
    {
        let (above, below) = band.split_at(width * 3);
        let (above, below) = (above.as_chunks::<6>().0, below.as_chunks::<6>().0);
        for (left, pixel) in row.as_chunks_mut::<3>().0.iter_mut().enumerate() {
            let (above, below) = (above[left], below[left]);
            if above != [u8::MAX; 6] || below != [u8::MAX; 6] {
                let sum = |pair: [u8; 6], channel: usize| {
                    u16::from(pair[channel]) + u16::from(pair[channel + 3])
                };
                let mean = |channel| ((sum(above, channel) + sum(below, channel)) / 4) as u8;
                *pixel = [mean(0), mean(1), mean(2)];
            }
        }
    }
    pixels
}

impl Scene {
    pub(crate) fn svg(&self) -> Result<String, DrawError> {
        let (mut drawn, size) = (String::new(), self.drawn_size());
        self.paint(
            SVGBackend::with_string(&mut drawn, size).into_drawing_area(),
            Format::Svg,
        )?;
        // A report has an SVG for every game, so attributes that say nothing go. A name can't be mistaken for
        // one, because its quotation marks are escaped by now.
        let mut body = drawn
            .split_once('\n')
            .map_or("", |(_, body)| body)
            .to_owned();
        let family = format!(" font-family=\"{}\"", BUILT_IN.family);
        for idle in [
            " opacity=\"1\"",
            " stroke=\"none\"",
            " stroke-width=\"1\"",
            " dy=\"0.76em\"",
            &family,
        ] {
            body = body.replace(idle, "");
        }
        let (Ok(title), Ok(made_by)) = (
            escape(printable(&self.title), Html),
            escape(printable(&self.made_by), Html),
        );
        let metadata = if self.made_by.is_empty() {
            String::new()
        } else {
            format!("<metadata>{made_by}</metadata>\n")
        };
        let [width, height] = [self.width, self.height].map(|length| match self.page.millimetres {
            Some(millimetres) => format!("{:.2}mm", length * millimetres / self.width),
            None => length.to_string(),
        });
        Ok(format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{}\" height=\"{}\" viewBox=\"0 0 {} {}\" role=\"img\" \
             aria-label=\"{}\" font-family=\"{SVG_FAMILIES}\" stroke-linejoin=\"round\">\n{metadata}{body}",
            width, height, size.0, size.1, title,
        ))
    }

    pub(crate) fn png(&self) -> Result<Vec<u8>, DrawError> {
        let size = self.drawn_size();
        let (width, height) = (size.0 as usize, size.1 as usize);
        let mut drawn = vec![0; width * height * 3];
        self.paint(
            BitMapBackend::with_buffer(&mut drawn, size).into_drawing_area(),
            Format::Bitmap,
        )?;
        let pixels = halved(&drawn, width);
        self.encode(size.0 / 2, size.1 / 2, &pixels)
            .map_err(DrawError::new)
    }

    /// With what made it, and its printed size.
    fn encode(
        &self,
        width: u32,
        height: u32,
        pixels: &[u8],
    ) -> Result<Vec<u8>, png::EncodingError> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, width, height);
        encoder.set_color(png::ColorType::Rgb);
        // The default level takes as long as the drawing.
        encoder.set_compression(png::Compression::Fast);
        encoder.set_filter(png::FilterType::Up);
        let per_metre = self
            .page
            .millimetres
            .map(|millimetres| (1e3 * f64::from(width) / millimetres).round() as u32);
        encoder.set_pixel_dims(per_metre.map(|dots| png::PixelDimensions {
            xppu: dots,
            yppu: dots,
            unit: png::Unit::Meter,
        }));
        encoder.add_itxt_chunk("Software".into(), printable(&self.made_by))?;
        encoder.write_header()?.write_image_data(pixels)?;
        Ok(bytes)
    }

    fn zoom(&self) -> f64 {
        if self.page.millimetres.is_some() {
            PRINT_ZOOM
        } else {
            ZOOM
        }
    }

    fn drawn_size(&self) -> (u32, u32) {
        (
            (self.width.ceil() * self.zoom()) as u32,
            (self.height.ceil() * self.zoom()) as u32,
        )
    }

    fn paint<B: DrawingBackend>(
        &self,
        area: DrawingArea<B, Shift>,
        format: Format,
    ) -> Result<(), DrawError> {
        area.fill(&WHITE)
            .and_then(|()| {
                self.shapes
                    .iter()
                    .try_for_each(|shape| paint_shape(&area, shape, format, self.zoom()))
            })
            .and_then(|()| area.present())
            .map_err(DrawError::new)
    }
}

fn paint_shape<B: DrawingBackend>(
    area: &DrawingArea<B, Shift>,
    shape: &Shape,
    format: Format,
    zoom: f64,
) -> Result<(), DrawingAreaErrorKind<B::ErrorType>> {
    let zoomed = |(x, y): Point| ((x * zoom).round() as i32, (y * zoom).round() as i32);
    let all_zoomed = |points: &[Point]| points.iter().copied().map(zoomed).collect::<Vec<_>>();
    match shape {
        Shape::Line {
            points,
            colour,
            width,
        } => {
            let (points, width) = (all_zoomed(points), (width * zoom) as u32);
            let stroke = rgb(*colour).stroke_width(width);
            if format == Format::Svg {
                return area.draw(&PathElement::new(points, stroke));
            }
            // The bitmap backend puts spikes on sharp corners, so segments are drawn singly and joined with discs.
            for (index, pair) in points
                .windows(2)
                .enumerate()
                .filter(|(_, pair)| pair[0] != pair[1])
            {
                area.draw(&PathElement::new(pair, stroke))?;
                if index > 0 {
                    area.draw(&Circle::new(pair[0], width / 2, rgb(*colour).filled()))?;
                }
            }
            Ok(())
        }
        Shape::Polygon { points, colour } => {
            area.draw(&Polygon::new(all_zoomed(points), rgb(*colour).filled()))
        }
        Shape::Disc {
            centre,
            radius,
            colour,
        } => area.draw(&Circle::new(
            zoomed(*centre),
            (radius * zoom) as u32,
            rgb(*colour).filled(),
        )),
        Shape::Text {
            baseline: (x, y),
            text,
            font: face,
            anchor,
        } => {
            if format == Format::Bitmap {
                return paint_letters(
                    area,
                    (x * zoom, y * zoom),
                    text,
                    Font {
                        size: face.size * zoom,
                        ..*face
                    },
                    *anchor,
                );
            }
            let (side, turn) = match anchor {
                Anchor::Start => (HPos::Left, FontTransform::None),
                Anchor::Middle => (HPos::Center, FontTransform::None),
                Anchor::End => (HPos::Right, FontTransform::None),
                Anchor::Upright => (HPos::Center, FontTransform::Rotate270),
            };
            let style = font(face.size * SVG_EMS * zoom)
                .transform(turn)
                .color(&rgb(face.colour))
                .pos(Pos::new(side, VPos::Top));
            area.draw_text(text, &style, zoomed((*x, *y)))
        }
    }
}

/// Text in a bitmap, where each letter needs a font that has it. The viewer of an SVG sees to that itself.
fn paint_letters<B: DrawingBackend>(
    area: &DrawingArea<B, Shift>,
    (x, y): Point,
    text: &str,
    font: Font,
    anchor: Anchor,
) -> Result<(), DrawingAreaErrorKind<B::ErrorType>> {
    let runs = fonts::runs(text);
    let width: f64 = runs
        .iter()
        .map(|(typeface, run)| font.size * typeface.width(run))
        .sum();
    let mut along = -width * anchor.share_before();
    for (typeface, run) in runs {
        let size = font.size * typeface.line_height();
        // The backend's baseline is half the size past the point that it is given.
        let (turn, at) = match anchor {
            Anchor::Upright => (FontTransform::Rotate270, (x - size / 2.0, y - along)),
            _ => (FontTransform::None, (x + along, y - size / 2.0)),
        };
        let style = FontDesc::new(FontFamily::Name(&typeface.family), size, FontStyle::Normal);
        let style = style
            .transform(turn)
            .color(&rgb(font.colour))
            .pos(Pos::new(HPos::Left, VPos::Top));
        area.draw_text(&run, &style, (at.0.round() as i32, at.1.round() as i32))?;
        along += font.size * typeface.width(&run);
    }
    Ok(())
}
