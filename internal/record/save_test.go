package record_test

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"

	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/record"
	"github.com/orrery/orrery/ir"
)

// smallBuiltIn opens a model with its large whole-number params cut down.
func smallBuiltIn(t *testing.T, name string) record.Origin {
	t.Helper()
	model := must[*load.Model](t)(plugins.Open(t.Context(), name))
	small := map[string]ir.Value{}
	for _, p := range model.IR.Params {
		if p.Default.Type() == ir.IntType && p.Min != nil && !p.Fixed && p.Default.Int() > 40 {
			small[p.Name] = ir.Int(max(24, p.Min.Int()))
		}
	}
	model = must[*load.Model](t)(model.With(t.Context(), small))
	inputs := must[map[string]*load.File](t)(model.Inputs(nil))
	return record.Origin{Model: model, Setting: load.Setting{Seed: 3, Inputs: inputs, Reference: true, Threads: 1}}
}

func readSave(t *testing.T, file []byte) (record.Origin, error) {
	return record.ReadSave(t.Context(), bytes.NewReader(file), plugins)
}

func TestEveryBuiltInGoesOnFromASaveInTheOtherBackEnd(t *testing.T) {
	for i, listed := range plugins.Registry.Models() {
		t.Run(listed.Name, func(t *testing.T) {
			origin := smallBuiltIn(t, listed.Name)
			origin.Setting.Reference = i%2 == 0
			run, steps := begin(t, origin), int64(40)
			if run.Sim().Ticking() {
				steps = 6
			}
			succeed(t, run.Advance(t.Context(), to(1+seeded(i).Int64N(steps))))
			saved := must[record.Origin](t)(readSave(t, saveOf(t, run)))
			if !reflect.DeepEqual(saved.From.Agenda, must[*engine.Snapshot](t)(run.Sim().Snapshot()).Agenda) {
				t.Error("the agenda came back changed")
			}
			saved.Setting.Reference = !origin.Setting.Reference
			restored := begin(t, saved)
			for step := saved.From.Steps; step <= 2*steps; step++ {
				succeed(t, run.Advance(t.Context(), to(step)))
				succeed(t, restored.Advance(t.Context(), to(step)))
				if run.Sim().Hash() != restored.Sim().Hash() || run.Sim().Stopped() != restored.Sim().Stopped() {
					t.Fatalf("saved at step %d, it differs at step %d", saved.From.Steps, step)
				}
			}
		})
	}
}

func TestAPatternAndItsParamsNeedNoFileToComeBack(t *testing.T) {
	path := filepath.Join(t.TempDir(), "glider.rle")
	succeed(t, os.WriteFile(path, []byte("#C caf\xe9\r\nx = 3, y = 3\r\nbob$2bo$3o!\r\n"), 0o600))
	loader := plugins
	loader.Params = map[string]string{"width": "16", "height": "12", "rule": "B36/S23"}
	model := must[*load.Model](t)(loader.Open(t.Context(), path))
	run := begin(t, record.Origin{Model: model, Setting: load.Setting{Inputs: must[map[string]*load.File](t)(model.Inputs(nil)), Reference: true}})
	log := logOf(t, run, 0, func() error { return run.Advance(t.Context(), to(9)) })
	succeed(t, os.Remove(path))

	replaysTo(t, log, run)
	saved := must[record.Origin](t)(readSave(t, saveOf(t, run)))
	if begin(t, saved).Sim().Hash() != run.Sim().Hash() || saved.Model.Name != path || !bytes.Equal(saved.Model.File.Content, model.File.Content) {
		t.Errorf("the save of %s came back as another model or state", saved.Model.Name)
	}
}

func TestTiedEventsKeepTheirOrderThroughASave(t *testing.T) {
	run := begin(t, interpreted(t, `model("Ties")
world = state(next = 0, wrong = 0)
def arrive(n):
    world.wrong += n != world.next
    world.next += 1
def fill():
    for n in range(1000):
        emit(arrive, n, at = 5.0)
setup(fill)
metric("wrong", lambda: world.wrong)
`))
	succeed(t, run.Advance(t.Context(), to(137)))
	restored := begin(t, must[record.Origin](t)(readSave(t, saveOf(t, run))))
	succeed(t, restored.Advance(t.Context(), to(-1)))
	if sim := restored.Sim(); sim.Steps() != 1000 || sim.Metric(0) != ir.Int(0) {
		t.Errorf("%v of %d events came out of turn", sim.Metric(0), sim.Steps())
	}
}

func TestASaveThatIsCutOrAlteredAnywhereIsRefused(t *testing.T) {
	file := saveOf(t, begin(t, interpreted(t, meadow)))
	for at := range file {
		if _, err := readSave(t, file[:at]); err == nil || at > 16 && !strings.Contains(err.Error(), "cut short") {
			t.Fatalf("cut to %d bytes: %v", at, err)
		}
		altered := slices.Clone(file)
		altered[at] ^= 1 << (at % 8)
		if _, err := readSave(t, altered); err == nil {
			t.Fatalf("a flip in byte %d went unseen", at)
		}
	}
}

// unwrap and wrap follow docs/saves.md, and share no code with the package.
func unwrap(t *testing.T, file []byte) []byte {
	t.Helper()
	unpacker := must[*zstd.Decoder](t)(zstd.NewReader(nil))
	defer unpacker.Close()
	return must[[]byte](t)(unpacker.DecodeAll(file[28:len(file)-8], nil))
}

var packer, _ = zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest))

func wrap(version uint32, body []byte) []byte {
	packed := packer.EncodeAll(body, nil)
	head := binary.LittleEndian.AppendUint32([]byte("\x89orrery-save\r\n\x1a\n"), version)
	head = binary.LittleEndian.AppendUint64(head, uint64(len(packed)))
	return binary.LittleEndian.AppendUint64(slices.Concat(head, packed), xxh3.HashSeed(packed, xxh3.Hash(head)))
}

func TestASaveIsRefusedWithItsReason(t *testing.T) {
	run := begin(t, interpreted(t, meadow))
	file := saveOf(t, run)
	body := unwrap(t, file)
	must[record.Origin](t)(readSave(t, wrap(1, body)))
	for reason, bad := range map[string][]byte{
		"empty":               nil,
		"not an Orrery save":  []byte(meadow),
		"a log, not a save":   logOf(t, run, 0, func() error { return nil }),
		"format 2":            wrap(2, body),
		"line ends":           bytes.ReplaceAll(file, []byte("\r\n"), []byte("\n")),
		"goes on past its":    append(slices.Clone(file), 0),
		"law 9 of the core":   wrap(1, bytes.Replace(body, []byte(`"core":1`), []byte(`"core":9`), 1)),
		"less than it claims": wrap(1, binary.AppendUvarint(nil, 3<<30)),
		"more than the limit": wrap(1, binary.AppendUvarint(nil, 1<<62)),
		"past its last value": wrap(1, append(slices.Clone(body), 0)),
		"no law for the core": wrap(1, bytes.Replace(body, []byte(`"core":1`), []byte(`"cure":1`), 1)),
		"its model":           wrap(1, bytes.Replace(body, []byte(`orrery-ir`), []byte(`orrery-IR`), 1)),
	} {
		if _, err := readSave(t, bad); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("want a refusal with %q, got %v", reason, err)
		}
	}
}
