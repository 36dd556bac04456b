package gotest

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/packages"
)

const deadlockPackage = "github.com/sasha-s/go-deadlock"

// isLockType reports whether a name is that of a type which the meter's can replace.
// Go-deadlock's are among them, since a module that uses those has hardly any of sync's.
func isLockType(object types.Object) bool {
	_, isType := object.(*types.TypeName)
	return isType && object.Pkg() != nil && slices.Contains([]string{"sync", deadlockPackage}, object.Pkg().Path()) &&
		(object.Name() == "Mutex" || object.Name() == "RWMutex")
}

// mention is a place that names such a type.
type mention struct {
	ast.Expr
	object types.Object
}

// flow finds the mentions that must keep one type between them, because a lock passes from one to the other.
//
// It joins each expression whose type has a lock in it to what it is a part of, and each name to its declaration.
// That may join too much, which only leaves a lock as it was, or meters one of a test's.
type flow struct {
	*module
	parent   map[node]node
	mentions map[place]mention
	foreign  map[node]string // the declarations of dependencies that have a lock in their type, with their names
	hasLock  map[types.Type]bool
}

// node is a piece of syntax, a declaration or a method's name.
type node struct {
	syntax   ast.Node
	declared place
	method   string
}

func (m *module) flow() *flow {
	f := &flow{module: m, parent: map[node]node{}, mentions: map[place]mention{}, foreign: map[node]string{}, hasLock: map[types.Type]bool{}}
	m.eachFile(func(pkg *packages.Package, file *ast.File) {
		ast.PreorderStack(file, nil, func(n ast.Node, stack []ast.Node) bool {
			f.visit(pkg.TypesInfo, n, stack)
			return true
		})
	})
	for _, pkg := range m.packages {
		for _, imported := range pkg.Types.Imports() {
			f.joinInterfaces(imported)
		}
	}
	return f
}

func (f *flow) root(n node) node {
	for {
		parent, found := f.parent[n]
		if !found {
			return n
		}
		if grandparent, found := f.parent[parent]; found {
			f.parent[n] = grandparent
		}
		n = parent
	}
}

func (f *flow) join(a, b node) {
	if a, b = f.root(a), f.root(b); a != b {
		f.parent[a] = b
	}
}

func (f *flow) visit(info *types.Info, n ast.Node, stack []ast.Node) {
	expr, ok := n.(ast.Expr)
	if !ok {
		return
	}
	self, parent := node{syntax: n}, stack[len(stack)-1]
	if literal, ok := n.(*ast.CompositeLit); ok {
		f.joinFields(info, literal)
	}
	if !f.involvesLock(info.TypeOf(expr)) {
		return
	}
	f.join(self, node{syntax: parent})
	switch parent.(type) {
	case *ast.Field: // a parameter or a result belongs to its function
		if _, ok := stack[len(stack)-3].(*ast.FuncType); ok {
			f.join(self, node{syntax: stack[len(stack)-3]})
			f.join(self, node{syntax: stack[len(stack)-4]})
		}
	case *ast.KeyValueExpr: // an element belongs to its map or slice
		if literal := stack[len(stack)-2].(*ast.CompositeLit); f.involvesLock(info.TypeOf(literal)) {
			f.join(self, node{syntax: literal})
		}
	case *ast.ReturnStmt:
		f.join(self, node{syntax: enclosingFunction(stack)})
	}
	name, ok := n.(*ast.Ident)
	if !ok {
		return
	}
	for _, object := range []types.Object{info.Defs[name], info.Uses[name]} {
		switch selector, qualified := parent.(*ast.SelectorExpr); {
		case object == nil:
		case !isLockType(object):
			f.joinObject(self, object)
		case qualified:
			f.mentions[f.place(selector.Pos())] = mention{selector, object}
		default:
			f.mentions[f.place(name.Pos())] = mention{name, object}
		}
	}
}

func enclosingFunction(stack []ast.Node) ast.Node {
	for _, n := range slices.Backward(stack) {
		switch n.(type) {
		case *ast.FuncDecl, *ast.FuncLit:
			return n
		}
	}
	return stack[0]
}

// joinFields is for a literal of a struct that has no keys.
func (f *flow) joinFields(info *types.Info, literal *ast.CompositeLit) {
	t := info.TypeOf(literal)
	if t == nil {
		return
	}
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	fields, ok := t.Underlying().(*types.Struct)
	for i, element := range literal.Elts {
		if _, keyed := element.(*ast.KeyValueExpr); ok && !keyed && i < fields.NumFields() && f.involvesLock(fields.Field(i).Type()) {
			f.joinObject(node{syntax: element}, fields.Field(i))
		}
	}
}

func (f *flow) joinObject(n node, object types.Object) {
	// Of a generic, only what is declared counts: atomic.Pointer[T] can hold any lock.
	switch o := object.(type) {
	case *types.Var:
		object = o.Origin()
	case *types.Func:
		object = o.Origin()
	}
	if object.Pkg() == nil || !f.involvesLock(object.Type()) {
		return
	}
	declaration := node{declared: f.place(object.Pos())}
	f.join(n, declaration)
	if function, ok := object.(*types.Func); ok && function.Signature().Recv() != nil {
		f.join(n, node{method: object.Name()}) // it may implement an interface
	}
	if !f.own[object.Pkg()] {
		f.foreign[declaration] = object.Pkg().Name() + "." + object.Name()
	}
}

// joinInterfaces finds the methods that a dependency may call with a lock.
func (f *flow) joinInterfaces(pkg *types.Package) {
	for _, name := range pkg.Scope().Names() {
		if methods, ok := pkg.Scope().Lookup(name).Type().Underlying().(*types.Interface); ok {
			for method := range methods.Methods() {
				f.joinObject(node{method: method.Name()}, method)
			}
		}
	}
}

// involvesLock reports whether a type would be another if the lock types were. A named struct stays itself.
func (f *flow) involvesLock(t types.Type) bool {
	if known, found := f.hasLock[t]; found || t == nil {
		return known
	}
	f.hasLock[t] = false // a type may contain itself
	var parts []types.Type
	switch t := t.(type) {
	case *types.Alias:
		f.hasLock[t] = isLockType(t.Obj())
		parts = append(parts, t.Rhs())
	case *types.Named:
		f.hasLock[t] = isLockType(t.Obj()) || isLockByAnotherName(t)
		parts = slices.AppendSeq(parts, t.TypeArgs().Types())
		if _, isStruct := t.Underlying().(*types.Struct); !isStruct {
			parts = append(parts, t.Underlying())
		}
	case *types.Map:
		parts = append(parts, t.Key(), t.Elem())
	case interface{ Elem() types.Type }:
		parts = append(parts, t.Elem())
	case *types.Signature:
		parts = append(parts, t.Params(), t.Results())
	case *types.Tuple:
		for v := range t.Variables() {
			parts = append(parts, v.Type())
		}
	}
	f.hasLock[t] = f.hasLock[t] || slices.ContainsFunc(parts, f.involvesLock)
	return f.hasLock[t]
}

// isLockByAnotherName is true of "type guard sync.Mutex", whose fields are sync's.
func isLockByAnotherName(t *types.Named) bool {
	fields, ok := t.Underlying().(*types.Struct)
	if !ok || fields.NumFields() == 0 || t.Obj().Pkg() == nil || fields.Field(0).Pkg() == t.Obj().Pkg() {
		return false
	}
	return slices.ContainsFunc([]string{"Mutex", "RWMutex"}, func(name string) bool {
		object := fields.Field(0).Pkg().Scope().Lookup(name)
		return object != nil && isLockType(object) && types.Identical(object.Type().Underlying(), fields)
	})
}
