package live

import "testing"

func TestAParamThatOnlyTheStartReadsRestartsTheRun(t *testing.T) {
	p := connect(t, Config{})
	run := p.openSource(`model("Params")
sown, first, both, newborn, unread = [param(name, 1) for name in ["sown", "first", "both", "newborn", "unread"]]
w = state(n = first)
dots = agents("dots", size = newborn)
def sow():
    w.n += sown + both
def grow():
    w.n += both
    spawn(dots)
setup(sow)
rule(grow)
`)
	for _, c := range []struct {
		param string
		want  bool
	}{{"sown", true}, {"first", true}, {"both", false}, {"newborn", false}, {"unread", false}} {
		p.seek(run, 2)
		got := ask[verdict](p, "submit", dict{"run": run, "proposal": dict{"kind": "param", "param": c.param, "value": 5}})
		if step := p.look(run).Status.Step; !got.Admitted || got.Restarted != c.want || (step == 0) != c.want {
			t.Errorf("%s: %+v, at step %d", c.param, got, step)
		}
	}
}
