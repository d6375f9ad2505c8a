//! The classes that are not tree nodes: queries, trees, plans and charts, with their fields, defaults and help.

/// Hands these classes to the macro `$then`. A released default can never change.
#[doc(hidden)]
#[macro_export]
macro_rules! other_classes {
    ($then:ident) => {
        $crate::with_query_fields! { $then
            generators {
                /// Places in a square grid that reaches `radius` to each side.
                GridGenerator {
                    /// The distance between them.
                    spacing: Metres = 1.0;
                }
                /// Places on a circle.
                RingGenerator {
                    /// How many.
                    count: Count = 16;
                }
                /// Places on several circles.
                DonutGenerator {
                    /// The radius of the smallest.
                    inner_radius: Metres = 2.0;
                    /// How many there are, evenly spaced.
                    rings: Count = 3;
                    /// How many places each has.
                    count: Count = 16;
                }
                /// Places on several arcs.
                ConeGenerator {
                    /// The radius of the smallest.
                    inner_radius: Metres = 2.0;
                    /// How many there are, evenly spaced.
                    rings: Count = 3;
                    /// How many places each has.
                    count: Count = 16;
                    /// The full width of the cone.
                    angle: Angle = 90.0;
                    /// What it points at, or if that is its centre, the way that the body faces: a `Wary.CONTEXT_` constant.
                    toward: Context = 0;
                    /// The key that holds a position or a node, if `toward` is Key.
                    toward_key: PlaceKey = "";
                }
                /// Random places that can be walked to from the centre without leaving the radius.
                RandomGenerator {
                    /// How many.
                    count: Count = 32;
                }
                /// The places of the nodes in a group, such as cover markers.
                GroupGenerator {
                    /// The group.
                    group: Name = "";
                }
            }
            tests {
                /// The straight distance from a context.
                DistanceTest {
                    /// From what: a `Wary.CONTEXT_` constant.
                    context: Context = 0;
                    /// The key that holds a position or a node, if `context` is Key.
                    context_key: PlaceKey = "";
                    /// The least value that passes. It scores 0.
                    minimum: Metres = 0.0;
                    /// A key to read `minimum` from.
                    minimum_key: NumberKey = "";
                    /// The greatest value that passes. It scores `weight`.
                    maximum: Metres = 30.0;
                    /// A key to read `maximum` from.
                    maximum_key: NumberKey = "";
                    /// Reshapes the score, from 0 at `minimum` to 1 at `maximum`. With none, a straight line.
                    curve: Curve = ();
                }
                /// The angle at a context, from 0 to 180, between the place and something else.
                DirectionTest {
                    /// Where the angle is: a `Wary.CONTEXT_` constant.
                    context: Context = 1;
                    /// The key that holds a position or a node, if `context` is Key.
                    context_key: PlaceKey = "";
                    /// What lies at 0°, or if that is the context, the body's heading: a `Wary.CONTEXT_` constant.
                    toward: Context = 0;
                    /// The key that holds a position or a node, if `toward` is Key.
                    toward_key: PlaceKey = "";
                    /// The least value that passes. It scores 0.
                    minimum: Angle = 0.0;
                    /// A key to read `minimum` from.
                    minimum_key: NumberKey = "";
                    /// The greatest value that passes. It scores `weight`.
                    maximum: Angle = 180.0;
                    /// A key to read `maximum` from.
                    maximum_key: NumberKey = "";
                    /// Reshapes the score, from 0 at `minimum` to 1 at `maximum`. With none, a straight line.
                    curve: Curve = ();
                }
                /// Whether the body, standing there, would be in sight of a context.
                SightTest {
                    /// Of what: a `Wary.CONTEXT_` constant.
                    context: Context = 1;
                    /// The key that holds a position or a node, if `context` is Key.
                    context_key: PlaceKey = "";
                    /// Whether it should be in plain view, or wholly hidden.
                    visible: Switch = true;
                    /// How high its head would be. 0 is its own; give less for crouching.
                    height: Metres = 0.0;
                }
                /// Whether the body, standing there, could see a context and has a clear shot at it.
                LineOfFireTest {
                    /// At what: a `Wary.CONTEXT_` constant.
                    context: Context = 1;
                    /// The key that holds a position or a node, if `context` is Key.
                    context_key: PlaceKey = "";
                }
                /// Whether the body could hide there from a context, crouching if it must, and stand or step out to fire at it.
                CoverTest {
                    /// From what: a `Wary.CONTEXT_` constant.
                    context: Context = 1;
                    /// The key that holds a position or a node, if `context` is Key.
                    context_key: PlaceKey = "";
                }
                /// The length of the path from a context. A place with no path is always ruled out.
                PathLengthTest {
                    /// From what: a `Wary.CONTEXT_` constant.
                    context: Context = 0;
                    /// The key that holds a position or a node, if `context` is Key.
                    context_key: PlaceKey = "";
                    /// The least value that passes. It scores 0.
                    minimum: Metres = 0.0;
                    /// A key to read `minimum` from.
                    minimum_key: NumberKey = "";
                    /// The greatest value that passes. It scores `weight`.
                    maximum: Metres = 40.0;
                    /// A key to read `maximum` from.
                    maximum_key: NumberKey = "";
                    /// Reshapes the score, from 0 at `minimum` to 1 at `maximum`. With none, a straight line.
                    curve: Curve = ();
                }
                /// Whether there is a path from a context. It costs far less than its length.
                ReachableTest {
                    /// From what: a `Wary.CONTEXT_` constant.
                    context: Context = 0;
                    /// The key that holds a position or a node, if `context` is Key.
                    context_key: PlaceKey = "";
                }
                /// The scene's light there at waist height, from 0 to 1.
                LightTest {
                    /// The least value that passes. It scores 0.
                    minimum: Share = 0.0;
                    /// A key to read `minimum` from.
                    minimum_key: NumberKey = "";
                    /// The greatest value that passes. It scores `weight`.
                    maximum: Share = 1.0;
                    /// A key to read `maximum` from.
                    maximum_key: NumberKey = "";
                    /// Reshapes the score, from 0 at `minimum` to 1 at `maximum`. With none, a straight line.
                    curve: Curve = ();
                }
                /// The distance to the nearest ally, or to a place that another has claimed. More than `maximum` passes too.
                SpacingTest {
                    /// The least value that passes. It scores 0.
                    minimum: Metres = 0.0;
                    /// A key to read `minimum` from.
                    minimum_key: NumberKey = "";
                    /// The greatest value that passes. It scores `weight`.
                    maximum: Metres = 4.0;
                    /// A key to read `maximum` from.
                    maximum_key: NumberKey = "";
                    /// Reshapes the score, from 0 at `minimum` to 1 at `maximum`. With none, a straight line.
                    curve: Curve = ();
                }
                /// Extend it with a script to make a test. Each agent runs its own copy.
                QueryTest {
                    /// The least value that passes. It scores 0.
                    minimum: Signed = 0.0;
                    /// A key to read `minimum` from.
                    minimum_key: NumberKey = "";
                    /// The greatest value that passes. It scores `weight`.
                    maximum: Signed = 1.0;
                    /// A key to read `maximum` from.
                    maximum_key: NumberKey = "";
                    /// Reshapes the score, from 0 at `minimum` to 1 at `maximum`. With none, a straight line.
                    curve: Curve = ();
                }
            }
            others {
                /// Finds places: it makes some, tests them, and picks. Run it with a `WaryRunQuery` or `run_query()`.
                Query: Query {
                    /// What makes the places. There may be up to 10,000.
                    generator: Generator = ();
                    /// What rules places out and scores them. They run cheapest first, whatever their order.
                    tests: Tests = ();
                    /// What it gives: a `Wary.QUERY_` constant.
                    mode: Mode = 0;
                    /// A score is near the best within this share of the tests' weights.
                    near_best_share: Share = 0.1;
                    /// The place that it gives is claimed, and it gives none this near to another agent's. 0 is neither.
                    claim_radius: Metres = 1.0;
                }
                /// A behaviour tree. Any number of agents share one. Run it from a profile, a state or a `WaryTreeRunner`.
                Tree: Tree {
                    /// The node that it starts from.
                    root: Node = ();
                    /// The keys that it uses. Their types are checked before it runs.
                    plan: PlanFile = ();
                }
                /// Declares a blackboard's keys.
                BlackboardPlan: Plan {
                    /// The keys.
                    keys: Keys = ();
                }
                /// One key of a `WaryBlackboardPlan`.
                Key: Key {
                    /// Its name.
                    name: Name = "";
                    /// What it may hold, besides null.
                    value_type: ValueType = 0;
                    /// What it starts with.
                    value: Literal = ();
                    /// Whether all blackboards of the same `squad` share its value.
                    shared: Switch = false;
                }
                /// States nested under the eight, the transitions between them all, and their trees.
                StateChart: Chart {
                    /// New states, and any of the eight that should have another tree or services.
                    states: States = ();
                    /// The first of these that applies is taken.
                    transitions: Transitions = ();
                    /// These run in every state but `disabled`.
                    services: Services = ();
                    /// Whether the stock transitions follow these.
                    stock_transitions: Switch = true;
                    /// Where the chart editor shows each state's box. It lays out those that are not here.
                    layout: Values = ();
                }
                /// A state of a `WaryStateChart`.
                State: State {
                    /// One of the eight, such as `idle`, or a new name.
                    name: Name = "";
                    /// For a new state, the state that it is nested under.
                    parent: Name = "";
                    /// What it does. With none, its parent's tree, or the stock one.
                    tree: TreeFile = ();
                    /// These run in it, and in the states nested under it.
                    services: Services = ();
                }
                /// A transition of a `WaryStateChart`. It is taken when all that it names is so.
                Transition: Transition {
                    /// The states that it leaves, and those nested under them. With none, all but `disabled`.
                    from: Names = ();
                    /// The state that it enters. `rest` is `patrol` with a route, and `idle` without.
                    to: Name = "";
                    /// An event that must have just been sent.
                    event: Name = "";
                    /// A key that is given the event's data when it is sent, before `condition` is asked.
                    data_key: AnyKey = "";
                    /// Built-in facts that must hold, such as `behavior_done` or `sees_target`.
                    when: Names = ();
                    /// Built-in facts that must not.
                    unless: Names = ();
                    /// A condition that must be true.
                    condition: Check = ();
                }
            }
        }
    };
}

/// Adds the fields that all generators have, and those that all tests have.
#[doc(hidden)]
#[macro_export]
macro_rules! with_query_fields {
    ($then:ident
        generators { $($(#[$($generator_doc:tt)+])+ $generator:ident { $($generator_field:tt)* })+ }
        tests { $($(#[$($test_doc:tt)+])+ $test:ident { $($test_field:tt)* })+ }
        others { $($others:tt)+ }
    ) => {
        $then! {
            $($(#[$($generator_doc)+])+ $generator: Generator {
                /// The centre: a `Wary.CONTEXT_` constant.
                context: Context = 0;
                /// The key that holds a position or a node, if `context` is Key.
                context_key: PlaceKey = "";
                /// How far from the centre.
                radius: Metres = 8.0;
                /// A key to read `radius` from.
                radius_key: NumberKey = "";
                $($generator_field)*
            })+
            $($(#[$($test_doc)+])+ $test: Test {
                /// Whether it rules places out, scores them, or both: a `Wary.TEST_` constant.
                purpose: Purpose = 0;
                $($test_field)*
                /// The most that it adds to a place's score. Below 0, it prefers low values.
                weight: Signed = 1.0;
            })+
            $($others)+
        }
    };
}
