package plugin_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/exact"
	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/modeltest"
	"github.com/orrery/orrery/internal/record"
	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

// A bank keeps a vault that no field shows. At each step it pays a coin to one
// agent in turn, and says so. Agents can pay in, and someone outside can donate.
type bank struct {
	host  plugin.Host
	vault int64
}

func bankPlugin(law int) plugin.Plugin {
	return plugin.Plugin{Systems: []plugin.SystemType{{
		Name: "bank", Law: law, Space: "grid", Options: []string{"vault"},
		Wanted: func(space ir.Space) bool { return space.Options[len(space.Options)-1].Name == "vault" },
		Fields: func(ir.Space) []plugin.SystemField {
			return []plugin.SystemField{{Field: ir.Field{Name: "coins"}, ReadOnly: true}}
		},
		Methods: []plugin.Method{
			{Name: "vault", Gives: plugin.Param{Type: plugin.IntType}},
			{Name: "pay", Changes: true, Gives: plugin.Param{Type: plugin.TextType, Optional: true}, Params: []plugin.Param{
				{Name: "memo", Type: plugin.TextType}, {Name: "to", Type: plugin.EntityType, Optional: true},
			}},
		},
		Signals: []plugin.Signal{{Name: "paid", Params: []plugin.Param{{Name: "left", Type: plugin.IntType}}}},
		New: func(host plugin.Host) (plugin.System, error) {
			vault, err := host.Options().Int("vault", 0)
			return &bank{host, int64(vault)}, err
		},
	}}}
}

func (b *bank) coins(e plugin.Entity) *int64 {
	kind := b.host.Kinds()[e.Kind]
	return &kind.Column("coins").Ints()[kind.Slot(e.ID)]
}

func (b *bank) Step() error {
	next := plugin.Entity{ID: b.host.Tick() % b.host.Kinds()[0].NextID()}
	if b.vault--; b.vault < 0 {
		return &plugin.Fault{Entity: &next, Code: "bankrupt", Message: "the vault is empty"}
	}
	*b.coins(next)++
	b.host.Raise(0, next, []plugin.Value{{Int: b.vault}})
	return nil
}

func (b *bank) Call(method int, self plugin.Entity, args []plugin.Value) (plugin.Value, error) {
	switch {
	case method == 0:
		return plugin.Value{Int: b.vault}, nil
	case *b.coins(self) == 0:
		return plugin.Value{None: true}, nil
	case args[1].None:
		b.vault++
	default:
		*b.coins(args[1].Entity)++
	}
	*b.coins(self)--
	return plugin.Value{Text: "paid " + args[0].Text}, nil
}

func (b *bank) Refuse(intent json.RawMessage) string {
	var gift int64
	if json.Unmarshal(intent, &gift) != nil || gift < 1 {
		return "a gift is a number above 0"
	}
	return ""
}

func (b *bank) Admit(intent json.RawMessage) error {
	var gift int64
	err := json.Unmarshal(intent, &gift)
	b.vault += gift
	return err
}

func (b *bank) Hash(h *exact.Hasher)         { h.Int64(b.vault) }
func (b *bank) AppendState(to []byte) []byte { return binary.AppendVarint(to, b.vault) }

func (b *bank) Restore(state []byte) error {
	var size int
	if b.vault, size = binary.Varint(state); size != len(state) {
		return errors.New("the vault is no number")
	}
	return nil
}

const town = `model("Town")
people = agents("people", space("grid", w = 4, h = 4, vault = param("vault", 30)), count = 5, news = 0, receipts = 0)

def tithe(me):
    if chance(0.2):
        me.pay("tithe")

def trade(me):
    if me.pay("rent", to = pick(people)) == "paid rent":
        me.receipts += 1

def hear(me, left):
    wait(1.5)
    me.news += left + randint(0, 9)

rule(people, tithe)
rule(people, trade, order = "random")
on("paid", people, hear)
metric("money", lambda: people[0].vault() + sum([p.coins for p in people]))
metric("receipts", lambda: sum([p.receipts for p in people]))
metric("news", lambda: sum([p.news for p in people]))
`

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startTown(t *testing.T, options orrery.Options) (*orrery.Model, *orrery.Sim) {
	t.Helper()
	model, err := orrery.Compile("town.star", []byte(town), orrery.WithPlugins(bankPlugin(1)))
	must(t, err)
	sim, err := model.Start(t.Context(), options)
	must(t, err)
	t.Cleanup(sim.Close)
	return model, sim
}

func TestAStrangersSystemRunsAlikeOnBothBackEnds(t *testing.T) {
	model, sim := startTown(t, orrery.Options{Seed: 1})
	must(t, sim.Run(t.Context(), 20))
	if hash := modeltest.Agree(t, model, nil, 20); hash != sim.Hash() {
		t.Errorf("in one go the hash is %x, and step by step %x", sim.Hash(), hash)
	}
	if m := sim.Metrics(); m["money"] != ir.Int(30) || m["receipts"].Int() == 0 || m["news"].Int() == 0 {
		t.Errorf("want 30 coins in all, some receipts and some news, and got %v", m)
	}
}

func TestASystemsStateAndIntentsSurviveSeekSaveAndLog(t *testing.T) {
	ctx := t.Context()
	_, sim := startTown(t, orrery.Options{KeyframeMemory: 1 << 20})
	must(t, sim.Run(ctx, 7))
	before := sim.Hash()
	if refusal, ok := errors.AsType[*orrery.Refusal](sim.Propose(ctx, "bank", -1)); !ok || !strings.Contains(refusal.Reason, "above 0") || sim.Hash() != before {
		t.Fatalf("a bad gift gave %v, and the hash %x after %x", refusal, sim.Hash(), before)
	}
	if must(t, sim.Propose(ctx, "bank", 12)); sim.Hash() == before {
		t.Fatal("the vault is not in the hash")
	}
	var save, log bytes.Buffer
	must(t, sim.Save(&save))
	must(t, sim.Run(ctx, 20))
	must(t, sim.WriteLog(ctx, &log))
	want := sim.Hash()

	must(t, errors.Join(sim.Seek(ctx, 3), sim.Seek(ctx, 27)))
	restored, err := orrery.Restore(ctx, bytes.NewReader(save.Bytes()), orrery.Options{Backend: orrery.Reference}, orrery.WithPlugins(bankPlugin(1)))
	must(t, err)
	defer restored.Close()
	must(t, restored.Run(ctx, 20))
	read, err := record.ReadLog(ctx, &log, load.Loader{Registry: orrery.Registry(bankPlugin(1))})
	must(t, err)
	replay, err := record.Start(ctx, read.Origin)
	must(t, err)
	defer replay.Close()
	replay.Follow(read.Entries)
	must(t, replay.Seek(ctx, 27))
	if sim.Hash() != want || restored.Hash() != want || replay.Sim().Hash() != want || read.Law["bank"] != 1 {
		t.Errorf("want %x; seek %x, save %x, log %x under %v", want, sim.Hash(), restored.Hash(), replay.Sim().Hash(), read.Law)
	}

	for reason, plugins := range map[string][]plugin.Plugin{`system "bank", which this build lacks`: nil, "law 1 of the bank": {bankPlugin(2)}} {
		_, err := orrery.Restore(ctx, bytes.NewReader(save.Bytes()), orrery.Options{}, orrery.WithPlugins(plugins...))
		if err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("want %q, got %v", reason, err)
		}
	}
}

func TestASystemsFaultNamesEntityAndStep(t *testing.T) {
	_, sim := startTown(t, orrery.Options{Params: map[string]any{"vault": 0}})
	fault, ok := errors.AsType[*orrery.Fault](sim.Run(t.Context(), 5))
	if !ok || fault.Step != 1 || fault.Kind != "people" || fault.ID != 1 || fault.Diagnostic.Code != "bankrupt" {
		t.Errorf("got %+v", fault)
	}
}

// A clerk is a second system of the bank's space, which notes what it finds in the vault.
type clerk struct {
	bank
	found *[]int64
}

func (c *clerk) Step() error {
	*c.found = append(*c.found, c.host.System("bank").(*bank).vault)
	return nil
}

func TestSystemsOfOneSpaceMeetAndStepInTheirOrder(t *testing.T) {
	var found []int64
	clerks := plugin.Plugin{}
	for name, order := range map[string]int{"early": -1, "late": 1} {
		clerks.Systems = append(clerks.Systems, plugin.SystemType{Name: name, Space: "grid", Order: order,
			New: func(host plugin.Host) (plugin.System, error) { return &clerk{bank{host: host}, &found}, nil }})
	}
	model, err := orrery.Compile("town.star", []byte(town), orrery.WithPlugins(bankPlugin(1), clerks))
	must(t, err)
	if modeltest.Start(t, model, 1, nil).Advance(1); len(found) != 2 || found[0] != 30 || found[1] != 29 {
		t.Errorf("before and after the bank's step they found %v, want 30 and 29", found)
	}
}
