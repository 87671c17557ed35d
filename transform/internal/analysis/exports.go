package analysis

import (
	"slices"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// exports is what the files that hipshift converts declare for those that include them.
type exports struct {
	byFile   map[*units.File]map[string][]*units.Declared
	names    map[string]bool // those that an included file exports
	hipNames map[string]bool // names of HIP's that code for both platforms defines as something else
}

func (p *Program) indexExports() exports {
	e := exports{map[*units.File]map[string][]*units.Declared{}, map[string]bool{}, map[string]bool{}}
	for _, file := range p.Graph.Files {
		if len(file.Declared) == 0 || !p.Reads(file) {
			continue
		}
		branches := p.branchesOf(file)
		e.byFile[file] = map[string][]*units.Declared{}
		for n := range file.Declared {
			d := &file.Declared[n]
			surely := file.IsTop(d.Branch) || branches.coverage[d.Branch].Sure.Meets(p.Matrix.ROCm)
			if !d.IsMacro() && d.Form != syntax.Prototype && d.Form != syntax.Alias && !d.Redeclares && surely && branches.shared[d.Branch] && units.LooksLikeHIP(d.Name) {
				e.hipNames[d.Name] = true
			}
			if d.ByMacro != "" || !d.IsLocal() && p.hidesToolkit(file, branches, d) {
				e.byFile[file][d.Name] = append(e.byFile[file][d.Name], d)
				e.names[d.Name] = e.names[d.Name] || len(file.Includers) > 0
			}
		}
	}
	return e
}

// hidesToolkit reports whether a declaration of the project's is what its name means on ROCm.
// A fallback for builds without the toolkit is not: it is renamed along with its uses.
func (p *Program) hidesToolkit(file *units.File, b *branches, d *units.Declared) bool {
	active, rocm := b.coverage[d.Branch], p.Matrix.ROCm
	name, _ := p.Rules.Name(d.Name)
	switch opener := file.Opener(d.Branch); {
	case d.Redeclares || name.Kind == rules.Guard:
		return false
	case d.Scope != "" || isAlias(d) || name.HIP == "" || name.HIP == d.Name:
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

// inherited returns the declarations of a name that the file gets from those that it includes.
// A global one hides the toolkit's name only if it is surely there; an alias or a member counts if it may be.
func (f *File) inherited(name string) (found []*units.Declared) {
	if !f.Converting() || !f.program.exports.names[name] {
		return nil
	}
	for _, needed := range []certainty{surely, possibly} {
		for _, file := range f.includedFiles(needed) {
			for _, d := range f.program.exports.byFile[file][name] {
				if certainty(!isAlias(d) && d.Scope == "" && !d.IsLocal()) == needed {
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
		from, coverage := files[n], f.program.coverage[files[n].ID]
		for _, edge := range from.Includes {
			if edge.To == nil || seen[edge.To] || coverage == nil {
				continue
			}
			branch := from.Steps[edge.Step].In
			reading := coverage[branch].Possible
			if needed == surely {
				reading = coverage[branch].Sure
			}
			if from.IsTop(branch) || reading.Meets(f.Matrix().ROCm) {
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
