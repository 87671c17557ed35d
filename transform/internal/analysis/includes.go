package analysis

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// IncludeToken returns the token that names the header of an edge.
func (f *File) IncludeToken(edge units.Edge) int { return f.Directives[edge.Step].First + 2 }

// Includes reports whether the file, or a project file that it includes, includes one of some outside headers.
// A CUDA header and its HIP form count as one, so the answer does not depend on which files are converted already.
func (f *File) Includes(headers ...string) bool {
	return slices.ContainsFunc(headers, func(header string) bool {
		p, key := f.program, f.program.hipFormOf(header)
		return p.spreadUp(key, func() []*units.File { return p.including()[key] })[f.Node.ID]
	})
}

// Gets is Includes for a header that conversion may add. What comes through another file counts only if it always does.
func (f *File) Gets(header string) bool {
	if !f.Includes(header) {
		return false
	}
	p, key := f.program, f.program.hipFormOf(header)
	holders := p.including()[key]
	if slices.Contains(holders, f.Node) {
		return true
	}
	return f.Graph().AlwaysIncludes(f.Node, slices.DeleteFunc(slices.Clone(holders), func(holder *units.File) bool {
		return !slices.ContainsFunc(holder.Includes, func(edge units.Edge) bool {
			return edge.To == nil && holder.IsUnconditional(edge) && p.hipFormOf(edge.Name) == key
		})
	}))
}

// IsSuperseded reports whether an include is of an older API that ROCm lacks, with no sign that the file uses the newer one.
func (f *File) IsSuperseded(edge units.Edge) bool {
	newer, superseded := rules.Words().SupersededHeaders[edge.Name]
	return superseded && edge.To == nil && !f.Includes(newer)
}

func (p *Program) hipFormOf(name string) string {
	if header, _ := p.Rules.Header(name); header.HIP != "" && rules.Words().SupersededHeaders[name] == "" {
		return header.HIP
	}
	return name
}

func (p *Program) indexOutsideHeaders() map[string][]*units.File {
	including, forms := map[string][]*units.File{}, map[string]string{}
	for _, file := range p.Graph.Files {
		for _, edge := range file.Includes {
			if edge.To == nil && forms[edge.Name] == "" {
				forms[edge.Name] = p.hipFormOf(edge.Name)
			}
			if edge.To == nil {
				including[forms[edge.Name]] = append(including[forms[edge.Name]], file)
			}
		}
	}
	return including
}

// seeing marks the files that export a name, and those that include one of them.
func (p *Program) seeing(name string) []bool {
	return p.spreadUp("name "+name, func() []*units.File {
		return p.Graph.Where(func(file *units.File) bool { return len(p.exports.byFile[file][name]) > 0 })
	})
}

// spreadUp marks some files and all that include them, once for each key.
func (p *Program) spreadUp(key string, files func() []*units.File) []bool {
	marked, known := p.includers.Load(key)
	if !known {
		marked, _ = p.includers.LoadOrStore(strings.Clone(key), p.Graph.Spread(files(), units.Up))
	}
	return marked.([]bool)
}

// IsROCmHeader reports whether an included path lies in the folder of HIP or of one of its libraries.
func IsROCmHeader(name string) bool {
	folder, _, nested := strings.Cut(name, "/")
	return nested && (strings.HasPrefix(folder, "hip") || strings.HasPrefix(folder, "roc") || folder == "rccl" || folder == "thrust")
}
