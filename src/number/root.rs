//! Enclosing the point at which a function changes sign.

use std::cmp::Ordering::{Greater, Less};

use super::Real;
use crate::Result;

/// Encloses the point of `[low, high]` to the left of which `function` is negative and to the right
/// of which it is positive.
///
/// The caller must know that there is such a point; it may be an end. The function is evaluated
/// strictly inside only, and an end moves only to a point whose sign is certain, so the result
/// holds the root however wide the function's values are. The steps are those of false position
/// in its Illinois form, with bisection whenever three in a row fail to halve the bracket.
///
/// ```
/// use sbm_limits::number::enclose_root;
///
/// let root = enclose_root(|x: &f64| Ok(x * x - 2.0), &0.0, &2.0)?;
/// assert!((root - 2f64.sqrt()).abs() < 1e-15);
/// # Ok::<(), sbm_limits::Error>(())
/// ```
pub fn enclose_root<T: Real>(
    mut function: impl FnMut(&T) -> Result<T>,
    low: &T,
    high: &T,
) -> Result<T> {
    let mut ends = [low.lower(), high.upper()];
    let mut values: [Option<T>; 2] = [None, None];
    let bits = ends[0].hull(&ends[1]).accuracy_bits() as i32;
    let mut last_side = None;
    let mut earlier_width = ends[1].clone() - &ends[0];
    // Enough steps to bisect from the largest f64 to the smallest and then to full accuracy.
    for step in 1..=4 * (bits + 2100) {
        let width = ends[1].clone() - &ends[0];
        let resolution = ends[0].abs().max(&ends[1].abs()).times_power_of_two(-bits);
        if !resolution.is_below(&width) {
            break;
        }
        let stalled = step % 4 == 0 && earlier_width.is_below(&(width.clone() * 2.0));
        if step % 4 == 0 {
            earlier_width = width.clone();
        }
        let inside = |point: &T| ends[0].is_below(point) && point.is_below(&ends[1]);
        let secant = match &values {
            [Some(left), Some(right)] if !stalled => {
                Some((width * left / (left.clone() - right) + &ends[0]).midpoint())
            }
            _ => None,
        };
        let point = secant.filter(inside).unwrap_or_else(|| ends[0].hull(&ends[1]).midpoint());
        if !inside(&point) {
            break;
        }
        let value = function(&point)?;
        let side = match value.sign() {
            Some(Less) => 0,
            Some(Greater) => 1,
            _ if !T::RIGOROUS => return Ok(point + value),
            _ => return close_in(function, &point, ends, bits),
        };
        if last_side.replace(side) == Some(side) {
            values[1 - side] = values[1 - side].take().map(|stale| stale / 2.0);
        }
        (ends[side], values[side]) = (point, Some(value.midpoint()));
    }
    Ok(ends[0].hull(&ends[1]))
}

/// Moves each end towards `centre`, where the sign is undecided, as far as a sign can be proved.
fn close_in<T: Real>(
    mut function: impl FnMut(&T) -> Result<T>,
    centre: &T,
    mut ends: [T; 2],
    bits: i32,
) -> Result<T> {
    for (end, sign) in ends.iter_mut().zip([Less, Greater]) {
        let direction = if sign == Less { -1.0 } else { 1.0 };
        let room = (end.clone() - centre).abs();
        let scale = if centre.is_zero() { room.clone() } else { centre.abs() };
        let mut distance = scale.times_power_of_two(-bits);
        let mut growth = 2;
        while distance.is_below(&room) {
            let point = (distance.clone() * direction + centre).midpoint();
            if function(&point)?.sign() == Some(sign) {
                *end = point;
                break;
            }
            distance = distance.times_power_of_two(growth);
            growth += 1;
        }
    }
    Ok(ends[0].hull(&ends[1]))
}

#[cfg(test)]
#[cfg(feature = "rigorous")]
mod tests {
    use super::*;
    use crate::number::{Field, Interval};

    fn at(value: f64) -> Interval {
        Interval::from_f64(value, Interval::bits_for(100))
    }

    #[test]
    fn a_simple_root_is_enclosed_tightly_in_few_steps() {
        for target in [1e-200, 0.3, 5.0] {
            let mut calls = 0;
            let shifted_exp = |x: &Interval| {
                calls += 1;
                Ok(x.exp_m1() - target)
            };
            let root = enclose_root(shifted_exp, &at(-1.0), &at(3.0)).unwrap();
            assert!(root.intersection(&at(target).ln_1p()).is_some());
            assert!(root.missing_bits(100, true) < 0.0, "{root}");
            assert!(calls < 50, "{calls}");
        }
    }

    #[test]
    fn a_blurred_function_gives_a_wider_root_that_is_still_right() {
        let blurred = |x: &Interval| Ok((x.clone() - 0.75).widen(&at(1e-20)));
        let root = enclose_root(blurred, &at(0.0), &at(2.0)).unwrap();
        assert!(root.contains(&at(0.75).widen(&at(1e-20))));
        assert!(root.has_digits(10));
    }

    #[test]
    fn roots_at_an_end_and_at_a_jump_are_found() {
        let at_end = enclose_root(|x: &Interval| Ok(x.clone() - 1.0), &at(1.0), &at(2.0)).unwrap();
        assert!(at_end.contains(&at(1.0)) && at_end.has_digits(100));
        let jump =
            enclose_root(|x: &f64| Ok(if *x < 0.3 { -1e-9 } else { 1.0 }), &0.0, &1.0).unwrap();
        assert!((jump - 0.3).abs() < 1e-15);
    }

    #[test]
    fn an_undefined_value_is_passed_on() {
        assert!(enclose_root(|_: &f64| Ok(f64::NAN), &0.0, &1.0).unwrap().is_nan());
    }

    #[test]
    fn the_steps_taken_are_pinned() {
        fn steps<T: Real>(function: impl Fn(&T) -> T, low: T, high: T) -> (u32, f64) {
            let mut calls = 0;
            let counted = |x: &T| {
                calls += 1;
                Ok(function(x))
            };
            let root = enclose_root(counted, &low, &high).unwrap();
            (calls, (root.upper() - root.lower()).to_f64())
        }
        let blur = at(1e-30);
        let rows = [
            steps(|x: &f64| x.powu(15) - 0.001, 0.0, 3.0),
            steps(|x: &f64| if *x < 0.3 { -1e-9 } else { 1.0 }, 0.0, 1.0),
            steps(|x: &f64| if *x < 1e-300 { -1.0 } else { 1e-300 }, 0.0, 1e300),
            steps(|x: &Interval| (x.powu(3) - 0.1).widen(&blur), at(0.25), at(2.0)),
            steps(|x: &Interval| (x.clone() * 1e-25).widen(&blur), at(-3.0), at(3.0)),
        ];
        let rows = rows.map(|(calls, width)| format!("{calls} steps to a width of {width:.3e}"));
        insta::assert_snapshot!(rows.join("\n"));
    }
}
