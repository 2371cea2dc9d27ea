package live

import (
	"os"
	"strings"
	"testing"
)

func TestEveryBuiltInSaysWhatToLookForAsTheManualDoes(t *testing.T) {
	manual, err := os.ReadFile("../../docs/models.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range ask[struct{ Models []libraryEntry }](connect(t, Config{}), "library", nil).Models {
		if entry.Guide == "" {
			t.Errorf("%s.star must open with a comment on what to look for", entry.Name)
		} else if row := "| `" + entry.Name + "` | " + strings.TrimSuffix(entry.Guide, "."); !strings.Contains(string(manual), row) {
			t.Errorf("docs/models.md needs a row that starts as the model's opening comment does:\n%s", row)
		}
	}
}
