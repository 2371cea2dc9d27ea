// Package port translates portable Go to WebAssembly at run time, so that an operation is written
// once: the interpreter calls it natively, and a kernel gets the same bits without a host call.
//
// # Portable Go
//
// Values are booleans, integers, floats, named types of those, and pointers. An int is 64 bits, so
// keep it to what fits in 32. Every operator, conversion, min and max means what it does in Go.
// Statements are declarations, assignments, if, for (also over an integer), switch, break,
// continue, return and panic, which traps. Functions and methods may have several results.
// Constants work, and so do unsafe.Sizeof and the parts of math and math/bits listed in std.go.
//
// A pointer is an address in the module's memory, and lives only in variables, parameters and
// results. It is never nil. Structs and fixed arrays live only in memory, laid out as on amd64,
// where they can be read, written, copied and assigned a literal.
//
// There are no slices, strings, maps, closures, package variables or generic functions.
//
// Where Go would panic or leaves the answer open, the two may differ: an index is not checked, nor
// is a negative shift; a float too large for an integer clamps; the bits of a computed NaN are the
// machine's; and operands are read from left to right, so an expression must not both read a
// field and call a function that changes it.
//
// # Intrinsics
//
// These are known by name in any package, and their bodies are never read:
//
//	type Mem struct{ ... }                     // erased: it is no parameter and no argument
//	type Array[T any] uint32                   // an address
//	func (a Array[T]) At(m Mem, i uint32) *T   // a + i*sizeof(T)
//	func (m Mem) Copy(to, from, bytes uint32)  // memory.copy
//	func (m Mem) Zero(at, bytes uint32)        // memory.fill
//	func B(b bool) uint32                      // 0 or 1, with no branch
//	func Address[T any](m Mem, p *T) uint32    // the pointer's address
//
// # Directives
//
// A line "//port:host" in a function's comment makes it an import under its qualified name, and
// its body may be any Go. "//port:inline" inlines a function whatever its size, and
// "//port:noinline" keeps a rare path out of its callers.
//
// Only what is reached has to be portable. Reaching anything else is a bug in our own source,
// and panics with its file and line.
package port
