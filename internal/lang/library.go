package lang

import (
	"embed"
	"strings"

	"go.starlark.net/starlark"

	"github.com/orrery/orrery/internal/suggest"
)

//go:embed library/*.star
var libraries embed.FS

// load runs an embedded library, once in a compilation.
func (c *compiler) load(_ *starlark.Thread, name string) (starlark.StringDict, error) {
	name = strings.TrimSuffix(name, ".star")
	if globals, ok := c.libraries[name]; ok {
		return globals, nil
	}
	path := "library/" + name + ".star"
	text, err := libraries.ReadFile(path)
	if err != nil {
		return nil, faultf("unknown-name", "there is no library %q, and a model cannot load files", name).fix(suggest.Fix(name, libraryNames()))
	}
	key := "\x00" + path // no model's file is called this
	c.addFile(key, path, string(text))
	c.libraries[name], err = c.run(key, string(text))
	return c.libraries[name], err
}

func libraryNames() (all []string) {
	files, _ := libraries.ReadDir("library") // embedded, so it is there
	for _, file := range files {
		all = append(all, strings.TrimSuffix(file.Name(), ".star"))
	}
	return all
}
