//! Compiles a query from its document.

use std::sync::Arc;

use super::definition::{Context, Generator, MAX_SAMPLES, Measure, Pattern, Query, Test, TestPurpose};
use crate::behavior::tree::ScriptKind;
use crate::behavior::{CompileError, NodeSource};
use crate::blackboard::Key;
use crate::document::Curve;

/// Compiles a `Query`.
pub(crate) fn compile_query(node: &NodeSource) -> Result<Arc<Query>, CompileError> {
    node.check_fields()?;
    let record = node.record;
    let generator = generator(&node.child("generator")?)?;
    let tests = record.get("tests").items().iter().enumerate();
    let tests = tests.map(|(index, data)| test(&node.below(data, &format!("tests[{index}]"))?));
    let mut tests = tests.collect::<Result<Vec<_>, _>>()?;
    tests.sort_by_key(|test| test.measure.rank());
    let spread: f32 =
        tests.iter().filter(|test| test.purpose != TestPurpose::Filter).map(|test| test.weight.abs()).sum();
    Ok(Arc::new(Query {
        generator,
        tests,
        mode: node.choice("mode"),
        tolerance: spread * record.get("near_best_share").number(),
        claim_radius: record.get("claim_radius").number(),
    }))
}

/// The blackboard key for a context. A class that has no such field uses the agent's own body.
fn context(node: &NodeSource, field: &str) -> Result<Key, CompileError> {
    let key_field = format!("{field}_key");
    Ok(match (node.choice(field), node.optional_key(&key_field)) {
        (Context::Key, _) => node.key(&key_field)?,
        (_, Some(_)) => return node.refuse(format!("{key_field} is not used. Set {field} to Key, or clear it.")),
        (Context::Own, _) => Key::SELF_ACTOR,
        (Context::Target, _) => Key::TARGET_ACTOR,
        (Context::SearchCenter, _) => Key::STIMULUS_LOCATION,
    })
}

fn generator(node: &NodeSource) -> Result<Generator, CompileError> {
    let number = |field| node.record.get(field).number();
    let (count, rings, centre) = (number("count") as u32, number("rings") as u32, context(node, "context")?);
    let circles = |inner, rings| Pattern::Rings { inner, rings, count, angle: std::f32::consts::TAU, toward: centre };
    let pattern = match node.record.class.name {
        "GridGenerator" => Pattern::Grid { spacing: number("spacing").max(0.01) },
        "RingGenerator" => circles(0.0, 1),
        "DonutGenerator" => circles(number("inner_radius"), rings),
        "ConeGenerator" => {
            let (angle, toward) = (number("angle").to_radians(), context(node, "toward")?);
            Pattern::Rings { inner: number("inner_radius"), rings, count, angle, toward }
        }
        "RandomGenerator" => Pattern::Random { count },
        _ => Pattern::Group(node.required("group")?.into()),
    };
    let samples = pattern.count(if node.optional_key("radius_key").is_some() { 0.0 } else { number("radius") });
    if samples > MAX_SAMPLES as f32 || (samples == 0.0 && !matches!(pattern, Pattern::Group(_))) {
        return node.refuse(format!("it makes {samples} samples. Have it make from 1 to {MAX_SAMPLES}."));
    }
    Ok(Generator { pattern, centre, radius: node.operand("radius")? })
}

fn test(node: &NodeSource) -> Result<Test, CompileError> {
    let record = node.record;
    let measure = match record.class.name {
        "DistanceTest" => Measure::Distance,
        "DirectionTest" => Measure::Direction(context(node, "toward")?),
        "SightTest" => Measure::Sight { is_wanted: node.switch("visible"), height: record.get("height").number() },
        "LineOfFireTest" => Measure::LineOfFire,
        "CoverTest" => Measure::Cover,
        "PathLengthTest" => Measure::PathLength,
        "ReachableTest" => Measure::Reachable,
        "LightTest" => Measure::Light,
        "SpacingTest" => Measure::Spacing,
        _ => Measure::Script(node.script(ScriptKind::User)?),
    };
    let has_keys = ["minimum_key", "maximum_key"].iter().any(|field| node.optional_key(field).is_some());
    if !has_keys && record.get("minimum").number() > record.get("maximum").number() {
        return node.refuse("minimum is above maximum. Swap them; to prefer low values, make weight negative.");
    }
    let range = record
        .class
        .index_of("minimum")
        .map(|_| Ok::<_, CompileError>([node.operand("minimum")?, node.operand("maximum")?]));
    let Some(curve) = Curve::new(record.get("curve")) else {
        return node.refuse("curve is not a list of [x, y] from left to right. Make it one.");
    };
    Ok(Test {
        measure,
        context: context(node, "context")?,
        purpose: node.choice("purpose"),
        range: range.transpose()?,
        weight: record.get("weight").number(),
        curve,
    })
}
