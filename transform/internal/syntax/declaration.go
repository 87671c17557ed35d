package syntax

import "github.com/hipshift/hipshift/transform/internal/token"

// Form is how a name is declared.
type Form uint8

// The forms of declarations.
const (
	Definition Form = iota // of a variable, function, type, namespace or enumerator
	Prototype              // a function without a body, or `struct S;`
	Alias                  // typedef or using
	Macro
	Parameter // of a function, a lambda, a catch or a macro
	TemplateParameter
)

// Doubt is what a declaration may be instead. Only the kind of thing that the name is outside it can tell.
type Doubt uint8

// The doubts.
const (
	NoDoubt   Doubt = iota
	MayBeCall       // `MACRO x(a);` calls x if that is a function
	MayBeType       // `void f(int (x))` takes a function if x is a type
)

// Declaration is a place that gives a name a meaning.
type Declaration struct {
	At    int // the token that is its name
	Form  Form
	Doubt Doubt
	// Local is the tokens that see a parameter or a local. It is empty for anything else.
	Local token.Range
	// Scope is the class, namespace or scoped enum that it belongs to, such as "a::B"; empty if it is global or local.
	Scope string
	// KnownAfter is the token after which the name means it. In `int a[a]` and `using T = T`, the second name is still an outer one.
	KnownAfter int
	// InClass is set for a member of a class.
	InClass bool
	// ByMacro is the macro whose body declares it for the code that follows each use of the macro.
	ByMacro string
	// Specifiers is the tokens before the first declarator: its type, with const, __shared__ and the like.
	Specifiers token.Range
	// Type is the tokens of its type, or of what an alias names.
	Type token.Range
	// Value is its initializer, or a macro's replacement.
	Value token.Range

	local bool
}

// NewDeclaration returns a global declaration without a type or a value.
func NewDeclaration(at int, form Form) Declaration {
	return Declaration{At: at, KnownAfter: at, Form: form, Local: token.Nowhere, Specifiers: token.Nowhere, Type: token.Nowhere, Value: token.Nowhere}
}

// IsLocal reports whether only a part of this file sees the name.
func (d Declaration) IsLocal() bool { return d.local }

// IsGlobal reports whether code outside any namespace can name it plainly.
func (d Declaration) IsGlobal() bool {
	return !d.IsLocal() && (d.Scope == "" || d.Scope == AnonymousNamespace)
}

// IsMacro reports whether it is a #define.
func (d Declaration) IsMacro() bool { return d.Form == Macro }

// IsConstant reports whether a declaration says const or constexpr.
func (f *File) IsConstant(d Declaration) bool { return f.Find(d.Specifiers, "const", "constexpr") >= 0 }

// Declaration returns the declaration whose name is the identifier at i, if it is one.
func (f *File) Declaration(i int) (Declaration, bool) {
	if directive, inside := f.DirectiveOf(i); inside {
		if directive.Name != "define" {
			return Declaration{}, false
		}
		switch body, parameters := f.MacroBody(directive); {
		case i == directive.First+2:
			d := NewDeclaration(i, Macro)
			d.Value = body
			return d, true
		case parameters.Contains(i):
			d := NewDeclaration(i, Parameter)
			d.Local, d.local = directive.Range, true
			return d, true
		}
	}
	if f.Kind(i) != token.Identifier || !f.mayDeclare(i) {
		return Declaration{}, false
	}
	known, asked := f.declarations[i]
	if !asked {
		known = f.readDeclaration(i)
		f.declarations[i] = known
	}
	if known == nil {
		return Declaration{}, false
	}
	return *known, true
}
