//! Environment queries.

use std::sync::Arc;

use super::Problem;
use super::keys::Site;
use super::nodes::Compiler;
use crate::blackboard::Key;
use crate::document::Record;
use crate::query::{Context, Curve, Generator, MOST_SAMPLES, Measure, Pattern, Purpose, Query, Test};

/// Compiles a `Query`.
pub fn query(record: &Record) -> Result<Arc<Query>, Problem> {
    Compiler::default().query(&Site { record, path: String::new(), renames: Arc::default(), plan: &[] })
}

impl Compiler {
    pub fn query(&self, site: &Site) -> Result<Arc<Query>, Problem> {
        site.check_fields()?;
        let record = site.record;
        let generator = generator(&self.below(site, record.get("generator"), "generator")?)?;
        let tests = record.get("tests").items().iter().enumerate();
        let tests = tests.map(|(index, data)| test(&self.below(site, data, &format!("tests[{index}]"))?));
        let mut tests = tests.collect::<Result<Vec<_>, _>>()?;
        tests.sort_by_key(|test| test.measure.rank());
        let spread: f32 =
            tests.iter().filter(|test| test.purpose != Purpose::Filter).map(|test| test.weight.abs()).sum();
        Ok(Arc::new(Query {
            generator,
            tests,
            mode: site.choice("mode"),
            tolerance: spread * record.get("near_best_share").number(),
            claim_radius: record.get("claim_radius").number(),
        }))
    }
}

/// The key for a context. A class that has no such field is about the body.
fn context(site: &Site, field: &str) -> Result<Key, Problem> {
    let key_field = format!("{field}_key");
    Ok(match (site.choice(field), site.optional_key(&key_field)) {
        (Context::Key, _) => site.key(&key_field)?,
        (_, Some(_)) => return site.refuse(format!("{key_field} is not used. Set {field} to Key, or clear it.")),
        (Context::Own, _) => Key::SELF_ACTOR,
        (Context::Target, _) => Key::TARGET_ACTOR,
        (Context::SearchCenter, _) => Key::STIMULUS_LOCATION,
    })
}

fn generator(site: &Site) -> Result<Generator, Problem> {
    let number = |field| site.record.get(field).number();
    let (count, rings, centre) = (number("count") as u32, number("rings") as u32, context(site, "context")?);
    let circles = |inner, rings| Pattern::Rings { inner, rings, count, angle: std::f32::consts::TAU, toward: centre };
    let pattern = match site.record.class.name {
        "GridGenerator" => Pattern::Grid { spacing: number("spacing").max(0.01) },
        "RingGenerator" => circles(0.0, 1),
        "DonutGenerator" => circles(number("inner_radius"), rings),
        "ConeGenerator" => {
            let (angle, toward) = (number("angle").to_radians(), context(site, "toward")?);
            Pattern::Rings { inner: number("inner_radius"), rings, count, angle, toward }
        }
        "RandomGenerator" => Pattern::Random { count },
        _ => Pattern::Group(site.required("group")?.into()),
    };
    let samples = pattern.count(if site.optional_key("radius_key").is_some() { 0.0 } else { number("radius") });
    if samples > MOST_SAMPLES as f32 || (samples == 0.0 && !matches!(pattern, Pattern::Group(_))) {
        return site.refuse(format!("it makes {samples} samples. Have it make from 1 to {MOST_SAMPLES}."));
    }
    Ok(Generator { pattern, centre, radius: site.operand("radius")? })
}

fn test(site: &Site) -> Result<Test, Problem> {
    let record = site.record;
    let measure = match record.class.name {
        "DistanceTest" => Measure::Distance,
        "DirectionTest" => Measure::Direction(context(site, "toward")?),
        "SightTest" => Measure::Sight { is_wanted: site.switch("visible"), height: record.get("height").number() },
        "PathLengthTest" => Measure::PathLength,
        "ReachableTest" => Measure::Reachable,
        "LightTest" => Measure::Light,
        "SpacingTest" => Measure::Spacing,
        _ => Measure::Script(site.external()?),
    };
    let has_keys = ["minimum_key", "maximum_key"].iter().any(|field| site.optional_key(field).is_some());
    if !has_keys && record.get("minimum").number() > record.get("maximum").number() {
        return site.refuse("minimum is above maximum. Swap them; to prefer low values, make weight negative.");
    }
    let range = record
        .class
        .index_of("minimum")
        .map(|_| Ok::<_, Problem>([site.operand("minimum")?, site.operand("maximum")?]));
    let Some(curve) = Curve::new(record.get("curve")) else {
        return site.refuse("curve is not a list of [x, y] from left to right. Make it one.");
    };
    Ok(Test {
        measure,
        context: context(site, "context")?,
        purpose: site.choice("purpose"),
        range: range.transpose()?,
        weight: record.get("weight").number(),
        curve,
    })
}
