// Package app is the whole of Orrery, for a program that adds plugins:
//
//	func main() { app.Main(ring.Plugin()) }
//
// That program is the orrery command or, built with GOOS=js GOARCH=wasm, the
// engine for a browser.
package app
