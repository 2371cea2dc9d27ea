// Orrery builds, runs and studies simulations. See `orrery --help`.
package main

import "github.com/orrery/orrery/app"

func main() { app.Main() }
