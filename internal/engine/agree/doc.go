// Package agree holds only tests. They drive the whole compiler, from source to
// kernels, and check that no back end or number of threads shows in a result.
// What the back ends share is checked against Starlark itself.
//
// Random models come from the tables of package randommodel: a new part of the
// language needs a row there. Seeds are fixed. To search further:
//
//	ORRERY_RANDOM_MODELS=5000 go test -timeout 1h ./internal/engine/agree
//
// A failure prints its seed and source. With the same variable set,
// -run '/^123$' repeats seed 123 alone.
package agree
