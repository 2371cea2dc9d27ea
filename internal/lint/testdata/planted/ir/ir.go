// Package ir compiles to no machine code at all.
package ir

const Version = 1
