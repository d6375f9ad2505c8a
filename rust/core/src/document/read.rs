//! Reads RON, led by the schema.

use std::cell::Cell;
use std::fmt;

use glam::Vec3;
use serde::de::{DeserializeSeed, Deserializer, EnumAccess, Error, MapAccess, SeqAccess, VariantAccess, Visitor};

use super::text::{decode, unknown};
use super::{Class, Data, MOST_BYTES, MOST_LEVELS, MOST_NODES, Record, Role, Type, VERSION};
use crate::blackboard::Value;

/// Why a file was refused, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError {
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    /// What is wrong, and how to mend it.
    pub cause: String,
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "line {}, column {}: {}", self.line, self.column, self.cause)
    }
}

/// Reads a file that holds a class with one of these roles. Its first field tells which.
pub fn read(bytes: &[u8], roles: &'static [Role]) -> Result<Record, ReadError> {
    if bytes.len() > MOST_BYTES {
        return Err(ReadError { line: 1, column: 1, cause: "the file is over 4 MiB. Split it into subtrees.".into() });
    }
    let text = decode(bytes).map_err(|good| ReadError {
        line: good.matches('\n').count() + 1,
        column: good.rsplit('\n').next().unwrap_or_default().chars().count() + 1,
        cause: "this is not UTF-8 or UTF-16. Save the file as UTF-8.".into(),
    })?;
    let records = Cell::new(0);
    let seed = Seed { holds: Type::One(roles), name: "the file", levels: 0, nesting: 0, records: &records };
    let data = ron::Options::default().without_recursion_limit().from_str_seed(&text, seed).map_err(|error| {
        // An error is found at the end of a token, and the span begins with the token.
        let (start, end) = (error.span.start, error.span.end);
        let at = if start.line == end.line { start } else { end };
        ReadError { line: at.line, column: at.col, cause: error.code.to_string() }
    })?;
    let cause = "a file is a list of fields in round brackets, such as (sight_range: 12.0).".into();
    data.record().cloned().ok_or(ReadError { line: 1, column: 1, cause })
}

/// Reads data of one type.
#[derive(Clone, Copy)]
struct Seed<'a> {
    holds: Type,
    /// The field, for messages.
    name: &'a str,
    /// The tree nodes above, and all brackets.
    levels: usize,
    nesting: usize,
    records: &'a Cell<usize>,
}

impl<'de> DeserializeSeed<'de> for Seed<'_> {
    type Value = Data;

    fn deserialize<D: Deserializer<'de>>(mut self, deserializer: D) -> Result<Data, D::Error> {
        self.nesting += 1;
        self.levels += usize::from(matches!(self.holds, Type::One(Role::NODES)));
        if self.levels > MOST_LEVELS || self.nesting > 3 * MOST_LEVELS {
            return Err(Error::custom(format!("this is nested over {MOST_LEVELS} levels deep. Flatten it.")));
        }
        match self.holds {
            Type::Choice(_) => deserializer.deserialize_enum("", &[], self),
            Type::One(roles) if roles[0].is_named() => deserializer.deserialize_enum("", &[], self),
            _ => deserializer.deserialize_any(self),
        }
    }
}

/// Reads a bare name, and gives its index among these.
struct Pick<'a>(&'a str, &'a [&'a str]);

impl<'de> DeserializeSeed<'de> for Pick<'_> {
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<usize, D::Error> {
        deserializer.deserialize_identifier(self)
    }
}

impl Visitor<'_> for Pick<'_> {
    type Value = usize;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a {}", self.0)
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<usize, E> {
        self.1
            .iter()
            .position(|known| *known == name)
            .ok_or_else(|| E::custom(unknown(self.0, name, self.1.iter().copied())))
    }
}

/// Reads the fields of whichever of these classes has the first of them.
struct Fields<'a>(Seed<'a>, Vec<&'static Class>);

impl<'de> Visitor<'de> for Fields<'_> {
    type Value = Data;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("fields in round brackets")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Data, A::Error> {
        let Self(seed, mut classes) = self;
        if seed.records.replace(seed.records.get() + 1) > MOST_NODES {
            return Err(Error::custom(format!("there are over {MOST_NODES} nodes. Make the tree smaller.")));
        }
        let mut given: Vec<(&str, Data)> = Vec::new();
        loop {
            let fields = classes.iter().flat_map(|class| &class.fields);
            let names: Vec<&str> =
                fields.clone().map(|field| field.name).chain((seed.nesting == 1).then_some("version")).collect();
            let Some(index) = map.next_key_seed(Pick("field", &names))? else { break };
            let (name, field) = (names[index], fields.clone().nth(index));
            if given.iter().any(|(earlier, _)| *earlier == name) {
                return Err(Error::custom(format!("`{name}` is given twice. Remove one.")));
            }
            let data =
                map.next_value_seed(Seed { holds: field.map_or(Type::Count, |field| field.holds), name, ..seed })?;
            if field.is_some() {
                classes.retain(|class| class.index_of(name).is_some());
            } else if !(1.0..=VERSION as f32).contains(&data.number()) {
                return Err(Error::custom(format!(
                    "this Wary reads versions 1 to {VERSION}, and not this one. Update Wary."
                )));
            }
            given.push((name, data));
        }
        Ok(given.into_iter().fold(Record::new(classes[0]), |record, (name, data)| record.with(name, data)).into())
    }
}

impl Seed<'_> {
    fn plain<E: Error>(self, value: Value, found: serde::de::Unexpected) -> Result<Data, E> {
        let (name, number) = (self.name, value.number());
        match (self.holds, &value) {
            (Type::Number(least, most, _), Value::Int(_) | Value::Float(_)) => match number.map(|number| number as f32)
            {
                Some(number) if (least..=most).contains(&number) => Ok(f64::from(number).into()),
                _ => Err(E::custom(format!("`{name}` must be between {least} and {most}."))),
            },
            (Type::Count, _)
                if number.is_some_and(|n| n.fract() == 0.0 && (0.0..=f64::from(u32::MAX)).contains(&n)) =>
            {
                Ok((number.unwrap_or(0.0) as i64).into())
            }
            (Type::One(roles), Value::Text(path)) if Role::FILES.contains(&roles[0]) => {
                Ok(Data::File(path.to_string()))
            }
            (Type::Switch, Value::Bool(_))
            | (Type::Text | Type::Key(_), Value::Text(_))
            | (Type::Literal, _)
            | (Type::One(_), Value::Null) => Ok(value.into()),
            _ => Err(E::invalid_type(found, &self)),
        }
    }
}

impl<'de> Visitor<'de> for Seed<'_> {
    type Value = Data;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let wanted = match self.holds {
            Type::Switch => "true or false",
            Type::Number(..) => "a number",
            Type::Count => "a whole number, 0 or more,",
            Type::Text | Type::Key(_) => "a string in double quotes",
            Type::Choice(_) => "a name with no quotes",
            Type::Literal => "a value",
            Type::One(_) => "fields in round brackets",
            Type::List(_) => "a list in square brackets",
            Type::Values => "\"names\": values in braces",
        };
        write!(f, "{wanted} for `{}`", self.name)
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<Data, E> {
        self.plain(value.into(), serde::de::Unexpected::Bool(value))
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<Data, E> {
        self.plain(value.into(), serde::de::Unexpected::Signed(value))
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<Data, E> {
        self.visit_i64(value.try_into().map_err(E::custom)?)
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<Data, E> {
        self.plain(value.into(), serde::de::Unexpected::Float(value))
    }

    fn visit_str<E: Error>(self, value: &str) -> Result<Data, E> {
        self.plain(value.into(), serde::de::Unexpected::Str(value))
    }

    fn visit_none<E: Error>(self) -> Result<Data, E> {
        self.plain(Value::Null, serde::de::Unexpected::Option)
    }

    /// RON gives this for `()`, and for any bare name.
    fn visit_unit<E: Error>(self) -> Result<Data, E> {
        match self.holds {
            Type::One(roles) => Ok(Class::with_role(&roles[..1]).next().map(Record::new).map_or(().into(), Data::from)),
            _ => Err(E::invalid_type(serde::de::Unexpected::Other("a bare name"), &self)),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<Data, A::Error> {
        let holds = match self.holds {
            Type::List(&item) => item,
            Type::Literal => Type::Literal,
            _ => return Err(Error::invalid_type(serde::de::Unexpected::Seq, &self)),
        };
        let mut items = Vec::new();
        while let Some(item) = sequence.next_element_seed(Seed { holds, ..self })? {
            items.push(item);
        }
        Ok(Data::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Data, A::Error> {
        match self.holds {
            Type::One(roles) => {
                let classes = roles.iter().flat_map(|role| Class::with_role(std::slice::from_ref(role)));
                return Fields(self, classes.collect()).visit_map(map);
            }
            Type::Values | Type::Literal => {}
            _ => return Err(Error::invalid_type(serde::de::Unexpected::Map, &self)),
        }
        let mut entries = Vec::new();
        while let Some(name) = map.next_key::<String>()? {
            entries.push((name, map.next_value_seed(Seed { holds: Type::Literal, ..self })?));
        }
        let coordinate =
            |index: usize| entries.get(index).filter(|(name, _)| *name == ["x", "y", "z"][index])?.1.value().number();
        Ok(match [0, 1, 2].map(coordinate) {
            [Some(x), Some(y), Some(z)] if entries.len() == 3 && matches!(self.holds, Type::Literal) => {
                Value::Point(Vec3::new(x as f32, y as f32, z as f32)).into()
            }
            _ => Data::Values(entries),
        })
    }

    fn visit_enum<A: EnumAccess<'de>>(self, named: A) -> Result<Data, A::Error> {
        let roles = match self.holds {
            Type::Choice(choices) => {
                let (index, variant) = named.variant_seed(Pick(self.name, choices))?;
                return variant.unit_variant().map(|()| (index as i64).into());
            }
            Type::One(roles) => roles,
            _ => return Err(Error::invalid_type(serde::de::Unexpected::Enum, &self)),
        };
        let classes: Vec<_> = Class::with_role(roles).collect();
        let what = if let [role] = roles { format!("{role:?}").to_lowercase() } else { "node".into() };
        let (index, variant) =
            named.variant_seed(Pick(&what, &classes.iter().map(|class| class.name).collect::<Vec<_>>()))?;
        variant.struct_variant(&[], Fields(self, vec![classes[index]]))
    }
}
