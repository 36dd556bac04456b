package docs_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	fenced      = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```")
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.+)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

func read(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func prose(t *testing.T, page string) string { return fenced.ReplaceAllString(read(t, page), "") }

// anchors are those that GitHub gives to a page's headings.
func anchors(t *testing.T, page string) (names []string) {
	seen := map[string]int{}
	for _, title := range heading.FindAllStringSubmatch(prose(t, page), -1) {
		name := strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-")
		if earlier := seen[name]; earlier > 0 {
			names = append(names, fmt.Sprintf("%s-%d", name, earlier))
		} else {
			names = append(names, name)
		}
		seen[name]++
	}
	return names
}

// brokenLinks does not follow links to other sites.
func brokenLinks(t *testing.T, page string) (broken []string) {
	for _, found := range link.FindAllStringSubmatch(prose(t, page), -1) {
		if strings.Contains(found[1], "://") {
			continue
		}
		path, anchor, _ := strings.Cut(found[1], "#")
		target := page
		if path != "" {
			target = filepath.Join(filepath.Dir(page), path)
		}
		info, err := os.Stat(target)
		if err == nil && info.IsDir() {
			target = filepath.Join(target, "README.md")
		}
		if err != nil || anchor != "" && !slices.Contains(anchors(t, target), anchor) {
			broken = append(broken, found[1])
		}
	}
	return broken
}

func TestEveryLinkResolves(t *testing.T) {
	var pages []string
	require.NoError(t, filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != ".." && strings.HasPrefix(entry.Name(), "."):
			return filepath.SkipDir
		case filepath.Ext(path) == ".md":
			pages = append(pages, path)
		}
		return nil
	}))
	require.Contains(t, pages, filepath.Join("..", "docs", "reference", "commands.md"))
	for _, page := range pages {
		assert.Empty(t, brokenLinks(t, page), page)
	}
}

func TestABrokenLinkIsFound(t *testing.T) {
	page := filepath.Join(t.TempDir(), "page.md")
	text := "## 1. The `yarn` model\n[a](#1-the-yarn-model) [b](page.md#code) [c](gone.md)\n```sh\n# code\n```\n"
	require.NoError(t, os.WriteFile(page, []byte(text), 0o644))
	assert.Equal(t, []string{"page.md#code", "gone.md"}, brokenLinks(t, page))
}
