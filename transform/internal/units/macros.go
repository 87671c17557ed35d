package units

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/matrix"
	"github.com/hipshift/hipshift/transform/internal/preproc"
)

// macroTable is the macros at a point of a walk. A macro's definitions have disjoint configurations.
type macroTable struct {
	model   *Model
	states  map[string]*macroState // kept from walk to walk
	walk    int
	changes int
}

type macroState struct {
	initial []definition // before any source
	current []definition // it holds only during its walk
	walk    int
}

func (t *macroTable) reset(root Root) {
	t.walk, t.changes = t.walk+1, 1
	builds := t.model.Matrix
	everywhere, onROCm := builds.ROCm.Or(builds.NVIDIA), &matrix.Activity{Sure: builds.ROCm, Possible: builds.ROCm}
	if !strings.HasSuffix(root.File.Path, ".c") || root.File.HasKernels {
		t.put("__cplusplus", definition{everywhere, preproc.True, t.model.oldestStandard()})
	}
	if t.model.mayBeHostOnly(root) {
		for _, name := range []string{"__HIPCC__", "__HIP__", "__CUDACC__", "__NVCC__"} { // any compiler may read it
			t.put(name, define(unknown, t.surelyDefined(name)))
		}
	} else {
		t.put("__clang__", define("1", builds.ROCm))
	}
	for _, written := range slices.Concat(root.Defines, t.model.Config.Defines) {
		name, value, hasValue := strings.Cut(written, "=")
		if !hasValue {
			value = "1"
		}
		// These would come from a CUDA build's compilation database.
		if !t.model.isCUDAMacro(name) || slices.Contains(t.model.Config.Defines, written) {
			t.set(name, preproc.Value(value), onROCm)
		}
	}
	for _, name := range slices.Concat(root.Undefines, t.model.Config.Undefines) {
		t.set(name, nil, onROCm)
	}
}

// get returns the definitions of a macro until it is next changed; together they cover every configuration.
func (t *macroTable) get(name string) []definition { return t.state(name).in(t.walk) }

func (t *macroTable) state(name string) *macroState {
	state := t.states[name]
	if state == nil {
		if state = (&macroState{initial: t.model.predefinedMacro(name)}); state.initial == nil {
			state.initial = []definition{t.initial(name)}
		}
		t.states[name] = state
	}
	return state
}

func (s *macroState) in(walk int) []definition {
	if s.walk == walk {
		return s.current
	}
	return s.initial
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
func (t *macroTable) set(name string, macro *preproc.Macro, where *matrix.Activity) {
	now := definition{in: where.Sure, defined: preproc.True, macro: macro}
	if macro == nil {
		now.defined = preproc.False
	}
	t.put(name, now)
	if where.Possible != where.Sure {
		t.put(name, define(unknown, where.Possible.Minus(where.Sure)))
	}
}

func (t *macroTable) put(name string, now definition) {
	if now.in.IsEmpty() {
		return
	}
	state := t.state(name)
	before := state.in(t.walk)
	for i := range before {
		if old := &before[i]; old.defined == now.defined && old.macro == now.macro {
			if now.in.Minus(old.in).IsEmpty() {
				return
			}
			now.in = now.in.Or(old.in)
		}
	}
	after := state.current[:0]
	for _, old := range before {
		if old.in = old.in.Minus(now.in); !old.in.IsEmpty() {
			after = append(after, old)
		}
	}
	after = append(after, now)
	state.current, state.walk = after, t.walk
	t.changes++
}

func (t *macroTable) surelyDefined(name string) (in matrix.Set) {
	definitions := t.get(name)
	for i := range definitions {
		if definitions[i].defined == preproc.True {
			in = in.Or(definitions[i].in)
		}
	}
	return in
}
