//! The kinds of setting: which values are valid, and how an editor should show them.

/// What a setting holds.
#[derive(Clone, Copy, Debug)]
pub enum SettingKind {
    /// A switch or a name.
    Plain,
    /// A list of names.
    Names,
    /// A mask of physics layers.
    PhysicsLayers,
    /// A mask of navigation layers.
    NavigationLayers,
    /// A number.
    Number(Range),
    /// One of these, by its index.
    Choice(&'static [&'static str]),
}

/// The values that a number may take.
#[derive(Clone, Copy, Debug)]
pub struct Range {
    /// The minimum valid value.
    pub min: f32,
    /// Where a slider should end.
    pub slider_max: f32,
    /// The maximum valid value.
    pub max: f32,
    /// The unit's symbol.
    pub unit: &'static str,
}

const fn number(min: f32, slider_max: f32, max: f32, unit: &'static str) -> SettingKind {
    SettingKind::Number(Range { min, slider_max, max, unit })
}

pub(super) const PLAIN: SettingKind = SettingKind::Plain;
pub(super) const NAMES: SettingKind = SettingKind::Names;
pub(super) const PHYSICS_LAYERS: SettingKind = SettingKind::PhysicsLayers;
pub(super) const NAVIGATION_LAYERS: SettingKind = SettingKind::NavigationLayers;
pub(super) const METRES: SettingKind = number(0.0, 50.0, 1e6, "m");
pub(super) const SECONDS: SettingKind = number(0.0, 60.0, 1e9, "s");
pub(super) const PERIOD: SettingKind = number(0.01, 60.0, 1e9, "s");
pub(super) const WIDTH: SettingKind = number(0.0, 360.0, 360.0, "°");
pub(super) const HEIGHT: SettingKind = number(0.0, 180.0, 180.0, "°");
pub(super) const SHARE: SettingKind = number(0.0, 1.0, 1.0, "");
pub(super) const THRESHOLD: SettingKind = number(0.01, 1.0, 1.0, "");
pub(super) const FACTOR: SettingKind = number(0.0, 4.0, 1e3, "");
pub(super) const RATE: SettingKind = number(0.0, 1.0, 1e3, "/s");
pub(super) const SPEED: SettingKind = number(0.0, 10.0, 1e4, "m/s");
pub(super) const ACCELERATION: SettingKind = number(0.0, 50.0, 1e6, "m/s²");
pub(super) const STEP: SettingKind = number(0.0, 1.0, 1e3, "m");
pub(super) const TURN_RATE: SettingKind = number(1.0, 1080.0, 1e6, "°/s");
pub(super) const DAMAGE: SettingKind = number(0.0, 100.0, 1e6, "");
pub(super) const ATTACK_STYLE: SettingKind = SettingKind::Choice(&["Ranged", "Melee", "Burst", "Cover"]);
