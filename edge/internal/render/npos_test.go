//go:build system

package render

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/tillbox/tillbox/edge/internal/profile"
	"github.com/tillbox/tillbox/edge/internal/raster"
)

const nposDir = "../../../test/escpos"

func runNode(t *testing.T, input []byte, program string, args ...string) []byte {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = nposDir, bytes.NewReader(input), t.Output()
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v (this test needs nodejs and npm)", cmd, err)
	}
	return out
}

func dotRows(images ...*raster.Bitmap) (rows []string) {
	for _, image := range images {
		for y := range image.Height {
			row := make([]byte, image.Width)
			for x := range row {
				row[x] = '0' + image.ColorIndexAt(x, y)
			}
			rows = append(rows, string(row))
		}
	}
	return rows
}

func TestAnIndependentDecoderReadsEveryESCPOSProfile(t *testing.T) {
	if _, err := os.Stat(nposDir + "/node_modules/npos"); err != nil {
		runNode(t, nil, "npm", "ci", "--no-audit", "--no-fund")
	}
	r := withFonts(t)
	for _, p := range library.All() {
		if p.Language != profile.ESCPOS {
			continue
		}
		t.Run(p.Name, func(t *testing.T) {
			data := slices.Concat(Pulse(p), r.Ticket(p, slip, nil), r.Ticket(p, receipt, logo), []byte("\x1b@"))
			var paper struct {
				Text        string
				Dots, Codes []string
				Commands    map[string]int
			}
			must(t, json.Unmarshal(runNode(t, data, "node", "read.js"), &paper))
			lines := strings.Split(strings.TrimSuffix(paper.Text, "\n"), "\n")

			// What was asked for is there, with its price at the edge.
			for _, c := range []struct {
				left, right string
				columns     int
				native      bool
			}{
				{"Total", "129.00", 11, true},
				{"宫保鸡丁 x2", "￥76.00", 18, p.Chinese},
				{"Jalapeño", "8.00", 12, p.CP1252 != 0},
			} {
				equal(t, slices.Contains(lines, c.left+strings.Repeat(" ", p.Columns-c.columns)+c.right), c.native)
			}
			equal(t, strings.Contains(strings.Join(paper.Dots, "\n"), strings.Join(dotRows(logo), "\n")), true)
			equal(t, slices.Contains(paper.Codes, link), p.QRBytes > 0)
			equal(t,
				[]bool{paper.Commands["GS V"] == 2, paper.Commands["ESC p"] == 1, paper.Commands["ESC B"] == 1},
				[]bool{p.Cutter, p.Drawer, len(p.Buzzer) > 0})

			// And the on-screen printer shows the same, but for drawing a QR code that npos leaves as text.
			equal(t, lines, texts(t, data))
			shown := pictures(t, data)
			equal(t, paper.Dots, dotRows(shown[:len(shown)-len(paper.Codes)]...))
		})
	}
}
