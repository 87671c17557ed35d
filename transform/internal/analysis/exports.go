package analysis

import (
	"slices"
	"sort"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// exports is what files declare for others. Of a file that hipshift does not convert, it has only the members.
type exports struct {
	byFile   map[*units.File]map[string][]*units.Declared
	names    map[string]bool // of the globals that an included file exports
	members  map[string]bool // of the members that any file exports
	around   map[inclusion]bool
	hipNames map[string]bool // names of HIP's that code for both platforms defines as something else
}

// inclusion is a file that is included inside a function, class or namespace that declares a name.
type inclusion struct {
	file *units.File
	name string
}

func (p *Program) indexExports() exports {
	e := exports{
		byFile: map[*units.File]map[string][]*units.Declared{}, around: map[inclusion]bool{},
		names: map[string]bool{}, members: map[string]bool{}, hipNames: map[string]bool{},
	}
	for _, file := range p.Graph.Files {
		if len(file.Declared) == 0 {
			continue
		}
		e.byFile[file] = map[string][]*units.Declared{}
		e.addInclusions(file)
		if p.Reads(file) {
			p.exportConverted(e, file)
			continue
		}
		for n := range file.Declared {
			if d := &file.Declared[n]; isMember(d) && !d.Redeclares {
				e.add(file, d)
			}
		}
	}
	return e
}

func (p *Program) exportConverted(e exports, file *units.File) {
	branches := p.branchesOf(file)
	for n := range file.Declared {
		d := &file.Declared[n]
		surely := file.IsTop(d.Branch) || branches.coverage[d.Branch].Sure.Meets(p.Matrix.ROCm)
		if !d.IsMacro() && d.Form != syntax.Prototype && d.Form != syntax.Alias && !d.Redeclares && surely && branches.shared[d.Branch] && units.LooksLikeHIP(d.Name) {
			e.hipNames[d.Name] = true
		}
		if d.ByMacro != "" || !d.IsLocal() && p.hidesToolkit(file, branches, d) {
			e.add(file, d)
		}
	}
}

func (e exports) addInclusions(file *units.File) {
	done := map[string]int{} // by name, the step up to which its includes are added
	for n := range file.Declared {
		d := &file.Declared[n]
		first, last := max(d.FirstStepInReach, done[d.Name]), d.FirstStepInReach+d.StepsInReach-1
		if first > last || d.Redeclares {
			continue
		}
		for _, edge := range between(file.Includes, first, last, func(edge units.Edge) int { return edge.Step }) {
			e.around[inclusion{edge.To, d.Name}] = true
		}
		done[d.Name] = last + 1
	}
}

func (e exports) add(file *units.File, d *units.Declared) {
	if syntax.IsUnnamed(d.Scope) {
		return
	}
	e.byFile[file][d.Name] = append(e.byFile[file][d.Name], d)
	if isMember(d) {
		e.members[d.Name] = true
	} else if len(file.Includers) > 0 {
		e.names[d.Name] = true
	}
}

// isMember reports whether it takes a search of scopes to tell who sees a declaration.
func isMember(d *units.Declared) bool { return d.Scope != "" || d.IsImported() }

// hidesToolkit reports whether a declaration of the project's is what its name means on ROCm.
// A fallback for builds without the toolkit is not: it is renamed along with its uses.
func (p *Program) hidesToolkit(file *units.File, b *branches, d *units.Declared) bool {
	active, rocm := b.coverage[d.Branch], p.Matrix.ROCm
	name, _ := p.Rules.Name(d.Name)
	switch opener := file.Opener(d.Branch); {
	case d.Redeclares || name.Kind == rules.Guard:
		return false
	case !d.IsGlobal() || isAlias(d) || name.HIP == "" || name.HIP == d.Name:
		return active.Possible.Meets(rocm)
	case opener >= 0 && testsToolkitAge(file.Summary, p.Rules, opener):
		return false // #ifndef cudaFoo, for an old toolkit
	}
	return active.Sure.Meets(rocm) || file.IsTop(d.Branch) && active.Possible.Meets(rocm)
}

// isAlias reports whether a declaration gives a CUDA name a HIP meaning.
func isAlias(d *units.Declared) bool {
	return slices.ContainsFunc(d.ValueWords, units.LooksLikeHIP) || slices.ContainsFunc(d.TypeWords, units.LooksLikeHIP)
}

// certainty is how sure it is that a file is included.
type certainty bool

const (
	surely   certainty = true
	possibly certainty = false
)

// inherited returns the globals of a name that the file gets from those that it includes, and the macros that declare a local.
// A global hides the toolkit's name only if it is surely there; an alias counts if it may be.
func (f *File) inherited(name string) (found []*units.Declared) {
	if !f.Converting() || !f.program.exports.names[name] {
		return nil
	}
	for _, needed := range []certainty{surely, possibly} {
		for _, file := range f.includedFiles(needed) {
			for _, d := range f.program.exports.byFile[file][name] {
				if !isMember(d) && certainty(!isAlias(d) && !d.IsLocal()) == needed {
					found = append(found, d)
				}
			}
		}
	}
	return found
}

// includedFiles returns what the file includes on ROCm, directly or not. An include counts as sure if it is as sure as the file that has it.
func (f *File) includedFiles(needed certainty) []*units.File {
	if files, known := f.included[needed]; known {
		return files
	}
	files, seen := []*units.File{f.Node}, map[*units.File]bool{f.Node: true}
	for n := 0; n < len(files); n++ {
		for _, edge := range files[n].Includes {
			if f.program.Reads(files[n]) && f.program.follows(files[n], edge, needed) && !seen[edge.To] {
				files, seen[edge.To] = append(files, edge.To), true
			}
		}
	}
	if f.included == nil {
		f.included = map[certainty][]*units.File{}
	}
	f.included[needed] = files[1:]
	return files[1:]
}

// follows reports whether an include leads to a file of the project's on ROCm. Where nothing is converted, that is not known, and any may.
func (p *Program) follows(from *units.File, edge units.Edge, needed certainty) bool {
	branch := from.Steps[edge.Step].In
	switch {
	case edge.To == nil:
		return false
	case from.IsTop(branch) || !p.Reads(from):
		return true
	case needed == surely:
		return p.coverage[from.ID][branch].Sure.Meets(p.Matrix.ROCm)
	}
	return p.coverage[from.ID][branch].Possible.Meets(p.Matrix.ROCm)
}

// stretch is the part of a file between two includes that lead to new files.
type stretch struct {
	file        *units.File
	first, last int // the numbers of directives before its code
	// at is the include in this file that leads to it, or -1 if it is read before this file.
	at int
}

// stretchesRead returns what a compiler has read when it comes to the end of this file, in order.
// A header need not include all that it depends on, so that starts with a source that includes it.
func (f *File) stretchesRead() []stretch {
	r := &reader{File: f, seen: map[*units.File]bool{}}
	if !r.read(f.firstSource(), -1) {
		r.stretches, r.seen = nil, map[*units.File]bool{}
		r.read(f.Node, -1)
	}
	return r.stretches
}

// firstSource goes up from the file, each time to the first includer in the order of paths.
func (f *File) firstSource() *units.File {
	seen := map[*units.File]bool{}
	for file := f.Node; ; {
		seen[file] = true
		includers := slices.DeleteFunc(slices.Clone(file.Includers), func(includer *units.File) bool { return seen[includer] })
		if len(includers) == 0 {
			return file
		}
		file = slices.MinFunc(includers, func(a, b *units.File) int { return strings.Compare(a.Path, b.Path) })
	}
}

// reader follows includes as a compiler does.
type reader struct {
	*File
	seen      map[*units.File]bool
	stretches []stretch
}

// read reports whether it has come to the end of the reader's own file, where it stops.
func (r *reader) read(file *units.File, at int) (done bool) {
	r.seen[file] = true
	first := 0
	for _, edge := range file.Includes {
		if !r.program.follows(file, edge, possibly) || r.seen[edge.To] {
			continue
		}
		r.stretches, first = append(r.stretches, stretch{file, first, edge.Step, at}), edge.Step+1
		if file == r.Node {
			at = r.IncludeToken(edge)
		}
		if r.read(edge.To, at) {
			return true
		}
	}
	r.stretches = append(r.stretches, stretch{file, first, len(file.Steps), at})
	return file == r.Node
}

// between returns those of some sorted items whose step is from first to last.
func between[T any](items []T, first, last int, step func(T) int) []T {
	from := func(first int) int {
		return sort.Search(len(items), func(n int) bool { return step(items[n]) >= first })
	}
	return items[from(first):from(last+1)]
}

// member is a declaration in a class or namespace, with the token of this file after which it is known.
type member struct {
	*units.Declared
	at int
}

// inheritedMembers returns the members of a name that other files declare before this one ends.
func (f *File) inheritedMembers(name string) (members []member) {
	if !f.program.exports.members[name] || !f.program.seeing(name)[f.firstSource().ID] {
		return nil
	}
	for _, s := range f.stretchesRead() {
		for _, d := range between(f.program.exports.byFile[s.file][name], s.first, s.last, func(d *units.Declared) int { return d.Step }) {
			if s.file != f.Node && isMember(d) {
				members = append(members, member{d, s.at})
			}
		}
	}
	return members
}

// importsInOrder returns the namespaces, classes, aliases and usings of this file, and those of others that it can see.
func (f *File) importsInOrder() (imports []syntax.Import) {
	step := func(found syntax.Import) int { return found.Step }
	for _, s := range f.stretchesRead() {
		if s.file == f.Node {
			imports = append(imports, between(f.Imports(), s.first, s.last, step)...)
			continue
		}
		for _, found := range between(s.file.Imports(), s.first, s.last, step) {
			found.At = s.at
			imports = append(imports, found)
		}
	}
	return imports
}
