package gotest

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// meterName is what each rewritten file imports the meter as.
const meterName = "rmbench_metered"

// edit puts text in the stead of some, within one line.
type edit struct {
	old, text string
	// ending is for the end of the file, where it keeps an import in use.
	ending string
}

type edits map[place]edit

// plan says what to change in which file, and warns of the locks that must stay as they are.
func (m *module) plan(testLocks bool) (all edits, warnings []string) {
	f, declared := m.flow(), m.declarations()
	foreign, inProgram := map[node]string{}, map[node]bool{}
	for declaration, name := range f.foreign {
		foreign[f.root(declaration)] = max(foreign[f.root(declaration)], name)
	}
	for at, mention := range f.mentions {
		if !at.isInTest() || testLocks {
			inProgram[f.root(node{syntax: mention.Expr})] = true
		}
	}
	all = edits{}
	for at, mention := range f.mentions {
		root, written := f.root(node{syntax: mention.Expr}), types.ExprString(mention.Expr)
		if !inProgram[root] || foreign[root] != "" {
			continue
		}
		all[at] = edit{old: written, text: meterName + "." + written, ending: "var _ *" + written} // as after import . "sync"
		if pkg, _, qualified := strings.Cut(written, "."); qualified {
			all[at] = edit{old: pkg, text: meterName, ending: "var _ *" + written}
		}
		if mention.object.Pkg().Path() == deadlockPackage {
			warnings = append(warnings, "the locks of go-deadlock are metered too, so it detects nothing in this run")
		}
	}
	named := map[node]bool{}
	for _, at := range slices.SortedFunc(maps.Keys(declared), comparePlaces) {
		if root := f.root(node{declared: at}); inProgram[root] && foreign[root] != "" {
			named[root] = true
			warnings = append(warnings, fmt.Sprintf("%s (%s) is not metered, because %s needs it to be sync's", declared[at], at, foreign[root]))
		}
	}
	for _, at := range slices.SortedFunc(maps.Keys(f.mentions), comparePlaces) {
		if root := f.root(node{syntax: f.mentions[at].Expr}); inProgram[root] && foreign[root] != "" && !named[root] {
			warnings = append(warnings, fmt.Sprintf("the lock at %s is not metered, because %s needs it to be sync's", at, foreign[root]))
		}
	}
	m.eachFile(func(pkg *packages.Package, file *ast.File) { m.watchTests(all, pkg, file) })
	return all, slices.Compact(warnings)
}

func comparePlaces(a, b place) int {
	return cmp.Or(cmp.Compare(a.path, b.path), cmp.Compare(a.line, b.line), cmp.Compare(a.column, b.column))
}

var (
	testName = regexp.MustCompile(`^(Test|Benchmark|Fuzz)`)
	testType = regexp.MustCompile(`^\*testing\.[TBF]$`)
)

// watchTests makes each test save the profile if it panics.
func (m *module) watchTests(all edits, pkg *packages.Package, file *ast.File) {
	for _, declaration := range file.Decls {
		function, ok := declaration.(*ast.FuncDecl)
		if !ok || function.Recv != nil || function.Body == nil || !testName.MatchString(function.Name.Name) {
			continue
		}
		at, parameters := m.place(function.Body.Lbrace), function.Type.Params.List
		if !at.isInTest() || len(parameters) != 1 || len(parameters[0].Names) != 1 || parameters[0].Names[0].Name == "_" {
			continue
		}
		if t := pkg.TypesInfo.TypeOf(parameters[0].Type); t != nil && testType.MatchString(t.String()) {
			all[at] = edit{old: "{", text: "{ " + meterName + ".SaveOnPanic(" + parameters[0].Names[0].Name + ");"}
		}
	}
}
