package plugin

// A Method is a call that a system offers on its entities, as in me.push(force).
// Its system is a [Caller].
//
// In an open space the method [Raycast] is instead the language's own raycast.
type Method struct {
	Name   string
	Params []Param
	// Gives is its result, if it has a Type. A call that gives an entity or a hit
	// takes the keyword of as well: the kind expected, by default the caller's own.
	// An entity of another kind reads None.
	Gives Param
	// Changes says that it may change the system and its fields. A sync rule puts
	// such a call off until the rule ends, and it is dropped if its entity has been
	// removed. Any other must change nothing, and is called by several threads at once.
	Changes bool
}

// Raycast names the method that follows a ray. It takes an origin, a direction, a
// reach and an optional radius, and gives an optional hit. Its entity is the one
// that the ray starts from, or has the id -1.
const Raycast = "raycast"

// A Signal is something that befalls an entity, for which a model can give a
// function: on(name, kind, fn). That takes the entity, and then Params or the
// first few of them. At most one of those is an entity, and only that may be None.
type Signal struct {
	Name   string
	Params []Param
}

// A Param is an argument or a result.
type Param struct {
	Name string
	Type Type
	// Optional lets it be None. Such arguments come last, and may be left out.
	Optional bool
}

// Type is the type of a [Value].
type Type uint8

// The types, with the members of a [Value] that each uses.
const (
	BoolType   Type = iota + 1 // Bool
	IntType                    // Int
	FloatType                  // Float
	TextType                   // Text
	VectorType                 // Vector
	EntityType                 // Entity, of the same space
	HitType                    // only a result: Entity (id -1 for none), Float (the distance), Vector (the normal)
)

// A Value passes between a model and a system. A float is never NaN.
type Value struct {
	None, Bool bool
	Int        int64
	Float      float64
	Text       string
	Vector     [3]float64
	Entity     Entity
}

// A Caller is a system that has methods.
type Caller interface {
	// Call carries out one of its type's Methods, by its place there. It must not
	// keep args.
	Call(method int, self Entity, args []Value) (Value, error)
}
