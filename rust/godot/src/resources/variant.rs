use std::sync::Arc;

use godot::prelude::*;
use wary_core::Numbered;
use wary_core::blackboard::Stance;
use wary_core::document::{Class, unknown};
use wary_core::profile::Profile;
use wary_core::variant::{Aggression, Manner, PatrolStyle};

use super::WaryProfile;
use crate::documents::library::ChartSources;
use crate::loose::Loose;
use crate::{check, engine, report, runtime};

/// How many profiles a variant keeps its changes to.
const MOST_KEPT: usize = 16;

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
    overrides: Loose<VarDictionary>,
    /// For each profile as it was when last used, a copy with this variant's changes.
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
    fn set_overrides(&mut self, overrides: Loose<VarDictionary>) {
        self.overrides = overrides;
        self.note_edit();
    }

    fn choose<T: Numbered>(&mut self, name: &str, prefix: &str, value: i64, field: fn(&mut Self) -> &mut i64) {
        if check::constant::<T>(self.base().instance_id(), name, prefix, value).is_some() {
            *field(self) = value;
            self.note_edit();
        }
    }

    fn note_edit(&mut self) {
        self.derived.clear();
        runtime::note_edit(self.base().instance_id());
        self.base_mut().emit_changed();
    }

    /// Everything but its weight, which a patch may change without making it another variant.
    pub(super) fn settings_text(&self) -> String {
        format!("{} {} {} {}", self.attack_pattern, self.patrol_style, self.aggression, self.overrides.0)
    }

    pub fn manner(id: Option<InstanceId>) -> Manner {
        let Some(variant) = id.and_then(engine::find::<Self>) else { return Manner::default() };
        let variant = variant.bind();
        Manner {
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
        // The profile has told of its own problems, and would again for each copy.
        let inherited = copy.bind().mended().1;
        let (overrides, aggression) = (this.bind().overrides.0.clone(), this.bind().aggression);
        for (name, value) in overrides.iter_shared() {
            if let Err(problem) = put(&mut copy, &name.to_string(), &value) {
                report::error(this.instance_id(), &format!("in overrides, {problem}"));
            }
        }
        let ((settings, problems), sources) = (copy.bind().mended(), copy.bind().chart_sources());
        for problem in problems.iter().filter(|problem| !inherited.contains(problem)) {
            report::error(this.instance_id(), &format!("with its overrides, {problem}"));
        }
        let tuning = Arc::new(Aggression::from_number(aggression).unwrap_or_default().applied_to(&settings));
        let derived = &mut this.bind_mut().derived;
        derived.truncate(MOST_KEPT);
        derived.insert(0, (base, copy, tuning.clone()));
        (tuning, sources)
    }
}

fn put(profile: &mut Gd<WaryProfile>, name: &str, value: &Variant) -> Result<(), String> {
    let fields = Class::named("Profile").map_or(&[][..], |class| &class.fields);
    if !fields.iter().any(|field| field.name == name) {
        return Err(unknown("setting", name, fields.iter().map(|field| field.name)));
    }
    let refusal = || {
        format!("`{name}` cannot be {value}, and is ignored. Give a value of its type; a choice is a constant on Wary.")
    };
    profile.try_call(&format!("set_{name}"), std::slice::from_ref(value)).map(drop).map_err(|_| refusal())
}
