package report

import (
	"encoding/base64"
	"encoding/csv"
	"html/template"
	"regexp"
	"strings"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/terminal"
	"github.com/rmbench/rmbench/internal/study/words"
)

// download is a file that the page carries in a link.
type download struct {
	Name string
	URL  template.URL
}

func newDownload(title, extension, mediaType, content string) download {
	const longestName = 80
	name := []rune(strings.ReplaceAll(sample.Token(strings.ToLower(title)), "_", "-"))
	return download{
		Name: strings.Trim(string(name[:min(len(name), longestName)]), "-") + "." + extension,
		URL:  template.URL("data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString([]byte(content))),
	}
}

// Markdown is the table as it is shown, under its title and origin and over its caption.
func (g grid) Markdown() string {
	var heads, rules []string
	for _, c := range g.Columns() {
		rule := "---"
		if c.Kind == numeric {
			rule = "--:"
		}
		heads = append(heads, markdownText(c.Head))
		rules = append(rules, rule)
	}
	line := func(cells []string) string { return "| " + strings.Join(cells, " | ") + " |\n" }
	var table strings.Builder
	table.WriteString("**" + markdownText(g.Title) + "** (" + markdownText(g.origin) + ")\n\n" + line(heads) + line(rules))
	for _, row := range g.Rows {
		cells := make([]string, len(row))
		for i, c := range row {
			cells[i] = markdownText(c.Text)
			if c.Tone == terminal.Strong {
				cells[i] = "**" + cells[i] + "**"
			}
		}
		table.WriteString(line(cells))
	}
	if caption := words.Sentences(g.Caption, g.scope, g.warnings); caption != "" {
		table.WriteString("\n" + markdownText(caption) + "\n")
	}
	return table.String()
}

// markdownSyntax matches the end of whatever could begin markup or a link within a line.
var markdownSyntax = regexp.MustCompile("[\\\\`*_\\[\\]<>|&~$@]|://|(?i:www)\\.")

func markdownText(s string) string {
	return markdownSyntax.ReplaceAllStringFunc(words.Sentences(s), func(syntax string) string {
		return syntax[:len(syntax)-1] + "\\" + syntax[len(syntax)-1:]
	})
}

// CSV is the table for a program or a spreadsheet: numbers are plain, and times are in seconds.
func (g grid) CSV() (download, error) {
	records := make([][]string, 1+len(g.Rows))
	for i, column := range g.Columns() {
		for j, f := range column.fields {
			records[0] = append(records[0], csvText(f.head))
			for n, row := range g.Rows {
				records[n+1] = append(records[n+1], row[i].fields[j].value)
			}
		}
	}
	if g.warnings != "" {
		records[0] = append(records[0], "warning")
		for n := range g.Rows {
			records[n+1] = append(records[n+1], g.warnings)
		}
	}
	var file strings.Builder
	err := csv.NewWriter(&file).WriteAll(records)
	return newDownload(g.Title, "csv", "text/csv;charset=utf-8", file.String()), err
}

// csvText keeps a spreadsheet from running a name as a formula.
func csvText(s string) string {
	s = words.Sentences(s)
	if strings.IndexAny(s, "=+-@") == 0 {
		return "'" + s
	}
	return s
}
