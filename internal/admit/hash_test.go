package admit_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/admit"
)

func TestAHashFollowsMeaningAndNotSpelling(t *testing.T) {
	hash := func(r *room, source string) string { return admit.Hash(open(t, r.write(t, source))) }
	plain, shuffled := doorRoom(1, 1, 0.2), doorRoom(1, 1, 0.2)
	slices.Reverse(shuffled.Colliders)
	shuffled.Bodies[0]["density"] = 1
	// Catalogs hold hashes, so this one must stay.
	const pinned = "8ee484ffcd467fa6915b8f034496fcfabd340ec6c546812e31644c416dbc7c29"
	if got := hash(plain, ""); got != pinned || hash(shuffled, "") != pinned {
		t.Errorf("%s and %s", got, hash(shuffled, ""))
	}
	if hash(doorRoom(1, 1.0000001, 0.2), "") == pinned {
		t.Error("a wider door has the same hash")
	}
	source := ruledRoom + "metric('x', lambda: things['walker'].pos.x + 1)\n"
	if hash(plain, source) != hash(shuffled, "# A room.\n\n"+strings.ReplaceAll(source, " = ", "=")) {
		t.Error("the spelling of a model shows")
	}
	if hash(plain, source) == hash(plain, strings.Replace(source, "+ 1", "+ 2", 1)) {
		t.Error("a model's code does not show")
	}
}

func TestAHashCoversMeshes(t *testing.T) {
	t.Chdir(t.TempDir())
	hash := func(mesh string) string {
		world := `{"name": "m", "seed": 1, "bodies": [], "colliders": [], "zones": [], "meshes": [{"id": "m", "file": "m.obj"}]}`
		for name, content := range map[string]string{"m.json": world, "m.obj": mesh + "\nv 1 0 0\nv 0 0 1\nf 1 2 3\n"} {
			if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		return admit.Hash(open(t, "m.json"))
	}
	if hash("v 0 0 0") != hash("# flat\nv 0.0  0 0") || hash("v 0 0 0") == hash("v 0 0.5 0") {
		t.Error("a mesh must show by its triangles alone")
	}
}
