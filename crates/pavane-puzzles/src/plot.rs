//! A curve of what each budget buys, as SVG.

use pavane::optimize::{Curve, Step};

use crate::svg::{BLUE, INK, Picture, Point, polyline, short};

/// The size of the area between the axes, and the room for the labels to its left, above it and below it.
const AREA: Point = (620.0, 360.0);
const LEFT: f64 = 64.0;
const ABOVE: f64 = 40.0;
const BELOW: f64 = 48.0;
const GREY: &str = "#d9dde4";
/// With more steps, dots would hide the line.
const MOST_DOTS: usize = 60;

/// About six round numbers from 0 up to `top`, with their labels.
fn ticks(top: f64) -> Vec<(f64, String)> {
    let power = (top / 6.0).log10().floor() as i32;
    let digit =
        [1.0, 2.0, 5.0].into_iter().find(|digit| digit * 10_f64.powi(power) * 7.0 > top).unwrap_or(10.0);
    let stride = digit * 10_f64.powi(power);
    let label = |value: f64| match usize::try_from(-power - i32::from(digit == 10.0)) {
        _ if value > 0.0 && !(1e-5..1e9).contains(&stride) => format!("{value:.1e}"),
        Ok(decimals) if value > 0.0 => format!("{value:.decimals$}"),
        _ => format!("{value:.0}"),
    };
    let values = (0..).map(|tick| f64::from(tick) * stride).take_while(|&value| value <= top * (1.0 + 1e-9));
    values.map(|value| (value, label(value))).collect()
}

/// The share of the weight that is covered, over the budget. What is not yet proved is shaded.
pub fn plot(curve: &Curve) -> String {
    let or_one = |value: f64| if value > 0.0 { value } else { 1.0 };
    let top = or_one(curve.steps.last().map_or(0.0, |step| step.budget.to_f64()));
    let total = or_one(curve.total.to_f64());
    let x = |budget: f64| LEFT + AREA.0 * budget / top;
    let y = |share: f64| ABOVE + AREA.1 * (1.0 - share);
    let mut picture = Picture::new(LEFT + AREA.0 + 16.0, ABOVE + AREA.1 + BELOW);
    for fifth in 0..=5 {
        let height = y(f64::from(fifth) / 5.0);
        picture.stroke(&polyline([(x(0.0), height), (x(top), height)]), GREY, 1.0, "");
        picture.text((LEFT - 8.0, height), 12.0, r#" text-anchor="end""#, &format!("{}%", 20 * fifth));
    }
    let is_whole_number = |step: &Step| step.budget.to_f64().fract() == 0.0;
    let has_fractions = !curve.steps.iter().all(is_whole_number);
    for (budget, label) in
        ticks(if has_fractions { top } else { top.max(6.0) }).into_iter().filter(|tick| tick.0 <= top)
    {
        picture.stroke(&polyline([(x(budget), y(0.0)), (x(budget), y(0.0) + 5.0)]), INK, 1.0, "");
        picture.text((x(budget), y(0.0) + 16.0), 12.0, "", &label);
    }
    picture.stroke(&polyline([(x(0.0), y(1.0)), (x(0.0), y(0.0)), (x(top), y(0.0))]), INK, 1.0, "");

    let point = |step: &Step, weight: f64| (x(step.budget.to_f64()), y(weight / total));
    let found: Vec<Point> = curve.steps.iter().map(|step| point(step, step.covered.to_f64())).collect();
    let is_proved = curve.steps.iter().all(|step| step.covered == step.bound);
    if !is_proved {
        let bounds = curve.steps.iter().rev().map(|step| point(step, step.bound.to_f64()));
        picture.fill(&(polyline(found.iter().copied().chain(bounds)) + "z"), "#cfdcf4");
    }
    // Where every step is known, a budget between two buys what the lower one does.
    let corners = found
        .windows(2)
        .flat_map(|pair| curve.is_whole.then_some((pair[1].0, pair[0].1)).into_iter().chain([pair[1]]));
    picture.stroke(&polyline(found.first().copied().into_iter().chain(corners)), BLUE, 2.0, "");
    if found.len() <= MOST_DOTS {
        let dots: String = found.iter().map(|&(x, y)| format!("M{} {}h0", short(x), short(y))).collect();
        picture.stroke(&dots, BLUE, 6.0, "");
    }
    let doubt = if is_proved { "" } else { "; partial, and the shade is what may yet be gained" };
    let heading = format!("Share covered, of a weight of {}{doubt}", curve.total);
    picture.text((LEFT, 10.0), 14.0, r#" text-anchor="start""#, &heading);
    picture.text((x(top / 2.0), picture.height - 8.0), 14.0, "", "Budget");
    picture.finish("What each budget buys")
}
