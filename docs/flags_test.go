package docs_test

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/cmd/rmbench/cli"
)

var update = flag.Bool("update", false, "rewrite the tables of flags from the commands' help")

const commandsPage = "reference/commands.md"

var (
	// A table stands between two comments, of which the first names its command.
	generated   = regexp.MustCompile(`(?s)<!-- flags: ([a-z ]+) -->\n.*?<!-- end -->`)
	flagLine    = regexp.MustCompile(`(?m)^ +(--[a-z-]+)( \S+)? {2,}(.+)$`)
	commandLine = regexp.MustCompile(`(?m)^  ([a-z]+) {2,}[A-Z]`)
)

type option struct{ name, value, meaning string }

func help(t *testing.T, command string) string {
	var text strings.Builder
	require.Zero(t, cli.Run(t.Context(), strings.Fields(command+" --help"), &text, &text), text.String())
	return text.String()
}

func optionsOf(t *testing.T, command string) (options []option) {
	_, list, _ := strings.Cut(help(t, command), "\nFlags:\n")
	for _, line := range flagLine.FindAllStringSubmatch(list, -1) {
		options = append(options, option{line[1], line[2], line[3]})
	}
	return options
}

func (o option) isNamedIn(options []option) bool {
	return slices.ContainsFunc(options, func(other option) bool { return other.name == o.name })
}

// loadOptions are those of run that compare and advise take too, but for what each says in its own way.
func loadOptions(t *testing.T) []option {
	compare, advise := optionsOf(t, "compare"), optionsOf(t, "advise")
	return slices.DeleteFunc(optionsOf(t, "run"), func(o option) bool {
		return o.name == "--strategy" || !o.isNamedIn(compare) || !o.isNamedIn(advise)
	})
}

func table(options []option) string {
	escape := strings.NewReplacer("|", `\|`).Replace
	var text strings.Builder
	text.WriteString("| Flag | Meaning |\n|---|---|\n")
	for _, o := range options {
		fmt.Fprintf(&text, "| `%s` | %s |\n", escape(o.name+o.value), escape(strings.ToUpper(o.meaning[:1])+o.meaning[1:]))
	}
	return text.String()
}

// flagsOf repeats a load flag only where the command gives it another meaning.
func flagsOf(t *testing.T, command string) string {
	load := loadOptions(t)
	if command == "load" {
		return table(load)
	}
	options := optionsOf(t, command)
	if !(option{name: "--scenario"}).isNamedIn(options) {
		return table(options)
	}
	var lacking []string
	for _, o := range load {
		if !o.isNamedIn(options) {
			lacking = append(lacking, "`"+o.name+"`")
		}
	}
	opening := "It takes the [load flags](#load-flags), and those below."
	if len(lacking) > 0 {
		opening += " It does not take " + strings.Join(lacking, ", ") + "."
	}
	return opening + "\n\n" + table(slices.DeleteFunc(options, func(o option) bool { return slices.Contains(load, o) }))
}

func TestTheTablesOfFlagsAreCurrent(t *testing.T) {
	page := read(t, commandsPage)
	current := generated.ReplaceAllStringFunc(page, func(old string) string {
		command := generated.FindStringSubmatch(old)[1]
		return fmt.Sprintf("<!-- flags: %s -->\n%s<!-- end -->", command, flagsOf(t, command))
	})
	if *update {
		require.NoError(t, os.WriteFile(commandsPage, []byte(current), 0o644))
		return
	}
	assert.True(t, current == page, "%s is out of date; run: go test ./docs -run Flags -update", commandsPage)
}

func TestEveryCommandWithFlagsHasATable(t *testing.T) {
	page := read(t, commandsPage)
	commands := commandLine.FindAllStringSubmatch(help(t, ""), -1)
	require.NotEmpty(t, commands)
	for _, line := range commands {
		if command := line[1]; len(optionsOf(t, command)) > 0 {
			assert.True(t, strings.Contains(page, "<!-- flags: "+command+" -->"), "%s needs a table for %s", commandsPage, command)
		}
	}
}
