package live

import (
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/lang/nodes"
)

func TestAFunctionMadeOfNodesOpensAsAModel(t *testing.T) {
	p := connect(t, Config{})
	source := ask[struct{ Source string }](p, "nodes.add", dict{"source": `model("M")`, "function": "answer", "role": "metric"}).Source
	graph := ask[nodes.Model](p, "nodes", dict{"source": source}).Functions[0].Graph
	graph[1].Ports[0].Text = "6 * 7"
	edited := ask[nodes.Edited](p, "nodes.edit", dict{"source": source, "function": "answer", "graph": graph})
	if got := p.look(p.openSource(edited.Source)).Status.Metrics["answer"]; got != 42.0 {
		t.Errorf("the metric is %v, from\n%s", got, edited.Source)
	}
	if failure := p.refused("nodes", dict{"source": "\ndef f(:"}); !strings.Contains(failure.Message, "line 2") {
		t.Errorf("got %v", failure)
	}
}
