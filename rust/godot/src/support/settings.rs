//! The project settings under `wary/`, and the game-wide tables that start from them.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use godot::classes::ProjectSettings;
use godot::prelude::*;
use godot::register::info::PropertyHint;
use wary_core::config::{CrimeKind, NoiseKind, Relation, Rules};
use wary_core::sim::{Budgets, Work};

use crate::support::{Guarded, report};

const NOISE_KINDS: &str = "wary/noise/kinds";
/// The table of crimes.
pub const CRIME_KINDS: &str = "wary/crime/kinds";
const WALL_LOSS: &str = "wary/noise/wall_loss";
const WALL_MASK: &str = "wary/noise/wall_mask";
const FRIENDLY: &str = "wary/factions/friendly_pairs";
const NEUTRAL: &str = "wary/factions/neutral_pairs";
const RAYS: &str = "wary/budgets/rays_per_tick";
const LISTENERS: &str = "wary/budgets/listeners_per_tick";
const PATHS: &str = "wary/budgets/paths_per_tick";
const SAMPLES: &str = "wary/budgets/query_samples_per_tick";
const SHADOW_MASK: &str = "wary/light/shadow_mask";
const SCALE: &str = "wary/2d/pixels_per_meter";
const TILE_MARGIN: &str = "wary/2d/tile_margin";
const SEND_RATE: &str = "wary/network/send_rate";
const DEFAULT_SEND_RATE: u32 = 20;
/// Stands for a margin that is taken from each body.
const DEFAULT_TILE_MARGIN: f32 = -1.0;
/// The default 2D scale.
pub const DEFAULT_PIXELS_PER_METER: f32 = 32.0;

/// The bits of the scale, which every 2D position needs.
static PIXELS_PER_METER: AtomicU32 = AtomicU32::new(DEFAULT_PIXELS_PER_METER.to_bits());
static RULES: Guarded<Option<Arc<Rules>>> = Guarded::new(None);

/// Makes the settings show in the editor.
pub fn register() {
    let rules = Rules::default();
    let budgets = Budgets::default();
    let mut kinds = VarDictionary::new();
    for (name, kind) in rules.noises() {
        let row = vdict! { "radius" => kind.radius, "strength" => kind.strength, "priority" => kind.priority, "loud" => kind.loud };
        kinds.set(&**name, &row);
    }
    let mut crimes = VarDictionary::new();
    for (name, kind) in rules.crimes() {
        crimes.set(
            &**name,
            &vdict! { "strength" => kind.strength, "violent" => kind.violent, "compromises" => kind.compromises },
        );
    }
    let mut settings = ProjectSettings::singleton();
    for (name, default) in [
        (NOISE_KINDS, kinds.to_variant()),
        (WALL_LOSS, rules.wall_loss.to_variant()),
        (WALL_MASK, rules.wall_mask.to_variant()),
        (CRIME_KINDS, crimes.to_variant()),
        (FRIENDLY, PackedStringArray::new().to_variant()),
        (NEUTRAL, PackedStringArray::new().to_variant()),
        (RAYS, budgets.rays.to_variant()),
        (LISTENERS, budgets.listeners.to_variant()),
        (PATHS, budgets.paths.to_variant()),
        (SAMPLES, budgets.samples.to_variant()),
        (SHADOW_MASK, 1.to_variant()),
        (SEND_RATE, DEFAULT_SEND_RATE.to_variant()),
        (SCALE, DEFAULT_PIXELS_PER_METER.to_variant()),
        (TILE_MARGIN, DEFAULT_TILE_MARGIN.to_variant()),
    ] {
        if !settings.has_setting(name) {
            settings.set_setting(name, &default);
        }
        settings.set_initial_value(name, &default);
        settings.set_as_basic(name, true);
    }
    for mask in [WALL_MASK, SHADOW_MASK] {
        let info = vdict! { "name" => mask, "type" => VariantType::INT.ord(), "hint" => PropertyHint::LAYERS_3D_PHYSICS.ord() };
        settings.add_property_info(&info.upcast_any_dictionary());
    }
    read_scale();
}

/// Reads the 2D scale. Positions already converted to metres keep the old one, so a game reads it only once.
pub fn read_scale() {
    PIXELS_PER_METER.store(length(SCALE, 0.001, DEFAULT_PIXELS_PER_METER).to_bits(), Ordering::Relaxed);
}

/// The 2D scale, as last read by [`read_scale`].
pub fn pixels_per_meter() -> f32 {
    f32::from_bits(PIXELS_PER_METER.load(Ordering::Relaxed))
}

/// How many metres paths keep from the rim of a tile map's walkable cells. None if that is taken from each body.
pub fn tile_margin() -> Option<f32> {
    let pixels = length(TILE_MARGIN, DEFAULT_TILE_MARGIN, DEFAULT_TILE_MARGIN);
    (pixels >= 0.0).then(|| pixels / pixels_per_meter())
}

fn length(name: &str, min: f32, default: f32) -> f32 {
    get(name).try_to_relaxed().ok().filter(|length| (min..1e6).contains(length)).unwrap_or_else(|| {
        report_problem(&format!(
            "{name} is {}. Set it to a number of pixels, {min} or more; using {default} meanwhile.",
            get(name)
        ));
        default
    })
}

/// The current kinds of noise and crime, and faction relations. The settings are read once, at first use.
pub fn rules() -> Arc<Rules> {
    RULES.with(|rules| rules.clone()).unwrap_or_else(|| {
        let read = Arc::new(read_rules());
        RULES.with(|rules| rules.get_or_insert(read).clone())
    })
}

/// Changes those for the rest of the game.
pub fn edit_rules(edit: impl FnOnce(&mut Rules)) {
    let mut edited = rules();
    edit(Arc::make_mut(&mut edited));
    RULES.with(|rules| *rules = Some(edited));
}

fn count(name: &str, default: u32) -> u32 {
    let value = get(name);
    value.try_to().ok().filter(|&count| count > 0).unwrap_or_else(|| {
        report_problem(&format!("{name} is {value}. Set it to a whole number above 0; using {default} meanwhile."));
        default
    })
}

/// How many times a second peers are sent poses and meters.
pub fn send_rate() -> u32 {
    count(SEND_RATE, DEFAULT_SEND_RATE).min(1000)
}

/// The limits on rays, listeners, paths and query samples in one tick.
pub fn budgets() -> Budgets {
    let defaults = Budgets::default();
    Budgets {
        rays: count(RAYS, defaults.rays),
        listeners: count(LISTENERS, defaults.listeners),
        paths: count(PATHS, defaults.paths),
        samples: count(SAMPLES, defaults.samples),
    }
}

/// What to tell a developer whose budget for a kind of work is always full.
pub fn overload_warning(work: Work) -> String {
    let (what, setting, remedy) = match work {
        Work::Sight => ("guards see", RAYS, "raise the profiles' look_interval"),
        Work::Light => ("the light on targets is measured", RAYS, "have fewer lamps with shadows overlap"),
        Work::Evidence => ("guards notice evidence", RAYS, "remove old bodies"),
        Work::Injuries => ("guards see others being hurt", RAYS, "turn off evidence_enabled in a large battle"),
        Work::Searches => ("searches go on", RAYS, "lower the profiles' reinforcement_range"),
        Work::Queries => ("queries are answered", SAMPLES, "run fewer or smaller queries"),
        Work::Hearing => ("guards hear noises", LISTENERS, "make fewer or quieter noises"),
        Work::Paths => ("paths are found", PATHS, "give fewer orders"),
    };
    format!(
        "a budget has been full for five seconds, so {what} late. Raise the project setting {setting}, or {remedy}."
    )
}

/// The physics layers that cast shadows.
pub fn shadow_mask() -> u32 {
    get(SHADOW_MASK).try_to().unwrap_or(1)
}

fn get(name: &str) -> Variant {
    ProjectSettings::singleton().get_setting_with_override(name)
}

fn report_problem(problem: &str) {
    report::error(ProjectSettings::singleton().instance_id(), problem);
}

fn read_rules() -> Rules {
    let mut rules = Rules::default();
    rules.wall_mask = get(WALL_MASK).try_to().unwrap_or(rules.wall_mask);
    match get(WALL_LOSS).try_to_relaxed().ok().filter(|loss| (0.0..=1.0).contains(loss)) {
        Some(loss) => rules.wall_loss = loss,
        None => report_problem(&format!(
            "{WALL_LOSS} is {}. Set it from 0 to 1; using {} meanwhile.",
            get(WALL_LOSS),
            rules.wall_loss
        )),
    }
    for (name, row) in get(NOISE_KINDS).try_to::<AnyDictionary>().iter().flat_map(|kinds| kinds.iter_shared()) {
        let name = name.to_string();
        match read_noise(&row, rules.noise(&name).map(|&(_, kind)| kind)) {
            Some(kind) => rules.set_noise(&name, kind),
            None => report_problem(&format!(
                "\"{name}\" in {NOISE_KINDS} is {row}, and is ignored. Give a Dictionary with a radius, and if you like a strength, a priority and loud; no number may be negative."
            )),
        }
    }
    for (name, row) in get(CRIME_KINDS).try_to::<AnyDictionary>().iter().flat_map(|kinds| kinds.iter_shared()) {
        let name = name.to_string();
        match read_crime(&row, rules.crime(&name).map(|&(_, kind)| kind)) {
            Some(kind) => rules.set_crime(&name, kind),
            None => report_problem(&format!(
                "\"{name}\" in {CRIME_KINDS} is {row}, and is ignored. Give a Dictionary with a strength from 0 to 1, and if you like violent and compromises."
            )),
        }
    }
    for (setting, relation) in [(FRIENDLY, Relation::Friendly), (NEUTRAL, Relation::Neutral)] {
        for pair in get(setting).try_to_relaxed::<PackedStringArray>().unwrap_or_default().as_slice() {
            match pair.to_string().split(',').map(str::trim).collect::<Vec<_>>()[..] {
                [a, b] => rules.set_relation(a, b, relation),
                _ => report_problem(&format!(
                    "\"{pair}\" in {setting} is ignored. Give two factions with a comma between, as in \"guards, hounds\"."
                )),
            }
        }
    }
    rules
}

/// What a row leaves out comes from the stock kind of that name, if there is one.
fn read_noise(row: &Variant, stock: Option<NoiseKind>) -> Option<NoiseKind> {
    let mut kind = stock.unwrap_or(NoiseKind { radius: f32::NAN, strength: 0.3, priority: 1, loud: false });
    for (field, value) in row.try_to::<AnyDictionary>().ok()?.iter_shared() {
        match field.to_string().as_str() {
            "radius" => kind.radius = value.try_to_relaxed().ok()?,
            "strength" => kind.strength = value.try_to_relaxed().ok()?,
            "priority" => kind.priority = value.try_to_relaxed().ok()?,
            "loud" => kind.loud = value.try_to_relaxed().ok()?,
            _ => return None,
        }
    }
    [kind.radius, kind.strength].iter().all(|number| number.is_finite() && *number >= 0.0).then_some(kind)
}

/// What a row leaves out comes from the stock kind of that name, if there is one.
fn read_crime(row: &Variant, stock: Option<CrimeKind>) -> Option<CrimeKind> {
    let mut kind = stock.unwrap_or(CrimeKind { strength: f32::NAN, violent: false, compromises: true });
    for (field, value) in row.try_to::<AnyDictionary>().ok()?.iter_shared() {
        match field.to_string().as_str() {
            "strength" => kind.strength = value.try_to_relaxed().ok()?,
            "violent" => kind.violent = value.try_to_relaxed().ok()?,
            "compromises" => kind.compromises = value.try_to_relaxed().ok()?,
            _ => return None,
        }
    }
    (0.0..=1.0).contains(&kind.strength).then_some(kind)
}
