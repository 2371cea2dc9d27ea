// Package templates is short models to start from, whose comments teach the
// language. Each runs with no input file, and none has the name of a built-in.
package templates

import "embed"

//go:embed *.star
var files embed.FS

// A Template is a model to copy and change.
type Template struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	// About says what it teaches.
	About  string `json:"about"`
	Source string `json:"source"`
}

// All returns the templates, the simplest first.
func All() []Template {
	return []Template{
		read("blank", "Blank", "The least that runs: a grid, a field and a rule to replace."),
		read("automaton", "Cellular automaton", "Cells that all change at once, by what their neighbours hold."),
		read("flock", "Flock", "Agents in continuous space, steered by vectors."),
		read("segregation", "Segregation", "Agents on a grid who take turns, and a run that ends by itself."),
		read("epidemic", "Epidemic", "Agents with a state, who change each other."),
		read("predators", "Predator and prey", "Several kinds in one space, with births and deaths."),
		read("waiting-line", "Waiting line", "Processes that queue for a resource, in continuous time."),
		read("search", "Maze search", "A graph, searched by events."),
	}
}

func read(name, title, about string) Template {
	source, err := files.ReadFile(name + ".star")
	if err != nil {
		panic(err) // the files are embedded
	}
	return Template{name, title, about, string(source)}
}
