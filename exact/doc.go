// Package exact is maths, random draws and hashing that give the same bits on every machine.
//
// Package math does not: its Sin, Exp, Log and their kin differ between CPUs. The functions here
// use only operations that IEEE 754 defines to the last bit, and round every product before they
// add to it. They are within two units in the last place of the true value (Tan, three). They
// treat -0 as 0, and return NaN outside their domain; the bits of a NaN are not promised.
//
// A random draw is a pure function of a [Stream], which is opened from a seed, a name, a tick and
// an entity. No draw depends on which entity ran first, or on which thread.
//
// Every result is part of a run's law: changing one bit changes the hashes of recorded runs.
//
// # Portable Go
//
// Kernels run this very code: the files of [Source] are translated to WebAssembly. Those files keep
// to plain functions and methods over bool, int32, uint32, int64, uint64 and float64, with
// constants, if, for and switch. They have no variables at package level, no composite values and
// no closures, and from math and math/bits they call only what a machine does exactly.
package exact
