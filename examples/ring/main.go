// Ring is the orrery command with one more space and one more model.
package main

import (
	"embed"

	"github.com/orrery/orrery/app"
	"github.com/orrery/orrery/plugin"
)

//go:embed rumour.star
var files embed.FS

func main() {
	app.Main(plugin.Plugin{
		Spaces: []plugin.SpaceType{ringType()},
		Models: []plugin.Model{{Name: "rumour", Family: "ring", About: "A rumour goes both ways round a table.", Files: files}},
	})
}
