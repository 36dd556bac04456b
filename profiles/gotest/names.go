package gotest

import (
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"path/filepath"
	"regexp"

	"golang.org/x/tools/go/packages"

	"github.com/rmbench/rmbench/locking/metered"
)

var lockTypeName = regexp.MustCompile(`(?i)mutex$|^(rw)?lock(er)?$`)

// isLock reports whether a type is a lock, a pointer to one, or a wrapper that is nothing more.
func isLock(t types.Type) bool {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, ok := types.Unalias(t).(*types.Named)
	return ok && lockTypeName.MatchString(named.Obj().Name())
}

// declarations names the fields and variables, such as cache.shard.mu, by where they are declared.
// Parameters have no name here, and nor have the insides of a wrapper, since each stands for many locks.
func (m *module) declarations() map[place]string {
	paths := map[string]map[string]bool{} // by package name
	for _, pkg := range m.packages {
		if paths[pkg.Name] == nil {
			paths[pkg.Name] = map[string]bool{}
		}
		paths[pkg.Name][pkg.PkgPath] = true
	}
	names := map[place]string{}
	m.eachFile(func(pkg *packages.Package, file *ast.File) {
		prefix := pkg.Name
		if len(paths[pkg.Name]) > 1 {
			prefix = pkg.PkgPath
		}
		ast.PreorderStack(file, nil, func(n ast.Node, stack []ast.Node) bool {
			name, _ := n.(*ast.Ident)
			if v, ok := pkg.TypesInfo.Defs[name].(*types.Var); ok && holdsLocks(v) {
				if owner, ok := ownerOf(name, stack); ok {
					names[m.place(v.Pos())] = prefix + owner + "." + v.Name()
				}
			}
			return true
		})
	})
	return names
}

func holdsLocks(v *types.Var) bool {
	if kind := v.Kind(); kind != types.FieldVar && kind != types.PackageVar && kind != types.LocalVar {
		return false
	}
	t := v.Type()
	for range 3 { // as in [][]*sync.Mutex
		if container, ok := t.Underlying().(interface{ Elem() types.Type }); ok && !isLock(t) {
			t = container.Elem()
		}
	}
	return isLock(t)
}

// ownerOf is the functions, types and fields around a declaration, each after a dot. It is not ok in a wrapper.
func ownerOf(name *ast.Ident, stack []ast.Node) (owner string, ok bool) {
	for _, n := range stack {
		var names []*ast.Ident
		switch n := n.(type) {
		case *ast.FuncDecl:
			names = append(names, n.Name)
		case *ast.TypeSpec:
			if lockTypeName.MatchString(n.Name.Name) {
				return "", false
			}
			names = append(names, n.Name)
		case *ast.ValueSpec:
			names = n.Names
		case *ast.Field:
			names = n.Names
		}
		if len(names) > 0 && names[len(names)-1].Pos() < name.Pos() {
			owner += "." + names[0].Name
		}
	}
	return owner, true
}

// lockNames gives the name of the lock that a line takes, or passes to a function. One that has two locks has no name.
func (m *module) lockNames() func(metered.Frame) string {
	declared, byLine := m.declarations(), map[metered.Frame]string{}
	m.eachFile(func(pkg *packages.Package, file *ast.File) {
		n := namer{m, pkg.TypesInfo, declared}
		for syntax := range ast.Preorder(file) {
			switch syntax := syntax.(type) {
			case *ast.AssignStmt:
				n.noteAliases(syntax)
			case *ast.CallExpr:
				name, at := n.lockOfCall(syntax), m.files.Position(syntax.Lparen)
				// With -trimpath, a stack has the package's path in place of its folder.
				for _, file := range []string{filepath.ToSlash(at.Filename), path.Join(pkg.PkgPath, filepath.Base(at.Filename))} {
					line := metered.Frame{File: file, Line: at.Line}
					if before, taken := byLine[line]; name != "" && taken && before != name {
						byLine[line] = ""
					} else if name != "" {
						byLine[line] = name
					}
				}
			}
		}
	})
	return func(f metered.Frame) string { return byLine[metered.Frame{File: f.File, Line: f.Line}] }
}

type namer struct {
	*module
	info     *types.Info
	declared map[place]string
}

// noteAliases gives mu, after mu := &s.mu, the name of s.mu.
func (n namer) noteAliases(assignment *ast.AssignStmt) {
	for i, left := range assignment.Lhs {
		name, _ := left.(*ast.Ident)
		v := n.info.Defs[name]
		if v == nil || n.declared[n.place(v.Pos())] == "" || len(assignment.Lhs) != len(assignment.Rhs) {
			continue
		}
		if original := n.nameOf(assignment.Rhs[i]); original != "" {
			n.declared[n.place(v.Pos())] = original
		}
	}
}

func (n namer) lockOfCall(call *ast.CallExpr) string {
	if selector, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok {
		if selection := n.info.Selections[selector]; selection != nil && selection.Kind() == types.MethodVal {
			if name := n.receiverOf(selector.X, selection); name != "" {
				return name
			}
		}
	}
	for _, argument := range call.Args {
		if t := n.info.TypeOf(argument); t != nil && isLock(t) {
			return n.nameOf(argument)
		}
	}
	return ""
}

// receiverOf names the first lock on the way to a method, which may lead through embedded fields.
func (n namer) receiverOf(x ast.Expr, method *types.Selection) string {
	t, way := method.Recv(), method.Index()
	if isLock(t) {
		return n.nameOf(x)
	}
	for _, i := range way[:len(way)-1] {
		if pointer, ok := t.Underlying().(*types.Pointer); ok {
			t = pointer.Elem()
		}
		field := t.Underlying().(*types.Struct).Field(i)
		if t = field.Type(); isLock(t) {
			return n.declared[n.place(field.Pos())]
		}
	}
	return ""
}

func (n namer) nameOf(x ast.Expr) string {
	switch x := ast.Unparen(x).(type) {
	case *ast.Ident:
		if object := n.info.Uses[x]; object != nil {
			return n.declared[n.place(object.Pos())]
		}
	case *ast.SelectorExpr:
		return n.nameOf(x.Sel)
	case *ast.IndexExpr:
		return n.nameOf(x.X)
	case *ast.StarExpr:
		return n.nameOf(x.X)
	case *ast.UnaryExpr:
		if x.Op == token.AND {
			return n.nameOf(x.X)
		}
	}
	return ""
}
