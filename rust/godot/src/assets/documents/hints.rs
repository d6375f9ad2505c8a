//! How the inspector shows each type of field.

use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo, PropertyUsageFlags};
use wary_core::assets::{class_named, classes_with_role};
use wary_core::document::Type;

pub(super) fn apply(class: &str, property: &mut PropertyInfo) {
    let name = property.property_name.to_string();
    let field = class_named(class).and_then(|class| class.own_fields().iter().find(|field| field.name == name));
    if let Some((_, hint, text)) = field.and_then(|field| hint(field.holds)) {
        property.hint_info = PropertyHintInfo { hint, hint_string: GString::from(&text) };
    }
    match field.map(|field| field.name) {
        Some("node_comment") => property.hint_info.hint = PropertyHint::MULTILINE_TEXT,
        Some("layout") => property.usage = PropertyUsageFlags::NO_EDITOR,
        _ => {}
    }
}

fn hint(holds: Type) -> Option<(VariantType, PropertyHint, String)> {
    Some(match holds {
        Type::Number(..0.0, ..) => (VariantType::FLOAT, PropertyHint::RANGE, "-10,10,0.01,or_less,or_greater".into()),
        Type::Number(min, max, unit) => {
            let end = if max > 360.0 { "30,0.01,or_greater".into() } else { format!("{max},0.01") };
            (VariantType::FLOAT, PropertyHint::RANGE, format!("{min},{end},suffix:{unit}"))
        }
        Type::Count => (VariantType::INT, PropertyHint::RANGE, "0,100,1,or_greater".into()),
        Type::Text => (VariantType::STRING, PropertyHint::NONE, String::new()),
        Type::Choice(choices) => {
            let labels: Vec<_> = choices.iter().map(|&choice| GString::from(choice).capitalize().to_string()).collect();
            (VariantType::INT, PropertyHint::ENUM, labels.join(","))
        }
        Type::One(roles) => {
            let classes: Vec<_> = classes_with_role(roles).map(super::engine_name).collect();
            (VariantType::OBJECT, PropertyHint::RESOURCE_TYPE, classes.join(","))
        }
        Type::List(Type::List(_)) => return None,
        Type::List(&item) => {
            let (item, hint, text) = hint(item)?;
            (VariantType::ARRAY, PropertyHint::TYPE_STRING, format!("{}/{}:{text}", item.ord(), hint.ord()))
        }
        Type::Switch | Type::Key(_) | Type::Literal | Type::Values => return None,
    })
}
