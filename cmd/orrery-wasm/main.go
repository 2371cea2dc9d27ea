//go:build js

// Orrery-wasm is the engine for a browser. See docs/platforms.md.
package main

import "github.com/orrery/orrery/app"

func main() { app.Main() }
