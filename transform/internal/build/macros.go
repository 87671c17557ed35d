package build

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/preproc"
	"github.com/hipshift/hipshift/transform/internal/project"
)

// macroTable is the macros at a point of a walk. A macro's definitions have disjoint configurations.
type macroTable struct {
	model    *Model
	defined  map[string][]definition
	initials map[string][]definition // before any source; kept from walk to walk
	changes  int
}

func (t *macroTable) reset(root Root) {
	clear(t.defined)
	t.changes = 1
	matrix := t.model.Matrix
	everywhere, onROCm := matrix.ROCm.Or(matrix.NVIDIA), Activity{matrix.ROCm, matrix.ROCm}
	if !strings.HasSuffix(root.File.Path, ".c") {
		t.put("__cplusplus", define(opaque, everywhere))
	}
	if root.File.Language == project.HostSource && root.File.Traits&HasKernels == 0 {
		for _, name := range []string{"__HIPCC__", "__HIP__", "__CUDACC__", "__NVCC__"} { // any compiler may read it
			t.put(name, define(unknown, t.surelyDefined(name)))
		}
	} else {
		t.put("__clang__", define("1", matrix.ROCm))
	}
	for _, written := range slices.Concat(root.Defines, t.model.Config.Defines) {
		name, value, hasValue := strings.Cut(written, "=")
		if !hasValue {
			value = "1"
		}
		// These would come from a CUDA build's compilation database.
		if !matrix.isCUDAMacro(name) || slices.Contains(t.model.Config.Defines, written) {
			t.set(name, preproc.Value(value), onROCm)
		}
	}
	for _, name := range slices.Concat(root.Undefines, t.model.Config.Undefines) {
		t.set(name, nil, onROCm)
	}
}

// get returns the definitions of a macro; together they cover every configuration.
func (t *macroTable) get(name string) []definition {
	definitions, ok := t.defined[name]
	if !ok {
		if definitions, ok = t.initials[name]; !ok {
			if definitions = t.model.Matrix.predefinedMacro(name); definitions == nil {
				definitions = []definition{t.initial(name)}
			}
			t.initials[name] = definitions
		}
	}
	return definitions
}

// initial is a macro before any header speaks of it: undefined if it is the project's own, and otherwise unknown.
func (t *macroTable) initial(name string) definition {
	everywhere := t.model.Matrix.ROCm.Or(t.model.Matrix.NVIDIA)
	if facts := t.model.Graph.macros[name]; facts != nil && facts.tested {
		return define(undefined, everywhere)
	}
	return define(unknown, everywhere)
}

// set defines a macro or, for nil, undefines it. Under an unknown condition it becomes unknown.
func (t *macroTable) set(name string, macro *preproc.Macro, where Activity) {
	now := definition{in: where.Sure, defined: preproc.True, macro: macro}
	if macro == nil {
		now.defined = preproc.False
	}
	t.put(name, now)
	t.put(name, define(unknown, where.Possible.Minus(where.Sure)))
}

func (t *macroTable) put(name string, now definition) {
	if now.in.IsEmpty() {
		return
	}
	before := t.get(name)
	after := make([]definition, 0, len(before)+1)
	for _, old := range before {
		if old.defined == now.defined && old.macro == now.macro {
			if now.in.Minus(old.in).IsEmpty() {
				return
			}
			now.in = now.in.Or(old.in)
		} else if old.in = old.in.Minus(now.in); !old.in.IsEmpty() {
			after = append(after, old)
		}
	}
	t.defined[name] = append(after, now)
	t.changes++
}

func (t *macroTable) surelyDefined(name string) (in Set) {
	definitions := t.get(name)
	for i := range definitions {
		if definitions[i].defined == preproc.True {
			in = in.Or(definitions[i].in)
		}
	}
	return in
}

// environment answers for one configuration, and narrows alike to those that get the same answers.
type environment struct {
	w       *walker
	from    *File
	config  int
	alike   Set
	unknown []string
}

func (e *environment) Macro(name string) (*preproc.Macro, preproc.Truth) {
	definitions := e.w.macros.get(name)
	for i := range definitions {
		if d := &definitions[i]; d.in.has(e.config) {
			if e.alike = e.alike.And(d.in); d.defined == preproc.Unknown {
				e.unknown = append(e.unknown, name)
			}
			return d.macro, d.defined
		}
	}
	return nil, preproc.Unknown
}

func (e *environment) HasInclude(operand string) preproc.Truth {
	if len(operand) < 2 || operand[0] != '<' && operand[0] != '"' {
		return preproc.Unknown
	}
	include, matrix := project.ParseInclude(operand), e.w.Matrix
	if e.w.Graph.resolver.Resolve(e.from.Path, include).Path != "" {
		return preproc.True
	}
	var lacking Set
	if header, ok := matrix.Rules.Header(include.Name); ok && !header.Portable && header.Library != "torch" {
		lacking = matrix.ROCm
	} else if header, ok := matrix.Rules.HIPHeader(include.Name); ok {
		lacking = matrix.Lacking(header.Lifetime)
	}
	if lacking.has(e.config) {
		e.alike = e.alike.And(lacking)
		return preproc.False
	}
	e.alike = e.alike.Minus(lacking)
	if strings.HasPrefix(include.Name, "hip/hip_runtime") {
		if matrix.ROCm.has(e.config) {
			return preproc.True
		}
		e.alike = e.alike.And(matrix.NVIDIA)
	}
	return preproc.Unknown
}
