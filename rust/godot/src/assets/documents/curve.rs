//! A `Curve` as a list of points, and back.

use godot::classes::Curve;
use godot::prelude::*;
use wary_core::behavior::CompileError;
use wary_core::document::Data;

pub(super) fn to_data(curve: Option<&Gd<Curve>>) -> Data {
    let point = |curve: &Gd<Curve>, index| {
        let at = curve.get_point_position(index);
        Data::List(
            [at.x, at.y, curve.get_point_left_tangent(index), curve.get_point_right_tangent(index)]
                .map(Data::from)
                .into(),
        )
    };
    Data::List(
        curve
            .into_iter()
            .flat_map(|curve| (0..curve.get_point_count()).map(move |index| point(curve, index)))
            .collect(),
    )
}

pub(super) fn from_data(data: &Data) -> Result<Variant, CompileError> {
    let points = wary_core::document::Curve::new(data).ok_or("points: give a list of [x, y], from left to right.")?;
    let mut curve = Curve::new_gd();
    // A curve moves any point that is outside its ranges.
    let range =
        |axis: usize| points.0.iter().fold((0.0, 1.0), |(low, high), at| (at[axis].min(low), at[axis].max(high)));
    let (left, right) = range(0);
    let (bottom, top) = range(1);
    curve.set_min_domain(left);
    curve.set_max_domain(right);
    curve.set_min_value(bottom);
    curve.set_max_value(top);
    for [x, y, before, after] in points.0 {
        curve.add_point_ex(Vector2::new(x, y)).left_tangent(before).right_tangent(after).done();
    }
    Ok(curve.to_variant())
}
