package units

import (
	"iter"
	"slices"

	"github.com/hipshift/hipshift/transform/internal/compat"
	"github.com/hipshift/hipshift/transform/internal/matrix"
	"github.com/hipshift/hipshift/transform/internal/preproc"
	"github.com/hipshift/hipshift/transform/internal/source"
)

// Unit is a translation unit: one source with all that it reads.
type Unit struct {
	Model  *Model
	Source *File
	Visits []Visit // in the order of reading
	Hidden []Hidden

	expanded map[string]matrix.Set
	bindings map[string][]Binding
	indexed  map[indexQuery]matrix.Set
}

// Visit is one reading of a file.
type Visit struct {
	File     *File
	State    State
	Parent   int // the visit that includes it, or -1
	Step     int // of that include
	Depth    int
	Branches []matrix.Activity
	Refusal  *Refusal // set if a limit cut this reading short
}

func (v *Visit) refuse(step int, cause error) {
	line := int(v.File.Steps[step].Line)
	v.Refusal = &Refusal{cause, source.Place{Path: v.File.Path, Line: line, Column: 1, EndLine: line, EndColumn: 1, ExcerptColumn: 1}}
}

// Hidden is a condition that an unknown macro left open.
type Hidden struct {
	File  *File
	Step  int
	Macro string
}

// longestChain is the include depth at which g++ and clang give up.
const longestChain = 200

// Chain returns the includes that lead to a visit, from the source on. Of more than longestChain
// it keeps the two ends, so that a report does not grow with the square of the depth.
func (u *Unit) Chain(visit *Visit) []source.Link {
	length := min(visit.Depth, longestChain)
	chain := make([]source.Link, length, length+1)
	for ; visit.Parent >= 0; visit = &u.Visits[visit.Parent] {
		if length > longestChain/2 || visit.Depth == length {
			length--
			includer := u.Visits[visit.Parent].File
			chain[length] = source.Link{Path: includer.Path, Line: int(includer.Steps[visit.Step].Line)}
		}
	}
	return chain
}

// Binding is a macro or declaration that the project gives a name, and where the unit reads it.
type Binding struct {
	matrix.Activity
	// MemberIn is the file that declares it as a member of a class or namespace; nil for a global.
	MemberIn    *File
	Type, Value []string
	IsMacro     bool
	Renamed     bool     // conversion gives it the HIP name, as it does a fallback for builds without the toolkit
	Parameters  []string // of a function-like macro
}

// Bindings returns what the unit's files make of a name, outside functions.
func (u *Unit) Bindings(name string) []Binding {
	bindings, ok := u.bindings[name]
	if ok {
		return bindings
	}
	for _, visit := range u.Visits {
		if u.Model.Graph.macros[name] != nil {
			for _, n := range visit.File.definesOf(name) {
				step := visit.File.Steps[n]
				binding := Binding{Activity: visit.Branches[step.In], Value: step.Macro.Body(), Parameters: step.Macro.Parameters(), IsMacro: true}
				bindings = appendBinding(bindings, u.asRead(binding, name, &visit, step.In))
			}
		}
		if len(visit.File.Declared) > 0 {
			for _, d := range visit.File.globals()[name] {
				binding := Binding{Activity: visit.Branches[d.Branch], Type: d.TypeWords, Value: d.ValueWords}
				if d.Scope != "" {
					binding.MemberIn = visit.File
				}
				bindings = appendBinding(bindings, u.asRead(binding, name, &visit, d.Branch))
			}
		}
	}
	if u.bindings == nil {
		u.bindings = map[string][]Binding{}
	}
	u.bindings[name] = bindings
	return bindings
}

// asRead returns a binding as the compiler gets it, after any conversion by hipshift.
func (u *Unit) asRead(b Binding, name string, visit *Visit, branch preproc.Branch) Binding {
	conversion := u.Model.Conversion
	if conversion == nil || visit.State != Converted {
		return b
	}
	if at := slices.Index(b.Value, "warpSize"); at >= 0 && conversion.FixesWarpSize(visit.File, branch) {
		b.Value = slices.Concat(b.Value[:at], []string{compat.Namespace, "::", "warp_size"}, b.Value[at+1:])
	}
	b.Renamed = b.MemberIn == nil && conversion.RenamesDeclaration(visit.File, branch, name)
	return b
}

// appendBinding folds a repetition into the binding before it, since rules read the list at each use of the name.
func appendBinding(bindings []Binding, b Binding) []Binding {
	if len(bindings) >= mostMeanings {
		b = Binding{Activity: matrix.Activity{Possible: b.Possible}} // of unknown meaning
	}
	if len(bindings) > 0 {
		last := &bindings[len(bindings)-1]
		if last.MemberIn == b.MemberIn && last.IsMacro == b.IsMacro && last.Renamed == b.Renamed && slices.Equal(last.Type, b.Type) && slices.Equal(last.Value, b.Value) && slices.Equal(last.Parameters, b.Parameters) {
			last.Activity = last.Or(b.Activity)
			return bindings
		}
	}
	return append(bindings, b)
}

// Reads returns the configurations that read a branch of a file.
func (u *Unit) Reads(file *File, branch preproc.Branch) (active matrix.Activity) {
	for n := range u.Visits {
		if u.Visits[n].File == file {
			active = active.Or(u.Visits[n].Branches[branch])
		}
	}
	return active
}

// Includes yields the includes that the unit may read.
func (u *Unit) Includes() iter.Seq2[Edge, matrix.Activity] {
	return func(yield func(Edge, matrix.Activity) bool) {
		for _, visit := range u.Visits {
			for _, edge := range visit.File.Includes {
				if active := visit.Branches[visit.File.Steps[edge.Step].In]; !active.Possible.IsEmpty() && !yield(edge, active) {
					return
				}
			}
		}
	}
}
