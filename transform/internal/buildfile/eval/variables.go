package eval

import (
	"iter"
	"slices"
)

// value is something that a variable may hold. A flow needs only its origin, and an expansion only its text.
type value struct {
	origin  *Statement
	text    string
	present Truth // whether the build puts it there
}

// variable holds what any branch has put into it, since it is often unknown which branch runs.
type variable struct {
	values []value
	// The first unsure values may have been replaced by an assignment that perhaps runs.
	unsure int
	// The first distinct values have no repeats.
	distinct int
	// replaced tells whether the variable of the same name in the outer layer is hidden.
	replaced Truth
}

// variables is one layer of variables: those of a file, a folder, a function, a job or a stage.
// It sees the layers outside it, and never changes them.
type variables struct {
	outer  *variables
	byName map[string]*variable
}

func newVariables(outer *variables) *variables {
	return &variables{outer: outer, byName: map[string]*variable{}}
}

// add appends to a variable.
func (vs *variables) add(name string, values ...value) {
	if vs.byName[name] == nil {
		vs.byName[name] = &variable{}
	}
	vs.byName[name].values = append(vs.byName[name].values, values...)
}

// set assigns to a variable. The earlier values go only if the assignment is sure to run.
func (vs *variables) set(name string, runs Truth, values ...value) {
	vs.add(name)
	switch v := vs.byName[name]; runs {
	case Yes:
		*v = variable{replaced: Yes}
	case Maybe, Doubtful:
		v.unsure, v.replaced = len(v.values), v.replaced.or(runs)
	}
	vs.add(name, values...)
}

// layers yields, from the inside out, each layer in which a name may have values, and whether those show through the layers inside it.
func (vs *variables) layers(name string) iter.Seq2[*variables, Truth] {
	return func(yield func(*variables, Truth) bool) {
		for layer, shows := vs, Yes; layer != nil && shows != No && yield(layer, shows); layer = layer.outer {
			if v := layer.byName[name]; v != nil {
				shows = shows.and(v.replaced.not())
			}
		}
	}
}

// surelyKept returns the values of a name in this layer that no later assignment can have replaced.
func (vs *variables) surelyKept(name string) []value {
	if v := vs.byName[name]; v != nil {
		return v.values[v.unsure:]
	}
	return nil
}

// lookUp returns every value that a name may have, oldest first, and false if nothing has assigned it.
func (vs *variables) lookUp(name string) (values []value, assigned bool) {
	for layer := range vs.layers(name) {
		if v := layer.byName[name]; v != nil {
			v.dropRepeats()
			values, assigned = slices.Concat(v.values, values), true
		}
	}
	return values, assigned
}

// dropRepeats keeps a list short that a file adds to itself again and again.
func (v *variable) dropRepeats() {
	if v.distinct == len(v.values) {
		return
	}
	seen := make(map[value]bool, len(v.values))
	v.values = slices.DeleteFunc(v.values, func(it value) bool {
		repeated := seen[it]
		seen[it] = true
		return repeated
	})
	v.distinct, v.unsure = len(v.values), min(v.unsure, len(v.values))
}

// unitVariables gives each function, job or stage of one script a layer of its own.
type unitVariables struct {
	file  *variables
	inner map[*Scope]*variables
}

func newUnitVariables(file *variables) unitVariables {
	return unitVariables{file, map[*Scope]*variables{}}
}

func (u unitVariables) of(unit *Scope) *variables {
	if unit.Parent == nil {
		return u.file
	}
	if u.inner[unit] == nil {
		u.inner[unit] = newVariables(u.of(unit.Parent.Unit))
	}
	return u.inner[unit]
}
