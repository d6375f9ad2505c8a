use std::sync::Arc;

use godot::prelude::*;
use wary_core::assets::class_named;
use wary_core::base::Numbered;
use wary_core::blackboard::Stance;
use wary_core::config::profile::Profile;
use wary_core::config::variant::{Aggression, PatrolStyle, VariantStyle};
use wary_core::document::unknown;

use crate::assets::WaryProfile;
use crate::assets::compile_cache::ChartSources;
use crate::support::{Coerced, check, report};
use crate::{assets, engine};

/// How many profiles a variant caches its modified copy of.
const MAX_KEPT: usize = 16;

/// One way in which a guard can turn out. A `WaryVariantSelector` draws it.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct WaryVariant {
    /// How likely it is, against the weights of the others. At 0 it is never drawn.
    #[export(range = (0.0, 10.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    pub weight: f32,
    /// The `combat_stance` that the guard starts in: a `Wary.STANCE_` constant.
    #[export(enum = (Aggressive, Defensive, Flanking))]
    #[var(set)]
    attack_pattern: i64,
    /// How the guard walks its route: a `Wary.PATROL_STYLE_` constant.
    #[export(enum = (Predictable, Random, Stationary))]
    #[var(set)]
    patrol_style: i64,
    /// How readily the guard fights: a `Wary.AGGRESSION_` constant.
    #[export(enum = (Balanced, Cautious, Reckless))]
    #[var(set)]
    aggression: i64,
    /// Properties of the guard's profile, by name, and the values to use in their place. To change it, assign it again.
    #[export]
    #[var(set)]
    overrides: Coerced<VarDictionary>,
    /// For each profile's settings as last used, a copy with this variant's changes, and that copy's settings.
    derived: Vec<(Arc<Profile>, Gd<WaryProfile>, Arc<Profile>)>,
    base: Base<Resource>,
}

#[godot_api]
impl WaryVariant {
    #[func]
    fn set_attack_pattern(&mut self, value: i64) {
        self.choose::<Stance>("attack_pattern", "STANCE", value, |this| &mut this.attack_pattern);
    }

    #[func]
    fn set_patrol_style(&mut self, value: i64) {
        self.choose::<PatrolStyle>("patrol_style", "PATROL_STYLE", value, |this| &mut this.patrol_style);
    }

    #[func]
    fn set_aggression(&mut self, value: i64) {
        self.choose::<Aggression>("aggression", "AGGRESSION", value, |this| &mut this.aggression);
    }

    #[func]
    fn set_overrides(&mut self, overrides: Coerced<VarDictionary>) {
        self.overrides = overrides;
        self.on_edited();
    }

    fn choose<T: Numbered>(&mut self, name: &str, prefix: &str, value: i64, field: fn(&mut Self) -> &mut i64) {
        if check::constant::<T>(self.base().instance_id(), name, prefix, value).is_some() {
            *field(self) = value;
            self.on_edited();
        }
    }

    fn on_edited(&mut self) {
        self.derived.clear();
        assets::mark_edited(self.base().instance_id());
        self.base_mut().emit_changed();
    }

    /// Everything but its weight, which a patch may change without making it another variant.
    pub(super) fn settings_text(&self) -> String {
        format!("{} {} {} {}", self.attack_pattern, self.patrol_style, self.aggression, self.overrides.0)
    }

    /// The starting stance and patrol style of a variant, or the defaults for `None`.
    pub fn style(id: Option<InstanceId>) -> VariantStyle {
        let Some(variant) = id.and_then(engine::find::<Self>) else { return VariantStyle::default() };
        let variant = variant.bind();
        VariantStyle {
            stance: Stance::from_number(variant.attack_pattern).unwrap_or_default(),
            patrol: PatrolStyle::from_number(variant.patrol_style).unwrap_or_default(),
        }
    }

    /// A profile, or the defaults, with this variant's changes. `base` is that profile as it now is.
    pub(super) fn apply(
        mut this: Gd<Self>,
        profile: Option<Gd<WaryProfile>>,
        base: Arc<Profile>,
    ) -> (Arc<Profile>, ChartSources) {
        let known = this.bind().derived.iter().find(|(from, ..)| Arc::ptr_eq(from, &base)).cloned();
        if let Some((_, copy, tuning)) = known {
            return (tuning, copy.bind().chart_sources());
        }
        let mut copy = profile.map_or_else(WaryProfile::new_gd, |profile| profile.duplicate_resource());
        // The profile has already reported its own problems, which must not repeat for each copy.
        let inherited = copy.bind().sanitized().1;
        let overrides = this.bind().overrides.0.clone();
        let aggression = this.bind().aggression;
        for (name, value) in overrides.iter_shared() {
            if let Err(problem) = set_override(&mut copy, &name.to_string(), &value) {
                report::error(this.instance_id(), &format!("in overrides, {problem}"));
            }
        }
        let (settings, problems) = copy.bind().sanitized();
        let sources = copy.bind().chart_sources();
        for problem in problems.iter().filter(|problem| !inherited.contains(problem)) {
            report::error(this.instance_id(), &format!("with its overrides, {problem}"));
        }
        let tuning = Arc::new(Aggression::from_number(aggression).unwrap_or_default().applied_to(&settings));
        let derived = &mut this.bind_mut().derived;
        derived.truncate(MAX_KEPT);
        derived.insert(0, (base, copy, tuning.clone()));
        (tuning, sources)
    }
}

fn set_override(profile: &mut Gd<WaryProfile>, name: &str, value: &Variant) -> Result<(), String> {
    let fields = class_named("Profile").map_or(&[][..], |class| class.own_fields());
    if !fields.iter().any(|field| field.name == name) {
        return Err(unknown("setting", name, fields.iter().map(|field| field.name)));
    }
    let rejection = || {
        format!("`{name}` cannot be {value}, and is ignored. Give a value of its type; a choice is a constant on Wary.")
    };
    profile.try_call(&format!("set_{name}"), std::slice::from_ref(value)).map(drop).map_err(|_| rejection())
}
