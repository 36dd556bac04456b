package terminal_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/fatih/color"
	"github.com/rivo/uniseg"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rmbench/rmbench/internal/study/terminal"
)

func printed(t require.TestingT, isTerminal bool, fill func(*terminal.Screen)) string {
	var out strings.Builder
	screen := terminal.New(&out, isTerminal)
	fill(screen)
	require.NoError(t, screen.Flush())
	return out.String()
}

func TestNoLineIsTooWideAndNoCellIsLost(t *testing.T) {
	text := rapid.OneOf(rapid.StringOfN(rapid.RuneFrom([]rune("ab'名\t\x1b ")), 0, 130, -1), rapid.StringMatching(`[a-z]{90,150}`))
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfN(text, 1, 8).Draw(t, "texts")
		var row []terminal.Cell
		for i, text := range texts {
			row = append(row, terminal.Cell{Head: text, Text: text + "#", Numeric: i%2 == 1})
		}
		out := printed(t, false, func(s *terminal.Screen) {
			s.Say(terminal.Plain, texts...)
			s.Table([][]terminal.Cell{row})
			s.Item("100%", texts[0])
			s.Path("Report", texts[0])
			s.Command("Next", texts)
		})
		for line := range strings.Lines(out) {
			assert.LessOrEqual(t, uniseg.StringWidth(line), terminal.Width, line)
		}
		assert.GreaterOrEqual(t, strings.Count(out, "#"), len(texts))
		assert.NotContains(t, out, "\x1b")
	})
}

func TestALongCommandCanBePasted(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("no sh on PATH")
	}
	args := []string{"advise", "--scenario", strings.Repeat("it's a long/", 20), "--queues", strings.Repeat("q", 95), "--nodes", "4"}
	command := printed(t, false, func(s *terminal.Screen) { s.Command("", args) })
	got, err := exec.CommandContext(t.Context(), "sh", "-c", `rmbench() { printf '%s\n' "$@"; }`+"\n"+command).Output()
	require.NoError(t, err)
	assert.Equal(t, strings.Join(args, "\n")+"\n", string(got))
}

func TestOnlyATerminalThatWantsThemGetsColours(t *testing.T) {
	defer func(was bool) { color.NoColor = was }(color.NoColor)
	color.NoColor = false // as when the process's own output is a terminal
	say := func(s *terminal.Screen) { s.Say(terminal.Bad, "overloaded") }

	t.Setenv("NO_COLOR", "")
	assert.Equal(t, "\x1b[31moverloaded\x1b[0m\n", printed(t, true, say))
	assert.Equal(t, "overloaded\n", printed(t, false, say))
	t.Setenv("NO_COLOR", "1")
	assert.Equal(t, "overloaded\n", printed(t, true, say))
}
