package gotest

import (
	"cmp"
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// module is the packages of the user's module, or of all those in a workspace, that the tests are built from.
type module struct {
	files    *token.FileSet
	packages []*packages.Package // one that has tests is there with them and without
	own      map[*types.Package]bool
	sources  map[string]bool  // the paths of their Go files
	home     *packages.Module // where the meter goes; the others of a workspace can import from there
	broken   bool             // some package has an error
}

// load checks the types of all the packages from source, so that nothing is compiled twice.
func (t tool) load(ctx context.Context, args arguments) (*module, error) {
	m := &module{files: token.NewFileSet(), own: map[*types.Package]bool{}, sources: map[string]bool{}}
	config := &packages.Config{
		Context: ctx, Dir: t.dir, Env: t.env, BuildFlags: args.buildFlags, Tests: true, Fset: m.files,
		Mode: packages.LoadAllSyntax | packages.NeedModule,
	}
	foreign, err := foreignFiles(*config, args.packages)
	if err != nil {
		return nil, err
	}
	config.ParseFile = func(files *token.FileSet, path string, source []byte) (*ast.File, error) {
		file, err := parser.ParseFile(files, path, source, parser.SkipObjectResolution|parser.ParseComments)
		if file != nil && foreign[path] {
			dropBodies(file)
		}
		return file, err
	}
	roots, err := packages.Load(config, args.packages...)
	if err != nil {
		return nil, fmt.Errorf("cannot load the packages: %w", err)
	}
	m.broken = len(roots) == 0
	for pkg := range packages.Postorder(roots) {
		if !isOwn(pkg) {
			m.broken = m.broken || slices.ContainsFunc(pkg.Errors, func(e packages.Error) bool { return e.Kind == packages.ListError })
			continue
		}
		m.broken = m.broken || len(pkg.Errors) > 0
		m.packages = append(m.packages, pkg)
		m.own[pkg.Types] = true
		m.home = cmp.Or(m.home, pkg.Module)
		for _, path := range pkg.GoFiles {
			m.sources[path] = true
		}
	}
	return m, nil
}

// isOwn leaves out the main package that go makes for a test, and takes in files that are named in place of a package.
func isOwn(pkg *packages.Package) bool {
	if pkg.Name == "main" && strings.HasSuffix(pkg.ID, ".test") {
		return false
	}
	return pkg.Module != nil && pkg.Module.Main || strings.HasPrefix(pkg.ID, "command-line-arguments")
}

// foreignFiles is those of dependencies and the standard library.
func foreignFiles(config packages.Config, patterns []string) (map[string]bool, error) {
	config.Mode = packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps | packages.NeedModule
	roots, err := packages.Load(&config, patterns...)
	if err != nil {
		return nil, fmt.Errorf("cannot list the packages: %w", err)
	}
	foreign := map[string]bool{}
	for pkg := range packages.Postorder(roots) {
		for _, path := range pkg.GoFiles {
			foreign[path] = !isOwn(pkg)
		}
	}
	return foreign, nil
}

// dropBodies saves most of the time and memory that a dependency would take.
func dropBodies(file *ast.File) {
	file.Comments = nil
	for _, declaration := range file.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok {
			function.Body = nil
		}
	}
}

// place is a position in a file of the user's. It is the same in each variant of a package.
type place struct {
	path         string
	line, column int
}

func (p place) isInTest() bool { return strings.HasSuffix(p.path, "_test.go") }
func (p place) String() string { return fmt.Sprintf("%s:%d", filepath.Base(p.path), p.line) }

// place follows line directives only out of the files that cgo generates.
func (m *module) place(pos token.Pos) place {
	at := m.files.PositionFor(pos, false)
	if !m.sources[at.Filename] {
		at = m.files.Position(pos)
	}
	return place{at.Filename, at.Line, at.Column}
}

// eachFile visits a file once for each variant of its package.
func (m *module) eachFile(visit func(*packages.Package, *ast.File)) {
	for _, pkg := range m.packages {
		for _, file := range pkg.Syntax {
			if m.sources[m.place(file.Package).path] {
				visit(pkg, file)
			}
		}
	}
}
