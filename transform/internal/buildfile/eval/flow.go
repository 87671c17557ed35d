package eval

// Flow is the statements whose values are sure to arrive at one place, such as the HIP compiler.
type Flow struct {
	build   *Build
	arrives map[*Statement]bool
	visited map[layerName]bool
}

type layerName struct {
	layer *variables
	name  string
}

func (b *Build) newFlow() *Flow {
	return &Flow{build: b, arrives: map[*Statement]bool{}, visited: map[layerName]bool{}}
}

// Has reports whether the values of a statement arrive. A nil flow has none.
func (f *Flow) Has(s *Statement) bool { return f != nil && f.arrives[s] }

// add adds a statement, and all that feed it through variables.
func (f *Flow) add(s *Statement) {
	if f.arrives[s] || !f.build.lasts(s) {
		return
	}
	f.arrives[s] = true
	for _, read := range s.Reads {
		f.addVariable(read.Name, s.Scope.Unit)
	}
}

// addVariable adds the statements that feed a name as a unit sees it.
func (f *Flow) addVariable(name string, unit *Scope) {
	for layer, shows := range f.build.outcome().variables.of(unit).layers(name) {
		if shows != Yes || f.visited[layerName{layer, name}] {
			return
		}
		f.visited[layerName{layer, name}] = true
		for _, it := range layer.surelyKept(name) {
			f.add(it.origin)
		}
	}
}
