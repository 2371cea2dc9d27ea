package pattern

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// RunInGolly returns the live cells after some steps, drawn and cropped. It
// skips the test where bgolly is not installed.
func RunInGolly(t *testing.T, algorithm, rle string, steps int) string {
	t.Helper()
	bgolly, err := exec.LookPath("bgolly")
	if err != nil {
		t.Skip("bgolly is not installed: it comes with Golly")
	}
	before, after := filepath.Join(t.TempDir(), "before.rle"), filepath.Join(t.TempDir(), "after.rle")
	if err := os.WriteFile(before, []byte(rle), 0o600); err != nil {
		t.Fatal(err)
	}
	if out, err := exec.CommandContext(t.Context(), bgolly, "-q", "-q", "-a", algorithm, "-m", fmt.Sprint(steps), "-o", after, before).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return Cropped(drawn(mustOpen(t, after).Raster))
}

// Cropped cuts the dead border off a drawing with / between its rows.
func Cropped(drawing string) string {
	rows := strings.Split(drawing, "/")
	top, bottom, left, right := len(rows), 0, len(drawing), 0
	for y, row := range rows {
		if strings.Trim(row, ".") != "" {
			top, bottom = min(top, y), y+1
			left, right = min(left, len(row)-len(strings.TrimLeft(row, "."))), max(right, len(strings.TrimRight(row, ".")))
		}
	}
	rows = rows[min(top, bottom):bottom]
	for y := range rows {
		rows[y] = rows[y][left:right]
	}
	return strings.Join(rows, "/")
}

// The pattern holds all 256 rings side by side, and the rule has one letter.
func TestEachHenselLetterMeansWhatItDoesInGolly(t *testing.T) {
	const width, height = 5 * 256, 5
	var alive [height + 2][width + 2]bool
	for r := range 256 {
		for bit, offset := range offsets {
			alive[3+offset[1]][5*r+3+offset[0]] = r>>bit&1 == 1
		}
	}
	draw := func(dead, live, rowEnd string, isAlive func(x, y int) bool) string {
		var b strings.Builder
		for y := 1; y <= height; y++ {
			for x := 1; x <= width; x++ {
				b.WriteString(map[bool]string{false: dead, true: live}[isAlive(x, y)])
			}
			b.WriteString(rowEnd)
		}
		return b.String()
	}
	body := draw("b", "o", "$\n", func(x, y int) bool { return alive[y][x] })
	for count := 1; count < 8; count++ {
		for letter := range hensel[min(count, 8-count)] {
			written := fmt.Sprintf("B%d%c/S012345678", count, letter)
			r, err := parseRule(written)
			if err != nil {
				t.Fatal(err)
			}
			ours := draw(".", "1", "/", func(x, y int) bool {
				var around ring
				for bit, offset := range offsets {
					if alive[y+offset[1]][x+offset[0]] {
						around |= 1 << bit
					}
				}
				return alive[y][x] || r.born[around]
			})
			if Cropped(ours) != RunInGolly(t, "QuickLife", "x = 0, y = 0, rule = "+written+"\n"+body+"!\n", 1) {
				t.Errorf("%s differs", written)
			}
		}
	}
}
