//! Finds the lengths and speeds of a 2D game that look like pixels, where metres are wanted.

use super::{Finding, Part};
use crate::base::BodyShape;
use crate::config::profile::{Profile, Setting, SettingKind};
use crate::document::{Record, Role, Type};

/// A value of this much or more is taken to mean that there is no limit.
const UNLIMITED: f32 = 999.0;
/// With fewer pixels than this to a metre, the two cannot be told apart.
const MIN_PIXELS_PER_METER: f32 = 8.0;
/// A setting is suspect at this many times its default.
const TIMES_DEFAULT: f32 = 8.0;
/// The radius of the largest body for which the limits are not raised.
const USUAL_RADIUS: f32 = 0.75;

/// The scale of a 2D game.
#[derive(Clone, Copy, Debug)]
pub struct PixelScale {
    pixels_per_meter: f32,
    /// Multiplies the limits.
    size: f32,
}

impl PixelScale {
    /// For a game whose bodies are of a usual size.
    pub fn new(pixels_per_meter: f32) -> Self {
        Self { pixels_per_meter, size: 1.0 }
    }

    /// A giant, or any body in a game whose art is too large for its scale, really does need large values.
    #[must_use]
    pub fn for_body(self, shape: &BodyShape) -> Self {
        Self { size: (shape.radius / USUAL_RADIUS).max(1.0), ..self }
    }

    /// What is wrong with a field's value, if that is at least `limit`. `unit` is `m`, `m/s` or `m/s²`.
    pub fn check(self, field: &str, value: f32, unit: &str, limit: f32) -> Option<String> {
        let is_unlimited = unit == "m" && value >= UNLIMITED;
        let is_suspect = value >= limit * self.size && !is_unlimited && self.pixels_per_meter >= MIN_PIXELS_PER_METER;
        is_suspect.then(|| {
            let (pixels, meters) = ((value * self.pixels_per_meter).round(), value / self.pixels_per_meter);
            let (pixel_unit, meters) = (unit.replacen('m', "px", 1), (meters * 100.0).round() / 100.0);
            format!(
                "{field} is {value} {unit}, which is {pixels} {pixel_unit}. It is in metres in 2D too: for {value} {pixel_unit}, set it to {meters}."
            )
        })
    }
}

/// What is wrong with each setting that looks like pixels.
pub fn pixel_settings(profile: &Profile, scale: PixelScale) -> Vec<String> {
    let defaults = Profile::default();
    let check = |setting: &Setting| {
        let SettingKind::Number(range) = setting.kind else { return None };
        let [value, default] = [profile, &defaults].map(|it| setting.value(it).number().unwrap_or(0.0) as f32);
        let limit = match range.unit {
            // It is raised to `sight_range` by itself.
            _ if setting.name == "lose_sight_range" && value == profile.sight_range => return None,
            "m/s²" => 200.0,
            "m" if default == 0.0 => 100.0,
            "m" | "m/s" => (TIMES_DEFAULT * default).clamp(4.0, (2.5 * default).max(100.0)),
            _ => return None,
        };
        scale.check(setting.name, value, range.unit, limit)
    };
    Setting::all().iter().filter_map(check).collect()
}

/// The fields of a tree's, a chart's or a query's nodes that look like pixels.
pub fn pixel_fields(document: &Record, scale: PixelScale) -> Vec<Finding> {
    let (mut findings, mut parts) = (Vec::new(), Vec::from_iter(Part::top(document)));
    while let Some(part) = parts.pop() {
        let class = part.record.class;
        for (field, data) in class.fields.iter().zip(&part.record.fields) {
            let Type::Number(_, _, unit @ ("m" | "m/s")) = field.holds else { continue };
            let limit = match (unit, field.name) {
                ("m/s", _) => 30.0,
                (_, "spacing" | "height" | "claim_radius") => 16.0,
                _ if class.role == Role::Test => 150.0,
                _ => (2.5 * field.default.number()).max(48.0),
            };
            let is_used = part.record.get(&format!("{}_key", field.name)).text().is_empty();
            let problem = scale.check(field.name, data.number(), unit, limit).filter(|_| is_used);
            findings.extend(problem.map(|problem| part.finding(problem)));
        }
        parts.extend(part.below().into_iter().rev());
    }
    findings
}
