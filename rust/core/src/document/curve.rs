//! A curve that shapes a score, as Godot's `Curve` draws it.

use super::Data;

/// Points from left to right, each `[x, y, slope before, slope after]`. With none, `y` is `x`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Curve(pub Vec<[f32; 4]>);

impl Curve {
    /// Reads points that are either `[x, y]`, joined by straight lines, or have both slopes too. None if a point is
    /// malformed, or if they are not sorted by `x`.
    pub fn new(points: &Data) -> Option<Self> {
        let points: Vec<Vec<f32>> =
            points.items().iter().map(|point| point.items().iter().map(Data::number).collect()).collect();
        let slope = |a: Option<&Vec<f32>>, b: Option<&Vec<f32>>| {
            Some((b?.get(1)? - a?.get(1)?) / (b?[0] - a?[0])).filter(|slope| slope.is_finite())
        };
        let point = |(index, point): (usize, &Vec<f32>)| match point[..] {
            [x, y] => {
                let before = slope(points.get(index.wrapping_sub(1)), Some(point));
                Some([x, y, before.unwrap_or(0.0), slope(Some(point), points.get(index + 1)).unwrap_or(0.0)])
            }
            _ => point[..].try_into().ok(),
        };
        let points: Vec<[f32; 4]> = points.iter().enumerate().map(point).collect::<Option<_>>()?;
        (points.is_sorted_by_key(|point| point[0]) && points.as_flattened().iter().all(|number| number.is_finite()))
            .then_some(Self(points))
    }

    /// The height at `x`, kept from 0 to 1.
    pub fn sample(&self, x: f32) -> f32 {
        let next = self.0.partition_point(|point| point[0] <= x);
        let y = match (self.0.get(next.wrapping_sub(1)), self.0.get(next)) {
            (Some(&[x0, y0, _, out]), Some(&[x1, y1, into, _])) => {
                let (t, third) = ((x - x0) / (x1 - x0), (x1 - x0) / 3.0);
                let s = 1.0 - t;
                s * s * (s * y0 + 3.0 * t * (y0 + third * out)) + t * t * (3.0 * s * (y1 - third * into) + t * y1)
            }
            (before, after) => before.or(after).map_or(x, |point| point[1]),
        };
        y.clamp(0.0, 1.0)
    }
}
